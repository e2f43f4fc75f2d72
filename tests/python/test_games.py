"""The kept solver, and start values in memory and in chunks."""

import tracemalloc

import dask.array as da
import gridspread as gs
import numpy as np
import pytest

RULES = [{}, {"neighbours": 4}, {"no_squeeze": True}, {"no_corner_cut": True}]


def dungeon(seed):
    grid = np.random.default_rng(seed).choice((0, 1, 1, 1, 1, 2.5, np.nan), (21, 26))
    grid[[2, 18], [3, 20]] = 1
    return grid


def same(found, expected):
    np.testing.assert_array_equal(found, expected, strict=True)


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_a_kept_solver_gives_the_bits_of_a_full_solve(rule):
    grid, sources = dungeon(1), [(2, 3, -4.5), (18, 20)]
    solver = gs.CostSolver(grid, **rule)
    for cell, cost in [((5, 5), None), ((2, 4), 7), (np.array([9, 9]), np.nan)]:
        solver.set(cell, cost)
        grid[tuple(cell)] = cost
        same(
            solver.solve(sources, until=9), gs.cost_distance(grid, sources, until=9, **rule).arrival
        )
        chase = solver.solve((2, 3))
        cells, cost = solver.route((2, 3), (18, 20))
        assert (cells[0], cells[-1], cost) == ((2, 3), (18, 20), chase[18, 20])
        assert solver.route((2, 3), (18, 20), until=cost - 0.1) is None
        flee = gs.cost_distance(grid, start_values=-1.2 * chase, **rule)
        same(solver.solve(start_values=-1.2 * chase), flee.arrival)
        assert flee.end == flee.arrival[np.isfinite(flee.arrival)].max()


def test_false_and_nodata_are_walls():
    for solver in gs.CostSolver([[True, False]]), gs.CostSolver([[1, 0]], nodata=0):
        assert solver.solve((0, 0)).tolist() == [[0, np.inf]]
        assert solver.step((0, 0)) is solver.step((0, 1)) is solver.route((0, 0), (0, 1)) is None


def test_with_out_no_array_is_allocated():
    solver, out = gs.CostSolver(np.ones((80, 80))), np.empty((80, 80))

    def peak(**more):
        tracemalloc.start()
        solver.solve((3, 4), **more)
        solver.solve(start_values=out, **more)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert peak(out=out) < out.nbytes / 10 and peak() > out.nbytes
    assert solver.solve((0, 0), out=out) is out


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda it: it.solve(), gs.UsageError, "either"),
        (lambda it: it.solve([]), gs.InputError, "no source"),
        (lambda it: it.solve((0, -1)), gs.UsageError, "off a grid"),
        (lambda it: it.solve((0.5, 0)), gs.UsageError, "whole numbers"),
        (lambda it: it.solve((0, 2)), gs.InputError, "on a barrier"),
        (lambda it: it.solve((0, 0), until=np.nan), gs.UsageError, "`until`"),
        (lambda it: it.solve((0, 0), out=np.empty((3, 1))), gs.UsageError, "`out`"),
        (lambda it: it.solve((0, 0), out=np.empty((1, 3), "f4")), gs.UsageError, "`out`"),
        (lambda it: it.solve(start_values=[[0, 0]]), gs.InputError, "start grid"),
        (lambda it: it.solve(start_values=[0, 0, 0]), gs.UsageError, "rows and columns"),
        (lambda it: it.set((1, 0), 1), gs.UsageError, "off a grid"),
        (lambda it: it.set((0, 0), -1), gs.InputError, "negative"),
        (lambda it: it.step(3), gs.UsageError, "a row and a column"),
        (lambda it: it.route((0, 0), (0, 3)), gs.UsageError, "`target`"),
        (lambda _: gs.CostSolver([[1]], neighbours=16), gs.UsageError, "4 or 8"),
        (lambda _: gs.cost_distance([[1]], start_values=[[0]]).matrix(), gs.UsageError, "matrix"),
        (lambda _: gs.fire([[1]], (0, 0, -1)), gs.InputError, "0 or more"),
    ],
)
def test_mistakes_are_named(call, error, cause):
    with pytest.raises(error, match=cause):
        call(gs.CostSolver(["..#"]))


@pytest.mark.parametrize("seed", range(4))
def test_chunks_give_the_bits_and_labels_of_the_whole(seed):
    grid, rng = dungeon(seed), np.random.default_rng(seed)
    starts = np.where(rng.random(grid.shape) < 0.02, rng.integers(-70, -60, grid.shape), np.nan)
    # One chunk has starts, but only on barriers.
    starts[:8, :9] = np.where(np.isnan(grid[:8, :9]), -500, np.nan)
    sources = [(2, 3, -68), (18, 20, -66)] if seed else None
    options = {"no_corner_cut": seed > 1, "until": -60 if seed == 3 else None}
    options["start_values"] = None if seed == 2 else starts
    whole = gs.cost_distance(grid, sources, **options)
    chunked = gs.cost_distance(da.from_array(grid, (8, 9)), sources, **options)
    same(chunked.arrival.compute(), whole.arrival)
    same(chunked.nearest.compute(), whole.nearest)
    found, expected = chunked.summary(), whole.summary()
    assert all(found[key] == expected[key] for key in ("max", "reached", "sources"))
    assert found["max"] < 0
