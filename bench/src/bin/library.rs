//! Times the Rust library on what bench/suites/python.py gives the package, as raw cells.
//!
//! - `fire FILE ROW COL` and `cost FILE ROW COL`: a square of bytes, or of `f32`, on one thread.
//! - `boards FILE`: the codes of 11×11 boards, then their fuses, then their reaches, as bytes.

use gridspread::blast::{Blast, Bomb, Rules, Solver, Square};
use gridspread::cost::Cost;
use gridspread::fire::Fire;
use gridspread::{ArrivalField, Cell, Grid};
use gridspread_bench::best_of;
use serde_json::{Value, json};

const ROUNDS: usize = 5;
const SIDE: usize = 11;

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let bytes = std::fs::read(&words[1]).expect("a file of cells");
    let source = || (words[2].parse().expect("a row"), words[3].parse().expect("a column"));
    let report = match words[0].as_str() {
        "fire" => fire(&square(bytes), source()),
        "cost" => {
            let costs = bytes.as_chunks().0.iter().map(|&cell| f32::from_ne_bytes(cell));
            cost(&square(costs.collect()), source())
        }
        "boards" => boards(&bytes),
        other => panic!("no workload is called {other}"),
    };
    println!("{report}");
}

fn square<T>(cells: Vec<T>) -> Grid<T> {
    let side = cells.len().isqrt();
    Grid::new(side, side, cells).expect("a square")
}

/// Whole minutes are stored as integers, so an array of `f64` takes a copy in either language.
fn fire(field: &Grid<u8>, source: Cell) -> Value {
    let solve = || Fire::new(field).sources([source]).threads(1).solve().expect("digits burn");
    let (alone, widened) = (best_of(ROUNDS, 1, solve), best_of(ROUNDS, 1, || solve().arrivals()));
    json!({"solve": alone, "arrival": widened})
}

fn cost(costs: &Grid<f32>, source: Cell) -> Value {
    let solve = || Cost::new(costs).sources([source]).threads(1).solve().expect("valid costs");
    json!({"arrival": best_of(ROUNDS, 1, solve)})
}

/// The loop starts from boards that are already built, and fills the arrays that a batch gives.
/// The bare loop keeps nothing.
fn boards(bytes: &[u8]) -> Value {
    let layer =
        |index: usize| bytes[index * bytes.len() / 3..][..bytes.len() / 3].chunks(SIDE * SIDE);
    let games: Vec<_> =
        layer(0).zip(layer(1)).zip(layer(2)).map(|((c, f), r)| game(c, f, r)).collect();
    let (mut solver, mut safe) = (Solver::new(), 0);
    let seconds = best_of(ROUNDS, 1, || {
        let cells = games.len() * SIDE * SIDE;
        let (mut first_hits, mut masks) = (vec![u32::MAX; cells], vec![0_u32; cells]);
        let outputs = first_hits.chunks_mut(SIDE * SIDE).zip(masks.chunks_mut(SIDE * SIDE));
        safe = 0;
        for (game, (hits, masks)) in games.iter().zip(outputs) {
            solver.solve(game).expect("a valid game").for_each_flame(|cell, ticks| {
                hits[cell] = hits[cell].min(ticks.start);
                masks[cell] |= (1 << ticks.end) - (1 << ticks.start);
            });
            let is_safe = |(&square, &hit): (&Square, &u32)| {
                u32::from((square == Square::Empty) & (hit == u32::MAX))
            };
            safe += game.board.as_slice().iter().zip(&*hits).map(is_safe).sum::<u32>();
        }
        (first_hits, masks)
    });
    let bare =
        best_of(ROUNDS, 1, || games.iter().filter(|game| solver.solve(game).is_ok()).count());
    json!({"seconds": seconds, "bare": bare, "safe": safe})
}

fn game(codes: &[u8], fuses: &[u8], reaches: &[u8]) -> Blast {
    let square =
        |&code| Square::from_code(code).filter(|&it| it != Square::Bomb).unwrap_or_default();
    let board = Grid::new(SIDE, SIDE, codes.iter().map(square).collect()).expect("a whole board");
    let bomb = |at: usize| Bomb::new((at / SIDE, at % SIDE), fuses[at].into(), reaches[at].into());
    let bombs = (0..codes.len()).filter(|&at| fuses[at] > 0).map(bomb);
    bombs.fold(Blast::new(board).rules(Rules::POMMERMAN), Blast::bomb)
}
