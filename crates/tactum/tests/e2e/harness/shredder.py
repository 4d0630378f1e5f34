"""A window with one costly button, which adds a line to the file named by the first argument each time it acts."""

import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402


def delete(_button: object) -> None:
    with open(sys.argv[1], "a") as log:
        print("deleted", file=log)
    status.set_text(status.get_text() + "!")


window = Gtk.Window(title="Shredder")
button = Gtk.Button(label="Delete everything")
button.connect("clicked", delete)
status = Gtk.Label(label="Ready")
box = Gtk.Box()
box.add(button)
box.add(status)
window.add(box)
window.show_all()
Gtk.main()
