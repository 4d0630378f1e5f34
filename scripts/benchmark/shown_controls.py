"""Prints the controls that a process shows, as libatspi sees them: a JSON list of [kind, possible labels]."""

import json
import sys
from collections.abc import Iterator
from typing import Any

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi  # noqa: E402

KINDS = {
    "push button": "button",
    "button": "button",
    "toggle button": "button",
    "check box": "checkbox",
    "radio button": "radio",
    "combo box": "combobox",
    "text": "field",
    "text box": "field",
    "entry": "field",
    "spin button": "field",
    "slider": "slider",
    "page tab": "tab",
    "menu": "menu",
    "menu item": "menu",
    "link": "link",
    "table cell": "cell",
}


def children(node: Any) -> Iterator[Any]:
    return filter(None, map(node.get_child_at_index, range(node.get_child_count())))


def controls(node: Any, is_gtk4: bool) -> Iterator[tuple[str, list[str]]]:
    # GTK4 marks only windows as showing.
    shown = Atspi.StateType.VISIBLE if is_gtk4 else Atspi.StateType.SHOWING
    if not node.get_state_set().contains(shown):
        return
    inner = [control for child in children(node) for control in controls(child, is_gtk4)]
    kind = KINDS.get(node.get_role_name())
    box = node.get_extents(Atspi.CoordType.WINDOW) if kind else None
    # A button around a button, or a combo box around its field, is one control to a person.
    if kind and box and box.width > 1 and box.height > 1 and (kind == "tab" or not inner):
        name = node.get_name() or ""
        is_class_name = is_gtk4 and name.startswith(("Gtk", "Adw"))
        words = [] if is_class_name or not name else [name, " ".join(dict.fromkeys(name.split()))]
        # A row is cut into cells for its icon, its padding and so on. Only those with text count.
        if words or kind != "cell":
            yield kind, words
    yield from inner


def main(pid: int) -> None:
    apps = [app for app in children(Atspi.get_desktop(0)) if app.get_process_id() == pid]
    windows = [(window, app.get_toolkit_version().startswith("4.")) for app in apps for window in children(app)]
    print(json.dumps([control for window, is_gtk4 in windows for control in controls(window, is_gtk4)]))


if __name__ == "__main__":
    main(int(sys.argv[1]))
