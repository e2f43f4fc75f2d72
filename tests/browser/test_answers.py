"""For every model, the figures that a page leads with are those of the command's JSON."""

import json

from jobs import (
    CLINICS,
    COST,
    COVERAGE,
    ESCAPE,
    EXAMPLES,
    GALE,
    GAME,
    PEOPLE,
    STORM,
    VALLEY,
    WILDFIRE,
)
from page import number


def digits(value):
    """Six significant digits in groups of three, as a view writes a figure."""
    return f"{value:,.6g}"


def share(part, total):
    return f"{part:,.0f} ({part / total:.1%})"


def test_fire(view, folder):
    job = ["fire", EXAMPLES / "fire/walls.txt"]
    page = view(*job)
    for minute in (float(page.time), 3):
        page.go_to(minute)
        printed = folder.json(*job, "--at", minute)
        assert page.answer == {
            name: str(printed[name]) for name in ("burned", "burning", "unburnt")
        }


def test_cost(view, folder):
    page = view(*COVERAGE)
    assert (page.text("clock"), page.text("meanwhile")) == (
        "At 30 minutes",
        "the map shows all times",
    )
    for index, level in enumerate((30, 60, 120)):
        if index:
            page.go_to(level)
        printed = folder.json(*COVERAGE, "--at", level)
        people = printed["weights"]["all"]
        reached = sum(target["cost"] <= level for target in printed["targets"])
        assert list(page.answer.values()) == [
            share(people["within"][index], people["total"]),
            f"{reached} of 4",
            f"{printed['reached']:,}",
        ]
    assert page.texts("#bands li") == ["up to 30", "30–60", "60–120", "over 120"]


def test_a_title_and_a_unit_are_the_readers_own(view, folder):
    job = ["cost", COST / "landcover.asc", "--from", "5,5", "--to", "40,40"]
    page = view(*job, "--title", "The new pipeline", "--unit", "dollars")
    printed = folder.json(*job)
    assert page.text("title") == page.driver.title == "The new pipeline"
    assert page.text("clock") == f"Cost up to {digits(printed['max'])} dollars"
    cost = page.tap(*page.at_place("Target"))["cost"]
    assert cost == f"{digits(printed['targets'][0]['cost'])} dollars"


def test_wildfire_with_its_warnings(view, folder):
    page, printed = view(*STORM), folder.json(*STORM)
    assert page.answer["burned"] == f"{digits(printed['burned_hectares'])} ha"
    for hour in printed["area_over_time"][:2]:
        page.go_to(hour["minute"])
        assert page.answer["burned"] == f"{digits(hour['hectares'])} ha"
    assert "cells of 30 m" in page.text("about")
    assert "solved up to 600 minutes" in page.text("about")

    assert printed["fires_at_edge"] == 1
    assert page.text("warning-count") == "2 warnings"
    if not page.texts("#warnings li"):
        page.push("#warnings summary")
    edge, crown = page.texts("#warnings li")
    assert "edge" in edge
    assert crown.startswith(f"{printed['crown_share']:.1%}") and "crown" in crown


def test_fire_types_and_spot_fires(view, folder):
    page, printed = view(*GALE), folder.json(*GALE)
    assert page.answer["spot fires"] == str(printed["spot_fires"]) != "0"
    assert page.texts("[data-kind='spot fire'] caption") == [f"{printed['spot_fires']} spot fires"]

    folder.run(*GALE, "--fire-type", "types.csv")
    types = [row.split(",") for row in (folder.path / "types.csv").read_text().splitlines()]
    names = ["surface", "passive crown", "active crown"]
    page.push("#by-class")
    assert page.texts("#key li")[:3] == names
    page.script("scrollTo(0, 0)")
    seen = set()
    for row, col in [(row, col) for row in (45, 60) for col in range(50, 110, 15)]:
        page.script("it.hold({ block: it.run.blockAt(it.run.toPoint(arguments[0])) })", [row, col])
        kind = page.pairs("readout").get("fire type")
        assert kind == [None, *names][int(types[row][col] or 0)]
        seen.add(kind)
    assert len(seen - {None}) > 1

    page.go_to(0)
    assert page.script("it.painter.overlay.shown.map(({ place }) => place.title)") == ["Ignition"]


def test_an_observed_perimeter(view, folder):
    job = (*WILDFIRE, "--observed", EXAMPLES / "wildfire/observed.geojson")
    page, score = view(*job), folder.json(*job)["observed"]
    assert f"Sørensen {score['sorensen']:.2f}" in page.text("notes")
    assert {"missed", "observed perimeter"} < set(page.texts("#key li"))
    corners = page.script("it.run.places.all.at(-1).outline[0]")
    assert all(pixel[3] > 0 for pixel in page.pixels("overlay", corners))


def test_the_commands_warnings_are_on_the_page(view, folder):
    job = (*CLINICS, "--to", folder.write("astray.csv", "row,col,name", "1,1,Here", "900,1,Gone"))
    warned = [line.split(": ", 1)[1] for line in folder.run(*job).stderr.splitlines()]
    shown = view(*job).script("it.run.facts.warnings")
    assert shown == warned != []


def test_blast(view, folder):
    page = view(*GAME)
    for tick in (0, 2):
        page.go_to(tick)
        printed = folder.json(*GAME, "--at", tick)
        assert number(page.answer["safe places"]) == printed["safe"]
        assert number(page.answer["in flames"]) == printed["in_flames"]
    assert "clear" not in page.counts
    assert sum(row.count("safe") for row in page.state()) == printed["safe"]


