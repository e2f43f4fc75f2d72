"""Each cell of a page has the state, the figures and the route that the command gives it."""

import json
import math

import pyproj
import pytest
from jobs import CLINICS, COST, WILDFIRE
from page import desktop_only, number


def named(text, letters, otherwise=None):
    """A printed state, with each letter's name."""
    return [[letters.get(letter, otherwise) for letter in row] for row in text.split()]


def arrivals(folder, job):
    name = f"{folder.page(*job).stem}.csv"
    folder.run(*job, "-o", name)
    rows = (folder.path / name).read_text().splitlines()
    return [[float(field or "inf") for field in row.split(",")] for row in rows]


def assert_same_counts(page, folder, job):
    printed, counts = folder.json(*job, "--at", page.time), page.counts
    assert counts
    assert counts == {name: printed[name] for name in counts}


def test_fire(view, folder):
    job = ["fire", folder.write("field.txt", "1112", "2#11", "3111")]
    page = view(*job)
    for minute in (0, 2, 6):
        page.go_to(minute)
        letters = {"*": "burning", ".": "burned", "#": "barrier"}
        assert page.state() == named(folder.run(*job, "--at", minute).stdout, letters, "unburnt")
        assert_same_counts(page, folder, job)

    cell = page.read(2, 2)
    assert (cell["row, column"], cell["state"], cell["burn time"]) == ("2, 2", "burned", "1")
    assert cell["arrival time"] == "4 minutes"
    assert page.route == [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2)]
    assert page.text("route") == "Route from (0, 0) to (2, 2): 4 steps."
    assert page.read(1, 1)["state"] == "barrier"
    assert (page.route, page.text("route")) == ([], "No route leads here: barrier.")


@desktop_only
def test_cost(view, folder):
    surface = folder.write("friction.txt", "1 1000 1 2", "1 1 1 2", "3 3 3 2")
    job = ["cost", surface, "--from", "0,0", "--from", "2,3@2"]
    page, costs = view(*job), arrivals(folder, job)
    for time in (0, 2, 4):
        page.go_to(time)
        assert page.state() == [
            ["reached" if cost <= time else "unreached" for cost in row] for row in costs
        ]
        assert_same_counts(page, folder, job)

    cell = page.read(0, 2)
    assert (cell["cost"], page.route) == ("2.82843", [(0, 0), (1, 1), (0, 2)])
    assert (cell["source"], page.read(2, 3)["start"], page.text("chosen")) == ("1", "2", "Source 2")


@desktop_only
def test_wildfire(view, folder):
    page = view(*WILDFIRE)
    top, left = map(int, page.read(0, 0)["row, column"].split(", "))
    times = [row[left:] for row in arrivals(folder, WILDFIRE)[top:]]
    for minute in (10, 40):
        page.go_to(minute)
        assert_same_counts(page, folder, WILDFIRE)
        # Hill shading changes every colour, but only a fire makes a cell much redder than green.
        colours = page.colours()
        cells = [(row, col) for row in range(len(colours)) for col in range(len(colours[0]))]
        lit = [(row, col) for row, col in cells if colours[row][col][0] > colours[row][col][1] + 8]
        assert lit == [(row, col) for row, col in cells if times[row][col] <= minute]
        assert len(lit) == sum(page.counts.values()) > 1

    row, col = lit[0]
    assert page.read(row, col)["arrival time"] == f"{times[row][col]:.6g} minutes"
    assert (page.route[0], page.route[-1]) == ((105, 30), (top + row, left + col))


def test_blast_with_a_cell_that_two_bombs_hit(view, folder):
    fuses = [(0, 0, 1), (0, 2, 9), (2, 1, 4)]
    bombs = [{"row": row, "col": col, "fuse": fuse, "reach": 2} for row, col, fuse in fuses]
    scenario = json.dumps({"board": ["....C", "#.#.#", "....."], "bombs": bombs})
    job = ["blast", folder.write("twice.json", scenario)]
    page = view(*job)
    page.read(0, 1)
    seen = []
    for tick in range(6):
        page.go_to(tick)
        printed = folder.run(*job, "--at", tick).stdout
        shown = [
            ["clear" if it in ("scorched", "safe") else it for it in row] for row in page.state()
        ]
        assert shown == named(printed, {"*": "in flames", "#": "barrier", "W": "barrier"}, "clear")
        assert page.counts["in flames"] == printed.count("*")
        cell = page.pairs("readout")
        seen.append(f"{cell['state']} {cell['bomb']}")
    assert seen == ["clear 1", "in flames 1", *["scorched 1"] * 2, "in flames 3", "scorched 3"]

    assert (page.read(0, 3)["bomb"], page.route) == ("2", [(0, 0), (0, 2), (0, 3)])
    assert "holds" not in page.read(0, 4)
    page.go_to(1)
    assert page.pairs("readout")["holds"] == "crate"


