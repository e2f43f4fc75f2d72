//! Arrays of numbers, and the two forms in which they reach the viewer. `load.js` reads both.

use std::io::{self, Write};

use base64::Engine;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;
use serde_json::{Map, Value, json};

/// Little-endian numbers.
pub(super) struct Column {
    bytes: Vec<u8>,
    /// The bytes of a number.
    width: usize,
    /// Whether they are `f64`, of which a page needs only the digits that it shows.
    is_real: bool,
}

/// A column split into a plane a byte, each byte less the one before it, deflated, in Base64.
/// Neighbouring cells mostly differ in their low bytes alone.
#[derive(Serialize)]
pub(super) struct Packed {
    length: usize,
    width: usize,
    pub packed: String,
}

impl Column {
    pub fn new<const WIDTH: usize>(numbers: impl IntoIterator<Item = [u8; WIDTH]>) -> Self {
        Self { bytes: Vec::from_iter(numbers).into_flattened(), width: WIDTH, is_real: false }
    }

    pub fn of_reals(numbers: impl IntoIterator<Item = f64>) -> Self {
        Self { is_real: true, ..Self::new(numbers.into_iter().map(f64::to_le_bytes)) }
    }

    pub fn pack(mut self) -> io::Result<Packed> {
        if self.is_real {
            for bytes in self.bytes.as_chunks_mut().0 {
                *bytes = shortened(f64::from_le_bytes(*bytes)).to_le_bytes();
            }
        }
        let Self { bytes, width, .. } = self;
        let mut deflater = ZlibEncoder::new(Vec::new(), Compression::new(3));
        let (mut plane, mut before) = (Vec::new(), 0);
        for first in 0..width {
            plane.clear();
            for &byte in bytes.iter().skip(first).step_by(width) {
                plane.push(byte.wrapping_sub(before));
                before = byte;
            }
            deflater.write_all(&plane)?;
        }
        let packed = base64::engine::general_purpose::STANDARD.encode(deflater.finish()?);
        Ok(Packed { length: bytes.len() / width, width, packed })
    }
}

/// The length of a JSON head as a `u32`, the head, and then the columns, each on a multiple of 8.
/// The head has the facts, and each column's start and length in the bytes that follow it.
pub(super) fn raw(facts: Value, columns: &[(&str, Column)]) -> Vec<u8> {
    let (mut spans, mut end) = (Map::new(), 0);
    for (name, column) in columns {
        spans.insert(name.to_string(), json!([end, column.bytes.len()]));
        end += column.bytes.len().next_multiple_of(8);
    }
    let head = Value::from_iter([("facts", facts), ("columns", spans.into())]).to_string();
    let length = (4 + head.len()).next_multiple_of(8) - 4;
    let mut bytes = Vec::with_capacity(4 + length + end);
    bytes.extend((length as u32).to_le_bytes());
    bytes.extend(head.as_bytes());
    bytes.resize(4 + length, b' ');
    for (_, column) in columns {
        bytes.extend(&column.bytes);
        bytes.resize(bytes.len().next_multiple_of(8), 0);
    }
    bytes
}

/// A number that shows the same digits as `value`, and whose low bits are zero if it is a fraction.
/// The digits are rounded first, since dropping bits could carry a number over a half.
fn shortened(value: f64) -> f64 {
    const DROPPED: u64 = (1 << 29) - 1;
    if value.abs() >= 1e5 {
        return value.round_ties_even();
    }
    if value.fract() == 0.0 || value.is_nan() || value.abs() < 1e-300 {
        return value;
    }
    let scale = 10_f64.powi(5 - value.abs().log10().floor() as i32);
    let scaled = value * scale;
    // Only the decimal expansion can settle a near tie.
    let rounded = if (scaled.abs().fract() - 0.5).abs() > 1e-6 {
        scaled.round() / scale
    } else {
        format!("{value:.5e}").parse().unwrap_or(value)
    };
    f64::from_bits((rounded.to_bits() + DROPPED / 2) & !DROPPED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortened_number_keeps_its_six_digits() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let tie = f64::from(random.u32(100_000..1_000_000)) + 0.5;
            let near = tie + (random.f64() - 0.5) * 10_f64.powi(random.i32(-12..1));
            for value in [tie, near, -near].map(|it| it * 10_f64.powi(random.i32(-20..1))) {
                assert_eq!(format!("{:.5e}", shortened(value)), format!("{value:.5e}"));
            }
        }
        assert_eq!([1_234_567.8, 3e17, 0.0].map(shortened), [1_234_568.0, 3e17, 0.0]);
        assert_eq!(format!("{:.5e}", shortened(1.234_567e-310)), "1.23457e-310");
    }
}
