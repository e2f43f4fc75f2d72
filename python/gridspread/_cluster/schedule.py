"""Solves chunks, earliest first, until nothing on their rims improves."""

import os
import sys
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import lru_cache, partial
from typing import Any

import dask
import numpy as np

from . import tasks
from .layout import Area, Chunk, Lines
from .problem import Problem
from .tasks import UNKNOWN, Array, Seeds

#: Each chunk that is being solved has a thread here that waits for it.
_MOST_AT_ONCE = 512
#: For each thread, how much Dask may hold of chunks that were read for their margins.
_SPARE_BYTES = 160_000_000


def current_client() -> Any:
    """The client that Dask would use, or None if it would use threads in this process."""
    try:
        return sys.modules["distributed"].Client.current()
    except (KeyError, ValueError):
        return None


def slots(client: Any) -> int:
    """How many tasks can run at once."""
    count = sum(client.nthreads().values()) if client else os.cpu_count()
    return min(count or 1, _MOST_AT_ONCE)


class Border:
    """The least value known for each cell on the lines: its time or, given `times`, its label.

    A label is that of the first source to reach a cell by steps that take exactly the difference
    of their final times. So labels too only ever fall, but cannot start until the times are done.
    """

    def __init__(self, problem: Problem, times: Array | None = None) -> None:
        self.problem, self._is_labels = problem, times is not None
        nothing = np.uint32(UNKNOWN) if self._is_labels else np.inf
        self.best: Array = np.full(problem.layout.slot_count, nothing)
        self.times = self.best if times is None else times
        #: How many solves it took.
        self.visits = 0

    def seeds(self, area: Area, lines: Lines) -> Seeds:
        cells, starts, points, labels = self.problem.sources(area)
        is_reached = np.isfinite(self.times[lines.slots])
        known = lines.slots[is_reached]
        return Seeds(
            np.concatenate([cells, lines.cells[is_reached]]),
            np.concatenate([starts, self.times[known]]),
            np.pad(points, (0, len(known))),
            np.concatenate([labels, self.best[known]]) if self._is_labels else None,
        )

    def settle(self) -> None:
        _Schedule(self).run()


class _Schedule:
    def __init__(self, border: Border) -> None:
        self.border, self.problem, self.layout = border, border.problem, border.problem.layout
        self.client, self.rim = current_client(), lru_cache(256)(self.layout.rim)
        #: What each rim held after its own chunk's last solve.
        self.solved = border.best.copy()
        #: The chunks whose own sources have yet to spread.
        self.unlit = self.problem.source_chunks()
        #: For each chunk that needs a solve, the time of the earliest improvement in it.
        self.waiting = dict(self.unlit)
        self.running: dict[Future[Array], Chunk] = {}
        #: The margins of the chunks around the front, which Dask holds.
        self.edges: dict[Chunk, Any] = {}
        #: Some of those chunks whole, until their first solve, which then need not read them.
        self.spare: dict[Chunk, Any] = {}
        self.most_spare = slots(self.client) * _SPARE_BYTES // self.problem.chunk_bytes

    def run(self) -> None:
        threads = ThreadPoolExecutor(_MOST_AT_ONCE)
        try:
            while self.waiting or self.running:
                for _ in range(slots(self.client) - len(self.running)):
                    if (chunk := self._take_next()) is None:
                        break
                    compute = partial(self._visit(chunk).compute, scheduler=self.client)
                    self.running[threads.submit(compute)] = chunk
                for future in wait(self.running, return_when=FIRST_COMPLETED).done:
                    self._absorb(self.running.pop(future), future.result())
                wanted = self._around(*self.waiting, *self.running.values())
                self.edges = {chunk: self.edges[chunk] for chunk in self.edges.keys() & wanted}
                self.spare = {chunk: self.spare[chunk] for chunk in self.spare.keys() & wanted}
        finally:
            # Ctrl-C must not wait for a cluster that has stalled.
            threads.shutdown(wait=False)

    def _around(self, *chunks: Chunk) -> set[Chunk]:
        return set().union(*map(self.layout.around, chunks))

    def _take_next(self) -> Chunk | None:
        """The chunk that is due first. One beside a busy chunk would likely need solving again."""
        busy = set(self.running.values())
        beside, free = self._around(*busy), self.waiting.keys() - busy
        if not free:
            return None
        chunk = min(free, key=lambda chunk: (chunk in beside, self.waiting[chunk], chunk))
        del self.waiting[chunk]
        self.unlit.pop(chunk, None)
        return chunk

    def _visit(self, chunk: Chunk) -> Any:
        """A task that gives the values on the lines of a chunk's window, and then on its rim."""
        problem, layout, around = self.problem, self.layout, self._around(chunk)
        self._read_edges(sorted(around - self.edges.keys()))
        window = layout.window(chunk)
        lines = layout.lines(window)
        visit = tasks.Visit(
            problem.job,
            problem.origin(window),
            layout.rows.pieces(chunk[0]),
            layout.cols.pieces(chunk[1]),
            self.border.seeds(window, lines),
            np.concatenate([lines.cells, layout.in_window(chunk, self.rim(chunk).cells)]),
        )
        self.border.visits += 1
        edges = [self.edges[near] for near in around]
        layers = self.spare.pop(chunk, None) or problem.read(chunk)
        return dask.delayed(partial(visit.run, list(around)))(edges, *layers)

    def _read_edges(self, chunks: list[Chunk]) -> None:
        cut = dask.delayed(partial(tasks.edges_of, self.layout.margin))
        layers = [self.problem.read(chunk) for chunk in chunks]
        kept = layers[: self.most_spare - len(self.spare)]
        edges, kept = dask.persist([cut(*own) for own in layers], kept, scheduler=self.client)
        self.edges.update(zip(chunks, edges, strict=True))
        self.spare.update(zip(chunks, kept, strict=False))

    def _absorb(self, chunk: Chunk, found: Array) -> None:
        best, places = self.border.best, self.layout.lines(self.layout.window(chunk)).slots
        np.minimum.at(best, places, found[: len(places)])
        self.solved[self.rim(chunk).slots] = found[len(places) :]
        for near in self._around(chunk) - self.unlit.keys():
            rim = self.rim(near).slots
            improved = self.border.times[rim[best[rim] < self.solved[rim]]]
            if improved.size:
                self.waiting[near] = float(improved.min())
            else:
                self.waiting.pop(near, None)
