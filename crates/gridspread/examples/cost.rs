//! Minutes to the nearer of two clinics, across fields with one road.

use gridspread::cost::{Cost, SpeedUnit};
use gridspread::{Grid, SolveError, Timeline};

fn main() -> Result<(), SolveError> {
    let speeds = Grid::from_fn(200, 300, |(row, _)| if row == 100 { 60.0 } else { 4.0 });
    let minutes = Cost::new(&speeds)
        .speed(SpeedUnit::KilometresPerHour)
        .cell_size(100.0, 100.0)
        .sources([(100, 10), (10, 250)])
        .solve()?;

    println!("{} km² lie within an hour", minutes.counts(60.0)[1] / 100);
    let nearest = minutes.nearest();
    for village in [(30, 240), (150, 290)] {
        if let Some(route) = minutes.route(&[village]) {
            let (clinic, km) = (nearest[village], route.length / 1000.0);
            println!("{village:?}: {:.0} minutes and {km:.1} km from clinic {clinic}", route.cost);
        }
    }
    Ok(())
}
