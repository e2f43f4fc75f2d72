//! `gridspread culture`, as a user runs it.

use serde_json::json;

use crate::common::{Sandbox, assert_says, shared};
use crate::pipe;

const CASES: &str = "2\n2 2 10\n1 1\n0 2\n1 1 1e18\n1\n";

fn sandbox() -> Sandbox {
    Sandbox::with(&[("dish.txt", "1 1\n0 2\n"), ("one.txt", "1\n"), ("cases.txt", CASES)])
}

#[test]
fn worked_examples() {
    let examples = [
        ("1 1\n0 2", "10", 22_u64),
        ("11\n02", "10", 22),
        ("[[1, 1], [0, 2]]", "10", 22),
        ("1", "1", 1),
        ("1", "2", 4),
        ("1", "22", 44),
        ("1", "300", 600),
        ("2", "3", 5),
        ("1 2", "3", 7),
        ("1 3 1", "6", 18),
        ("1 1\n0 2", "10^18", 2_000_000_000_000_000_002),
        ("9 0 0 0 10", "1e12", 799_999_999_996),
    ];
    for (dish, hour, alive) in examples {
        let summary = pipe(dish, &format!("culture - --at {hour} --json")).json();
        assert_eq!(summary["alive"], alive, "{dish} at {hour}");
    }
}

#[test]
fn json_has_every_digit_of_a_128_bit_count() {
    let radius = 10_u128.pow(18) / 2 - 1;
    let dead = format!("\"dead\":{},", 2 * radius * (radius + 1) + 1);
    assert_says(&sandbox().run("culture one.txt --at 1e18 --json").ok(), &[&dead]);
}

#[test]
fn the_judge_gets_a_line_a_case() {
    let sandbox = sandbox();
    assert_eq!(sandbox.run("culture cases.txt").ok(), "#1 22\n#2 2000000000000000000\n");
    assert_eq!(sandbox.run("culture cases.txt --json").json()["cases"][0]["alive"], 22);
    assert_eq!(sandbox.run("culture cases.txt --case 1 --json").json()["alive"], 22);
    assert_eq!(sandbox.run("culture cases.txt --case 2 --at 22 --json").json()["alive"], 44);
    assert_says(&sandbox.run("culture cases.txt --case 3").fails(1), &["1 to 2"]);
    for flag in ["--at 5", "--until 5", "--steps", "--map", "-o a.png", "--counts a.csv"] {
        assert_says(&sandbox.run(&format!("culture cases.txt {flag}")).fails(2), &["`--case`"]);
    }
}

#[test]
#[ignore = "reads ../shared"]
fn the_reference_cases_give_their_answers() {
    let input = shared("cases/culture-judge-input.txt");
    let read = |path| std::fs::read_to_string(path).unwrap();
    let answers = read(input.with_file_name("culture-judge-output.txt"));
    assert_eq!(pipe(&read(input), "culture -").ok(), answers);
}

