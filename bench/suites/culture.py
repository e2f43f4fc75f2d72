"""Cultures: the judge's cases, the jump to hour 10^18, and a close race."""

from collections.abc import Iterator
from statistics import median

from harness import WORK, fastest, gridspread, program, require
from tables import Table, at_most, duration, speedup, targets


def judge(kind: str, description: str) -> list[str]:
    cases = WORK / f"culture-{kind}.txt"
    reference = fastest(3, lambda: program("culture", kind, cases))
    ours = fastest(5, lambda: gridspread("culture", cases), whole=True)
    require(ours.stdout == reference.json["answers"], f"the {kind} cases match the reference")
    job = f"culture, 50 judge cases of 50×50 at hour 300, {description}: whole command"
    return speedup(job, ours.wall_seconds, "hour by hour", reference.solve_seconds, 10)


def jump() -> list[str]:
    times = program("culture", "jump").json
    early, late = (median(column) for column in zip(*times, strict=True))
    ratios = [late / early for early, late in times]
    measured = f"{duration(late)}; at hour 300 {duration(early)}; worst ratio {max(ratios):.1f}×"
    job = f"culture, a full 50×50 dish at hour 10^18 against hour 300, median of {len(times)}"
    return at_most(job, measured, median(ratios), 3, "×")


def race() -> list[str]:
    dish = WORK / "culture-race.txt"
    dish.write_text(f"9 {'0 ' * 48}10\n")
    run = gridspread("culture", dish, "--json")
    require(run.json["winner"] == 9, "the faster vitality wins the race")
    births = run.json["alive"] + run.json["dead"]
    measured = f"{duration(run.wall_seconds)} for {births:,} births, to hour {run.json['at']:,}"
    job = "culture, `9`, 48 zeros and `10`, until it settles: peak memory"
    return at_most(job, measured, run.peak_bytes / 1e6, 20, " MB")


def run() -> Iterator[Table]:
    rows = [judge("full", "full dishes"), judge("sparse", "2% sown"), jump(), race()]
    yield targets("culture", rows)
