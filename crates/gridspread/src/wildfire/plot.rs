//! One cell of a landscape, and the rounding that packs it.

use crate::vector::nearest_u16;

/// The fuel of a cell with no data.
pub(super) const NO_DATA: u16 = 0;

/// One cell, packed into 16 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Plot {
    /// The rise of the ground for each metre towards grid (east, north).
    pub gradient: (f32, f32),
    /// An index into the landscape's fuel models.
    pub fuel: u16,
    /// In hundredths of a percent.
    pub cover: u16,
    pub height_cm: u16,
    pub base_height_cm: u16,
}

impl Plot {
    /// Its bits: those of the gradient, and those of the rest.
    #[inline(always)]
    pub fn words(&self) -> [u64; 2] {
        let [east, north] =
            [self.gradient.0, self.gradient.1].map(|rise| u64::from(rise.to_bits()));
        let fields = [self.base_height_cm, self.height_cm, self.cover, self.fuel];
        [
            north << 32 | east,
            fields.into_iter().fold(0, |word, field| word << 16 | u64::from(field)),
        ]
    }
}

#[inline(always)]
pub(super) fn whole_u16(value: f64) -> Option<u16> {
    Some(nearest_u16(value)).filter(|&whole| f64::from(whole) == value)
}

/// Rounds a percentage or a length in metres to the hundredths that a [`Plot`] holds. NaN is 0.
#[inline(always)]
pub(super) fn hundredths(value: f64) -> u16 {
    nearest_u16(if value > 0.0 { value * 100.0 } else { 0.0 })
}
