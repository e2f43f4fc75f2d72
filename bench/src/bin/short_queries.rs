//! Times short queries on a raster of the side given, after the router's one pass over it.

use gridspread::cost::Cost;
use gridspread::{Grid, Monitor};
use gridspread_bench::timed;

const QUERIES: usize = 2000;
/// How far a target may lie from its source, in rows and in columns.
const SPAN: usize = 40;

fn main() {
    let side = std::env::args().nth(1).and_then(|side| side.parse().ok()).expect("a side");
    let mut rng = fastrand::Rng::with_seed(1);
    let costs = Grid::from_fn(side, side, |_| 1.0 + rng.f32());
    let mut router = Cost::new(&costs).threads(1).router().expect("a valid surface");
    let mut query = || {
        let from = (rng.usize(..side - SPAN), rng.usize(..side - SPAN));
        let to = (from.0 + rng.usize(..SPAN), from.1 + rng.usize(..SPAN));
        let routes = router.routes(&from.into(), &[[to]], Monitor::default());
        assert_eq!(
            routes.expect("a valid query")[0].as_ref().and_then(|r| r.cells.last()),
            Some(&to)
        );
    };
    let ((), seconds) = timed(|| (0..QUERIES).for_each(|_| query()));
    println!("{}", serde_json::json!({ "solve_seconds": seconds / QUERIES as f64 }));
}
