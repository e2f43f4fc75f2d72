"""Cost distance, against four Python libraries, GRASS and the last release."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import rasterio
from chart import Chart

import workloads
from contest import (
    ROUNDS,
    Contest,
    arrivals,
    at_scale,
    contest,
    peer_table,
    quickest,
    require_close,
    solve,
)
from harness import (
    RELEASE,
    ROOT,
    WORK,
    Argument,
    command,
    data,
    fastest,
    gridspread,
    last_release,
    program,
    require,
    script,
)
from tables import Table, at_most, duration, figure, speedup, targets
from workloads import Array, Workload

GENERATED = [
    (workloads.terrain, 22),
    (workloads.roads, 28),
    (workloads.wild, 12),
    (workloads.maze, 2),
]
#: Each real raster, and its table of classes.
REAL = {
    "Senegal": ("SEN_friction_surface.tif", None),
    "Frederick": ("nlcd_2016_frederick_md.tif", "nlcd_resistance.csv"),
}
REAL_TARGETS = {"Senegal": 13, "Frederick": 14}
SINGLE_TARGETS = {"2048² terrain": 30, "2048² roads": 40, "Senegal": 18, "Frederick": 18}
SINGLE, ANY_ANGLE = ["--precision", "single"], ["--neighbours", "any"]
VARIANTS = {"single": SINGLE, "any angle": ANY_ANGLE}


def r_cost(workload: Workload, *flags: str) -> tuple[Array, float]:
    """GRASS's answer, and the seconds that its one command took."""
    costs, raw, answer = np.load(workload.path), WORK / "costs.raw", WORK / "grass.raw"
    np.where(np.isfinite(costs), costs, -1).astype(np.float64).tofile(raw)
    job = [ROOT / "bench/peers/grass.py", raw, *costs.shape, *workload.source, answer, *flags]
    run = command("grass", "--tmp-location", "XY", "--exec", "python3", *job)
    totals = np.fromfile(answer).reshape(costs.shape)
    return np.where(totals < 0, np.inf, totals), run.solve_seconds


def check_variants(job: str, workload: Workload, *flags: Argument) -> None:
    double, single, true = (
        arrivals("cost", workload, *flags, *it) for it in ([], *VARIANTS.values())
    )
    # The error grows with the steps in a route, and those of the maze are very long.
    error = 2e-3 if "maze" in job else 1e-5
    require_close(single, double, error, f"single precision agrees on {job}")
    is_near = (true <= double) & (true >= 0.5 * double)
    require(bool(is_near.all()), f"any angle is below eight neighbours on {job}, and near it")


def check_against_grass(job: str, ours: Workload, theirs: Workload, *flags: Argument) -> None:
    check_variants(job, ours, *flags)
    for neighbours, knights in [(8, []), (16, ["-k"])]:
        times = arrivals("cost", ours, *flags, "--neighbours", neighbours)
        claim = f"r.cost agrees on {job} with {neighbours} neighbours"
        require_close(times, r_cost(theirs, *knights)[0], 1e-12, claim)


def generated(workload: Workload, job: str) -> Contest:
    check_against_grass(job, workload, workload)
    expected = arrivals("cost", workload)
    return contest(job, "cost", workload, partial(solve, "cost", workload), expected, VARIANTS)


def decoded(path: Path, classes: Path | None) -> Array:
    with rasterio.open(path) as raster:
        cells = raster.read(1, masked=True)
    if classes:
        lookup = np.full(256, np.inf)
        for code, value in np.genfromtxt(classes, delimiter=",", skip_header=1):
            lookup[int(code)] = np.inf if np.isnan(value) else value  # The word "barrier".
        cells = np.ma.masked_array(lookup[cells.filled(0)], cells.mask)
    costs: Array = cells.filled(np.inf)
    return costs


def as_array(path: Path, classes: Path | None) -> Workload:
    return workloads.saved(path.stem, lambda: decoded(path, classes))


