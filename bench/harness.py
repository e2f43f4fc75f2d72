"""Runs the programs that a suite compares, each in a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RELEASE = ROOT / "target" / "release"
#: Generated workloads and outputs. Safe to delete.
WORK = ROOT / "bench" / ".cache" / "work"
#: Real rasters, which the project does not ship.
DATA = Path(os.environ.get("GRIDSPREAD_DATA", ROOT.parent / "shared" / "data"))

Argument = str | int | float | Path

# Linux starts a child's peak memory at its parent's size, so a parent that holds nothing starts it.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
cpu = usage.ru_utime + usage.ru_stime
with open(sys.argv[1], "w") as report:
    print(time.perf_counter() - start, usage.ru_maxrss, cpu, file=report)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Run:
    """One finished process."""

    stdout: str
    wall_seconds: float
    peak_bytes: int
    cpu_seconds: float

    @property
    def json(self) -> Any:
        return json.loads(self.stdout)

    @property
    def solve_seconds(self) -> float:
        return float(self.json["solve_seconds"])


def command(*arguments: Argument) -> Run:
    """Runs a program to its end. It must succeed."""
    WORK.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("r") as report:
        launch = [sys.executable, "-I", "-S", "-c", _LAUNCHER, report.name, *map(str, arguments)]
        done = subprocess.run(launch, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(map(str, arguments))} failed:\n{done.stderr}")
        seconds, peak, cpu = report.read().split()
    peak_bytes = int(peak) * (1 if sys.platform == "darwin" else 1024)
    return Run(done.stdout, float(seconds), peak_bytes, float(cpu))


def gridspread(*arguments: Argument) -> Run:
    """Runs the release build of the command."""
    return command(RELEASE / "gridspread", *arguments)


def program(name: str, *arguments: Argument) -> Run:
    """Runs one of the timing programs in bench/src/bin."""
    return command(RELEASE / name, *arguments)


def compile_in(folder: Path, package: str) -> None:
    build = ["cargo", "build", "--release", "--locked", "--quiet", "--target-dir", "target"]
    subprocess.run([*build, "--package", package], cwd=folder, check=True)


def last_release() -> Path:
    """A checkout of the last release, with its command, package and timing programs built."""
    folder = Path(subprocess.check_output(ROOT / "scripts" / "build-release", text=True).strip())
    compile_in(folder, "gridspread-bench")
    return folder.resolve()


def python_for(peer: str) -> Path:
    """The Python that runs bench/peers/PEER.py: this one, unless PEER.txt lists its own needs."""
    is_apart = (ROOT / "bench" / "peers" / f"{peer}.txt").exists()
    return ROOT / "bench" / ".cache" / peer / "bin" / "python" if is_apart else Path(sys.executable)


def script(name: str, *arguments: Argument) -> Run:
    """Runs a Python file, named from bench/, in its peer's environment."""
    return command(python_for(Path(name).stem), ROOT / "bench" / name, *arguments)


def fastest(rounds: int, run: Callable[[], Run], *, whole: bool = False) -> Run:
    """The run with the quickest solve or, with `whole`, the quickest process."""
    runs = [run() for _ in range(rounds)]
    return min(runs, key=lambda run: run.wall_seconds if whole else run.solve_seconds)


def seconds(work: Callable[[], object], rounds: int = 1) -> float:
    """The least time that a call in this process takes."""
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def data(name: str) -> Path | None:
    """A real raster, or None, with a notice, where it is absent."""
    if (DATA / name).exists():
        return DATA / name
    print(f"skipped: {name} is not in the folder that GRIDSPREAD_DATA names", file=sys.stderr)
    return None


def require(holds: bool, claim: str) -> None:
    """Stops the benchmark if answers disagree: the time of a wrong answer means nothing."""
    if not holds:
        raise SystemExit(f"check failed: {claim}")
