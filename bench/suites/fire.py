"""Fire, with four neighbours, against four Python libraries."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import workloads
from contest import Contest, arrivals, at_scale, contest, peer_table, solve
from harness import program
from tables import Table, at_most, duration, speedup, targets

JOBS = [
    ("2048² digits", workloads.digits, 12),
    ("2048² maze", workloads.digit_maze, 2),
    ("2048² spiral", workloads.digit_spiral, 2),
    ("2048², 40% barriers", workloads.digit_barriers, 2),
]


def large(usual: Contest) -> list[list[str]]:
    job, workload = "10,000² digits", workloads.square(workloads.digits, 10_000)
    run, rows = at_scale(job, "fire", workload, most_bytes=12)
    each, usual_each = run.solve_seconds / workload.cells, usual.ours.solve_seconds / usual.cells
    measured = f"{duration(each)} a cell; at 2048² {duration(usual_each)}"
    return [at_most(job, measured, each / usual_each, 1.3, "×"), *rows]


def run() -> Iterator[Table]:
    contests, rows = [], []
    for job, make, target in JOBS:
        workload = workloads.square(make, 2048)
        burnt_out = arrivals("fire", workload) + np.load(workload.path)
        contests.append(contest(job, "fire", workload, partial(solve, "fire", workload), burnt_out))
        rows.append(contests[-1].against_fastest(target))
    rows += large(contests[0])
    small = program("small_fire").json
    rows.append(speedup("10×10 digits", small["engine"], "the reference heap", small["heap"], 1))
    yield targets("fire", rows)
    yield peer_table("fire", contests)
