"""Bombs on a board: the safe cells, the flames at each tick, and the way out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

from . import _core
from ._keywords import keywords
from ._result import Result, steps
from ._types import Cell, Grid, Layer, Overlays, Path, Places, Points, Transform

Method: TypeAlias = Literal[
    "brute", "ranges", "dp", "bfs", "dfs", "functional", "bits", "all", 1, 2, 3, 4, 5
]
Stop: TypeAlias = Literal["stop", "pass"]
ItemRule: TypeAlias = Literal["stop", "pass", "survive"]
Order: TypeAlias = Literal["move-first", "blast-first"]


@dataclass(frozen=True)
class Detonation:
    """When and why a bomb goes off."""

    cell: Cell
    #: None if that is after `until`.
    tick: int | None
    #: Another bomb's number, from 1, or "flame", or None for its own fuse.
    set_off_by: int | Literal["flame"] | None


@dataclass(frozen=True)
class Escape:
    """The quickest way to a cell that stays safe."""

    #: The walker's cell at each tick from 0.
    cells: list[Cell]
    #: The move of each tick from 1.
    moves: list[str]


@dataclass(frozen=True, eq=False)
class BestBomb:
    """What one more bomb would hit from each cell, with -1 where none can be laid."""

    cells_hit: Layer
    crates_hit: Layer
    #: Every cell from which it would hit the most. With a walker, only those that it survives.
    best: list[Cell]


class BlastResult(Result[_core.Blast]):
    """Which cells are in flames at each tick."""

    _solver = _core.Blast
    _input = "board"
    _carried = ("safe_count",)

    @cached_property
    def safe_count(self) -> int:
        """The number of empty cells that are never in flames."""
        return self._run.safe_count()

    @cached_property
    def safe_cells(self) -> Layer:
        """Whether each cell is empty and never in flames."""
        return self._layer(self._run.safe(), "safe_cells")

    @cached_property
    def first_hit(self) -> Layer:
        """The first tick at which each cell is in flames, or -1."""
        return self._raster("output", "first_hit")

    @cached_property
    def nearest(self) -> Layer:
        """The bomb that hit each cell first, numbered from 1, or 0 for none."""
        return self._raster("nearest")

    @cached_property
    def end(self) -> int:
        """The tick at which the last flame is out."""
        return self._run.end()

    def detonations(self) -> list[Detonation]:
        """Each bomb: the board's own in reading order, then those listed."""
        return [
            Detonation(place, tick, "flame" if by_flame else bomb)
            for place, tick, bomb, by_flame in self._run.detonations()
        ]

    def map(self) -> list[str]:
        """The board, with `X` on each empty cell that is hit.

        >>> gs.blast(["EEW", "EBE"]).map()
        ['EXW', 'XBX']
        """
        return self._run.map()

    def counts(self, at: int) -> dict[str, int]:
        """How many cells are clear, and how many in flames, at tick `at`."""
        counts = self._run.counts({"at": at})
        return dict(zip(("clear", "in_flames"), counts, strict=True))

    def phases(self, at: int) -> Layer:
        """1 for each cell that is in flames at tick `at`, and otherwise 0."""
        return self._layer(self._run.phases({"at": at}), "phase")

    def text(self, at: int) -> list[str]:
        """The board at tick `at`, with `*` for flames."""
        return self._run.text({"at": at})

    def steps(self, *, watch: bool = False) -> Iterator[list[str]]:
        """The board at every tick from 0. With `watch`, each step of the method instead."""
        return steps(self._run, watch=watch)

    def explain(self, cell: Cell) -> str:
        """The bomb and the ray that hit `cell`, or why none does."""
        return self._run.explain({"cell": cell}, {})

    def escape(self, walker: Cell) -> Escape | None:
        """The quickest route from `walker` to a cell that stays safe, or None if there is none.

        >>> gs.blast(["BEE", "WEW"], fuse=3).escape((0, 0))
        Escape(cells=[(0, 0), (0, 1), (1, 1)], moves=['right', 'down'])
        """
        found = self._run.escape({"walker": walker})
        return found and Escape(*found)

    def surviving_moves(self, walker: Cell) -> list[str]:
        """The first moves after which `walker` can still escape."""
        return self._run.surviving_moves({"walker": walker})

    def can_lay_bomb(self, walker: Cell, fuse: int | None = None, reach: int | None = None) -> bool:
        """Whether `walker` can lay a bomb and escape. The call's fuse and reach are defaults."""
        return self._run.can_lay_bomb({"walker": walker, "fuse": fuse, "reach": reach})

    def best_bomb(
        self, reach: int | None = None, *, walker: Cell | None = None, fuse: int | None = None
    ) -> BestBomb:
        """What one more bomb would hit from each empty cell.

        With a `walker`, the best places are those that it can go to, lay the bomb on and survive.
        The call's reach and fuse are the defaults.

        >>> gs.blast(["CEEEE"]).best_bomb(2, walker=(0, 1), fuse=9).best
        [(0, 1)]
        """
        cells, crates, best = self._run.best_bomb({"reach": reach, "walker": walker, "fuse": fuse})
        return BestBomb(self._layer(cells, "cells_hit"), self._layer(crates, "crates_hit"), best)

    def summary(self, at: int | None = None, *, escape: Cell | None = None) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return self._summary(at=at, escape=escape)

    def save(
        self,
        path: Path,
        *,
        at: int | None = None,
        escape: Cell | None = None,
        watch: bool = False,
        title: str | None = None,
    ) -> None:
        """Writes the first hits as a raster, or a `.png`, `.gif` or `.html` view.

        A view shows the state at tick `at`, and the way out from the cell `escape`. With `watch`,
        it shows the order in which the method works, a step a tick.
        """
        self._save("output", path, at=at, escape=escape, watch=watch, title=title)

    def save_nearest(self, path: Path) -> None:
        """Writes `nearest` as a raster."""
        self._save("nearest", path)

    def png(
        self,
        at: int | None = None,
        *,
        escape: Cell | None = None,
        watch: bool = False,
        title: str | None = None,
    ) -> bytes:
        """A picture of the first hits, or of the state at tick `at`."""
        view = {"at": at, "escape": escape, "watch": watch, "title": title}
        return self._run.get("output", "picture", view)

    def play(
        self,
        at: int | None = None,
        *,
        escape: Cell | None = None,
        watch: bool = False,
        title: str | None = None,
    ) -> None:
        """Plays the run in the terminal, paused at tick `at` if that is given."""
        view = {"at": at, "escape": escape, "watch": watch, "title": title}
        self._run.get("output", "play", view)


