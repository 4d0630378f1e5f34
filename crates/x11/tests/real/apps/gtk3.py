"""A GTK 3 window with a text view, which prints what happens to it, one fact to a line.

F2 opens a dialog after half a second, and F3 makes the window activate itself after half a second.
"""

import json
import sys

import gi  # type: ignore[import-not-found, import-untyped, unused-ignore]

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
gi.require_version("GdkX11", "3.0")
from gi.repository import Gdk, GdkX11, GLib, Gtk  # type: ignore[import-not-found, import-untyped, unused-ignore]  # noqa: E402

title, colour = sys.argv[1:]
window = Gtk.Window(title=title, default_width=500, default_height=400)
view = Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR)


def say(*facts: object) -> None:
    print(*facts, flush=True)


def open_dialog() -> None:
    dialog = Gtk.Dialog(title=f"{title} dialog", transient_for=window, modal=True)
    dialog.connect("response", lambda *_: dialog.destroy())
    dialog.show_all()


def activate() -> None:
    window.present_with_time(GdkX11.x11_get_server_time(window.get_window()))
    Gdk.flush()
    say("activated")


def on_key(_widget: Gtk.Widget, event: Gdk.EventKey) -> None:
    if later := {Gdk.KEY_F2: open_dialog, Gdk.KEY_F3: activate}.get(event.keyval):
        GLib.timeout_add(500, later)


def on_event(_widget: Gtk.Widget, event: Gdk.Event) -> None:
    kind = event.type.value_nick
    if "button" in kind or kind == "scroll":
        _, x, y = event.get_coords()
        detail = event.get_scroll_direction()[1].value_nick if kind == "scroll" else event.get_button()[1]
        held = ["ctrl"] if event.get_state()[1] & Gdk.ModifierType.CONTROL_MASK else []
        say(kind, detail, int(x), int(y), *held)


style = Gtk.CssProvider()
style.load_from_data(f"text {{ background: {colour} }}".encode())
view.get_style_context().add_provider(style, Gtk.STYLE_PROVIDER_PRIORITY_APPLICATION)
view.get_buffer().connect("changed", lambda buffer: say("text", json.dumps(buffer.props.text, ensure_ascii=False)))
view.connect("event", on_event)
window.connect("key-press-event", on_key)
window.connect("notify::is-active", lambda *_: say("active", window.is_active()))
window.connect("destroy", Gtk.main_quit)
window.add(view)
window.show_all()
Gtk.main()
