"""A cost solver that is kept from one turn of a game to the next."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import UsageError, warn
from ._inputs import as_array, numbers
from ._keywords import keywords
from ._places import points
from ._types import Cell, Grid, Points


class CostSolver:
    """Keeps a small map, so that its cells can be changed and it can be solved again at once.

    Cells are one unit wide, and the costs are those of `cost_distance`, bit for bit. It serves one
    thread at a time.

    Args:
        costs: As for `cost_distance`. They are copied.
        neighbours: 4 or 8.
        no_squeeze, no_corner_cut, nodata: As for `cost_distance`.

    >>> solver = gs.CostSolver(["...", "..."], neighbours=4)
    >>> solver.set((0, 1), None)
    >>> solver.solve((0, 0))
    array([[ 0., inf,  4.],
           [ 1.,  2.,  3.]])
    >>> solver.step((0, 2))
    (1, 2)
    """

    def __init__(
        self,
        costs: Grid,
        *,
        neighbours: int = 8,
        no_squeeze: bool = False,
        no_corner_cut: bool = False,
        nodata: float | None = None,
    ) -> None:
        given = {name: value for name, value in locals().items() if name != "self"}
        self._core = _core.Solver(keywords(given, "costs"))
        warn(self._core.warnings)

    def set(self, cell: Cell, cost: float | None) -> None:
        """Changes a cell's cost. None, NaN and infinity close it."""
        self._core.set(cell, cost)

    def solve(
        self,
        sources: Points | None = None,
        *,
        start_values: ArrayLike | None = None,
        until: float | None = None,
        out: NDArray[np.float64] | None = None,
    ) -> NDArray[np.float64]:
        """The least cost of reaching each cell. Infinity is never.

        Args:
            sources: A cell as (row, column) or (row, column, start), or a list of them.
            start_values: In place of sources, an array with a start in each cell that is finite.
            until: Leaves unreached the cells that cost more.
            out: The array to fill and return, so that none is allocated.
        """
        if (sources is None) == (start_values is None):
            raise UsageError("give either `sources` or `start_values`")
        if start_values is None:
            self._core.solve(points(sources, "sources"), until)
        else:
            starts = as_array(start_values, "`start_values`")
            if starts.ndim != 2:
                raise UsageError("`start_values`: expected an array of rows and columns")
            self._core.solve_from(numbers(starts, "`start_values`"), until)
        out = np.empty(self._core.shape()) if out is None else out
        self._core.read(out)
        return out

    def step(self, cell: Cell) -> Cell | None:
        """The next cell on the way to the last solve's sources; None at one, or with no way."""
        return self._core.step(cell)

    def route(
        self, source: Cell, target: Cell, *, until: float | None = None
    ) -> tuple[list[Cell], float] | None:
        """The cells of a least-cost route and its cost, or None if there is none within `until`.

        It searches toward the target, and leaves the last solve as it was.

        >>> gs.CostSolver([[1, 1, 3]]).route((0, 0), (0, 2))
        ([(0, 0), (0, 1), (0, 2)], 3.0)
        """
        return self._core.route(source, target, until)
