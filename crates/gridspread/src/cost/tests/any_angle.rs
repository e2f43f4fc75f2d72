//! Any angle: the plain solver's bits, and answers that are known exactly.

use super::*;
use crate::engine::Move;
use crate::engine::any_angle::straight;

fn at_any_angle(mut model: Cost<'static>) -> Option<Cost<'static>> {
    model.stepping.walk = None;
    (!model.stepping.is_sloped())
        .then(|| model.neighbours(Neighbours::Eight).corner_cut(true).any_angle(true))
}

fn models(seed: u64, repeats: usize) -> Vec<Cost<'static>> {
    random_models(seed, repeats).into_iter().filter_map(at_any_angle).collect()
}

fn distance(a: Cell, b: Cell) -> f64 {
    (a.0 as f64 - b.0 as f64).hypot(a.1 as f64 - b.1 as f64)
}

fn spread(costs: &Grid<f64>, source: Cell) -> CostTimeline<'_> {
    Cost::new(costs).any_angle(true).sources([source]).solve().unwrap()
}

/// The cost of a route's line, by sampling it finely.
fn sampled_cost(costs: &Grid<f64>, route: &Route) -> f64 {
    let line = |pair: &[Cell]| {
        let place = |a: usize, b: usize, share: f64| {
            (a as f64 + (b as f64 - a as f64) * share).round() as usize
        };
        let shares = (0..2000).map(|sample| (f64::from(sample) + 0.5) / 2000.0);
        let cells =
            shares.map(|it| (place(pair[0].0, pair[1].0, it), place(pair[0].1, pair[1].1, it)));
        cells.map(|cell| costs[cell]).sum::<f64>() / 2000.0 * distance(pair[0], pair[1])
    };
    route.vertices.as_ref().unwrap().windows(2).map(line).sum()
}

#[test]
fn the_engine_gives_the_heaps_bits_and_is_never_above_eight_neighbours() {
    for (index, model) in models(21, 4).into_iter().enumerate() {
        let model =
            model.precision(if index % 3 == 0 { Precision::Single } else { Precision::Double });
        let (expected, case) = (Reference::new(&model).heap(), format!("model {index}"));
        let eight = Reference::new(&model.view().any_angle(false)).heap();
        assert!(expected.indexed().all(|(cell, &time)| time <= eight[cell]), "{case}");
        at_every_width(|| match model.view().solve() {
            Ok(solved) => assert_same_bits(&solved, expected.as_slice(), &case),
            Err(error) => assert!(matches!(error, SolveError::StepLost { .. }) && index % 3 == 0),
        });
    }
}

#[test]
fn the_bits_and_the_labels_are_the_same_on_any_number_of_threads() {
    let rng = &mut Rng::with_seed(22);
    for decades in [0.0, 0.05, 1.0, 6.0] {
        let costs = Grid::from_fn(545, 511, |_| 10_f64.powf(decades * rng.f64()));
        let model =
            Cost::new(&costs).any_angle(true).sources([(); 3].map(|()| any_cell(rng, (545, 511))));
        let one = model.view().threads(1).solve().unwrap();
        for threads in [2, 4] {
            let solved = model.view().threads(threads).solve().unwrap();
            assert_same_bits(&solved, one.stored_arrivals().unwrap(), "threads");
            assert!(solved.nearest() == one.nearest());
        }
    }
}

#[test]
fn parents_lead_to_the_sources_and_routes_keep_to_open_cells() {
    let rng = &mut Rng::with_seed(23);
    for model in models(23, 2) {
        at_every_width(|| check_chains(&model.view().solve().unwrap()));
        let (source, target) = (&model.plan.sources[0], [any_cell(rng, model.values().shape())]);
        let alone = model.view().sources([source.clone()]).solve().unwrap();
        let searched = model.view().router().unwrap().routes(source, &[target], Monitor::default());
        for route in [alone.route(&target), searched.unwrap().remove(0)] {
            assert_eq!(
                route.as_ref().map_or(f64::INFINITY, |it| it.cost),
                alone.arrival(target[0])
            );
            let Some(Route { cells, .. }) = route else { continue };
            assert!(source.cells().contains(&cells[0]) && cells.last() == target.last());
            assert!(cells.iter().all(|&cell| !model.is_barrier(cell)));
            let step = |pair: &[Cell]| {
                Move::between(pair[0], pair[1], model.values().cols(), model.wraps())
            };
            assert!(cells.windows(2).all(|pair| step(pair).touches()));
        }
    }
}

#[test]
fn even_ground_gives_circles() {
    for (width, worst, mean) in [(1.0, 0.005, 0.0015), (2.0, 0.012, 0.002)] {
        let even = Cost::new(Grid::filled(401, 401, 1)).any_angle(true).cell_size(width, 1.0);
        let times = even.sources([(200, 200)]).solve().unwrap().arrivals();
        let truth = |(row, col): Cell| (row as f64 - 200.0).hypot((col as f64 - 200.0) * width);
        let others = times.indexed().filter(|(_, time)| **time > 0.0);
        let errors: Vec<f64> =
            others.map(|(cell, time)| (time / truth(cell) - 1.0).abs()).collect();
        assert!(errors.iter().all(|&error| error < worst));
        assert!(errors.iter().sum::<f64>() < mean * errors.len() as f64);
    }
}

