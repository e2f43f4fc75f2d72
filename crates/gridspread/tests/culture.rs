//! The culture model against worked examples and the hour-by-hour reference.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Mutex;

use fastrand::Rng;
use gridspread::culture::reference::{self, Stepper};
use gridspread::culture::{Birth, Culture, CultureError, CultureTimeline, MAX_HOUR, MAX_VITALITY};
use gridspread::{Grid, Monitor, Position, Timeline, Values, Window};

/// Rows end with `/`, and `#` is a wall.
fn dish(text: &str) -> Grid<f64> {
    let value = |word: &str| if word == "#" { f64::NAN } else { word.parse().unwrap() };
    Grid::from_rows(text.split('/').map(|row| row.split_whitespace().map(value))).unwrap()
}

fn solve(text: &str) -> CultureTimeline {
    Culture::new(dish(text)).solve().unwrap()
}

fn race(fast: u64, gap: usize, slow: u64) -> Grid<f64> {
    dish(&format!("{fast} {}{slow}", "0 ".repeat(gap)))
}

fn random_dish(rng: &mut Rng, rows: usize, cols: usize) -> Grid<f64> {
    let vitalities: &[u8] =
        [&[1, 2, 3][..], &[1, 4, 9, 60], &[2, 5], &[1], &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]]
            [rng.usize(..5)];
    let (sown, walled) = (rng.f64(), [0.0, 0.15, 0.5][rng.usize(..3)]);
    Grid::from_fn(rows, cols, |_| match (rng.f64() < walled, rng.f64() < sown) {
        (true, _) => f64::NAN,
        (_, true) => f64::from(vitalities[rng.usize(..vitalities.len())]),
        _ => 0.0,
    })
}

/// Checks every query against the reference, and returns the timeline.
fn check_against_reference(dish: &Grid<f64>, until: u64) -> CultureTimeline {
    let mut stepper = Stepper::default();
    stepper.run(&Values::from(dish), until as u32);
    let cells: HashMap<Position, Birth> = stepper.cells().collect();
    let timeline = Culture::new(dish).until(until).solve().unwrap();
    check_cells(&timeline, dish, &cells);
    check_colonies(&timeline, dish, &cells);
    let births: Vec<_> = stepper.cells().collect();
    for hour in (0..until).step_by(7).chain([until]) {
        check_hour(&timeline, dish, &births, hour);
    }
    timeline
}

fn is_wall(dish: &Grid<f64>, (row, col): Position) -> bool {
    row >= 0 && col >= 0 && dish.get((row as usize, col as usize)).is_some_and(|it| it.is_nan())
}

fn check_cells(timeline: &CultureTimeline, dish: &Grid<f64>, cells: &HashMap<Position, Birth>) {
    let Window { top, left, rows, cols } = timeline.extent(timeline.last_hour());
    for row in top - 2..top + rows as i64 + 2 {
        for col in left - 2..left + cols as i64 + 2 {
            let at = (row, col);
            assert_eq!(timeline.birth(at), cells.get(&at).copied(), "{at:?} of {dish:?}");
            assert_eq!(timeline.is_wall(at), is_wall(dish, at));
            let was_borne = cells.get(&at).is_some_and(|birth| birth.hour > 0);
            assert_eq!(timeline.parent(at).is_some(), was_borne);
        }
    }
}

fn check_colonies(timeline: &CultureTimeline, dish: &Grid<f64>, cells: &HashMap<Position, Birth>) {
    let filled = |at| if is_wall(dish, at) { Some(0) } else { cells.get(&at).map(|it| it.hour) };
    for colony in timeline.colonies() {
        let own = || cells.iter().filter(|(_, birth)| birth.vitality == colony.vitality);
        let enclosed = own()
            .flat_map(|(&(r, c), _)| [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)])
            .try_fold(0, |last, at| Some(last.max(filled(at)?)));
        let dies_out = enclosed.and(own().map(|(_, it)| it.hour + 2 * it.vitality).max());
        assert_eq!((colony.enclosed, colony.dies_out), (enclosed, dies_out), "{dish:?}");
    }
}

fn check_hour(timeline: &CultureTimeline, dish: &Grid<f64>, all: &[(Position, Birth)], hour: u64) {
    let births = || all.iter().map(|&(_, birth)| birth);
    assert_eq!(timeline.census(hour), Ok(reference::census(births(), hour)), "{hour} {dish:?}");
    for (vitality, census) in timeline.census_by_vitality(hour).unwrap() {
        assert_eq!(census, reference::census(births().filter(|it| it.vitality == vitality), hour));
    }
    let (mut first, mut last) = ((0, 0), (dish.rows() as i64 - 1, dish.cols() as i64 - 1));
    for &((row, col), _) in all.iter().filter(|(_, birth)| birth.hour <= hour) {
        (first, last) = ((first.0.min(row), first.1.min(col)), (last.0.max(row), last.1.max(col)));
    }
    let (rows, cols) = ((last.0 - first.0 + 1) as u64, (last.1 - first.1 + 1) as u64);
    assert_eq!(timeline.extent(hour), Window { top: first.0, left: first.1, rows, cols });
}

