"""Records docs/gallery/live.gif in Chromium, from the start page's sample of travel time.

Run it with the Python that scripts/test sets up. GRIDSPREAD may name a build other than release.
"""

import io
import os
import shutil
from itertools import pairwise
from pathlib import Path

import chromium
from live_server import Server
from PIL import Image, ImageDraw
from selenium.webdriver.chrome.webdriver import WebDriver

from harness import RELEASE, ROOT

#: The window. Its side panel is cut off.
SCREEN = (1300, 820)
Point = tuple[float, float]

SETTLE = """
const { link, view } = await editor;
while (link.unanswered || link.queue.length) await new Promise(requestAnimationFrame);
await view.update();
"""
CELL = """
const { x, y } = document.getElementById("map").getBoundingClientRect();
const [across, down] = (await editor).pixelsOf(arguments[0]);
return [x + across, y + down];
"""
BUTTON = """
const buttons = [...document.querySelectorAll("button")];
const button = buttons.find((it) => it.textContent === arguments[0]);
const { x, y, width, height } = button.getBoundingClientRect();
return [x + width / 2, y + height / 2];
"""


class Film:
    """Moves the mouse, and takes a frame after each step."""

    def __init__(self, tab: WebDriver) -> None:
        self.tab = tab
        self.frames: list[Image.Image] = []
        self.milliseconds: list[int] = []
        self.width = tab.execute_script(
            "await editor; return document.getElementById('screen').offsetWidth"
        )

    def mouse(self, kind: str, point: Point, milliseconds: int) -> None:
        x, y = point
        event = {"type": f"mouse{kind}", "x": x, "y": y, "button": "left", "clickCount": 1}
        self.tab.execute_cdp_cmd("Input.dispatchMouseEvent", event)
        self.tab.execute_script(SETTLE)
        shot = Image.open(io.BytesIO(self.tab.get_screenshot_as_png())).convert("RGB")
        frame = shot.crop((0, 0, self.width, SCREEN[1]))
        pointer = [(x, y), (x, y + 21), (x + 6, y + 16), (x + 15, y + 15)]
        ImageDraw.Draw(frame).polygon(pointer, fill="black", outline="white")
        self.frames.append(frame)
        self.milliseconds.append(milliseconds)

    def click(self, name: str, milliseconds: int = 400) -> None:
        point = self.tab.execute_script(BUTTON, name)
        self.mouse("Pressed", point, 300)
        self.mouse("Released", point, milliseconds)

    def drag(self, *cells: Point, steps: int) -> None:
        points = [self.tab.execute_script(CELL, cell) for cell in cells]
        self.mouse("Pressed", points[0], 700)
        for (x, y), (to_x, to_y) in pairwise(points):
            for share in (step / steps for step in range(1, steps + 1)):
                self.mouse("Moved", (x + share * (to_x - x), y + share * (to_y - y)), 160)
        self.mouse("Released", points[-1], 1100)

    def save(self, path: Path) -> None:
        # With one palette, each frame holds only the pixels that have changed.
        ends = Image.new("RGB", (2 * self.width, SCREEN[1]))
        ends.paste(self.frames[0])
        ends.paste(self.frames[-1], (self.width, 0))
        palette = ends.quantize(96, Image.Quantize.MAXCOVERAGE, kmeans=3)
        first, *rest = (
            it.quantize(palette=palette, dither=Image.Dither.NONE) for it in self.frames
        )
        first.save(path, save_all=True, append_images=rest, duration=self.milliseconds, loop=0)


def main() -> None:
    command = Path(os.environ.get("GRIDSPREAD", RELEASE / "gridspread")).resolve()
    browser = next(filter(None, map(shutil.which, chromium.BROWSERS)), None)
    driver = shutil.which("chromedriver")
    if not (browser and driver):
        raise SystemExit("the recording needs Chromium and ChromeDriver")
    with Server(command, ROOT, "live") as server, chromium.start(browser, driver) as tab:
        server.ask("cost/open", "")
        chromium.resize(tab, *SCREEN)
        tab.get(f"{server.url}cost/")
        film = Film(tab)
        # The changes take a second line, which would otherwise appear in the middle of a drag.
        tab.execute_script("document.getElementById('answer').style.minHeight = '66px'")
        tab.execute_script(SETTLE)
        film.drag((22, 112), (46, 138), steps=7)
        film.click("Road")
        film.drag((46, 138), (76, 130), (104, 128), steps=4)
        film.click("Best site", 2500)
        film.save(ROOT / "docs/gallery/live.gif")


if __name__ == "__main__":
    main()
