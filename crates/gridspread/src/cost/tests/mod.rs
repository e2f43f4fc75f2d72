//! Holds the engine to the plain solver, under every combination of options.

mod any_angle;
mod single;

use std::ops::ControlFlow;

use fastrand::Rng;

use super::reference::Reference;
use super::*;
use crate::testing::*;
use crate::{ArrivalField, Cancelled, Timeline};

fn random_costs(rng: &mut Rng, (rows, cols): (usize, usize)) -> Grid<f32> {
    let (kind, closed) = (rng.u8(..5), [0.0, 0.1, 0.5][rng.usize(..3)]);
    Grid::from_fn(rows, cols, |cell| match kind {
        0 if is_serpentine_wall(cell, cols) => f32::INFINITY,
        1.. if rng.f64() < closed => [f32::NAN, f32::INFINITY, -9999.0][rng.usize(..3)],
        1 => 1.0,
        2 => rng.u8(..3).into(),
        3 => 10_f32.powf(6.0 * rng.f32()),
        _ => 1.0 + rng.f32(),
    })
}

fn random_land_cover(rng: &mut Rng, (rows, cols): (usize, usize)) -> Cost<'static> {
    let bytes = Grid::from_fn(rows, cols, |_| rng.u8(244..));
    let classes: Values =
        if rng.bool() { bytes.map(|&byte| i32::from(byte)).into() } else { bytes.into() };
    let table =
        (244..256).map(|class| (class, Some(rng.f64() * 9.0 - 1.0).filter(|_| class > 244)));
    Cost::new(classes.with_nodata(250.0)).reclass(table).negative_is_barrier(true)
}

fn with_random_options(rng: &mut Rng, cost: Cost<'static>) -> Cost<'static> {
    let (rows, cols) = cost.values().shape();
    let neighbours = Neighbours::from_count([4, 8, 8, 16][rng.usize(..4)]).unwrap();
    let cost = cost.neighbours(neighbours).wrap(rng.u8(..4) == 0).squeeze(rng.u8(..4) > 0);
    let cost = cost.corner_cut(rows % 3 != 1 || cols % 2 == 0);
    let cost = if cost.surface.wraps && cols % 2 == 1 { cost.repeat_first_column() } else { cost };
    let cost = match rng.u8(..3) {
        0 => cost.cell_size(30.0, 7.5),
        1 => cost.cell_size_by_row(|row| (20.0 + 9.0 * row.sin(), 25.0 + row / 10.0)),
        _ => cost,
    };
    let heights = Values::from(Grid::from_fn(rows, cols, |_| rng.i16(-1..30))).with_nodata(-1.0);
    if rng.u8(..3) == 0 {
        return with_random_slopes(rng, cost, heights);
    }
    match rng.u8(..8) {
        4 => cost.zero_is_barrier(true),
        0 => cost.walk(Walk::Tobler, heights).toward(rng.bool()),
        1 => cost.walk(Walk::Naismith, heights).toward(rng.bool()),
        2 => cost.speed(SpeedUnit::KilometresPerHour),
        3 => cost.barriers(Grid::from_fn(rows, cols, |_| rng.u8(..9) == 0)),
        _ => cost,
    }
}

fn with_random_slopes(rng: &mut Rng, cost: Cost<'static>, dem: Values<'static>) -> Cost<'static> {
    const MODES: [Mode; 3] = [Mode::Motorised, Mode::Walking, Mode::Bicycling];
    let (rows, cols) = cost.values().shape();
    let dem = if rng.bool() { dem.to_grid().map(|height| height / 7.0).into() } else { dem };
    let cycling = if rng.bool() { Cycling::Physics } else { Cycling::AccessMod };
    let mut cost = cost.dem(dem.clone()).toward(rng.bool()).cycling(cycling);
    if rng.u8(..4) == 0 {
        cost = cost.walk(Walk::Tobler, dem);
    } else {
        cost = cost.speed(SpeedUnit::KilometresPerHour);
        cost = cost.modes([1, 2, 245, 246, 247, 248].map(|class| (class, MODES[rng.usize(..3)])));
        if rng.bool() {
            let codes = Grid::from_fn(rows, cols, |_| rng.u8(..12).saturating_sub(7));
            let roads = MODES.map(|mode| (Some(1.0 + 50.0 * rng.f64()), mode));
            cost = cost.cover(codes.into(), &[&[(None, Mode::Motorised)], &roads[..]].concat());
        }
    }
    match rng.u8(..4) {
        0 => cost.max_slope(900.0 * rng.f64()),
        1 => cost.slope_factors([(-400.0, 3.0), (-5.0, 0.5), (0.0, 1.0), (900.0, 7.0)]),
        2 => cost.slope_factors([(0.0, 1.0), (700.0, 3.0)]).max_slope(500.0),
        _ => cost,
    }
}

