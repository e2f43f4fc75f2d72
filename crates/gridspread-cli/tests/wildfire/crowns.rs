//! Crown fire and spotting, in one fire and in a study.

use super::*;

const GALE: &str = "--moisture 6,7,8,60,90 --wind 30mph@270";

/// A sandbox with `forest`, which a road crosses at column 30.
fn forest() -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("forest")).unwrap();
    sandbox.write("forest/fuel.asc", grid(|_, col| if col == 30 { 91 } else { 165 }));
    for (name, value) in [("cc", 45), ("ch", 180), ("cbh", 15), ("cbd", 30)] {
        sandbox.write(&format!("forest/{name}.asc"), grid(|_, _| value));
    }
    sandbox
}

#[test]
fn each_method_gives_its_worked_rate_and_type() {
    let sandbox = forest();
    for (flags, rate, kind) in [
        ("", 2.307, 1.0),
        ("--crown", 13.666, 3.0),
        ("--crown --crown-method scott-reinhardt", 33.304, 3.0),
        ("--crown --foliar-moisture 300", 2.307, 1.0),
    ] {
        let ran = sandbox.run(&format!("wildfire forest {GALE} {flags} --fire-type k.csv --json"));
        assert_close(ran.json()["max_head_rate"].as_f64().unwrap(), rate, 1e-3);
        assert_eq!([9, 30].map(|col| cell(&sandbox, "k.csv", (9, col))), [kind, 0.0], "{flags}");
        assert_eq!(ran.stderr.contains("shows only surface fire"), flags.is_empty());
    }
}

#[test]
fn the_summary_counts_the_cells_that_the_map_shows_crowning() {
    let sandbox = forest();
    let fire = format!("wildfire forest {GALE} --from 20,8 --until 200");
    assert_says(&sandbox.run(&fire).ok(), &["this model understates the fire"]);
    let text = sandbox.run(&format!("{fire} --crown --fire-type k.png -o f.html")).ok();
    assert_says(&text, &["\nCrown fire: "]);
    assert!(!text.contains("understate") && !sandbox.read("f.html").contains("understate"));
    assert!(sandbox.bytes("k.png").starts_with(b"\x89PNG"));
    let summary = sandbox.run(&format!("{fire} --crown --fire-type k.csv --json")).json();
    let from =
        |least| cells(&sandbox, "k.csv").into_iter().filter(|&kind| kind >= least).count() as f64;
    assert_eq!(summary["burned_cells"].as_f64(), Some(from(1.0)));
    assert_close(summary["crown_share"].as_f64().unwrap(), from(2.0) / from(1.0), 1e-12);
    // The head crowns, the back does not, and nothing crosses the road.
    assert_eq!([20, 7, 40].map(|col| cell(&sandbox, "k.csv", (20, col))), [3.0, 1.0, 0.0]);
}

#[test]
fn embers_cross_the_road_as_the_seed_says() {
    let sandbox = forest();
    let burn = |flags: &str| {
        let fire =
            format!("wildfire forest {GALE} --crown --from 20,8 --until 150 -o t.csv --json");
        let summary = sandbox.run(&format!("{fire} {flags}")).json();
        let beyond = cells(&sandbox, "t.csv")
            .chunks(60)
            .any(|row| row[31..].iter().any(|it| it.is_finite()));
        (summary["spot_fires"].as_u64().unwrap(), beyond, sandbox.read("t.csv"))
    };
    let (none, spotted) = (burn(""), burn("--spotting --spot-probability 0.2 --seed 1"));
    assert!((none.0, none.1) == (0, false) && spotted.0 > 0 && spotted.1);
    assert!(burn("--spotting --spot-probability 0.2 --seed 1 --threads 1") == spotted);
    assert!(burn("--spotting --spot-probability 0.2 --seed 2") != spotted);
    assert!(burn("--spotting --spot-probability 0.2 --seed 1 --spot-scale 2") != spotted);
    assert!(burn("--spotting --spot-probability 0") == none);
    burn("--spotting --spot-probability 0.2 --seed 1 -o f.html");
    assert_says(&sandbox.read("f.html"), &["\"spot fire\""]);
}