def test_an_escape_is_followed_tick_by_tick(view, folder):
    page, escape = view(*ESCAPE), folder.json(*ESCAPE)["escape"]
    assert folder.run(*ESCAPE).stdout.splitlines()[1] in page.text("notes")
    assert page.texts("#moves li") == [f"{n} {move}" for n, move in enumerate(escape["moves"], 1)]
    colour = [*page.script("it.run.facts.colours.walker"), 255]
    cells = sorted({tuple(cell) for cell in escape["cells"]})
    for tick, cell in enumerate(escape["cells"]):
        assert page.time == str(tick)
        drawn = page.pixels("front", [[col + 0.3, row + 0.5] for row, col in cells])
        assert [pixel == colour for pixel in drawn] == [it == tuple(cell) for it in cells]
        assert page.text("walker") == "The walker is at ({}, {}).".format(*cell)
        page.press(".")
    page.push("#moves li:nth-child(5) button")
    assert (page.time, page.texts("#moves [aria-current]")) == ("5", ["5 right"])
    assert page.text("meanwhile") == "move 5 of 6: right"


def test_no_escape_is_said_and_blocked_cells_are_drawn(view, folder):
    bomb = {"row": 0, "col": 0, "fuse": 2, "reach": 1}
    scenario = json.dumps({"board": ["..."], "bombs": [bomb], "blocked": [[0, 2]]})
    job = ["blast", folder.write("blocked.json", scenario), "--escape", "0,1"]
    page = view(*job)
    assert folder.json(*job)["escape"] is None
    assert "No escape from (0, 1)" in page.text("notes")
    assert page.read(0, 2)["holds"] == "blocked"
    assert "blocked" in page.texts("#key li")
    corner, inside = page.pixels("map", [[2.1, 0.1], [2.7, 0.72]])
    assert corner != inside


def test_culture(view, folder):
    job = ["culture", EXAMPLES / "culture/race.txt"]
    page = view(*job, "--until", 20)
    for hour in (20, 7):
        page.go_to(hour)
        printed, answer = folder.json(*job, "--at", hour), page.answer
        assert next(iter(answer)) == "alive"
        assert answer == {name: f"{printed[name]:,}" for name in answer}


def test_sites(view, folder):
    job = (*VALLEY, "--from", COST / "clinics.csv", *PEOPLE, "--site", 2, "--within", 30)
    page, printed = view(*job), folder.json(*job)
    before, after, total = (printed["coverage"][name] for name in ("before", "after", "total"))
    assert next(iter(page.answer.values())) == share(after, total)
    assert f"{share(before, total)} before" in page.text("notes")
    for index, site in enumerate(printed["sites"], 1):
        shown = page.tap(*page.at_place(f"site {index}"))
        assert shown["gain"] == f"+{site['gain']:,.0f}"
        assert shown["row, column"] == f"{site['row']}, {site['col']}"


def test_capacity(view, folder):
    job = (*VALLEY, "--from", EXAMPLES / "planning/clinics.csv", *PEOPLE)
    job += ("--capacity", "capacity", "--within", 60)
    page, weights = view(*job), folder.json(*job)["weights"]
    served = share(weights["all"]["served"], weights["all"]["total"])
    assert f"Served within 60 minutes: {served}" in page.text("notes")
    assert page.table("source") == [
        [it["name"], f"{it['served']:,.0f} of {it['capacity']:,.0f}", f"{it['radius']:.0f} minutes"]
        for it in weights["sources"]
    ]
    folder.run(*job, "--nearest", "served.csv")
    sources = (folder.path / "served.csv").read_text().splitlines()
    for row, col in [(34, 10), (45, 28), (85, 80)]:
        source = weights["sources"][int(sources[row].split(",")[col]) - 1]
        assert page.read(row, col)["service"] == f"served by {source['name']}"
    assert "served by Market clinic" in page.texts("#key li")


def test_a_network(view, folder):
    job = (*VALLEY, "--from", COST / "villages.csv", "--pairs", "neighbours")
    folder.run(*job, "--matrix", "links.csv")
    links = [line.split(",") for line in (folder.path / "links.csv").read_text().splitlines()[1:]]
    page = view(*job)
    page.tap(*page.at_place("Birch"))
    assert page.texts("#route p") == [
        f"Route from {link[1]} to {link[3]}: {digits(float(link[4]))} minutes." for link in links
    ]


def test_latest_departure(view, folder):
    ground = folder.write("ground.txt", "1 1 1 1 1 1", "1 1 1 1 1 1")
    flood = folder.write("flood.txt", "inf inf inf 1 inf 0.5", "inf inf inf 9 inf 0.5")
    job = ["cost", ground, "--neighbours", 4, "--from", "0,0", "--to", "0,4"]
    job += ["--ahead-of", flood, "--margin", 0.75]
    page, printed = view(*job), folder.json(*job)
    counts = {name.removeprefix("cells "): int(text) for name, text in page.answer.items()}
    assert counts == {name: printed["evacuation"][name.replace(" ", "_")] for name in counts}
    assert sum(counts.values()) == 12
    latest = "latest time to leave"
    assert page.read(0, 4)[latest] == digits(printed["targets"][0]["latest"])
    assert [page.read(1, col)[latest] for col in (1, 3, 5)] == ["any time", "8.25", "too late"]
