//! A cell culture on an unbounded plane, exact at any hour up to 10<sup>18</sup>.
//!
//! A cell of vitality X born at hour b is dormant in `[b, b + X)`, active in `[b + X, b + 2X)` and
//! dead from then on, but keeps its place. At hour `b + X + 1` its four empty neighbours are born
//! with its vitality. Of several claims to one place in one hour, the greatest vitality wins.
//!
//! Only the growing front is simulated, and only until the rest provably follows a closed form.
//!
//! ```
//! use gridspread::{Grid, culture::Culture};
//!
//! let dish = Grid::from_rows([[1, 1], [0, 2]])?;
//! let timeline = Culture::new(&dish).solve()?;
//! assert_eq!(timeline.census(10)?.alive(), 22);
//! assert_eq!(timeline.census(10_u64.pow(18))?.alive(), 2_000_000_000_000_000_002);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bounds;
mod dish;
mod error;
mod forecast;
mod growth;
mod history;
mod lineage;
mod outside;
mod plane;
mod record;
#[doc(hidden)]
pub mod reference;
mod text;
mod timeline;

pub use error::CultureError;
pub use history::Birth;
pub use timeline::{Census, Colony, CultureTimeline};

use crate::{Monitor, Values};

/// The latest hour that can be asked for.
pub const MAX_HOUR: u64 = 1_000_000_000_000_000_000;

/// The greatest vitality. Every whole number up to it is exact as an `f64`.
pub const MAX_VITALITY: u64 = 1_000_000_000_000_000;

/// How many births a solve may simulate, unless [`Culture::budget`] says otherwise.
pub const DEFAULT_BUDGET: u64 = 1_000_000_000;

/// A dish of first cells, and how far to grow it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Culture<'a> {
    dish: Values<'a>,
    until: u64,
    budget: u64,
}

impl<'a> Culture<'a> {
    /// Each value is the vitality of a cell born at hour 0. An empty place is 0, and a wall is
    /// no-data or NaN. All the plane around the dish is empty.
    pub fn new(dish: impl Into<Values<'a>>) -> Self {
        Self { dish: dish.into(), until: MAX_HOUR, budget: DEFAULT_BUDGET }
    }

    /// Solves up to and including `hour`, in place of [`MAX_HOUR`]. That saves work if the culture
    /// has not settled by then.
    pub fn until(self, hour: u64) -> Self {
        Self { until: hour, ..self }
    }

    /// Refuses to simulate more than this many `births`. Those that the closed form counts are
    /// free. A solve that is bound to pass the budget is refused as soon as that shows.
    ///
    /// ```
    /// use gridspread::{Grid, culture::{Culture, CultureError}};
    ///
    /// let close_race = Grid::from_rows([[999, 0, 0, 0, 1000]])?;
    /// let refusal = Culture::new(&close_race).budget(50_000_000).solve();
    /// assert!(matches!(refusal, Err(CultureError::OverBudget { .. })));
    /// # Ok::<(), gridspread::GridError>(())
    /// ```
    pub fn budget(self, births: u64) -> Self {
        Self { budget: births, ..self }
    }

    /// Grows the culture.
    pub fn solve(&self) -> Result<CultureTimeline, CultureError> {
        self.solve_with(Monitor::default())
    }

    /// Grows the culture and reports progress to `monitor`, which may cancel it.
    pub fn solve_with(&self, monitor: Monitor) -> Result<CultureTimeline, CultureError> {
        if self.until > MAX_HOUR {
            return Err(CultureError::TooLate { hour: self.until, last: MAX_HOUR });
        }
        let mut growth = growth::Growth::new(dish::Dish::sow(&self.dish)?);
        growth.run(self.until, self.budget, monitor)?;
        Ok(CultureTimeline::new(growth.into_history(), self.until))
    }
}
