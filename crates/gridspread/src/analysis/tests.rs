//! Each analysis against the plain way of finding the same thing.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::corridor::Corridor;
use super::matrix::{Matrix, MatrixError, Pair};
use super::zonal::{Zonal, ZonalError, number_values};
use super::{backlink_code, reach};
use crate::cost::{Cost, Walk};
use crate::testing::any_cell;
use crate::{ArrivalField, Cancelled, Cell, Grid, Monitor, Source, Timeline, Values};

/// Costs with barriers, but none in the top row.
fn surface(rng: &mut Rng, (rows, cols): (usize, usize)) -> Grid<f64> {
    let value = |(row, _)| if row > 0 && rng.u8(..4) == 0 { f64::NAN } else { 0.5 + rng.f64() };
    Grid::from_fn(rows, cols, value)
}

fn slices(places: &[[Cell; 2]]) -> Vec<&[Cell]> {
    places.iter().map(|cells| &cells[..]).collect()
}

/// A whole solve from each source.
fn plain_matrix(matrix: &Matrix) -> Vec<Pair<f64>> {
    let mut pairs = Vec::new();
    for (source, start) in matrix.sources.iter().enumerate() {
        let field = matrix.cost.view().sources([start.clone()]).solve().unwrap();
        for (target, cells) in matrix.targets.iter().enumerate() {
            let found = cells.iter().map(|&cell| field.arrival(cell)).fold(f64::INFINITY, f64::min);
            if found.is_finite() && matrix.only.is_none_or(|it| it.contains(&(source, target))) {
                pairs.push(Pair { source, target, found });
            }
        }
    }
    pairs
}

#[test]
fn a_matrix_agrees_with_a_solve_from_each_source() {
    let (mut rng, shape) = (Rng::with_seed(1), (20, 30));
    let costs = surface(&mut rng, shape);
    let sources = [0, 7, 8, 20, 29].map(|col| Source::from((0, col)));
    let listed: Vec<_> = (0..9).flat_map(|target| [(3, target), (0, target)]).collect();
    for (count, until, only) in
        [(9, f64::INFINITY, None), (9, 15.0, None), (1100, 8.0, None), (9, 25.0, Some(&listed[..]))]
    {
        let places: Vec<_> =
            (0..count).map(|_| [(); 2].map(|()| any_cell(&mut rng, shape))).collect();
        let (cost, targets) = (&Cost::new(&costs).until(until), &slices(&places));
        for threads in [1, 3] {
            let matrix = Matrix { cost, sources: &sources, targets, only, threads };
            let expected = plain_matrix(&matrix);
            assert!(!expected.is_empty());
            assert_eq!(matrix.costs(Monitor::default()).unwrap(), expected);
            let routes = matrix.routes(Monitor::default()).unwrap().into_iter();
            let costs = routes.map(|Pair { source, target, found }| {
                assert_eq!(found.cells[0], sources[source].cells()[0]);
                assert!(targets[target].contains(found.cells.last().unwrap()));
                Pair { source, target, found: found.cost }
            });
            assert!(costs.eq(expected));
        }
    }
}

#[test]
fn a_matrix_is_refused_when_too_large_and_can_be_cancelled() {
    let (cost, sources) = (&Cost::new(Grid::filled(2, 2, 1.0)), vec![(0, 0).into(); 10_001]);
    let targets = vec![&[(1, 1)][..]; 10_000];
    let matrix = Matrix { cost, sources: &sources, targets: &targets, only: None, threads: 1 };
    assert_eq!(matrix.costs(Monitor::default()), Err(MatrixError::TooManyPairs));
    let small = Matrix { targets: &targets[..1], ..matrix };
    assert_eq!(small.costs(Monitor::new(&|_| ControlFlow::Break(()))), Err(Cancelled.into()));
}

#[test]
fn a_corridor_is_the_extra_cost_of_going_by_way_of_a_cell() {
    let mut rng = Rng::with_seed(2);
    let heights = Grid::from_fn(5, 6, |_| 9.0 * rng.f64());
    let (start, end) = ((0, 0), (4, 5));
    for toward in [false, true] {
        let walk = Cost::walking(Walk::Naismith, &heights).cell_size(30.0, 30.0).toward(toward);
        let from = |cell: Cell| walk.view().sources([cell]).solve().unwrap();
        let field = from(start);
        let corridor = Corridor::new(&field, &[&[end]], Monitor::default()).unwrap().unwrap();
        assert!((corridor.least - field.arrival(end)).abs() < 1e-12);
        for (cell, &extra) in corridor.to_grid().indexed() {
            let by_way = field.arrival(cell) + from(cell).arrival(end);
            assert!(extra >= 0.0 && (corridor.least + extra - by_way).abs() < 1e-12);
        }
    }
    let walled = Cost::new(Grid::from_rows([[1.0, f64::NAN, 1.0]]).unwrap());
    let field = walled.sources([(0, 0)]).solve().unwrap();
    assert!(Corridor::new(&field, &[&[(0, 2)]], Monitor::default()).unwrap().is_none());
}

