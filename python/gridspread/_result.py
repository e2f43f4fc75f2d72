"""What every result has."""

import json
from abc import abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

from numpy.typing import NDArray

from . import _core
from ._call import Call
from ._errors import warn
from ._inputs import Raster
from ._types import Layer, Options, Path
from ._xarray import Frame

#: The arguments whose arrays a solved run still reads.
_BORROWED = {"field", "costs", "landscape", "dem", "weights", "start_values"}

Run = TypeVar("Run", bound=_core.Run, covariant=True)


class Result(Generic[Run]):
    """A solved model. `print` gives the summary that the command prints."""

    _solver: ClassVar[Callable[..., Any]]
    #: The name of the model's first argument.
    _input: ClassVar[str]
    #: What a pickle always carries. For anything else, the copy solves again on first need.
    _carried: ClassVar[tuple[str, ...]]

    def __init__(self, options: Options) -> None:
        self._call = Call(options)
        self._frame = frame_of(options[self._input])
        self.__dict__["_run"] = type(self)._solver(options)
        warn(self._run.warnings())

    @cached_property
    def _run(self) -> Run:
        run: Run = type(self)._solver(self._call.options)
        return run

    @property
    def _checked(self) -> Run:
        """The run, for a query that reads the input again."""
        self._call.check_arrays(_BORROWED)
        return self._run

    def _layer(self, cells: NDArray[Any], name: str) -> Layer:
        # Read-only, since the same array answers every later request.
        cells.flags.writeable = False
        return self._frame.label(cells, name) if self._frame else cells

    def _raster(self, option: str, name: str = "") -> Layer:
        return self._layer(self._checked.get(option, "raster", {}), name or option)

    def _save(self, option: str, path: Path, **query: Any) -> None:
        self._checked.save(option, path, query)

    def _summary(self, **options: Any) -> dict[str, Any]:
        summary: dict[str, Any] = json.loads(self._checked.summary(options, json=True))
        return summary

    @abstractmethod
    def png(self) -> bytes:
        """A picture of the result."""

    def _repr_png_(self) -> bytes | None:
        return self.png()

    def __str__(self) -> str:
        return self._checked.summary({}, json=False).rstrip()

    def __repr__(self) -> str:
        return f"<gridspread.{type(self).__name__}>"

    def __getstate__(self) -> dict[str, Any]:
        for name in self._carried:
            getattr(self, name)
        return {key: value for key, value in vars(self).items() if key not in ("_run", "_traced")}


def steps(run: _core.Stepped, **query: Any) -> Iterator[list[str]]:
    return (run.text(query, step) for step in range(run.step_count(query)))


def frame_of(given: object) -> Frame | None:
    return given.frame if isinstance(given, Raster) else None
