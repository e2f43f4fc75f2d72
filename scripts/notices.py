"""Writes LICENSE-THIRD-PARTY, which goes with every binary and wheel.

It fails if a dependency has a licence that does not suit MIT OR Apache-2.0.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

Crate = dict[str, Any]

ROOT = Path(__file__).parent.parent
TARGETS = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-msvc", "aarch64-apple-darwin"]
# Each asks for no more than a notice.
SUITABLE = {
    "Apache-2.0",
    "Apache-2.0 WITH LLVM-exception",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "CC0-1.0",
    "MIT",
    "Unicode-3.0",
    "Zlib",
}
NOTICE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
# The licence of what a crate carries, where that is not the crate's own.
CARRIED = {"dejavu": "assets/*/LICENSE"}

PREFACE = """\
Third-party notices for gridspread

gridspread's own code is under LICENSE-MIT or LICENSE-APACHE. Its command and its Python module also
hold the work of others, on the terms below.

EPSG: definitions of coordinate systems are derived from the EPSG Geodetic Parameter Dataset, which
is owned by the International Association of Oil and Gas Producers (IOGP). They are an extract with
changes, and are not the EPSG Dataset. They come as is, with no warranty. IOGP's terms of use apply
to them, and you must tell anyone to whom you pass them on: https://epsg.org/terms-of-use.html

DejaVu Sans: the font in pictures. Its licence is below, under the crate dejavu.

SQLite: reads and writes GeoPackage. It is in the public domain: https://sqlite.org/copyright.html

Rust's standard library: by the Rust Project's contributors, under MIT OR Apache-2.0.

These crates serve to build it for Linux, Windows or macOS. Their licence files follow the list.
Where a crate comes with none, the standard text applies, as in LICENSE-MIT and LICENSE-APACHE.
"""


def suits(expression: str) -> bool:
    """Whether an SPDX expression can be met with suitable licences. Old crates write OR as `/`."""
    if inner := re.search(r"\(([^()]*)\)", expression):
        return suits(expression.replace(inner[0], "MIT" if suits(inner[1]) else "unsuitable"))
    choices = re.split(r" OR |/", expression)
    return any(all(it.strip() in SUITABLE for it in choice.split(" AND ")) for choice in choices)


def shipped(metadata: dict[str, Any]) -> list[Crate]:
    """The crates of others that the Python module needs. It holds the command too."""
    crates = {crate["id"]: crate for crate in metadata["packages"]}
    needs = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    found = [key for key, crate in crates.items() if crate["name"] == "gridspread-python"]
    for key in found:
        for need in needs[key]:
            is_normal = any(use["kind"] is None for use in need["dep_kinds"])
            if is_normal and need["pkg"] not in found:
                found.append(need["pkg"])
    return [crate for key, crate in crates.items() if key in found and crate["source"]]


def licence_files(crate: Crate) -> list[Path]:
    folder = Path(crate["manifest_path"]).parent
    named = [path for path in folder.iterdir() if NOTICE_FILE.match(path.name)]
    files = [file for path in named for file in (path.iterdir() if path.is_dir() else [path])]
    if crate["name"] in CARRIED:
        (carried,) = folder.glob(CARRIED[crate["name"]])
        files.append(carried)
    return sorted(files)


def title(crate: Crate) -> str:
    return f"{crate['name']} {crate['version']}"


def notices(crates: list[Crate]) -> str:
    """A list of the crates, and then each licence text once, under all that have it."""
    lines, holders = [PREFACE], defaultdict(list)
    for crate in crates:
        files = licence_files(crate)
        lines.append(f"{title(crate)}: {crate['license']}  {crate['repository'] or ''}".rstrip())
        if not files:
            lines.append(f"    by {', '.join(crate['authors']) or 'its contributors'}")
        for file in files:
            holders[file.read_text("utf-8").strip("\n")].append(f"{title(crate)}: {file.name}")
    for text, names in holders.items():
        lines += ["", "=" * 100, *names, "-" * 100, text]
    return "\n".join(lines) + "\n"


def main(output: Path) -> None:
    command = ["cargo", "metadata", "--locked", "--format-version=1"]
    command += [f"--filter-platform={target}" for target in TARGETS]
    metadata = json.loads(subprocess.check_output(command, cwd=ROOT))
    faults = [
        f"error: {title(crate)}: its licence ({crate['license']}) is not known to suit ours"
        for crate in metadata["packages"]
        if not suits(crate["license"] or "")
    ]
    if faults:
        sys.exit("\n".join(faults))
    output.write_text(notices(shipped(metadata)), "utf-8")


if __name__ == "__main__":
    main(ROOT / "LICENSE-THIRD-PARTY")
