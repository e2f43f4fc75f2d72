"""A kept solver from Python, against tcod's `dijkstra2d` on the maps of a game."""

from collections.abc import Callable, Iterator
from functools import partial

import gridspread as gs
import numpy as np
import tcod.path

from harness import require, seconds
from tables import Table, speedup, targets
from workloads import Array

#: The speed-up to reach, by the side of a map.
TARGETS = {32: 4, 80: 10}
WALLS = 0.2
#: Each pass solves this many maps once, so that no processor learns one's branches.
MAPS = 100
#: The two take turns, so that a busy spell hits both alike.
PASSES = 15
#: tcod's steps are whole numbers. These are within 2e-9 of 1 to √2.
STRAIGHT, DIAGONAL = 13860, 19601
UNREACHED = np.iinfo(np.int32).max

Cell = tuple[int, int]
Solve = Callable[[], Array]


def ours(open_cells: Array, source: Cell, neighbours: int) -> Solve:
    solver = gs.CostSolver(open_cells, neighbours=neighbours)
    return partial(solver.solve, source, out=np.empty(open_cells.shape))


def theirs(open_cells: Array, source: Cell, neighbours: int) -> Solve:
    """It too keeps its arrays."""
    costs, distances = open_cells.astype(np.int8), np.empty(open_cells.shape, np.int32)
    diagonal = DIAGONAL if neighbours == 8 else None

    def solve() -> Array:
        distances.fill(UNREACHED)
        distances[source] = 0
        tcod.path.dijkstra2d(distances, costs, STRAIGHT, diagonal, out=distances)
        return distances

    return solve


def solve_each(solves: list[Solve]) -> None:
    for solve in solves:
        solve()


def row(side: int, neighbours: int) -> list[str]:
    rng = np.random.default_rng(side)
    maps = [rng.random((side, side)) >= WALLS for _ in range(MAPS)]
    games = [(cells, tuple(rng.choice(np.argwhere(cells)).tolist())) for cells in maps]
    sides = [[make(*game, neighbours) for game in games] for make in (ours, theirs)]
    for kept, peer in zip(*sides, strict=True):
        expected = np.where(peer() == UNREACHED, np.inf, peer() / STRAIGHT)
        require(np.allclose(kept(), expected, rtol=1e-8, atol=0), "tcod agrees")
    passes = [[seconds(partial(solve_each, it)) / MAPS for it in sides] for _ in range(PASSES)]
    kept_time, peer_time = np.min(passes, axis=0)
    job = f"{side}² with {WALLS:.0%} walls, {neighbours} neighbours"
    return speedup(job, kept_time, "tcod", peer_time, TARGETS[side])


def run() -> Iterator[Table]:
    yield targets("games", [row(side, neighbours) for side in TARGETS for neighbours in (8, 4)])
