//! Two ignitions on a field with a firebreak: the puzzle's own call, then the timeline.

use gridspread::fire::{Fire, get_state};
use gridspread::{ArrivalField, Grid, SolveError, Source, Timeline};

fn main() -> Result<(), SolveError> {
    println!("{}\n", get_state(&["111", "211", "311"], 2)?.join("\n"));

    let is_break = |(row, col)| col == 50 && row < 90;
    let field =
        Grid::from_fn(100, 100, |cell| if is_break(cell) { 0 } else { 1 + cell.0 as u8 % 3 });
    let ignitions = [Source::from((0, 0)), Source::from((0, 99)).starting_at(120.0)];
    let fire = Fire::new(&field).sources(ignitions).solve()?;

    for minute in [60.0, 180.0, fire.end()] {
        println!("minute {minute}: {:?} = {:?}", fire.phase_names(), fire.counts(minute));
    }
    let (minute, cause) = (fire.arrival((99, 99)), fire.cause((99, 99)));
    println!("the far corner ignites at minute {minute}, from ignition {}", cause.unwrap_or(0));
    Ok(())
}
