//! The reusable solvers' promise. Cost's is here too, since a program has one allocator.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use gridspread::blast::{Bomb, Solver, Square};
use gridspread::{ArrivalField, Grid, cost};

use crate::random;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: both calls go to the system's allocator unchanged, and the counter allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `alloc` got the pointer from `System`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_warm_solver_does_not_allocate() {
    let mut rng = fastrand::Rng::with_seed(6);
    for shape in [(11, 11), (17, 17), (19, 19)] {
        let games = (0..100).map(|_| random::scenario(&mut rng, shape));
        let games: Vec<_> = games
            .map(|game| (random::cells(&game, |square| square == Square::Empty)[0], game))
            .collect();
        let mut solver = Solver::new();
        let mut allocations = || {
            let before = ALLOCATIONS.get();
            for (walker, game) in &games {
                solver.solve(game).unwrap().for_each_flame(|_, _| {});
                solver.escape(game, *walker).unwrap();
                solver.surviving_moves(game, *walker).unwrap();
                solver.can_lay_bomb(game, Bomb::new(*walker, 9, 2)).unwrap();
            }
            ALLOCATIONS.get() - before
        };
        assert!(allocations() > 0);
        assert_eq!(allocations(), 0);
    }
}

#[test]
fn a_kept_cost_solver_never_allocates() {
    let mut rng = fastrand::Rng::with_seed(7);
    let (player, monster, before) = ((0, 0), (79, 79), ALLOCATIONS.get());
    let mut solver = cost::Solver::new(Grid::filled(80, 80, 1)).unwrap().corner_cut(false);
    let (mut flee, built) = (Grid::filled(80, 80, 0.0), ALLOCATIONS.get());
    assert!(built > before);
    for _ in 0..50 {
        for _ in 0..100 {
            let cost = [0.0, 1.0, 1.0, 50.0, f64::INFINITY][rng.usize(..5)];
            solver.set((rng.usize(2..78), rng.usize(2..78)), cost).unwrap();
        }
        solver.solve(&[player.into()]).unwrap();
        let chase = solver.arrival(monster);
        assert_eq!(solver.route(player, monster).unwrap().unwrap().1, chase);
        for (row, out) in flee.as_mut_slice().chunks_mut(80).enumerate() {
            solver.read_arrivals((row, 0), out);
            out.iter_mut().for_each(|cost| *cost *= -1.2);
        }
        solver.solve_from(&flee).unwrap();
        assert!(solver.parent(player).is_some());
    }
    assert_eq!(ALLOCATIONS.get(), built);
}
