"""What runs on the workers. Every function depends on its arguments alone."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._call import solve
from .._inputs import numbers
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

    def start(self) -> _core.Chunked:
        return solve(_core.Chunked, self.options)

    def window(self, origin: Cell, layers: list[Array]) -> Options:
        window: Options = {"origin": origin}
        for (name, nodata), cells in zip(self.layers.items(), layers, strict=True):
            cells = numbers(cells, "a chunk")
            window[name] = cells.view(bool) if name == "closed" else cells
            window[f"{name}_nodata"] = nodata
        return window


@dataclass(frozen=True)
class Seeds:
    """Where a chunk's solve starts: sources, and cells that were reached through other chunks."""

    #: Indices within the area that is solved, in reading order.
    cells: Indices
    starts: NDArray[np.float64]
    #: The source behind each, if it is labels that are wanted and not times.
    labels: NDArray[np.uint32] | None = None


def spread(job: Job, origin: Cell, seeds: Seeds, *layers: Array) -> Array:
    """The times of an area, or its labels."""
    chunked, window = job.start(), job.window(origin, list(layers))
    # The first seed listed wins a tie, so in order of label the least does.
    count = len(seeds.cells)
    order = np.arange(count) if seeds.labels is None else np.argsort(seeds.labels, kind="stable")
    solved = chunked.solve(window, seeds.cells[order], seeds.starts[order])
    if seeds.labels is None:
        return solved.arrival()
    return np.insert(seeds.labels[order], 0, UNKNOWN)[solved.nearest()]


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
    return np.packbits(job.start().open_cells(job.window(origin, list(layers))), axis=1)


def covered(options: Options, block_info: Any) -> NDArray[np.bool_]:
    """The cells of a chunk that the lines and polygons of `options` close."""
    (top, bottom), (left, right) = block_info[None]["array-location"]
    return solve(_core.Chunked, options).closed((top, left), (bottom - top, right - left))


def marked(layer: Array, nodata: float | None) -> NDArray[np.bool_]:
    """The cells of a mask that are neither 0 nor missing."""
    cells = numbers(layer, "a chunk")
    marks: NDArray[np.bool_] = (cells != 0) & ~np.isnan(cells)
    return marks if nodata is None else marks & (cells != nodata)