#[test]
fn a_route_refracts_at_a_boundary() {
    let costs = Grid::from_fn(200, 200, |(row, _)| if row < 100 { 1.0 } else { 2.0 });
    let solved = spread(&costs, (20, 10));
    for target in [(180, 190), (120, 150), (199, 40)] {
        let by = |col: f64| {
            (col - 10.0).hypot(79.5) + 2.0 * (target.1 as f64 - col).hypot(target.0 as f64 - 99.5)
        };
        let truth = (0..20_000).map(|it| by(f64::from(it) / 100.0)).fold(f64::INFINITY, f64::min);
        assert!((solved.arrival(target) / truth - 1.0).abs() < 0.005);
        assert!(
            (sampled_cost(&costs, &solved.route(&[target]).unwrap()) / truth - 1.0).abs() < 0.005
        );
    }
}

#[test]
fn a_route_bends_round_the_end_of_a_wall() {
    let costs = Grid::from_fn(
        200,
        200,
        |(row, col)| if col == 100 && row < 150 { f64::INFINITY } else { 1.0 },
    );
    let solved = spread(&costs, (30, 20));
    for target in [(10, 190), (60, 120), (130, 180)] {
        let truth =
            79.5_f64.hypot(119.5) + 1.0 + (target.0 as f64 - 149.5).hypot(target.1 as f64 - 100.5);
        let route = solved.route(&[target]).unwrap();
        assert!(
            (1.0..1.02).contains(&(route.cost / truth))
                && (1.0..1.005).contains(&(route.length / truth))
        );
    }
}

#[test]
fn a_road_one_cell_wide_keeps_its_speed() {
    let road = |col: usize| 30 + (20.0 * (col as f64 / 21.0).sin()) as isize;
    let costs =
        Grid::from_fn(60, 300, |(row, col)| if row as isize == road(col) { 0.02 } else { 1.0 });
    let length: f64 = (1..300).map(|col| ((road(col) - road(col - 1)) as f64).hypot(1.0)).sum();
    let route = spread(&costs, (30, 0)).route(&[(road(299) as usize, 299)]).unwrap();
    assert!((route.cost / (0.02 * length) - 1.0).abs() < 1e-9);
    assert!(route.cells.iter().all(|&cell| costs[cell] < 1.0));
}

#[test]
fn a_diagonal_wall_holds_without_squeezing() {
    let costs =
        Grid::from_fn(40, 40, |(row, col)| if row + col == 39 { f64::INFINITY } else { 1.0 });
    let solved =
        Cost::new(&costs).any_angle(true).squeeze(false).sources([(18, 18)]).solve().unwrap();
    assert!(
        solved.arrivals().indexed().all(|(cell, time)| time.is_finite() == (cell.0 + cell.1 < 39))
    );
}

#[test]
fn routes_on_smooth_ground_cost_what_the_arrival_says() {
    let hills =
        |(row, col): Cell| 5.5 + 4.5 * (row as f64 / 19.0).sin() * (col as f64 / 23.0).cos();
    let (costs, rng) = (Grid::from_fn(300, 300, hills), &mut Rng::with_seed(24));
    let solved = spread(&costs, (140, 150));
    for _ in 0..100 {
        let route = solved.route(&[any_cell(rng, (300, 300))]).unwrap();
        assert!((sampled_cost(&costs, &route) / route.cost - 1.0).abs() < 0.02);
    }
}

#[test]
fn catchments_meet_on_the_bisector() {
    let sources = [(150, 10), (156, 11)];
    let even = Cost::new(Grid::filled(300, 600, 1)).any_angle(true).sources(sources);
    for (cell, &label) in even.solve().unwrap().nearest().indexed() {
        let [first, second] = sources.map(|source| distance(cell, source).powi(2));
        let past = (first - second) / (2.0 * distance(sources[0], sources[1]));
        assert!(
            past.abs() < 2.0 + 0.02 * cell.1 as f64 || (label == 2) == (past > 0.0),
            "{cell:?}"
        );
    }
}

#[test]
fn a_line_crosses_the_cells_that_its_points_lie_in() {
    for (rows, cols) in (-9..=9).flat_map(|rows| (-9..=9).map(move |cols| (rows, cols))) {
        for (cell, share) in straight::crossed(Move { rows, cols }) {
            let place = |end: isize, sample: u32| {
                (end as f64 * (f64::from(sample) + 0.5) / 1000.0).round() as isize
            };
            let inside = (0..1000)
                .filter(|&it| (place(rows, it), place(cols, it)) == (cell.rows, cell.cols));
            assert!(share > 0.0 && (inside.count() as f64 / 1000.0 - share).abs() < 0.002);
        }
        assert!(
            (straight::crossed(Move { rows, cols }).map(|it| it.1).sum::<f64>() - 1.0).abs()
                < 1e-12
        );
    }
}

#[test]
fn what_cannot_be_right_is_refused() {
    let model = || row(&[1.0, 1.0]).any_angle(true).sources([(0, 0)]);
    for bad in [
        model().neighbours(Neighbours::Sixteen),
        model().corner_cut(false),
        model().walk(Walk::Tobler, Grid::filled(1, 2, 0)),
    ] {
        assert!(matches!(bad.solve(), Err(SolveError::AnyAngle { .. })));
    }
}
