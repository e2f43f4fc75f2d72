"""Burn probability: many wildfires, each from a random ignition."""

import sys
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

from . import _core
from ._call import Call
from ._inputs import table
from ._keywords import keywords
from ._result import Result
from ._spread import Dtype
from ._types import CellSize, Features, Grid, Layer, Overlays, Path, Table, Transform
from ._wildfire import USUAL_HEIGHT, CrownMethod, North, Start, WindHeight


class BurnProbabilityResult(Result[_core.Run]):
    """How often each cell burned over the runs of a study."""

    _solver = _core.burn_probability
    _input = "landscape"
    _carried = ("probability",)

    @cached_property
    def probability(self) -> Layer:
        """The share of the runs that burned each cell, or NaN where there is no data."""
        return self._raster("probability")

    @cached_property
    def flame_length(self) -> Layer:
        """The mean in metres over the fires that reached each cell, or NaN if none did."""
        return self._raster("flame_length")

    def sizes(self) -> list[dict[str, Any]]:
        """Each run's ignition, scenario and size, ready for `pandas.DataFrame`."""
        return self._run.get("sizes", "table", {})

    def summary(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return self._summary()

    def save(self, path: Path, *, dtype: Dtype = "float64", title: str | None = None) -> None:
        """Writes `probability` as a raster or a `.png`."""
        self._save("probability", path, dtype=dtype, title=title)

    def save_flame_length(
        self, path: Path, *, dtype: Dtype = "float64", title: str | None = None
    ) -> None:
        """Writes `flame_length` as a raster or a `.png`."""
        self._save("flame_length", path, dtype=dtype, title=title)

    def save_sizes(self, path: Path) -> None:
        """Writes `sizes` as CSV."""
        self._save("sizes", path)

    def save_runs(self, path: Path) -> None:
        """Writes a `.runs` file, for `merge`."""
        self._save("save_runs", path)

    def png(self, *, title: str | None = None) -> bytes:
        """A picture of the burn probability."""
        return self._checked.get("probability", "picture", {"title": title})

    def _runs(self) -> bytes:
        return self._run.get("save_runs", "runs", {})

    def __getstate__(self) -> dict[str, Any]:
        # The copy merges these runs, and so never burns them again.
        options = {**self._call.portable(), "runs": 0, "merge": [self._runs()]}
        return {**super().__getstate__(), "_call": Call(options)}


def burn_probability(
    landscape: Grid,
    runs: int = 0,
    *,
    seed: int = 0,
    scenarios: Table | None = None,
    ignition_weights: Grid | None = None,
    first_run: int = 0,
    merge: Sequence[Path | BurnProbabilityResult] = (),
    client: object | Literal[False] = None,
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
) -> BurnProbabilityResult:
    """Burns many fires from random ignitions. The result depends only on the inputs and the seed.

    Args:
        runs: How many fires to burn.
        seed: The seed of the random draws.
        scenarios: A table of weathers to draw from. Without it, every run has `moisture`, `wind`
            and `until`.
        ignition_weights: How likely each cell is to ignite.
        first_run: The number of the first run, to add to a study later.
        merge: Other runs of the same study, as results or `.runs` files.
        client: The Dask client whose workers share the runs. By default it is the current one,
            if there is any; False keeps them in this process.

    The other arguments are those of `wildfire`.

    >>> grass, dry = np.full((20, 20), 1), (6, 7, 8, 60, 90)
    >>> study = gs.burn_probability(grass, 50, seed=1, cell_size=30, moisture=dry, until=60)
    >>> study.probability.shape, len(study.sizes())
    ((20, 20), 50)
    """
    options = keywords({**locals(), "client": None}, "landscape")
    options["merge"] = list(map(_runs_of, merge if isinstance(merge, list | tuple) else [merge]))
    if client is not False and (client is not None or "distributed" in sys.modules):
        from ._cluster.study import share_out

        options = share_out(options, client)
    return BurnProbabilityResult(options)


def _runs_of(other: object) -> object:
    return other._runs() if isinstance(other, BurnProbabilityResult) else table(other, "merge")
