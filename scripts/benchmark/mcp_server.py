"""A bare MCP client, so that no client library's time is charged to either server."""

import json
import subprocess
from typing import Any, Self

Json = dict[str, Any]


class McpServer:
    def __init__(self, command: list[str], env: dict[str, str], stderr: int | None = None) -> None:
        self.process = subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr)
        self.last_id = 0
        self.last_response_bytes = 0

    def __enter__(self) -> Self:
        client = {"name": "bench", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self.send({"method": "notifications/initialized"})
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.process.communicate(timeout=10)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def send(self, message: Json) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def request(self, method: str, params: Json) -> Json:
        assert self.process.stdout
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        for line in self.process.stdout:
            message = json.loads(line)
            if message.get("id") == self.last_id:
                if "error" in message:
                    raise RuntimeError(f"{method} failed: {message['error']}")
                self.last_response_bytes = len(line)
                result: Json = message["result"]
                return result
        raise RuntimeError(f"the server ended during {method}")

    def attempt(self, tool: str, **arguments: object) -> Json:
        return self.request("tools/call", {"name": tool, "arguments": arguments})

    def call(self, tool: str, **arguments: object) -> Json:
        result = self.attempt(tool, **arguments)
        if result.get("isError"):
            raise RuntimeError(f"{tool} failed: {text_of(result)}")
        return result


def text_of(result: Json) -> str:
    return "\n".join(part["text"] for part in result["content"] if part["type"] == "text")
