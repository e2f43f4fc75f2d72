"""The package does all that the command does, with the same answers and the same files."""

import inspect
import json
import re
import subprocess
import sys

import gridspread as gs
import numpy as np
import pytest

VALLEY = "examples/wildfire/valley"
DRY = (6, 7, 8, 60, 90)


@pytest.fixture
def same_files(command, tmp_path):
    """Runs a command that writes each file, and checks that each method writes the same bytes."""

    def check(line, *outputs):
        flags = [part for flag, name, _ in outputs for part in (flag, tmp_path / name)]
        summary = command(line, *flags)
        (tmp_path / "python").mkdir()
        for _, name, save in outputs:
            save(tmp_path / "python" / name)
            assert (tmp_path / "python" / name).read_bytes() == (tmp_path / name).read_bytes(), name
        return summary

    return check


def each_format(save, extensions="tif asc npy csv png gif html"):
    return [("-o", f"out.{extension}", save) for extension in extensions.split()]


def test_fire(same_files, tmp_path):
    fire = gs.fire("examples/fire/walls.txt", [(0, 0), (4, 0, 2.5)], neighbours=8)
    assert fire.summary() == same_files(
        "fire examples/fire/walls.txt --from 0,0 --from 4,0@2.5 --neighbours 8",
        *each_format(fire.save, "tif asc npy csv png gif html geojson"),
        ("--nearest", "nearest.tif", fire.save_nearest),
    )
    np.testing.assert_array_equal(fire.arrival, np.load(tmp_path / "out.npy"))
    assert fire.isochrones() == json.loads((tmp_path / "out.geojson").read_text())
    assert fire._repr_png_() == (tmp_path / "out.png").read_bytes()


def test_cost(same_files, tmp_path):
    files = {
        "reclass": "speeds.csv",
        "sources": "clinics.csv",
        "targets": "villages.csv",
        "barriers": "flood.geojson",
        "weights": "population.asc",
        "zones": "districts.geojson",
    }
    files = {key: f"examples/cost/{name}" for key, name in files.items()}
    flags = " ".join(f"--{key} {path}" for key, path in files.items())
    flags = flags.replace("--sources", "--from").replace("--targets", "--to")
    cost = gs.cost_distance("examples/cost/landcover.asc", speed="km/h", snap=9, **files)
    assert cost.summary(levels=[30, 60]) == same_files(
        f"cost examples/cost/landcover.asc {flags} --speed km/h --snap 9 --levels 30,60",
        *each_format(lambda path: cost.save(path, levels=[30, 60]), "tif png geojson"),
        ("--nearest", "nearest.npy", cost.save_nearest),
        ("--backlink", "backlink.npy", cost.save_backlink),
        ("--corridor", "corridor.npy", cost.save_corridor),
        ("--paths", "paths.geojson", cost.save_paths),
        ("--matrix", "matrix.csv", cost.save_matrix),
        ("--table", "table.csv", lambda path: cost.save_table(path, [30, 60])),
    )
    reached = np.isfinite(cost.arrival)
    for name in ["nearest", "backlink", "corridor"]:
        saved = np.load(tmp_path / f"{name}.npy")
        np.testing.assert_array_equal(getattr(cost, name)[reached], saved[reached])
    costs = np.genfromtxt(tmp_path / "matrix.csv", delimiter=",", skip_header=1)[:, -1]
    np.testing.assert_array_equal(cost.matrix().ravel(), np.nan_to_num(costs, nan=np.inf))
    lines = cost.paths()["features"]
    assert [route.cost for route in cost.routes()] == [it["properties"]["cost"] for it in lines]


def test_walking(command):
    walk = gs.cost_distance(
        "examples/cost/elevation.asc", (5, 5), walk="tobler", toward=True, neighbours=16, until=90
    )
    flags = "--from 5,5 --walk tobler --toward --neighbours 16 --until 90"
    assert walk.summary() == command(f"cost examples/cost/elevation.asc {flags}")


