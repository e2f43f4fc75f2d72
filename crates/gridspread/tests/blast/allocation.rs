//! The reusable solver's promise.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use gridspread::blast::{Bomb, Solver, Square};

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
