//! Solves in 32 bits: the choice, and the surface as they read it.

use super::mode::{mode_of, with_mode};
use super::surface::Surface;
use crate::engine::{CellReader, Lookahead, Move, Patch};
use crate::{Cell, Number, Numbers};

/// The numbers that a solve adds up and stores its times in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// 64 bits.
    #[default]
    Double,
    /// 32 bits, in half the memory. A cost past 3.4e38 is never reached, and a step that is lost in
    /// rounding is an error.
    Single,
}

/// A surface with each of its numbers rounded to 32 bits.
pub(super) struct Rounded<'a>(pub &'a Surface<'a>);

impl CellReader<f32> for Rounded<'_> {
    fn shape(&self) -> (usize, usize) {
        self.0.shape()
    }

    fn wraps(&self) -> bool {
        self.0.wraps()
    }

    fn seam_half_length(&self) -> Option<f32> {
        self.0.seam_half_length().map(|half| half as f32)
    }

    fn read_values(&self, patch: &mut Patch<'_, f32>) {
        let values = &self.0.input.values;
        match values.numbers() {
            Numbers::F32(cells) if self.0.is_bare() => {
                let nodata =
                    values.nodata().and_then(<f32 as Number>::from_f64).unwrap_or(f32::NAN);
                let cost =
                    move |_, it: f32| if (it >= 0.0) & (it != nodata) { it } else { f32::INFINITY };
                patch.merge(cells, values.cols(), cost);
            }
            _ => patch.read_wider(&|wide| self.0.read_values(wide), |value| value as f32),
        }
    }

    fn look_ahead(&self, origin: Cell, ahead: &mut Lookahead) {
        self.0.look_ahead(origin, ahead);
    }

    fn has_heights(&self) -> bool {
        self.0.has_heights()
    }

    fn read_heights(&self, patch: &mut Patch<'_, f32>) {
        let has_modes = self.0.carries_modes;
        patch.read_wider(&|wide| self.0.read_heights(wide), move |height| {
            let rounded = height.clamp(f32::MIN.into(), f32::MAX.into()) as f32;
            if has_modes { with_mode(rounded, mode_of(height)) } else { rounded }
        });
    }

    fn lengths_vary(&self) -> bool {
        self.0.lengths_vary()
    }

    fn half_lengths(&self, upper_row: usize) -> [f32; Move::KINDS.len()] {
        self.0.half_lengths(upper_row).map(|half| half as f32)
    }
}
