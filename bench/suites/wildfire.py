"""Wildfire: accuracy against Behave and exact shapes, speed against pyretechnics, and memory."""

import csv
import json
import math
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from numpy.typing import NDArray
from rasterio.transform import from_origin

from harness import ROOT, WORK, Argument, Run, data, fastest, gridspread, program, require, script
from tables import Table, at_least, at_most, duration, figure, speedup, targets

FOOT = 0.3048
CROWN_METHODS = {"Finney": "finney", "Scott and Reinhardt": "scott-reinhardt"}
Rows = Iterator[list[str]]


@dataclass(frozen=True)
class Fire:
    row: int
    col: int
    mph: float
    bearing: float
    until: float

    def __str__(self) -> str:
        return f"{self.mph:g} mph from {self.bearing:g}°"

    def arguments(self, landscape: Path) -> list[Argument]:
        return [
            *("wildfire", landscape, "--from", f"{self.row},{self.col}", "--until", self.until),
            *("--wind", f"{self.mph}mph@{self.bearing}", "--moisture", "6,7,8,60,90"),
            *("--threads", 1),
        ]

    def burn(self, landscape: Path, *options: Argument) -> Run:
        return gridspread(*self.arguments(landscape), "--json", *options)


#: Each burns about 15,000 cells. On grass, these winds give the lengths to width that are the keys.
ON_GRASS = {
    1: Fire(500, 500, 0, 0, 4400),
    2: Fire(500, 500, 20, 250, 270),
    4: Fire(500, 500, 36, 33, 178),
    8: Fire(500, 500, 55, 200, 139),
}
ON_MONTANA = [
    Fire(257, 251, 20, 270, 2820),
    Fire(150, 150, 10, 225, 2760),
    Fire(380, 300, 30, 315, 1680),
]
IN_TIMBER = Fire(250, 60, 25, 257, 1300)


def write_landscape(name: str, bands: NDArray[np.int16]) -> Path:
    WORK.mkdir(parents=True, exist_ok=True)
    count, height, width = bands.shape
    place = {"crs": "EPSG:32611", "transform": from_origin(500_000 - 15 * width, 5e6, 30, 30)}
    with rasterio.open(
        WORK / name, "w", "GTiff", width, height, count, dtype="int16", tiled=True, **place
    ) as out:
        out.write(bands)
    return WORK / name


def grassland() -> Path:
    bands = np.zeros((8, 1001, 1001), np.int16)
    bands[2], bands[3] = -1, 102
    return write_landscape("grassland.tif", bands)


def rough_country(repeats: int) -> Path:
    """Repeats one tile of 500², in which no two neighbouring cells are alike."""
    random = np.random.default_rng(1)
    kinds = random.choice([102, 102, 122, 122, 145, 165, 183, 186, 99], (100, 100))
    fuel = kinds.repeat(5, 0).repeat(5, 1)
    fuel[250, 250] = 102
    forest = fuel > 160
    terrain = [
        random.integers(low, high, fuel.shape) for low, high in [(900, 1100), (0, 30), (0, 360)]
    ]
    tile = np.array([*terrain, fuel, 45 * forest, 180 * forest, 15 * forest, 10 * forest], np.int16)
    return write_landscape(f"rough-{repeats}.tif", np.tile(tile, (1, repeats, repeats)))


def timber() -> Path:
    """Dense stands with low crowns on rough ground, so that nearly every cell has a crown fire."""
    random = np.random.default_rng(1)
    ranges = [(35, 70), (150, 250), (3, 15), (15, 35)]
    kinds = [random.choice([165, 165, 145, 188, 10], (100, 100))]
    kinds += [random.integers(low, high, (100, 100)) for low, high in ranges]
    terrain = [random.integers(*span, (500, 500)) for span in [(900, 1100), (0, 30), (0, 360)]]
    stands = [kind.repeat(5, 0).repeat(5, 1) for kind in kinds]
    return write_landscape("timber.tif", np.array([*terrain, *stands], np.int16))


def hourly_weather(days: int) -> Path:
    """A stream that ends with 31 August: hot, windy afternoons, and damp, stiller nights."""
    lines = ["RAWS_UNITS: English", "RAWS_ELEVATION: 3000"]
    for hour in range(-24 * days, 0):
        when = datetime(2025, 9, 1) + timedelta(hours=hour)
        night = math.sin((hour - 15) * math.pi / 24) ** 2
        air = f"{86 - 32 * night:.0f} {18 + 62 * night:.0f} 0"
        wind = f"{20 - 12 * night:.0f} {270 + 40 * math.sin(0.7 * hour):.0f}"
        lines.append(f"{when:%Y %m %d %H%M} {air} {wind} 0")
    (WORK / f"weather-{days}.wxs").write_text("\n".join(lines) + "\n")
    return WORK / f"weather-{days}.wxs"


