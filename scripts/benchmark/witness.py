"""What an app really shows and does, learnt without either driver."""

import json
import re
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Self

from .desktop import Desktop

EFFECT_LIMIT_SECONDS = 3
# The one that sees the distribution's bindings for libatspi.
SYSTEM_PYTHON = "/usr/bin/python3"
ID_PREFIXES = {
    "button": ("btn", "chk", "switch", "radio", "combo"),
    "checkbox": ("chk", "switch", "btn"),
    "radio": ("radio", "tab"),
    "combobox": ("combo",),
    "field": ("field", "spin", "combo"),
    "slider": ("slider",),
    "tab": ("tab",),
    "menu": ("menu", "item"),
    "link": ("link",),
    "cell": ("cell", "row"),
}
SIGNAL = re.compile(r'^signal time=([\d.]+) .*member=(\w+)\n\s+string "(.*)"', re.MULTILINE)


class EffectMonitor:
    """Overhears the accessibility bus. It registers for nothing, so the app behaves as it would without it."""

    def __init__(self, desktop: Desktop, effect: str) -> None:
        ask = ("--print-reply=literal", "--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress")
        address = desktop.run("dbus-send", "--session", *ask).strip()
        self.command = ["dbus-monitor", "--address", address, "type=signal,interface=org.a11y.atspi.Event.Object"]
        self.effect = re.compile(effect)

    def __enter__(self) -> Self:
        self.log = tempfile.NamedTemporaryFile()
        self.monitor = subprocess.Popen(self.command, stdout=self.log)
        # A connection loses its name when it becomes a monitor.
        if self.wait_for(re.compile("NameLost")) is None:
            raise RuntimeError("dbus-monitor did not start")
        return self

    def __exit__(self, *_: object) -> None:
        self.monitor.kill()
        self.monitor.wait()
        self.log.close()

    def first_effect(self) -> float | None:
        """When the app announced it, in seconds since the epoch."""
        return self.wait_for(self.effect)

    def wait_for(self, event: re.Pattern[str]) -> float | None:
        deadline = time.monotonic() + EFFECT_LIMIT_SECONDS
        while time.monotonic() < deadline:
            for at, member, detail in SIGNAL.findall(Path(self.log.name).read_text(errors="replace")):
                if event.match(f"{member} {detail}"):
                    return float(at)
            time.sleep(0.02)
        return None


def controls_left_out(desktop: Desktop, pid: int, outline: str) -> tuple[int, list[str]]:
    """How many controls the app shows, and those for which the outline has no line."""
    controls = json.loads(desktop.run(SYSTEM_PYTHON, str(Path(__file__).with_name("shown_controls.py")), str(pid)))
    lines = Counter(line.casefold() for line in outline.splitlines()[1:])
    left_out = []
    # Long labels choose first, so that "Save" cannot take the line of "Save As", nor a nameless control either's.
    for role, labels in sorted(controls, key=lambda control: -max(map(len, control[1]), default=0)):
        line = next((line for line in +lines if stands_for(line, role, labels)), None)
        if line is None:
            left_out.append(f"{role} {labels}")
        elif role != "cell":  # The cells of a row may share its line.
            lines[line] -= 1
    return len(controls), left_out


def stands_for(line: str, role: str, labels: list[str]) -> bool:
    is_kind = line.lstrip().startswith(ID_PREFIXES[role])
    return is_kind and (not labels or any(label.casefold().rstrip(".…:") in line for label in labels))
