"""The page as a file that is sent to someone: safe, whole, and open to any reader."""

import subprocess
from pathlib import Path

import pytest
from jobs import CLINICS, COVERAGE, ESCAPE, STORM
from page import resize
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

AXE = "axe-core@4.11"


@pytest.fixture(scope="session")
def axe(program):
    prefix = Path(__file__).resolve().parents[2] / "target/npm"
    install = [program("npm"), "install", "--silent", "--prefer-offline", "--prefix", prefix, AXE]
    subprocess.run(install, check=True, timeout=120)
    return (prefix / "node_modules/axe-core/axe.min.js").read_text("utf-8")


@pytest.mark.parametrize("job", [COVERAGE, STORM, ESCAPE], ids=["cost", "wildfire", "blast"])
def test_axe_finds_nothing(view, axe, job):
    page = view(*job)
    page.tap(*page.on_screen(page.script("it.map.middle")))
    page.driver.execute_script(axe)
    results = page.script("await window.axe.run()")
    faults = {it["id"]: [node["html"] for node in it["nodes"]] for it in results["violations"]}
    assert faults == {}
    assert "color-contrast" in [rule["id"] for rule in results["passes"]]


def test_names_stay_text(view, folder):
    file = '<img src=x onerror="alert(1)"> &amp; ü.txt'
    name = "</script><!--<script>alert(2)</script> \\u0041 ${x} 東京"
    sources = folder.write("odd.csv", "row,col,name", f"0,0,{name}")
    page = view("fire", folder.write(file, "11111", "11111"), "--from", sources)
    assert page.text("title") == page.driver.title == f"Fire on {file}"
    assert page.read(1, 4)["ignition"] == page.table("ignition")[0][0] == name
    assert name in page.text("route")
    assert page.script("document.querySelectorAll('img, script').length") == 2


def test_a_file_that_is_cut_short_says_so(browser, screen, folder, tmp_path):
    whole = folder.page(*CLINICS).read_bytes()
    resize(browser, screen)
    for end in (whole.index(b"class Camera"), whole.index(b'"facts"'), len(whole) - 100):
        (tmp_path / f"{end}.html").write_bytes(whole[:end])
        browser.get((tmp_path / f"{end}.html").as_uri())
        told = "could not be opened" if end > whole.index(b"</script>") else "If this message stays"
        WebDriverWait(browser, 30, 0.02).until(lambda _, told=told: told in shown(browser))
        assert "cut short" in shown(browser)
        assert "Play" not in shown(browser)


def shown(browser):
    return browser.find_element(By.TAG_NAME, "body").text