def compute(what: str, cases: list[list[float]]) -> Any:
    WORK.mkdir(parents=True, exist_ok=True)
    (WORK / "cases.json").write_text(json.dumps(cases))
    return program("wildfire", what, WORK / "cases.json").json


def read_cases(name: str) -> list[dict[str, str]]:
    path = data(f"../cases/{name}")
    return list(csv.DictReader(path.read_text().splitlines())) if path else []


def behaviour_inputs(case: dict[str, str]) -> list[float]:
    classes = ["1h", "10h", "100h", "herb", "woody"]
    others = ["midflame_wind_mph", "wind_from_deg_cw_from_north", "slope_rise_over_run"]
    return [
        float(case["fuel_number"]),
        *(100 * float(case[f"m_{name}_fraction"]) for name in classes),
        *(float(case[name]) for name in [*others, "aspect_downslope_deg_cw_from_north"]),
    ]


def behaviour_errors(case: dict[str, str], results: list[dict[str, Any]]) -> Iterator[float]:
    for prefix, result in zip(["", "windlimited_"], results, strict=True):
        yield result["rates"][0] / FOOT / float(case[f"{prefix}head_ros_ft_per_min"]) - 1
        yield result["length_to_width"] / float(case[f"{prefix}length_to_width"]) - 1
        yield result["flame_length"] / FOOT / float(case[f"{prefix}flame_length_ft"]) - 1
        intensity = float(case[f"{prefix}fireline_intensity_btu_per_ft_s"])
        yield result["intensity"] / 3.46414 / intensity - 1
    names = [f"ros_from_ignition_{angle}deg_off_head" for angle in [45, 90]] + ["back_ros"]
    for rate, name in zip(results[0]["rates"][1:], names, strict=True):
        yield rate / FOOT / float(case[f"{name}_ft_per_min"]) - 1


def against_behave() -> Rows:
    if cases := read_cases("wildfire-rothermel.csv"):
        errors: list[float] = []
        turns: list[float] = []
        results = compute("behaviour", [behaviour_inputs(case) for case in cases])
        for case, result in zip(cases, results, strict=True):
            if result is None:
                require(float(case["head_ros_ft_per_min"]) < 1e-9, "no fire where Behave has none")
                continue
            errors += map(abs, behaviour_errors(case, result))
            if bearing := case["max_spread_toward_deg_cw_from_north"]:
                turns.append(abs((result[0]["bearing"] - float(bearing) + 180) % 360 - 180))
        measured = f"worst of {len(cases):,} cases"
        yield at_most("behaviour against Behave, relative error", measured, max(errors), 1e-6, "")
        yield at_most("direction against Behave", measured, max(turns), 0.5, "°")
    if cases := read_cases("wildfire-wind-adjustment.csv"):
        table = np.array([[float(field) for field in case.values()] for case in cases])
        found = compute("adjustment", (table[:, :4] * [1, 100, FOOT, 1]).tolist())
        worst, measured = np.abs(found / table[:, 4] - 1).max(), f"worst of {len(cases)} cases"
        yield at_most("wind adjustment against Behave, relative error", measured, worst, 1e-6, "")


def worst_error(
    cases: list[dict[str, str]], heads: list[Any], peer: str, names: list[str]
) -> float:
    pairs = zip(cases, heads, strict=True)
    errors = (
        head[name] / float(case[f"{peer}_{name}"]) - 1 for case, head in pairs for name in names
    )
    return float(max(map(abs, errors)))


def crown_against_peers() -> Rows:
    if cases := read_cases("crown-behave.csv"):
        inputs = [[float(field) for field in list(case.values())[:15]] for case in cases]
        heads = [by_method[0] for by_method in compute("crown", inputs)]
        types = [{"torching": 2, "crowning": 3}.get(case["behave_type"], 1) for case in cases]
        require([head["type"] for head in heads] == types, "every fire type is Behave's")
        worst = worst_error(cases, heads, "behave", ["rate_m_min", "intensity_kw_m", "flame_m"])
        job = "Scott and Reinhardt's crown fire against Behave, relative error"
        yield at_most(job, f"worst of {len(cases)} cases; every type matches", worst, 1e-6, "")
    if cases := read_cases("crown-flammap.csv"):
        calm = [6, 8, 10, 75, 60, 120, 0, 0, 0]
        cells = [[float(field) for field in case.values()] for case in cases]
        inputs = [[it[0], *calm, math.tan(math.radians(it[1])), *it[2:6]] for it in cells]
        heads = [by_method[1] for by_method in compute("crown", inputs)]
        types = [int(case["flammap_type"]) for case in cases]
        require([head["type"] for head in heads] == types, "every fire type is FlamMap's")
        worst = 100 * worst_error(cases, heads, "flammap", ["rate_m_min"])
        measured = f"worst of {len(cases)} cells; every type matches"
        yield at_most("Finney's crown fire against FlamMap, rate", measured, worst, 0.5, "%")


