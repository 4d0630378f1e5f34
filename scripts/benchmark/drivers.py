"""The two drivers behind one interface, each at its fastest setting that gives a whole answer."""

import contextlib
import json
import os
import re
import subprocess
import sysconfig
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

from .desktop import Desktop
from .mcp_server import Json, McpServer, text_of


class Driver(ABC):
    name: str
    server: McpServer

    def __init__(self, desktop: Desktop) -> None:
        self.desktop = desktop
        self.window: Json = {}

    @abstractmethod
    def new_server(self) -> McpServer: ...

    def cold_server(self) -> McpServer:
        """A server that finds nothing of its own running."""
        return self.new_server()

    @contextlib.contextmanager
    def connected(self) -> Iterator[None]:
        with self.new_server() as self.server:
            self.list_windows(self.server)
            yield

    @abstractmethod
    def list_windows(self, server: McpServer) -> Json: ...

    @abstractmethod
    def aim_at(self, pid: int) -> None:
        """Finds the process's window, without reading it."""

    @abstractmethod
    def look(self) -> str: ...

    @abstractmethod
    def capture(self) -> Json: ...

    @abstractmethod
    def click(self, outline: str, label: str) -> bool:
        """Clicks by what the outline calls the control, and says whether the driver reports success."""

    def image(self) -> bool:
        """Whether one came."""
        return any(part["type"] == "image" for part in self.capture()["content"])

    def pids(self) -> list[int]:
        return family(self.server.process.pid)

    def resident_bytes(self) -> int:
        pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in self.pids())
        return pages * os.sysconf("SC_PAGE_SIZE")


class Tactum(Driver):
    name = "Tactum"

    @staticmethod
    def build() -> Path:
        command = [
            "cargo",
            "build",
            "--release",
            "--locked",
            "-p",
            "tactum",
            "--message-format=json-render-diagnostics",
        ]
        messages = map(json.loads, subprocess.check_output(command).splitlines())
        return Path([message["executable"] for message in messages if message.get("executable")][-1])

    def new_server(self) -> McpServer:
        return McpServer([str(self.desktop.tactum), "mcp"], self.desktop.env)

    def cold_server(self) -> McpServer:
        # To a new daemon the private display is a live one, as it is to the peer. That daemon leaves with its client.
        return McpServer(
            [str(self.desktop.tactum), "mcp", "--desktop", "live"], self.desktop.env | {"TACTUM_IDLE_SECONDS": "0"}
        )

    def list_windows(self, server: McpServer) -> Json:
        return server.call("list")

    def aim_at(self, pid: int) -> None:
        windows = json.loads(self.desktop.run(str(self.desktop.tactum), "list", "--json"))["windows"]
        self.window = {"window": next(window["id"] for window in windows if window["pid"] == pid)}

    def look(self) -> str:
        return text_of(self.server.call("observe", **self.window))

    def capture(self) -> Json:
        return self.server.attempt("screenshot", **self.window)

    def click(self, outline: str, label: str) -> bool:
        target = first_match(rf'^\s*(\S+) (?:\w+ )?"{re.escape(label)}"(?!.*disabled)', outline)
        return text_of(self.server.attempt("click", target=target, **self.window)).startswith("done")

    def pids(self) -> list[int]:
        # The daemon's children are the desktop, which both drivers use.
        return [*super().pids(), self.desktop.ask("status")["pid"]]


class Peer(Driver):
    name = "cua-driver"

    def new_server(self) -> McpServer:
        binary = Path(sysconfig.get_path("purelib"), "cua_driver/bin/cua-driver")
        offline = {"CUA_DRIVER_RS_TELEMETRY_ENABLED": "false", "CUA_DRIVER_RS_UPDATE_CHECK": "false"}
        # Without its overlay, it warns several times a click.
        return McpServer([str(binary), "mcp", "--no-overlay"], self.desktop.env | offline, stderr=subprocess.DEVNULL)

    def list_windows(self, server: McpServer) -> Json:
        return server.call("list_windows")

    def aim_at(self, pid: int) -> None:
        windows = self.list_windows(self.server)["structuredContent"]["windows"]
        self.window = {"pid": pid, "window_id": next(each["window_id"] for each in windows if each["pid"] == pid)}

    def look(self) -> str:
        # Its default time budget cuts the walk short on a busy machine.
        return text_of(self.server.call("get_window_state", include_screenshot=False, timeout_ms=60_000, **self.window))

    def capture(self) -> Json:
        return self.server.attempt("get_window_state", include_accessibility_tree=False, **self.window)

    def click(self, outline: str, label: str) -> bool:
        # GTK4 gives some buttons their label twice.
        row = first_match(rf'\[(\d+)\] [\w ]+ "{re.escape(label)}(?: {re.escape(label)})?"', outline)
        snapshot = first_match(r"snapshot_id=(\S+)", outline)
        return not self.server.attempt("click", element_token=f"{snapshot}:{row}", **self.window).get("isError")


def first_match(pattern: str, outline: str) -> str:
    found = re.search(pattern, outline, re.MULTILINE)
    if not found:
        raise RuntimeError(f"nothing matches {pattern} in:\n{outline}")
    return found[1]


def family(pid: int) -> list[int]:
    listed = subprocess.run(["ps", "-o", "pid=", "--ppid", str(pid)], capture_output=True, check=False).stdout
    return [pid, *(member for child in listed.split() for member in family(int(child)))]
