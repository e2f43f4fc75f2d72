//! The timeline against the tick-by-tick reference.

use std::ops::ControlFlow;

use fastrand::Rng;
use gridspread::blast::reference::Stepper;
use gridspread::blast::{
    Blast, BlastError, BlastTimeline, Bomb, NO_LIMIT, Solver, Square, Trigger,
};
use gridspread::{Grid, Monitor, Spell, Timeline};

use crate::random;

/// Around the limits of one word, of the small solvers, and of one level of summaries.
const SHAPES: [(usize, usize); 22] = [
    (1, 1),
    (3, 4),
    (7, 9),
    (8, 8),
    (5, 13),
    (11, 11),
    (1, 127),
    (128, 1),
    (1, 128),
    (8, 16),
    (1, 129),
    (130, 1),
    (11, 13),
    (17, 17),
    (16, 20),
    (320, 1),
    (1, 320),
    (1, 321),
    (321, 1),
    (31, 33),
    (64, 32),
    (63, 66),
];

fn assert_same_spells(timeline: &BlastTimeline, blast: &Blast, reference: &Stepper) {
    let mut burns = vec![vec![]; blast.board.as_slice().len()];
    reference.burns.iter().for_each(|burn| burns[burn.index].push(*burn));
    let mut masks = vec![0_u32; burns.len()];
    timeline.for_each_flame(|index, ticks| masks[index] |= (1 << ticks.end) - (1 << ticks.start));
    let mut safe = 0;
    for (((cell, &square), burns), mask) in blast.board.indexed().zip(burns).zip(masks) {
        let position = (cell.0 as i64, cell.1 as i64);
        let spells =
            burns.iter().map(|burn| Spell::new(1, burn.start.into(), Some(burn.end.into())));
        assert!(timeline.spells(position).eq(spells), "{cell:?} of {blast:?}");
        assert_eq!(mask, burns.iter().map(|burn| (1 << burn.end) - (1 << burn.start)).sum::<u32>());
        assert_eq!(timeline.first_hit(cell), burns.first().map(|burn| burn.start));
        let cause = burns.first().and_then(|burn| burn.bomb).map(|bomb| u64::from(bomb) + 1);
        assert_eq!(timeline.cause(position), cause, "{cell:?} of {blast:?}");
        safe += u64::from(square == Square::Empty && burns.is_empty());
    }
    assert_eq!(timeline.safe_count(), safe);
    assert_eq!(
        timeline.end(),
        reference.burns.iter().map(|burn| burn.end.into()).max().unwrap_or(0)
    );
}

#[test]
fn one_solver_matches_the_reference_under_every_rule() {
    let mut rng = Rng::with_seed(1);
    let (mut solver, mut reference) = (Solver::new(), Stepper::default());
    for _ in 0..80 {
        for shape in SHAPES {
            let blast = random::scenario(&mut rng, shape);
            let timeline = solver.solve(&blast).unwrap();
            reference.solve(&blast);
            assert_eq!(timeline.bombs(), reference.bombs);
            assert_eq!(timeline.detonations(), reference.detonations, "{blast:?}");
            assert_same_spells(timeline, &blast, &reference);
        }
    }
}

#[test]
fn each_state_matches_the_reference_even_if_the_solve_stops_there() {
    let mut rng = Rng::with_seed(2);
    let (mut solver, mut reference) = (Solver::new(), Stepper::default());
    for shape in [(5, 6), (12, 13), (18, 19)].repeat(30) {
        let mut blast = random::scenario(&mut rng, shape);
        let whole = blast.solve().unwrap();
        reference.start(&blast);
        for tick in 0..17 {
            reference.step(&blast, tick);
            let state = Grid::from_fn(shape.0, shape.1, |cell| reference.look(&blast, cell));
            let in_flames = state.as_slice().iter().filter(|state| state.1).count() as u128;
            blast.until = Some(tick);
            let stopped = solver.solve(&blast).unwrap();
            assert_eq!(stopped.detonations(), reference.detonations);
            for timeline in [&whole, stopped] {
                assert_eq!(timeline.board_at(tick), state.map(|state| state.0));
                let phases = timeline.phases(timeline.extent(0), tick.into());
                assert_eq!(phases, state.map(|state| u8::from(state.1)));
                let cells = (shape.0 * shape.1) as u128;
                assert_eq!(timeline.counts(tick.into()), [cells - in_flames, in_flames]);
            }
        }
    }
}

fn row_of_bombs(count: usize, reach: u32) -> Blast {
    let mut blast = Blast::new(Grid::filled(1, count, Square::Empty));
    blast.bombs.extend((0..count).map(|col| Bomb::new((0, col), col as u32 + 1, reach)));
    blast
}

/// Recursion would overflow on the first, and walking every ray would take hours on the second.
#[test]
fn a_long_chain_goes_off_in_one_tick() {
    for (reach, last_trigger) in [(1, 299_998), (NO_LIMIT, 0)] {
        let timeline = row_of_bombs(300_000, reach).solve().unwrap();
        let last = timeline.detonations()[299_999].unwrap();
        assert_eq!((last.tick, last.trigger), (1, Trigger::Bomb(last_trigger)));
        assert_eq!(timeline.counts(1), [0, 300_000]);
    }
}

#[test]
fn a_monitor_can_cancel() {
    let stop = |_| ControlFlow::Break(());
    let result = row_of_bombs(10_000, 1).solve_with(Monitor::new(&stop));
    assert!(matches!(result, Err(BlastError::Cancelled(_))));
}