@desktop_only
def test_culture(view, folder):
    job = ["culture", folder.write("dish.txt", "1 1", "0 2"), "--window", "-5,-5,11,12"]
    page = view(*job, "--until", 10)
    for hour in (0, 3, 10):
        page.go_to(hour)
        state = folder.json(*job, "--at", hour)["state"]
        letters = {"*": "active", ".": "dead", "-": "empty"}
        assert page.state() == named(" ".join(state), letters, "dormant")
        assert_same_counts(page, folder, job)

    dead = page.colours()
    assert sum(dead[5][5]) > sum(dead[6][6]), "the greater the vitality, the darker"
    cell = page.read(0, 5)
    assert (cell["row, column"], cell["birth"], cell["vitality"]) == ("-5, 0", "10 hours", "1")
    assert page.route == [(-row, 0) for row in range(6)]


def test_culture_at_an_hour_that_a_float_cannot_hold(view, folder):
    hour = 10**18 - 1
    job = ["culture", folder.write("one.txt", "1"), "--window", f"0,{hour // 2 - 2},1,4"]
    page = view(*job, "--at", hour)
    assert page.time == str(hour)
    assert page.state() == [["dead", "dead", "active", "empty"]]
    assert_same_counts(page, folder, job)
    cell = page.read(0, 2)
    assert (cell["row, column"], cell["birth"]) == (f"0, {hour // 2}", f"{hour - 1:,} hours")
    assert page.script("document.documentElement.scrollWidth") <= page.screen.width


def test_a_reduced_grid_says_so_and_reads_out_real_cells(view, folder):
    job = ["fire", folder.write("long.txt", *["1" * 2100] * 60)]
    page = view(*job)
    assert "reduced to one cell in each 3 × 3" in page.text("about")
    page.go_to(300)
    assert_same_counts(page, folder, job)
    cell = page.read(10, 300)
    row, col = map(int, cell["row, column"].split(", "))
    assert math.dist((row, col), (31, 901)) < 10
    assert cell["arrival time"] == f"{row + col} minutes"
    assert page.route[0] == (1, 1)
    assert "approximate" in page.text("route")


def test_a_cell_has_the_digits_that_the_command_prints(view, folder):
    # Just over a half, just under, on it, and too long for six digits.
    starts = [87.1283501, 87.1284499, 100.0625, 1234567.8]
    sources = [f"--from=0,{2 * index}@{start}" for index, start in enumerate(starts)]
    targets = [f"--to=0,{2 * index}" for index in range(len(starts))]
    job = ["cost", folder.write("steep.txt", " ".join(["1e9"] * 7)), *sources]
    lines = folder.run(*job, *targets).stdout.splitlines()
    printed = [line.split()[2].rstrip(",") for line in lines if line.startswith("Target")]
    page = view(*job)
    shown = page.script("[0, 2, 4, 6].map((block) => arrivalText(it.run, block))")
    assert [text.replace(",", "") for text in shown] == printed
    assert page.read(0, 0)["cost"] == printed[0] == "87.1284"


def test_a_cell_past_the_limit_is_beyond_it(view, folder):
    page = view(*CLINICS, "--until", 60)
    assert "solved up to 60 minutes" in page.text("about")
    assert page.read(87, 117)["travel time"] == "beyond 60 minutes"
    assert page.text("route") == "No route leads here within 60 minutes."


def ascii_grid(folder, name, rows, cols, corner, size, value="1"):
    header = [f"ncols {cols}", f"nrows {rows}", f"xllcorner {corner[0]}", f"yllcorner {corner[1]}"]
    return folder.write(name, *header, f"cellsize {size}", *[" ".join([value] * cols)] * rows)


