"""Pickling, pictures, threads and Ctrl-C."""

import pickle
import shutil
import signal
import threading

import gridspread as gs
import numpy as np
import pytest

FUEL = np.ones((20, 20), np.int16)
DRY = {"cell_size": 30, "moisture": (6, 7, 8, 60, 90)}
RESULTS = {
    "fire": lambda: gs.fire(["12", "#3"]),
    "cost": lambda: gs.cost_distance(FUEL, [(0, 0), (9, 9)], targets=(5, 19), weights=FUEL),
    "wildfire": lambda: gs.wildfire(FUEL, (9, 9), until=60, **DRY),
    "head fire": lambda: gs.head_fire(FUEL, **DRY),
    "study": lambda: gs.burn_probability(FUEL, 9, until=60, client=False, **DRY),
    "blast": lambda: gs.blast(["BEE", "WEW"], fuse=3),
    "culture": lambda: gs.culture([[1, 2]], 9),
}


@pytest.mark.parametrize("model", RESULTS)
def test_a_result_pickles_prints_and_shows(model):
    result = RESULTS[model]()
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(result))))
    timings = {key: 0 for key in result.summary() if key.endswith("_seconds")}
    assert copy.summary() | timings == result.summary() | timings
    assert str(copy) == str(result) != repr(result)
    assert copy._repr_png_() == result._repr_png_()
    assert result._repr_png_().startswith(b"\x89PNG")


def test_a_pickle_carries_its_arrivals_and_its_files(tmp_path):
    folder = shutil.copytree("examples/cost", tmp_path / "cost")
    result = gs.cost_distance(folder / "elevation.asc", folder / "clinics.csv", walk="tobler")
    pickled = pickle.dumps(result)
    shutil.rmtree(folder)
    copy = pickle.loads(pickled)
    np.testing.assert_array_equal(copy.arrival, result.arrival)
    assert "_run" not in vars(copy)
    assert copy.isochrones([30]) == result.isochrones([30])
    with pytest.raises(gs.InputError, match="has changed or gone"):
        pickle.dumps(result)


def test_errors_pickle():
    with pytest.raises(gs.UsageError) as caught:
        gs.fire([[1]], neighbours=5)
    assert pickle.loads(pickle.dumps(caught.value)).args == caught.value.args


def test_ctrl_c_from_another_thread_stops_a_solve_that_would_take_very_long():
    # The other thread can run only if the solve has let go of the interpreter.
    interrupt = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    try:
        interrupt.start()
        with pytest.raises(KeyboardInterrupt):
            gs.burn_probability(FUEL, 10**7, until=6000, client=False, **DRY)
    finally:
        interrupt.cancel()