def real(job: str, path: Path, classes: Path | None) -> Contest:
    """We are timed on the file as it is; the peers get an array of costs, and square cells."""
    array = as_array(path, classes)
    file = Workload(job, path, array.cells, array.source)
    flags: list[Argument] = ["--reclass", classes] if classes else []
    check_against_grass(job, file, array, *flags, "--cell-size", 1)
    expected = arrivals("cost", file, *flags, "--cell-size", 1)
    return contest(job, "cost", array, partial(solve, "cost", file, *flags), expected, VARIANTS)


def as_geotiff(workload: Workload) -> Path:
    costs, source = np.load(workload.path), WORK / f"{workload.name}.tif"
    place = {"crs": "EPSG:32628", "transform": rasterio.Affine(1, 0, 5e5, 0, -1, 16e5)}
    form = {"dtype": "float32", "nodata": -9999, "compress": "deflate", "tiled": True}
    with rasterio.open(source, "w", "GTiff", *costs.shape, 1, **place, **form) as raster:
        raster.write(np.where(np.isfinite(costs), costs, -9999), 1)
    return source


def whole_command() -> list[str]:
    workload = workloads.square(workloads.roads, 4096)
    source, result = as_geotiff(workload), WORK / "total.tif"
    job = partial(gridspread, "cost", source, workload.source_flag, "-o", result)
    ours, (expected, theirs) = fastest(ROUNDS, job, whole=True), r_cost(workload)
    require_close(decoded(result, None), expected, 1e-12, "r.cost agrees with our GeoTIFF")
    return speedup("4096² roads, GeoTIFF to GeoTIFF", ours.wall_seconds, "`r.cost`", theirs, 8)


def against_release(job: str, target: float, name: str, *arguments: Argument) -> list[str]:
    builds = RELEASE, last_release() / "target" / "release"
    turns = [[command(build / name, *arguments) for build in builds] for _ in range(5)]
    new, old = map(quickest, zip(*turns, strict=True))
    require(new.json.get("max") == old.json.get("max"), f"the release agrees on {job}")
    return speedup(job, new.solve_seconds, "the release", old.solve_seconds, target)


def many_sources() -> list[str]:
    raw = WORK / "terrain.raw"
    np.load(workloads.square(workloads.terrain, 2048).path).tofile(raw)
    job = "2048² terrain, 10,000 sources and their labels"
    return against_release(job, 1.5, "many_sources", raw, 10_000)


def walking() -> list[str]:
    terrain, hills = (workloads.square(make, 2048) for make in (workloads.terrain, workloads.hills))
    job: list[Argument] = ["cost", terrain.path, terrain.source_flag, "--threads", 1, "--json"]
    job += ["--walk", "tobler", "--dem", hills.path, "--cell-size", 30]
    return against_release("2048² terrain, Tobler's walk over hills", 2, "gridspread", *job)


def single_at_scale(workload: Workload) -> list[str]:
    peak = solve("cost", workload, *SINGLE).peak_bytes
    job, measured = "20,000² roads, single, whole process", f"{figure(peak / 1e6)} MB"
    return at_most(job, measured, peak / workload.cells, 8.5, " B a cell")


def even_ground(width: int, worst: float, mean: float) -> list[list[str]]:
    even = workloads.saved("even-401", lambda: np.ones((401, 401), np.float32))
    rows, cols = np.indices((401, 401)) - np.reshape(even.source, (2, 1, 1))
    truth, size = np.hypot(rows, cols * width), ["--cell-size", f"{width},1"]
    times = (arrivals("cost", even, *size, *flags)[truth > 0] for flags in (ANY_ANGLE, []))
    ours, eight = (100 * abs(it / truth[truth > 0] - 1) for it in times)
    job, measured = f"401² of even ground, cells {width}:1", "eight neighbours"
    return [
        at_most(
            f"{job}: worst error", f"{measured} {figure(eight.max())}%", ours.max(), worst, "%"
        ),
        at_most(
            f"{job}: mean error", f"{measured} {figure(eight.mean())}%", ours.mean(), mean, "%"
        ),
    ]