#[test]
fn a_study_pairs_its_runs_under_any_physics_and_merges_only_like_with_like() {
    let sandbox = valley();
    let study = |more: &str| {
        sandbox.run(&format!("wildfire valley --scenarios scenarios.csv --seed 4 {more}"))
    };
    let sizes = |more: &str| {
        let summary = study(&format!("{more} --sizes s.csv --json")).json();
        let table = sandbox.read("s.csv");
        let draws: Vec<String> =
            table.lines().map(|line| line.split(',').take(7).collect()).collect();
        (summary, table, draws)
    };
    let all = "--crown --spotting --start 19:00 --burn-period 12:00-20:30";
    let (plain, whole) =
        (sizes("--runs 16 --save-runs plain.runs"), sizes(&format!("{all} --runs 16 --threads 1")));
    assert!(
        whole.0["spot_fires"].as_u64() > Some(0)
            && whole.0["burned_cells"] != plain.0["burned_cells"]
    );
    assert_says(&whole.1, &["reached_edge,spot_fires\n"]);
    assert_eq!(whole.2, plain.2);
    assert_eq!(sizes(&format!("{all} --runs 16 --treatments treatments.geojson")).2, plain.2);
    study(&format!("{all} --runs 7 --first-run 9 --threads 3 --save-runs all.runs")).ok();
    assert_eq!(sizes(&format!("{all} --runs 9 --merge all.runs")).1, whole.1);
    for (flags, says) in [
        ("--merge plain.runs --crown".into(), "crown fire"),
        ("--merge plain.runs --spotting".into(), "spotting"),
        ("--merge plain.runs --start 19:00 --burn-period 12:00-20:30".into(), "burn period"),
        (format!("--merge all.runs {all} --foliar-moisture 90"), "crown fire"),
        (format!("--merge all.runs {all} --spot-scale 4"), "spotting"),
    ] {
        assert_says(&study(&flags).fails(1), &[".runs: the runs differ in", says]);
    }
}

#[test]
fn what_crowns_and_embers_cannot_use_is_refused() {
    let sandbox = forest();
    let fire = |flags: &str| sandbox.run(&format!("wildfire forest {GALE} --until 9 {flags}"));
    for (flags, says) in [
        ("--crown --wind-height midflame", "`--crown` needs the wind above the trees"),
        ("--spotting --wind-height midflame", "`--spotting` needs the wind above the trees"),
        ("--crown --foliar-moisture 1.2", "`--foliar-moisture`"),
        ("--crown --foliar-moisture 301", "300"),
        ("--crown --crown-method cruz", "finney or scott-reinhardt"),
        ("--foliar-moisture 90", "needs `--crown`"),
        ("--spot-scale 3", "needs `--spotting`"),
        ("--spotting --spot-probability 2", "`--spot-probability`"),
        ("--spotting --spot-scale -1", "`--spot-scale`"),
    ] {
        for job in ["--from 9,9", "--runs 2"] {
            assert_says(&fire(&format!("{job} {flags}")).fails(2), &[says]);
        }
    }
    assert_says(&fire("--from 9,9 --seed 1").fails(2), &["needs `--runs` or `--spotting`"]);
    assert_says(&fire("--runs 2 --crown --fire-type k.tif").fails(2), &["describes one fire"]);
    sandbox.write("forest/cbd.asc", grid(|_, _| 3).replace("3 ", "0.3 "));
    assert_says(&fire("--from 9,9 --crown").stderr, &["bulk density is read in hundredths"]);
    assert_eq!(fire("--from 9,9").stderr, "");
    for name in ["forest/cbd.asc", "forest/ch.asc"] {
        std::fs::remove_file(sandbox.path(name)).unwrap();
    }
    assert_says(
        &fire("--from 9,9 --crown").fails(1),
        &["no canopy height, no canopy bulk density"],
    );
}
