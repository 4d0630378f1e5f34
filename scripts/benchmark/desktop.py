"""Tactum's private desktop in a throwaway home, and fresh instances of apps on it."""

import contextlib
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from .apps import App

# Mousepad hides its toolbar by default, which would leave no button to click.
SETTINGS = "[org/xfce/mousepad/preferences/window]\ntoolbar-visible=true\n"
QUIET_SECONDS = 0.4
# An app with a running animation never goes quiet.
SETTLE_LIMIT_SECONDS = 3


class Desktop:
    def __init__(self, tactum: Path, home: Path) -> None:
        self.tactum = tactum
        self.home = home
        self.outside = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", "TACTUM_DESKTOP": "private"}
        self.env = dict(self.outside)

    def __enter__(self) -> Self:
        (self.home / "folder").mkdir()
        self.env |= {name: value for name, value in self.ask("env").items() if value is not None}
        return self

    def __exit__(self, *_: object) -> None:
        # A process on the desktop would be ended with it.
        subprocess.run([self.tactum, "desktop", "stop"], env=self.outside, check=True)

    def run(self, *command: str) -> str:
        return subprocess.check_output(command, env=self.env, text=True, timeout=120)

    def ask(self, question: str) -> dict[str, Any]:
        answer: dict[str, Any] = json.loads(self.run(str(self.tactum), "desktop", question, "--json"))
        return answer

    @contextlib.contextmanager
    def running(self, app: App) -> Iterator[int]:
        """Yields the pid of a new instance with new settings, once it has shown its window and gone quiet."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as config:
            keyfile = Path(config, "glib-2.0/settings/keyfile")
            keyfile.parent.mkdir(parents=True)
            keyfile.write_text(SETTINGS)
            env = self.env | {"XDG_CONFIG_HOME": config, "XDG_DATA_HOME": config, "GSETTINGS_BACKEND": "keyfile"}
            quiet = subprocess.DEVNULL
            with subprocess.Popen(app.command, env=env, cwd=self.home, stdout=quiet, stderr=quiet) as process:
                try:
                    self.run("xdotool", "search", "--sync", "--onlyvisible", "--pid", str(process.pid))
                    wait_until_quiet(process.pid)
                    yield process.pid
                finally:
                    process.kill()


def wait_until_quiet(pid: int) -> None:
    deadline = time.monotonic() + SETTLE_LIMIT_SECONDS
    before = None
    while (used := cpu_ticks(pid)) != before and time.monotonic() < deadline:
        before = used
        time.sleep(QUIET_SECONDS)


def cpu_ticks(pid: int) -> list[str]:
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
