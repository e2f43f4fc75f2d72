//! The call that the TopCoder puzzle "FireSimulation" asks for.

use super::Fire;
use crate::{Grid, SolveError, Timeline};

/// The field at `minute`, with `*` for a burning cell and `.` for a burned one.
///
/// Each digit is the minutes that its cell takes to burn; `0` and `#` never burn. The top left
/// cell ignites at minute 0.
///
/// ```
/// let state = gridspread::fire::get_state(&["111", "211", "311"], 2)?;
/// assert_eq!(state, ["..*", "**1", "311"]);
/// # Ok::<(), gridspread::SolveError>(())
/// ```
pub fn get_state(field: &[impl AsRef<str>], minute: u64) -> Result<Vec<String>, SolveError> {
    let typed = Grid::from_rows(field.iter().map(|row| row.as_ref().chars()))?;
    if let Some((cell, &found)) = typed.indexed().find(|(_, c)| !matches!(c, '0'..='9' | '#')) {
        return Err(SolveError::Character { cell, found });
    }
    let fire = Fire::new(typed.map(|c| c.to_digit(10).unwrap_or(0) as u8)).solve()?;
    let phases = fire.phases(fire.extent(0.0), minute as f64);
    let draw = |(&typed, &phase): (&char, &u8)| [typed, '*', '.'][usize::from(phase)];
    let rows = typed.iter_rows().zip(phases.iter_rows());
    Ok(rows.map(|(typed, phases)| typed.iter().zip(phases).map(draw).collect()).collect())
}
