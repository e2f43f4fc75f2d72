"""Seeded grids. Fire's are bytes with 0 for a barrier; cost's are float32 with infinity."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from harness import WORK

Array = NDArray[Any]


def digits(side: int) -> Array:
    return np.random.default_rng(1).integers(1, 10, (side, side), dtype=np.uint8)


def _passages(side: int) -> Array:
    """A perfect maze, dug by a depth-first walk."""
    shuffle = random.Random(2)
    is_open = bytearray(side * side)
    is_open[0] = 1
    trail = [(0, 0)]
    while trail:
        row, col = trail[-1]
        rooms = [(row - 2, col), (row + 2, col), (row, col - 2), (row, col + 2)]
        rooms = [(r, c) for r, c in rooms if 0 <= r < side > c >= 0 and not is_open[r * side + c]]
        if rooms:
            r, c = shuffle.choice(rooms)
            is_open[r * side + c] = is_open[(r + row) // 2 * side + (c + col) // 2] = 1
            trail.append((r, c))
        else:
            trail.pop()
    return np.frombuffer(is_open, dtype=bool).reshape(side, side)


def digit_maze(side: int) -> Array:
    return np.where(_passages(side), digits(side), 0)


def digit_spiral(side: int) -> Array:
    """One passage that winds from the rim to the centre."""
    is_open = np.zeros((side, side), dtype=bool)
    for low in range(0, side // 2, 2):
        high = side - 1 - low
        is_open[low, max(low - 2, 0) : high + 1] = is_open[high, low : high + 1] = True
        is_open[low : high + 1, high] = is_open[low + 2 : high + 1, low] = True
    return np.where(is_open, digits(side), 0)


def digit_barriers(side: int) -> Array:
    return np.where(np.random.default_rng(3).random((side, side)) < 0.4, 0, digits(side))


def _smooth(side: int) -> Array:
    """Hills about 64 cells across, from 1 to 10."""
    knots = np.random.default_rng(4).random((side // 64 + 2,) * 2)
    place = np.arange(side) / 64
    knot, share = place.astype(int), (0.5 - np.cos(np.pi * (place % 1)) / 2).astype(np.float32)
    wide = (1 + 9 * (knots[:, knot] * (1 - share) + knots[:, knot + 1] * share)).astype(np.float32)
    field: Array = wide[knot] * (1 - share[:, None])
    field += wide[knot + 1] * share[:, None]
    return field


def terrain(side: int) -> Array:
    field = _smooth(side)
    field[np.random.default_rng(5).random((side, side), dtype=np.float32) < 0.05] = np.inf
    return field


def hills(side: int) -> Array:
    """Heights for the terrain, from 0 to 300 m."""
    heights: Array = (_smooth(side) - 1) * np.float32(300 / 9)
    return heights


def roads(side: int) -> Array:
    """Terrain under a net of wandering one-cell roads, 50 times cheaper, about 64 cells apart."""
    rng, field, along = np.random.default_rng(6), terrain(side), np.arange(side)
    ground = _smooth(side)
    for index, start in enumerate(rng.integers(0, side, side // 32)):
        across = np.clip(start + np.cumsum(rng.integers(-1, 2, side)), 0, side - 1)
        cells = (along, across) if index % 2 else (across, along)
        field[cells] = ground[cells] / 50
    return field


def wild(side: int) -> Array:
    return (10 ** np.random.default_rng(7).uniform(-3, 3, (side, side))).astype(np.float32)


def maze(side: int) -> Array:
    return np.where(_passages(side), np.float32(1), np.float32(np.inf))


@dataclass(frozen=True)
class Workload:
    name: str
    path: Path
    cells: int
    source: tuple[int, int]

    @property
    def source_flag(self) -> str:
        return f"--from={self.source[0]},{self.source[1]}"


def _source(grid: Array) -> tuple[int, int]:
    """The cell nearest the centre, within the largest region of open cells that share sides."""
    regions, _ = ndimage.label((grid > 0) & np.isfinite(grid))
    sizes = np.zeros(regions.max() + 1, dtype=np.int64)
    for rows in np.array_split(regions, 64):
        sizes += np.bincount(rows.ravel(), minlength=sizes.size)
    centre, radius = np.array(grid.shape) // 2, 16
    while True:
        top, left = corner = np.maximum(centre - radius, 0)
        near = regions[top : top + 2 * radius, left : left + 2 * radius] == 1 + sizes[1:].argmax()
        if (cells := np.argwhere(near) + corner).size:
            row, col = cells[((cells - centre) ** 2).sum(axis=1).argmin()]
            return int(row), int(col)
        radius *= 2


def saved(name: str, make: Callable[[], Array]) -> Workload:
    """Makes a grid and finds its source, unless an earlier run has left them."""
    path, source = WORK / f"{name}.npy", WORK / f"{name}.source"
    if not source.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        grid = make()
        np.save(path, grid)
        source.write_text(" ".join(map(str, _source(grid))))
    row, col = map(int, source.read_text().split())
    return Workload(name, path, np.load(path, mmap_mode="r").size, (row, col))


def square(make: Callable[[int], Array], side: int) -> Workload:
    return saved(f"{make.__name__}-{side}", lambda: make(side))
