//! The colours of every view. Phases differ in lightness, or as blue does from orange, so that
//! they stay apart under every common kind of colour blindness.

use std::sync::LazyLock;

use crate::{Look, Symbol};

/// Red, green and blue.
pub type Rgb = [u8; 3];

pub const PAPER: Rgb = [255, 255, 255];
pub const INK: Rgb = [28, 32, 38];
pub const FAINT_INK: Rgb = [92, 99, 110];
pub const RULE: Rgb = [200, 204, 210];
pub const BARRIER: Rgb = [38, 42, 50];
pub const WAITING: Rgb = [86, 180, 233];
pub const HOT: Rgb = [255, 160, 30];
/// A cell that was spent a moment ago. It shows a front that burns too briefly to be seen.
pub const EMBER: Rgb = [217, 84, 20];
pub const SPENT: Rgb = [124, 104, 96];
/// The lightest shade of spent cells that are shaded by their cause.
pub const PALE_SPENT: Rgb = [208, 194, 184];
pub const ROUTE: Rgb = [214, 24, 74];
pub const WALKER: Rgb = [0, 84, 166];
pub const WARNING: Rgb = [160, 60, 0];
/// Cells that are out of harm's way.
pub const SAFE: Rgb = [196, 230, 214];
/// Cells that are reached, but too late to count.
pub const BEYOND: Rgb = [214, 212, 220];

/// For classes that have no order. They are light enough to draw routes and names on.
pub const KINDS: [Rgb; 8] = [
    [119, 170, 221],
    [238, 221, 136],
    [68, 187, 153],
    [238, 136, 102],
    [153, 221, 255],
    [187, 204, 51],
    [255, 170, 187],
    [170, 140, 200],
];

/// Open ground, from the lowest values to the highest.
pub const TONES: [Rgb; 6] = [
    [240, 240, 234],
    [233, 234, 226],
    [226, 228, 218],
    [218, 221, 209],
    [209, 213, 200],
    [199, 204, 190],
];

/// The number of colours in [`RAMP`].
pub const RAMP_STEPS: usize = 255;

/// Viridis from light (early) to dark (late), stopping short of the barriers' near black.
pub static RAMP: LazyLock<[Rgb; RAMP_STEPS]> = LazyLock::new(|| {
    let share = |step: usize| step as f64 / (RAMP_STEPS - 1) as f64;
    std::array::from_fn(|step| {
        colorous::VIRIDIS.eval_continuous(1.0 - 0.9 * share(step)).as_array()
    })
});

/// The shade of level ground, which leaves a colour as it is.
pub(crate) const LEVEL: u8 = 128;

/// The colour that stands for a look in a legend or a chart.
pub(crate) fn of_look(look: Look) -> Rgb {
    match look {
        Look::Waiting => WAITING,
        Look::Hot => HOT,
        Look::Spent => SPENT,
        Look::Arrival => RAMP[RAMP_STEPS / 2],
    }
}

pub(crate) fn of_piece(symbol: Symbol) -> Rgb {
    match symbol {
        Symbol::Disc => [150, 20, 50],
        Symbol::Square => [200, 164, 112],
        Symbol::Diamond => [0, 114, 178],
        Symbol::Triangle => FAINT_INK,
    }
}

#[inline]
pub(crate) fn shaded(colour: Rgb, shade: u8) -> Rgb {
    colour.map(|part| (u32::from(part) * u32::from(shade) / u32::from(LEVEL)).min(255) as u8)
}

fn luma([red, green, blue]: Rgb) -> u32 {
    (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1000
}

/// Dark or light, whichever reads better on `colour`.
pub(crate) fn ink_on(colour: Rgb) -> Rgb {
    if luma(colour) > 135 { INK } else { PAPER }
}

/// Dark, unless a dark line would be lost on `colour`.
pub(crate) fn line_on(colour: Rgb) -> Rgb {
    if luma(colour) > 80 { INK } else { PAPER }
}

/// `colour` moved toward `other` by `share`.
pub(crate) fn mixed(colour: Rgb, other: Rgb, share: f32) -> Rgb {
    std::array::from_fn(|part| {
        (f32::from(colour[part]) * (1.0 - share) + f32::from(other[part]) * share).round() as u8
    })
}

/// The square of the distance between two colours.
pub(crate) fn distance(one: Rgb, other: Rgb) -> u32 {
    one.iter().zip(other).map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
}
