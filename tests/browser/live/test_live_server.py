"""The live server without a browser: whom it lets in, and what edits become."""

import http.client
import json
import random
import select
import shutil
import signal
import socket
import subprocess

import numpy as np
import pytest
from live_jobs import COST, WILDFIRE, untimed

PUZZLE = ["fire", "fire/puzzle.txt"]
PAINT = json.dumps({"edit": {"edit": {"kind": "paint", "cells": [[0, 1]], "value": 9}}})


def status(server, method, path, body=None, **headers):
    connection = server.connect()
    connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
    with connection.getresponse() as response:
        response.read()
    connection.close()
    return response.status


def figures(server):
    return untimed(server.ask("summary.json"))


def test_a_request_needs_the_token_and_this_servers_host_and_origin(serve):
    server = serve(*PUZZLE)
    page, own, port = server.address.path, server.address.netloc, server.address.port
    token, before = page.split("/")[1], figures(server)
    wrong = token[:-1] + ("1" if token.endswith("0") else "0")
    for start in ["/", "//", f"/{token[:-1]}/", f"/{token}0/", f"/{wrong}/", f"/x/{token}/"]:
        assert status(server, "GET", f"{start}fire/") == 403
        assert status(server, "POST", f"{start}fire/action", PAINT) == 403
    hosts = ["example.com", f"example.com:{port}", f"127.0.0.1.example.com:{port}", "127.0.0.1"]
    origins = ["null", "http://example.com", f"https://{own}", f"http://{own}0"]
    for header in [*({"Host": it} for it in hosts), *({"Origin": it} for it in origins)]:
        assert status(server, "GET", page, **header) == 403, header
        assert status(server, "POST", f"{page}action", PAINT, **header) == 403, header
    assert figures(server) == before
    assert status(server, "GET", page, Host=f"localhost:{port}") == 200
    assert status(server, "POST", f"{page}action", PAINT, Origin=f"http://{own}") == 200
    assert figures(server) != before
    assert len(token) == 32 and token not in serve(*PUZZLE).url


def test_a_large_request_is_refused_before_it_is_read(serve):
    server = serve(*PUZZLE)
    action = f"{server.address.path}action"
    assert status(server, "POST", action, Content_Length=str(2**20 + 1)) == 413
    assert status(server, "POST", action, Content_Length=str(2**60)) == 413
    assert status(server, "POST", action, Transfer_Encoding="chunked") == 411
    assert status(server, "GET", server.address.path, Cookie="a" * 9000) == 400
    assert status(server, "POST", action, PAINT.ljust(2**20)) == 200


def test_it_listens_on_its_port_of_loopback_alone_and_ends_on_ctrl_c(serve, binary):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = subprocess.run([binary, "live", f"--port={port}"], capture_output=True, text=True)
    assert refused.returncode == 1 and f"`--port` {port}: " in refused.stderr
    server = serve(*PUZZLE, "--port", port)
    assert server.address.port == port
    with open(f"/proc/{server.process.pid}/net/tcp") as table:
        sockets = [line.split() for line in table]
    listening = [it[1] for it in sockets if it[3] == "0A" and it[1].endswith(f":{port:04X}")]
    assert listening == [f"0100007F:{port:04X}"]
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(30) == 0


def test_the_page_can_name_no_file(serve, tmp_path):
    server = serve(*WILDFIRE)
    before, files = figures(server), sorted(tmp_path.rglob("*"))
    for flag, value in [
        ("moisture", "wildfire/august.fms"),
        ("barriers", "wildfire/firebreak.geojson"),
        ("output", "made.tif"),
        ("until", "--output=made.tif"),
        ("wind", "calm --output made.tif"),
    ]:
        assert len(server.edit("set", flag=flag, value=value)["refusals"]) == 1, flag
    for name in ["fire/puzzle.txt", "../fire/puzzle.txt", "made.tif", "../"]:
        assert status(server, "GET", server.address.path + name) == 404
    assert status(server, "POST", f"{server.address.path}open", "111") == 404
    assert (figures(server), sorted(tmp_path.rglob("*"))) == (before, files)


