"""The Python peers for fire and cost. As a program, it times one of them on one workload.

A peer is given the grid in the form that it likes best, untimed, and returns the call to time.
That call gives burn-out times for fire and costs for cost, with infinity where unreached.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Cell = tuple[int, int]
#: A solve, and the untimed step from its result to the common form.
Call = tuple[Callable[[], Any], Callable[[Any], Array]]


def _minutes(digits: Array, dtype: type) -> Array:
    return np.where(digits > 0, digits, np.inf).astype(dtype)


def fire_dijkstra3d(digits: Array, source: Cell) -> Call:
    import dijkstra3d

    # It works in column order, so the transpose costs it no copy.
    field = _minutes(digits, np.float32).T
    return (
        lambda: dijkstra3d.distance_field(field, source[::-1], connectivity=4),
        lambda times: times.T.astype(float) + digits[source],
    )


def fire_tcod(digits: Array, source: Cell) -> Call:
    import tcod.path

    def solve() -> Array:
        times: Array = tcod.path.maxarray(digits.shape, dtype=np.int32)
        times[source] = digits[source]
        tcod.path.dijkstra2d(times, digits, 1, None, out=times)
        return times

    return solve, lambda times: np.where(times == np.iinfo(np.int32).max, np.inf, times)


def fire_skimage(digits: Array, source: Cell) -> Call:
    from skimage.graph import MCP

    field = _minutes(digits, np.float64)
    return lambda: MCP(field, fully_connected=False).find_costs([source])[0], np.asarray


def _scipy(grid: Array, source: Cell, moves: list[Cell], step: Callable[..., Array]) -> Array:
    """Builds the graph, a row of edges a cell, and searches it."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    (rows, cols), padded = grid.shape, np.pad(grid, 1, constant_values=np.inf)
    steps = [step(grid, padded[1 + r :, 1 + c :][:rows, :cols], np.hypot(r, c)) for r, c in moves]
    weights = np.stack(steps, axis=-1).reshape(grid.size, -1)
    offsets = np.array([r * cols + c for r, c in moves], dtype=np.int32)
    is_edge = np.isfinite(weights)
    ends = (np.arange(grid.size, dtype=np.int32)[:, None] + offsets)[is_edge]
    starts = np.concatenate([[0], is_edge.sum(axis=1).cumsum()]).astype(np.int32)
    graph = csr_array((weights[is_edge], ends, starts), shape=(grid.size, grid.size))
    times: Array = dijkstra(graph, indices=source[0] * cols + source[1])
    return times.reshape(grid.shape)


SIDES = [(-1, 0), (0, -1), (0, 1), (1, 0)]
CORNERS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]


def fire_scipy(digits: Array, source: Cell) -> Call:
    field = _minutes(digits, np.float64)
    return (
        lambda: _scipy(field, source, SIDES, lambda _, entered, __: entered),
        lambda times: times + digits[source],
    )


def cost_scipy(costs: Array, source: Cell) -> Call:
    field = costs.astype(np.float64)
    moves = sorted(SIDES + CORNERS)
    return lambda: _scipy(field, source, moves, lambda a, b, far: (a + b) * (far / 2)), np.asarray


def cost_skimage(costs: Array, source: Cell) -> Call:
    from skimage.graph import MCP_Geometric

    field = costs.astype(np.float64)
    return lambda: MCP_Geometric(field).find_costs([source])[0], np.asarray


def cost_xarray_spatial(costs: Array, source: Cell) -> Call:
    from xarray import DataArray
    from xrspatial import cost_distance

    def labelled(grid: Array) -> DataArray:
        axes = {"y": np.arange(grid.shape[0])[::-1], "x": np.arange(grid.shape[1])}
        return DataArray(grid, dims=["y", "x"], coords=axes)

    marks = np.zeros(costs.shape, dtype=np.float32)
    marks[source] = 1
    sources, friction = labelled(marks), labelled(np.where(np.isinf(costs), np.nan, costs))
    return (
        lambda: cost_distance(sources, friction),
        lambda times: np.where(np.isnan(times.data), np.inf, times.data),
    )


def any_angle_skfmm(costs: Array, source: Cell) -> Call:
    import skfmm

    closed = ~np.isfinite(costs)
    front = np.ma.masked_array(np.ones(costs.shape), closed)
    front[source] = 0
    speeds = np.where(closed, 1, 1 / costs.astype(np.float64))
    return lambda: skfmm.travel_time(front, speeds), lambda times: np.ma.filled(times, np.inf)


PEERS: dict[str, dict[str, Callable[[Array, Cell], Call]]] = {
    "fire": {
        "dijkstra3d": fire_dijkstra3d,
        "tcod": fire_tcod,
        "scikit-image": fire_skimage,
        "SciPy": fire_scipy,
    },
    "cost": {
        "xarray-spatial": cost_xarray_spatial,
        "scikit-image": cost_skimage,
        "SciPy": cost_scipy,
    },
    "any angle": {"scikit-fmm": any_angle_skfmm},
}


def _memory(kind: str) -> int:
    """The resident size now (VmRSS) or at its peak (VmHWM), in bytes."""
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith(kind)) * 1024


def main(model: str, name: str, path: str, row: str, col: str, answer: str) -> None:
    peer, grid = PEERS[model][name], np.load(path)
    # A first small solve pays for imports and compilation.
    peer(np.ones((4, 4), grid.dtype), (0, 0))[0]()
    idle = _memory("VmRSS") - grid.nbytes
    solve, convert = peer(grid, (int(row), int(col)))
    start = time.perf_counter()
    result = solve()
    seconds = time.perf_counter() - start
    print(json.dumps({"solve_seconds": seconds, "peak_bytes": _memory("VmHWM") - idle}))
    np.save(answer, convert(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
