"""Cell cultures on an unbounded plane."""

import json
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeAlias

from numpy.typing import NDArray

from . import _core
from ._errors import warn
from ._keywords import keywords
from ._result import Result, steps
from ._types import Cell, Grid, Layer, Options, Path, Transform

#: (top, left, rows, columns), counted from the dish's top left cell.
Window: TypeAlias = tuple[int, int, int, int]


class CultureResult(Result[_core.Culture]):
    """A grown culture. Its counts are exact, and are those at `hour`.

    A query may name an earlier hour in `at`, and a `window` in place of all that has grown.
    """

    _solver = _core.Culture
    _input = "dish"
    _carried = ("_facts",)

    @cached_property
    def _facts(self) -> dict[str, Any]:
        return self._summary()

    @property
    def hour(self) -> int:
        """The hour that was asked for, or else that at which the culture settles."""
        return int(self._facts["at"])

    @property
    def alive(self) -> int:
        """Dormant plus active."""
        return int(self._facts["alive"])

    @property
    def dormant(self) -> int:
        """The cells that have yet to wake."""
        return int(self._facts["dormant"])

    @property
    def active(self) -> int:
        """The cells that have woken and not died."""
        return int(self._facts["active"])

    @property
    def dead(self) -> int:
        """The cells that have died, and keep their places."""
        return int(self._facts["dead"])

    def counts(self, at: int | None = None) -> dict[str, int]:
        """The four counts at hour `at`.

        >>> gs.culture([[1, 2]], hours=10).counts(3)["alive"]
        7
        """
        summary = self.summary(at)
        return {key: summary[key] for key in ("alive", "dormant", "active", "dead")}

    def window(self, at: int | None = None) -> Window:
        """The rectangle that text and arrays cover at hour `at`, unless they are given another."""
        return self._run.window(_view(at, None))

    def births(self, at: int | None = None, *, window: Window | None = None) -> Layer:
        """The hour at which each cell was born, or -1.

        >>> gs.culture([[1]], hours=2).births()
        array([[-1,  2, -1],
               [ 2,  0,  2],
               [-1,  2, -1]])
        """
        return self._cells(self._run.births, "birth", _view(at, window))

    def vitalities(self, at: int | None = None, *, window: Window | None = None) -> Layer:
        """Each cell's vitality, or 0."""
        return self._cells(self._run.vitalities, "vitality", _view(at, window))

    def phases(self, at: int | None = None, *, window: Window | None = None) -> Layer:
        """0 for empty, 1 for dormant, 2 for active and 3 for dead."""
        return self._cells(self._run.phases, "phase", _view(at, window))

    def _cells(self, read: Callable[[Options], NDArray[Any]], name: str, view: Options) -> Layer:
        cells = read(view)
        if self._frame is None:
            return cells
        return self._frame.moved(self._run.window(view)[:2], cells.shape).label(cells, name)

    def text(self, at: int | None = None, *, window: Window | None = None) -> list[str]:
        """The state, a string a row: a vitality is dormant, `*` active, `.` dead and `-` empty."""
        return self._run.text(_view(at, window))

    def steps(self, *, window: Window | None = None) -> Iterator[list[str]]:
        """The state at every hour from 0, all in one window."""
        return steps(self._run, window=window)

    def explain(self, cell: Cell) -> str:
        """When `cell` is born, its ancestors, and who lost each tie on the way."""
        return self._run.explain({"cell": cell}, {})

    def summary(self, at: int | None = None) -> dict[str, Any]:
        """What the command prints with `--json`: the counts, the winner, each vitality's fate."""
        return self._summary(at=at)

    def save(
        self,
        path: Path,
        *,
        at: int | None = None,
        window: Window | None = None,
        title: str | None = None,
    ) -> None:
        """Writes the hours of birth as a raster, or a `.png`, `.gif` or `.html` view."""
        self._save("output", path, at=at, window=window, title=title)

    def save_counts(self, path: Path, *, every: int | None = None) -> None:
        """Writes the counts over time as CSV, with a row `every` so many hours."""
        self._save("counts", path, every=every)

    def png(
        self, at: int | None = None, *, window: Window | None = None, title: str | None = None
    ) -> bytes:
        """A picture of the state, or of the hours of birth if no hour was ever given."""
        return self._run.get("output", "picture", _view(at, window) | {"title": title})

    def play(
        self, at: int | None = None, *, window: Window | None = None, title: str | None = None
    ) -> None:
        """Plays the run in the terminal."""
        self._run.get("output", "play", _view(at, window) | {"title": title})


def _view(at: int | None, window: Window | None) -> Options:
    return {"at": at, "window": window}


def culture(
    dish: Grid,
    hours: int | None = None,
    *,
    until: int | None = None,
    window: Window | None = None,
    case: int | None = None,
    budget: int | None = None,
    nodata: float | None = None,
    transform: Transform | None = None,
    threads: int | None = None,
) -> CultureResult:
    """Grows a culture, exactly, to any hour up to 10**18.

    A cell of vitality X is dormant for X hours and active for X more. After its first active
    hour it fills its empty neighbours.

    Args:
        dish: The first cells' vitalities; 0 is empty, and `#` or no-data a wall.
        hours: The hour to report. By default it is `until`, or else when the culture settles.
        until: The last hour to solve for. By default it is `hours`, or else there is none.
        window: The (top, left, rows, columns) to show and save. By default all that has grown.
        case: Takes this one of the judge's cases, from 1, as the dish.
        budget: Refuses to simulate more births than this.
        nodata, transform, threads: As for `fire`.

    >>> gs.culture([[1, 1], [0, 2]], hours=10).alive
    22
    >>> gs.culture([[1]], hours=10**18).alive
    2000000000000000000
    """
    return CultureResult(keywords(locals(), "dish"))


def culture_cases(cases: Grid, *, budget: int | None = None) -> list[dict[str, int]]:
    """Answers the judge's cases, from a file or from its lines.

    >>> gs.culture_cases(["1", "2 2 10", "1 1", "0 2"])[0]["alive"]
    22
    """
    answers, warnings = _core.culture_cases(keywords(locals(), "cases"))
    warn(warnings)
    found: list[dict[str, int]] = json.loads(answers)["cases"]
    return found
