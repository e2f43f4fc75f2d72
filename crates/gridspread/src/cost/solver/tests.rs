//! Holds a kept solver to the plain reference, through many changes of its map.

use fastrand::Rng;

use super::*;
use crate::cost::Cost;
use crate::cost::reference::Reference;
use crate::testing::*;
use crate::{Grid, Neighbours};

const NEVER: f64 = f64::INFINITY;

/// A solver, and the same map and rules for the reference.
struct Twins {
    solver: Solver,
    costs: Grid<f64>,
    rules: [bool; 3],
    until: f64,
}

impl Twins {
    fn model(&self) -> Cost<'_> {
        let [diagonals, squeeze, corner_cut] = self.rules;
        let neighbours = if diagonals { Neighbours::Eight } else { Neighbours::Four };
        let cost = Cost::new(&self.costs).neighbours(neighbours).until(self.until);
        cost.squeeze(squeeze).corner_cut(corner_cut)
    }

    fn is_tight(&self, reference: &Reference, times: &Grid<f64>, from: Cell, to: Cell) -> bool {
        let step = |from, by, to| reference.step(from, by, to);
        let steps = Steps { moves: if self.rules[0] { 8 } else { 4 }, wraps: false, step };
        steps.tight(times, from).contains(&to)
    }

    /// Checks the last solve, and that parents lead by tight steps to a start.
    fn check(&self, model: &Cost, start: impl Fn(Cell, f64) -> bool) {
        let reference = Reference::new(model);
        let times = reference.dijkstra();
        assert_same_bits(&self.solver, times.as_slice(), "kept");
        for (cell, &time) in times.indexed() {
            match self.solver.parent(cell) {
                Some(parent) => assert!(self.is_tight(&reference, &times, parent, cell)),
                None => assert!(time == NEVER || start(cell, time)),
            }
        }
    }
}

fn any_cost(rng: &mut Rng, kind: u8) -> f64 {
    match kind {
        _ if rng.u8(..5) == 0 => [f64::NAN, NEVER, -NEVER][rng.usize(..3)],
        0 => 1.0,
        1 => rng.u8(..3).into(),
        2 => 10_f64.powf(6.0 * rng.f64() - 3.0),
        _ => 1.0 + rng.f64(),
    }
}

/// Calls `turn` on many maps, several times on each, with an open cell. The map changes between.
fn play(seed: u64, mut turn: impl FnMut(&mut Rng, &mut Twins, Cell)) {
    let (rng, mut turns) = (&mut Rng::with_seed(seed), 0);
    at_every_width(|| {
        for shape in [(1, 1), (1, 40), (40, 1), (2, 3), (9, 7), (23, 31), (70, 45)].repeat(8) {
            let (kind, rules) = (rng.u8(..4), [rng.u8(..4) > 0, rng.bool(), rng.bool()]);
            let costs = Grid::from_fn(shape.0, shape.1, |_| any_cost(rng, kind));
            let solver = Solver::new(&costs).unwrap().diagonals(rules[0]);
            let solver = solver.squeeze(rules[1]).corner_cut(rules[2]);
            let mut twins = Twins { solver, costs, rules, until: NEVER };
            for _ in 0..4 {
                for _ in 0..rng.u8(..20) {
                    let kind = if rng.u8(..40) == 0 { rng.u8(..4) } else { kind };
                    let (cell, cost) = (any_cell(rng, shape), any_cost(rng, kind));
                    twins.costs[cell] = cost;
                    twins.solver.set(cell, cost).unwrap();
                }
                twins.until = if rng.u8(..4) == 0 { rng.i8(-9..30).into() } else { NEVER };
                twins.solver.set_until(twins.until).unwrap();
                let cell = any_cell(rng, shape);
                if twins.costs[cell].is_finite() {
                    turn(rng, &mut twins, cell);
                    turns += 1;
                }
            }
        }
    });
    assert!(turns > 300);
}

