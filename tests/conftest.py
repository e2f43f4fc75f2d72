"""What the tests that drive the built command share."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def program():
    """Finds an outside program. Without it a test skips, except in CI."""

    def find(*names):
        found = next(filter(None, map(shutil.which, names)), None)
        if not found:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up(f"{names[0]} is not installed")
        return found

    return find


@pytest.fixture(scope="session")
def binary():
    path = shutil.which(os.environ.get("GRIDSPREAD", ROOT / "target/debug/gridspread"))
    assert path, "run `cargo build`, or set GRIDSPREAD to the command"
    return Path(path).resolve()


@pytest.fixture
def gridspread(binary, tmp_path):
    """Runs the command in the test's folder, and gives what it prints."""

    def run(*args):
        command = [binary, *map(str, args)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