def blast(
    board: Grid | Mapping[str, Any],
    *,
    bombs: Sequence[Sequence[int | None]] | None = None,
    flames: Sequence[Sequence[int]] | None = None,
    blocked: Sequence[Cell] | None = None,
    method: Method | None = None,
    rules: str | None = None,
    fuse: int | None = None,
    reach: int | None = None,
    flame_ticks: int | None = None,
    crate_rule: Stop | None = None,
    bomb_rule: Stop | None = None,
    item_rule: ItemRule | None = None,
    chains: bool | None = None,
    order: Order | None = None,
    until: int | None = None,
    sources: Places | None = None,
    sources_xy: Points | None = None,
    sources_lonlat: Points | None = None,
    snap: int | None = None,
    barriers: Overlays | None = None,
    band: int | None = None,
    nodata: float | None = None,
    transform: Transform | None = None,
    crs: object = None,
    threads: int | None = None,
) -> BlastResult:
    """Sets off bombs, each of which sends a ray in four directions.

    Args:
        board: Rows of `E` or `.` (empty), `W` or `#` (wall), `C` (crate), `B` (bomb) and `I`
            (item); an array of those as 0 to 4; a scenario as a dictionary; or a file.
        bombs: More bombs, as (row, column), (row, column, fuse) or (row, column, fuse, reach).
        flames: Flames that already burn, as (row, column, ticks left).
        blocked: Cells that a walker cannot enter.
        method: How to count the safe cells of a bare board. 1 to 5 are "brute", "ranges", "dp",
            "bfs" and "functional", and "all" adds a comparison of every method to the summary.
        rules: The game, such as "classic" or "pommerman", which sets the rules below.
        fuse: The tick at which a bomb goes off, unless it has its own. By default 0.
        reach: The cells that a bomb covers each way, unless it has its own. By default all.
        flame_ticks: The ticks that a flame lasts.
        crate_rule, bomb_rule, item_rule: What a ray does at each of these.
        chains: Whether a bomb in flames goes off at once.
        order: What comes first in a tick, for an escape.
        until: The last tick to solve for.
        sources: More bombs again, as for `fire`. A start is added to `fuse`.
        barriers: Lines, polygons or masks whose cells become walls.
        snap, band, nodata, transform, crs, threads: As for `fire`.

    >>> gs.blast(["EEW", "EBE"]).safe_count
    1
    >>> gs.blast(["....."], bombs=[(0, 0, 2, 1), (0, 1, 9, 2)], rules="pommerman").first_hit
    array([[ 2,  2,  2,  2, -1]], dtype=int32)
    """
    options = keywords(locals(), "board")
    if isinstance(method, int):
        options["method"] = str(method)
    return BlastResult(options)
