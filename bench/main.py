"""Runs the suites in bench/suites: each has a `run()` that yields tables."""

import argparse
import importlib
import os
import platform
import re
import shutil
from importlib.metadata import version
from pathlib import Path

from chart import Chart

from harness import ROOT, command, python_for
from tables import Table

SUITES = sorted(path.stem for path in (ROOT / "bench" / "suites").glob("[a-z]*.py"))
PEERS = ["dijkstra3d", "tcod", "scikit-fmm", "scikit-image", "scipy", "xarray-spatial"]


def machine() -> Table:
    details = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    processor = named[1] if named else platform.processor()
    ask = "from importlib.metadata import version; print(version('pyretechnics'))"
    peers = [f"{peer} {version(peer)}" for peer in PEERS]
    peers.append(f"pyretechnics {command(python_for('wildfire'), '-c', ask).stdout.strip()}")
    if shutil.which("grass"):
        peers.append(f"GRASS {command('grass', '--config', 'version').stdout.strip()}")
    rows = [
        ["machine", f"{processor}, {os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}"],
        ["compiler", command("rustc", "--version").stdout.split(" (")[0]],
        ["peers", ", ".join(peers)],
    ]
    return Table("machine", ["measured on", ""], rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="bench/run", description="Times gridspread and its peers."
    )
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)} (default: all)")
    parser.add_argument("--write", action="store_true", help="put the tables into the docs")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")

    def report(table: Table | Chart) -> None:
        print(f"\n{table.name}\n\n{table.markdown()}", flush=True)
        if options.write:
            table.write_into(ROOT / "docs")

    report(machine())
    for suite in options.suites or SUITES:
        for table in importlib.import_module(f"suites.{suite}").run():
            report(table)


if __name__ == "__main__":
    main()
