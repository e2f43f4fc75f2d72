//! Why one cell is as it is, in plain words.

use std::fmt;

use clap::Args;
use gridspread::{Cell, Position, Window};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::options::{OUTPUT, parse_pair};

/// The most links of a chain that are spelled out. They are the last.
pub(crate) const MAX_LINKS: usize = 60;

/// The cell to explain.
#[derive(Args, Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
#[command(next_help_heading = OUTPUT)]
pub struct ExplainOptions {
    /// Say when this cell is reached, and by what chain, in place of the usual answer
    #[arg(long, value_name = "ROW,COL", value_parser = position, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["steps", "play"])]
    #[serde(rename = "cell")]
    pub explain: Option<Position>,
}

fn position(text: &str) -> Result<Position, &'static str> {
    parse_pair(text).ok_or("expected ROW,COL as two whole numbers")
}

/// A sentence a line. The links of a chain are indented.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    #[serde(rename = "explanation")]
    pub lines: Vec<String>,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

/// The lines of a chain of `length` links, which `backward` gives from the last.
pub(crate) fn chain(backward: impl Iterator<Item = String>, length: u64) -> Vec<String> {
    let mut lines: Vec<_> = backward.take(MAX_LINKS).map(|link| format!("  {link}")).collect();
    if length > MAX_LINKS as u64 {
        lines.push(format!("  (the last {MAX_LINKS} of {length} links)"));
    }
    lines.reverse();
    lines
}

/// The cell at `position`, if that is on a grid of this shape.
pub(crate) fn locate(position: Position, shape: (usize, usize)) -> Result<Cell> {
    Window::of_shape(shape).locate(position).ok_or_else(|| {
        let (rows, cols) = shape;
        Error::input(format!("the cell {position:?} is off the grid, which is {rows} by {cols}"))
    })
}
