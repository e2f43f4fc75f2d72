"""What runs on the workers. Every function depends on its arguments alone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._inputs import Raster, numbers
from .._types import Cell, Options
from .layout import Chunk, Indices, Piece

Array: TypeAlias = NDArray[Any]
#: A chunk's top, bottom, left and right margins.
Edges: TypeAlias = tuple[Array, Array, Array, Array]

#: The label of a cell that no source is known to reach. Any real one is less.
UNKNOWN = np.iinfo(np.uint32).max


@dataclass(frozen=True)
class Job:
    """A call's options, without the cells of its rasters."""

    options: Options
    #: The name of each layer that a task is given, with its no-data value.
    layers: dict[str, float | None]

    @cached_property
    def resolved(self) -> _core.Chunked:
        return _core.Chunked(self.options)

    def __reduce__(self) -> tuple[Any, ...]:
        return Job, (self.options, self.layers)

    def window(self, origin: Cell, layers: tuple[Array, ...]) -> Options:
        named = zip(self.layers.items(), (numbers(it, "a chunk") for it in layers), strict=True)
        rasters = {name: Raster(name, it.shape, [it], nodata) for (name, nodata), it in named}
        return {**rasters, "origin": origin}


@dataclass(frozen=True)
class Seeds:
    """Where a chunk's solve starts: sources, and cells that were reached through other chunks."""

    #: Indices within the area that is solved, in reading order.
    cells: Indices
    starts: NDArray[np.float64]
    #: Whether each is a source of one cell, around which routes at any angle start straight.
    points: NDArray[np.bool_]
    #: The source behind each, if it is labels that are wanted and not times.
    labels: NDArray[np.uint32] | None = None


def spread(job: Job, origin: Cell, seeds: Seeds, *layers: Array) -> Array:
    """The times of an area, or its labels."""
    # The first seed listed wins a tie, so in order of label the least does.
    count = len(seeds.cells)
    order = np.arange(count) if seeds.labels is None else np.argsort(seeds.labels, kind="stable")
    columns = seeds.cells[order], seeds.starts[order], seeds.points[order]
    solved = job.resolved.solve(job.window(origin, layers), *columns)
    if seeds.labels is None:
        return solved.arrival()
    # What start values claim stays unknown, since any source would win a tie with them.
    return np.pad(seeds.labels[order], 1, constant_values=UNKNOWN)[solved.nearest()]


@dataclass(frozen=True)
class Visit:
    """One solve of a chunk with its margins."""

    job: Job
    origin: Cell
    rows: list[Piece]
    cols: list[Piece]
    seeds: Seeds
    #: The cells to report.
    wanted: Indices

    def run(self, around: list[Chunk], edges: list[list[Edges]], *layers: Array) -> Array:
        """`edges` has those of each layer for each of the chunks `around`."""
        windows = [
            self._assemble(numbers(core, "a chunk"), dict(zip(around, own, strict=True)))
            for core, *own in zip(layers, *edges, strict=True)
        ]
        return spread(self.job, self.origin, self.seeds, *windows).ravel()[self.wanted]

    def _assemble(self, core: Array, edges: dict[Chunk, Edges]) -> Array:
        def part(row: Piece, col: Piece) -> Array:
            if row.take == col.take == 0:
                return core
            top, bottom, left, right = edges[row.chunk, col.chunk]
            strip = (
                (top if row.take > 0 else bottom) if row.take else left if col.take > 0 else right
            )
            return strip[row.cut, col.cut]

        return np.block([[part(row, col) for col in self.cols] for row in self.rows])


def edges_of(margin: int, *layers: Array) -> list[Edges]:
    """Copies, so that the chunk itself can be let go."""
    return [
        (it[:margin].copy(), it[-margin:].copy(), it[:, :margin].copy(), it[:, -margin:].copy())
        for it in (numbers(layer, "a chunk") for layer in layers)
    ]


def open_cells(job: Job, origin: Cell, *layers: Array) -> NDArray[np.uint8]:
    """A bit for each cell: whether it is free of barriers."""
    return np.packbits(job.resolved.open_cells(job.window(origin, layers)), axis=1)


def first_start(job: Job, origin: Cell, *layers: Array) -> tuple[float, Cell] | None:
    """The earliest start value on an open cell, and that cell's place in the whole raster."""
    if not (found := job.resolved.first_start(job.window(origin, layers))):
        return None
    (row, col), start = found
    return start, (origin[0] + row, origin[1] + col)


def covered(shape: Cell, runs: Indices) -> NDArray[np.uint8]:
    """Draws runs of (row, first column, end column, value), which may pass the sides.

    The greatest value holds a cell.
    """
    first, end = np.clip(runs[:, 1:3], 0, shape[1]).T
    lengths = end - first
    starts = runs[:, 0] * shape[1] + first - (np.cumsum(lengths) - lengths)
    at = np.repeat(starts, lengths) + np.arange(lengths.sum())
    cells = np.zeros(shape, np.uint8)
    np.maximum.at(cells.ravel(), at, np.repeat(runs[:, 3].astype(np.uint8), lengths))
    return cells


def present(layer: Array, nodata: float | None) -> NDArray[np.bool_]:
    """The cells that have data."""
    cells = numbers(layer, "a chunk")
    found: NDArray[np.bool_] = np.isfinite(cells)
    return found if nodata is None else found & (cells != nodata)


def marked(layer: Array, nodata: float | None) -> NDArray[np.bool_]:
    """The cells of a mask that are neither 0 nor missing."""
    cells = numbers(layer, "a chunk")
    marks: NDArray[np.bool_] = (cells != 0) & ~np.isnan(cells)
    return marks if nodata is None else marks & (cells != nodata)
