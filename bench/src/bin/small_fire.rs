//! Times the engine against the reference heap on 10×10 fields of digits.

use gridspread::fire::Fire;
use gridspread::fire::reference::{Dijkstra, dijkstra};
use gridspread::{ArrivalField, Grid};
use gridspread_bench::best_of;

/// Enough different fields that the branch predictor cannot learn them.
const FIELDS: usize = 2000;

fn main() {
    let mut rng = fastrand::Rng::with_seed(1);
    let fields: Vec<_> = (0..FIELDS).map(|_| Grid::from_fn(10, 10, |_| rng.u8(1..10))).collect();
    let solve = |field| Fire::new(field).solve().expect("digits burn");
    let (mut search, corner) = (Dijkstra::default(), [((0, 0), 0.0)]);
    for field in &fields {
        assert_eq!(solve(field).arrivals().as_slice(), dijkstra(&mut search, field, &corner, 4));
    }
    let mut turn = fields.iter().cycle();
    let mut next = || turn.next().expect("a cycle never ends");
    let engine = best_of(20, FIELDS, || solve(next()).arrival((9, 9)));
    let heap = best_of(20, FIELDS, || dijkstra(&mut search, next(), &corner, 4)[99]);
    println!("{}", serde_json::json!({ "engine": engine, "heap": heap }));
}
