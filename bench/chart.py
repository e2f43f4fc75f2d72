"""A bar chart of times, for the README."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from pathlib import Path

from tables import figure

WIDTH, LEFT, RIGHT, TOP, ROW = 720, 200, 70, 44, 28
OURS, THEIRS = "#c2410c", "#94a3b8"


@dataclass(frozen=True)
class Chart:
    """It is written to gallery/NAME.svg."""

    name: str
    title: str
    #: Nanoseconds a cell, for us and for the peers.
    ours: Mapping[str, float]
    theirs: Mapping[str, float]

    def markdown(self) -> str:
        return f"![{self.title}](gallery/{self.name}.svg)"

    def write_into(self, docs: Path) -> None:
        (docs / "gallery" / f"{self.name}.svg").write_text(self.svg(), "utf-8")

    def svg(self) -> str:
        bars = sorted({**self.ours, **self.theirs}.items(), key=lambda bar: bar[1])
        scale, height = (WIDTH - LEFT - RIGHT) / bars[-1][1], TOP + ROW * len(bars) + 12
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img"',
            f' width="{WIDTH}" font-family="sans-serif" font-size="14" fill="#1e293b">',
            f"<title>{escape(self.title)}</title>",
            '<rect width="100%" height="100%" fill="white"/>',
            f'<text x="12" y="26" font-weight="bold">{escape(self.title)}</text>',
        ]
        for index, (name, time) in enumerate(bars):
            y, length = TOP + ROW * index, time * scale
            colour = OURS if name in self.ours else THEIRS
            parts += [
                f'<text x="{LEFT - 8}" y="{y + 15}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="{LEFT}" y="{y}" width="{length:.1f}" height="20" fill="{colour}"/>',
                f'<text x="{LEFT + length + 6:.1f}" y="{y + 15}">{figure(time)} ns</text>',
            ]
        return "\n".join([*parts, "</svg>\n"])
