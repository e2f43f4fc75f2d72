"""A page in a browser, as a user sees and handles it."""

import json
from dataclasses import dataclass

import chromium
import firefox
import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait


@dataclass(frozen=True)
class Screen:
    width: int
    height: int
    pointer: str = "mouse"


DESKTOP = Screen(1366, 625)
PHONE = Screen(390, 720, "touch")
desktop_only = pytest.mark.parametrize("screen", [DESKTOP], ids=["desktop"])
phone_only = pytest.mark.parametrize("screen", [PHONE], ids=["phone"])


def resize(driver, screen):
    if driver.execute_script("return [innerWidth, innerHeight]") != [screen.width, screen.height]:
        kind = firefox if driver.name == "firefox" else chromium
        kind.resize(driver, screen.width, screen.height)


def number(text):
    """The number that a figure such as `1,234.5 ha` begins with."""
    return float(text.split()[0].replace(",", "").removesuffix("%"))


class Page:
    def __init__(self, driver, screen=DESKTOP):
        self.driver = driver
        self.screen = screen
        self.wait(lambda: self.script("document.body.dataset.drawn") is not None)

    def wait(self, condition):
        WebDriverWait(self.driver, 30, poll_frequency=0.02).until(lambda _: condition())

    def script(self, expression, *args):
        """Evaluates an expression once the page is up to date. `it` is the viewer."""
        body = (
            f"const it = await window.viewer; await it.frame; return JSON.stringify({expression})"
        )
        return json.loads(
            self.driver.execute_script(f"return (async () => {{ {body} }})()", *args) or "null"
        )

    def __getitem__(self, name):
        return self.driver.find_element(By.ID, name)

    def texts(self, selector):
        """The text of each such element that is shown."""
        found = "[...document.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility())"
        return self.script(f"{found}.map((one) => one.innerText.trim())", selector)

    def text(self, name):
        return "".join(self.texts(f"#{name}"))

    def pairs(self, name):
        texts = self.texts(f"#{name} dt, #{name} dt + dd")
        return dict(zip(texts[::2], texts[1::2], strict=True))

    def table(self, kind):
        return [row.split("\t") for row in self.texts(f"[data-kind='{kind}'] tbody tr")]

    def box(self, name):
        return self.script("document.getElementById(arguments[0]).getBoundingClientRect()", name)

    @property
    def time(self):
        return self.script("document.getElementById('clock').title")

    @property
    def answer(self):
        return self.pairs("answer")

    @property
    def counts(self):
        return {name: int(count.replace(",", "")) for name, count in self.pairs("counts").items()}

    @property
    def labels(self):
        """The text and the box of each label on the map."""
        return self.script(
            "it.painter.overlay.labels.written.map(({text, box}) => ({text, ...box}))"
        )

    @property
    def route(self):
        """The (row, column) of each block of the traced route, in the direction of travel."""
        route = self.script("it.trace.blocks.map((block) => it.run.position(block))")
        return [tuple(map(int, cell.split(", "))) for cell in route]

    def go_to(self, time):
        """Sets the slider to the stop at `time`."""
        self.script(
            """Object.assign(document.getElementById("slider"), {
                value: it.run.facts.stops.findIndex(({ time }) => Number(time) === arguments[0]),
            }).dispatchEvent(new Event("input"))""",
            time,
        )
        assert float(self.time) == time

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def on_screen(self, pixels):
        """Where some pixels of the map are in the window."""
        box = self.box("map")
        return round(box["x"] + pixels[0]), round(box["y"] + pixels[1])

    def at_block(self, row, col):
        """Where a block is in the window. Blocks are counted from the map's top left."""
        return self.on_screen(self.script("it.map.toPixels(arguments[0])", [col + 0.5, row + 0.5]))

    def at_place(self, title):
        place = "it.run.places.all.find(({ title }) => title === arguments[0])"
        return self.on_screen(self.script(f"it.map.toPixels({place}.at)", title))

    def actions(self, pointer=None):
        pointer = pointer or self.screen.pointer
        return ActionBuilder(self.driver, mouse=PointerInput(pointer, pointer), duration=0)

    def drag(self, start, *points):
        """Presses with the screen's own pointer, moves through some points, and lets go."""
        actions = self.actions()
        actions.pointer_action.move_to_location(*map(round, start)).pointer_down()
        for point in points:
            actions.pointer_action.move_to_location(*map(round, point))
        actions.pointer_action.pointer_up()
        actions.perform()

    def tap(self, x, y):
        """Taps or clicks a point of the window, and gives the readout."""
        self.drag((x, y))
        return self.pairs("readout")

    def read(self, row, col):
        return self.tap(*self.at_block(row, col))

    def push(self, selector):
        """Taps or clicks a control."""
        self.script(
            "document.querySelector(arguments[0]).scrollIntoView({block: 'nearest'})", selector
        )
        self.driver.find_element(By.CSS_SELECTOR, selector).click()

    def move_mouse(self, x, y):
        actions = self.actions("mouse")
        actions.pointer_action.move_to_location(round(x), round(y))
        actions.perform()

    def pixels(self, canvas, points):
        """The red, green, blue and alpha of one of the map's canvases at points given in blocks."""
        return self.script(
            """(() => {
                const canvas = document.getElementById(arguments[0]), { width, height } = canvas;
                const copy = new OffscreenCanvas(width, height).getContext("2d");
                copy.drawImage(canvas, 0, 0);
                const { data } = copy.getImageData(0, 0, width, height);
                return arguments[1].map((point) => {
                    const [x, y] = it.map.toPixels(point).map(Math.floor), at = 4 * (y * width + x);
                    return [data[at], data[at + 1], data[at + 2], data[at + 3]];
                });
            })()""",
            canvas,
            points,
        )

    def written(self, canvas):
        """The texts that are written on a canvas when it is next drawn."""
        return self.script(
            """await (async () => {
                const texts = [], context = document.getElementById(arguments[0]).getContext("2d");
                context.fillText = (text) => texts.push(text);
                await it.update();
                delete context.fillText;
                return texts;
            })()""",
            canvas,
        )

    def colours(self):
        """The colour on the screen of each block, clear of what it holds."""
        rows, cols, inset = self.script(
            "[it.run.facts.rows, it.run.facts.cols, it.map.isBoard ? 0.15 : 0.5]"
        )
        points = [[col + inset, row + inset] for row in range(rows) for col in range(cols)]
        colours = [tuple(pixel[:3]) for pixel in self.pixels("map", points)]
        return [colours[row * cols : (row + 1) * cols] for row in range(rows)]

    def state(self):
        """Each block's name in the legend, by its colour. Open ground is phase 0 in any tone."""
        phases, colours, classes = self.script(
            "['phases', 'colours', 'classes'].map((name) => it.run.facts[name])"
        )
        names = {tuple(colour): phases[-1]["name"] for colour in colours["ramp"]}
        names |= {tuple(colour): phases[0]["name"] for colour in colours["tones"]}
        names |= {tuple(phase["colour"]): phase["name"] for phase in phases}
        names |= {tuple(it["colour"]): it["name"] for it in (classes or {}).get("all", [])}
        names |= {tuple(colours[name]): phases[-1]["name"] for name in ("ember", "paleSpent")}
        names[tuple(colours["barrier"])] = "barrier"
        return [[names[colour] for colour in row] for row in self.colours()]
