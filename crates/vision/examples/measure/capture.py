"""Saves real windows, in four languages and two themes, with their accessible labels and the boxes of those."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi  # noqa: E402

APPS = {"preferences": ["mousepad", "--preferences"], "files": ["thunar"], "rename": ["thunar", "--bulk-rename"]}
LANGUAGES = ["en", "fr", "de", "zh_CN"]
THEMES = {"light": "Adwaita", "dark": "Adwaita:dark"}
ALWAYS_WORDED = {"label", "menu", "check box", "radio button", "page tab", "table column header", "table cell"}
BUTTONS = {"push button", "toggle button"}


def box(node: Any) -> list[int]:
    extents = node.get_extents(Atspi.CoordType.SCREEN)
    return [extents.x, extents.y, extents.width, extents.height]


def children(node: Any) -> list[Any]:
    return [node.get_child_at_index(index) for index in range(node.get_child_count())]


def shown(node: Any) -> Iterator[Any]:
    for child in children(node):
        if child and child.get_state_set().contains(Atspi.StateType.SHOWING):
            yield child
            yield from shown(child)


def labels(window: Any) -> Iterator[dict[str, object]]:
    left, top, _, _ = box(window)
    for node in shown(window):
        role, (x, y, w, h) = node.get_role_name(), box(node)
        # A button that is about square shows an icon in place of its name.
        if node.get_name().strip() and x >= 0 and (role in ALWAYS_WORDED or (role in BUTTONS and w > 1.6 * h)):
            yield {"text": node.get_name(), "bounds": [x - left, y - top, w, h]}


def window_of(pid: int) -> Any:
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        time.sleep(0.2)
        for app in children(Atspi.get_desktop(0)):
            if app and app.get_process_id() == pid and (window := next(shown(app), None)):
                return window
    raise TimeoutError(f"process {pid} showed no window")


def capture(command: list[str], language: str, theme: str, stem: Path) -> None:
    with tempfile.TemporaryDirectory() as home:
        settings = {"HOME": home, "LC_ALL": "C.UTF-8", "LANGUAGE": language, "GTK_THEME": theme}
        app = subprocess.Popen(command, env=os.environ | settings, cwd=home, stderr=subprocess.DEVNULL)
        try:
            window = window_of(app.pid)
            time.sleep(0.8)  # Nothing announces the end of a theme's opening animations.
            x, y, w, h = box(window)
            crop = f"{w}x{h}{x:+}{y:+}"
            subprocess.run(["import", "-window", "root", "-crop", crop, "+repage", f"PNG24:{stem}.png"], check=True)
            stem.with_suffix(".json").write_text(json.dumps(list(labels(window))))
        finally:
            app.terminate()
            app.wait()


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True)
    for shade, theme in THEMES.items():
        capture(["gtk3-widget-factory"], "en", theme, folder / f"factory-en-{shade}")
        for name, command in APPS.items():
            for language in LANGUAGES:
                capture(command, language, theme, folder / f"{name}-{language}-{shade}")


if __name__ == "__main__":
    main()
