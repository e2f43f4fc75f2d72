//! The puzzle's methods: by name or by number, and side by side.

use std::fmt;
use std::time::{Duration, Instant};

use gridspread::blast::{Method, Square};
use gridspread::{Grid, Monitor};
use serde::Serialize;

use crate::error::Result;
use crate::words::write_table;

/// The five that the problem is usually taught with.
const NUMBERED: [(&str, Method); 5] = [
    ("1", Method::Brute),
    ("2", Method::Ranges),
    ("3", Method::Dp),
    ("4", Method::Bfs),
    ("5", Method::Functional),
];
/// A method that is quicker than this is run again, since one short time is mostly noise.
const TIMED_FOR: Duration = Duration::from_millis(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    One(Method),
    All,
}

pub(super) fn choices() -> Vec<(&'static str, Choice)> {
    let single = Method::NAMED.iter().chain(&NUMBERED).map(|&(name, it)| (name, Choice::One(it)));
    single.chain([("all", Choice::All)]).collect()
}

pub(super) fn name_of(method: Method, names: &[(&'static str, Method)]) -> &'static str {
    names.iter().find(|&&(_, it)| it == method).map_or("", |&(name, _)| name)
}

/// What each method finds on one board, and what that takes.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Comparison(Vec<Trial>);

#[derive(Clone, Debug, Serialize)]
struct Trial {
    method: &'static str,
    #[serde(skip)]
    number: &'static str,
    safe: u64,
    /// A cell counts each time that a ray or a sweep comes to it.
    visited: u64,
    seconds: f64,
}

impl Comparison {
    pub fn run(board: &Grid<Square>, monitor: Monitor) -> Result<Self> {
        let trial = |(index, &(name, method)): (usize, &(&'static str, Method))| {
            monitor.report(index as f64 / Method::NAMED.len() as f64)?;
            let mut visited = 0;
            let safe =
                method.solve_watched(board, &mut |_, cols| visited += cols.len() as u64).count();
            let seconds =
                least_time(|| drop(std::hint::black_box(method.solve(board)))).as_secs_f64();
            Ok(Trial { method: name, number: name_of(method, &NUMBERED), safe, visited, seconds })
        };
        Method::NAMED.iter().enumerate().map(trial).collect::<Result<_>>().map(Self)
    }
}

fn least_time(work: impl Fn()) -> Duration {
    let (first, mut least) = (Instant::now(), Duration::MAX);
    while least == Duration::MAX || first.elapsed() < TIMED_FOR {
        let started = Instant::now();
        work();
        least = least.min(started.elapsed());
    }
    least
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = ["  method", "safe", "cells visited", "time"].map(String::from).to_vec();
        let row = |Trial { method, number, safe, visited, seconds }: &Trial| {
            let time = format!("{:.1?}", Duration::from_secs_f64(*seconds));
            vec![format!("{number:1} {method}"), safe.to_string(), visited.to_string(), time]
        };
        write_table(f, &[vec![header], self.0.iter().map(row).collect()].concat())
    }
}
