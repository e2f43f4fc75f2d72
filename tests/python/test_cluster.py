"""A chunked array gives the bits of the array in memory, on real worker processes."""

import contextlib
import json
import os
import pickle
import signal

import dask.array as da
import gridspread as gs
import numpy as np
import pytest
import xarray as xr
from distributed import Client, LocalCluster
from shapely import LineString


@pytest.fixture(scope="module")
def client():
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None)
    with cluster, Client(cluster) as client:
        yield client


def agree(solve, grid, chunks, sources, **options):
    expected = solve(grid, sources, **options)
    chunked = grid.chunk(chunks) if isinstance(grid, xr.DataArray) else da.from_array(grid, chunks)
    result = solve(chunked, sources, **options)
    arrival, nearest = da.compute(result.arrival, result.nearest)
    assert np.isfinite(arrival).mean() > 0.1
    np.testing.assert_array_equal(arrival, expected.arrival, strict=True)
    np.testing.assert_array_equal(nearest, expected.nearest, strict=True)
    return result


def ground(seed, values=(0, 1, 1, 2, 7, np.nan)):
    """Few distinct values, so that sources tie, and some steps that cost nothing."""
    grid = np.random.default_rng(seed).choice(values, (41, 47))
    grid[[3, 35, 16], [40, 4, 16]] = 1
    return grid


