"""What a suite reports, and how it gets into the docs."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Table:
    """It goes between `<!-- table: NAME -->` and `<!-- end -->`, in whichever page has them."""

    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def markdown(self) -> str:
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)

    def write_into(self, docs: Path) -> None:
        place = re.compile(rf"(<!-- table: {re.escape(self.name)} -->\n).*?(<!-- end -->)", re.S)
        for page in [*docs.glob("*.md"), docs.parent / "README.md"]:
            text, found = place.subn(
                lambda match: f"{match[1]}{self.markdown()}\n{match[2]}", page.read_text("utf-8")
            )
            if found:
                page.write_text(text, "utf-8")
                return
        raise SystemExit(f"no page in {docs} has a place for the table {self.name}")


def targets(name: str, rows: Sequence[Sequence[str]]) -> Table:
    """A table of rows from `speedup`, `at_most` and `at_least`."""
    return Table(name, ["job", "measured", "result", "target", "met"], rows)


def speedup(
    job: str, ours: float, peer: str, theirs: float, target: float, cells: int | None = None
) -> list[str]:
    """A row for two times in seconds, shown for each cell if `cells` is given."""
    count, each = (cells, " a cell") if cells else (1, "")
    measured = f"{duration(ours / count)}{each}; {peer} {duration(theirs / count)}"
    return at_least(job, measured, theirs / ours, target, "×")


def at_least(job: str, measured: str, result: float, target: float, unit: str) -> list[str]:
    met = "yes" if result >= target else "**no**"
    return [job, measured, f"{figure(result)}{unit}", f"≥ {target:g}{unit}", met]


def at_most(job: str, measured: str, result: float, target: float, unit: str) -> list[str]:
    met = "yes" if result <= target else "**no**"
    return [job, measured, f"{figure(result)}{unit}", f"≤ {target:g}{unit}", met]


def figure(number: float) -> str:
    """Three significant digits, or every whole digit."""
    if abs(number) < 1e-3:
        return f"{number:.2g}"
    return f"{number:,.{max(0, 2 - math.floor(math.log10(abs(number))))}f}"


def duration(seconds: float) -> str:
    for scale, unit in [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")]:
        if seconds >= scale:
            return f"{figure(seconds / scale)} {unit}"
    return f"{figure(seconds * 1e9)} ns"
