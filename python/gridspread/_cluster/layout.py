"""How a raster is cut up, and which of its cells carry times from chunk to chunk."""

from bisect import bisect
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

#: A chunk's place among the chunks, as (row, column).
Chunk: TypeAlias = tuple[int, int]
Indices: TypeAlias = NDArray[np.int64]

#: A route that strays no further than this into the next chunk costs no second visit.
MOST_MARGIN = 128


class Piece(NamedTuple):
    """Along one axis: the first `take` cells of a chunk, the last if negative, or all if 0."""

    chunk: int
    take: int

    @property
    def cut(self) -> slice:
        return slice(self.take, None) if self.take <= 0 else slice(self.take)


class Axis:
    """The chunks along one axis. An index may run past either end if the axis wraps."""

    def __init__(self, sizes: tuple[int, ...], reach: int, margin: int, wraps: bool) -> None:
        self.sizes, self.margin, self.wraps = sizes, margin, wraps
        self.edges = [0, *np.cumsum(sizes).tolist()]
        self.length = self.edges[-1]
        borders = self.edges[:-1] if wraps else self.edges[1:-1]
        #: Whether a step from each index can cross a border.
        self.is_rim = self._mark(borders, np.arange(-reach, reach))
        # Labels need final times throughout a margin, which those at its far edge give.
        far = np.arange(margin - reach, margin)
        is_line = self.is_rim | self._mark(borders, np.concatenate([far, -1 - far]))
        self.line_count = int(is_line.sum())
        #: Each index's number among the lines, or -1.
        self.line = np.where(is_line, np.cumsum(is_line) - 1, -1)

    def _mark(self, borders: list[int], offsets: Indices) -> NDArray[np.bool_]:
        marks, at = np.zeros(self.length, bool), np.add.outer(np.array(borders, int), offsets)
        marks[at % self.length if self.wraps else at[(at >= 0) & (at < self.length)]] = True
        return marks

    def core(self, chunk: int) -> range:
        return range(self.edges[chunk], self.edges[chunk + 1])

    def window(self, chunk: int) -> range:
        """The core with its margins."""
        start, stop = self.edges[chunk] - self.margin, self.edges[chunk + 1] + self.margin
        return range(start, stop) if self.wraps else range(max(start, 0), min(stop, self.length))

    def pieces(self, chunk: int) -> list[Piece]:
        """The parts of chunks that make up a window, in order."""
        return [*self._margin(chunk, -1)][::-1] + [Piece(chunk, 0), *self._margin(chunk, 1)]

    def _margin(self, chunk: int, step: int) -> Iterator[Piece]:
        wanted = self.margin
        while wanted and (self.wraps or 0 <= chunk + step < len(self.sizes)):
            chunk = (chunk + step) % len(self.sizes)
            take = min(wanted, self.sizes[chunk])
            wanted -= take
            yield Piece(chunk, step * take)


class Area(NamedTuple):
    rows: range
    cols: range

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.cols)


class Lines(NamedTuple):
    """The cells of an area that lie on lines."""

    #: Where each is kept, in a vector of `Layout.slot_count`.
    slots: Indices
    #: Its index within the area, in reading order.
    cells: Indices


class Layout:
    def __init__(self, sizes: tuple[tuple[int, ...], ...], reach: int, wraps: bool) -> None:
        """`reach` is the most rows or columns that one step spans."""
        self.margin = max(reach, min(MOST_MARGIN, min(map(max, sizes)) // 4))
        self.rows = Axis(sizes[0], reach, self.margin, wraps=False)
        self.cols = Axis(sizes[1], reach, self.margin, wraps)
        self._first_down = self.rows.line_count * self.cols.length
        self.slot_count = self._first_down + self.rows.length * self.cols.line_count

    def chunks(self) -> Iterator[Chunk]:
        return product(range(len(self.rows.sizes)), range(len(self.cols.sizes)))

    def chunk_of(self, row: int, col: int) -> Chunk:
        return bisect(self.rows.edges, row) - 1, bisect(self.cols.edges, col) - 1

    def core(self, chunk: Chunk) -> Area:
        return Area(self.rows.core(chunk[0]), self.cols.core(chunk[1]))

    def window(self, chunk: Chunk) -> Area:
        return Area(self.rows.window(chunk[0]), self.cols.window(chunk[1]))

    def around(self, chunk: Chunk) -> set[Chunk]:
        """The chunks that a chunk's window overlaps, itself included."""
        pieces = product(self.rows.pieces(chunk[0]), self.cols.pieces(chunk[1]))
        return {(down.chunk, across.chunk) for down, across in pieces}

    def lines(self, area: Area) -> Lines:
        return self._select(area, self.rows.line >= 0, self.cols.line >= 0)

    def rim(self, chunk: Chunk) -> Lines:
        """The cells of a core from which a step can leave it."""
        return self._select(self.core(chunk), self.rows.is_rim, self.cols.is_rim)

    def _select(self, area: Area, rows: NDArray[np.bool_], cols: NDArray[np.bool_]) -> Lines:
        all_rows = np.arange(area.rows.start, area.rows.stop)
        all_cols = np.arange(area.cols.start, area.cols.stop) % self.cols.length
        width, is_across = len(all_cols), rows[all_rows]
        across = np.add.outer(np.flatnonzero(is_across) * width, np.arange(width))
        down = np.add.outer(np.flatnonzero(~is_across) * width, np.flatnonzero(cols[all_cols]))
        cells = np.concatenate([across.ravel(), down.ravel()])
        row, col = all_rows[cells // width], all_cols[cells % width]
        # A cell where two lines cross belongs to the one that runs across.
        in_row = self.rows.line[row] * self.cols.length + col
        in_col = self._first_down + row * self.cols.line_count + self.cols.line[col]
        return Lines(np.where(self.rows.line[row] >= 0, in_row, in_col), cells)

    def in_window(self, chunk: Chunk, cells: Indices) -> Indices:
        """Turns indices within a core into indices within its window."""
        core, window = self.core(chunk), self.window(chunk)
        row, col = np.divmod(cells, len(core.cols))
        top, left = core.rows.start - window.rows.start, core.cols.start - window.cols.start
        moved: Indices = (top + row) * len(window.cols) + left + col
        return moved