def against_ellipses() -> Rows:
    fires = program("wildfire", "ellipses").json
    shapes = [fire["length_to_width"] for fire in fires]
    measured = (
        f"worst of {len(fires)} fires, length to width {min(shapes):.0f} to {max(shapes):.0f}"
    )
    for key, job in [("area", "area"), ("arrival", "arrival beyond ten cells")]:
        worst = 100 * max(fire[key] for fire in fires)
        yield at_most(f"uniform fuel: {job}, against the ellipse", measured, worst, 0.5, "%")


def crowning(method: str) -> list[Argument]:
    return ["--crown", "--crown-method", method]


def as_large(fire: Fire, landscape: Path, *options: Argument) -> Fire:
    """The fire, ended at the first ten minutes by which these options burn 15,000 cells."""
    levels = ",".join(str(minute) for minute in range(10, 2 * int(fire.until), 10))
    longer = replace(fire, until=2 * fire.until).burn(landscape, *options, "--levels", levels)
    large = (step for step in longer.json["area_over_time"] if step["cells"] >= 15_000)
    return replace(fire, until=next(large)["minute"])


def against_reference(montana: Path) -> Rows:
    for kind, options in [("surface", []), ("crown", crowning("scott-reinhardt"))]:
        for given in ON_MONTANA:
            fire = as_large(given, montana, *options) if options else given
            exact = program("wildfire", "reference", montana, json.dumps(astuple(fire)), kind).json
            runs = (fire.burn(montana, *options, "--refine", parts) for parts in [1, 2])
            plain, fine = (run.json["burned_cells"] for run in runs)
            measured = f"{plain:,} cells ({fine:,} with `--refine 2`); reference {exact:,}"
            error = 100 * abs(plain / exact - 1)
            yield at_most(f"Montana, {fire}: area of a {kind} fire", measured, error, 6, "%")


def pyretechnics(landscape: Path, kind: str, fire: Fire) -> Run:
    return fastest(3, lambda: script("peers/wildfire.py", landscape, kind, *astuple(fire)))


def race(job: str, landscape: Path, fire: Fire) -> list[str]:
    ours = fastest(7, lambda: fire.burn(landscape))
    theirs = pyretechnics(landscape, "surface", fire)
    cells, their_cells = ours.json["burned_cells"], theirs.json["burned_cells"]
    # The two shelter fuel and lay wind on a slope differently, so they agree only on open flats.
    spread = 1.05 if fire in ON_GRASS.values() else 4
    require(1 / spread < cells / their_cells < spread, f"{job}: {cells} cells, not {their_cells}")
    scaled = theirs.solve_seconds * cells / their_cells
    growth = figure(scaled / ours.json["growth_seconds"])
    job += f": {cells:,} cells to its {their_cells:,}; {growth}× for growth alone"
    return speedup(job, ours.solve_seconds, "pyretechnics", scaled, 20, cells)


def each_cell(run: Run, key: str = "solve_seconds") -> float:
    return float(run.json[key] / run.json["burned_cells"])


def in_turns(*jobs: list[Argument], rounds: int = 7) -> list[Run]:
    """The quickest run of each job. They take turns, so that a busy moment slows them alike."""
    runs = [[gridspread(*job, "--json") for job in jobs] for _ in range(rounds)]
    return [min(tries, key=each_cell) for tries in zip(*runs, strict=True)]


