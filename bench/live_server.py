"""Starts the live server and speaks to it, for its benchmark, its recording and its tests."""

import http.client
import json
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit


class Server:
    """The command with `--live` among its `words`, in `folder`, until its `with` block ends."""

    def __init__(self, command: Path, folder: Path, *words: object, stdin: str = "") -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            [command, *map(str, words)], cwd=folder, stdin=pipe, stdout=pipe, text=True
        )
        assert self.process.stdin and self.process.stdout
        with self.process.stdin, self.process.stdout:
            self.process.stdin.write(stdin)
            self.process.stdin.close()
            self.url = self.process.stdout.readline().strip()
        assert self.url.startswith("http://127.0.0.1:"), "the server did not start"
        self.address = urlsplit(self.url)

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait(30)

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection(self.address.netloc, timeout=100)

    def ask(self, name: str, body: str | None = None) -> bytes:
        """The body of a good response from an address below the page's."""
        connection = self.connect()
        connection.request("GET" if body is None else "POST", self.address.path + name, body)
        with connection.getresponse() as response:
            answer = response.read()
        connection.close()
        assert response.status == 200, answer
        return answer

    def act(self, action: object) -> Any:
        """Gives the state that follows."""
        frame = self.ask("action", json.dumps(action))
        return json.loads(frame[4 : 4 + int.from_bytes(frame[:4], "little")])

    def edit(self, kind: str, **fields: object) -> Any:
        return self.act({"edit": {"edit": {"kind": kind, **fields}}})
