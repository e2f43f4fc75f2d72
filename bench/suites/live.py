"""The live page: the time from an edit to the repainted page, and memory over many edits."""

import random
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import chromium
from live_server import Server
from selenium.webdriver.chrome.webdriver import WebDriver

import workloads
from harness import RELEASE, WORK, Argument, data, require
from tables import Table, at_most, duration, targets

EDITS = 30
MALAWI = (
    "cost landcover.tif --reclass scenario.csv --speed km/h --dem dem.tif --toward "
    "--roads roads.shp:class_n --road-speeds scenario.csv --water rivers.shp --water wetlands.shp "
    "--from facilities.shp:cat --weights population.tif --zones districts.shp:admin_name "
    "--levels 30,60,120"
)

# Gives the milliseconds from an edit until the frame after the one that draws it, and what the next
# edit needs of the state. The driver keeps in the page's memory whatever a script returns.
EDIT = """
const it = await editor, start = performance.now();
const body = JSON.stringify({ edit: { edit: arguments[0] } });
await it.link.request("action", { method: "POST", body });
await new Promise(requestAnimationFrame);
const { shape, places, classes, done } = it.state;
return [performance.now() - start, { shape, places, classes, done }];
"""

Edit = dict[str, Any]
Editing = Callable[[random.Random, Any], Edit]


def run() -> Iterator[Table]:
    browser = next(filter(None, map(shutil.which, chromium.BROWSERS)), None)
    driver = shutil.which("chromedriver")
    if not (browser and driver):
        print("skipped: the live page needs Chromium and ChromeDriver", file=sys.stderr)
        return
    with chromium.start(browser, driver) as tab:
        chromium.resize(tab, 1440, 900)
        yield targets("live", [*time_rows(tab), *memory_rows(tab)])


def time_rows(tab: WebDriver) -> Iterator[list[str]]:
    WORK.mkdir(parents=True, exist_ok=True)
    for puzzle, size, brushes in [("fire", 10, 9), ("blast", 50, 3), ("culture", 50, 10)]:
        case = [str(RELEASE / "gridspread"), "generate", puzzle, f"--size={size}"]
        (WORK / "live.txt").write_bytes(subprocess.check_output(case))
        job: list[Argument] = [puzzle, "live.txt", *["--at=300"] * (puzzle == "culture")]
        yield time_row(tab, f"{puzzle}, {size}²", WORK, job, painting(brushes), 100)
    if malawi := data("malawi"):
        yield time_row(tab, "cost, Malawi", malawi, [*MALAWI.split()], planning, 100)
    for make in (workloads.terrain, workloads.roads):
        raster = workloads.square(make, 2048)
        job = ["cost", raster.path, raster.source_flag]
        yield time_row(tab, f"cost, 2048² {make.__name__}", WORK, job, planning, 400)


def any_cell(rng: random.Random, state: Any) -> list[int]:
    return [rng.randrange(count) for count in state["shape"]]


def painting(greatest: int) -> Editing:
    return lambda rng, state: {
        "kind": "paint",
        "cells": [any_cell(rng, state)],
        "value": rng.randint(1, greatest),
    }


def planning(rng: random.Random, state: Any) -> Edit:
    """A moved source, a barrier and, where there are classes, a road or a speed."""
    cell = any_cell(rng, state)
    stroke = [cell, [max(0, at - rng.randrange(20)) for at in cell]]
    edits: list[Edit] = [
        {"kind": "move_place", **rng.choice(state["places"]), "cell": cell},
        {"kind": "draw", "cells": stroke},
    ]
    if roads := [row["class"] for row in state["classes"] if row["is_road"]]:
        edits.append({"kind": "draw", "cells": stroke, "road": rng.choice(roads)})
        key = rng.choice(state["classes"])["key"]
        edits.append({"kind": "class", "key": key, "value": rng.randint(2, 60)})
    return rng.choice(edits)


def edit_times(tab: WebDriver, editing: Editing, count: int) -> list[float]:
    """The milliseconds of `count` edits that were not refused."""
    state = tab.execute_script("return (await editor).state")
    rng, times, goal = random.Random(state["done"]), [], state["done"] + count
    for _ in range(4 * count):
        done = state["done"]
        milliseconds, state = tab.execute_script(EDIT, editing(rng, state))
        times += [milliseconds] * (state["done"] > done)
        if state["done"] == goal:
            break
    require(len(times) == count, "the server takes the edits")
    return times


def time_row(
    tab: WebDriver, name: str, folder: Path, job: list[Argument], editing: Editing, target: int
) -> list[str]:
    with Server(RELEASE / "gridspread", folder, *job, "--live") as server:
        tab.get(server.url)
        times = edit_times(tab, editing, EDITS)
    slowest = f"slowest {duration(max(times) / 1e3)}"
    return at_most(f"{name}: median edit", slowest, statistics.median(times), target, " ms")


def memory_rows(tab: WebDriver) -> Iterator[list[str]]:
    if not (malawi := data("malawi")):
        return
    with Server(RELEASE / "gridspread", malawi, *MALAWI.split(), "--live") as server:
        tab.get(server.url)
        sizes = []
        for count in (100, 900):
            edit_times(tab, planning, count)
            sizes.append((resident_bytes(server.process.pid), page_bytes(tab)))
    for part, (early, late) in zip(["server", "page"], zip(*sizes, strict=True), strict=True):
        measured = f"{early / 1e6:.1f} MB after 100, {late / 1e6:.1f} MB after 1,000"
        name = f"cost, Malawi: the {part}'s growth over 1,000 edits"
        yield at_most(name, measured, (late - early) / 1e6, 5, " MB")


def resident_bytes(process: int) -> int:
    return 1024 * int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process)]))


def page_bytes(tab: WebDriver) -> int:
    """Its objects and its arrays, once the garbage is collected."""
    tab.execute_cdp_cmd("HeapProfiler.collectGarbage", {})
    heap = tab.execute_cdp_cmd("Runtime.getHeapUsage", {})
    return int(heap["usedSize"] + heap["backingStorageSize"])
