"""A call on a chunked array, taken apart into what each task needs."""

import json
import uuid
from dataclasses import replace
from functools import cached_property, lru_cache, partial, reduce
from typing import Any

import dask
import dask.array as da
import numpy as np

from .. import _core
from .._call import Call
from .._errors import UsageError, warn
from .._inputs import Raster, Text, is_chunked
from .._types import Cell, Options
from . import tasks
from .layout import Area, Chunk, Indices, Layout

_IN_MEMORY_ONLY = (
    *("targets", "targets_xy", "targets_lonlat", "pairs", "weights", "zones"),
    *("resolution", "clip"),
    *("site", "candidates", "capacity", "within", "ahead_of", "margin", "horizon", "buffer"),
)
#: The most rows or columns that one move spans. At any angle it is a straight line from a point.
_REACHES = {16: 2, "any": 8}
#: The code of water in the layer `cover`. Those of roads are greater.
_WATER = 1


class Problem:
    def __init__(self, options: Options, argument: str) -> None:
        """`argument` is the name of the main raster among `options`."""
        if given := [key for key in _IN_MEMORY_ONLY if options.get(key) not in (None, [])]:
            raise UsageError(f"`{given[0]}` needs the raster in memory: call `.compute()` on it")
        main: Raster = options[argument]
        values = main.bands[0]
        if not np.isfinite(values.shape).all():
            raise UsageError(f"`{argument}`: call `.compute_chunk_sizes()` on it first")
        values = values.rechunk(tuple(tuple(filter(None, sizes)) for sizes in values.chunks))
        self._chunks = values.chunks
        threads = options.get("threads", 1)
        others = {key: options[key] for key in ("dem", "start_values") if options.get(key)}
        shared = {**options, argument: _outline(main, argument), "barriers": [], "threads": threads}
        shared |= {key: _outline(layer, key) for key, layer in others.items()}
        # Tasks bring their own seeds, and never place this source.
        shared |= {"sources": [(0, 0, 0)], "sources_xy": [], "sources_lonlat": []}
        # They need the table of road speeds, but never the shapes.
        shared |= {key: [Text(key, "")] for key in ("roads", "water") if options.get(key)}
        #: Each layer's no-data value, in the order of `layers`.
        names = {"values": main.nodata}
        self.job = tasks.Job(Call(shared).portable(), names)
        wraps, reach = self.job.resolved.wraps(), _REACHES.get(options.get("neighbours", 8), 1)
        self.layout = Layout(values.chunks, reach, wraps)
        #: Chunked alike.
        self.layers = [values]
        for key, layer in others.items():
            self.layers.append(self._aligned(layer, key))
            names[key] = layer.nodata
        places = {key: options.get(key) for key in ("sources_xy", "sources_lonlat")}
        places["sources"] = [self._marked(source) for source in options.get("sources", [])]
        if barriers := options.get("barriers"):
            self.layers.append(self._closed(barriers))
            names["closed"] = None
        #: What the summary says of the raster, its roads and water, and the sources.
        self.facts: dict[str, Any] = {}
        if argument == "costs":
            self.facts = dict.fromkeys(["roads", "water", "resampled"])
        water, roads = options.get("water", []), options.get("roads", [])
        shapes = {"water": _shapes(water), "roads": roads} if water or roads else {}
        whole = _core.Chunked(self.job.options | places | shapes)
        if shapes:
            self.layers.append(self._cover(whole, water))
            names["cover"] = None
        #: For each chunk that has start values on open cells, the earliest and its cell.
        self.first_starts = self._first_starts() if "start_values" in others else {}
        self._place_sources(whole)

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

    def _aligned(self, layer: Raster, argument: str) -> Any:
        self.job.resolved.align({"layers": [_outline(layer, argument)]})
        cells, chunks = layer.bands[0], self._chunks
        return cells.rechunk(chunks) if is_chunked(cells) else da.from_array(cells, chunks)

    def _masks(self, layers: list[Any], argument: str) -> list[Any]:
        """The marked cells of those that are arrays."""
        return [
            self._aligned(it, argument).map_blocks(tasks.marked, it.nodata, meta=_MASK)
            for it in layers
            if isinstance(it, Raster)
        ]

    def _closed(self, barriers: list[Any]) -> Any:
        masks = self._masks(barriers, "barriers")
        if shapes := _shapes(barriers):
            masks.append(self._covered(self.job.resolved.closed_runs({"layers": shapes})))
        return reduce(da.logical_or, masks)

    def _cover(self, whole: _core.Chunked, water: list[Any]) -> Any:
        runs, facts = whole.cover_runs()
        self.facts |= json.loads(facts) | {"water": {} if water else None}
        masks = (it * np.uint8(_WATER) for it in self._masks(water, "water"))
        return reduce(da.maximum, masks, self._covered(runs))

    def cover_counts(self) -> dict[str, Any]:
        """For `roads` and `water`, where they were given, the cells that end as each."""
        layers = dict(zip(self.job.layers, self.layers, strict=True))
        if "cover" not in layers:
            return {}
        kept = layers["values"].map_blocks(tasks.present, self.job.layers["values"], meta=_MASK)
        if "closed" in layers:
            kept &= layers["closed"] == 0
        cells = {"roads": layers["cover"] > _WATER, "water": layers["cover"] == _WATER}
        return {key: (it & kept).sum() for key, it in cells.items() if self.facts[key] is not None}

    def _covered(self, found: tasks.Array) -> Any:
        """Deals out runs of (row, first column, end column, value), each to its own chunks."""
        name, graph, runs = f"shapes-{uuid.uuid4().hex}", {}, found.astype(np.int64)
        for chunk in self.layout.chunks():
            rows, cols = core = self.layout.core(chunk)
            own = runs[slice(*np.searchsorted(runs[:, 0], [rows.start, rows.stop]))]
            own = own[(own[:, 1] < cols.stop) & (own[:, 2] > cols.start)]
            own -= (rows.start, cols.start, cols.start, 0)
            graph[(name, *chunk)] = (partial(tasks.covered, core.shape, own),)
        return da.Array(graph, name, self._chunks, meta=_MASK.astype(np.uint8))

    def _first_starts(self) -> dict[Chunk, tuple[float, Cell]]:
        def find(chunk: Chunk) -> Any:
            task = partial(tasks.first_start, self.job, self.origin(self.layout.core(chunk)))
            return dask.delayed(task)(*self.read(chunk))

        found = zip(
            self.layout.chunks(), dask.compute(*map(find, self.layout.chunks())), strict=True
        )
        return {chunk: first for chunk, first in found if first}

    def _place_sources(self, whole: _core.Chunked) -> None:
        @lru_cache(maxsize=256)
        def open_bits(chunk: Chunk) -> Any:
            find = partial(tasks.open_cells, self.job, self.origin(self.layout.core(chunk)))
            return dask.delayed(find)(*self.read(chunk)).compute()

        def is_open(row: int, col: int) -> bool:
            chunk = self.layout.chunk_of(row, col)
            top, left = self.origin(self.layout.core(chunk))
            return bool(open_bits(chunk)[row - top, (col - left) // 8] << (col - left) % 8 & 128)

        first = min(self.first_starts.values(), default=None)
        placed = whole.place_sources(is_open, first and (first[1], first[0]))
        warn(whole.warnings())
        self.facts |= json.loads(whole.summary())
        labels, starts, cells = zip(*placed, strict=True)
        counts = list(map(len, cells))
        self._rows, self._cols = np.concatenate(cells).T
        self._starts = np.repeat(starts, counts)
        self._points = np.repeat(np.equal(counts, 1), counts)
        self._labels = np.repeat(labels, counts).astype(np.uint32)

    def _marked(self, source: object) -> object:
        """A raster of sources as its marked cells, so that it is never whole in memory."""
        if not isinstance(source, Raster):
            return source
        cells = self._aligned(source, "sources")
        marks = cells.map_blocks(tasks.marked, source.nodata, meta=_MASK)
        find = dask.delayed(lambda block, mask: (np.argwhere(mask), np.asarray(block)[mask]))
        found = dask.compute(*map(find, cells.to_delayed().flat, marks.to_delayed().flat))
        origins = (self.origin(self.layout.core(chunk)) for chunk in self.layout.chunks())
        spots = np.concatenate([at + first for (at, _), first in zip(found, origins, strict=True)])
        values = np.concatenate([values for _, values in found])
        order = np.lexsort(spots.T[::-1])
        marked = zip(spots[order].tolist(), values[order].astype(float).tolist(), strict=True)
        return {"name": source.name, "cells": list(marked)}

    def source_chunks(self) -> dict[Chunk, float]:
        """The chunks that hold sources, each with the earliest start in it."""
        order = np.argsort(-self._starts)
        chunks = map(self.layout.chunk_of, self._rows[order].tolist(), self._cols[order].tolist())
        earliest = dict(zip(chunks, self._starts[order].tolist(), strict=True))
        for chunk, (start, _) in self.first_starts.items():
            earliest[chunk] = min(start, earliest.get(chunk, start))
        return earliest

    def sources(self, area: Area) -> tuple[Indices, tasks.Array, tasks.Array, tasks.Array]:
        """The columns of `Seeds` for each source in an area, as often as the area meets it."""
        row, length = self._rows - area.rows.start, self.layout.cols.length
        height, width = area.shape
        turns = np.arange(area.cols.start // length, (area.cols.stop - 1) // length + 1)
        col = np.add.outer(turns * length - area.cols.start, self._cols)
        turn, at = np.nonzero((row >= 0) & (row < height) & (col >= 0) & (col < width))
        return row[at] * width + col[turn, at], self._starts[at], self._points[at], self._labels[at]


_MASK = np.empty((0, 0), bool)


def _shapes(layers: list[Any]) -> list[Any]:
    return [it for it in layers if not isinstance(it, Raster)]


def _outline(raster: object, argument: str) -> Raster:
    """A raster's name and place, without its cells."""
    if not isinstance(raster, Raster):
        raise UsageError(f"`{argument}` must be an array when the input is chunked")
    return replace(raster, bands=[], frame=None)
