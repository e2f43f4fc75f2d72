//! Arrays of numbers, packed for the page. `data.js` unpacks them.

use std::io::{self, Write};

use base64::Engine;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;

/// Little-endian numbers, split into a plane a byte, each byte less the one before it, deflated,
/// in Base64. Neighbouring cells mostly differ in their low bytes alone.
#[derive(Serialize)]
pub(super) struct Column {
    length: usize,
    /// The bytes of a number.
    width: usize,
    packed: String,
}

impl Column {
    pub fn new<const WIDTH: usize>(
        numbers: impl IntoIterator<Item = [u8; WIDTH]>,
    ) -> io::Result<Self> {
        let numbers: Vec<_> = numbers.into_iter().collect();
        Self::pack(numbers.as_flattened(), WIDTH)
    }

    fn pack(bytes: &[u8], width: usize) -> io::Result<Self> {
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
        Ok(Self { length: bytes.len() / width, width, packed })
    }

    /// The bytes that the column adds to the page.
    pub fn size(&self) -> usize {
        self.packed.len()
    }
}
