"""Headless Chromium, and a page in it as a user sees it."""

import json
import sys
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

sys.path.append(str(Path(__file__).resolve().parents[2] / "bench"))
import chromium


@pytest.fixture(scope="session")
def browser(program):
    with chromium.start(program(*chromium.BROWSERS), program("chromedriver"), logs=True) as driver:
        yield driver


@pytest.fixture
def view(browser, gridspread, tmp_path):
    """Writes a command's page and opens it. It must log nothing, and ask for nothing but itself."""
    path = tmp_path / "report.html"

    def open_page(*args, screen=(1100, 800)):
        gridspread(*args, "-o", path)
        chromium.resize(browser, *screen)
        browser.get(path.as_uri())
        return Page(browser)

    browser.get_log("browser")
    browser.get_log("performance")
    yield open_page
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    sent = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
    urls = {one["request"]["url"] for one in sent if one["documentURL"] == path.as_uri()}
    assert urls - {"data:,"} == {path.as_uri()}


class Page:
    def __init__(self, driver):
        self.driver = driver
        self.wait(lambda: self.script("document.body.dataset.drawn") is not None)

    def wait(self, condition):
        WebDriverWait(self.driver, 30, poll_frequency=0.02).until(lambda _: condition())

    def script(self, expression, *args):
        """Evaluates an expression after the next frame. `it` is the viewer."""
        return self.driver.execute_script(
            "const it = await viewer;"
            "await new Promise(requestAnimationFrame);"
            f"return {expression};",
            *args,
        )

    def __getitem__(self, name):
        return self.driver.find_element(By.ID, name)

    def pairs(self, name):
        texts = self.script("[...arguments[0].children].map((one) => one.innerText)", self[name])
        return dict(zip(texts[::2], texts[1::2], strict=True))

    @property
    def time(self):
        return self["clock"].get_attribute("title")

    @property
    def counts(self):
        return {name: int(count.replace(",", "")) for name, count in self.pairs("counts").items()}

    def slide_to(self, stop):
        self["slider"].send_keys(Keys.HOME, *[Keys.RIGHT] * stop)

    def point_at(self, row, col):
        """Moves the mouse to a block, counted from the map's top left."""
        x, y = self.script(
            "it.map.toPixels(arguments[0]).map((at, axis) => at - it.map.middle[axis])",
            [col + 0.5, row + 0.5],
        )
        actions = ActionChains(self.driver, duration=0)
        return actions.move_to_element_with_offset(self["map"], round(x), round(y))

    def hover(self, row, col):
        self.point_at(row, col).perform()
        return self.pairs("readout")

    def click(self, row, col):
        """Gives the (row, column) of each block of the route that is then drawn, from its start."""
        self.point_at(row, col).click().perform()
        route = self.script("it.map.route.map((block) => it.run.position(block))")
        return [tuple(map(int, cell.split(", "))) for cell in reversed(route)]

    def colours(self):
        """The colour on the screen near the corner of each block, clear of what it holds."""
        return self.script("""(() => {
            const { canvas } = it.map, { rows, cols } = it.run.facts;
            const copy = new OffscreenCanvas(canvas.width, canvas.height)
                .getContext("2d", { willReadFrequently: true });
            copy.drawImage(canvas, 0, 0);
            return Array.from({ length: rows }, (_, row) =>
                Array.from({ length: cols }, (_, col) => {
                    const corner = it.map.toPixels([col + 0.15, row + 0.15]);
                    return [...copy.getImageData(...corner, 1, 1).data.slice(0, 3)];
                }));
        })()""")

    def state(self):
        """Each block's name in the legend, by its colour. Open ground is phase 0 in any tone."""
        facts = self.script("it.run.facts")
        phases = facts["phases"]
        names = {tuple(colour): phases[-1]["name"] for colour in facts["colours"]["ramp"]}
        names |= {tuple(colour): phases[0]["name"] for colour in facts["colours"]["tones"]}
        names |= {tuple(phase["colour"]): phase["name"] for phase in phases}
        names[tuple(facts["colours"]["ember"])] = phases[-1]["name"]
        names[tuple(facts["colours"]["barrier"])] = "barrier"
        return [[names[tuple(colour)] for colour in row] for row in self.colours()]