@pytest.mark.parametrize(
    ("job", "edit", "message"),
    [
        (PUZZLE, {"kind": "paint", "cells": [[0, 0]], "value": None}, "never burns"),
        (PUZZLE, {"kind": "remove_place", "list": "sources", "key": 0}, "somewhere to start"),
        (PUZZLE, {"kind": "remove_place", "list": "sources", "key": 9}, "no such source"),
        (PUZZLE, {"kind": "add_place", "list": "sources", "cell": [3, 2**63]}, "off the map"),
        (PUZZLE, {"kind": "best_site", "within": 5}, "--weights"),
        (PUZZLE, {"kind": "bomb", "cell": [0, 0]}, "only a blast"),
        (COST, {"kind": "paint", "cells": [[0, 0]]}, "no cells to paint"),
        (COST, {"kind": "draw", "cells": []}, "needs a cell"),
        (COST, {"kind": "draw", "cells": [[0, 0]], "road": "canal"}, "no speed"),
        (COST, {"kind": "class", "key": 0, "value": -1}, "negative"),
        (["blast", "blast/board.txt"], {"kind": "paint", "cells": [[0, 0]], "value": 7}, "codes"),
        (["culture", "culture/dish.txt"], {"kind": "paint", "cells": [[-(2**63), 0]]}, "can grow"),
    ],
)
def test_a_bad_edit_gets_a_message_and_changes_nothing(serve, job, edit, message):
    server = serve(*job)
    before, state = figures(server), server.edit(**edit)
    assert message in state["refusals"][0]
    assert status(server, "POST", f"{server.address.path}action", '{"edit": 1}') == 422
    assert (state["done"], figures(server)) == (0, before)


def test_a_new_edit_cancels_the_solve_before_it(serve, tmp_path):
    np.save(tmp_path / "slow.npy", np.random.default_rng(1).uniform(1, 2, (500, 500)))
    server = serve("cost", "slow.npy", "--from", "0,0", "--weights", "slow.npy")
    slow, site = server.connect(), {"edit": {"edit": {"kind": "best_site", "within": 150}}}
    slow.request("POST", f"{server.address.path}action", json.dumps(site))
    while not select.select([slow.sock], [], [], 0.2)[0]:
        state = server.act("undo")
    with slow.getresponse() as response:
        assert (response.status, state["done"]) == (http.client.CONFLICT, 0)
    slow.close()


def random_edit(rng, state):
    def cell():
        return [rng.randrange(count) for count in state["shape"]]

    cells, model = [cell(), cell(), cell()], state["model"]
    edits = {
        "fire": [{"kind": "paint", "cells": cells, "value": rng.choice([None, 2.5, 12])}],
        "culture": [{"kind": "paint", "cells": [[-2, 9], *cells], "value": rng.choice([None, 4])}],
        "blast": [
            {"kind": "paint", "cells": cells, "value": rng.randrange(5)},
            {"kind": "bomb", "cell": cell(), "fuse": rng.choice([None, 3])},
        ],
    }.get(model, [{"kind": "draw", "cells": cells}])
    for place in rng.sample(state["places"], min(1, len(state["places"]))):
        edits.append({"kind": "add_place", "list": place["list"], "cell": cell(), "capacity": 50})
        edits.append({"kind": "move_place", **place, "cell": cell()})
    for row in rng.sample(state["classes"], min(1, len(state["classes"]))):
        edits.append({"kind": "class", "key": row["key"], "value": rng.choice([None, 1.125, 30])})
        edits.append({"kind": "draw", "cells": cells, "road": "track"})
    return rng.choice(edits)