def test_wildfire(same_files, tmp_path):
    files = {
        "moisture": "examples/wildfire/august.fms",
        "weather": "examples/wildfire/weather.csv",
        "treatments": "examples/wildfire/treatments.geojson",
        "fuel_models": "examples/wildfire/fuel-models.csv",
        "barriers": "examples/wildfire/firebreak.geojson",
    }
    flags = " ".join(f"--{key.replace('_', '-')} {path}" for key, path in files.items())
    fire = gs.wildfire(VALLEY, sources_lonlat=(-117.0335, 43.9997), until=120, **files)
    assert fire.summary() == same_files(
        f"wildfire {VALLEY} --from-lonlat -117.0335,43.9997 --until 120 {flags}",
        *each_format(fire.save, "tif geojson"),
        ("--area", "area.csv", fire.save_area),
        ("--intensity", "intensity.npy", lambda path: fire.save_map("intensity", path)),
    )
    reached = np.isfinite(fire.arrival)
    assert fire.area()[-1]["cells"] == reached.sum() > 100
    saved = np.load(tmp_path / "intensity.npy")
    np.testing.assert_array_equal(fire.intensity[reached], saved[reached])


def test_head_fire(same_files):
    head = gs.head_fire(VALLEY, moisture=DRY, wind="8m/s@SW", wind_height="10m", north="grid")
    assert head.summary() == same_files(
        f"wildfire {VALLEY} --moisture 6,7,8,60,90 --wind 8m/s@SW --wind-height 10m --north grid",
        ("--head-rate", "rate.tif", lambda path: head.save_map("head_rate", path)),
    )
    assert np.nanmax(head.flame_length) == head.summary()["max_flame_length"]


def test_burn_probability(same_files, tmp_path):
    options = {"seed": 3, "scenarios": "examples/wildfire/scenarios.csv", "client": False}
    study = gs.burn_probability(VALLEY, 12, **options)
    assert study.summary() == same_files(
        f"wildfire {VALLEY} --runs 12 --seed 3 --scenarios examples/wildfire/scenarios.csv",
        ("--probability", "probability.tif", study.save),
        ("--flame-length", "flames.tif", study.save_flame_length),
        ("--sizes", "sizes.csv", study.save_sizes),
        ("--save-runs", "all.runs", study.save_runs),
    )
    first = gs.burn_probability(VALLEY, 5, **options)
    for merged in [
        gs.burn_probability(VALLEY, 7, first_run=5, merge=[first], **options),
        gs.burn_probability(VALLEY, merge=tmp_path / "all.runs", **options),
    ]:
        assert merged.sizes() == study.sizes()
        np.testing.assert_array_equal(merged.probability, study.probability)


def test_blast(same_files, command):
    with open("examples/blast/game.json") as file:
        scenario = json.load(file)
    game, line = "examples/blast/game.json", "blast examples/blast/game.json --rules pommerman"
    blast = gs.blast(game, rules="pommerman")
    summary = same_files(
        line, *each_format(blast.save), ("--nearest", "nearest.csv", blast.save_nearest)
    )
    assert blast.summary() == summary == gs.blast(scenario, rules="pommerman").summary()
    assert np.where(blast.first_hit < 0, None, blast.first_hit).tolist() == summary["first_hit"]
    assert [bomb.tick for bomb in blast.detonations()] == summary["detonations"]
    assert [bomb.set_off_by for bomb in blast.detonations()] == summary["set_off_by"]
    assert blast.safe_cells.sum() == blast.safe_count == summary["safe"]

    asked = command(f"{line} --escape 2,1 --best-bomb --at 3")
    assert blast.surviving_moves((2, 1)) == asked["surviving_moves"]
    assert blast.escape((2, 1)).moves == asked["escape"]["moves"]
    assert list(map(list, blast.best_bomb().best)) == asked["best_bomb"]
    assert blast.text(3) == asked["state"] == list(blast.steps())[3]
    assert blast.counts(3)["in_flames"] == asked["in_flames"] == blast.phases(3).sum()


def test_laying_a_bomb():
    corridor = gs.blast(["EEE"], fuse=3)
    assert corridor.can_lay_bomb((0, 0), reach=1)
    assert not corridor.can_lay_bomb((0, 0), reach=2)


