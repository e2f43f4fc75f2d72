"""The time of day, crown fire, spotting and scores, from Python."""

import pickle
import shutil
from datetime import UTC, datetime, time

import gridspread as gs
import numpy as np
import pandas as pd
import pytest

VALLEY = "examples/wildfire/valley"
DRY = (6, 7, 8, 60, 90)
WEATHER = {"moisture": DRY, "weather": "examples/wildfire/august.wxs", "hourly_moisture": True}
CROWN = {"crown": True, "crown_method": "scott-reinhardt", "foliar_moisture": 80}
GROWTH = {"spotting": True, "spot_probability": 0.05, "spot_scale": 4, "seed": 3}
EVERYTHING = WEATHER | CROWN | GROWTH | {"start": "13:00", "burn_period": "14:00-20:00"}
FLAGS = (
    "--moisture 6,7,8,60,90 --weather examples/wildfire/august.wxs --hourly-moisture --crown "
    "--crown-method scott-reinhardt --foliar-moisture 80 --spotting --spot-probability 0.05 "
    "--spot-scale 4 --seed 3 --start 13:00 --burn-period 14:00-20:00"
)


def test_a_fire_is_the_commands(command, tmp_path):
    real = "examples/wildfire/observed.geojson"
    fire = gs.wildfire(VALLEY, (70, 40), until=300, observed=real, **EVERYTHING)
    files = ["--fire-type", tmp_path / "type.npy", "--agreement", tmp_path / "where.npy"]
    summary = command(
        f"wildfire {VALLEY} --from 70,40 --until 300 --observed {real} {FLAGS}", *files
    )
    assert fire.summary() == summary
    assert summary["spot_fires"] > 0 and 0 < summary["observed"]["sorensen"] < 1
    assert set(np.unique(fire.fire_type)) > {0, 1}
    np.testing.assert_array_equal(fire.fire_type, np.load(tmp_path / "type.npy"))
    np.testing.assert_array_equal(fire.agreement, np.load(tmp_path / "where.npy"))
    assert fire.area()[0]["time"] == "2025-08-10 14:00"


def test_a_study_is_the_commands_and_survives_a_pickle(command):
    study = gs.burn_probability(VALLEY, 6, until=200, client=False, **EVERYTHING)
    assert study.summary() == command(f"wildfire {VALLEY} --runs 6 --until 200 {FLAGS}")
    assert pickle.loads(pickle.dumps(study)).sizes() == study.sizes()
    with pytest.raises(gs.InputError, match="differ in crown fire"):
        gs.burn_probability(VALLEY, until=200, merge=study, **EVERYTHING | {"foliar_moisture": 90})


def test_a_start_may_be_any_kind_of_time():
    def rate(start):
        return gs.head_fire(VALLEY, start=start, **WEATHER, **CROWN).summary()["max_head_rate"]

    starts = [datetime(2025, 8, 10, 15, 0, 7, 9), time(15), np.datetime64("2025-08-10T15")]  # noqa: DTZ001
    assert {rate(start) for start in starts} == {rate("2025-08-10T15:00")} != {rate("05:00")}
    with pytest.raises(gs.UsageError, match="`start`: .* no time zone"):
        rate(datetime(2025, 8, 10, 15, tzinfo=UTC))


def test_weather_may_be_a_frame_with_dates_and_a_perimeter_a_mask():
    times = pd.date_range("2025-08-10 11:00", periods=3, freq="h")
    weather = pd.DataFrame({"time": times, "speed_mph": [30, 10, 10], "direction": 270})
    grass, options = np.full((30, 30), 1), {"cell_size": 30, "moisture": DRY, "until": 20}
    steady = gs.wildfire(grass, (15, 3), wind="10mph@270", **options)
    real = np.isfinite(steady.arrival)
    fire = gs.wildfire(grass, (15, 3), weather=weather, start="12:00", observed=real, **options)
    assert fire.summary()["observed"]["kappa"] == 1
    with pytest.raises(gs.UsageError, match="needs `observed=`"):
        steady.save_agreement("never.tif")


@pytest.mark.parametrize("folder", ["", "../grids/", "{root}/grids/", "{root}/list/below/"])
def test_a_pickle_carries_the_grids_of_an_atm(tmp_path, folder):
    folder, atm = folder.format(root=tmp_path), tmp_path / "list" / "w.atm"
    atm.parent.mkdir()
    grids = shutil.copytree("examples/wildfire/wind", atm.parent / folder, dirs_exist_ok=True)
    atm.write_text(f"8 10 1200 {folder}1200_vel.asc {folder}1200_ang.asc\n")
    head = gs.head_fire(VALLEY, moisture=DRY, weather=atm)
    packed = pickle.dumps(head)
    shutil.rmtree(grids.resolve())
    np.testing.assert_array_equal(pickle.loads(packed).intensity, head.intensity)
