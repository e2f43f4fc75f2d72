"""The way into the live page from Python."""

import json
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import gridspread as gs
import pytest


def test_a_server_runs_until_it_is_closed(tmp_path):
    (tmp_path / "field.txt").write_text("11\n21\n")
    fetch = build_opener(ProxyHandler({})).open
    with gs.live("fire", tmp_path / "field.txt", "--neighbours", 8) as server:
        with fetch(f"{server.url}summary.json") as response:
            found = json.load(response)
        assert found["end"] == gs.fire(["11", "21"], neighbours=8).summary()["end"] == 3
    with pytest.raises(URLError):
        fetch(server.url)


def test_a_refusal_is_an_exception():
    with pytest.raises(gs.InputError, match=r"^missing\.txt: "):
        gs.live("fire", "missing.txt")
    with pytest.raises(gs.UsageError, match="`--output` cannot go with `--live`"):
        gs.live("fire", "missing.txt", "-o", "map.png")
