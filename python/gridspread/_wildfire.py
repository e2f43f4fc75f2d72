"""Surface wildfire: one fire, and the head fire in every cell."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, TypeAlias

from . import _core
from ._inputs import layer, layers, main_grid, table, width_and_height
from ._places import places
from ._result import Result
from ._spread import Dtype, SpreadResult
from ._types import (
    CellSize,
    Features,
    Grid,
    Layer,
    Options,
    Overlays,
    Path,
    Places,
    Points,
    Table,
    Transform,
)

Quantity: TypeAlias = Literal["head_rate", "flame_length", "intensity"]
WindHeight: TypeAlias = Literal["20ft", "10m", "midflame"]
North: TypeAlias = Literal["true", "grid"]


class _Behaviour(Result[_core.Wildfire | _core.HeadFire]):
    """The maps of how a fire behaves."""

    _input = "landscape"

    def _map(self, quantity: Quantity) -> Layer:
        return self._layer(self._run.map({"quantity": quantity}), quantity)

    @cached_property
    def head_rate(self) -> Layer:
        """The head fire's rate in every cell under the first wind, in m/min."""
        return self._map("head_rate")

    @cached_property
    def flame_length(self) -> Layer:
        """In metres: of the front as it arrives, or without an ignition of the head."""
        return self._map("flame_length")

    @cached_property
    def intensity(self) -> Layer:
        """Fireline intensity in kW/m: of the front as it arrives, or else of the head."""
        return self._map("intensity")

    def save_map(self, quantity: Quantity, path: Path, *, dtype: Dtype = "float64") -> None:
        """Writes `head_rate`, `flame_length` or `intensity` as a raster or a `.png`."""
        self._checked.save_map({"quantity": quantity, "path": path, "dtype": dtype})


class WildfireResult(SpreadResult[_core.Wildfire], _Behaviour):
    """When a wildfire reaches each cell, in minutes. Its isochrones are hourly perimeters."""

    _solver = _core.Wildfire

    def area(self, levels: Sequence[float] | None = None) -> list[dict[str, Any]]:
        """The `minute`, `cells` and `hectares` burned by each level, or else by each hour."""
        areas: list[dict[str, Any]] = self.summary(levels=levels)["area_over_time"]
        return areas

    def save_area(self, path: Path, levels: Sequence[float] | None = None) -> None:
        """Writes `area` as CSV."""
        self._run.save_area({"path": path, "levels": levels})


class HeadFireResult(_Behaviour, Result[_core.HeadFire]):
    """How a head fire would behave in each cell: 0 where nothing burns, NaN without data."""

    _solver = _core.HeadFire
    _carried = ("head_rate",)

    def summary(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return self._summary()

    def png(self, quantity: Quantity = "head_rate") -> bytes:
        """A picture of one quantity."""
        assert isinstance(run := self._checked, _core.HeadFire)
        return run.png({"quantity": quantity})

    def _repr_png_(self) -> bytes:
        return self.png()


def setting(given: dict[str, Any]) -> Options:
    """The options for a landscape and its weather, from the arguments of any wildfire function."""
    placing = {key: given[key] for key in ("nodata", "transform", "crs")}
    is_file = isinstance(given["moisture"], str | os.PathLike)
    return {
        **main_grid("landscape", given["landscape"], stack=True, **placing),
        **{key: given[key] for key in ("wind", "wind_height", "wind_limit", "north", "threads")},
        "moisture": None if is_file else given["moisture"],
        "moisture_file": table(given["moisture"], "moisture") if is_file else None,
        "weather": table(given["weather"], "weather"),
        "dem": layer(given["dem"], "dem"),
        "cell_size": width_and_height(given["cell_size"]),
        "fuel_models": table(given["fuel_models"], "fuel_models"),
        "treatments": layers(given["treatments"], "treatments"),
        "barriers": layers(given["barriers"], "barriers"),
    }


def wildfire(
    landscape: Grid,
    sources: Places | None = None,
    *,
    sources_xy: Points | None = None,
    sources_lonlat: Points | None = None,
    snap: int | None = None,
    until: float | None = None,
    refine: int = 1,
    moisture: Sequence[float] | Path | None = None,
    wind: str | None = None,
    weather: Table | None = None,
    wind_height: WindHeight = "20ft",
    wind_limit: bool = False,
    north: North = "true",
    dem: Grid | None = None,
    cell_size: CellSize | None = None,
    fuel_models: Table | None = None,
    treatments: Features | Sequence[Features] | None = None,
    barriers: Overlays | None = None,
    nodata: float | None = None,
    transform: Transform | None = None,
    crs: object = None,
    threads: int | None = None,
) -> WildfireResult:
    """Grows a surface fire by fuel, moisture, wind and slope.

    It is a planning aid: it has no crown fire or spotting, and is not validated for decisions on
    a live fire.

    Args:
        landscape: Fuel model numbers, or the eight bands of a LANDFIRE landscape, as an array, a
            DataArray or a file; or a `.lcp`, or a folder of layers.
        sources: Ignitions, as for `fire`. One is needed.
        until: The minutes for which the fire burns. It is needed.
        refine: The parts into which each cell's side is divided, from 1 to 8.
        moisture: The 1 h, 10 h, 100 h, herb and woody moistures in percent, or an `.fms` file.
            It is needed.
        wind: A speed in mph, km/h or m/s and the bearing that it blows from, as "20mph@270".
        weather: Winds by period, as a table or a `.wxs`.
        wind_height: Where the wind was measured.
        wind_limit: Applies Rothermel's limit on the effective wind.
        north: What winds and aspects are measured from.
        dem: Elevations in metres, from which slope and aspect are derived.
        cell_size: A side, or (width, height), in metres, in place of what the input says.
        fuel_models: A table of custom fuel models.
        treatments: Features that set a `fuel` model, a `canopy_cover` and a `width`.
        barriers: Firebreaks, as lines, polygons or masks.
        snap, nodata, transform, crs, threads: As for `fire`.

    >>> grass, dry = np.full((40, 40), 1), (6, 7, 8, 60, 90)
    >>> burn = gs.wildfire(grass, (20, 5), cell_size=30, moisture=dry, wind="10mph@270", until=30)
    >>> bool(burn.arrival[20, 15] < 30 < burn.arrival[10, 5])
    True
    """
    options = setting(locals()) | places("sources", sources, sources_xy, sources_lonlat)
    return WildfireResult({**options, "snap": snap, "until": until, "refine": refine})


def head_fire(
    landscape: Grid,
    *,
    moisture: Sequence[float] | Path | None = None,
    wind: str | None = None,
    weather: Table | None = None,
    wind_height: WindHeight = "20ft",
    wind_limit: bool = False,
    north: North = "true",
    dem: Grid | None = None,
    cell_size: CellSize | None = None,
    fuel_models: Table | None = None,
    treatments: Features | Sequence[Features] | None = None,
    barriers: Overlays | None = None,
    nodata: float | None = None,
    transform: Transform | None = None,
    crs: object = None,
    threads: int | None = None,
) -> HeadFireResult:
    """Maps the head fire in every cell, with no ignition. The arguments are those of `wildfire`.

    >>> gs.head_fire([[1, 99]], cell_size=30, moisture=(6, 7, 8, 60, 90)).head_rate.round(1)
    array([[1.4, 0. ]])
    """
    return HeadFireResult(setting(locals()))
