"""What the tests of the live page and of its server share."""

import io
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from live_jobs import untimed
from live_server import Server

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"


@pytest.fixture
def serve(binary, tmp_path):
    """Starts a job's server in the test's folder, which has a copy of the examples."""
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    servers = []

    def start(*words, stdin=""):
        words = [*words, "--live"] if words else ["live"]
        servers.append(Server(binary, tmp_path, *words, stdin=stdin))
        return servers[-1]

    yield start
    for server in servers:
        server.__exit__()


@pytest.fixture
def repeat(binary, tmp_path):
    """Unpacks the edits, runs their command in a shell with more flags, and gives its figures."""

    def run(edits, more=""):
        with zipfile.ZipFile(io.BytesIO(edits)) as archive:
            archive.extractall(tmp_path)
            (name,) = [name for name in archive.namelist() if name.endswith("/command.txt")]
        command = f"{(tmp_path / name).read_text('utf-8').strip()} --json {more}"
        path = {"PATH": f"{binary.parent}{os.pathsep}{os.environ['PATH']}"}
        done = subprocess.run(command, shell=True, cwd=tmp_path, env=path, capture_output=True)
        assert done.returncode == 0, done.stderr
        return untimed(done.stdout)

    return run
