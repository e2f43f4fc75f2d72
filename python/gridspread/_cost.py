"""Accumulated cost: travel time, routes, catchments and who lives within reach."""

from collections.abc import Mapping, Sequence
from typing import Literal

from ._cost_result import CostResult
from ._evacuation import EvacuationResult
from ._inputs import is_chunked
from ._keywords import keywords
from ._types import CellSize, Features, Grid, Overlays, Places, Points, Speed, Table, Transform


def cost_distance(
    costs: Grid,
    sources: Places | None = None,
    *,
    sources_xy: Points | None = None,
    sources_lonlat: Points | None = None,
    start_values: Grid | None = None,
    targets: Places | None = None,
    targets_xy: Points | None = None,
    targets_lonlat: Points | None = None,
    pairs: Literal["nearest", "all", "matched", "neighbours", "others"] | None = None,
    snap: int | None = None,
    barriers: Overlays | None = None,
    neighbours: int | Literal["any"] = 8,
    precision: Literal["double", "single"] | None = None,
    until: float | None = None,
    cell_size: CellSize | None = None,
    speed: Literal["km/h", "m/s", "mph"] | None = None,
    unit: str | None = None,
    reclass: Mapping[int, Speed] | Table | None = None,
    walk: Literal["tobler", "naismith"] | None = None,
    dem: Grid | None = None,
    toward: bool = False,
    negative_is_barrier: bool = False,
    zero_is_barrier: bool = False,
    no_squeeze: bool = False,
    no_corner_cut: bool = False,
    roads: Features | Table | Sequence[Features | Table] | None = None,
    road_speeds: Mapping[int, Speed] | Mapping[str, Speed] | Table | None = None,
    water: Overlays | None = None,
    cycling: Literal["physics", "accessmod"] | None = None,
    max_slope: float | None = None,
    slope_factors: Mapping[float, float] | Table | None = None,
    resolution: float | None = None,
    clip: tuple[float, float, float, float] | Features | None = None,
    polygons: Literal["touched", "centre"] | None = None,
    weights: Grid | None = None,
    zones: Features | Grid | None = None,
    site: int | None = None,
    candidates: Places | None = None,
    capacity: str | None = None,
    within: float | None = None,
    ahead_of: Grid | None = None,
    margin: float | None = None,
    horizon: float | None = None,
    buffer: float | None = None,
    band: int | None = None,
    nodata: float | None = None,
    transform: Transform | None = None,
    crs: object = None,
    threads: int | None = None,
) -> CostResult:
    """Finds the least cost of reaching each cell. A step costs its length times its cells' mean.

    Args:
        costs: The cost of crossing one unit of distance, which is a metre where the CRS is known.
            No-data, NaN and infinity are barriers. An array, a DataArray, rows of text or a
            file. A chunked array is solved on Dask.
        sources: Cells as (row, column) or (row, column, start), or a file, table, features or
            raster of them. `sources_xy` and `sources_lonlat` add more in those coordinates.
        start_values: A start for each cell, where it is finite. They are one more source, the
            last. Any start may be negative.
        targets: As `sources`, for the ends of routes, with `targets_xy` and `targets_lonlat`.
        pairs: Which sources go with which targets. By default routes come from the nearest, and
            the matrix has all. "neighbours" and "others" link the sources, and take no targets.
        snap: How many cells a place may move to find an open one.
        barriers: Lines, polygons or masks whose cells are closed.
        neighbours: 4, 8 or 16; or "any", for true distances at any angle.
        precision: With "single", times have 32 bits, and `arrival` is float32.
        until: Leaves unreached the cells that cost more.
        cell_size: A side, or (width, height), in place of what the input says, or else of 1.
        speed: Reads the values as speeds in this unit, so that the result is minutes.
        unit: What the costs are in, such as "dollars", for summaries and views.
        reclass: Reads the values as classes, each with this cost or speed; None is a barrier.
            A pair such as `(5, "walking")` also gives the mode: walking, bicycling or motorised.
        walk: Gives minutes of walking over slopes. The values multiply the time, or without
            `dem` are the elevations themselves.
        dem: Elevations in metres, for `walk`, modes, `max_slope` and `slope_factors`.
        toward: Counts the cost of going to the sources, not from them.
        negative_is_barrier: Makes a negative value a barrier, not an error.
        zero_is_barrier: Makes a cost of 0 a barrier, not free.
        no_squeeze: Forbids a diagonal step between two barriers that touch at a corner.
        no_corner_cut: Forbids a diagonal step past the corner of any barrier.
        roads: Lines whose cells take the speed of their class, even over water.
        road_speeds: As `reclass`, for the classes of roads. The default is for OpenStreetMap.
        water: Lines, polygons or masks whose cells are closed, unless a road crosses them.
        cycling: How cyclists feel slopes: by `physics`, or a hundredth as much, as in AccessMod.
        max_slope: Forbids a step that is steeper than this percentage, up or down.
        slope_factors: For each slope in percent, the factor on a step's cost.
        resolution: Resamples everything to square cells of this size, in the input's units.
        clip: Keeps the cells whose centres lie in (xmin, ymin, xmax, ymax), or in polygons.
        polygons: Whether a place that is a polygon has every cell that it touches, which is the
            default, or those whose centres it holds.
        weights: Counts for `table`, such as people a cell, on any grid.
        zones: Polygons or a raster that split the weights.
        site: Adds this many sources, each where it brings the most weight not yet `within` reach.
        candidates: The places that sites are chosen among; by default, every open cell.
        capacity: The field of the sources that says how much weight each can take.
        within: How far a source reaches, for `site` and `capacity`.
        ahead_of: When a hazard reaches each cell. The sources are then shelters, and the result
            is an `EvacuationResult`.
        margin: How long before the hazard each cell must be left.
        horizon: The time for cells that the hazard has not reached; by default they stay safe.
        buffer: Gives each cell the earliest hazard within this distance.
        band, nodata, transform, crs, threads: As for `fire`.

    >>> gs.cost_distance([[1, 1, 3]], sources=[(0, 0)], cell_size=10).arrival
    array([[ 0., 10., 30.]])
    >>> cover, speeds = [[1, 1, 2]], {1: 6, 2: None}
    >>> gs.cost_distance(cover, (0, 0), reclass=speeds, speed="km/h", cell_size=500).arrival
    array([[ 0.,  5., inf]])
    """
    options = keywords(locals(), "costs", chunks=True)
    if is_chunked(costs):
        from ._cluster.result import ChunkedCostResult

        return ChunkedCostResult(options)
    return CostResult(options) if ahead_of is None else EvacuationResult(options)
