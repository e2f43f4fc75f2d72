"""Wildfire: one fire, and the head fire in every cell."""

from collections.abc import Sequence
from datetime import datetime, time
from functools import cached_property
from typing import Any, Literal, TypeAlias, cast, get_args

from . import _core
from ._errors import UsageError
from ._keywords import Default, keywords
from ._result import Result
from ._spread import Dtype, SpreadResult
from ._types import (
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

Quantity: TypeAlias = Literal["head_rate", "flame_length", "intensity", "fire_type"]
WindHeight: TypeAlias = Literal["20ft", "10m", "midflame"]
North: TypeAlias = Literal["true", "grid"]
CrownMethod: TypeAlias = Literal["finney", "scott-reinhardt"]
Start: TypeAlias = str | datetime | time

USUAL_HEIGHT = cast(WindHeight, Default("20ft"))


class _Behaviour(Result[_core.Run]):
    """The maps of how a fire behaves."""

    _input = "landscape"

    @cached_property
    def head_rate(self) -> Layer:
        """The head fire's rate in every cell under the weather at minute 0, in m/min."""
        return self._raster("head_rate")

    @cached_property
    def flame_length(self) -> Layer:
        """In metres: of the front as it arrives, or without an ignition of the head."""
        return self._raster("flame_length")

    @cached_property
    def intensity(self) -> Layer:
        """Fireline intensity in kW/m: of the front as it arrives, or else of the head."""
        return self._raster("intensity")

    @cached_property
    def fire_type(self) -> Layer:
        """0 unburned, 1 surface, and with `crown` 2 passive or 3 active. 255 has no data."""
        return self._raster("fire_type")

    def save_map(
        self, quantity: Quantity, path: Path, *, dtype: Dtype = "float64", title: str | None = None
    ) -> None:
        """Writes `head_rate`, `flame_length`, `intensity` or `fire_type` as a raster or `.png`."""
        self._save(_known(quantity), path, dtype=dtype, title=title)


class WildfireResult(SpreadResult[_core.Spread], _Behaviour):
    """When a wildfire reaches each cell, in minutes. Its isochrones are hourly perimeters."""

    _solver = _core.wildfire

    def area(self, levels: Sequence[float] | None = None) -> list[dict[str, Any]]:
        """The `minute`, `cells` and `hectares` burned by each level, or else by each hour.

        With `start` or `burn_period`, each also has its `time` on the clock.
        """
        return self._checked.get("area", "table", {"levels": levels})

    def save_area(self, path: Path, levels: Sequence[float] | None = None) -> None:
        """Writes `area` as CSV."""
        self._save("area", path, levels=levels)

    @cached_property
    def agreement(self) -> Layer:
        """The fire against `observed`: 0 neither, 1 both, 2 missed, 3 over-predicted."""
        return self._raster("agreement")

    def save_agreement(self, path: Path, *, title: str | None = None) -> None:
        """Writes `agreement` as a raster or a `.png`."""
        self._save("agreement", path, title=title)


class HeadFireResult(_Behaviour):
    """How a head fire would behave in each cell: 0 where nothing burns, NaN without data."""

    _solver = _core.head_fire
    _carried = ("head_rate",)

    def summary(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return self._summary()

    def png(self, quantity: Quantity = "head_rate", *, title: str | None = None) -> bytes:
        """A picture of one quantity."""
        return self._checked.get(_known(quantity), "picture", {"title": title})


def _known(quantity: Quantity) -> Quantity:
    if quantity not in get_args(Quantity):
        raise UsageError("`quantity`: expected head_rate, flame_length, intensity or fire_type")
    return quantity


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
    wind_height: WindHeight = USUAL_HEIGHT,
    wind_limit: bool = False,
    start: Start | None = None,
    burn_period: str | None = None,
    hourly_moisture: bool = False,
    crown: bool = False,
    crown_method: CrownMethod | None = None,
    foliar_moisture: float | None = None,
    spotting: bool = False,
    spot_probability: float | None = None,
    spot_scale: float | None = None,
    seed: int | None = None,
    observed: Features | Grid | None = None,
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
    """Grows a fire by fuel, moisture, wind and slope.

    It is a surface fire that burns day and night, unless keywords add more. It is a planning aid,
    and is not validated for decisions on a live fire.

    Args:
        landscape: Fuel model numbers, or the eight bands of a LANDFIRE landscape, as an array, a
            DataArray or a file; or a `.lcp`, or a folder of layers.
        sources: Ignitions, as for `fire`. One is needed.
        until: The minutes for which the fire burns. It is needed.
        refine: The parts into which each cell's side is divided, from 1 to 8.
        moisture: The 1 h, 10 h, 100 h, herb and woody moistures in percent, or an `.fms` file.
            It is needed, unless `weather` gives them.
        wind: A speed in mph, km/h or m/s and the bearing that it blows from, as "20mph@270".
        weather: Weather by period, as a table, a `.wxs` or `.raws`, or an `.atm` of wind grids.
        wind_height: Where the wind was measured. A metric file's is at 10 m unless this is given.
        wind_limit: Applies Rothermel's limit on the effective wind.
        start: The time at minute 0, as "09:43", "2015-08-10T12:00" or a `datetime`.
        burn_period: The hours of each day in which the fire spreads, as "12:00-20:00".
        hourly_moisture: Lets dead fuel follow the temperature, humidity and rain in `weather`.
        crown: Lets the fire climb into the crowns. It needs all four layers of the canopy.
        crown_method: "finney", as in FlamMap and by default, or "scott-reinhardt", as in Behave.
        foliar_moisture: That of the crowns in percent, from 30 to 300. The default is 100.
        spotting: Lets the fire throw embers downwind.
        spot_probability: The chance that 900 m² of intense fire throw one. The default is 0.01.
        spot_scale: The factor that sets how far they fly. The default is 5.
        seed: The seed of the embers' random draws. The default is 0.
        observed: What really burned, as polygons or a mask. `summary()["observed"]` has the score.
        north: What winds and aspects are measured from.
        dem: Elevations in metres, from which slope and aspect are derived.
        cell_size: A side, or (width, height), in metres, in place of what the input says.
        fuel_models: Custom fuel models, as a table or an `.fmd`.
        treatments: Features that set a `fuel` model, a `canopy_cover` and a `width`.
        barriers: Firebreaks, as lines, polygons or masks.
        snap, nodata, transform, crs, threads: As for `fire`.

    >>> grass, dry = np.full((40, 40), 1), (6, 7, 8, 60, 90)
    >>> burn = gs.wildfire(grass, (20, 5), cell_size=30, moisture=dry, wind="10mph@270", until=30)
    >>> bool(burn.arrival[20, 15] < 30 < burn.arrival[10, 5])
    True
    """
    return WildfireResult(keywords(locals(), "landscape"))


def head_fire(
    landscape: Grid,
    *,
    moisture: Sequence[float] | Path | None = None,
    wind: str | None = None,
    weather: Table | None = None,
    wind_height: WindHeight = USUAL_HEIGHT,
    wind_limit: bool = False,
    start: Start | None = None,
    hourly_moisture: bool = False,
    crown: bool = False,
    crown_method: CrownMethod | None = None,
    foliar_moisture: float | None = None,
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
    return HeadFireResult(keywords(locals(), "landscape"))
