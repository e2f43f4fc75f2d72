"""One Chromium and one Firefox for the whole session, and the command's pages opened in them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parents[2] / "bench"))
import chromium
import firefox
from page import DESKTOP, PHONE, Page, resize


@pytest.fixture(scope="session")
def chrome(program):
    with chromium.start(program(*chromium.BROWSERS), program("chromedriver"), logs=True) as driver:
        yield driver


@pytest.fixture(scope="session")
def gecko(program):
    with firefox.start(program(*firefox.BROWSERS), program("geckodriver")) as driver:
        driver.errors = []
        driver.script.add_javascript_error_handler(lambda error: driver.errors.append(str(error)))
        yield driver


@pytest.fixture(scope="session", params=["chrome", "gecko"], ids=["chromium", "firefox"])
def browser(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def screen(request):
    return request.param


class Folder:
    """Where the session's inputs and outputs are. Each command is run there once."""

    def __init__(self, binary, path):
        self.binary, self.path, self.done, self.pages = binary, path, {}, {}

    def write(self, name, *lines):
        path, text = self.path / name, "\n".join(lines) + "\n"
        assert not path.exists() or path.read_text("utf-8") == text, f"{name} is another test's"
        path.write_text(text, "utf-8")
        return name

    def run(self, *args):
        command = (self.binary, *map(str, args))
        if command not in self.done:
            done = subprocess.run(
                command, cwd=self.path, capture_output=True, text=True, timeout=120
            )
            assert done.returncode == 0, done.stderr
            self.done[command] = done
        return self.done[command]

    def json(self, *args):
        return json.loads(self.run(*args, "--json").stdout)

    def page(self, *args, option="-o"):
        path = self.pages.setdefault((*args, option), self.path / f"page-{len(self.pages)}.html")
        self.run(*args, option, path)
        return path


@pytest.fixture(scope="session")
def folder(binary, tmp_path_factory):
    return Folder(binary, tmp_path_factory.mktemp("pages"))


@pytest.fixture
def view(browser, folder, screen):
    """Opens a command's page. It must raise no error, and ask for nothing but itself."""

    def open_page(*args, option="-o"):
        resize(browser, screen)
        browser.get(folder.page(*args, option=option).as_uri())
        return Page(browser, screen)

    complaints(browser)
    yield open_page
    assert complaints(browser) == []


def complaints(browser):
    """The errors since the last call and, where they are logged, the requests that a page made."""
    if browser.name == "firefox":
        errors, browser.errors = browser.errors, []
        return errors
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    sent = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
    own = [one for one in sent if one["documentURL"].startswith("file:")]
    urls = [one["request"]["url"] for one in own if one["request"]["url"] != one["documentURL"]]
    return browser.get_log("browser") + [url for url in urls if url != "data:,"]
