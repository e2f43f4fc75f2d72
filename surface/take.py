"""Lists all that users can build on, and compares it with the snapshots beside this file.

Run it after scripts/test, with that Python: `.venv/bin/python surface/take.py [--write]`.
A line may be added. One of `released/` that goes or changes is a broken promise, unless it only
gained a part that is optional.
"""

import argparse
import dataclasses
import difflib
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from subprocess import PIPE
from typing import Any

import gridspread as gs

import promises

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
COMMAND = ROOT / "target" / "debug" / "gridspread"

VALLEY = "wildfire examples/wildfire/valley"
DRY = "--wind 15mph@250 --moisture 6,7,8,60,90"
CLINICS = """cost examples/cost/landcover.asc --reclass examples/cost/speeds.csv --speed km/h
    --from examples/planning/clinics.csv --weights examples/cost/population.asc"""
#: Between them, these give every field of every output.
JOBS = {
    "fire": "fire examples/fire/walls.txt --from 0,0 --from 0,0 -o isochrones.geojson",
    "fire, catchments": "fire examples/fire/walls.txt --nearest catchments.geojson",
    "cost": """cost examples/cost/landcover.asc --reclass examples/cost/speeds.csv --speed km/h
        --from examples/cost/clinics.csv --to examples/cost/villages.csv --at 60 --levels 30
        --weights examples/cost/population.asc --zones examples/cost/districts.geojson
        --paths paths.geojson --matrix matrix.csv --table table.csv""",
    "cost, roads": """cost examples/cost/land.asc --reclass examples/cost/travel.csv --speed km/h
        --dem examples/cost/elevation.asc --roads examples/cost/roads.geojson
        --water examples/cost/water.geojson --from examples/cost/clinics.csv""",
    "cost, sites": f"{CLINICS} --site 1 --within 30 --sites sites.csv",
    "cost, capacity": f"""{CLINICS} --capacity capacity --within 30 --sites sites.csv
        --table table.csv --pairs others --matrix matrix.csv""",
    "cost, evacuation": f"""{CLINICS} --ahead-of examples/cost/elevation.asc -o areas.geojson
        --to examples/cost/villages.csv --levels 30 --paths paths.geojson --matrix matrix.csv
        --table table.csv""",
    "wildfire": f"{VALLEY} {DRY} --from 105,30 --until 60 --area area.csv",
    "wildfire, observed": f"""{VALLEY} {DRY} --from 105,30 --until 60 --area area.csv --start 12:00
        --crown --spotting --observed examples/wildfire/observed.geojson""",
    "wildfire, head": f"{VALLEY} {DRY}",
    "wildfire, study": f"{VALLEY} {DRY} --until 30 --runs 2 --sizes sizes.csv",
    "blast": "blast examples/blast/game.json --rules pommerman --at 2 --escape 2,1 --best-bomb",
    "blast, bare": "blast examples/blast/board.txt --map",
    "blast, methods": "blast examples/blast/board.txt --method all",
    "fire, pasted": "fire examples/fire/pasted.txt",
    "fire, explained": "fire examples/fire/puzzle.txt --explain 1,1",
    "culture": "culture examples/culture/dish.txt --at 30 --map --counts counts.csv",
    "culture, cases": "culture examples/culture/cases.txt",
    "check": "check blast -- python3 examples/blast/blast_wrong.py",
}


def run(*words: str | Path, cwd: Path = ROOT, **variables: str) -> str:
    environment = os.environ | variables
    return subprocess.check_output(words, cwd=cwd, env=environment, text=True)


def rust() -> Iterator[str]:
    # rustdoc's JSON is unstable, and only this lets a stable compiler write it.
    rustdoc = "cargo rustdoc --quiet --locked --package gridspread --lib --target-dir target/api"
    run(*rustdoc.split(), "--", "-Zunstable-options", "--output-format=json", RUSTC_BOOTSTRAP="1")
    lister = "cargo run --quiet --locked --package gridspread-surface"
    items = run(*lister.split(), "target/api/doc/gridspread.json")
    implied = re.compile(
        r"::(Freeze|\w*Unpin|\w*UnwindSafe|StructuralPartialEq) for"
        r"|::(clone|cmp|default|eq|fmt|from|hash|partial_cmp|source)[(<]"
    )
    for item in items.splitlines():
        if not implied.search(item):
            yield re.sub(r"\b(core|alloc|std)(::[a-z_]+)*::|\bgridspread::", "", item)


