"""A call on a chunked array, taken apart into what each task needs."""

import json
from dataclasses import replace
from functools import cached_property, lru_cache, partial, reduce
from typing import Any

import dask
import dask.array as da
import numpy as np

from .. import _core
from .._call import Call, solve
from .._errors import InputError, UsageError, warn
from .._inputs import Raster, Text, is_chunked
from .._types import Options
from . import tasks
from .layout import Area, Chunk, Indices, Layout

_IN_MEMORY_ONLY = ("targets", "targets_xy", "targets_lonlat", "pairs", "weights", "zones")


class Problem:
    def __init__(self, options: Options, argument: str) -> None:
        """`argument` is the name of the main raster among `options`."""
        if given := [key for key in _IN_MEMORY_ONLY if options.get(key)]:
            raise UsageError(f"`{given[0]}` needs the raster in memory: call `.compute()` on it")
        self._main: Raster = replace(options[argument], crs=options["crs"] or options[argument].crs)
        values = self._main.bands[0]
        if not np.isfinite(values.shape).all():
            raise UsageError(f"`{argument}`: call `.compute_chunk_sizes()` on it first")
        values = values.rechunk(tuple(tuple(filter(None, sizes)) for sizes in values.chunks))
        self._values = values
        #: Chunked alike, in the order of `job.layers`.
        self.layers, names = [values], {"values": self._main.nodata}
        bare = {**options, argument: _stand_in(self._main), "shape": values.shape}
        # Tasks bring their own seeds, and never place this source.
        bare |= {"sources": [(0, 0, 0)], "sources_xy": [], "sources_lonlat": [], "barriers": []}
        bare["threads"] = 1 if options["threads"] is None else options["threads"]
        if dem := options.get("dem"):
            self.layers.append(self._aligned(dem, "dem"))
            names["dem"], bare["dem"] = dem.nodata, _stand_in(dem)
        bare = Call(bare).portable()
        if options["barriers"]:
            self.layers.append(self._closed(options["barriers"], bare))
            names["closed"] = None
        self.job = tasks.Job(bare, names)
        reach = 2 if options["neighbours"] == 16 else 1
        self.layout = Layout(values.chunks, reach, self.job.start().wraps())
        self._place_sources(options)

    @cached_property
    def _delayed(self) -> list[Any]:
        return [layer.to_delayed() for layer in self.layers]

    @property
    def chunk_bytes(self) -> int:
        """The size of the largest chunk, with all its layers."""
        return sum(int(np.prod(it.chunksize)) * it.dtype.itemsize for it in self.layers)

    def read(self, chunk: Chunk) -> list[Any]:
        """Each layer's part of a chunk, yet to be read."""
        return [blocks[chunk] for blocks in self._delayed]

    def origin(self, area: Area) -> tuple[int, int]:
        return area.rows.start, area.cols.start % self.layout.cols.length

    def _aligned(self, layer: object, argument: str) -> Any:
        if not isinstance(layer, Raster):
            raise UsageError(f"`{argument}` must be an array when the input is chunked")
        cells, ours, theirs = layer.bands[0], self._main.transform, layer.transform
        if cells.shape != self._values.shape or not _line_up(ours, theirs, cells.shape):
            raise InputError(f"{layer.name}: does not line up with {self._main.name}")
        chunks = self._values.chunks
        return cells.rechunk(chunks) if is_chunked(cells) else da.from_array(cells, chunks)

    def _closed(self, barriers: list[Any], bare: Options) -> Any:
        masks = [
            self._aligned(it, "barriers").map_blocks(tasks.marked, it.nodata, meta=_MASK)
            for it in barriers
            if isinstance(it, Raster)
        ]
        if shapes := [it for it in barriers if not isinstance(it, Raster)]:
            cover = partial(tasks.covered, Call({**bare, "barriers": shapes}).portable())
            masks.append(da.map_blocks(cover, chunks=self._values.chunks, meta=_MASK))
        return reduce(da.logical_or, masks)

    def _place_sources(self, options: Options) -> None:
        given = {key: options[key] for key in ("sources_xy", "sources_lonlat")}
        given["sources"] = [self._listed(source) for source in options["sources"]]
        chunked = solve(_core.Chunked, self.job.options | given)

        @lru_cache(maxsize=256)
        def open_bits(chunk: Chunk) -> Any:
            find = partial(tasks.open_cells, self.job, self.origin(self.layout.core(chunk)))
            return dask.delayed(find)(*self.read(chunk)).compute()

        def is_open(row: int, col: int) -> bool:
            chunk = self.layout.chunk_of(row, col)
            top, left = self.origin(self.layout.core(chunk))
            return bool(open_bits(chunk)[row - top, (col - left) // 8] << (col - left) % 8 & 128)

        placed = chunked.place_sources(is_open)
        warn(chunked.warnings())
        #: What the summary says of the raster and the sources.
        self.facts: dict[str, Any] = json.loads(chunked.summary())
        labels, starts, cells = zip(*placed, strict=True)
        counts = list(map(len, cells))
        self._rows, self._cols = np.concatenate(cells).T
        self._starts = np.repeat(starts, counts)
        self._labels = np.repeat(labels, counts).astype(np.uint32)

    def _listed(self, source: object) -> object:
        """A raster of sources as features, so that it is never whole in memory."""
        if not isinstance(source, Raster):
            return source
        cells = self._aligned(source, "sources")
        marks = cells.map_blocks(tasks.marked, source.nodata, meta=_MASK)
        find = dask.delayed(lambda block, mask: (np.argwhere(mask), np.asarray(block)[mask]))
        found = dask.compute(*map(find, cells.to_delayed().flat, marks.to_delayed().flat))
        origins = (self.origin(self.layout.core(chunk)) for chunk in self.layout.chunks())
        spots = np.concatenate([at + first for (at, _), first in zip(found, origins, strict=True)])
        values = np.concatenate([values for _, values in found])
        return Text(source.name, json.dumps(_points_by_value(spots + 0.5, values, self._main)))

    def source_chunks(self) -> dict[Chunk, float]:
        """The chunks that hold sources, each with the earliest start in it."""
        order = np.argsort(-self._starts)
        chunks = map(self.layout.chunk_of, self._rows[order].tolist(), self._cols[order].tolist())
        return dict(zip(chunks, self._starts[order].tolist(), strict=True))

    def sources(self, area: Area) -> tuple[Indices, tasks.Array, tasks.Array]:
        """The cell, start and label of each source in an area, as often as the area meets it."""
        row, length = self._rows - area.rows.start, self.layout.cols.length
        height, width = area.shape
        turns = np.arange(area.cols.start // length, (area.cols.stop - 1) // length + 1)
        col = np.add.outer(turns * length - area.cols.start, self._cols)
        turn, at = np.nonzero((row >= 0) & (row < height) & (col >= 0) & (col < width))
        return row[at] * width + col[turn, at], self._starts[at], self._labels[at]


_MASK = np.empty((0, 0), bool)


def _stand_in(raster: Raster) -> Raster:
    return replace(raster, bands=[np.ones((1, 1))], frame=None)


def _to_map(transform: tuple[float, ...] | None, spots: tasks.Array) -> tasks.Array:
    """From fractional (row, column) to (x, y)."""
    matrix = np.reshape(transform or (0, 1, 0, 0, 0, 1), (2, 3))
    points: tasks.Array = matrix[:, 0] + spots[:, ::-1] @ matrix[:, 1:].T
    return points


def _line_up(
    ours: tuple[float, ...] | None, theirs: tuple[float, ...] | None, shape: tuple[int, int]
) -> bool:
    if ours is None or theirs is None:
        return True
    corners = np.array([(0, 0), (0, shape[1]), shape])
    apart = np.abs(_to_map(ours, corners) - _to_map(theirs, corners)).max()
    return bool(apart <= 0.01 * np.hypot(ours[1], ours[4]))


def _points_by_value(spots: tasks.Array, values: tasks.Array, main: Raster) -> dict[str, Any]:
    order = np.argsort(values, kind="stable")
    distinct, firsts = np.unique(values[order].astype(float), return_index=True)
    groups = np.split(_to_map(main.transform, spots[order]), firsts[1:])
    features = [
        {
            "type": "Feature",
            "id": np.format_float_positional(value, trim="-"),
            "geometry": {"type": "MultiPoint", "coordinates": points.tolist()},
        }
        for value, points in zip(distinct, groups, strict=False)
    ]
    crs = main.crs and {"type": "name", "properties": {"name": main.crs}}
    return {"type": "FeatureCollection", "crs": crs, "features": features}
