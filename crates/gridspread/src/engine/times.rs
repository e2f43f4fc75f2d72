//! Final arrival times, as they are stored.

use super::lane::Stamp;

/// A time for each cell, in reading order.
#[derive(Debug)]
pub enum Times {
    Whole(Vec<u32>),
    Single(Vec<f32>),
    Real(Vec<f64>),
}

/// Evaluates `$body` with `$stamps` bound to the times in their own type.
macro_rules! with_stamps {
    ($times:expr, $stamps:ident => $body:expr) => {
        match $times {
            Times::Whole($stamps) => $body,
            Times::Single($stamps) => $body,
            Times::Real($stamps) => $body,
        }
    };
}
pub(super) use with_stamps;

impl Times {
    #[inline]
    pub(super) fn get(&self, index: usize) -> f64 {
        with_stamps!(self, times => times[index].to_time())
    }
}

/// A whole number that orders as the time does.
#[inline(always)]
pub fn rank(time: f64) -> i64 {
    reflect(time.to_bits() as i64)
}

/// The time that has this [`rank`].
#[inline(always)]
pub fn ranked(rank: i64) -> f64 {
    f64::from_bits(reflect(rank) as u64)
}

/// Reverses the order of the negative numbers. It is its own inverse.
#[inline(always)]
fn reflect(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}
