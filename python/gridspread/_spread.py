"""The queries that fire, cost and wildfire share."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, TypeAlias, TypeVar

from . import _core
from ._result import Result, steps
from ._types import Cell, Layer, Path

Dtype: TypeAlias = Literal["float64", "float32"]
Run = TypeVar("Run", bound=_core.Spread, covariant=True)


class SpreadResult(Result[Run]):
    """When a spread reaches each cell. Times are minutes, or for cost the unit of the costs."""

    _carried = ("arrival",)

    @cached_property
    def arrival(self) -> Layer:
        """When each cell is reached, as read-only float64. Infinity is never."""
        return self._layer(self._run.arrival(), "arrival")

    @cached_property
    def nearest(self) -> Layer:
        """The source that reached each cell, from 1, or 0 for none. The first listed wins a tie.

        >>> gs.fire(["11111"], sources=[(0, 0), (0, 4)]).nearest
        array([[1, 1, 1, 2, 2]], dtype=uint32)
        """
        return self._raster("nearest")

    @cached_property
    def end(self) -> float:
        """The time of the last change."""
        return self._checked.end()

    def counts(self, at: float) -> dict[str, int]:
        """How many cells are in each phase at time `at`, in the order of the phases.

        >>> gs.fire(["111", "211", "311"]).counts(2)
        {'unburnt': 4, 'burning': 3, 'burned': 2}
        """
        return dict(self._checked.counts({"at": at}))

    def phases(self, at: float) -> Layer:
        """Each cell's phase at time `at`, numbered from 0 as `counts` lists them.

        >>> gs.fire(["123"]).phases(1)
        array([[2, 1, 0]], dtype=uint8)
        """
        return self._layer(self._checked.phases({"at": at}), "phase")

    def text(self, at: float) -> list[str]:
        """The state at time `at`, a string a row: `*` is burning or reached, and `.` burned."""
        return self._checked.text({"at": at})

    def steps(self) -> Iterator[list[str]]:
        """The state at every whole time from 0.

        >>> list(gs.fire(["12"]).steps())
        [['*2'], ['.*'], ['.*'], ['..']]
        """
        return steps(self._checked)

    def path(self, target: Cell) -> list[Cell] | None:
        """The cells from the nearest source to `target`, or None if it is never reached.

        >>> gs.cost_distance([[1, 9, 1], [1, 1, 1]], sources=(0, 0)).path((0, 2))
        [(0, 0), (1, 1), (0, 2)]
        """
        # The first path that is found traces every cell, and later ones read no input.
        run = self._run if "_traced" in vars(self) else self._checked
        path = run.path({"target": target})
        if path is not None:
            self._traced = True
        return path

    def isochrones(self, levels: Sequence[float] | None = None) -> dict[str, Any]:
        """GeoJSON polygons around all that is reached by each level, the largest first."""
        return self._features("output", levels=levels)

    def summary(
        self, at: float | None = None, *, levels: Sequence[float] | None = None
    ) -> dict[str, Any]:
        """What the command prints with `--json`, with the counts at time `at` or at the end."""
        return self._summary(at=at, levels=levels)

    def save(
        self,
        path: Path,
        *,
        at: float | None = None,
        levels: Sequence[float] | None = None,
        dtype: Dtype = "float64",
        title: str | None = None,
    ) -> None:
        """Writes the kind of file that the extension names.

        `.tif`, `.asc`, `.npy` and `.csv` hold the arrival times as `dtype`, and `.geojson` and
        `.gpkg` the isochrones at `levels`. `.png` is a picture, of the state at `at` if that is
        given, `.gif` an animation and `.html` a page to explore. A `title` replaces theirs.
        """
        self._save("output", path, at=at, levels=levels, dtype=dtype, title=title)

    def save_nearest(self, path: Path) -> None:
        """Writes `nearest` as a raster, or as polygons in `.gpkg` or `.geojson`."""
        self._save("nearest", path)

    def png(
        self,
        at: float | None = None,
        *,
        levels: Sequence[float] | None = None,
        title: str | None = None,
    ) -> bytes:
        """A picture of the arrival times, or of the state at time `at`."""
        return self._checked.get("output", "picture", {"at": at, "levels": levels, "title": title})

    def play(self, at: float | None = None, *, title: str | None = None) -> None:
        """Plays the run in the terminal, paused at time `at` if that is given."""
        self._checked.get("output", "play", {"at": at, "title": title})

    def _features(self, option: str, **query: Any) -> dict[str, Any]:
        features: dict[str, Any] = json.loads(self._checked.get(option, "features", query))
        return features


class FireResult(SpreadResult[_core.Spread]):
    """When each cell ignites and burns out, in minutes."""

    _solver = _core.fire
    _input = "field"

    def explain(self, cell: Cell) -> str:
        """When `cell` catches, and the fire's route to it with each burn time.

        >>> print(gs.fire(["31"]).explain((0, 1)))
        (0, 1) catches at minute 3 and burns out at minute 4. The fire's route:
          (0, 0) is lit at minute 0 and burns for 3, until minute 3
          (0, 1) catches at minute 3 and burns for 1, until minute 4
        """
        return self._checked.explain({"cell": cell}, {})
