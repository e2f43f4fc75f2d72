//! Times a solve and, if there are several sources, the raster of the nearest.
//!
//! Arguments: a square grid as raw `f32`, and the number of sources.

use gridspread::cost::Cost;
use gridspread::{Cell, Grid};
use gridspread_bench::timed;

fn main() {
    let [_, path, count] = &std::env::args().collect::<Vec<_>>()[..] else { panic!("usage") };
    let bytes = std::fs::read(path).expect("a readable grid");
    let cells: Vec<_> = bytes.as_chunks().0.iter().map(|&cell| f32::from_ne_bytes(cell)).collect();
    let side = cells.len().isqrt();
    let costs = Grid::new(side, side, cells).expect("a square grid");
    let mut rng = fastrand::Rng::with_seed(1);
    let anywhere = std::iter::repeat_with(|| (rng.usize(..side), rng.usize(..side)));
    let open = [(side / 2, side / 2)].into_iter().chain(anywhere).filter(|&c| costs[c].is_finite());
    let sources: Vec<Cell> = open.take(count.parse().expect("a count")).collect();
    let ((_, nearest), seconds) = timed(|| {
        let cost = Cost::new(&costs).sources(sources.iter().copied()).threads(1);
        let solved = cost.solve().expect("a valid surface");
        let nearest = (sources.len() > 1).then(|| solved.nearest());
        (solved, nearest)
    });
    if let Some(nearest) = nearest {
        assert!(sources.iter().all(|&cell| sources[nearest[cell] as usize - 1] == cell));
    }
    println!("{}", serde_json::json!({ "solve_seconds": seconds }));
}