/// A model with random options and sources, unless they all fell on barriers.
fn random_model(rng: &mut Rng, shape: (usize, usize)) -> Option<Cost<'static>> {
    let cost = match rng.u8(..6) {
        0 => random_land_cover(rng, shape),
        _ => Cost::new(Values::from(random_costs(rng, shape)).with_nodata(-9999.0)),
    };
    let cost = with_random_options(rng, cost);
    let sources = (0..rng.usize(1..6)).map(|_| {
        let start = if rng.bool() { 0.0 } else { rng.i8(-9..9).into() };
        Source::new((0..rng.usize(1..4)).map(|_| any_cell(rng, shape))).starting_at(start)
    });
    let is_open = |source: &Source| source.cells().iter().any(|&cell| !cost.is_barrier(cell));
    let sources: Vec<_> = sources.filter(is_open).collect();
    let cost = Some(cost.sources(sources)).filter(|cost| !cost.plan.sources.is_empty())?;
    let times = Reference::new(&cost).dijkstra();
    Some(if rng.u8(..4) == 0 { cost.until(times[any_cell(rng, shape)]) } else { cost })
}

fn random_models(seed: u64, repeats: usize) -> Vec<Cost<'static>> {
    let rng = &mut Rng::with_seed(seed);
    let shapes = shapes().repeat(repeats);
    let models: Vec<_> = shapes.iter().filter_map(|&shape| random_model(rng, shape)).collect();
    assert!(models.len() > shapes.len() * 3 / 4);
    models
}

/// Checks that parents lead from each reached cell to its source, never later and within its label.
fn check_chains(solved: &CostTimeline) {
    let nearest = solved.nearest();
    for (cell, &label) in nearest.indexed() {
        assert_eq!(label > 0, solved.arrival(cell).is_finite(), "{cell:?}");
        let is_source =
            |cell| solved.model().plan.sources[label as usize - 1].cells().contains(&cell);
        if let Some(parent) = solved.parent(cell) {
            assert!(nearest[parent] == label || is_source(parent));
            assert!(solved.arrival(parent) <= solved.arrival(cell));
        } else {
            assert!(label == 0 || is_source(cell));
        }
    }
}

#[test]
fn the_engine_gives_dijkstras_bits_around_tile_edges() {
    for (index, model) in random_models(1, 8).iter().enumerate() {
        let expected = Reference::new(model).dijkstra();
        let case = format!("model {index}, {:?}, {:?}", expected.shape(), model.stepping);
        at_every_width(|| {
            assert_same_bits(&model.view().solve().unwrap(), expected.as_slice(), &case)
        });
    }
}

#[test]
fn the_engine_gives_dijkstras_bits_on_any_number_of_threads() {
    let rng = &mut Rng::with_seed(2);
    for model in std::iter::repeat_with(|| random_model(rng, (545, 511))).flatten().take(8) {
        let expected = Reference::new(&model).dijkstra();
        let nearest = model.view().threads(1).solve().unwrap().nearest();
        at_every_width(|| {
            for threads in [2, 4] {
                let solved = model.view().threads(threads).solve().unwrap();
                assert_same_bits(&solved, expected.as_slice(), "threads");
                assert!(solved.nearest() == nearest);
            }
        });
    }
}

#[test]
fn each_cell_belongs_to_the_first_source_that_reaches_it() {
    for model in random_models(3, 2) {
        let reference = Reference::new(&model);
        let (moves, wraps) = (model.stepping.neighbours.count(), model.surface.wraps);
        let steps = Steps { moves, wraps, step: |from, by, to| reference.step(from, by, to) };
        at_every_width(|| {
            let solved = model.view().solve().unwrap();
            steps.check_predecessors(&solved, &solved.nearest(), &model.plan.sources);
        });
    }
}

#[test]
fn start_values_are_one_more_source_with_a_start_in_each_cell() {
    let rng = &mut Rng::with_seed(5);
    for model in random_models(5, 1) {
        let ((rows, cols), share) = (model.values().shape(), rng.f64());
        let none = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
        let starts = Grid::from_fn(rows, cols, |_| match rng.f64() < share {
            true => -1.2 * f64::from(rng.u8(..40)),
            false => none[rng.usize(..3)],
        });
        let valued = starts.indexed().filter(|it| it.1.is_finite() && !model.is_barrier(it.0));
        let each = valued.map(|(cell, &start)| Source::from(cell).starting_at(start));
        let listed = model.view().sources(model.plan.sources.iter().cloned().chain(each));
        let expected = Reference::new(&listed).dijkstra();
        let solved = model.view().start_values(starts.clone()).solve().unwrap();
        assert_same_bits(&solved, expected.as_slice(), "start values");
        let last = model.plan.sources.len() as u32 + 1;
        assert!(solved.nearest() == listed.solve().unwrap().nearest().map(|&it| it.min(last)));
        let reached = || expected.as_slice().iter().copied().filter(|time| time.is_finite());
        if let Some(latest) = reached().reduce(f64::max) {
            assert_eq!(solved.end(), latest);
        }
    }
}

