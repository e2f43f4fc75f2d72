//! A bot that clears a Pommerman board of crates without blowing itself up.
//!
//! One `Solver` and one `Blast` serve the whole game: the solver answers the bot's questions, and
//! also moves the game on by a tick. Run it with `cargo run --example blast_bot`.

use gridspread::blast::{self, Blast, BlastError, Bomb, Flame, Move, Rules, Solver, Square};
use gridspread::{Cell, Timeline};

const BOARD: [&str; 7] =
    ["EECECEC", "EWCWEWE", "CCECCEC", "EWCWEWC", "CEECECE", "CWEWCWE", "ECCECEC"];
const FUSE: u32 = 9;
const REACH: u32 = 2;

fn main() -> Result<(), BlastError> {
    let mut game = Blast::new(blast::board(BOARD)?).rules(Rules::POMMERMAN);
    let (mut solver, mut rng) = (Solver::new(), fastrand::Rng::with_seed(1));
    let (mut bot, mut ticks, mut bombs) = ((0, 0), 0, 0);
    while game.board.as_slice().contains(&Square::Crate) {
        let bomb = Bomb::new(bot, FUSE, REACH);
        if is_beside_a_crate(&game, bot) && solver.can_lay_bomb(&game, bomb)? {
            game.bombs.push(bomb);
            bombs += 1;
        } else {
            let moves = solver.surviving_moves(&game, bot)?;
            let choice =
                moves.iter().max_by_key(|_| rng.u32(..)).expect("it always leaves a way out");
            bot = choice.apply(bot, game.board.shape()).expect("surviving moves stay on the board");
        }
        advance(&mut game, &mut solver)?;
        assert!(game.flames.iter().all(|flame| flame.cell != bot), "the bot is in flames");
        ticks += 1;
    }
    println!("Cleared every crate in {ticks} ticks with {bombs} bombs, and lived.");
    Ok(())
}

fn is_beside_a_crate(game: &Blast, bot: Cell) -> bool {
    let mut around = Move::ALL.into_iter().filter_map(|step| step.apply(bot, game.board.shape()));
    around.any(|cell| game.board[cell] == Square::Crate)
}

/// Makes tick 1 the new tick 0. A real bot would read this from its game instead.
fn advance(game: &mut Blast, solver: &mut Solver) -> Result<(), BlastError> {
    game.until = Some(1);
    let timeline = solver.solve(game)?;
    game.until = None;
    game.flames.clear();
    for ((row, col), _) in timeline.board().indexed() {
        let spell = timeline.spells((row as i64, col as i64)).find(|spell| spell.covers(1));
        if let Some(end) = spell.and_then(|spell| spell.end) {
            game.flames.push(Flame::new((row, col), end as u32 - 1));
            game.board[(row, col)] = Square::Empty;
        }
    }
    let mut detonations = timeline.detonations().iter();
    game.bombs.retain(|_| detonations.next() == Some(&None));
    game.bombs.iter_mut().for_each(|bomb| bomb.fuse -= 1);
    Ok(())
}
