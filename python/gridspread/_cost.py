"""Accumulated cost: travel time, routes, catchments and who lives within reach."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import UsageError
from ._inputs import File, Text, is_chunked, layer, layers, main_grid, table, width_and_height
from ._places import places
from ._spread import Dtype, SpreadResult, geojson
from ._types import (
    Cell,
    CellSize,
    Features,
    Grid,
    Layer,
    Overlays,
    Path,
    Places,
    Points,
    Table,
    Transform,
)

_MAX_MATRIX = 100_000_000


@dataclass(frozen=True)
class Route:
    """A least-cost route. Sources and targets are numbered from 1."""

    source: int
    target: int
    #: In the direction of travel.
    cells: list[Cell]
    cost: float
    #: In the unit of the cell size.
    length: float


class CostResult(SpreadResult[_core.Cost]):
    """The least cost of reaching each cell, from which source, and by which way."""

    _solver = _core.Cost
    _input = "costs"

    @cached_property
    def backlink(self) -> Layer:
        """The next cell toward the source: 1 east, clockwise to 8; 0 at a source, 255 unreached."""
        return self._layer(self._checked.backlink(), "backlink")

    @cached_property
    def corridor(self) -> Layer:
        """How much more than the best route to a target it costs to pass through each cell."""
        return self._layer(self._checked.corridor(), "corridor")

    def routes(self) -> list[Route]:
        """A route for each of the `pairs` that has one.

        >>> gs.cost_distance([[1, 1, 3]], sources=(0, 0), targets=(0, 2)).routes()
        [Route(source=1, target=1, cells=[(0, 0), (0, 1), (0, 2)], cost=3.0, length=2.0)]
        """
        return [Route(*route) for route in self._checked.routes()]

    def paths(self) -> dict[str, Any]:
        """The routes as GeoJSON lines."""
        return geojson(self.save_paths)

    def matrix(self) -> NDArray[np.float64]:
        """The cost from each source, a row, to each target, or without targets to each source.

        A pair that has no route, or that `pairs` leaves out, is infinity.

        >>> gs.cost_distance([[1, 1, 3]], sources=[(0, 0), (0, 2)]).matrix()
        array([[0., 3.],
               [3., 0.]])
        """
        rows, cols = self._run.matrix_shape()
        if rows * cols > _MAX_MATRIX:
            raise UsageError(
                f"{rows} by {cols} costs are more than {_MAX_MATRIX}; call `sparse_matrix`"
            )
        matrix, pairs = np.full((rows, cols), np.inf), self.sparse_matrix()
        matrix[pairs["source"] - 1, pairs["target"] - 1] = pairs["cost"]
        return matrix

    def sparse_matrix(self) -> dict[str, NDArray[Any]]:
        """The columns `source`, `target` and `cost`, for only the pairs that have a route."""
        return dict(zip(("source", "target", "cost"), self._checked.matrix(), strict=True))

    def table(self, levels: Sequence[float] | None = None) -> dict[str, Any]:
        """How much of the `weights` lies within each level: in all, by zone and by source.

        >>> people = [[10, 20, 40]]
        >>> gs.cost_distance([[1, 1, 3]], (0, 0), weights=people).table([1, 5])["all"]["within"]
        [30.0, 70.0]
        """
        found: dict[str, Any] = json.loads(self._checked.table({"levels": levels}))
        return found

    def save_backlink(self, path: Path) -> None:
        """Writes `backlink` as a raster."""
        self._checked.save_backlink({"path": path})

    def save_corridor(self, path: Path, *, dtype: Dtype = "float64") -> None:
        """Writes `corridor` as a raster or a `.png`."""
        self._checked.save_corridor({"path": path, "dtype": dtype})

    def save_paths(self, path: Path) -> None:
        """Writes `paths` as GeoJSON."""
        self._checked.save_paths({"path": path})

    def save_matrix(self, path: Path) -> None:
        """Writes the matrix as CSV, a row a pair."""
        self._checked.save_matrix({"path": path})

    def save_table(self, path: Path, levels: Sequence[float] | None = None) -> None:
        """Writes `table` as CSV."""
        self._checked.save_table({"path": path, "levels": levels})


def cost_distance(
    costs: Grid,
    sources: Places | None = None,
    *,
    sources_xy: Points | None = None,
    sources_lonlat: Points | None = None,
    targets: Places | None = None,
    targets_xy: Points | None = None,
    targets_lonlat: Points | None = None,
    pairs: Literal["nearest", "all", "matched"] | None = None,
    snap: int | None = None,
    barriers: Overlays | None = None,
    neighbours: int = 8,
    until: float | None = None,
    cell_size: CellSize | None = None,
    speed: Literal["km/h", "m/s", "mph"] | None = None,
    reclass: Mapping[int, float | None] | Table | None = None,
    walk: Literal["tobler", "naismith"] | None = None,
    dem: Grid | None = None,
    toward: bool = False,
    negative_is_barrier: bool = False,
    no_squeeze: bool = False,
    weights: Grid | None = None,
    zones: Features | Grid | None = None,
    band: int | None = None,
    nodata: float | None = None,
    transform: Transform | None = None,
    crs: object = None,
    threads: int | None = None,
) -> CostResult:
    """Finds the least cost of reaching each cell. A step costs its length times its cells' mean.

    Args:
        costs: The cost of crossing one unit of distance, which is a metre where the CRS is known.
            No-data, NaN and infinity are barriers. An array, a DataArray, rows of text or a
            file. A chunked array is solved on Dask.
        sources: Cells as (row, column) or (row, column, start), or a file, table, features or
            raster of them. `sources_xy` and `sources_lonlat` add more in those coordinates.
        targets: The same for the ends of routes, with `targets_xy` and `targets_lonlat`.
        pairs: Which sources go with which targets. By default routes come from the nearest, and
            the matrix has all.
        snap: How many cells a place may move to find an open one.
        barriers: Lines, polygons or masks whose cells are closed.
        neighbours: 4, 8 or 16.
        until: Leaves unreached the cells that cost more.
        cell_size: A side, or (width, height), in place of what the input says, or else of 1.
        speed: Reads the values as speeds in this unit, so that the result is minutes.
        reclass: Reads the values as classes, each with this cost or speed; None is a barrier.
        walk: Gives minutes of walking over slopes. The values multiply the time, or without
            `dem` are the elevations themselves.
        dem: Elevations in metres, on the same grid.
        toward: Counts the cost of going to the sources, not from them.
        negative_is_barrier: Makes a negative value a barrier, not an error.
        no_squeeze: Forbids a diagonal step between two barriers that touch at a corner.
        weights: Counts for `table`, such as people a cell, on any grid.
        zones: Polygons or a raster that split the weights.
        band, nodata, transform, crs, threads: As for `fire`.

    >>> gs.cost_distance([[1, 1, 3]], sources=[(0, 0)], cell_size=10).arrival
    array([[ 0., 10., 30.]])
    >>> cover, speeds = [[1, 1, 2]], {1: 6, 2: None}
    >>> gs.cost_distance(cover, (0, 0), reclass=speeds, speed="km/h", cell_size=500).arrival
    array([[ 0.,  5., inf]])
    """
    lazy = is_chunked(costs)
    options = {
        **main_grid(
            "costs", costs, band=band, nodata=nodata, transform=transform, crs=crs, lazy=lazy
        ),
        **places("sources", sources, sources_xy, sources_lonlat, lazy=lazy),
        **places("targets", targets, targets_xy, targets_lonlat, lazy=lazy),
        "pairs": pairs,
        "snap": snap,
        "barriers": layers(barriers, "barriers", lazy=lazy),
        "neighbours": neighbours,
        "until": until,
        "cell_size": width_and_height(cell_size),
        "speed": speed,
        "reclass": _classes(reclass),
        "walk": walk,
        "dem": layer(dem, "dem", lazy=lazy),
        "toward": toward,
        "negative_is_barrier": negative_is_barrier,
        "no_squeeze": no_squeeze,
        "weights": layer(weights, "weights", lazy=lazy),
        "zones": layer(zones, "zones", lazy=lazy),
        "threads": threads,
    }
    if lazy:
        from ._cluster.result import ChunkedCostResult

        return ChunkedCostResult(options)
    return CostResult(options)


def _classes(reclass: object) -> File | Text | None:
    if not isinstance(reclass, Mapping):
        return table(reclass, "reclass")
    rows = (f"{key},{'barrier' if value is None else value}" for key, value in reclass.items())
    return Text("`reclass`", "\n".join(["class,value", *rows]))
