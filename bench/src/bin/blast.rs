//! Times the blast model for bench/suites/blast.py.
//!
//! - `puzzle METHOD SIDE BOMBS WALLS`: one cold solve. The last two are shares of the cells.
//! - `games SIDE`: the timeline of one game board, against the tick-by-tick reference.
//! - `chain SIDE REACH`: one cold solve of a bomb on every 16th cell, all in one chain.

use std::hint::black_box;

use fastrand::Rng;
use gridspread::blast::reference::Stepper;
use gridspread::blast::{Blast, Bomb, Method, Rules, Solver, Square};
use gridspread::{Grid, Timeline};
use gridspread_bench::{best_of, timed};
use serde_json::{Value, json};

const GAMES: usize = 1000;

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let number = |at: usize| words[at].parse::<f64>().expect("a number");
    let mut rng = Rng::with_seed(1);
    let report = match words[0].as_str() {
        "puzzle" => puzzle(&mut rng, &words[1], number(2) as usize, number(3), number(4)),
        "games" => games(&mut rng, number(1) as usize),
        "chain" => chain(&mut rng, number(1) as usize, number(2) as u32),
        other => panic!("no workload is called {other}"),
    };
    println!("{report}");
}

fn puzzle(rng: &mut Rng, method: &str, side: usize, bombs: f64, walls: f64) -> Value {
    let (_, method) = Method::NAMED.iter().find(|(name, _)| *name == method).expect("a method");
    let mut board = Grid::from_fn(side, side, |_| {
        let draw = rng.f64();
        [Square::Empty, Square::Wall, Square::Bomb]
            [usize::from(draw < bombs + walls) + usize::from(draw < bombs)]
    });
    board[(side / 2, side / 2)] = Square::Bomb;
    let (safe, seconds) = timed(|| method.solve(&board));
    json!({"solve_seconds": seconds, "safe": safe.count()})
}

/// 15% walls, 14% crates, and 1 to 14 bombs with fuses of 1 to 9 and reaches of 1 to 5.
fn game(rng: &mut Rng, side: usize) -> Blast {
    let board = Grid::from_fn(side, side, |_| match rng.u8(..100) {
        0..15 => Square::Wall,
        15..29 => Square::Crate,
        _ => Square::Empty,
    });
    let empty = board.indexed().filter(|&(_, &square)| square == Square::Empty);
    let mut cells: Vec<_> = empty.map(|(cell, _)| cell).collect();
    rng.shuffle(&mut cells);
    cells.truncate(rng.usize(1..=14));
    let bombs = cells.into_iter().map(|cell| Bomb::new(cell, rng.u32(1..=9), rng.u32(1..=5)));
    bombs.fold(Blast::new(board).rules(Rules::POMMERMAN), Blast::bomb)
}

fn games(rng: &mut Rng, side: usize) -> Value {
    let games: Vec<_> = (0..GAMES).map(|_| game(rng, side)).collect();
    let (mut solver, mut reference) = (Solver::new(), Stepper::default());
    let agree = games.iter().all(|game| {
        reference.solve(game);
        let timeline = solver.solve(game).expect("a valid game");
        timeline.detonations() == reference.detonations
            && reference.burns.iter().all(|burn| {
                let mut spells =
                    timeline.spells(((burn.index / side) as i64, (burn.index % side) as i64));
                spells.any(|spell| {
                    (spell.start, spell.end) == (burn.start.into(), Some(burn.end.into()))
                })
            })
    });
    let each = |least: &mut f64, work: &mut dyn FnMut(&Blast)| {
        let seconds = best_of(2, 2, || games.iter().for_each(&mut *work));
        *least = least.min(seconds / GAMES as f64);
    };
    // The three take turns, so that a busy spell hits all alike.
    let [mut timeline, mut stepped, mut moves] = [f64::INFINITY; 3];
    for _ in 0..25 {
        each(&mut timeline, &mut |game| _ = black_box(solver.solve(game)));
        each(&mut stepped, &mut |game| black_box(&mut reference).solve(game));
        each(&mut moves, &mut |game| {
            _ = black_box(solver.surviving_moves(game, game.bombs[0].cell))
        });
    }
    json!({"agree": agree, "timeline": timeline, "reference": stepped, "moves": moves})
}

fn chain(rng: &mut Rng, side: usize, reach: u32) -> Value {
    let mut blast = Blast::new(Grid::filled(side, side, Square::Empty));
    for row in (0..side).step_by(4) {
        let cols = (0..side).step_by(4);
        blast.bombs.extend(cols.map(|col| Bomb::new((row, col), rng.u32(2..1000), reach)));
    }
    rng.shuffle(&mut blast.bombs);
    blast.bombs[0].fuse = 1;
    let (timeline, seconds) = timed(|| blast.solve().expect("a valid scenario"));
    let (bombs, hit) = (blast.bombs.len(), timeline.counts(1)[1] as u64);
    json!({"solve_seconds": seconds, "bombs": bombs, "hit": hit, "end": timeline.end()})
}
