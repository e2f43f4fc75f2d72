import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def at_the_root(monkeypatch):
    """The examples are named from the repository's root."""
    monkeypatch.chdir(ROOT)


@pytest.fixture
def command():
    """Runs the package's own command with `--json`, and gives what it prints but for the time."""

    def run(line, *more):
        program = Path(sys.executable).with_name("gridspread")
        arguments = [program, *line.split(), *map(str, more), "--json"]
        done = subprocess.run(arguments, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return {**json.loads(done.stdout), "solve_seconds": pytest.approx(0, abs=1e9)}

    return run
