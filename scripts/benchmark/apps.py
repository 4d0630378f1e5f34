"""The apps that are measured, and the click that is tried in each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class App:
    name: str
    command: tuple[str, ...]
    button: str
    """The label of the control to click. The first enabled one counts."""
    effect: str
    """A pattern for the accessibility event that shows the click's effect: its member, a space, and its detail."""
    delays_presses: bool = False


APPS = {
    app.name: app
    for app in (
        App("mousepad", ("mousepad", "--disable-server"), "New", "PropertyChange accessible-name|ChildrenChanged"),
        App("thunar", ("thunar", "folder"), "Open Parent", "PropertyChange accessible-name|TextChanged"),
        App("calculator", ("gnome-calculator",), "7", "TextChanged insert", delays_presses=True),
        App("featherpad", ("featherpad", "--standalone"), "New", "PropertyChange accessible-name|ChildrenChanged"),
        App("widget-factory", ("gtk3-widget-factory",), "checkbutton", "StateChanged (checked|indeterminate)"),
    )
}
