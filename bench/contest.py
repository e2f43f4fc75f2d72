"""What the fire and cost suites share: one workload, solved by the command and by each peer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from harness import WORK, Argument, Run, gridspread, require, script
from peers.grid import PEERS
from tables import Table, at_least, at_most, duration, figure, speedup
from workloads import Array, Workload

ROUNDS = 3


def solve(model: str, workload: Workload, *flags: Argument, threads: int = 1) -> Run:
    source = workload.source_flag
    return gridspread(model, workload.path, source, "--json", "--threads", threads, *flags)


def arrivals(model: str, workload: Workload, *flags: Argument) -> Array:
    solve(model, workload, *flags, "-o", WORK / "ours.npy")
    times: Array = np.load(WORK / "ours.npy")
    return times


def quickest(runs: Sequence[Run]) -> Run:
    return min(runs, key=lambda run: run.solve_seconds)


def require_close(ours: Array, theirs: Array, relative: float, claim: str) -> None:
    require(np.allclose(ours, theirs, rtol=relative, atol=0), claim)


@dataclass(frozen=True)
class Contest:
    job: str
    cells: int
    ours: Run
    peers: dict[str, Run]
    #: Ours again, with other flags.
    variants: dict[str, Run]

    @property
    def fastest_peer(self) -> tuple[str, float]:
        name, run = min(self.peers.items(), key=lambda peer: peer[1].solve_seconds)
        return name, run.solve_seconds

    def against_fastest(self, target: float, variant: str = "") -> list[str]:
        job, ours = (
            (f"{self.job}, {variant}", self.variants[variant]) if variant else (self.job, self.ours)
        )
        return speedup(job, ours.solve_seconds, *self.fastest_peer, target, self.cells)

    def against_each(self) -> list[str]:
        def costs(run: Run, peak: int) -> str:
            return f"{figure(run.solve_seconds / self.cells * 1e9)} ns, {peak / self.cells:.0f} B"

        def peer(run: Run) -> str:
            ratio = figure(run.solve_seconds / self.ours.solve_seconds)
            return f"{costs(run, run.json['peak_bytes'])}, {ratio}×"

        return [self.job, costs(self.ours, self.ours.peak_bytes), *map(peer, self.peers.values())]


def contest(
    job: str,
    model: str,
    workload: Workload,
    ours: Callable[..., Run],
    expected: Array,
    variants: Mapping[str, Sequence[str]] | None = None,
) -> Contest:
    """Checks each peer's answer. The rounds alternate, so that a busy spell hits all alike.

    `variants` has further flags for `ours`. They take turns to go first.
    """
    every = {"": [], **(variants or {})}
    own: dict[str, list[Run]] = {name: [] for name in every}
    answer = WORK / "theirs.npy"
    others: dict[str, list[Run]] = {name: [] for name in PEERS[model]}
    for turn in range(ROUNDS):
        for name in np.roll(list(every), turn):
            own[name].append(ours(*every[name]))
        for name, runs in others.items():
            runs.append(
                script("peers/grid.py", model, name, workload.path, *workload.source, answer)
            )
            theirs = np.load(answer)
            relative = 0 if model == "fire" else 1e-12 if theirs.dtype == np.float64 else 1e-6
            require_close(expected, theirs, relative, f"{name} agrees on {job}")

    peers, mine = ({name: quickest(runs) for name, runs in it.items()} for it in (others, own))
    return Contest(job, workload.cells, mine.pop(""), peers, mine)


def peer_table(model: str, contests: Sequence[Contest]) -> Table:
    header = ["job", "gridspread", *PEERS[model]]
    return Table(f"{model}-peers", header, [each.against_each() for each in contests])


def at_scale(
    job: str, model: str, workload: Workload, most_bytes: int
) -> tuple[Run, list[list[str]]]:
    """The quickest run on one thread, and rows for its memory and for a second thread."""
    turns = [[solve(model, workload, threads=n) for n in (1, 2)] for _ in range(ROUNDS + 1)]
    one, two = map(quickest, zip(*turns, strict=True))
    require(one.json["reached"] == two.json["reached"], f"two threads agree on {job}")
    peak = max(one.peak_bytes, two.peak_bytes)
    times = f"{duration(two.solve_seconds)}; one thread {duration(one.solve_seconds)}"
    each = peak / workload.cells
    return one, [
        at_most(f"{job}, whole process", f"{figure(peak / 1e6)} MB", each, most_bytes, " B a cell"),
        at_least(f"{job}, two threads", times, one.solve_seconds / two.solve_seconds, 1.6, "×"),
    ]
