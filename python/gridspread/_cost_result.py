"""What a solved cost surface answers."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import UsageError
from ._spread import Dtype, SpreadResult
from ._types import Cell, Layer, Options, Path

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
    #: At any angle, the route is straight lines between these cells, which cross `cells`.
    vertices: list[Cell] | None = field(default=None, repr=False)


class CostResult(SpreadResult[_core.Cost]):
    """The least cost of reaching each cell, from which source, and by which way."""

    _solver = _core.Cost
    _input = "costs"

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        if self._frame and options.keys() & {"resolution", "clip"}:
            shape = self._run.grid()[0]
            self._frame = replace(self._frame, transform=self.transform).moved((0, 0), shape)

    @property
    def transform(self) -> tuple[float, ...] | None:
        """GDAL's six coefficients for the result's grid, which `resolution` and `clip` change."""
        found = self._run.grid()[1]
        return None if found is None else tuple(found)

    @cached_property
    def surface(self) -> Layer:
        """The class that each cell ends with, after roads, water and barriers. NaN is closed."""
        return self._raster("surface_values", "surface")

    @cached_property
    def backlink(self) -> Layer:
        """The next cell toward the source: 1 east, clockwise to 8; 0 at a source, 255 unreached."""
        return self._raster("backlink")

    @cached_property
    def corridor(self) -> Layer:
        """How much more than the best route to a target it costs to pass through each cell.

        With `pairs="neighbours"` or `"others"` it is the least over all the links.
        """
        return self._raster("corridor")

    def routes(self) -> list[Route]:
        """A route for each of the `pairs` that has one.

        >>> gs.cost_distance([[1, 1, 3]], sources=(0, 0), targets=(0, 2)).routes()
        [Route(source=1, target=1, cells=[(0, 0), (0, 1), (0, 2)], cost=3.0, length=2.0)]
        """
        return [Route(*route) for route in self._checked.routes()]

    def paths(self) -> dict[str, Any]:
        """The routes as GeoJSON lines."""
        return self._features("paths")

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
        """The columns `source`, `target` and `cost`, for only the pairs that have a route.

        With `pairs="neighbours"` or `"others"` there is also each route's `length`.
        """
        columns = zip(("source", "target", "cost", "length"), self._checked.matrix(), strict=True)
        return {name: column for name, column in columns if column is not None}

    def sites(self) -> list[dict[str, Any]]:
        """Each new `site` with its gain, or with `capacity` each source with its load.

        >>> new = gs.cost_distance([[1, 1, 1, 1]], weights=[[5, 0, 4, 1]], site=1, within=1)
        >>> [(site["col"], site["gain"]) for site in new.sites()]
        [(1, 9.0)]
        """
        return self._checked.get("sites", "table", {})

    def site_points(self) -> dict[str, Any]:
        """`sites` as GeoJSON points."""
        return self._features("sites")

    @cached_property
    def unserved(self) -> Layer:
        """The weight in each cell that no source has `within` reach, or has the capacity for."""
        return self._raster("unserved")

    def table(self, levels: Sequence[float] | None = None) -> dict[str, Any]:
        """How much of the `weights` lies within each level: in all, by zone and by source.

        >>> people = [[10, 20, 40]]
        >>> gs.cost_distance([[1, 1, 3]], (0, 0), weights=people).table([1, 5])["all"]["within"]
        [30.0, 70.0]
        """
        found: dict[str, Any] = json.loads(self._checked.table({"levels": levels}))
        return found

    def save_surface(self, path: Path) -> None:
        """Writes `surface` as a raster."""
        self._save("surface", path)

    def save_backlink(self, path: Path) -> None:
        """Writes `backlink` as a raster."""
        self._save("backlink", path)

    def save_corridor(
        self, path: Path, *, dtype: Dtype = "float64", title: str | None = None
    ) -> None:
        """Writes `corridor` as a raster or a `.png`."""
        self._save("corridor", path, dtype=dtype, title=title)

    def save_paths(self, path: Path) -> None:
        """Writes `paths` as GeoJSON or GeoPackage."""
        self._save("paths", path)

    def save_matrix(self, path: Path) -> None:
        """Writes the matrix as CSV, a row a pair."""
        self._save("matrix", path)

    def save_sites(self, path: Path) -> None:
        """Writes `sites` as CSV or as points."""
        self._save("sites", path)

    def save_unserved(
        self, path: Path, *, dtype: Dtype = "float64", title: str | None = None
    ) -> None:
        """Writes `unserved` as a raster or a `.png`."""
        self._save("unserved", path, dtype=dtype, title=title)

    def save_table(self, path: Path, levels: Sequence[float] | None = None) -> None:
        """Writes `table` as CSV."""
        self._save("table", path, levels=levels)