def against_fast_marching() -> tuple[float, float]:
    """Our seconds at any angle on the terrain, and scikit-fmm's."""
    workload, answer = workloads.square(workloads.terrain, 2048), WORK / "theirs.npy"
    peer: list[Argument] = ["any angle", "scikit-fmm", workload.path, *workload.source, answer]
    turns = [
        (solve("cost", workload, *ANY_ANGLE), script("peers/grid.py", *peer)) for _ in range(ROUNDS)
    ]
    ours, theirs = arrivals("cost", workload, *ANY_ANGLE), np.load(answer)
    both = np.isfinite(theirs) & (theirs > 0)
    require(np.median(abs(ours[both] / theirs[both] - 1)) < 0.1, "scikit-fmm roughly agrees")
    first, second = (quickest(runs).solve_seconds for runs in zip(*turns, strict=True))
    return first, second


def any_angle(contests: list[Contest], ours: float, marching: float) -> Table:
    rows = even_ground(1, 0.5, 0.15) + even_ground(2, 1.2, 0.2)
    for it in contests[:2]:
        true, eight = (run.solve_seconds / it.cells for run in (it.variants["any angle"], it.ours))
        measured = f"{duration(true)} a cell; eight neighbours {duration(eight)}"
        rows.append(at_most(it.job, measured, true / eight, 2.5, "×"))
    rows.append(speedup(contests[0].job, ours, "scikit-fmm", marching, 10, contests[0].cells))
    return targets("any-angle", rows)


def headline(contests: list[Contest]) -> Table:
    def row(it: Contest) -> list[str]:
        ours = (it.ours, *it.variants.values())
        return [it.job, *(f"{figure(it.fastest_peer[1] / run.solve_seconds)}×" for run in ours)]

    return Table("headline", ["travel cost on", "default", *VARIANTS], list(map(row, contests)))


def chart(it: Contest, marching: float) -> Chart:
    ours = {f"gridspread, {name}": run for name, run in it.variants.items()} | {
        "gridspread": it.ours
    }
    own, peers = (
        {name: run.solve_seconds * 1e9 / it.cells for name, run in runs.items()}
        for runs in (ours, it.peers)
    )
    peers["scikit-fmm, any angle"] = marching * 1e9 / it.cells
    return Chart("speed", f"Time a cell for travel cost on {it.job}, on one core", own, peers)


def short_queries() -> list[str]:
    small, large = (
        fastest(ROUNDS, partial(program, "short_queries", side)).solve_seconds
        for side in (4096, 16_384)
    )
    measured = f"{duration(large)} a route; on 4096² {duration(small)}"
    return at_most("short routes on 16,384², 16× the cells", measured, large / small, 1.5, "×")


def run() -> Iterator[Table | Chart]:
    require(shutil.which("grass") is not None, "GRASS is installed (Debian: grass-core)")
    goals = [
        (generated(workloads.square(make, 2048), f"2048² {make.__name__}"), target)
        for make, target in GENERATED
    ]
    for job, (name, table) in REAL.items():
        if path := data(name):
            goals.append((real(job, path, data(table) if table else None), REAL_TARGETS[job]))
    contests = [result for result, _ in goals]
    rows = [result.against_fastest(target) for result, target in goals]
    singles = (it for it in contests if it.job in SINGLE_TARGETS)
    rows += [it.against_fastest(SINGLE_TARGETS[it.job], "single") for it in singles]
    rows += [whole_command(), walking(), many_sources(), short_queries()]
    largest = workloads.square(workloads.roads, 20_000)
    rows += [*at_scale("20,000² roads", "cost", largest, 14)[1], single_at_scale(largest)]
    yield targets("cost", rows)
    yield peer_table("cost", contests)
    ours, marching = against_fast_marching()
    yield any_angle(contests, ours, marching)
    yield headline(contests)
    yield chart(contests[0], marching)