#[test]
fn a_reused_router_gives_the_costs_of_a_full_solve() {
    let rng = &mut Rng::with_seed(4);
    for model in random_models(4, 2) {
        let (shape, reference) = (model.values().shape(), Reference::new(&model));
        let (moves, wraps) = (model.stepping.neighbours.count(), model.surface.wraps);
        let steps = Steps { moves, wraps, step: |from, by, to| reference.step(from, by, to) };
        let mut router = model.view().router().unwrap();
        for source in &model.plan.sources {
            let times = Reference::new(&model.view().sources([source.clone()])).dijkstra();
            let mut reached = times.map(|_| f64::INFINITY);
            router.reach(source, Monitor::default(), |cell, cost| reached[cell] = cost).unwrap();
            assert!(reached == times);
            let targets = [(); 2].map(|()| [any_cell(rng, shape), any_cell(rng, shape)]);
            let expected = targets.map(|[a, b]| times[a].min(times[b]));
            assert_eq!(router.costs(source, &targets, Monitor::default()).unwrap(), expected);
            let routes = router.routes(source, &targets, Monitor::default()).unwrap();
            assert!(routes.iter().map(Option::is_some).eq(expected.map(f64::is_finite)));
            for Route { cells, cost, .. } in routes.into_iter().flatten() {
                assert!(
                    source.cells().contains(&cells[0]) && times[cells[cells.len() - 1]] == cost
                );
                let is_tight = |pair: &[Cell]| steps.tight(&times, pair[0]).contains(&pair[1]);
                assert!(moves == 16 || cells.windows(2).all(is_tight));
            }
        }
    }
}

#[test]
fn a_short_query_touches_only_the_tiles_around_it() {
    let mut router = Cost::new(Grid::filled(2000, 2000, 1_u8)).router().unwrap();
    // The monitor is first called after more than a hundred visits.
    let cancel = |_| ControlFlow::Break(());
    let mut query = |to| router.costs(&(1000, 1000).into(), &[[to]], Monitor::new(&cancel));
    assert_eq!(query((0, 0)), Err(SolveError::Cancelled(Cancelled)));
    assert_eq!(query((1000, 1050)), Ok(vec![50.0]));
}

fn from_corner(cost: Cost<'_>) -> Vec<f64> {
    cost.sources([(0, 0)]).solve().unwrap().arrivals().into_vec()
}

fn row(values: &[f64]) -> Cost<'_> {
    Cost::new(Values::new(1, values.len(), values).unwrap())
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-4 * expected, "{found}, not {expected}");
}

#[test]
fn limits_barriers_and_zeros() {
    let never = f64::INFINITY;
    assert_eq!(from_corner(row(&[1.0, 1.0, 1.0, 100.0]).until(2.0)), [0.0, 1.0, 2.0, never]);
    assert_eq!(from_corner(row(&[1.0, f64::NAN, 1.0])), [0.0, never, never]);
    assert_eq!(from_corner(row(&[1.0, -1.0]).negative_is_barrier(true)), [0.0, never]);
    assert_eq!(from_corner(row(&[0.0, 0.0, 2.0])), [0.0, 0.0, 1.0]);
    assert_eq!(from_corner(row(&[1.0, 9.0, 9.0, 1.0]).wrap(true)), [0.0, 5.0, 6.0, 1.0]);
    let gap = Grid::from_rows([[1.0, never], [never, 1.0]]).unwrap();
    assert_eq!(from_corner(Cost::new(&gap))[3], 2_f64.sqrt());
    assert_eq!(from_corner(Cost::new(&gap).squeeze(false))[3], never);
    let corner = Grid::from_rows([[1.0, never], [1.0, 1.0]]).unwrap();
    assert_eq!(from_corner(Cost::new(&corner).squeeze(false))[3], 2_f64.sqrt());
    assert_eq!(from_corner(Cost::new(&corner).corner_cut(false))[3], 2.0);
}

#[test]
fn a_knights_move_leaves_no_gap_in_the_path() {
    let cost = Cost::new(Grid::filled(2, 3, 1)).neighbours(Neighbours::Sixteen).sources([(0, 0)]);
    let route = cost.solve().unwrap().route(&[(1, 2)]).unwrap();
    assert_eq!((route.cost, route.length), (5_f64.sqrt(), 5_f64.sqrt()));
    assert_eq!(route.cells, [(0, 0), (0, 1), (1, 2)]);
}