#[test]
fn back_links_point_toward_the_source() {
    let codes = |cost: Cost, source: Cell, south_up| {
        let field = cost.sources([source]).solve().unwrap();
        let (rows, cols) = field.shape();
        Grid::from_fn(rows, cols, |cell| backlink_code(&field, cell, south_up)).into_vec()
    };
    let open = || Cost::new(Grid::filled(3, 3, 1.0));
    assert_eq!(codes(open(), (1, 1), false), [2, 3, 4, 1, 0, 5, 8, 7, 6].map(Some));
    assert_eq!(codes(open(), (1, 1), true), [8, 7, 6, 1, 0, 5, 2, 3, 4].map(Some));
    let globe = Cost::new(Grid::from_rows([[1.0, 1.0, f64::NAN, 1.0]]).unwrap()).wrap(true);
    assert_eq!(codes(globe, (0, 0), false), [Some(0), Some(5), None, Some(1)]);
}

#[test]
fn zonal_sums_are_those_of_one_pass_in_reading_order() {
    let (mut rng, levels) = (Rng::with_seed(3), [10.0, 40.0]);
    let costs = Cost::new(surface(&mut rng, (60, 60))).sources([(0, 0), (0, 50)]).solve().unwrap();
    let under = |(row, col): Cell| (col % 70 < 60).then_some((row % 60, col % 70));
    let reached = |(row, col): Cell| {
        Some((costs.arrival((row, col)), costs.cause((row as i64, col as i64))?))
    };
    let zone = |(row, col): Cell| ((row + col) % 4) as u32;
    for (rows, cols, threads) in [(1, 1, 2), (300, 131, 1), (3, 100_001, 2)] {
        let grid = Grid::from_fn(rows, cols, |_| [0.0, f64::NAN, rng.f64()][rng.usize(..3)]);
        let (mut all, mut by_zone, mut by_source) = ([0.0; 5], [[0.0; 5]; 4], [[0.0; 5]; 3]);
        for (cell, &weight) in grid.indexed().filter(|(_, weight)| !weight.is_nan()) {
            let (bin, source) = under(cell).map_or((4, 0), |cell| match reached(cell) {
                Some((cost, source)) => (levels.iter().filter(|&&it| cost > it).count(), source),
                None => (3, 0),
            });
            all[bin] += weight;
            by_zone[zone(cell) as usize][bin] += weight;
            by_source[source as usize][bin] += weight;
        }
        let zonal = Zonal { weights: &grid.into(), levels: &levels, zones: 3, sources: 2, threads };
        let sums = zonal.sums(under, reached, zone, Monitor::default()).unwrap();
        assert_eq!(sums.all(), all);
        assert_eq!([0, 1, 2, 3].map(|number| sums.zone(number)), by_zone);
        assert_eq!([0, 1, 2].map(|number| sums.source(number)), by_source);
        let vast = Zonal { zones: 20_000_000, ..zonal };
        assert_eq!(
            vast.sums(under, reached, zone, Monitor::default()),
            Err(ZonalError::TooManySums)
        );
    }
}

#[test]
fn zones_are_numbered_in_rising_order_of_value() {
    let values = Values::new(2, 3, vec![7, 7, -2, 0, 30, 7]).unwrap().with_nodata(0.0);
    let (found, numbers) = number_values(&values).unwrap();
    assert_eq!((found, numbers.into_vec()), (vec![-2.0, 7.0, 30.0], vec![2, 2, 1, 0, 3, 2]));
    let zeros = Values::new(1, 3, vec![-0.0, 1.0, 0.0]).unwrap();
    assert_eq!(number_values(&zeros).unwrap().1.into_vec(), [1, 2, 1]);
}

#[test]
fn reach_finds_the_latest_of_negative_times() {
    let early = Cost::new(Grid::filled(1, 3, 1)).sources([Source::from((0, 0)).starting_at(-9.0)]);
    assert_eq!(reach(&early.solve().unwrap(), 1), (3, -7.0));
}

#[test]
fn reach_counts_the_finite_arrivals_and_finds_the_latest() {
    let mut rng = Rng::with_seed(4);
    for (shape, threads) in [((1, 1), 1), ((9, 13), 2), ((1100, 1001), 2)] {
        let field = Cost::new(surface(&mut rng, shape)).sources([(0, 0)]).solve().unwrap();
        let mut times = field.arrivals().into_vec();
        times.retain(|time| time.is_finite());
        assert_eq!(reach(&field, threads), (times.len(), times.into_iter().fold(0.0, f64::max)));
    }
}