@pytest.mark.parametrize(
    "job",
    [
        [*COST, "--roads", "cost/roads.geojson", "--dem", "cost/elevation.asc", "--toward"],
        [*COST[:6], "--from", "cost/districts.geojson", "--resolution", "400", "--snap", "3"],
        [
            *COST[:6],
            "--from",
            "planning/clinics.csv",
            *COST[-2:],
            "--capacity=capacity",
            "--within=60",
        ],
        [*WILDFIRE, "--from", "wildfire/firebreak.geojson", "--snap", "9"],
        ["fire", "cost/landcover.asc", "--from", "cost/clinics.csv"],
        [*WILDFIRE[:6], "--moisture=4,5,6,40,70", "--weather", "wildfire/wind/afternoon.atm"],
        ["fire", "fire/pasted.txt"],
        ["blast", "blast/game.json", "--rules", "pommerman"],
        ["culture", "culture/cases.txt", "--case", "2"],
    ],
    ids=lambda job: " ".join(job[:1] + job[-2:]),
)
def test_the_exported_command_gives_the_same_bits(serve, repeat, tmp_path, job):
    server, rng = serve(*job), random.Random(3)
    first, state = server.ask("result.tif"), server.act("redo")
    for _ in range(8):
        state = server.edit(**random_edit(rng, state))
    assert state["done"] >= 4
    assert repeat(server.ask("edits.zip")) == figures(server)
    assert (tmp_path / "result.tif").read_bytes() == server.ask("result.tif") != first
    for _ in range(state["done"]):
        server.act("undo")
    assert server.ask("result.tif") == first


def test_places_that_stay_put_give_what_they_gave(serve):
    """Moving one place rewrites them all, so moving a target must change no time."""
    server = serve(
        *COST[:6], "--from", "cost/flood.geojson", "--from", "5,5@7", "--from", "9,9@1e6"
    )
    before = server.ask("result.tif")
    state = server.edit("move_place", list="sources", key=2, cell=[9, 10])
    assert "--from edits/sources.csv -o" in state["command"]
    assert server.ask("result.tif") == before


def test_start_values_and_sites_are_not_places_to_move(serve):
    for more in [["--start-values", "cost/elevation.asc"], ["--site", 1, "--within", 5]]:
        state = serve(*COST, *more).act("undo")
        assert [place["list"] for place in state["places"]].count("sources") == 3


def test_the_inputs_are_read_once(serve, tmp_path):
    more = ["--zones", "cost/districts.geojson", "--water", "cost/water.geojson"]
    servers = [serve(*COST, *more), serve(*WILDFIRE), serve("blast", "blast/game.json")]
    before = [figures(server) for server in servers]
    for folder in ["cost", "wildfire", "blast"]:
        shutil.rmtree(tmp_path / folder)
    assert [figures(server) for server in servers] == before


def test_odd_names_and_standard_input_survive_the_shell(serve, repeat, tmp_path):
    name = 'it\'s $(touch made) `x` "é".csv'
    (tmp_path / name).write_text('name,row,col\n"Ash, ""old""",0,0\nElm,1,1\n')
    (tmp_path / "edits").mkdir()
    server = serve("cost", "-", "--to", name, "--from", name, stdin="1 2 3\n4 5 6\n")
    server.edit("move_place", list="targets", key=1, cell=[1, 2])
    found = repeat(server.ask("edits.zip"))
    assert found == figures(server)
    assert [target["name"] for target in found["targets"]] == ['Ash, "old"', "Elm"]
    assert not (tmp_path / "made").exists() and not any((tmp_path / "edits").iterdir())


def test_a_job_with_no_source_gets_one_in_the_middle(serve):
    server = serve("cost", "-", stdin="# 1 1\n1 1 1\n1 1 1\n")
    assert [place["cell"] for place in server.act("undo")["places"]] == [[1, 1]]


def test_a_class_is_named_by_its_table(serve):
    classes = serve(*COST).act("undo")["classes"]
    assert [(it["label"], it["value"]) for it in classes[2:4]] == [("marsh", 1), ("water", None)]


def test_the_best_site_is_the_commands_own(serve, gridspread):
    state = serve(*COST).edit("best_site", within=30)
    (site,) = json.loads(gridspread(*COST, "--site", 1, "--within", 30, "--json"))["sites"]
    assert {"list": "sources", "key": 3, "cell": [site["row"], site["col"]]} in state["places"]