#[test]
fn worked_examples() {
    let examples = [
        ("1 1/0 2", 10, 22),
        ("1", 1, 1),
        ("1", 2, 4),
        ("1", 22, 44),
        ("1", 300, 600),
        ("2", 3, 5),
        ("1 2", 3, 7),
        ("1 3 1", 6, 18),
        ("0 0/0 #", 5, 0),
        ("0", MAX_HOUR, 0),
        ("1 1/0 2", MAX_HOUR, 2_000_000_000_000_000_002),
        ("9 0 0 0 10", 1_000_000_000_000, 799_999_999_996),
    ];
    for (text, hour, alive) in examples {
        let timeline = Culture::new(dish(text)).until(hour).solve().unwrap();
        assert_eq!(timeline.census(hour).unwrap().alive(), alive, "{text} at {hour}");
    }
}

#[test]
fn the_dead_of_one_cell_are_a_diamond_that_needs_128_bits() {
    let radius = u128::from(MAX_HOUR) / 2 - 1;
    assert_eq!(solve("1").census(MAX_HOUR).unwrap().dead, 2 * radius * (radius + 1) + 1);
}

#[test]
fn the_closed_form_agrees_with_the_reference_past_the_jump() {
    let mut rng = Rng::with_seed(5653);
    let (mut jumped, mut ended) = (0, 0);
    for _ in 0..250 {
        let (rows, cols) = (rng.usize(1..7), rng.usize(1..7));
        let timeline = check_against_reference(&random_dish(&mut rng, rows, cols), 110);
        jumped += u32::from(timeline.winner().is_some() && timeline.settled() < Some(80));
        ended += u32::from(timeline.winner().is_none() && timeline.settled().is_some());
    }
    assert!(jumped > 100 && ended > 5, "{jumped} jumped and {ended} ended");
}

#[test]
fn a_solve_may_stop_at_any_hour() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..600 {
        let (rows, cols, until) = (rng.usize(1..9), rng.usize(1..9), rng.u64(..40));
        let dish = random_dish(&mut rng, rows, cols);
        let short = check_against_reference(&dish, until);
        let cut = Culture::new(&dish).until(200).solve().unwrap().until(until).unwrap();
        let facts = |it: &CultureTimeline| (it.settled(), it.winner(), it.end(), it.colonies());
        assert_eq!(facts(&short), facts(&cut), "{until} {dish:?}");
    }
}

#[test]
fn long_and_wide_dishes_agree_with_the_reference() {
    let mut rng = Rng::with_seed(3);
    for side in [31, 32, 33, 63, 64, 65, 255, 256, 257, 600] {
        for (rows, cols) in [(1, side), (side, 1), (4, side)] {
            check_against_reference(&random_dish(&mut rng, rows, cols), 40);
        }
    }
    check_against_reference(&random_dish(&mut rng, 50, 50), 300);
}

#[test]
fn a_pocket_goes_on_filling_after_the_jump() {
    let walled = dish("# # # # # # 0/# 30 0 0 0 # 1/# # # # # # 0");
    let timeline = check_against_reference(&walled, 200);
    assert_eq!((timeline.settled(), timeline.winner()), (Some(93), Some(1)));
}

#[test]
fn a_slower_vitality_wins_if_the_faster_is_walled_in() {
    let timeline = check_against_reference(&dish("0 # # 0 0/# 1 0 # 4/0 # # 0 0"), 100);
    assert_eq!(timeline.winner(), Some(4));
}

#[test]
fn walls_can_end_the_growth() {
    let timeline = solve("0 # # 0/# 3 0 #/0 # # 0");
    assert_eq!((timeline.settled(), timeline.winner(), timeline.end()), (Some(4), None, 10));
    assert_eq!(timeline.counts(MAX_HOUR), [10, 0, 0, 2]);
}

#[test]
fn a_close_race_settles_late() {
    let timeline = solve("9 0 0 0 10");
    assert_eq!((timeline.settled(), timeline.winner()), (Some(9470), Some(9)));
}

#[test]
fn great_vitalities_cost_no_more_than_small_ones() {
    let great = MAX_VITALITY;
    let timeline = Culture::new(race(1, 0, great)).budget(100).solve().unwrap();
    assert_eq!(timeline.colonies()[1].dies_out, Some(2 * great));
    let lone = Culture::new(dish(&great.to_string())).budget(100).solve().unwrap();
    let radius = u128::from(MAX_HOUR / (great + 1));
    let census = lone.census(MAX_HOUR).unwrap();
    assert_eq!(census.alive() + census.dead, 2 * radius * (radius + 1) + 1);
}

#[test]
fn one_vitality_is_simulated_only_around_the_dish() {
    let timeline = Culture::new(race(1, 50_000, 1)).budget(200_000).solve().unwrap();
    assert_eq!(timeline.census(2).unwrap().alive(), 8);
    assert_eq!(timeline.birth((7, 25_000)).unwrap().hour, 2 * 25_007);
}