#[test]
fn cases_saved_by_powershell_give_the_same_answers() {
    let sandbox = sandbox();
    let text = format!("\u{feff}{}", CASES.replace('\n', " \r\n"));
    sandbox.write("saved.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(sandbox.run("culture saved.txt").ok(), sandbox.run("culture cases.txt").ok());
}

#[test]
fn doubtful_input_is_read_with_a_warning() {
    let doubts = [("2 3 10\n1 1 0\n0 2 0\n", "`N M K`"), ("10\n", "2 cells")];
    for (text, warning) in doubts {
        let ran = pipe(text, "culture - --at 1");
        assert_says(&ran.ok(), &["Hour 1:"]);
        assert_says(&ran.stderr, &["warning", warning]);
    }
    assert_eq!(sandbox().run("culture dish.txt --at 1").stderr, "");
}

#[test]
fn without_an_hour_it_tells_each_vitalitys_fate() {
    let summary = pipe("1 200", "culture - --json").json();
    assert_eq!(summary["winner"], 1);
    assert_eq!(summary["at"], summary["settled"]);
    let fate = |index: usize| ["enclosed", "dies_out"].map(|key| &summary["colonies"][index][key]);
    assert_eq!((fate(0), fate(1)), ([&json!(null); 2], [&json!(8), &json!(400)]));

    let walled = pipe("0##0\n#30#\n0##0\n", "culture -").ok();
    assert_says(&walled, &["Hour 10: 0 alive", "walls end all growth"]);
}

#[test]
fn any_window_prints() {
    let sandbox = sandbox();
    assert!(sandbox.run("culture one.txt --at 2").ok().starts_with("-1-\n1.1\n-1-\n\nHour 2"));
    let far = sandbox.run("culture one.txt --at 1e18 --window -5e17,-1,2,3 --json").json();
    assert_eq!(far["state"], json!(["-1-", "1.1"]));
    assert!(sandbox.run("culture one.txt --at 300").ok().starts_with("Hour 300"));
    assert_eq!(sandbox.run("culture one.txt --at 300 --map").ok().find('\n'), Some(301));
    assert_says(&sandbox.run("culture one.txt --at 1e9 --map").fails(2), &["`--window`"]);
}

#[test]
fn steps_share_one_window() {
    let steps = sandbox().run("culture one.txt --until 2 --steps").ok();
    assert_eq!(steps, "Hour 0\n---\n-1-\n---\n\nHour 1\n---\n-*-\n---\n\nHour 2\n-1-\n1.1\n-1-\n");
    assert_says(&sandbox().run("culture one.txt --until 1e9 --steps").fails(2), &["`--until`"]);
}

#[test]
fn counts_over_time_end_at_the_last_hour() {
    let sandbox = sandbox();
    sandbox.run("culture one.txt --until 5 --counts c.csv --every 2").ok();
    let expected = [
        "hour,alive,dormant,active,dead,alive_1,dormant_1,active_1,dead_1",
        "0,1,1,0,0,1,1,0,0",
        "2,4,4,0,1,4,4,0,1",
        "4,8,8,0,5,8,8,0,5",
        "5,8,0,8,5,8,0,8,5",
    ];
    assert_eq!(sandbox.read("c.csv").lines().collect::<Vec<_>>(), expected);

    sandbox.run("culture dish.txt --at 1e18 --counts c.csv").ok();
    let long = sandbox.read("c.csv");
    assert_eq!(long.lines().count(), 10_002);
    assert!(long.lines().last().unwrap().starts_with("1000000000000000000,2000000000000000002,"));
    let refusal = sandbox.run("culture dish.txt --at 1e18 --counts c.csv --every 1").fails(2);
    assert_says(&refusal, &["`--every`"]);
    assert_eq!(sandbox.read("c.csv"), long);
}

#[test]
fn a_raster_holds_the_hours_of_birth() {
    let sandbox = sandbox();
    sandbox.run("culture one.txt --at 3 -o births.csv").ok();
    assert_eq!(sandbox.read("births.csv").lines().collect::<Vec<_>>(), [",2,", "2,0,2", ",2,"]);
    sandbox.run("culture one.txt --at 1e18 --window 0,1e15,1,2 -o far.csv").ok();
    assert_eq!(sandbox.read("far.csv").trim(), "2000000000000000,2000000000000002");
    let inexact = sandbox.run("culture one.txt --at 1e18 --window 0,1e17,1,2 -o far.npy");
    assert_says(&inexact.fails(2), &["2^53"]);
    assert_says(&sandbox.run("culture one.txt --at 1e9 -o all.npy").fails(2), &["`--window`"]);
}

#[test]
fn a_raster_keeps_its_place_on_the_map() {
    let grid = "ncols 1\nnrows 1\nxllcorner 100\nyllcorner 200\ncellsize 10\n1\n";
    let sandbox = Sandbox::with(&[("dish.asc", grid)]);
    sandbox.run("culture dish.asc --at 2 -o births.asc").ok();
    let words = sandbox.read("births.asc").split_whitespace().collect::<Vec<_>>().join(" ");
    assert_says(&words, &["xllcorner 90", "yllcorner 190"]);
}

#[test]
fn the_far_front_has_views() {
    let sandbox = sandbox();
    sandbox.run("culture dish.txt --at 1e18 --window -5e17,-2,3,6 -o a.png -o a.html").ok();
    assert!(sandbox.bytes("a.png").starts_with(b"\x89PNG"));
    assert_says(&sandbox.read("a.html"), &["Culture from dish.txt", "1000000000000000000"]);
    sandbox.run("culture one.txt --until 2 -o a.gif").ok();
    assert!(sandbox.bytes("a.gif").starts_with(b"GIF89a"));
}

#[test]
fn a_hopeless_solve_is_refused_with_a_way_out() {
    let refusal = pipe("999 0 0 0 1000", "culture - --at 1e18").fails(1);
    assert_says(&refusal, &["settles too slowly", "1000000000", "`--budget`"]);
    let tight = sandbox().run("culture cases.txt --budget 3").fails(1);
    assert_says(&tight, &["cases.txt:2: case 1", "`--budget`"]);
}

#[test]
fn bad_input_and_bad_usage_are_named() {
    let sandbox = sandbox();
    sandbox.write("bad.txt", "1 2\n3 2.5\n");
    assert_says(&sandbox.run("culture bad.txt --at 1").fails(1), &["bad.txt:2:3", "2.5"]);
    let usages = [
        ("--at 1000000000000000001", "10^18"),
        ("--at 2.5", "whole number"),
        ("--at 9 --until 8", "after"),
        ("--window 0,0,0,0", "at least one row"),
        ("--case 1", "bare grid"),
        ("-o a.geojson", "writes only"),
        ("-o a.csv --counts a.csv", "two outputs"),
    ];
    for (flags, cause) in usages {
        assert_says(&sandbox.run(&format!("culture dish.txt {flags}")).fails(2), &[cause]);
    }
}
