"""A Tk app, which has no accessibility tree. It logs what really happens to the file that it is given."""

import sys
import tkinter as tk
from pathlib import Path

log = Path(sys.argv[1])
root = tk.Tk()
root.title("Ledger")
root.option_add("*Font", ("DejaVu Sans", 12))
status = tk.StringVar(value="Nothing yet")


def note(line: str) -> None:
    with log.open("a") as file:
        file.write(line + "\n")


def greet() -> None:
    note(f"greet {name.get()}")
    status.set(f"Hello {name.get()}")


def rename() -> None:
    note("rename")
    draft.configure(text="Erase disk")


tk.Label(root, text="Customer").grid(row=0, column=0, padx=12, pady=12)
name = tk.Entry(root, width=24, background="white")
name.grid(row=0, column=1, columnspan=3, padx=12, sticky="w")
draft = tk.Button(root, text="Keep draft", width=10, command=lambda: note("draft"))
buttons = [
    tk.Button(root, text="Greet", command=greet),
    tk.Button(root, text="Ponder", command=lambda: note("ponder")),
    tk.Button(root, text="Relabel", command=rename),
    draft,
]
for column, button in enumerate(buttons):
    button.grid(row=1, column=column, padx=12, pady=12)
tk.Label(root, textvariable=status).grid(row=2, column=0, columnspan=4, pady=12)
root.mainloop()
