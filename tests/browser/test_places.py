"""A place can be tapped and found, and has the figures that the command gives it."""

import json

from jobs import CLINICS, COST, COVERAGE, GAME, VALLEY
from page import desktop_only


def minutes(target):
    return f"{target['cost']:,.6g} minutes"


def test_a_tap_near_a_marker_or_on_its_name_gives_that_place(view, folder):
    page = view(*CLINICS)
    miss = 15 if page.screen.pointer == "touch" else 6
    for target in folder.json(*CLINICS)["targets"]:
        x, y = page.at_place(target["name"])
        label = next(it for it in page.labels if it["text"].startswith(target["name"]))
        name = page.on_screen((label["x"] + label["width"] / 2, label["y"] + 9))
        for point in [(x - miss, y + 3), name]:
            page.script("it.hold(null)")
            shown = page.tap(*point)
            assert page.text("chosen") == f"{target['name']} target"
            assert shown["travel time"] == minutes(target)
            assert shown["source"] == target["source"]["name"]


def test_a_place_beside_a_thin_river_is_exact_on_a_reduced_grid(view, folder):
    rows = [" ".join(["1"] * 1000 + ["nan" if row else "1"] + ["1"] * 1099) for row in range(300)]
    job = ["cost", folder.write("river.txt", *rows), "--from", "150,10", "--to", "200,1001"]
    page, (target,) = view(*job), folder.json(*job)["targets"]
    assert page.script("it.run.closure(it.run.places.all[1].block)") == "barrier"
    shown = page.tap(*page.at_place("Target"))
    assert (shown["cost"], shown["row, column"]) == (f"{target['cost']:,.6g}", "200, 1001")
    assert "barrier" not in shown.values()
    assert page.text("route") == f"Route from Source to Target: {shown['cost']}."


@desktop_only
def test_a_click_holds_its_readout(view):
    page = view(*CLINICS)
    held = page.tap(*page.at_place("Cedar"))
    page.move_mouse(*page.at_block(45, 115))
    page.move_mouse(page.box("pick")["x"] + 50, page.box("pick")["y"] + 50)
    assert (page.text("chosen"), page.pairs("readout")) == ("Cedar target", held)
    page.push("#release")
    page.move_mouse(*page.at_block(45, 115))
    assert page.pairs("readout")["row, column"] == "45, 115"


def test_polygons_and_lines_are_drawn_and_have_the_commands_time(view, folder):
    def feature(name, kind, points):
        geometry = {"type": kind, "coordinates": points}
        return {"type": "Feature", "properties": {"name": name}, "geometry": geometry}

    # Rows 10 to 20 of columns 70 to 85, and row 80 from column 80 to 100.
    ring = [[514e3, 16e3], [517e3, 16e3], [517e3, 14e3], [514e3, 14e3], [514e3, 16e3]]
    shapes = [feature("Farm", "Polygon", [ring])]
    shapes.append(feature("Canal", "LineString", [[516e3, 1900], [520e3, 1900]]))
    crs = {"type": "name", "properties": {"name": "EPSG:32631"}}
    text = json.dumps({"type": "FeatureCollection", "crs": crs, "features": shapes})
    job = (*VALLEY, "--from", COST / "clinics.csv", "--to", folder.write("shapes.geojson", text))
    page = view(*job)
    on, off = [[70, 15], [75, 20], [99, 80.5]], [[72, 12], [99, 86]]
    assert [pixel[3] > 0 for pixel in page.pixels("overlay", on + off)] == [True] * 3 + [False] * 2
    for target in folder.json(*job)["targets"]:
        assert page.tap(*page.at_place(target["name"]))["travel time"] == minutes(target)


def test_zones_are_outlined_and_have_their_share(view, folder):
    job = (*COVERAGE, "--zones", COST / "districts.geojson")
    page, zones = view(*job), folder.json(*job)["weights"]["zones"]
    assert [row[:2] for row in page.table("zone")] == [
        [it["name"], f"{it['within'][0]:,.0f} ({it['shares'][0]:.1%})"] for it in zones
    ]
    corners = page.script("it.run.places.groups.at(-1)[0].outline[0]")
    assert all(pixel[3] > 0 for pixel in page.pixels("overlay", corners))


def test_many_targets_are_named_listed_searched_and_sorted(view, folder):
    cells = [(row, col) for row in range(3, 90, 9) for col in range(4, 50, 8)]
    rows = [f"{row},{col},Aldéa {index}" for index, (row, col) in enumerate(cells, 1)]
    job = (*VALLEY, "--from", COST / "clinics.csv")
    job += ("--to", folder.write("many.csv", "row,col,name", *rows))
    page, targets = view(*job), folder.json(*job)["targets"]
    listed = [[it["name"], minutes(it), it["source"]["name"]] for it in targets]
    by_time = [row for _, row in sorted(zip([it["cost"] for it in targets], listed, strict=True))]
    assert len(targets) == 60
    assert sum(label["text"].startswith("Aldéa") for label in page.labels) > 5

    page.push("[data-kind=target] + button")
    assert page.table("target") == listed
    for order in (by_time, by_time[::-1]):
        page.push("[data-kind=target] th:nth-child(2) button")
        assert page.table("target") == order

    page["search"].send_keys("aldea 60")
    assert page.table("target") == listed[-1:]
    assert page.script("it.map.isFitted")
    page.push("[data-kind=target] td button")
    assert (page.text("chosen"), page.pairs("readout")["travel time"]) == (
        "Aldéa 60 target",
        listed[-1][1],
    )
    assert all(0 <= page.box(name)["top"] < page.screen.height - 60 for name in ("map", "chosen"))


def test_a_bomb_is_the_one_that_lies_there(view, folder):
    page, printed = view(*GAME, "--at", 0), folder.json(*GAME)
    for index, bomb in enumerate(json.loads(GAME[1].read_text())["bombs"]):
        shown = page.read(bomb["row"], bomb["col"])
        assert page.text("chosen") == f"Bomb {index + 1}"
        assert "bomb" not in shown
        assert shown["fuse"] == str(bomb["fuse"])
        assert shown["goes off at tick"] == str(printed["detonations"][index])
    assert {"1", "2", "3", "fuse 2", "fuse 9", "fuse 7"} <= set(page.written("map"))
