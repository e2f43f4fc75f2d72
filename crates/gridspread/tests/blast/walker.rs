//! Escapes against an exhaustive search of the reference's states.

use std::collections::BTreeSet;

use fastrand::Rng;
use gridspread::blast::reference::Stepper;
use gridspread::blast::{Blast, Bomb, Escape, Move, Moves, Order, Solver, Square};
use gridspread::{Cell, Grid};

use crate::random;

/// After the last flame of any random scenario.
const HORIZON: usize = 18;

/// The board after each tick's blasts, and where the flames were.
struct Game<'a> {
    blast: &'a Blast,
    states: Vec<Grid<(Square, bool)>>,
}

impl<'a> Game<'a> {
    fn new(blast: &'a Blast) -> Self {
        let (mut stepper, (rows, cols)) = (Stepper::default(), blast.board.shape());
        stepper.start(blast);
        let play = |tick| {
            stepper.step(blast, tick);
            Grid::from_fn(rows, cols, |cell| stepper.look(blast, cell))
        };
        Self { blast, states: (0..=HORIZON as u32).map(play).collect() }
    }

    fn burns(&self, cell: Cell, tick: usize) -> bool {
        self.states[tick][cell].1
    }

    /// Where a move in `tick` leaves the walker, if it is allowed and the walker lives.
    fn play(&self, from: Cell, by: Move, tick: usize) -> Option<Cell> {
        let to = by.apply(from, self.blast.board.shape())?;
        let (board, exposed) = match self.blast.rules.order {
            Order::MoveFirst => (&self.states[tick - 1], to),
            _ => (&self.states[tick], from),
        };
        let is_open = matches!(board[to].0, Square::Empty | Square::Item);
        let allowed = by == Move::Wait || is_open && !self.blast.blocked.contains(&to);
        (allowed && !self.burns(exposed, tick)).then_some(to)
    }

    fn stays_safe(&self, cell: Cell, tick: usize) -> bool {
        (tick + 1..=HORIZON).all(|tick| !self.burns(cell, tick))
    }

    /// The first tick at which a walker on `cell` after `tick` can be safe for good.
    fn quickest(&self, cell: Cell, tick: usize) -> Option<usize> {
        let mut places = BTreeSet::from([cell]);
        for tick in tick..HORIZON {
            if places.iter().any(|&cell| self.stays_safe(cell, tick)) {
                return Some(tick);
            }
            let moves = places.iter().flat_map(|&from| Move::ALL.map(|by| (from, by)));
            places = moves.filter_map(|(from, by)| self.play(from, by, tick + 1)).collect();
        }
        None
    }

    fn surviving_moves(&self, walker: Cell) -> Moves {
        let survives = |by| self.play(walker, by, 1).and_then(|to| self.quickest(to, 1)).is_some();
        Move::ALL.into_iter().filter(|&by| !self.burns(walker, 0) && survives(by)).collect()
    }

    fn replay(&self, walker: Cell, route: &Escape) {
        let mut cells = vec![walker];
        for (tick, by) in (1..).zip(route.moves()) {
            cells.push(self.play(cells[tick - 1], by, tick).expect("a move that survives"));
        }
        assert!(self.stays_safe(route.end(), route.ticks() as usize));
        assert_eq!((cells.len() - 1, cells.last()), (route.ticks() as usize, Some(&route.end())));
        assert_eq!(route.cells().collect::<Vec<_>>(), cells);
    }
}

fn walkers(rng: &mut Rng, blast: &Blast) -> Vec<Cell> {
    let floor = random::cells(blast, |square| !matches!(square, Square::Wall | Square::Crate));
    rng.choose_multiple(floor, 5)
}

#[test]
fn escapes_are_the_quickest_and_survive_and_none_is_missed() {
    let (mut rng, mut solver) = (Rng::with_seed(3), Solver::new());
    let (mut trapped, mut waited) = (0, 0);
    for shape in [(1, 6), (3, 3), (4, 5), (3, 44), (3, 110)].repeat(500) {
        let blast = random::scenario(&mut rng, shape);
        let game = Game::new(&blast);
        for walker in walkers(&mut rng, &blast) {
            let quickest = game.quickest(walker, 0).filter(|_| !game.burns(walker, 0));
            let route = solver.escape(&blast, walker).unwrap();
            assert_eq!(route.map(|route| route.ticks() as usize), quickest, "{walker:?} {blast:?}");
            route.inspect(|route| game.replay(walker, route));
            trapped += u32::from(route.is_none());
            waited +=
                u32::from(route.is_some_and(|route| route.moves().any(|by| by == Move::Wait)));
            let moves = solver.surviving_moves(&blast, walker).unwrap();
            assert_eq!(moves, game.surviving_moves(walker), "{walker:?} {blast:?}");
        }
    }
    assert!(trapped > 200 && waited > 200, "too few hard cases: {trapped} and {waited}");
}

#[test]
fn a_bomb_can_be_laid_if_some_move_survives_it() {
    let (mut rng, mut solver) = (Rng::with_seed(4), Solver::new());
    let mut answers = [0, 0];
    for shape in [(1, 6), (4, 5), (3, 44), (3, 110)].repeat(80) {
        let blast = random::scenario(&mut rng, shape);
        for walker in walkers(&mut rng, &blast) {
            let bomb = Bomb::new(walker, rng.u32(1..6), random::reach(&mut rng));
            let is_taken =
                solver.solve(&blast).unwrap().bombs().iter().any(|bomb| bomb.cell == walker);
            let expected = !is_taken && {
                let moves = Game::new(&blast.clone().bomb(bomb)).surviving_moves(walker);
                moves.iter().any(|by| by == Move::Wait || !blast.rules.laying_takes_a_turn)
            };
            assert_eq!(solver.can_lay_bomb(&blast, bomb), Ok(expected), "{bomb:?} {blast:?}");
            answers[usize::from(expected)] += 1;
        }
    }
    assert!(answers.iter().all(|&count| count > 100), "too one-sided: {answers:?}");
}
