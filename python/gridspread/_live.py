"""The live page, served by the command in a process of its own."""

import os
import subprocess
import sys
import tempfile
import weakref
from typing import IO

from ._errors import InputError, UsageError
from ._types import Path

_BAD_USAGE = 2


def _stop(server: "subprocess.Popen[str]", messages: IO[str]) -> None:
    server.terminate()
    server.communicate()
    messages.close()


class LiveServer:
    """Serves until it is closed, its `with` block ends, or Python does."""

    def __init__(self, words: list[str]) -> None:
        messages = tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace")  # noqa: SIM115
        server = subprocess.Popen(
            [sys.executable, "-W", "ignore", "-m", "gridspread", *words],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=messages,
            text=True,
        )
        # Tied to a module, so that the page outlives a result that nobody keeps.
        self._stop = weakref.finalize(sys.modules[__name__], _stop, server, messages)
        assert server.stdout
        self._url = server.stdout.readline().strip()
        if not self._url.startswith("http://"):
            refusal = UsageError if server.wait() == _BAD_USAGE else InputError
            messages.seek(0)
            why = messages.read().split("\n\n")[0].strip().removeprefix("error: ")
            self.close()
            raise refusal(why)

    @property
    def url(self) -> str:
        """The address to open in a browser. Whoever has it can use the page."""
        return self._url

    def close(self) -> None:
        """Ends the server. Edits that were not downloaded are lost."""
        self._stop()

    def __enter__(self) -> "LiveServer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<gridspread.LiveServer at {self.url}>"


def live(*command: Path | float, port: int | None = None) -> LiveServer:
    """Serves a page on this machine in which to edit a job and see the result at once.

    Args:
        command: A model, its input file and its flags, as the command takes them:
            `"cost", "friction.tif", "--from", "clinics.csv"`. With none, it serves the start page.
        port: By default, any free one.

    >>> with gs.live() as server:
    ...     server.url
    'http://127.0.0.1:...'
    """
    words = [os.fsdecode(it) if isinstance(it, os.PathLike) else str(it) for it in command]
    words = [*words, "--live"] if words else ["live"]
    return LiveServer(words if port is None else [*words, f"--port={port}"])
