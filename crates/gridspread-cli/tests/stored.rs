//! Files that a release saved must open in every later one. Never write these again: add new ones.

mod common;

use common::{Sandbox, repository};

const STUDY: &str = "wildfire fuel.asc --dem dem.asc --scenarios scenarios.csv --seed 7";

#[test]
fn runs_of_format_1_merge_with_new_ones() {
    let sandbox = Sandbox::new();
    for name in ["fuel.asc", "dem.asc", "scenarios.csv", "format-1.runs"] {
        let stored = repository("crates/gridspread-cli/tests/stored").join(name);
        sandbox.write(name, std::fs::read(stored).unwrap());
    }
    let sizes = |options: &str| {
        sandbox.run(&format!("{STUDY} {options} --sizes sizes.csv")).ok();
        sandbox.read("sizes.csv")
    };
    let merged = sizes("--merge format-1.runs --first-run 6 --runs 3");
    assert_eq!(merged.lines().count(), 1 + 9);
    // A seed also draws the same fires.
    assert_eq!(merged, sizes("--runs 9"));
}
