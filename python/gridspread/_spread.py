"""The queries that fire, cost and wildfire share."""

import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path as FilePath
from typing import Any, Literal, TypeAlias, TypeVar

from . import _core
from ._places import cell
from ._result import Result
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
        return self._layer(self._checked.nearest(), "nearest")

    @cached_property
    def end(self) -> float:
        """The time of the last change."""
        return self._checked.end()

    def counts(self, at: float) -> dict[str, int]:
        """How many cells are in each phase at time `at`, in the order of the phases.

        >>> gs.fire(["111", "211", "311"]).counts(2)
        {'unburnt': 4, 'burning': 3, 'burned': 2}
        """
        return dict(zip(self._run.phase_names(), self._checked.counts({"at": at}), strict=True))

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
        return map(self.text, range(self._checked.last_step() + 1))

    def path(self, target: Cell) -> list[Cell] | None:
        """The cells from the nearest source to `target`, or None if it is never reached.

        >>> gs.cost_distance([[1, 9, 1], [1, 1, 1]], sources=(0, 0)).path((0, 2))
        [(0, 0), (1, 1), (0, 2)]
        """
        # The first path that is found traces every cell, and later ones read no input.
        run = self._run if "_traced" in vars(self) else self._checked
        path = run.path({"target": cell(target, "target")})
        if path is not None:
            self._traced = True
        return path

    def isochrones(self, levels: Sequence[float] | None = None) -> dict[str, Any]:
        """GeoJSON polygons around all that is reached by each level, the largest first."""
        return geojson(lambda path: self.save(path, levels=levels))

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
    ) -> None:
        """Writes the kind of file that the extension names.

        `.tif`, `.asc`, `.npy` and `.csv` hold the arrival times as `dtype`, and `.geojson` the
        isochrones at `levels`. `.png` is a picture, of the state at `at` if that is given, `.gif`
        an animation and `.html` a page to explore.
        """
        self._checked.save({"path": path, "at": at, "levels": levels, "dtype": dtype})

    def save_nearest(self, path: Path) -> None:
        """Writes `nearest` as a raster."""
        self._checked.save_nearest({"path": path})

    def png(self, at: float | None = None, *, levels: Sequence[float] | None = None) -> bytes:
        """A picture of the arrival times, or of the state at time `at`."""
        return self._checked.png({"at": at, "levels": levels})

    def play(self, at: float | None = None) -> None:
        """Plays the run in the terminal, paused at time `at` if that is given."""
        self._checked.play({"at": at})

    def _repr_png_(self) -> bytes | None:
        return self.png()


def geojson(save: Callable[[Path], None]) -> dict[str, Any]:
    """What `save` writes to a GeoJSON file."""
    with tempfile.TemporaryDirectory() as folder:
        path = FilePath(folder, "features.geojson")
        save(path)
        features: dict[str, Any] = json.loads(path.read_bytes())
    return features
