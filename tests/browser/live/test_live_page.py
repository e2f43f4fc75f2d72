"""Each kind of edit, made in the page with a mouse and with a finger."""

import json

import pytest
from live_jobs import COST, WILDFIRE, untimed
from page import DESKTOP, Page, resize
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

FIGURES = "it.run.facts.stops.map(({ time, figures }) => [time, figures])"
ARRIVALS = """Object.fromEntries(
    Array.from(it.run.arrival, (time, block) => [it.run.position(block), Number(time)])
        .filter((_, block) => it.run.isReached(block)))"""


class Editor(Page):
    def __init__(self, driver, screen, url):
        resize(driver, screen)
        driver.get(url)
        super().__init__(driver, screen)

    def settle(self):
        """Waits for every answer, and gives the job's state."""
        return self.driver.execute_script("""
            const it = await editor;
            while (it.link.unanswered || it.link.queue.length)
                await new Promise(requestAnimationFrame);
            return it.state;""")

    def control(self, name):
        return self.driver.find_element(
            By.XPATH, f"//button[.='{name}'] | //*[@aria-label='{name}']"
        )

    def click(self, name):
        self.control(name).click()
        return self.settle()

    def type(self, name, text):
        self.control(name).send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.DELETE, text, Keys.ENTER)
        return self.settle()

    def choose(self, name, value):
        Select(self.control(name)).select_by_value(value)
        return self.settle()

    def use(self, tool, *cells):
        """Takes a tool, and taps one cell or drags through several."""
        self.click(tool)
        self.script("scrollTo(0, 0)")
        centres = [[row + 0.5, col + 0.5] for row, col in cells]
        points = self.script("arguments[0].map((cell) => it.map.cellToPixels(cell))", centres)
        box = self.box("map")
        self.drag(*[(box["x"] + x, box["y"] + y) for x, y in points])
        return self.settle()


@pytest.fixture
def edit(chrome, screen, serve):
    def open_page(*job):
        server = serve(*job)
        return server, Editor(chrome, screen, server.url)

    chrome.get_log("browser")
    yield open_page
    chrome.get("about:blank")
    # The browser logs each solve that was cancelled.
    assert [it for it in chrome.get_log("browser") if "409" not in it["message"]] == []


@pytest.fixture
def check(chrome, repeat, tmp_path):
    """Downloads the edits, runs their command, and compares the page that it writes."""

    def download(page, label, name):
        path = tmp_path / "downloads" / name
        behaviour = {"behavior": "allow", "downloadPath": str(path.parent)}
        chrome.execute_cdp_cmd("Browser.setDownloadBehavior", behaviour)
        page.click(label)
        page.wait(path.exists)
        return path.read_bytes()

    def compare(page):
        figures, arrivals = page.script(FIGURES), page.script(ARRIVALS)
        command = page.text("command")
        raster = download(page, "Raster", "result.tif")
        summary = repeat(download(page, "Edits", "edits.zip"), "-o again.html")
        assert (tmp_path / "edits/command.txt").read_text("utf-8").strip() == command
        assert (tmp_path / "result.tif").read_bytes() == raster
        chrome.get((tmp_path / "again.html").as_uri())
        assert Page(chrome).script(FIGURES) == figures
        # A page in a file keeps six digits.
        assert page.script(ARRIVALS) == pytest.approx(arrivals, rel=1e-5)
        return summary

    return compare


def cells(state, kind):
    return [tuple(place["cell"]) for place in state["places"] if place["list"] == kind]


def test_cost(edit, check, tmp_path):
    _, page = edit(*COST)
    sources, targets = (cells(page.settle(), kind) for kind in ["sources", "targets"])
    page.use("Source", (10, 10))
    page.use("Move", sources[0], (25, 30), (20, 40))
    page.use("Erase", sources[1])
    page.use("Target", (85, 110))
    page.use("Move", targets[1], (70, 20))
    page.use("Erase", targets[0])
    page.use("Barrier", (5, 60), (40, 60))
    page.use("Erase", (22, 60))
    page.use("Barrier", (5, 80), (20, 80), (20, 100))
    page.click("Road")
    page.choose("Class", "secondary")
    page.use("Road", (60, 5), (60, 40))
    page.type("forest (2)", "7.5")
    page.type("Best site reaches", "30")
    state = page.click("Best site")
    assert (state["done"], len(state["lines"])) == (12, 2)
    assert cells(state, "sources")[:3] == [(20, 40), sources[2], (10, 10)]
    assert cells(state, "targets") == [(70, 20), *targets[2:], (85, 110)]
    summary = check(page)
    assert [(it["row"], it["col"]) for it in summary["sources"]] == cells(state, "sources")
    assert (summary["roads"]["cells"], summary["targets"][0]["name"]) == (36, "Birch")
    assert "2,7.5,forest" in (tmp_path / "edits/classes.csv").read_text()


def test_wildfire(edit, check):
    _, page = edit(*WILDFIRE)
    page.use("Ignition", (60, 150))
    page.use("Move", (105, 30), (100, 45))
    page.use("Break", (80, 60), (112, 60))
    assert page.use("Wind", (40, 160), (40, 120), (40, 100))["flags"]["wind"] == "15mph@90"
    page.type("Speed, mph", "12")
    page.type("Herb", "55")
    state = page.type("Minutes", "60")
    assert state["flags"] == {"wind": "12mph@90", "moisture": "4,5,6,55,70", "until": "60"}
    assert (state["done"], len(check(page)["sources"])) == (7, 2)


