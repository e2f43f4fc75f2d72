//! A window of the plane as text.

use std::borrow::Cow;

use super::error::check_limit;
use super::timeline::{ACTIVE, DEAD, DORMANT};
use super::{CultureError, CultureTimeline};
use crate::{Position, Timeline, Window};

const MAX_CELLS: usize = 25_000_000;

impl CultureTimeline {
    /// The state of `window` at `hour`, a row a line.
    ///
    /// A dormant cell shows its vitality, `*` is active, `.` dead, `-` empty and `#` a wall. If the
    /// dish has a vitality above 9, the cells are padded to one width and set apart by spaces.
    ///
    /// ```
    /// use gridspread::{Grid, Timeline, culture::Culture};
    ///
    /// let timeline = Culture::new(Grid::from_rows([[2]])?).solve()?;
    /// assert_eq!(timeline.text(timeline.extent(3), 3)?, ["-2-", "2*2", "-2-"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn text(&self, window: Window, hour: u64) -> Result<Vec<String>, CultureError> {
        let cells = window.rows.saturating_mul(window.cols.max(1));
        check_limit(cells.try_into().unwrap_or(usize::MAX), MAX_CELLS, "cells in the window")?;
        let greatest = self.census_by_vitality(hour)?.last().map_or(0, |(vitality, _)| vitality);
        let width = greatest.to_string().len();
        let line = |row| {
            let mut line = String::new();
            for col in 0..window.cols as i64 {
                let position = (window.top.saturating_add(row), window.left.saturating_add(col));
                let symbol = self.symbol(position, hour);
                let gap = usize::from(width > 1 && col > 0);
                line.extend(std::iter::repeat_n(' ', gap + width - symbol.len()));
                line.push_str(&symbol);
            }
            line
        };
        Ok((0..window.rows as i64).map(line).collect())
    }

    fn symbol(&self, position: Position, hour: u64) -> Cow<'static, str> {
        match (self.phase(position, hour), self.cause(position)) {
            (DORMANT, Some(vitality)) => vitality.to_string().into(),
            (ACTIVE, _) => "*".into(),
            (DEAD, _) => ".".into(),
            _ if self.is_wall(position) => "#".into(),
            _ => "-".into(),
        }
    }
}