@pytest.mark.parametrize(
    ("code", "corner", "size"),
    [(5070, (-2_400_000, 200_000), 100_000), (3413, (-2_450_000, -1_520_000), 100_000)],
    ids=["albers", "polar"],
)
def test_coordinates_are_right_to_the_digits_shown(view, folder, code, corner, size):
    raster = ascii_grid(folder, f"{code}.asc", 30, 48, corner, size)
    page = view("cost", raster, "--crs", f"EPSG:{code}", "--from", "29,47")
    to_lonlat = pyproj.Transformer.from_crs(code, pyproj.CRS(code).geodetic_crs, always_xy=True)
    for row, col in [(1, 1), (14, 23), (20, 8)]:
        cell = page.read(row, col)
        x, y = corner[0] + (col + 0.5) * size, corner[1] + (29.5 - row) * size
        assert cell["x, y"] == f"{x:.0f}, {y:.0f}"
        assert cell["lon, lat"] == "{:.5f}, {:.5f}".format(*to_lonlat.transform(x, y))


def test_a_route_across_the_antimeridian_is_two_pieces(view, folder):
    world = ascii_grid(folder, "world.asc", 18, 72, (-180, -45), 5)
    page = view("cost", world, "--crs", "EPSG:4326", "--from", "9,68", "--to", "9,3")
    near_the_ends, between = [[1.5, 9.5], [70.5, 9.5]], [[45, 9.5]]
    for col in (None, 22):
        if col:
            page.read(9, col)
            assert {0, 71} < {col for _, col in page.route}
        inked = [pixel[3] > 0 for pixel in page.pixels("overlay", near_the_ends + between)]
        assert inked == [True, True, False]


def test_a_route_toward_its_source_reads_that_way(view):
    page = view(*CLINICS, "--toward")
    page.tap(*page.at_place("Ash"))
    assert page.text("route").startswith("Route from Ash to Market clinic")
    cell = page.read(80, 5)["row, column"]
    assert page.text("route").startswith(f"Route from ({cell}) to Market clinic")


def test_no_data_is_blank(view, folder):
    header = ["ncols 3", "nrows 1", "xllcorner 0", "yllcorner 0", "cellsize 1", "nodata_value -9"]
    page = view("cost", folder.write("gap.asc", *header, "1 -9 1"), "--from", "0,0")
    assert page.colours()[0][1] == (255, 255, 255)
    assert page.read(0, 1)["state"] == "no data"


def test_the_digits_in_cells_are_explained(view):
    page = view(*CLINICS)
    assert page.text("digits") == ""
    page.press("+++")
    assert page.text("digits") == "A number in a cell is its class."


def test_isochrones_are_numbered_and_show_on_any_colour(view):
    page = view(*CLINICS, "--levels", "30,60,140")
    assert {"30", "60", "140"} <= {label["text"].split()[0] for label in page.labels}
    # The last lies on the darkest colour, so it needs its light edge.
    points = page.script("it.painter.overlay.isochrones[2].points")
    pixel = 1 / page.script("it.map.scale")
    around = [[x + step * pixel, y + step * pixel] for x, y in points for step in (-1, 0, 1)]
    assert sum(min(colour) > 120 for colour in page.pixels("overlay", around)) > len(points) / 2


def test_the_last_isochrone_runs_along_the_limit(view, folder):
    field = folder.write("limited.txt", "11111", "11111")
    page = view("cost", field, "--from", "0,0", "--neighbours", 4, "--until", 2, "--levels", 2)
    sides = page.script("it.painter.overlay.isochrones[0].points")
    assert sorted(sides) == [[2, 1.5], [2.5, 1], [3, 0.5]]


def test_the_scale_bar_is_as_long_as_it_says(view):
    page = view("cost", COST / "landcover.asc", "--from", "5,5")
    for keys in ("0", "++"):
        page.press(keys)
        bar = page.script("it.painter.overlay.scale")
        assert bar["text"] in [label["text"] for label in page.labels]
        metres = number(bar["text"]) * {"m": 1, "km": 1000}[bar["text"].split()[1]]
        assert bar["pixels"] == pytest.approx(metres / 200 * page.script("it.map.scale"), rel=1e-3)
