//! Wildfire: behaviour against Behave, growth against exact shapes, and burn probability.

mod behaviour;
mod cases;
mod crown;
mod growth;
mod landscape;
mod probability;
mod spotting;
mod weather;

use cases::{Row, reference_rows};
use gridspread::wildfire::{
    Landscape, Layers, Moisture, SlopeUnit, Tally, Weather, Wildfire, WildfireTimeline, Wind,
    WindHeight,
};
use gridspread::{ArrivalField, Cell, Grid};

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
fn rough_layers(side: usize, seed: u64) -> Layers<'static> {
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
}

fn rough(side: usize, seed: u64) -> Landscape {
    rough_layers(side, seed).build().unwrap()
}

/// The same ground under trees of many kinds, with a glade now and then.
fn woods(side: usize, seed: u64) -> Landscape {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut stands = |most: u8| {
        let blocks = Grid::from_fn(side / 4 + 1, side / 4 + 1, |_| random.u8(..=most));
        Grid::from_fn(side, side, |(row, col)| blocks[(row / 4, col / 4)])
    };
    let layers = rough_layers(side, seed).canopy_cover(stands(6).map(|tenths| 10 * tenths));
    layers
        .canopy_base_height(stands(10), 0.1)
        .canopy_bulk_density(stands(40), 0.01)
        .build()
        .unwrap()
}

fn burn(landscape: &Landscape, weather: &Weather, from: Cell, until: f64) -> WildfireTimeline {
    Wildfire::new(landscape, weather).sources([from]).until(until).solve().unwrap()
}

/// The mean relative error of the arrivals that both grids have, which must be many.
#[track_caller]
fn mean_error(found: &Grid<f64>, expected: &Grid<f64>) -> f64 {
    let pairs = found.as_slice().iter().zip(expected.as_slice());
    let errors = pairs.map(|(found, expected)| (found / expected - 1.0).abs());
    let errors: Vec<f64> = errors.filter(|error| error.is_finite()).collect();
    assert!(errors.len() > 400, "only {} cells burned", errors.len());
    errors.iter().sum::<f64>() / errors.len() as f64
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance * expected.abs(), "{found} is not {expected}");
}

/// The angle between two bearings.
fn degrees_apart(one: f64, other: f64) -> f64 {
    ((one - other + 180.0).rem_euclid(360.0) - 180.0).abs()
}
