//! `gridspread blast`, as a user runs it.

use serde_json::{Value, json};

use crate::common::{Ran, Sandbox, assert_says, shared};
use crate::pipe;

const PUZZLE: &str = "EEWEE\nEBEEE\nWEWEW\nEEEBE\nEWEEE\n";
const CHAIN: &str = r#"{"board": ["EEEEE"], "bombs": [[0, 0, 1, 1], [0, 1, 5, 1], [0, 2, 9, 2]]}"#;

fn run(input: &str, flags: &str) -> Ran {
    pipe(input, &format!("blast - {flags}"))
}

#[test]
fn the_puzzle_by_every_method() {
    assert_eq!(run(PUZZLE, "").ok(), "Number of safe places: 5\n");
    assert_eq!(run("BWE", "").ok(), "Number of safe places: 1\n");
    for method in ["brute", "ranges", "dp", "bfs", "dfs", "functional", "bits"] {
        let answer = run(PUZZLE, &format!("--method {method} --map --json")).json();
        assert_eq!(answer["safe"], 5);
        assert_eq!(answer["map"], json!(["EXWXE", "XBXXX", "WXWXW", "XXXBX", "EWEXE"]));
        assert_eq!(answer["detonations"], json!([0, 0]));
        assert!(answer["solve_seconds"].is_f64());
    }
    assert_eq!(run(".b#.", "--map").ok(), "XB#.\nNumber of safe places: 1\n");
}

#[test]
fn a_large_bare_board_keeps_its_json_short_unless_asked() {
    let board = format!("B{}", "E".repeat(70_000));
    assert_eq!(run(&board, "--json").json().get("first_hit"), None);
    assert_eq!(run(&board, "--json --fuse 2").json()["first_hit"][0][70_000], 2);
    assert_eq!(run(&board, "--json --detail").json()["nearest"][0][70_000], 1);
}

#[test]
fn a_chain_tells_which_bomb_did_what() {
    let answer = run(CHAIN, "--rules pommerman --json --at 3").json();
    assert_eq!(answer["first_hit"], json!([[1, 1, 1, 1, 1]]));
    assert_eq!(answer["detonations"], json!([1, 1, 1]));
    assert_eq!(answer["set_off_by"], json!([null, 1, 2]));
    assert_eq!(answer["nearest"], json!([[1, 1, 2, 3, 3]]));
    assert_eq!((&answer["in_flames"], &answer["end"]), (&json!(5), &json!(4)));
    assert_says(&run(CHAIN, "--detail").ok(), &["Bomb 3 at (0, 2): tick 1, set off by bomb 2"]);
    assert_eq!(
        run(CHAIN, "--chains off --until 5 --json").json()["detonations"],
        json!([1, 5, null])
    );
}

#[test]
fn states_show_flames_and_what_is_left() {
    let steps = run("BICB", "--fuse 1 --reach 1 --steps").ok();
    assert_eq!(steps, "Tick 0\nBICB\n\nTick 1\n****\n\nTick 2\nEEEE\n");
    assert_eq!(run("BICB", "--rules bomberman-rl --at 1e18").ok(), "EIEE\n");
    let midgame = r#"{"board": ["BEE"], "flames": [{"row": 0, "col": 0, "ticks": 2}]}"#;
    assert_eq!(run(midgame, "--fuse 9 --reach 1 --at 1").ok(), "*EE\n");
    assert_eq!(run(midgame, "--fuse 9 --json").json()["set_off_by"], json!(["flame"]));
}

#[test]
fn each_parameter_can_be_set_alone() {
    let pair = r#"{"board": ["EEE"], "bombs": [[0, 0, 0, 2], [0, 1, 5, 0]]}"#;
    for (board, flags, state) in [
        ("BCE", "--at 0", "**E"),
        ("BCE", "--at 0 --crate-rule pass", "***"),
        ("BIE", "--at 0 --rules hypersonic", "**E"),
        ("BIE", "--at 0 --rules hypersonic --item-rule pass", "***"),
        ("BIE", "--at 1 --item-rule survive", "EIE"),
        ("BIE", "--at 1 --flame-ticks 2", "***"),
        (pair, "--at 0 --bomb-rule stop", "**E"),
        (pair, "--at 1 --chains off", "EBE"),
    ] {
        assert_eq!(run(board, flags).ok().trim_end(), state, "{flags}");
    }
    assert_says(
        &run("BEE", "--fuse 2 --reach 1 --escape 0,0 --order blast-first").ok(),
        &["No escape"],
    );
}

