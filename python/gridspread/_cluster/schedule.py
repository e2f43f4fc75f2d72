"""Solves chunks, earliest first, until nothing on their rims improves."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import dask
import distributed
import numpy as np

from . import tasks
from .layout import Area, Chunk, Lines
from .problem import Problem
from .tasks import UNKNOWN, Array, Seeds


@contextmanager
def any_client() -> Iterator[Any]:
    """The current client or, without one, threads in this process."""
    try:
        client = distributed.get_client()
    except ValueError:
        client = None
    if client is not None:
        yield client
        return
    with distributed.Client(processes=False, dashboard_address=None, set_as_default=False) as own:
        yield own


def slots(client: Any) -> int:
    """How many tasks the cluster runs at once."""
    return max(1, sum(client.nthreads().values()))


class Border:
    """The least value known for each cell on the lines: its time or, given `times`, its label.

    A label is that of the first source to reach a cell by steps that take exactly the difference
    of their final times. So labels too only ever fall, but cannot start until the times are done.
    """

    def __init__(self, problem: Problem, times: Array | None = None) -> None:
        self.problem, self._layout, self._is_labels = problem, problem.layout, times is not None
        count = self._layout.slot_count
        self.best: Array = (
            np.full(count, np.inf) if times is None else np.full(count, UNKNOWN, "u4")
        )
        self._times = self.best if times is None else times
        #: How many solves it took.
        self.visits = 0

    def seeds(self, area: Area, lines: Lines) -> Seeds:
        cells, starts, labels = self.problem.sources(area)
        is_reached = np.isfinite(self._times[lines.slots])
        known = lines.slots[is_reached]
        return Seeds(
            np.concatenate([cells, lines.cells[is_reached]]),
            np.concatenate([starts, self._times[known]]),
            np.concatenate([labels, self.best[known]]) if self._is_labels else None,
        )

    def settle(self, client: Any) -> None:
        # What each rim held after its own chunk's last solve.
        solved = self.best.copy()
        waiting = self.problem.source_chunks()
        unlit = dict(waiting)
        running: dict[Any, Chunk] = {}
        edges: dict[Chunk, Any] = {}
        while waiting or running:
            for _ in range(slots(client) - len(running)):
                if (chunk := self._next(waiting, set(running.values()))) is not None:
                    del waiting[chunk]
                    unlit.pop(chunk, None)
                    running[self._submit(client, chunk, edges)] = chunk
            for future in distributed.wait(list(running), return_when="FIRST_COMPLETED").done:
                chunk = running.pop(future)
                self._absorb(chunk, future.result(), solved)
                for near in self._layout.around(chunk):
                    waiting.pop(near, None)
                    if (due := self._due(near, solved, unlit)) is not None:
                        waiting[near] = due
            wanted = set().union(*map(self._layout.around, [*waiting, *running.values()]))
            edges = {chunk: future for chunk, future in edges.items() if chunk in wanted}

    def _next(self, waiting: dict[Chunk, float], busy: set[Chunk]) -> Chunk | None:
        """The chunk that is due first. One beside a busy chunk would likely need solving again."""
        beside = set().union(*map(self._layout.around, busy))
        free = waiting.keys() - busy
        return min(free, key=lambda chunk: (chunk in beside, waiting[chunk], chunk), default=None)

    def _due(self, chunk: Chunk, solved: Array, unlit: dict[Chunk, float]) -> float | None:
        """The time of the earliest improvement that a chunk has yet to spread, if it has any."""
        rim = self._layout.rim(chunk).slots
        improved = self._times[rim[self.best[rim] < solved[rim]]]
        return float(improved.min()) if improved.size and chunk not in unlit else unlit.get(chunk)

    def _submit(self, client: Any, chunk: Chunk, edges: dict[Chunk, Any]) -> Any:
        problem, layout = self.problem, self._layout
        window, rim = layout.window(chunk), layout.rim(chunk)
        lines = layout.lines(window)
        rows, cols = layout.rows.pieces(chunk[0]), layout.cols.pieces(chunk[1])
        wanted = np.concatenate([lines.cells, layout.in_window(chunk, rim.cells)])
        seeds = self.seeds(window, lines)
        visit = tasks.Visit(problem.job, problem.origin(window), rows, cols, seeds, wanted)
        around = sorted(layout.around(chunk))
        unread = [near for near in around if near not in edges]
        cut = dask.delayed(partial(tasks.edges_of, layout.margin))
        edges.update(
            zip(unread, client.compute([cut(*problem.read(c)) for c in unread]), strict=True)
        )
        self.visits += 1
        run = dask.delayed(visit.run, name="visit", traverse=False)
        return client.compute(run({near: edges[near] for near in around}, *problem.read(chunk)))

    def _absorb(self, chunk: Chunk, found: Array, solved: Array) -> None:
        lines = self._layout.lines(self._layout.window(chunk))
        np.minimum.at(self.best, lines.slots, found[: len(lines.slots)])
        solved[self._layout.rim(chunk).slots] = found[len(lines.slots) :]
