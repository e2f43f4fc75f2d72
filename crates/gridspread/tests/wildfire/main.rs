//! Wildfire: behaviour against Behave, growth against exact shapes, and burn probability.

mod behaviour;
mod growth;
mod landscape;
mod probability;

use gridspread::Grid;
use gridspread::wildfire::{Landscape, Layers, Moisture, SlopeUnit, Weather, Wind, WindHeight};

const GRASS: u8 = 102;
const ROAD: u8 = 91;

fn dry() -> Moisture {
    Moisture::percent([6.0, 7.0, 8.0, 60.0, 90.0]).unwrap()
}

fn mph(speed: f64, from: f64) -> Wind {
    Wind::metres_per_second(speed * 0.44704, from).unwrap()
}

/// Dry weather with this wind at midflame height.
fn windy(speed: f64, from: f64) -> Weather {
    Weather::new(dry()).wind(mph(speed, from)).wind_height(WindHeight::Midflame)
}

fn flat(fuel: Grid<u8>) -> Landscape {
    Layers::new(fuel, 30.0, 30.0).build().unwrap()
}

/// Blocks of mixed fuel, rock and canopy on rough ground. The middle cell is grass.
fn rough(side: usize, seed: u64) -> Landscape {
    let mut random = fastrand::Rng::with_seed(seed);
    let choices = [GRASS, GRASS, 122, 145, 165, 183, 122, 99];
    let blocks = Grid::from_fn(side / 3 + 1, side / 3 + 1, |_| choices[random.usize(..8)]);
    let mut fuel = Grid::from_fn(side, side, |(row, col)| blocks[(row / 3, col / 3)]);
    fuel[(side / 2, side / 2)] = GRASS;
    let cover = fuel.map(|&fuel| if fuel > 160 { 50_u8 } else { 0 });
    let slope = Grid::from_fn(side, side, |_| random.u8(0..25));
    let aspect = Grid::from_fn(side, side, |(row, col)| ((row * 7 + col * 5) % 360) as u16);
    Layers::new(fuel, 30.0, 25.0)
        .slope_and_aspect(slope, SlopeUnit::Degrees, aspect)
        .canopy_cover(cover)
        .canopy_height(Grid::filled(side, side, 150_u8), 0.1)
        .true_north(10.0)
        .build()
        .unwrap()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance * expected.abs(), "{found} is not {expected}");
}

/// The angle between two bearings.
fn degrees_apart(one: f64, other: f64) -> f64 {
    ((one - other + 180.0).rem_euclid(360.0) - 180.0).abs()
}
