"""A call's options, kept so that its result can be pickled and can notice a changed input."""

import os
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from . import _core
from ._errors import InputError
from ._inputs import File, Packed, Raster
from ._types import Options


def _pack(path: Path, selector: str) -> Packed:
    if path.is_dir():
        path = path.resolve()
        files = [file for file in path.rglob("*") if file.is_file()]
    else:
        # Sidecars lie beside a link, not beside what it leads to.
        files = [path, *_core.parts_of(path)]
    # A list of wind grids may name them by their whole paths, anywhere.
    names = (f.relative_to(path.parent) if f.is_relative_to(path.parent) else f for f in files)
    contents = {name.as_posix(): f.read_bytes() for name, f in zip(names, files, strict=True)}
    return Packed(path.name, contents, selector)


class Call:
    def __init__(self, options: Options) -> None:
        self.options = options
        self._folder = os.getcwd() if any(_each(options, File)) else ""
        self._marks = [(key, it, self._mark(it)) for key, it in _each(options, File, Raster)]

    def _mark(self, given: File | Raster) -> object:
        """Something that changes when the input does."""
        if isinstance(given, Raster):
            return [_core.checksum(band.reshape(-1).view(np.uint8)) for band in given.bands]
        try:
            status = os.stat(os.path.join(self._folder, given.path))
        except (OSError, ValueError):
            return None
        return status.st_size, status.st_mtime_ns

    def check_arrays(self, arguments: Collection[str]) -> None:
        """Refuses to go on if an array that was passed as one of `arguments` has changed."""
        for key, given, mark in self._marks:
            if key in arguments and isinstance(given, Raster) and self._mark(given) != mark:
                raise InputError(
                    f"`{key}` has been written to since the solve, and this needs it as it was; "
                    "solve again, or pass a copy"
                )

    def portable(self) -> Options:
        """The options, with the contents of each file in place of its path."""
        self.check_arrays(self.options)
        for key, given, mark in self._marks:
            if isinstance(given, File) and self._mark(given) != mark:
                raise InputError(f"`{key}`: {given.path} has changed or gone since the solve")
        return _swap(self.options, File, lambda f: _pack(Path(self._folder, f.path), f.selector))

    def __reduce__(self) -> tuple[Any, ...]:
        return Call, (self.portable(),)


def _each(options: Options, *kinds: type) -> Iterator[tuple[str, Any]]:
    for key, value in options.items():
        for item in value if type(value) is list else (value,):
            if type(item) in kinds:
                yield key, item


def _swap(options: Options, kind: type, convert: Callable[[Any], object]) -> Options:
    def swapped(value: object) -> object:
        if isinstance(value, list):
            return list(map(swapped, value))
        return convert(value) if isinstance(value, kind) else value

    return {key: swapped(value) for key, value in options.items()}
