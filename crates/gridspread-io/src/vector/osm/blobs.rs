//! The framing of a `.pbf`: a header, and then blocks that are each compressed alone.

use std::io::{Read, Seek, SeekFrom};
use std::sync::Mutex;

use flate2::read::ZlibDecoder;
use gridspread::threads::{in_order, lock};

use super::block::Block;
use super::message::{Fault, Parsed, each_field};
use crate::{Error, File, Result, quoted};

/// The format's own limits.
const MAX_HEADER: u64 = 64 << 10;
const MAX_BLOB: u64 = 32 << 20;

/// Where a block lies in the file.
#[derive(Clone, Copy)]
pub(super) struct Blob {
    start: u64,
    length: u64,
}

pub(super) struct Pbf {
    name: String,
    file: Mutex<File>,
    size: u64,
    threads: usize,
    /// The blocks of data.
    pub(super) blobs: Vec<Blob>,
}

impl Pbf {
    pub(super) fn open(file: File, threads: usize) -> Result<Self> {
        let (name, size) = (file.name().to_owned(), file.size());
        let mut pbf = Self { name, file: Mutex::new(file), size, threads, blobs: Vec::new() };
        let mut at = 0;
        while at < size {
            let length =
                pbf.bytes(at, 4, 4)?.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
            let header = pbf.bytes(at + 4, length, MAX_HEADER)?;
            let start = at + 4 + length;
            let (kind, length) = blob_header(&header).map_err(|fault| pbf.error(fault, at))?;
            pbf.check(start, length, MAX_BLOB)?;
            match kind {
                "OSMHeader" => pbf.parse(Blob { start, length }, check_features)?,
                "OSMData" => pbf.blobs.push(Blob { start, length }),
                _ => {}
            }
            at = start + length;
        }
        Ok(pbf)
    }

    /// Makes something of each of these blocks, a few at a time, and hands it to `take` in order.
    pub(super) fn scan<T: Send>(
        &self,
        blobs: &[Blob],
        make: impl Fn(&Block) -> Parsed<T> + Sync,
        mut take: impl FnMut(Blob, T) -> Result<()>,
    ) -> Result<()> {
        let make = |index: usize| self.parse(blobs[index], |bytes| make(&Block::parse(bytes)?));
        in_order(self.threads, blobs.len(), make, |index, made| take(blobs[index], made?))
    }

    fn parse<T>(&self, blob: Blob, parse: impl FnOnce(&[u8]) -> Parsed<T>) -> Result<T> {
        let stored = self.bytes(blob.start, blob.length, MAX_BLOB)?;
        inflate(&stored)
            .and_then(|bytes| parse(&bytes))
            .map_err(|fault| self.error(fault, blob.start))
    }

    fn bytes(&self, start: u64, length: u64, most: u64) -> Result<Vec<u8>> {
        self.check(start, length, most)?;
        let (mut file, mut bytes) = (lock(&self.file), vec![0; length as usize]);
        let read = file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes));
        read.map(|()| bytes).map_err(|why| Error::os(&self.name, why))
    }

    fn check(&self, start: u64, length: u64, most: u64) -> Result<()> {
        if length > most {
            Err(self.error(Fault::TooLarge, start))
        } else if start + length > self.size {
            let message =
                format!("the file is cut short: the block at byte {start} runs past its end");
            Err(Error::invalid(&self.name, message))
        } else {
            Ok(())
        }
    }

    fn error(&self, fault: Fault, at: u64) -> Error {
        let message = match fault {
            Fault::Damaged => format!("the block at byte {at} is damaged"),
            Fault::TooLarge => {
                format!("the block at byte {at} is damaged, or over the limit on its size")
            }
            Fault::Unsupported(what) => format!("this .pbf uses {what}, which is not read"),
        };
        Error::invalid(&self.name, message)
    }
}

/// What kind of blob follows, and its length.
fn blob_header(header: &[u8]) -> Parsed<(&str, u64)> {
    let (mut kind, mut length) = (None, None);
    each_field(header, |number, value| {
        match number {
            1 => kind = Some(value.get_string()?),
            3 => length = Some(value.get_uint64()?),
            _ => {}
        }
        Ok(())
    })?;
    kind.zip(length).ok_or(Fault::Damaged)
}

fn inflate(blob: &[u8]) -> Parsed<Vec<u8>> {
    let mut bytes = None;
    each_field(blob, |number, value| {
        match number {
            1 => bytes = Some(value.get_bytes()?.to_vec()),
            3 if bytes.is_none() => {
                let mut decoder = ZlibDecoder::new(value.get_bytes()?).take(MAX_BLOB + 1);
                decoder.read_to_end(bytes.insert(Vec::new())).map_err(|_| Fault::Damaged)?;
            }
            4..=7 => return Err(Fault::Unsupported("a compression other than zlib".into())),
            _ => {}
        }
        Ok(())
    })?;
    let bytes = bytes.ok_or(Fault::Damaged)?;
    if bytes.len() as u64 <= MAX_BLOB { Ok(bytes) } else { Err(Fault::TooLarge) }
}

/// A file that keeps locations on its ways leaves out their nodes, so its lines would be lost.
fn check_features(header: &[u8]) -> Parsed<()> {
    const REQUIRED: u64 = 4;
    const OPTIONAL: u64 = 5;
    each_field(header, |number, value| match (number, value.get_string()) {
        (REQUIRED, Ok("OsmSchema-V0.6" | "DenseNodes")) => Ok(()),
        (REQUIRED, Ok(name)) | (OPTIONAL, Ok(name @ "LocationsOnWays")) => {
            Err(Fault::Unsupported(quoted(name)))
        }
        _ => Ok(()),
    })
}
