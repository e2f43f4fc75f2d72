//! Files that a release saved must open in every later one. Never write these again: add new ones.

mod common;

use common::{Ran, Sandbox, repository};

/// The file holds runs 0 to 5 of the study, whose inputs lie beside it.
fn assert_merges(file: &str, study: &str) {
    let sandbox = Sandbox::new();
    let sizes = |options: &str| {
        let mut command = sandbox.command(&format!("wildfire {study} {options} --sizes"));
        command.arg(sandbox.path("sizes.csv"));
        command.current_dir(repository("crates/gridspread-cli/tests/stored"));
        Ran::from(command.output().unwrap()).ok();
        sandbox.read("sizes.csv")
    };
    let merged = sizes(&format!("--merge {file} --first-run 6 --runs 3"));
    assert_eq!(merged.lines().count(), 1 + 9);
    // A seed also draws the same fires.
    assert_eq!(merged, sizes("--runs 9"));
}

#[test]
fn runs_of_format_1_merge_with_new_ones() {
    assert_merges("format-1.runs", "fuel.asc --dem dem.asc --scenarios scenarios.csv --seed 7");
}

#[test]
fn runs_of_format_2_merge_with_new_ones() {
    let weather = "--moisture 6,7,8,60,90 --weather noon.wxs --hourly-moisture --start 11:50 \
                   --burn-period 12:00-20:00 --until 40";
    let physics = "--crown --spotting --spot-probability 0.2 --spot-scale 2";
    assert_merges("format-2.runs", &format!("forest {weather} {physics} --seed 7"));
}
