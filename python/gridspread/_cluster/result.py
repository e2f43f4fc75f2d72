"""Results whose arrays are chunked, and are computed only when they are wanted."""

import os
import shutil
import time
import uuid
from functools import cached_property, partial
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.highlevelgraph import HighLevelGraph

from .._cost_result import CostResult
from .._errors import UsageError
from .._result import frame_of
from .._spread import FireResult, SpreadResult
from .._types import Layer, Options, Path
from . import tasks
from .problem import Problem
from .schedule import Border


class _Chunked(SpreadResult[Any]):
    """Has `arrival`, `nearest`, `summary` and saving to Zarr. The rest needs a whole raster."""

    def __init__(self, options: Options) -> None:
        started = time.perf_counter()
        self._frame = frame_of(options[self._input])
        self._times = Border(Problem(options, self._input))
        self._times.settle()
        self._seconds = time.perf_counter() - started

    @cached_property
    def _run(self) -> Any:
        raise UsageError(
            "a chunked result has only `arrival`, `nearest`, `summary` and saving to `.zarr`; "
            "for more, call `.compute()` on the input"
        )

    @property
    def _checked(self) -> Any:
        return self._run

    @cached_property
    def _arrival(self) -> Any:
        is_single = self._times.problem.job.options.get("precision", "").lower() == "single"
        return _lazy(self._times, "arrival", (np.float32 if is_single else np.float64)(np.inf))

    @cached_property
    def arrival(self) -> Layer:
        return self._labelled(self._arrival, "arrival")

    @cached_property
    def nearest(self) -> Layer:
        problem = self._times.problem
        sources = problem.facts["sources"]
        last = da.isfinite(self._arrival).astype(np.uint32) * np.uint32(sources[-1]["number"])
        if len(sources) == 1:
            return self._labelled(last, "nearest")
        labels = Border(problem, self._times.best)
        labels.settle()
        nearest = _lazy(labels, "nearest", np.uint32(tasks.UNKNOWN))
        unclaimed = last if problem.first_starts else np.uint32(0)
        return self._labelled(da.where(nearest == tasks.UNKNOWN, unclaimed, nearest), "nearest")

    def _labelled(self, cells: Any, name: str) -> Layer:
        return self._frame.label(cells, name) if self._frame else cells

    def _summary(self, **options: Any) -> dict[str, Any]:
        _refuse(options)
        is_reached = da.isfinite(self._arrival)
        problem, last = self._times.problem, da.where(is_reached, self._arrival, -np.inf).max()
        reached, last, cover = dask.compute(is_reached.sum(), last, problem.cover_counts())
        last = float(last) if reached else 0.0
        found = {"reached": int(reached), "max": last, "solve_seconds": self._seconds}
        counted = {key: problem.facts[key] | {"cells": int(it)} for key, it in cover.items()}
        return {**problem.facts, **counted, **found, "chunk_solves": self._times.visits}

    def save(self, path: Path, *, dtype: str = "float64", **options: Any) -> None:
        _refuse(options)
        if dtype not in ("float64", "float32"):
            raise UsageError("`dtype`: expected float64 or float32")
        _to_zarr(_zarr_path(path), self.arrival.astype(dtype))

    def save_nearest(self, path: Path) -> None:
        _to_zarr(_zarr_path(path), self.nearest)

    def __str__(self) -> str:
        return repr(self)

    def _repr_png_(self) -> None:
        return None


class ChunkedFireResult(_Chunked, FireResult):
    pass


class ChunkedCostResult(_Chunked, CostResult):
    @cached_property
    def surface(self) -> Layer:
        raise UsageError("`surface` needs the raster in memory: call `.compute()` on it")


def _lazy(border: Border, name: str, nothing: np.generic) -> Any:
    """An array each of whose chunks is solved from its own rim and its own sources."""
    problem, name = border.problem, f"{name}-{uuid.uuid4().hex}"
    graph: dict[Any, Any] = {}
    for chunk in problem.layout.chunks():
        core = problem.layout.core(chunk)
        seeds = border.seeds(core, problem.layout.rim(chunk))
        if seeds.cells.size or chunk in problem.first_starts:
            spread = partial(tasks.spread, problem.job, problem.origin(core), seeds)
            graph[(name, *chunk)] = (spread, *((layer.name, *chunk) for layer in problem.layers))
        else:
            graph[(name, *chunk)] = (partial(np.full, core.shape, nothing),)
    whole = HighLevelGraph.from_collections(name, graph, dependencies=problem.layers)
    return da.Array(whole, name, problem.layers[0].chunks, meta=np.full((0, 0), nothing))


def _refuse(options: Options) -> None:
    if given := [key for key, value in options.items() if value is not None]:
        raise UsageError(f"`{given[0]}` does not apply to a chunked result")


def _zarr_path(path: Path) -> str:
    name = os.fspath(path)
    if not name.rstrip("/").endswith(".zarr"):
        raise UsageError(f"{name}: a chunked result is saved only as .zarr")
    if os.path.exists(name):
        raise FileExistsError(f"{name}: exists already; remove it, or choose another name")
    return name


def _to_zarr(path: str, layer: Layer) -> None:
    """A local store takes its name only when it is whole: a missing chunk would read as zeros."""
    if "://" in path:
        return _write_zarr(path, layer)
    folder, name = os.path.split(os.path.abspath(path))
    draft = os.path.join(folder, f".{uuid.uuid4().hex}-{name}")
    try:
        _write_zarr(draft, layer)
        return os.rename(draft, path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _write_zarr(path: str, layer: Layer) -> None:
    # Zarr's chunks are all of one size.
    if isinstance(layer, da.Array):
        layer.rechunk(layer.chunksize).to_zarr(path)
    else:
        layer.chunk(dict(zip(layer.dims, layer.data.chunksize, strict=True))).to_zarr(path)
