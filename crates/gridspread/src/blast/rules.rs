//! The one rule of timed blasts, and its values in four games.

use super::Square;

/// What a ray does to an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Items {
    /// The item burns, and the ray goes on.
    Pass,
    /// The item burns, and the ray ends there.
    Stop,
    /// The item does not burn, and the ray goes on.
    Survive,
}

/// What comes first in a tick. Tick 0 is the present, so a walker's first move is in tick 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// A walker moves, and dies if its new cell is in flames in that tick.
    MoveFirst,
    /// A walker dies if its cell is in flames in that tick, and otherwise moves.
    BlastFirst,
}

/// How rays, flames and walkers behave. Start from a game, and change any field.
///
/// ```
/// let mut rules = gridspread::blast::Rules::POMMERMAN;
/// rules.flame_ticks = 2;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// How many ticks a flame lasts.
    pub flame_ticks: u32,
    /// Whether a ray ends at the crate that it burns.
    pub crates_stop: bool,
    /// Whether a ray ends at another bomb.
    pub bombs_stop: bool,
    /// What a ray does to an item.
    pub items: Items,
    /// Whether a bomb in flames goes off in that tick, and not at its own fuse.
    pub chains: bool,
    /// What comes first in a tick.
    pub order: Order,
    /// Whether a walker that lays a bomb must wait on it in tick 1.
    pub laying_takes_a_turn: bool,
}

impl Rules {
    /// The default: flames last one tick, crates stop rays, and bombs set one another off.
    pub const CLASSIC: Self = Self {
        flame_ticks: 1,
        crates_stop: true,
        bombs_stop: false,
        items: Items::Pass,
        chains: true,
        order: Order::MoveFirst,
        laying_takes_a_turn: false,
    };

    /// Pommerman. Reach is the game's blast strength less 1, and the fuse is the bomb's life.
    pub const POMMERMAN: Self = Self { flame_ticks: 3, laying_takes_a_turn: true, ..Self::CLASSIC };

    /// CodinGame's Hypersonic. Reach is the game's range less 1.
    pub const HYPERSONIC: Self =
        Self { bombs_stop: true, items: Items::Stop, order: Order::BlastFirst, ..Self::CLASSIC };

    /// The bomberman_rl environment. The fuse is the timer that the game shows, plus 1.
    pub const BOMBERMAN_RL: Self = Self {
        flame_ticks: 2,
        crates_stop: false,
        items: Items::Survive,
        chains: false,
        laying_takes_a_turn: true,
        ..Self::CLASSIC
    };

    /// Each game's name and rules.
    pub const NAMED: &[(&str, Self)] = &[
        ("classic", Self::CLASSIC),
        ("pommerman", Self::POMMERMAN),
        ("hypersonic", Self::HYPERSONIC),
        ("bomberman-rl", Self::BOMBERMAN_RL),
    ];

    /// Whether a ray goes no further than `square`.
    #[inline]
    pub(super) fn stops(&self, square: Square) -> bool {
        match square {
            Square::Empty => false,
            Square::Wall => true,
            Square::Crate => self.crates_stop,
            Square::Bomb => self.bombs_stop,
            Square::Item => self.items == Items::Stop,
        }
    }

    /// What is left of `square` after flames. A bomb goes by its detonation instead.
    #[inline]
    pub(super) fn burn(&self, square: Square) -> Square {
        match square {
            Square::Crate => Square::Empty,
            Square::Item if self.items != Items::Survive => Square::Empty,
            other => other,
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::CLASSIC
    }
}