def signature(function: Callable[..., Any]) -> str:
    """Names, order and defaults. Types are left out, since each Python spells them its own way."""
    whole = inspect.signature(function)
    bare = [part.replace(annotation=part.empty) for part in whole.parameters.values()]
    return str(whole.replace(parameters=bare, return_annotation=whole.empty))


def members(kind: type) -> Iterator[str]:
    if issubclass(kind, BaseException):
        yield f"({kind.__bases__[0].__name__})"
        return
    if dataclasses.is_dataclass(kind):
        yield from (f".{field.name}" for field in dataclasses.fields(kind))
    for name, member in inspect.getmembers(kind):
        if not name.startswith("_"):
            yield f".{name}{signature(member) if inspect.isfunction(member) else ''}"


def python() -> Iterator[str]:
    for name in gs.__all__:
        item = getattr(gs, name)
        if inspect.isclass(item):
            yield from (name + member for member in members(item))
            # Users make no other class themselves.
            if item is gs.CostSolver:
                yield name + signature(item)
        else:
            yield name + (signature(item) if callable(item) else f" = {item!r}")


def flags() -> Iterator[str]:
    listed = run(COMMAND, "--help").partition("Commands:")[2].partition("\n\n")[0]
    for command in re.findall(r"^  (?!help)(\w+)", listed, re.MULTILINE):
        text = run(COMMAND, command, "--help").partition("\nExamples:")[0]
        yield re.findall(r"Usage: gridspread (.*)", text)[0]
        for entry in re.split(r"\n {2,6}(?=--?\w)", text)[1:]:
            notes = re.findall(r"\[(?:default|possible|alias)[^]]*]", " ".join(entry.split()))
            yield " ".join([command, entry.partition("\n")[0].partition("  ")[0], *notes])


def fields(value: object, path: str = "") -> set[str]:
    """The path and the kind of every value within some JSON."""
    if isinstance(value, dict):
        return {field for key, item in value.items() for field in fields(item, f"{path}.{key}")}
    if isinstance(value, list) and value:
        return {field for item in value for field in fields(item, f"{path}[]")}
    kinds = {int: "integer", float: "number", str: "string", bool: "boolean", list: "list"}
    return {f"{path}: {kinds.get(type(value), 'null')}"}


def fields_of_file(path: Path) -> list[str]:
    if path.suffix == ".csv":
        return [path.read_text().splitlines()[0]]
    return sorted(fields(json.loads(path.read_text())["features"][0]["properties"]))


def outputs() -> Iterator[str]:
    for name, job in JOBS.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            shutil.copytree(ROOT / "examples", folder / "examples")
            command, *words = job.split()
            # A failed check has the most fields, and any other failure prints no JSON.
            done = subprocess.run([COMMAND, command, "--json", *words], cwd=folder, stdout=PIPE)
            summary = json.loads(done.stdout)
            yield from (f"{name} --json {field}" for field in sorted(fields(summary)))
            for path in sorted(folder.glob("*.*")):
                yield from (f"{name} {path.name} {field}" for field in fields_of_file(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="replace the snapshots")
    parser.add_argument("--no-rust", action="store_true", help="skip the part that compiles")
    options, changes = parser.parse_args(), list[str]()
    for part in (rust, python, flags, outputs)[options.no_rust :]:
        snapshot, now = HERE / f"{part.__name__}.txt", list(dict.fromkeys(part()))
        if broken := promises.broken(part.__name__, now):
            sys.exit("\n".join([f"No longer offered, from released/{snapshot.name}:", *broken]))
        if options.write:
            snapshot.write_text("".join(f"{line}\n" for line in now))
        before = snapshot.read_text().splitlines()
        changes += difflib.unified_diff(before, now, snapshot.name, "now", n=0, lineterm="")
    if changes:
        sys.exit("\n".join([*changes, "To accept these lines, run this with --write."]))


if __name__ == "__main__":
    main()