#[test]
fn speeds_become_minutes() {
    let speeds = |speed: f64, unit| {
        from_corner(Cost::new(Grid::filled(2, 2, speed)).speed(unit).cell_size(500.0, 500.0))
    };
    assert_near(speeds(5.0, SpeedUnit::KilometresPerHour)[1], 6.0);
    assert_near(speeds(5.0, SpeedUnit::KilometresPerHour)[3], 8.485);
    assert_near(speeds(1.0, SpeedUnit::MetresPerSecond)[1], 8.3333);
    assert_near(speeds(3.0, SpeedUnit::MilesPerHour)[1], 6.2137);
    let stopped = from_corner(row(&[5.0, 0.0, 5.0]).speed(SpeedUnit::KilometresPerHour));
    assert_eq!(stopped[2], f64::INFINITY);
}

#[test]
fn walking_differs_up_and_down() {
    let minutes = |walk, rise: f64, toward| {
        let heights = Grid::from_rows([[0.0, rise]]).unwrap();
        from_corner(Cost::walking(walk, heights).cell_size(100.0, 100.0).toward(toward))[1]
    };
    assert_near(minutes(Walk::Naismith, 10.0, false), 2.2);
    assert_near(minutes(Walk::Naismith, 10.0, true), 0.8667);
    assert_near(minutes(Walk::Naismith, -30.0, false), (72.0 + 30.0 * 1.9998) / 60.0);
    assert_near(minutes(Walk::Tobler, -5.0, false), 1.0);
    assert_near(minutes(Walk::Tobler, -5.0, true), 0.35_f64.exp());
}

#[test]
fn slopes_are_limited_and_weighted() {
    let climb = |rise: f64| {
        row(&[1.0, 1.0]).dem(Grid::from_rows([[0.0, rise]]).unwrap()).cell_size(100.0, 100.0)
    };
    let (even, signed) = ([(0.0, 1.0), (20.0, 3.0)], [(-10.0, 0.5), (0.0, 1.0), (10.0, 4.0)]);
    for way in [1.0, -1.0] {
        assert_eq!(from_corner(climb(10.0 * way).max_slope(10.0))[1], 100.0);
        assert_eq!(from_corner(climb(10.0 * way).max_slope(9.9))[1], f64::INFINITY);
        assert_eq!(from_corner(climb(10.0 * way).slope_factors(even))[1], 200.0);
        assert_eq!(from_corner(climb(10.1 * way).slope_factors(signed))[1], f64::INFINITY);
    }
    assert_eq!(from_corner(climb(10.0).slope_factors(signed))[1], 400.0);
    assert_eq!(from_corner(climb(10.0).slope_factors(signed).toward(true))[1], 50.0);
    for bad in [
        row(&[1.0]).max_slope(5.0),
        climb(1.0).max_slope(f64::NAN),
        climb(1.0).slope_factors([(0.0, 1.0)]),
        climb(1.0).slope_factors([(0.0, 1.0), (0.0, 2.0)]),
        climb(1.0).slope_factors([(0.0, 1.0), (9.0, 0.0)]),
    ] {
        assert!(matches!(bad.sources([(0, 0)]).solve(), Err(SolveError::Slopes { .. })));
    }
}

#[test]
fn a_step_between_rows_is_measured_at_its_middle() {
    let cost = Cost::new(Grid::filled(3, 1, 1)).cell_size_by_row(|row| (1.0, 10.0 + row));
    assert_eq!(from_corner(cost), [0.0, 10.5, 22.0]);
}

#[test]
fn classes_become_costs() {
    let table = [(-3, Some(2.0)), (0, Some(4.0)), (7, None), (1 << 40, Some(6.0))];
    let classes = [-3.0, 0.0, (1_u64 << 40) as f64, 7.0];
    assert_eq!(from_corner(row(&classes).reclass(table)), [0.0, 3.0, 8.0, f64::INFINITY]);
    let lacking = row(&[0.0, 9.0, 1.5, 9.0, f64::NAN]).reclass(table).sources([(0, 0)]).solve();
    assert_eq!(lacking.unwrap_err().to_string(), "the class table lacks 1.5, 9");
}

#[test]
fn bad_surfaces_are_errors() {
    let message = |cost: Cost<'_>| cost.sources([(0, 0)]).solve().unwrap_err().to_string();
    assert_eq!(message(row(&[f64::NAN, 1.0])), "source 1 at (0, 0) is on a barrier");
    assert_eq!(message(row(&[1.0, -2.0])), "cell (0, 1) is negative (-2)");
    assert!(message(row(&[1.0]).cell_size(0.0, 1.0)).contains("above 0"));
    assert!(message(row(&[1.0]).reclass([(1, Some(-1.0))])).contains("class 1"));
    assert!(message(row(&[1.0]).walk(Walk::Tobler, Grid::filled(2, 2, 0))).contains("elevation"));
    assert_eq!(row(&[1.0]).solve().unwrap_err(), SolveError::NoSource);
}
