"""The picture against the solve, and the web page's size and speed, for a 4096² result."""

import shutil
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

import chromium

import workloads
from harness import WORK, Argument, gridspread, require
from tables import Table, at_most, duration, targets

SIDE = 4096
ROUNDS = 7
JOBS = [("fire", workloads.digits), ("cost", workloads.roads), ("cost", workloads.wild)]

# Gives the milliseconds from the start of loading until the first drawing is on the screen.
OPEN = """
await viewer;
await new Promise(requestAnimationFrame);
await new Promise(requestAnimationFrame);
return [performance.now(), document.body.dataset.drawn];
"""
# Drags the slider from end to end, and gives the milliseconds between frames.
SCRUB = """
const slider = document.getElementById("slider"), gaps = [];
for (let step = 0, before = performance.now(); step <= 60; step++) {
  slider.value = Math.round((slider.max * step) / 60);
  slider.dispatchEvent(new Event("input"));
  await new Promise(requestAnimationFrame);
  gaps.push(performance.now() - before);
  before = performance.now();
}
return gaps;
"""


def run() -> Iterator[Table]:
    rows = []
    for model, make in JOBS:
        workload = workloads.square(make, SIDE)
        name = f"{model}, {SIDE}² {make.__name__}"
        job: list[Argument] = [model, workload.path, workload.source_flag]
        rows += [picture_row(name, job, threads) for threads in (1, 2)]
        page = WORK / "views.html"
        gridspread(*job, "-o", page)
        rows.append(at_most(f"{name}: page size", "", page.stat().st_size / 1e6, 15, " MB"))
        rows += browser_rows(name, page)
    yield targets("views", rows)


def picture_row(name: str, job: list[Argument], threads: int) -> list[str]:
    """The time that `-o map.png` adds to the command. Each run's own solve is taken out of it."""

    def timed(*output: Argument) -> tuple[float, float]:
        done = gridspread(*job, "--threads", threads, "--json", *output)
        return done.solve_seconds, done.wall_seconds - done.solve_seconds

    runs = [(*timed(), *timed("-o", WORK / "views.png")) for _ in range(ROUNDS)]
    solve, without, _, with_picture = map(min, zip(*runs, strict=True))
    picture = with_picture - without
    label = f"{name}: PNG against the solve, {threads} thread{'s' * (threads > 1)}"
    return at_most(label, f"{duration(picture)}; solve {duration(solve)}", picture / solve, 1, "×")


def browser_rows(name: str, page: Path) -> list[list[str]]:
    browser = next(filter(None, map(shutil.which, chromium.BROWSERS)), None)
    driver = shutil.which("chromedriver")
    if not (browser and driver):
        print("skipped: opening the page needs Chromium and ChromeDriver", file=sys.stderr)
        return []
    with chromium.start(browser, driver) as tab:
        chromium.resize(tab, 1440, 900)
        tab.get(page.as_uri())
        opened, drawn = tab.execute_script(OPEN)
        require(drawn is not None, "the page draws its map")
        gaps = tab.execute_script(SCRUB)
    slowest = f"slowest {duration(max(gaps) / 1e3)}"
    return [
        at_most(f"{name}: page opens", "", opened / 1e3, 2, " s"),
        at_most(
            f"{name}: median frame while scrubbing", slowest, statistics.median(gaps), 33, " ms"
        ),
    ]