#[test]
fn a_walker_escapes_or_is_told_that_it_cannot() {
    let flags = "--rules pommerman --fuse 9 --reach 1 --escape 0,0";
    assert_says(&run("BEE", flags).ok(), &["Escape to (0, 2) in 2 ticks: right x2"]);
    assert_says(&run("BEW", flags).ok(), &["No escape from (0, 0)"]);
    assert_says(&run("EWB", flags).ok(), &["(0, 0) is already safe"]);

    let flags = format!("{flags} --json");
    let answer = run(r#"{"board": ["BEE"], "flames": [[0, 1, 2]]}"#, &flags).json();
    let (route, moves) =
        (json!([[0, 0], [0, 0], [0, 1], [0, 2]]), json!(["wait", "right", "right"]));
    assert_eq!(answer["escape"], json!({"ticks": 3, "cells": route, "moves": moves}));
    assert_eq!(answer["surviving_moves"], json!(["wait"]));
    let answer = run(r#"{"board": ["BEE"], "blocked": [[0, 2]]}"#, &flags).json();
    assert_eq!(
        (answer.get("escape"), &answer["surviving_moves"]),
        (Some(&Value::Null), &json!([]))
    );
}

#[test]
fn the_best_bomb() {
    let text = run("CEEEC", "--reach 2 --best-bomb").ok();
    assert_says(
        &text,
        &["  C 4/1 5/2 4/1   C\n", "Best bomb: 5 cells and 2 crates, from (0, 2)\n"],
    );
    let answer = run("CEEW", "--best-bomb --json").json();
    assert_eq!(answer["best_bomb"], json!([[0, 1], [0, 2]]));
    assert_eq!(answer["cells_hit"], json!([[null, 3, 3, null]]));
    assert_eq!(answer["crates_hit"], json!([[null, 1, 1, null]]));
    assert_says(&run(&"E".repeat(12), "--best-bomb").ok(), &["(0, 9) and 2 more"]);
    assert_says(&run("BW", "--best-bomb").ok(), &["no cell is empty"]);
}

#[test]
fn rasters_go_in_and_out_with_their_place() {
    let header = "ncols 4\nnrows 1\nxllcorner 100\nyllcorner 200\ncellsize 10\nNODATA_value -9\n";
    let sandbox =
        Sandbox::with(&[("in.asc", &format!("{header}3 0 -9 0\n")), ("walls.txt", "0100")]);
    sandbox.run("blast in.asc --fuse 3 --crs EPSG:32630 -o hit.tif -o hit.csv -o hit.asc --nearest by.csv").ok();
    assert_eq!(sandbox.read("hit.csv").trim(), "3,3,,");
    assert_eq!(sandbox.read("by.csv").trim(), "1,1,,");
    assert_says(&sandbox.read("hit.asc"), &["100", "200"]);
    // The first hits happen to be the code of a bomb.
    let answer = sandbox.run("blast hit.tif --map --json").json();
    assert_eq!((&answer["map"], &answer["crs"]), (&json!(["BBWW"]), &json!("EPSG:32630")));

    let answer = sandbox.run("blast in.asc --from-xy 135,205@4 --barriers walls.txt --json").json();
    assert_eq!(answer["first_hit"], json!([[0, null, null, 4]]));
}

#[test]
fn every_view_is_written() {
    let sandbox = Sandbox::with(&[("chain.json", CHAIN)]);
    sandbox.run("blast chain.json --escape 0,4 -o a.png -o a.gif -o a.html").ok();
    assert!(
        sandbox.bytes("a.png").starts_with(b"\x89PNG")
            && sandbox.bytes("a.gif").starts_with(b"GIF8")
    );
    assert_says(&sandbox.read("a.html"), &["Blasts on chain.json", "in flames"]);
}

#[test]
fn faults_are_named_and_leave_no_file() {
    let twice = r#"{"board": ["EE"], "bombs": [[0, 1, 1, 1], [0, 1, 2, 1]]}"#;
    for (board, flags, status, cause) in [
        ("EE\nEQ", "", 1, "b.txt:2:2"),
        ("", "", 1, "b.txt"),
        (twice, "", 1, "b.txt: two bombs are on the cell (0, 1)"),
        ("BW", "--escape 0,1", 1, "the walker at (0, 1) is inside a wall"),
        ("BW", "--escape 5,5", 1, "off the board"),
        ("BE", "--from 0,1@1.5", 1, "whole number of ticks"),
        ("BE", "--escape 1", 2, "ROW,COL"),
        ("BE", "--escape 0,1 --until 3", 2, "--until"),
        ("BE", "--at 4 --until 3", 2, "--until"),
        ("BE", "--fuse 1e10", 2, "--fuse"),
        ("BE", "--fuse 1e9 --steps", 2, "--steps"),
        ("BE", "--flame-ticks 0", 2, "--flame-ticks"),
        ("BE", "--method dp --reach 2", 2, "--method"),
        ("BE", "-o x.geojson", 2, "writes only"),
    ] {
        let sandbox = Sandbox::with(&[("b.txt", board)]);
        assert_says(
            &sandbox.run(&format!("blast b.txt -o hit.csv {flags}")).fails(status),
            &[cause],
        );
        assert_eq!(sandbox.files(), ["b.txt"]);
    }
}

#[test]
#[ignore = "reads ../shared"]
fn matches_pommermans_engine() {
    let path = shared("cases/blast-pommerman.jsonl");
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let answer = run(line, "--rules pommerman --json").json();
        assert_eq!(answer["first_hit"], case["first_hit"]);
        assert_eq!(answer["detonations"], case["detonations"]);
    }
}
