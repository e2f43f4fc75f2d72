//! `gridspread blast` and `gridspread culture`, and what the three puzzles offer to learners.

#[path = "../common/mod.rs"]
mod common;

mod blast;
#[cfg(unix)]
mod check;
mod culture;
mod explain;
mod generate;
mod methods;
mod paste;

fn pipe(input: &str, line: &str) -> common::Ran {
    common::Sandbox::new().pipe(input, line)
}
