//! Seeded scenarios.

use fastrand::Rng;
use gridspread::blast::{Blast, Bomb, Flame, Items, NO_LIMIT, Order, Rules, Square};
use gridspread::{Cell, Grid};

/// A game's rules, or any mix of the parameters.
fn rules(rng: &mut Rng) -> Rules {
    let mut rules = Rules::NAMED[rng.usize(..Rules::NAMED.len())].1;
    if rng.bool() {
        rules.flame_ticks = rng.u32(1..5);
        (rules.crates_stop, rules.bombs_stop, rules.chains) = (rng.bool(), rng.bool(), rng.bool());
        rules.items = [Items::Pass, Items::Stop, Items::Survive][rng.usize(..3)];
        rules.order = [Order::MoveFirst, Order::BlastFirst][rng.usize(..2)];
    }
    rules
}

pub fn reach(rng: &mut Rng) -> u32 {
    [0, 1, 1, 2, 2, 3, 5, 70, NO_LIMIT][rng.usize(..9)]
}

pub fn cells(blast: &Blast, keep: impl Fn(Square) -> bool) -> Vec<Cell> {
    blast.board.indexed().filter(|&(_, &square)| keep(square)).map(|(cell, _)| cell).collect()
}

pub fn scenario(rng: &mut Rng, (rows, cols): (usize, usize)) -> Blast {
    let clutter = [0.0, 0.02, 0.2, 0.5][rng.usize(..4)];
    let pieces =
        [Square::Wall, Square::Wall, Square::Crate, Square::Crate, Square::Item, Square::Bomb];
    let kinds = rng.usize(5..=6);
    let board = Grid::from_fn(rows, cols, |_| {
        if rng.f64() < clutter { pieces[rng.usize(..kinds)] } else { Square::Empty }
    });
    let mut blast = Blast::new(board).rules(rules(rng));
    (blast.fuse, blast.reach) = (rng.u32(..12), reach(rng));

    let share = [0.02, 0.1, 0.3, 1.0][rng.usize(..4)];
    for cell in cells(&blast, |square| matches!(square, Square::Empty | Square::Item)) {
        if rng.f64() < share {
            blast.bombs.push(Bomb::new(cell, rng.u32(..12), reach(rng)));
        }
    }
    rng.shuffle(&mut blast.bombs);
    let open = cells(&blast, |square| square != Square::Wall);
    for _ in 0..rng.usize(..4) {
        blast.flames.extend(rng.choice(&open).map(|&cell| Flame::new(cell, rng.u32(1..6))));
        blast.blocked.extend(rng.choice(&open));
    }
    blast
}
