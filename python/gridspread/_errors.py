"""What the package raises, besides `OSError`."""

import os
import sys
import warnings
from collections.abc import Iterable


class UsageError(ValueError):
    """The arguments make no sense, whatever the input holds."""


class InputError(ValueError):
    """The input cannot be used."""


class InputWarning(UserWarning):
    """Something was assumed about the input, or a part of it was left out."""


# Tracebacks and pickles then name them as users do.
UsageError.__module__ = InputError.__module__ = InputWarning.__module__ = "gridspread"


def warn(messages: Iterable[str]) -> None:
    """Warns at the line that called into the package."""
    for message in messages:
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_code.co_filename.startswith(os.path.dirname(__file__)):
            frame, level = frame.f_back, level + 1
        warnings.warn(message, InputWarning, stacklevel=level)
