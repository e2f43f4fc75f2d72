//! The shapes in a `.shp`, as ESRI's technical description of 1998 lays them out.

use std::io::{BufReader, Read};

use gridspread_geo::{Point, Shape, is_clockwise};

use crate::vector::bytes::{self, Bytes};
use crate::vector::geometry::tidy;
use crate::{Error, File, Result};

const HEADER: u64 = 100;
/// A record's number and length, and likewise an entry of the index.
const RECORD_HEADER: u64 = 8;
const BOUNDS: usize = 32;

/// A `.shp` or a `.shx`, which start alike.
struct Stream {
    reader: BufReader<File>,
    at: u64,
    end: u64,
}

impl Stream {
    fn open(file: File) -> Result<Self> {
        let claimed = file.head().get(24..28).map_or(0, words).max(HEADER);
        if claimed > file.size() {
            let message =
                format!("the file is cut short: it has {} of its {claimed} bytes", file.size());
            return Err(Error::invalid(file.name(), message));
        }
        Ok(Self { reader: BufReader::with_capacity(1 << 16, file), at: 0, end: claimed })
    }

    fn name(&self) -> &str {
        self.reader.get_ref().name()
    }

    /// Where the next record starts, unless the last has been read.
    fn next_start(&self) -> Option<u64> {
        Some(self.at.max(HEADER)).filter(|&start| start < self.end)
    }

    /// Fills `buffer` with the bytes from `start` on.
    fn read(&mut self, start: u64, length: u64, buffer: &mut Vec<u8>) -> Result<()> {
        if start + length > self.reader.get_ref().size() {
            let message = format!(
                "the file is cut short or damaged: the record at byte {start} runs past its end"
            );
            return Err(Error::invalid(self.name(), message));
        }
        buffer.resize(length as usize, 0);
        let moved = self.reader.seek_relative(start as i64 - self.at as i64);
        self.at = start + length;
        moved
            .and_then(|()| self.reader.read_exact(buffer))
            .map_err(|why| Error::os(self.name(), why))
    }
}

/// The bytes in a length or an offset, which is a big-endian count of 16-bit words.
fn words(bytes: &[u8]) -> u64 {
    2 * bytes.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

pub(super) struct Shp {
    shapes: Stream,
    /// After an edit, only the index tells the shapes from what they left behind.
    index: Option<Stream>,
    buffer: Vec<u8>,
    count: u64,
    /// The bytes that have been read as shapes. An index must not give the same ones again.
    used: u64,
}

impl Shp {
    pub(super) fn open(file: File, index: Option<File>) -> Result<Self> {
        let (shapes, index) = (Stream::open(file)?, index.map(Stream::open).transpose()?);
        Ok(Self { shapes, index, buffer: Vec::new(), count: 0, used: 0 })
    }

    pub(super) fn next(&mut self) -> Result<Option<Shape>> {
        let Some(start) = self.next_start()? else { return Ok(None) };
        self.shapes.read(start, RECORD_HEADER, &mut self.buffer)?;
        let length = words(&self.buffer[4..]);
        self.shapes.read(start + RECORD_HEADER, length, &mut self.buffer)?;
        (self.count, self.used) = (self.count + 1, self.used + length);
        let shape = if start < HEADER || self.used > self.shapes.reader.get_ref().size() {
            Err("the .shx does not belong to this file, or is damaged".into())
        } else {
            parse(Bytes::little_endian(&self.buffer))
        };
        let at_fault =
            |why| Error::invalid(self.shapes.name(), format!("feature {}: {why}", self.count));
        shape.map(Some).map_err(at_fault)
    }

    fn next_start(&mut self) -> Result<Option<u64>> {
        let Some(index) = &mut self.index else { return Ok(self.shapes.next_start()) };
        let Some(entry) = index.next_start() else { return Ok(None) };
        index.read(entry, RECORD_HEADER, &mut self.buffer)?;
        Ok(Some(words(&self.buffer[..4])))
    }
}

/// The types with Z or M put those after all that is read here.
fn parse(mut bytes: Bytes) -> bytes::Result<Shape> {
    let mut shape = Shape::default();
    match bytes.u32()? {
        0 => {}
        1 | 11 | 21 => shape.points.push(bytes.point(0)?),
        8 | 18 | 28 => {
            let count = bytes.take(BOUNDS).and_then(|_| bytes.u32())?;
            shape.points = bytes.points(count, 0)?;
        }
        3 | 13 | 23 => shape.lines = parts(bytes)?,
        5 | 15 | 25 => shape.polygons = polygons(parts(bytes)?),
        kind => return Err(format!("its shape is of type {kind}, not points, lines or polygons")),
    }
    tidy(shape)
}

fn parts(mut bytes: Bytes) -> bytes::Result<Vec<Vec<Point>>> {
    bytes.take(BOUNDS)?;
    let (count, points) = (bytes.u32()?, bytes.u32()?);
    let mut starts = Bytes::little_endian(bytes.take((count as usize).saturating_mul(4))?);
    let (mut parts, mut start) = (Vec::new(), if count == 0 { points } else { starts.u32()? });
    if start != 0 {
        return Err("it is damaged: some of its points are in none of its parts".into());
    }
    for part in 1..=count {
        let end = if part == count { points } else { starts.u32()? };
        let length = end.checked_sub(start).ok_or("its parts are out of order")?;
        parts.push(bytes.points(length, 0)?);
        start = end;
    }
    Ok(parts)
}

/// The file does not say which outline a hole is in, so where there are holes, which run
/// anticlockwise, all the rings make one polygon.
fn polygons(mut rings: Vec<Vec<Point>>) -> Vec<Vec<Vec<Point>>> {
    // A sliver of two corners encloses nothing, and real files have them.
    rings.retain(|ring| ring.len() > 3 || ring.len() == 3 && ring.first() != ring.last());
    if rings.iter().all(|ring| is_clockwise(ring)) {
        rings.into_iter().map(|ring| vec![ring]).collect()
    } else {
        vec![rings]
    }
}
