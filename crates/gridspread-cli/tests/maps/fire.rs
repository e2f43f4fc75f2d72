use crate::common::{Sandbox, assert_says};
use crate::{NEVER, features, raster, with_grid};

fn state(field: &str, flags: &str) -> String {
    with_grid(field).run(&format!("fire grid.txt {flags}")).ok().trim_end().replace('\n', "/")
}

#[test]
fn the_puzzles_examples() {
    let examples = [
        ("11111111", 4, "....*111"),
        ("123456789", 5, "..*456789"),
        ("111/211/311", 0, "*11/211/311"),
        ("111/211/311", 1, ".*1/*11/311"),
        ("111/211/311", 2, "..*/**1/311"),
        ("1", 1, "."),
        ("12", 1, ".*"),
        ("11/21", 2, "../**"),
        ("191/111", 4, ".**/..."),
    ];
    for (field, minute, expected) in examples {
        assert_eq!(state(field, &format!("--at {minute}")), expected, "{field} at {minute}");
    }
}

#[test]
fn the_puzzles_own_notation_on_standard_input() {
    let ran = Sandbox::new().pipe(r#"{"111", "211", "311"}"#, "fire - --at 2");
    assert_eq!((&ran.ok()[..], &ran.stderr[..]), ("..*\n**1\n311\n", ""));
}

#[test]
fn cells_that_never_burn_print_as_typed() {
    assert_eq!(state("1#1/101/111", "--at 99"), ".#./.0./...");
    assert_eq!(state("0.5,2.50,NaN,12", "--at 1"), ".,*,NaN,12");
}

#[test]
fn an_array_of_digits_prints_as_the_puzzle_does() {
    let sandbox = with_grid("1111");
    sandbox.run("fire grid.txt -o times.npy").ok();
    assert_eq!(sandbox.run("fire times.npy --from 0,3 --at 3").ok(), "01*.\n");
}

#[test]
fn eight_neighbours_ignite_at_the_same_minute() {
    assert_eq!(state("1#/#1", "--at 1"), ".#/#1");
    assert_eq!(state("1#/#1", "--at 1 --neighbors 8"), ".#/#*");
    assert_says(&with_grid("1").run("fire grid.txt --neighbours 16").fails(2), &["4 or 8"]);
}

#[test]
fn ignitions_have_start_times_and_numbers() {
    let (sandbox, line) = (with_grid("111111"), "fire grid.txt --from 0,0 --from 0,5@2.5");
    assert_eq!(raster(&sandbox, &format!("{line} -o")), [0.0, 1.0, 2.0, 3.0, 3.5, 2.5]);
    assert_eq!(raster(&sandbox, &format!("{line} --nearest")), [1.0, 1.0, 1.0, 1.0, 2.0, 2.0]);
}

#[test]
fn the_summary_as_text_and_as_json() {
    let sandbox = with_grid("111/211/31#");
    let summary = "Grid: 3 rows by 3 columns\nSources: 1\nReached: 8 of 9 cells (88.9%)\n\
                   The last cell burns out at minute 6\n";
    assert_eq!(sandbox.run("fire grid.txt").ok(), summary);
    let counts = |flags: &str| {
        let json = sandbox.run(&format!("fire grid.txt --json {flags}")).json();
        assert!(json["solve_seconds"].as_f64().unwrap() > 0.0);
        ["rows", "cols", "unburnt", "burning", "burned"].map(|key| json[key].as_u64().unwrap())
    };
    assert_eq!(counts("--at 2"), [3, 3, 4, 3, 2]);
    assert_eq!(counts("--until 2"), [3, 3, 4, 3, 2]);
    assert_eq!(counts(""), [3, 3, 1, 0, 8]);
}

#[test]
fn steps_run_to_the_end_or_the_limit() {
    let steps = "Minute 0/*2//Minute 1/.*//Minute 2/.*//Minute 3/..";
    assert_eq!(state("12", "--steps"), steps);
    assert_eq!(state("12", "--steps --until 1.5"), "Minute 0/*2//Minute 1/.*");
    assert_says(&with_grid("1 1e9").run("fire grid.txt --steps").fails(1), &["`--until`"]);
}

#[test]
fn the_limit_is_exact_and_nothing_is_claimed_beyond_it() {
    let sandbox = with_grid("1111");
    assert_eq!(raster(&sandbox, "fire grid.txt --until 2 -o"), [0.0, 1.0, 2.0, NEVER]);
    assert_says(&sandbox.run("fire grid.txt --until 2 --at 3").fails(2), &["after `--until`"]);
}

#[test]
fn a_diagonal_firebreak_holds() {
    let sandbox = with_grid("1111/1111/1111/1111");
    sandbox.write("break.geojson", features(&[("road", "LineString", "[[0, 4], [4, 0]]")]));
    let times = raster(&sandbox, "fire grid.txt --neighbours 8 --barriers break.geojson -o");
    assert_eq!((times[1], times[15]), (1.0, NEVER));
}

#[test]
fn bad_fields_are_named_with_their_place() {
    let refusal = |field| with_grid(field).run("fire grid.txt").fails(1);
    assert_says(&refusal("111/11"), &["grid.txt:2:"]);
    assert_says(&refusal("111/1x1"), &["grid.txt:2:2"]);
    assert_says(&refusal("1 1/1 -3"), &["grid.txt:2:3", "negative"]);
    assert_says(&refusal("-1 1"), &["negative"]);
    assert_says(&refusal("#11"), &["never burns", "`--from`"]);
    assert_says(&refusal(""), &["grid.txt"]);
}

#[test]
fn every_kind_of_output_is_written() {
    let sandbox = with_grid("111/211/311");
    let names = ["a.asc", "a.csv", "a.geojson", "a.gif", "a.html", "a.npy", "a.png", "a.tif"];
    sandbox.run(&format!("fire grid.txt -o {}", names.join(" -o "))).ok();
    assert_eq!(sandbox.files(), [&names[..], &["grid.txt"]].concat());
    for name in ["a.asc", "a.csv", "a.npy", "a.tif"] {
        let state = sandbox.run(&format!("fire {name} --from 2,2@1 --at 0")).ok();
        assert_eq!(state.replace([' ', ','], ""), "012\n123\n334\n", "{name}");
    }
    assert_eq!(sandbox.json("a.geojson")["features"][0]["properties"]["cells"], 9);
}

#[test]
fn a_large_state_that_is_drawn_is_not_also_printed() {
    let (small, large) = (with_grid("12"), with_grid(&vec!["1".repeat(101); 100].join("/")));
    assert_eq!(small.run("fire grid.txt --at 1 -o state.png").ok(), ".*\n");
    assert_says(&large.run("fire grid.txt --at 1 -o state.png").ok(), &["2 burning, 1 burned"]);
    assert_eq!(large.run("fire grid.txt --at 1").ok().lines().count(), 100);
}
