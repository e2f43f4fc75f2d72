"""A page can be used with a finger, a mouse or the keyboard alone, on a large or a small screen."""

import itertools

import pytest
from jobs import CLINICS, COVERAGE, ESCAPE, STORM
from page import Screen, desktop_only, phone_only, resize
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin


@pytest.fixture
def puzzle(folder):
    return "fire", folder.write("puzzle.txt", "111", "211", "311"), "--at", 0


def middle(page):
    return page.on_screen(page.script("it.map.middle"))


@pytest.mark.parametrize("job", [COVERAGE, STORM, ESCAPE], ids=["cost", "wildfire", "blast"])
def test_the_answer_the_map_the_time_and_the_readout_are_on_the_screen_together(view, job):
    page = view(*job)
    page.tap(*middle(page))
    for name in ("answer", "clock", "map", "slider", "forward", "chosen"):
        box = page.box(name)
        assert 0 <= box["top"] < box["bottom"] <= page.screen.height, name
        assert 0 <= box["left"] < box["right"] <= page.screen.width, name
    assert page.box("readout")["top"] + 40 <= page.screen.height
    assert page.box("map")["height"] >= 260
    assert page.script("document.documentElement.scrollWidth") <= page.screen.width


def test_large_buttons_step_through_time(view, puzzle):
    page = view(*puzzle)
    for name, time in [("forward", "1"), ("forward", "2"), ("back", "1")]:
        box = page.box(name)
        page.tap(box["x"] + 3, box["y"] + 20)
        assert page.time == time
    boxes = [page.box(name) for name in ("back", "play", "forward", "zoom-in", "zoom-out")]
    assert all(min(box["width"], box["height"]) >= 44 for box in boxes)
    assert all(box["top"] >= page.box("map")["bottom"] for box in boxes)
    assert "Tap" in page.text("help")


def test_keys_work_without_first_clicking_the_map(view, puzzle):
    page = view(*puzzle)
    page.press("...,", Keys.LEFT, Keys.UP, Keys.RIGHT, Keys.RIGHT, Keys.ENTER)
    assert page.text("route") == "Route from (0, 0) to (0, 2): 2 steps."
    assert (page.time, page.pairs("readout")["state"]) == ("2", "burning")
    page.press(Keys.ESCAPE, "....,", " ")
    assert (page.text("play"), page.route) == ("Pause", [])
    page.wait(lambda: page.text("play") == "Play")
    assert page.counts == {"burning": 0, "burned": 9}


def test_space_after_a_click_on_a_button_plays(view):
    page = view(*CLINICS)
    page.push("#zoom-in")
    scale = page.script("it.map.scale")
    page.press(" ")
    assert (page.text("play"), page.script("it.map.scale")) == ("Pause", scale)


def test_zoom_is_about_the_chosen_cell_and_survives_a_resize(view):
    page = view(*CLINICS)
    fitted = page.script("it.map.scale")
    page.tap(*page.at_place("Cedar"))
    for _ in range(2):
        page.push("#zoom-in")
    for screen in (page.screen, Screen(720, 390)):
        resize(page.driver, screen)
        page.wait(lambda: page.script("it.map.size[0]") == round(page.box("map")["width"]))
        assert page.script("it.map.scale") == 4 * fitted
        assert page.at_place("Cedar") == pytest.approx(middle(page), abs=1)
    assert page.box("slider")["bottom"] <= 390


@desktop_only
def test_scrolling_and_dragging_keep_the_cell_under_the_pointer(view, folder):
    page = view("fire", folder.write("even.txt", *["1" * 40] * 40))
    fitted, (x, y) = page.script("it.map.scale"), page.at_block(25, 25)
    page.move_mouse(x, y)
    assert page.pairs("readout")["row, column"] == "25, 25"
    ActionChains(page.driver).scroll_from_origin(
        ScrollOrigin.from_viewport(x, y), 0, -300
    ).perform()
    page.wait(lambda: page.script("it.map.scale") > 2 * fitted)
    page.drag((x, y), (x + 40, y - 30), (x + 90, y - 70))
    assert page.at_block(25, 25) == pytest.approx((x + 90, y - 70), abs=2)
    assert page.route == []
    page.push("#zoom-fit")
    assert page.script("it.map.scale") == fitted


@phone_only
def test_a_swipe_scrolls_the_page_until_a_pinch_has_zoomed_the_map(view):
    page = view(*CLINICS)
    fitted, (x, y) = page.script("[it.map.scale, it.map.centre]"), middle(page)
    actions = page.actions()
    fingers = [actions.pointer_inputs[0], actions.add_pointer_input("touch", "other")]
    for finger, way in zip(fingers, (-1, 1), strict=True):
        finger.create_pointer_move(0, x + 20 * way, y)
        finger.create_pointer_down(button=0)
        for apart in (40, 60, 80):
            finger.create_pointer_move(0, x + apart * way, y)
        finger.create_pointer_up(0)
    actions.perform()
    assert page.script("it.map.scale") > 1.5 * fitted[0]

    swipe = [(x, y - up) for up in range(0, 120, 20)]
    page.drag(*swipe)
    assert page.script("it.map.centre[1]") > fitted[1][1] + 5
    assert page.script("scrollY") == 0
    page.press("0")
    page.drag(*swipe)
    assert page.script("[it.map.scale, it.map.centre]") == fitted
    # Firefox's driver sends a page the events of a touch, but does not scroll it.
    assert page["map"].value_of_css_property("touch-action") == "pan-y"
    page.wait(lambda: page.script("scrollY") > 0 or page.driver.name == "firefox")


def test_labels_neither_overlap_nor_leave_the_map(view, folder):
    cells = [(row, col) for row in (0, 40, 43, 89) for col in (0, 4, 8, 60, 64, 115, 119)]
    rows = [f"{row},{col},Hamlet {row} by {col}" for row, col in cells]
    crowd = folder.write("hamlets.csv", "row,col,name", *rows, f"20,119,{'Long ' * 40}")
    page = view(*CLINICS, "--to", crowd, "--levels", "20,40,60")
    for keys in ("0", "+"):
        page.press(keys)
        labels, (width, height) = page.labels, page.script("it.map.size")
        assert len(labels) > 5
        for one in labels:
            assert 0 <= one["x"] <= width - one["width"] and 0 <= one["y"] <= height - one["height"]
        for pair in itertools.combinations(labels, 2):
            apart = [
                one[at] + one[size] <= other[at]
                for one, other in (pair, pair[::-1])
                for at, size in (("x", "width"), ("y", "height"))
            ]
            assert any(apart), pair


def test_an_axis_of_one_tick_says_so(view, folder):
    page = view("blast", folder.write("row.txt", "BEWE"))
    assert "1 tick" in page.written("chart")