def maze(side):
    """A perfect maze, dug by a depth-first walk."""
    rng, grid, trail = np.random.default_rng(4), np.zeros((side, side), np.uint8), [(0, 0)]
    grid[0, 0] = 1
    while trail:
        row, col = trail[-1]
        rooms = [(row - 2, col), (row + 2, col), (row, col - 2), (row, col + 2)]
        if rooms := [(r, c) for r, c in rooms if 0 <= r < side > c >= 0 and not grid[r, c]]:
            r, c = rooms[rng.integers(len(rooms))]
            grid[r, c] = grid[(r + row) // 2, (c + col) // 2] = 1
            trail.append((r, c))
        else:
            trail.pop()
    return grid


def test_without_a_client_threads_do_the_work():
    """Seeded grids, cut at random, against the solve in memory."""
    rng = np.random.default_rng(10)
    for seed in range(12):
        cuts = [np.diff([0, *np.unique(rng.integers(1, n, 2)), n]).tolist() for n in (41, 47)]
        solve, most = (gs.cost_distance, 3) if seed % 3 else (gs.fire, 2)
        grid = ground(seed, (0, 1, 1, 1, 2, 2, 2.7, 7, np.nan))
        agree(solve, grid, tuple(map(tuple, cuts)), SOURCES, neighbours=4 << rng.integers(most))


SOURCES = [(3, 40), (35, 4, 1.5), (16, 16), (16, 16)]
WALL = LineString([(10, 0), (30, 25)])
CASES = {
    "plain": (24, {}),
    "four": ((41, 12), {"neighbours": 4, "cell_size": (3, 7)}),
    "knights over slivers": (((20, 1, 20), (23, 1, 1, 22)), {"neighbours": 16, "no_squeeze": True}),
    "any angle": (13, {"neighbours": "any", "cell_size": (3, 7)}),
    "any angle over slivers": (((20, 1, 20), (17, 1, 1, 28)), {"neighbours": "any", "until": 25}),
    "single": (19, {"precision": "single", "neighbours": 16}),
    "single at any angle": (24, {"precision": "single", "neighbours": "any", "no_squeeze": True}),
    "one chunk": (99, {"until": 9}),
    "limited": (24, {"until": 9, "barriers": [WALL, np.eye(41, 47, 20)]}),
    "walking": (24, {"walk": "tobler", "dem": ground(9, range(30)), "cell_size": 30}),
    "classes": (24, {"reclass": {0: 5, 1: 4, 2: None, 7: 1}, "speed": "mph", "cell_size": 9}),
}


@pytest.mark.parametrize("case", CASES)
def test_cost(client, case):
    chunks, options = CASES[case]
    agree(gs.cost_distance, ground(len(case)), chunks, SOURCES, **options)


def test_files_reach_the_workers(client, tmp_path):
    (tmp_path / "wall.geojson").write_text(json.dumps(WALL.__geo_interface__))
    (tmp_path / "costs.csv").write_text("class,cost\n0,5\n1,4\n2,barrier\n7,1\n")
    files = {"barriers": tmp_path / "wall.geojson", "reclass": tmp_path / "costs.csv"}
    agree(gs.cost_distance, ground(7), 24, SOURCES, **files)


@pytest.mark.parametrize("neighbours", [4, 8])
def test_fire(client, neighbours):
    field = np.ma.masked_equal(ground(5, [0, 1, 1, 1, 1, 2, 2, 3, 9]), 9)
    agree(gs.fire, field, 24, SOURCES, neighbours=neighbours)


@pytest.mark.parametrize("chunks", [{"lat": 41, "lon": 24}, {"lat": 21, "lon": 47}])
def test_the_whole_globe_wraps_and_keeps_its_row_lengths(client, chunks):
    axes = {"lat": np.linspace(80, -80, 41), "lon": (np.arange(47) + 0.5) * 360 / 47}
    result = agree(gs.cost_distance, xr.DataArray(ground(6), axes), chunks, SOURCES)
    assert result.arrival.lat.values.tolist() == axes["lat"].tolist()


def test_a_worker_killed_in_mid_run(client, tmp_path):
    field, token = maze(31), tmp_path / "token"
    token.touch()

    def read(block, block_id=None):
        """The first worker to read a far chunk dies, and all that it held is lost."""
        if block_id == (3, 3):
            with contextlib.suppress(FileNotFoundError):
                token.unlink()
                os.kill(os.getpid(), signal.SIGKILL)
        return block

    before = set(client.run(os.getpid).values())
    chunked = da.from_array(field, 8).map_blocks(read, meta=field[:0, :0])
    np.testing.assert_array_equal(gs.fire(chunked).arrival, gs.fire(field).arrival)
    client.wait_for_workers(2)
    assert not token.exists()
    assert len(before - set(client.run(os.getpid).values())) == 1


def test_a_raster_of_sources_and_snapping(client):
    costs, marks = ground(7), np.zeros((41, 47))
    marks[10, :], marks[30:33, 20:30] = 4, 2.5
    costs[0, 0] = np.nan
    expected = gs.cost_distance(costs, [marks, (0, 0)], snap=3)
    result = gs.cost_distance(da.from_array(costs, 24), [da.from_array(marks, 9), (0, 0)], snap=3)
    np.testing.assert_array_equal(result.nearest, expected.nearest)
    shared = ["rows", "cols", "reached", "max", "sources", "notes"]
    ours, theirs = result.summary(), expected.summary()
    assert [ours[key] for key in shared] == [theirs[key] for key in shared]


def test_a_maze_that_crosses_borders_many_times(client):
    field = maze(47)
    result = agree(gs.fire, field, 12, [(0, 0), (46, 46)])
    in_memory = gs.fire(field)
    path = np.array(
        in_memory.path(np.unravel_index(np.where(field, in_memory.arrival, 0).argmax(), (47, 47)))
    )
    assert np.diff(path // 12, axis=0).any(axis=1).sum() > 30
    assert result.summary()["chunk_solves"] > 2 * 16


def test_only_the_chunks_near_a_short_spread_are_read(client):
    def read(block_id=None):
        assert max(abs(index - 5) for index in block_id) <= 2
        return np.ones((40, 40))

    costs = da.map_blocks(read, chunks=[(40,) * 12] * 2, meta=np.empty((0, 0)))
    result = gs.cost_distance(costs, (200, 220), until=15, neighbours=4)
    assert np.isfinite(result.arrival).sum().compute() == 2 * 15 * 16 + 1


def test_zarr_to_zarr(client, tmp_path):
    costs = ground(8)
    da.from_array(costs, 24).to_zarr(tmp_path / "costs.zarr")
    result = gs.cost_distance(da.from_zarr(tmp_path / "costs.zarr"), SOURCES)
    pickle.loads(pickle.dumps(result)).save(tmp_path / "arrival.zarr")
    result.save_nearest(tmp_path / "nearest.zarr")
    expected = gs.cost_distance(costs, SOURCES)
    np.testing.assert_array_equal(da.from_zarr(tmp_path / "arrival.zarr"), expected.arrival)
    np.testing.assert_array_equal(da.from_zarr(tmp_path / "nearest.zarr"), expected.nearest)
    with pytest.raises(FileExistsError):
        result.save(tmp_path / "costs.zarr")


def test_a_save_that_fails_leaves_no_store(tmp_path):
    broken = tmp_path / "broken"

    def read(block):
        if broken.exists():
            raise OSError("the disk has gone")
        return block

    costs = da.ones((20, 20), chunks=10).map_blocks(read)
    result = gs.cost_distance(costs, (0, 0))
    broken.touch()
    with pytest.raises(OSError, match="has gone"):
        result.save(tmp_path / "arrival.zarr")
    assert list(tmp_path.iterdir()) == [broken]


def test_faults(client):
    costs = np.ones((20, 20))
    result = gs.cost_distance(da.from_array(costs, 10), (0, 0))
    for ask in [lambda: result.text(1), result.matrix, lambda: result.save("times.tif")]:
        with pytest.raises(gs.UsageError, match="chunked result"):
            ask()
    with pytest.raises(gs.UsageError, match="`targets` needs the raster in memory"):
        gs.cost_distance(da.from_array(costs, 10), (0, 0), targets=(1, 1))
    costs[17, 18] = -1
    with pytest.raises(gs.InputError, match="row 17, column 18 is negative"):
        gs.cost_distance(da.from_array(costs, 10), (0, 0))


def test_burn_probability_gives_the_bits_of_one_machine(client):
    options = {"seed": 5, "first_run": 3, "scenarios": "examples/wildfire/scenarios.csv"}
    alone = gs.burn_probability("examples/wildfire/valley", 21, client=False, **options)

    def tasks_done():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    before = tasks_done()
    shared = gs.burn_probability("examples/wildfire/valley", 21, **options)
    assert tasks_done() > before + 1
    assert shared.sizes() == alone.sizes()
    np.testing.assert_array_equal(shared.probability, alone.probability)
    np.testing.assert_array_equal(shared.flame_length, alone.flame_length)


@pytest.mark.parametrize("west", [-180, 0])
def test_any_angle_on_lon_lat_cells_and_round_the_globe(west):
    grid = 1 + np.random.default_rng(3).random((40, 72)) / 9
    step = (180 - west) / 72
    place = {"transform": (west, step, 0, 80, 0, -2), "crs": "EPSG:4326", "neighbours": "any"}
    area = LineString([(100, 10), (120, 30)])
    agree(gs.cost_distance, grid, (17, 25), [(5, 70), (30, 2), (16, 24)], **place)
    agree(gs.cost_distance, grid, (17, 25), area, **place)
