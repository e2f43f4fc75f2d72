"""Starts headless Chromium, for the benchmark of the web page and for its tests."""

import os

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


def start(browser: str, driver: str, *, logs: bool = False) -> WebDriver:
    """A browser with a new, empty profile. With `logs` it records its console and its requests."""
    options = Options()
    options.binary_location = browser
    for flag in QUIET:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    if logs:
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    started = WebDriver(options, Service(driver))
    started.get("about:blank")
    return started


def resize(browser: WebDriver, width: int, height: int) -> None:
    """Sets the size of the page itself, which may be narrower than any window."""
    size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
