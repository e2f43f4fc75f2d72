"""Starts headless Firefox, as `chromium` starts Chromium."""

from selenium.webdriver.firefox.options import Options
from selenium.webdriver.firefox.service import Service
from selenium.webdriver.firefox.webdriver import WebDriver

BROWSERS = ("firefox-esr", "firefox")


def start(browser: str, driver: str) -> WebDriver:
    options = Options()
    options.binary_location = browser
    options.enable_bidi = True
    options.add_argument("--headless")
    options.set_preference("dom.w3c_touch_events.enabled", 1)
    return WebDriver(options, Service(driver))


def resize(browser: WebDriver, width: int, height: int) -> None:
    """Sets the size of the page itself, which may be narrower than any window."""
    viewport = {"width": width, "height": height}
    browser.browsing_context.set_viewport(context=browser.current_window_handle, viewport=viewport)
