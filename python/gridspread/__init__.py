"""Exact, fast solvers for things that spread across a grid.

Each model is one function. It solves once, and gives a result that answers for any time.
Cells are (row, column) from 0 at the top left.

>>> import gridspread as gs
>>> gs.fire(["111", "211", "311"]).text(2)
['..*', '**1', '311']
>>> gs.cost_distance([[1, 1, 3]], sources=[(0, 0)]).arrival
array([[0., 1., 3.]])
>>> gs.blast(["EEW", "EBE"]).safe_count
1
>>> gs.culture([[1, 1], [0, 2]], hours=10).alive
22
"""

import warnings as _warnings

from . import _core
from ._batch import MOVES, BlastBatchResult, blast_batch
from ._blast import BestBomb, BlastResult, Detonation, Escape, blast
from ._cost import cost_distance
from ._cost_result import CostResult, Route
from ._culture import CultureResult, culture, culture_cases
from ._errors import InputError, InputWarning, UsageError
from ._evacuation import EvacuationResult
from ._fire import fire
from ._inputs import by_field
from ._live import LiveServer, live
from ._practice import CheckResult, check, generate
from ._probability import BurnProbabilityResult, burn_probability
from ._solver import CostSolver
from ._spread import FireResult
from ._wildfire import HeadFireResult, WildfireResult, head_fire, wildfire

__version__ = _core.VERSION

__all__ = [
    "MOVES",
    "BestBomb",
    "BlastBatchResult",
    "BlastResult",
    "BurnProbabilityResult",
    "CheckResult",
    "CostResult",
    "CostSolver",
    "CultureResult",
    "Detonation",
    "Escape",
    "EvacuationResult",
    "FireResult",
    "HeadFireResult",
    "InputError",
    "InputWarning",
    "LiveServer",
    "Route",
    "UsageError",
    "WildfireResult",
    "blast",
    "blast_batch",
    "burn_probability",
    "by_field",
    "check",
    "cost_distance",
    "culture",
    "culture_cases",
    "fire",
    "generate",
    "head_fire",
    "live",
    "wildfire",
]

if _core.DEBUG:
    _warnings.warn("this is a slow debug build of gridspread", RuntimeWarning, stacklevel=2)
