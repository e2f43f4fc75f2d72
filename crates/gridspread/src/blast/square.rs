//! What a cell of the board holds.

use fearless_simd::{prelude::*, u8x64};

use super::BlastError;
use crate::Grid;

/// What a cell holds. Its number is its code in a numeric grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Square {
    /// `E` or `.`.
    #[default]
    Empty = 0,
    /// `W` or `#`: stops every ray and never burns.
    Wall = 1,
    /// `C`: stops a walker until it burns.
    Crate = 2,
    /// `B`: a bomb with the scenario's own fuse and reach.
    Bomb = 3,
    /// `I`: a power-up or a coin.
    Item = 4,
}

impl Square {
    /// The square that a character stands for, in either case.
    pub fn from_symbol(symbol: char) -> Option<Self> {
        match symbol.to_ascii_uppercase() {
            'E' | '.' => Some(Self::Empty),
            'W' | '#' => Some(Self::Wall),
            'C' => Some(Self::Crate),
            'B' => Some(Self::Bomb),
            'I' => Some(Self::Item),
            _ => None,
        }
    }

    /// The square with this code.
    pub fn from_code(code: u8) -> Option<Self> {
        [Self::Empty, Self::Wall, Self::Crate, Self::Bomb, Self::Item].get(code as usize).copied()
    }

    /// Its capital letter.
    pub fn symbol(self) -> char {
        b"EWCBI"[self as usize] as char
    }

    /// Whether it is a wall or a crate.
    #[inline(always)]
    pub(super) fn is_solid(self) -> bool {
        matches!(self, Self::Wall | Self::Crate)
    }
}

/// Reads a board from rows of characters.
///
/// ```
/// use gridspread::blast::{Square, board};
/// assert_eq!(board(["B#", ".c"])?[(1, 1)], Square::Crate);
/// # Ok::<(), gridspread::blast::BlastError>(())
/// ```
pub fn board(rows: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Grid<Square>, BlastError> {
    let read_row = |row: usize, text: &str| -> Result<Vec<Square>, BlastError> {
        let read = |(col, symbol)| {
            Square::from_symbol(symbol).ok_or(BlastError::Symbol { cell: (row, col), symbol })
        };
        text.chars().enumerate().map(read).collect()
    };
    let rows = rows.into_iter().enumerate().map(|(row, text)| read_row(row, text.as_ref()));
    Ok(Grid::from_rows(rows.collect::<Result<Vec<_>, _>>()?)?)
}

/// Sixty-four squares in vector registers.
#[derive(Clone, Copy)]
pub(super) struct Packed<S: Simd>(u8x64<S>);

impl<S: Simd> Packed<S> {
    #[inline(always)]
    pub fn new(simd: S, squares: &[Square; 64]) -> Self {
        let mut codes = [0; 64];
        for (code, &square) in codes.iter_mut().zip(squares) {
            *code = square as u8;
        }
        Self(u8x64::from_slice(simd, &codes))
    }

    /// Fewer than 64 squares, followed by walls.
    #[inline(always)]
    pub fn padded(simd: S, squares: &[Square]) -> Self {
        let mut padded = [Square::Wall; 64];
        padded[..squares.len()].copy_from_slice(squares);
        Self::new(simd, &padded)
    }

    /// Bit `i` tells whether the `i`th square is `square`.
    #[inline(always)]
    pub fn find(self, square: Square) -> u64 {
        self.0.simd_eq(square as u8).to_bitmask()
    }

    /// Bit `i` tells whether the `i`th square is one of `squares`.
    #[inline(always)]
    pub fn find_any<const N: usize>(self, squares: [Square; N]) -> u64 {
        let mut found = self.0.simd_eq(squares[0] as u8);
        for &square in &squares[1..] {
            found |= self.0.simd_eq(square as u8);
        }
        found.to_bitmask()
    }
}