#[test]
fn sources_give_dijkstras_bits() {
    play(1, |rng, twins, open| {
        let shape = twins.costs.shape();
        let mut sources = vec![Source::new([any_cell(rng, shape), open, open])];
        let others = (0..rng.u8(..4)).map(|_| (any_cell(rng, shape), rng.i8(-9..9)));
        let others = others.filter(|&(cell, _)| twins.costs[cell].is_finite());
        sources.extend(others.map(|(cell, start)| Source::from(cell).starting_at(start.into())));
        twins.solver.solve(&sources).unwrap();
        let start =
            |cell, time| sources.iter().any(|it| it.cells().contains(&cell) && it.start() == time);
        twins.check(&twins.model().sources(sources.clone()), start);
    });
}

#[test]
fn start_values_give_dijkstras_bits() {
    play(2, |rng, twins, open| {
        twins.solver.solve(&[open.into()]).unwrap();
        let (flees, share) = (rng.bool(), rng.f64());
        let mut starts = twins.solver.arrivals().map(|&time| match flees {
            true => -1.2 * time,
            false if rng.f64() < share => rng.i8(-20..20).into(),
            false => f64::NAN,
        });
        starts[open] = -0.0;
        twins.solver.solve_from(&starts).unwrap();
        twins.check(&twins.model().start_values(starts.clone()), |cell, time| starts[cell] == time);
    });
}

#[test]
fn a_route_has_the_cost_of_a_full_solve_and_leaves_the_last_one() {
    play(3, |rng, twins, from| {
        let to = any_cell(rng, twins.costs.shape());
        twins.solver.solve(&[from.into()]).unwrap();
        let _ = twins.solver.route(to, from);
        let found =
            twins.solver.route(from, to).unwrap().map(|(cells, cost)| (cells.to_vec(), cost));
        let model = twins.model().sources([from]);
        twins.check(&model, |cell, _| cell == from);
        assert_eq!(found.as_ref().map_or(NEVER, |it| it.1), twins.solver.arrival(to));
        if let Some((cells, cost)) = found {
            assert_eq!((cells[0], cells[cells.len() - 1]), (from, to));
            let (reference, mut along) = (Reference::new(&model), twins.costs.map(|_| NEVER));
            cells.iter().for_each(|&cell| {
                along[cell] = twins.solver.routed.time(twins.solver.board.place(cell))
            });
            assert!(cells.windows(2).all(|it| twins.is_tight(&reference, &along, it[0], it[1])));
            assert_eq!((along[from], along[to]), (0.0, cost));
        }
    });
}

#[test]
fn a_route_looks_only_toward_its_goal() {
    let mut solver = Solver::new(Grid::filled(101, 101, 2)).unwrap();
    // A free cell would leave nothing to steer by, had it stayed.
    solver.set((0, 0), 0.0).unwrap();
    solver.route((9, 9), (9, 10)).unwrap();
    solver.set((0, 0), 2.0).unwrap();
    assert_eq!(solver.route((50, 50), (50, 100)).unwrap().unwrap().1, 100.0);
    let seen = (0..solver.board.costs.len()).filter(|&place| solver.routed.time(place) < NEVER);
    assert!(seen.count() < 500);
}

#[test]
fn mistakes_are_those_of_a_full_solve() {
    let costs = Grid::from_rows([[1.0, NEVER]]).unwrap();
    let mut solver = Solver::new(&costs).unwrap();
    let late = Source::from((0, 0)).starting_at(NEVER);
    for sources in
        [vec![], vec![(0, 1).into()], vec![(1, 0).into()], vec![Source::new([])], vec![late]]
    {
        let expected = Cost::new(&costs).sources(sources.clone()).solve().unwrap_err();
        assert_eq!(solver.solve(&sources), Err(expected));
    }
    for starts in [Grid::filled(2, 2, 0.0), Grid::from_rows([[NEVER, 0.0]]).unwrap()] {
        let expected = Cost::new(&costs).start_values(starts.clone()).solve().unwrap_err();
        assert_eq!(solver.solve_from(&starts), Err(expected));
    }
    assert_eq!(solver.set((0, 0), -1.0), Err(SolveError::Negative { cell: (0, 0), value: -1.0 }));
    assert!(Solver::new(Grid::filled(1, 1, -1)).is_err() && solver.set_until(f64::NAN).is_err());
    assert!(matches!(solver.route((0, 0), (0, 2)), Err(SolveError::TargetOffGrid { .. })));
}