def crown_races(name: str, landscape: Path, fire: Fire) -> Rows:
    """The slower method, against a surface fire of its size and against pyretechnics."""
    options = [[], *map(crowning, CROWN_METHODS.values())]
    fires = [as_large(fire, landscape, *flags) for flags in options]
    jobs = [[*it.arguments(landscape), *flags] for it, flags in zip(fires, options, strict=True)]
    surface, *crowns = in_turns(*jobs)
    ours = max(crowns, key=each_cell)
    theirs = pyretechnics(landscape, "crown", fires[-1])
    require(ours.json["crown_share"] > 0.1 and theirs.json["crown_cells"] > 1000, "crowns burn")
    times = zip(["surface", *CROWN_METHODS], [surface, *crowns], strict=True)
    measured = "; ".join(f"{method} {duration(each_cell(run))}" for method, run in times)
    growth = each_cell(ours, "growth_seconds") / each_cell(surface, "growth_seconds")
    job = f"{name}, {fire}: against surface fire; {figure(growth)}× for growth alone"
    yield at_most(job, measured, each_cell(ours) / each_cell(surface), 2, "×")
    cells = ours.json["burned_cells"]
    job = f"{name}, {fire}: {cells:,} cells to its {theirs.json['burned_cells']:,}"
    yield speedup(job, ours.solve_seconds, "pyretechnics", each_cell(theirs) * cells, 20, cells)


def season_against_day(montana: Path) -> Rows:
    """Growth alone, since packing would swamp a day's small fire and flatter the season."""

    def job(days: int, start: str, until: int) -> list[Argument]:
        weather: list[Argument] = ["--weather", hourly_weather(days), "--start", start]
        return [
            *("wildfire", montana, "--from", "150,150", "--until", until, "--threads", 1),
            *("--moisture", "6,7,8,60,90", "--hourly-moisture", *weather),
        ]

    last_day = "2025-08-31T00:00"
    jobs = [job(1, last_day, 1440), job(120, last_day, 1440), job(120, "2025-05-04T00:00", 172_800)]
    day, *others = in_turns(*jobs, rounds=5)
    names = ["a day's fire after 119 days of hourly weather", "a fire with 120 days to burn"]
    for name, run in zip(names, others, strict=True):
        ours, usual = (each_cell(it, "growth_seconds") for it in (run, day))
        counts = f"{run.json['burned_cells']:,} cells to {day.json['burned_cells']:,}"
        measured = f"{duration(ours)} a cell; one day's weather {duration(usual)}"
        yield at_most(f"Montana, {name}: {counts}", measured, ours / usual, 1.5, "×")


def study_arguments(landscape: Path, threads: int, runs: int) -> list[Argument]:
    scenarios = ROOT / "examples" / "wildfire" / "scenarios.csv"
    return ["wildfire", landscape, "--runs", runs, "--scenarios", scenarios, "--threads", threads]


def study(landscape: Path, threads: int) -> Run:
    return fastest(2, lambda: gridspread(*study_arguments(landscape, threads, 4000), "--json"))


def at_scale() -> Rows:
    small, large = rough_country(1), rough_country(10)
    one, two, wide = study(small, 1), study(small, 2), study(large, 1)
    require(one.json["burned_cells"] == two.json["burned_cells"], "threads change nothing")
    near, far = each_cell(one), each_cell(wide)
    measured = f"{duration(far)} a burned cell on 5,000²; {duration(near)} on 500²"
    yield at_most("4,000 runs on 100 times the landscape", measured, far / near, 1.5, "×")
    measured = f"{duration(two.solve_seconds)}; one thread {duration(one.solve_seconds)}"
    gain = one.solve_seconds / two.solve_seconds
    yield at_least("4,000 runs on two threads", measured, gain, 1.8, "×")
    run = Fire(2250, 2250, 20, 270, 1e6).burn(large, "-o", WORK / "arrival.tif")
    require(run.json["burned_cells"] > 20e6, "the fire crosses the whole landscape")
    measured = f"{run.peak_bytes / 1e6:,.0f} MB, solved in {duration(run.solve_seconds)}"
    job = "peak memory, burning all of 5,000² from file to file"
    yield at_most(job, measured, run.peak_bytes / 5000**2, 60, " bytes a cell")


def run() -> Iterator[Table]:
    montana = data("wildfire/montana.tif")
    accuracy = [*against_behave(), *crown_against_peers(), *against_ellipses()]
    yield targets(
        "wildfire-accuracy", [*accuracy, *(against_reference(montana) if montana else [])]
    )
    grass = grassland()
    speed = [race(f"grass, length to width {n}", grass, fire) for n, fire in ON_GRASS.items()]
    crown = list(crown_races("timber", timber(), IN_TIMBER))
    if montana:
        speed += [race(f"Montana, {fire}", montana, fire) for fire in ON_MONTANA]
        speed += season_against_day(montana)
        crown += [row for fire in ON_MONTANA for row in crown_races("Montana", montana, fire)]
    yield targets("wildfire-speed", [*speed, *at_scale()])
    yield targets("wildfire-crown", crown)
