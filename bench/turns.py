"""Times a release and this checkout in turns, and fails if any row has become slower."""

import argparse
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, WORK, compile_in, last_release
from rows import SUITES, Build, Measure
from tables import duration

LIMIT = 1.05
#: A job takes turns until it has had this many of them, and this many seconds.
TURNS, SECONDS = 3, 1.0
#: Noise only adds time, so a job that looks slower gets up to this many sets of turns.
SETS = 4


def release(given: Path | None) -> Build:
    """A checkout that is given must have been built already."""
    folder = given.resolve() if given else last_release()
    return Build(folder / "target" / "release", folder / "python")


def checkout(given: Path | None) -> Build:
    """The package is copied, so that the tests keep their debug build of its module."""
    if given:
        return release(given)
    for package in ("gridspread-cli", "gridspread-bench", "gridspread-python"):
        compile_in(ROOT, package)
    build = Build(ROOT / "target" / "release", WORK / "python")
    shutil.rmtree(build.package, ignore_errors=True)
    shutil.copytree(ROOT / "python", build.package, ignore=shutil.ignore_patterns("*.so"))
    shutil.copy(build.programs / "lib_core.so", build.package / "gridspread" / "_core.abi3.so")
    return build


def in_turns(measure: Measure, old: Build, new: Build) -> Iterator[tuple[str, float, float]]:
    """Each row's least time with each build. They swap places at every turn."""
    runs: list[list[dict[str, float]]] = [[], []]

    def least() -> Iterator[tuple[str, float, float]]:
        for row in runs[0][0]:
            yield row, min(run[row] for run in runs[0]), min(run[row] for run in runs[1])

    for _ in range(SETS):
        end, enough = time.perf_counter() + SECONDS, len(runs[0]) + TURNS
        while len(runs[0]) < enough or time.perf_counter() < end:
            for side in (1, 0) if len(runs[0]) % 2 else (0, 1):
                runs[side].append(measure((old, new)[side]))
        if all(after <= before * LIMIT for _, before, after in least()):
            break
    return least()


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/compare", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)} (default: all)")
    parser.add_argument("--old", type=Path, help="a built checkout, in place of the release")
    parser.add_argument("--new", type=Path, help="a built checkout, in place of this one")
    parser.add_argument("--shrink", type=int, default=1, help="divide sides by this, for a trial")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")

    WORK.mkdir(parents=True, exist_ok=True)
    old, new, slower = release(options.old), checkout(options.new), []
    print(f"{'old':>9} {'new':>9} {'ratio':>6}")
    for suite in options.suites or SUITES:
        for measure in SUITES[suite](options.shrink, new):
            for row, before, after in in_turns(measure, old, new):
                line = f"{duration(before):>9} {duration(after):>9} {after / before:6.3f}"
                line += f"  {suite}: {row}"
                print(line, flush=True)
                slower += [line] * (after > before * LIMIT)
    if slower:
        sys.exit("\n".join([f"\nMore than {LIMIT - 1:.0%} slower:", *slower]))


if __name__ == "__main__":
    main()
