"""From a function's arguments to the keywords that the compiled module reads."""

import csv
import io
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime, time
from typing import Any

import numpy as np

from ._errors import UsageError
from ._inputs import (
    File,
    Raster,
    Text,
    is_chunked,
    layer,
    layers,
    main_grid,
    table,
    width_and_height,
)
from ._places import cells_and_files, points, tuples
from ._types import Options
from ._xarray import is_same_array

#: The arguments that describe a model's input, and go into it.
_PLACING = ("band", "nodata", "transform", "crs")
_SOURCES = ("sources", "sources_xy", "sources_lonlat")


class Default(str):
    """A default that a signature shows, but that an input file may override unless it is given."""


def _classes(value: object, argument: str) -> File | Text | None:
    if not isinstance(value, Mapping):
        return table(value, argument)
    pairs = (it if isinstance(it, tuple | list) else (it, "") for it in value.values())
    rows = (
        [key, "barrier" if speed is None else speed, *mode]
        for key, (speed, *mode) in zip(value, pairs, strict=True)
    )
    return _csv(argument, [["class", "value", "mode"], *rows])


def _slope_factors(value: object, argument: str) -> File | Text | None:
    if not isinstance(value, Mapping):
        return table(value, argument)
    return _csv(argument, [("slope", "factor"), *value.items()])


def _csv(argument: str, rows: Iterable[Iterable[object]]) -> Text:
    text = io.StringIO()
    csv.writer(text).writerows(map(str, row) for row in rows)
    return Text(f"`{argument}`", text.getvalue())


def _clip(value: Any, argument: str) -> object:
    is_box = isinstance(value, tuple | list | np.ndarray)
    return (
        list(tuples(value, argument, 4, 4)[0]) if is_box and len(value) else table(value, argument)
    )


def _lines(value: object, argument: str) -> list[File | Text | None]:
    if isinstance(value, list | tuple):
        return [table(it, f"{argument}[{index}]") for index, it in enumerate(value)]
    return [table(value, argument)]


def _moisture(value: object, argument: str) -> object:
    return table(value, argument) if isinstance(value, str | os.PathLike) else value


def _start(value: object, argument: str) -> object:
    if isinstance(value, np.datetime64):
        return np.datetime_as_string(value, "m")
    return value.isoformat(timespec="minutes") if isinstance(value, datetime | time) else value


#: How to convert each argument that is not a plain number, word, switch or list of those.
_CONVERTERS: dict[str, Callable[[Any, str], object]] = {
    "neighbours": lambda value, _: int(value) if isinstance(value, np.integer) else value,
    **dict.fromkeys(["sources_xy", "sources_lonlat", "targets_xy", "targets_lonlat"], points),
    **dict.fromkeys(["weather", "fuel_models", "scenarios"], table),
    "cell_size": width_and_height,
    **dict.fromkeys(["reclass", "road_speeds"], _classes),
    "slope_factors": _slope_factors,
    "roads": _lines,
    "clip": _clip,
    "moisture": _moisture,
    "start": _start,
    "bombs": lambda value, argument: tuples(value, argument, 2, 4),
    "flames": lambda value, argument: tuples(value, argument, 3, 3),
    "blocked": lambda value, argument: tuples(value, argument, 2, 2),
}
#: The same for those that may be rasters. These are told whether to leave chunks unread.
_RASTERS: dict[str, Callable[[Any, str, bool], object]] = {
    **dict.fromkeys(["sources", "targets", "candidates"], cells_and_files),
    **dict.fromkeys(["dem", "weights", "zones", "ahead_of", "ignition_weights", "observed"], layer),
    **dict.fromkeys(["barriers", "water", "treatments"], layers),
    "start_values": layer,
}


def keywords(arguments: Options, first: str, *, chunks: bool = False) -> Options:
    """Converts a function's `locals()`, of which `first` is the input.

    With `chunks`, a chunked input and the rasters that go with it stay unread.
    """
    given = {key: it for key, it in arguments.items() if it is not None and key != first}
    given = {key: it for key, it in given.items() if not isinstance(it, Default)}
    lazy = chunks and is_chunked(arguments[first])
    placing = {key: given.pop(key) for key in _PLACING if key in given}
    found = main_grid(first, arguments[first], stack=first == "landscape", lazy=lazy, **placing)
    if "walk" in given and is_same_array(given.get("dem"), arguments[first]):
        # As with one file given twice, the heights are not also costs.
        del given["dem"]
    if first == "costs" and "reclass" not in given:
        found[first] = _closed_where_false(found[first])
    for key, value in given.items():
        if key in _RASTERS:
            found[key] = _RASTERS[key](value, key, lazy)
        else:
            found[key] = _CONVERTERS[key](value, key) if key in _CONVERTERS else value
    sources = [found[key] for key in _SOURCES if key in given]
    if first == "field" and sources and not any(sources):
        raise UsageError("`sources` is empty; leave it out to start at the top left")
    return found


def _closed_where_false(costs: object) -> object:
    """In a mask of passable cells, False would otherwise be a cost of 0, which is free."""
    if isinstance(costs, Raster) and costs.is_boolean and costs.nodata is None:
        return replace(costs, nodata=0.0)
    return costs