def test_fire(edit, check, tmp_path):
    _, page = edit("fire", "fire/puzzle.txt")
    page.click("Paint")
    page.type("Minutes", "12")
    page.use("Paint", (0, 1), (0, 2))
    page.use("Wall", (1, 1))
    page.use("Ignition", (2, 2))
    page.use("Move", (0, 0), (1, 0))
    page.choose("Neighbours", "8")
    assert check(page)["end"] == 14
    assert (tmp_path / "edits/field.txt").read_text() == "1 12 12\n2 # 1\n3 1 1\n"


def test_blast(edit, check, tmp_path):
    _, page = edit("blast", "blast/board.txt")
    page.use("Wall", (0, 0), (0, 1))
    page.use("Empty", (2, 2))
    page.use("Crate", (4, 4))
    page.use("Item", (4, 2))
    page.use("Bomb", (0, 4))
    page.type("Own fuse", "2")
    page.use("Bomb", (4, 0))
    page.choose("Game", "pommerman")
    page.type("Fuse", "4")
    page.type("Reach", "2")
    page.use("Walker", (3, 1))
    assert page.use("Move", (3, 1), (3, 2))["flags"]["escape"] == "3,2"
    assert check(page)["escape"] is not None
    assert json.loads((tmp_path / "edits/board.json").read_text()) == {
        "board": ["WWWEB", "EBEEE", "WEEEW", "EEEBE", "EWIEC"],
        "bombs": [{"row": 4, "col": 0, "fuse": 2, "reach": None}],
        "flames": [],
        "blocked": [],
    }


def test_culture(edit, check, tmp_path):
    _, page = edit("culture", "culture/dish.txt", "--at", 10)
    page.use("Empty", (0, 0))
    page.use("Wall", (2, 0), (2, 1))
    # The dish grows upward, so its rows are then counted from the new cell.
    page.use("Cell", (-2, 1))
    page.use("Wall", (0, 0))
    page.type("Hours", "12")
    assert check(page)["at"] == 12
    assert (tmp_path / "edits/dish.txt").read_text() == "# 3\n0 0\n0 1\n0 2\n# #\n"


def test_changes_are_shown_undone_redone_and_kept_over_a_reload(edit, chrome, screen):
    server, page = edit("fire", "fire/puzzle.txt")
    first, first_colours = page.answer, page.colours()
    page.use("Wall", (0, 1), (1, 1))
    edited, changes = page.answer, page.texts("#answer .change")
    assert edited != first and "−2" in changes
    page = Editor(chrome, screen, server.url)
    assert (page.answer, page.texts("#answer .change")) == (edited, changes)
    page.push("#colourings [value=change]")
    same, later = page.colours()[0][0], page.colours()[0][2]
    assert page.colours()[1][0] == same and later[0] > later[2] + 50
    page.click("Undo")
    assert (page.answer, page.colours(), page.texts("#answer .change")) == (
        first,
        first_colours,
        [],
    )
    ActionChains(chrome).key_down(Keys.CONTROL).send_keys("y").key_up(Keys.CONTROL).perform()
    page.settle()
    assert page.answer == edited


def test_a_bad_edit_gets_a_message_and_the_next_one_works(edit):
    _, page = edit("fire", "fire/puzzle.txt")
    page.use("Wall", (1, 1))
    assert page.use("Ignition", (1, 1))["done"] == 1
    assert page.text("advice") == "Not done: row 1, column 1 is closed, so no source can be there"
    assert (page.use("Ignition", (2, 2))["done"], page.text("advice")) == (2, "")


def test_a_pinch_takes_back_the_stroke_that_began_it(chrome, serve):
    page = Editor(chrome, DESKTOP, serve("fire", "fire/puzzle.txt").url)
    page.click("Wall")
    one, two, other = ({"x": x, "y": y} for x, y in map(page.at_block, [1, 1, 2], [1, 2, 0]))
    for kind, points in [("Start", [one]), ("Move", [two]), ("Start", [two, other]), ("End", [])]:
        points = [{**point, "id": number} for number, point in enumerate(points)]
        event = {"type": f"touch{kind}", "touchPoints": points}
        chrome.execute_cdp_cmd("Input.dispatchTouchEvent", event)
        page.script("await new Promise(requestAnimationFrame)")
        assert page.settle()["done"] == (kind == "Move")


def test_the_start_page_opens_every_model_with_no_file(chrome, serve, repeat):
    server = serve()

    def submit(model, text=None):
        chrome.get(server.url)
        form = chrome.find_element(By.ID, model)
        if text:
            form.find_element(By.TAG_NAME, "textarea").send_keys(Keys.CONTROL, "a", Keys.NULL, text)
        form.find_element(By.TAG_NAME, "button").click()
        is_over = "return !!(window.editor || document.querySelector('output:not(:empty)'))"
        WebDriverWait(chrome, 30, 0.02).until(lambda _: chrome.execute_script(is_over))

    resize(chrome, DESKTOP)
    for model in ["fire", "blast", "culture", "cost", "wildfire"]:
        submit(model)
        assert Page(chrome).answer and Page(chrome).text("warnings") == ""
        assert repeat(server.ask(f"{model}/edits.zip")) == untimed(
            server.ask(f"{model}/summary.json")
        )
    submit("blast", "EE\nE?")
    assert "board.txt:2:2: ?" in chrome.find_element(By.CSS_SELECTOR, "#blast output").text
    submit("fire", '{"11", "21"}\n2\nReturns: {"..", "**" }')
    assert Page(chrome).time == "2"
