"""A picture says what the command says. Its words are read from the file's own text."""

import io
import json
import re

import gridspread as gs
import numpy as np
import pytest
from PIL import Image, ImageSequence

VALLEY = {"reclass": "examples/cost/speeds.csv", "speed": "km/h"}
LAND, PEOPLE = "examples/cost/landcover.asc", "examples/cost/population.asc"
CLINICS = "examples/planning/clinics.csv"
GAME = "examples/blast/game.json"

PAPER, BARRIER, ROUTE = (255, 255, 255), (38, 42, 50), (214, 24, 74)
SAFE, TOO_LATE, NO_ROUTE = (196, 230, 214), (217, 84, 20), (92, 99, 110)
WALKER, GROUND = (0, 84, 166), (240, 240, 234)


class Picture:
    """A PNG or a frame of a grid of `shape`, which is drawn whole."""

    def __init__(self, image, shape=(1, 1)):
        image = Image.open(io.BytesIO(image)) if isinstance(image, bytes) else image
        self.title, self.words = image.info.get("Title"), image.info.get("Description")
        pixels = np.asarray(image.convert("RGB"))
        # The map's frame has the longest upright lines of its colour.
        rule = (pixels == (200, 204, 210)).all(axis=2)
        left, right = np.flatnonzero(rule.sum(axis=0) > 0.9 * rule.sum(axis=0).max())[[0, -1]]
        rows = np.flatnonzero(rule[:, left] & rule[:, right] & ~rule[:, (left + right) // 2])
        self.map, self.shape = pixels[rows[0] : rows[-1] + 1, left + 1 : right], shape

    def at(self, row, col):
        """The colour at a fractional row and column."""
        height, width, _ = self.map.shape
        y, x = int(row * height / self.shape[0]), int(col * width / self.shape[1])
        return tuple(self.map[y, x].tolist())

    def cell(self, row, col):
        """The colour near a cell's corner, clear of its digits."""
        return self.at(row + 0.12, col + 0.12)

    def spots(self, colour):
        """The fractional (row, column) of each pixel of a colour."""
        found = np.argwhere((self.map == colour).all(axis=2)) + 0.5
        return found * self.shape / self.map.shape[:2]


def polygon(*corners, **properties):
    geometry = {"type": "Polygon", "coordinates": [[*corners, corners[0]]]}
    feature = {"type": "Feature", "properties": properties, "geometry": geometry}
    return {"type": "FeatureCollection", "features": [feature]}


def test_every_model_takes_a_title(gridspread, tmp_path):
    title = "Côte <b>nord</b>, `$at` 100%"
    results = [gs.fire(["12"]), gs.cost_distance([[1, 2]], (0, 0)), gs.blast(["BE"])]
    results += [gs.culture([[1]], hours=3), gs.cost_distance([[1, 1]], (0, 0), ahead_of=[[5, 5]])]
    assert {Picture(result.png(title=title)).title for result in results} == {title}
    (tmp_path / "grid.txt").write_text("1 1\n1 1\n")
    job = ["cost", "grid.txt", "--from", "0,0", "--to", "1,1", "--corridor", "b.png"]
    gridspread(*job, "-o", "a.png", "--title", title)
    assert {Image.open(tmp_path / it).info["Title"] for it in ("a.png", "b.png")} == {title}
    assert Picture(results[0].png()).title == "Fire on the field"


def test_a_unit_is_the_same_in_every_output():
    run = gs.cost_distance([[2, 2, 2]], (0, 0), targets=(0, 2), unit="dollars")
    assert "Target 1: 4 dollars" in str(run)
    assert run.summary()["unit"] == "dollars"
    assert run.isochrones([2])["features"][0]["properties"]["unit"] == "dollars"
    assert Picture(run.png()).words == "1 of 1 targets reached within 4 dollars"
    assert Picture(run.png(2)).words.startswith("Cost up to 2 dollars: 0 of 1 targets reached")
    for wrong in [{"unit": "dollars", "speed": "km/h"}, {"unit": " "}, {"unit": "a\x1b[2J"}]:
        with pytest.raises(gs.UsageError, match="`unit="):
            gs.cost_distance([[1]], (0, 0), **wrong)


def test_the_weights_are_the_commands():
    run = gs.cost_distance(LAND, CLINICS, weights=PEOPLE, **VALLEY)
    counts = run.summary(levels=[30, 60])["weights"]["all"]
    parts = [f"{it:,.0f} ({it / counts['total']:.1%})" for it in counts["within"]]
    words = Picture(run.png(levels=[60, 30])).words
    assert words == f"Of population: {parts[0]} within 30 minutes, {parts[1]} within 60 minutes"
    assert Picture(run.png(60)).words.startswith(f"At 60 minutes: {parts[1]} of population reached")


def test_sites_and_capacity_show_who_is_served():
    run = gs.cost_distance(LAND, CLINICS, weights=PEOPLE, site=2, within=30, **VALLEY)
    coverage, picture = run.summary()["coverage"], Picture(run.png(), (90, 120))
    assert f"{coverage['before']:,.0f} (" in picture.words.split("before")[0]
    assert f"{coverage['after']:,.0f} (" in picture.words.split("before")[1]
    is_near, is_new = run.arrival <= 30, run.nearest > 3
    assert_classes(picture, np.where(np.isinf(run.arrival), -1, is_near * (1 + is_new)))

    run = gs.cost_distance(LAND, CLINICS, weights=PEOPLE, capacity="capacity", within=60, **VALLEY)
    picture = Picture(run.png(), (90, 120))
    assert f"Served within 60 minutes: {run.summary()['weights']['all']['served']:,.0f} (" in (
        picture.words
    )
    assert_classes(picture, np.where(np.isinf(run.arrival), -1, run.nearest.astype(int)))


def assert_classes(picture, classes):
    """Each class has a colour of its own, in all its cells but the few under labels and lines."""
    classes, commonest = np.asarray(classes), set()
    for number in np.unique(classes):
        colours = [picture.at(*(cell + 0.4)) for cell in np.argwhere(classes == number)]
        colour = max(set(colours), key=colours.count)
        assert colours.count(colour) > 0.85 * len(colours), number
        commonest.add(colour)
    assert len(commonest) == len(np.unique(classes)) > 2


def test_levels_give_a_colour_a_band():
    run = gs.cost_distance(LAND, CLINICS, **VALLEY)
    bands = np.where(np.isinf(run.arrival), -1, np.searchsorted([30, 60, 90], run.arrival))
    assert_classes(Picture(run.png(levels=[30, 60, 90]), (90, 120)), bands)


def test_negative_times_have_their_bands_and_their_source():
    run = gs.cost_distance(np.ones((100, 100)), [(50, 50, -90)])
    bands = np.searchsorted([-70, -50], run.arrival)
    assert_classes(Picture(run.png(levels=[-70, -50]), (100, 100)), bands)
    assert Picture(run.png(-80), (100, 100)).at(50.5, 50.5) == PAPER


def test_no_data_is_blank_and_a_wall_is_not():
    run = gs.cost_distance(np.array([[1, np.nan, 1], [1, np.inf, 1], [1, 1, 1]]), (2, 1))
    picture = Picture(run.png(), (3, 3))
    assert (picture.cell(0, 1), picture.cell(1, 1)) == (PAPER, BARRIER)
    assert Picture(gs.fire(["1#1", "111"]).png(), (2, 3)).cell(0, 1) == BARRIER


def test_latest_departure_keeps_its_outlooks_apart():
    ground = np.array([[1, 1, 1, 1, np.inf, 1]] * 2)
    hazard = [[np.inf, np.inf, 9, -1, 9, 9]] * 2
    with pytest.warns(gs.InputWarning, match="unsafe from before"):
        run = gs.cost_distance(ground, (0, 0), ahead_of=hazard)
    picture = Picture(run.png(), (2, 6))
    assert [picture.cell(1, col) for col in (1, 3, 4, 5)] == [SAFE, TOO_LATE, BARRIER, NO_ROUTE]
    assert re.search("Warning: .*row 0, column 3 holds -1", picture.words)
    for at in (0, 9, 9.5):
        counts = "{too_late} cells too late, {in_time} in time, {any_time} any time, {no_route} no"
        assert counts.format(**run.summary(at)["evacuation"]) in Picture(run.png(at)).words


@pytest.mark.parametrize("as_raster", [False, True])
def test_areas_and_zones_have_their_outlines(as_raster):
    ones, shape = np.ones((100, 100)), (100, 100)
    area = polygon((20, 30), (60, 30), (60, 70), (20, 70))
    if as_raster:
        area = np.pad(np.ones((40, 40)), ((30, 30), (20, 40)), constant_values=np.nan)
    grid = {"transform": (0, 1, 0, 100, 0, -1)}
    as_source = gs.cost_distance(ones, area, **grid)
    as_zone = gs.cost_distance(ones, (50, 40), weights=ones, zones=area, **grid)
    for run in (as_source, as_zone):
        dark = Picture(run.png(), shape).map.sum(axis=2) < 220
        rows, cols = (np.argwhere(dark) * 100 / len(dark)).T
        assert np.allclose(
            [rows.min(), rows.max(), cols.min(), cols.max()], [30, 70, 20, 60], 0, 0.3
        )
        assert len(np.unique(rows.round())) == len(np.unique(cols.round())) == 41


def test_a_route_across_the_antimeridian_is_two_pieces():
    world = {"transform": (-180, 3, 0, 90, 0, -3), "crs": "EPSG:4326"}
    run = gs.cost_distance(np.ones((60, 120)), (30, 8), targets=(30, 110), **world)
    cols = Picture(run.png(), (60, 120)).spots(ROUTE)[:, 1]
    assert cols.min() < 0.5
    assert cols.max() > 119.5
    assert not ((cols > 9) & (cols < 110)).any()


def test_a_corridor_spends_its_colours_near_the_route(tmp_path):
    run = gs.cost_distance(np.ones((120, 120)), (60, 40), targets=(60, 80))
    run.save_corridor(tmp_path / "corridor.png")
    picture = Picture((tmp_path / "corridor.png").read_bytes(), (120, 120))
    assert picture.words == "Detours of up to 8 from the best route of 40"
    across = [picture.cell(row, 55) for row in range(61, 120)]
    assert [colour != GROUND for colour in across] == list(run.corridor[61:, 55] <= 8)
    inside = [sum(colour) for colour in across if colour != GROUND]
    assert inside[0] - inside[-1] > 150


def test_a_blast_shows_its_safe_cells_and_what_is_scorched():
    run = gs.blast(GAME, rules="pommerman")
    picture = Picture(run.png(run.end), (5, 7))
    is_safe = [[picture.cell(row, col) == SAFE for col in range(7)] for row in range(5)]
    assert (is_safe == run.safe_cells).all()
    scorched = (run.first_hit >= 0).sum()
    assert picture.words.endswith(f"{run.safe_count} safe places, 0 in flames, {scorched} scorched")


def test_the_walker_moves_a_cell_a_frame(tmp_path):
    run = gs.blast(GAME, rules="pommerman")
    cells = run.summary(escape=(2, 1))["escape"]["cells"]
    run.save(tmp_path / "escape.gif", escape=(2, 1))
    frames = ImageSequence.Iterator(Image.open(tmp_path / "escape.gif"))
    walked = [Picture(it, (5, 7)).spots(WALKER).mean(axis=0).astype(int).tolist() for it in frames]
    assert walked == cells + cells[-1:] * (run.end + 1 - len(cells))
    words = Picture(run.png(5, escape=(2, 1))).words
    assert words.startswith("At 5 ticks (move 5 of 6: right)")
    assert words.endswith("Escape to (1, 2) in 6 ticks: wait x4, right, up")


def test_a_trapped_walker_is_told_so_and_sees_what_blocks_it(tmp_path):
    scenario = {"board": ["....", "...#"], "bombs": [{"row": 0, "col": 0, "fuse": 3}]}
    (tmp_path / "trap.json").write_text(json.dumps(scenario | {"blocked": [[0, 2]]}))
    picture = Picture(gs.blast(tmp_path / "trap.json").png(0, escape=(0, 3)), (2, 4))
    assert picture.words.endswith("No escape from (0, 3)")
    assert picture.at(0.68, 2.3) == NO_ROUTE != picture.at(0.68, 1.3)


def test_a_large_culture_shows_where_its_vitalities_meet():
    run = gs.culture([[2, 0, 0, 0, 3]], hours=200)
    vitalities = np.asarray(run.vitalities())
    picture = Picture(run.png(), vitalities.shape)
    assert f"{run.alive:,} alive" in picture.words
    assert_classes(picture, np.where(run.phases() == 3, vitalities, 0))


def test_a_wildfire_has_its_hectares_and_warnings():
    weather = {"wind": "30mph@250", "moisture": (4, 5, 6, 40, 70), "until": 200}
    run = gs.wildfire("examples/wildfire/valley", (70, 200), **weather)
    summary, words = run.summary(), Picture(run.png()).words
    assert words.startswith(f"{summary['burned_hectares']:,g} ha burned")
    assert summary["fires_at_edge"] == 1
    assert "Warning: the fire reached the landscape's edge" in words
