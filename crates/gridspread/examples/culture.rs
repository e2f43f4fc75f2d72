//! Grows a small dish, and looks at it after ten hours and after a billion billion.

use gridspread::culture::{Culture, MAX_HOUR};
use gridspread::{Grid, Timeline, Window};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let dish = Grid::from_rows([[1, 1], [0, 2]])?;
    let timeline = Culture::new(&dish).solve()?;

    println!("{}", timeline.text(timeline.extent(10), 10)?.join("\n"));
    for hour in [10, MAX_HOUR] {
        let census = timeline.census(hour)?;
        println!("hour {hour}: {} alive, {} dead", census.alive(), census.dead);
    }
    for colony in timeline.colonies() {
        match colony.dies_out {
            Some(hour) => println!("vitality {} dies out at hour {hour}", colony.vitality),
            None => println!("vitality {} grows for ever", colony.vitality),
        }
    }

    let top = timeline.extent(MAX_HOUR).top;
    println!("the top of the front is in row {top}:");
    let tip = Window { top, left: -4, rows: 4, cols: 10 };
    println!("{}", timeline.text(tip, MAX_HOUR)?.join("\n"));
    Ok(())
}
