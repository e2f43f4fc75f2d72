"""Runs every Python example in the docstrings and the docs."""

import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import gridspread as gs
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [
    page
    for page in [*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")]
    if "```pycon" in page.read_text("utf-8")
]


def failures(examples):
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for example in examples:
        runner.run(example)
    assert runner.tries > 0
    return runner.failures


def test_docstrings():
    names = [module.name for module in pkgutil.iter_modules(gs.__path__, "gridspread.")]
    modules = [gs, *map(importlib.import_module, names)]
    find = doctest.DocTestFinder().find
    assert failures(it for m in modules for it in find(m, globs={"gs": gs, "np": np})) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_pages(page, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"^```.*$", "", page.read_text("utf-8"), flags=re.MULTILINE)
    assert failures([doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)]) == 0
