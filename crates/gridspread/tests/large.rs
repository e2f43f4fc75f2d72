//! A raster large enough for wasted memory or a narrow index to show.

use gridspread::cost::Cost;
use gridspread::{ArrivalField, Grid};

#[test]
fn the_far_corner_of_two_hundred_million_cells() {
    let costs = Cost::new(Grid::filled(18_000, 12_000, 1_u8)).sources([(0, 0)]).solve().unwrap();
    assert!((costs.arrival((17_999, 11_999)) - 22_969.149).abs() < 1e-3);
}
