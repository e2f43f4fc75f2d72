"""The licence check refuses what it should, and the notices name what is shipped."""

import importlib.util
import json
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent.parent / "scripts" / "notices.py"


@pytest.fixture
def notices():
    spec = importlib.util.spec_from_file_location("notices", SCRIPT)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.mark.parametrize(
    ("expression", "suits"),
    [
        ("MIT", True),
        ("Apache-2.0 / MIT", True),
        ("MIT OR LGPL-2.1-or-later", True),
        ("(MIT OR GPL-3.0-only) AND Unicode-3.0", True),
        ("MIT OR Zlib AND GPL-3.0-only", True),
        ("", False),
        ("AGPL-3.0-or-later", False),
        ("MIT AND MPL-2.0", False),
        ("(MIT OR Zlib) AND GPL-3.0-only", False),
        ("MIT AND (GPL-2.0-only OR (Zlib AND MPL-2.0))", False),
        ("Apache-2.0 WITH Commons-Clause", False),
    ],
)
def test_an_expression_suits_if_one_choice_is_wholly_suitable(notices, expression, suits):
    assert notices.suits(expression) == suits


@pytest.mark.parametrize("licence", ["AGPL-3.0-only", None])
def test_an_unsuitable_crate_fails_the_check(notices, monkeypatch, tmp_path, licence):
    metadata = {"packages": [{"name": "contours", "version": "1.0.0", "license": licence}]}
    monkeypatch.setattr(notices.subprocess, "check_output", lambda *_, **__: json.dumps(metadata))
    with pytest.raises(SystemExit, match=rf"contours 1.0.0: its licence \({licence}\)"):
        notices.main(tmp_path / "notices")


def test_the_notices_have_what_is_shipped_and_no_tool(notices, tmp_path):
    notices.main(tmp_path / "notices")
    text = (tmp_path / "notices").read_text("utf-8")
    for words in ["IOGP", "Bitstream", "\nlibsqlite3-sys ", "\npyo3 ", "\nwinapi "]:
        assert words in text
    for tool in ["\npublic-api ", "\ncc ", "\ngridspread-io "]:
        assert tool not in text