def test_a_batch_gives_what_each_board_gives_alone():
    rng = np.random.default_rng(2)
    boards = rng.choice([0, 0, 0, 0, 0, 1, 2, 3], (30, 7, 9))
    boards[:, 3, 3] = 0
    fuses, reaches = rng.integers(1, 9, (2, *boards.shape)) * (boards == 3)
    batch = gs.blast_batch(
        boards, fuses=fuses, reaches=reaches, walkers=[(3, 3)] * 30, rules="pommerman"
    )
    for i, board in enumerate(boards):
        bombs = [(r, c, fuses[i, r, c], reaches[i, r, c]) for r, c in np.argwhere(board == 3)]
        alone = gs.blast(np.where(board == 3, 0, board), bombs=bombs, rules="pommerman")
        np.testing.assert_array_equal(batch.first_hit[i], alone.first_hit)
        np.testing.assert_array_equal(batch.flame_mask[i] >> 4 & 1, alone.phases(4))
        moves = np.array(gs.MOVES)[batch.surviving_moves[i]].tolist()
        assert (batch.safe_count[i], moves) == (alone.safe_count, alone.surviving_moves((3, 3)))


def test_culture(same_files, command):
    dish = gs.culture("examples/culture/dish.txt", 10)
    assert dish.summary() == same_files(
        "culture examples/culture/dish.txt --at 10",
        *each_format(dish.save),
        ("--counts", "counts.csv", dish.save_counts),
    )
    assert np.bincount(dish.phases().ravel())[1:].tolist() == [dish.dormant, dish.active, dish.dead]
    assert list(dish.steps())[10] == dish.text()
    assert dish.vitalities(0).tolist() == [[1, 1], [0, 2]]
    assert dish.text(0, window=(0, 0, 1, 3)) == ["11-"]
    assert dish.window() == tuple(dish.summary()["extent"].values())
    cases = "examples/culture/cases.txt"
    assert gs.culture_cases(cases) == command(f"culture {cases}")["cases"]
    assert gs.culture(cases, case=1).alive == gs.culture_cases(cases)[0]["alive"]


RENAMED = {"from": "sources", "to": "targets", "output": "save", "json": "summary"}
RENAMED |= {"detail": "detonations", "probability": "save", "help": "__doc__"}
MODELS = {
    "fire": [gs.fire, gs.FireResult],
    "cost": [gs.cost_distance, gs.CostResult],
    "wildfire": [gs.wildfire, gs.WildfireResult, gs.burn_probability, gs.BurnProbabilityResult],
    "blast": [gs.blast, gs.BlastResult],
    "culture": [gs.culture, gs.CultureResult],
}
#: A landscape uses all its bands, and `text` gives a culture's state at any size.
NOT_NEEDED = {"wildfire": {"band"}, "culture": {"map"}}


@pytest.mark.parametrize("model", MODELS)
def test_every_flag_has_its_word_in_python(model):
    usage = [sys.executable, "-m", "gridspread", model, "--help"]
    text = subprocess.run(usage, capture_output=True, text=True, check=True).stdout
    flags = re.findall(r"^ {2,6}(?:-\w, )?--([a-z-]+)", text, re.MULTILINE)
    words = {*NOT_NEEDED.get(model, ()), gs.live.__name__}
    for owner in [*MODELS[model], gs.live]:
        members = inspect.getmembers(owner) if inspect.isclass(owner) else [("", owner)]
        for name, member in members:
            words |= {name, name.removeprefix("save_")}
            words |= set(inspect.signature(member).parameters if inspect.isfunction(member) else ())
    spelled = {
        "_".join(RENAMED.get(p, p) if i == 0 else p for i, p in enumerate(f.split("-")))
        for f in flags
    }
    assert len(flags) > 10
    assert spelled - words == set()


def test_the_commands_exit_status():
    def status(*arguments):
        line = [sys.executable, "-m", "gridspread", *arguments]
        return subprocess.run(line, capture_output=True, check=False).returncode

    assert [status("--version"), status("fire", "absent.txt"), status("fire")] == [0, 1, 2]
