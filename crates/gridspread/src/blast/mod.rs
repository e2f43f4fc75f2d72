//! Bombs that send rays along rows and columns.
//!
//! - [`Method::solve`] answers the puzzle: every bomb goes off at once, and which cells are safe?
//! - [`Blast::solve`] plays fuses, chains, crates and lingering flames under a game's [`Rules`],
//!   and its [`BlastTimeline`] finds a walker's way out.
//! - [`Blast::placements`] scores every place for one more bomb.
//! - [`Solver`] does the timed work again and again without allocating.
//!
//! ```
//! use gridspread::blast::{self, Blast, Bomb, Method, Rules};
//!
//! let puzzle = blast::board(["EEWEE", "EBEEE", "WEWEW", "EEEBE", "EWEEE"])?;
//! assert_eq!(Method::Bits.solve(&puzzle).count(), 5);
//!
//! let game = Blast::new(blast::board(["EEE"])?).rules(Rules::POMMERMAN);
//! let timeline = game.bomb(Bomb::new((0, 0), 9, 1)).solve()?;
//! assert_eq!(timeline.first_hit((0, 1)), Some(9));
//! assert_eq!(timeline.escape((0, 0))?.map(|route| route.end()), Some((0, 2)));
//! # Ok::<(), blast::BlastError>(())
//! ```

mod cell_set;
mod error;
mod escape;
mod large;
mod methods;
mod placements;
#[doc(hidden)]
pub mod reference;
mod rules;
mod scenario;
mod skip_set;
mod small;
mod solver;
mod square;
mod timeline;
mod walker;

pub use error::BlastError;
pub use methods::{Method, SafeCells};
pub use placements::{Damage, Placements};
pub use rules::{Items, Order, Rules};
pub use scenario::{Blast, Bomb, Flame};
pub use solver::Solver;
pub use square::{Square, board};
pub use timeline::{BlastTimeline, Detonation, Trigger};
pub use walker::{Escape, Move, Moves};

/// The longest fuse, and the longest that a flame may last, in ticks.
pub const MAX_TICKS: u32 = 1_000_000_000;

/// The reach of a bomb that only the board limits.
pub const NO_LIMIT: u32 = u32::MAX;