#[test]
fn an_enclosed_rival_does_not_delay_the_jump() {
    let wide = dish(&format!("1000000 1 {}1", "0 ".repeat(3000)));
    let timeline = Culture::new(wide).budget(200_000).solve().unwrap();
    // By hour 2000 the two diamonds have not met. The rival keeps its own place, and delays the
    // cells of its row behind it by two generations.
    let diamond = 2 * 1000 * 1001 + 1;
    let (_, census) = timeline.census_by_vitality(2000).unwrap().next().unwrap();
    assert_eq!(census.alive() + census.dead, 2 * diamond - 3);
}

#[test]
fn the_far_front_can_be_seen() {
    let timeline = solve("1");
    let tip = Window { top: -1, left: 499_999_999_999_999_998, rows: 3, cols: 4 };
    assert_eq!(timeline.text(tip, MAX_HOUR).unwrap(), [".1--", "..1-", ".1--"]);
    assert_eq!(timeline.text(tip, MAX_HOUR - 1).unwrap(), ["*---", ".*--", "*---"]);
    for corner in [(i64::MIN, i64::MIN), (i64::MAX, i64::MAX), (0, i64::MAX)] {
        assert_eq!(timeline.birth(corner), None);
    }
}

#[test]
fn text_pads_cells_when_a_vitality_has_two_digits() {
    let timeline = solve("10 # 1");
    assert_eq!(timeline.text(timeline.extent(1), 1).unwrap(), ["10  #  *"]);
    let refusal = timeline.text(timeline.extent(MAX_HOUR), MAX_HOUR);
    assert!(matches!(refusal, Err(CultureError::TooLarge { .. })));
}

#[test]
fn counts_agree_with_phases() {
    let timeline = Culture::new(dish("1 # 3/0 2 0")).until(30).solve().unwrap();
    for hour in 0..40 {
        let mut counts = vec![0; 4];
        for &phase in timeline.phases(timeline.extent(hour), hour).as_slice() {
            counts[usize::from(phase)] += 1;
        }
        assert_eq!(timeline.counts(hour), counts, "hour {hour}");
    }
}

#[test]
fn a_hopeless_solve_is_refused_after_a_sliver_of_the_budget() {
    for dish in [race(999, 3, 1000), race(19, 48, 20), race(9, 500, 10), race(1, 90_000, 500)] {
        let reports = Mutex::new(0);
        let listener = |_| {
            *reports.lock().unwrap() += 1;
            if *reports.lock().unwrap() > 100 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let refusal = Culture::new(dish).solve_with(Monitor::new(&listener)).unwrap_err();
        assert!(matches!(refusal, CultureError::OverBudget { .. }), "{refusal}");
    }
}

#[test]
fn the_budget_refuses_only_what_would_pass_it() {
    for dish in [race(9, 3, 10), race(4, 12, 5), race(1, 400, 7), race(2, 50, 3)] {
        let timeline = Culture::new(&dish).solve().unwrap();
        let census = timeline.census(timeline.settled().unwrap()).unwrap();
        let births = (census.alive() + census.dead) as u64;
        assert!(Culture::new(&dish).budget(births).solve().is_ok());
        assert!(Culture::new(&dish).budget(births / 4).solve().is_err());
    }
    assert!(Culture::new(race(999, 3, 1000)).until(400_000).solve().is_ok());
}

#[test]
fn progress_rises_and_can_cancel() {
    let shares = Mutex::new(Vec::new());
    let listener = |share| {
        shares.lock().unwrap().push(share);
        ControlFlow::Continue(())
    };
    Culture::new(race(9, 3, 10)).solve_with(Monitor::new(&listener)).unwrap();
    let shares = shares.into_inner().unwrap();
    assert!(shares.is_sorted() && shares[0] < 0.2 && shares[shares.len() - 1] > 0.7, "{shares:?}");

    let cancelled =
        Culture::new(race(9, 3, 10)).solve_with(Monitor::new(&|_| ControlFlow::Break(())));
    assert!(matches!(cancelled, Err(CultureError::Cancelled(_))));
}

#[test]
fn bad_values_and_hours_are_refused() {
    for value in ["-1", "1.5", "inf", "1e16"] {
        let error = Culture::new(dish(&format!("1 0/0 {value}"))).solve().unwrap_err();
        assert!(matches!(error, CultureError::Vitality { cell: (1, 1), .. }), "{value}");
    }
    let late = Culture::new(dish("1")).until(MAX_HOUR + 1).solve();
    assert!(matches!(late, Err(CultureError::TooLate { .. })));
    let short = Culture::new(dish("1")).until(5).solve().unwrap();
    assert!(matches!(short.census(6), Err(CultureError::TooLate { hour: 6, last: 5, .. })));
    let long = Culture::new(Grid::filled(1, 1_000_001, 0_u8)).solve();
    assert!(matches!(long, Err(CultureError::TooLarge { .. })));
}
