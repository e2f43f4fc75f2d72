//! Numbers from a binary geometry, which is never trusted to be as long as it says.

use gridspread_geo::Point;

/// The cause of a fault in one geometry.
pub(super) type Result<T> = std::result::Result<T, String>;

const CUT_SHORT: &str = "its geometry is cut short or damaged";

/// What is left to read.
pub(super) struct Bytes<'a> {
    rest: &'a [u8],
    pub(super) is_big_endian: bool,
}

impl<'a> Bytes<'a> {
    pub(super) fn little_endian(rest: &'a [u8]) -> Self {
        Self { rest, is_big_endian: false }
    }

    pub(super) fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..count).ok_or_else(|| CUT_SHORT.into())
    }

    /// Refuses bytes that are left, as they are when a count is too small.
    pub(super) fn finish(self) -> Result<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(CUT_SHORT.into()) }
    }

    /// The bytes of a number, the lowest first.
    fn number<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        bytes.copy_from_slice(self.take(N)?);
        if self.is_big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }

    pub(super) fn u32(&mut self) -> Result<u32> {
        self.number().map(u32::from_le_bytes)
    }

    /// An x and a y, with `extra` more coordinates that are not used.
    pub(super) fn point(&mut self, extra: usize) -> Result<Point> {
        let point = (f64::from_le_bytes(self.number()?), f64::from_le_bytes(self.number()?));
        self.take(8 * extra).map(|_| point)
    }

    pub(super) fn points(&mut self, count: u32, extra: usize) -> Result<Vec<Point>> {
        if count as usize > self.rest.len() / 16 {
            return Err(CUT_SHORT.into());
        }
        let mut points = Vec::with_capacity(count as usize);
        for _ in 0..count {
            points.push(self.point(extra)?);
        }
        Ok(points)
    }
}
