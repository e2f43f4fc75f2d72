//! Writes a GeoTIFF in strips, each compressed on its own thread.

use std::io;

use tiff_core::{Compression, Predictor, SampleFormat};
use tiff_writer::{ImageBuilder, TiffWriter, WriteOptions};

use super::{deflate, tags};
use crate::rows::Rows;
use crate::{CellType, Output};

pub(crate) fn write(output: &mut Output, raster: &Rows) -> io::Result<()> {
    let ((rows, cols), cell_type) = (raster.shape, raster.cell_type);
    let format = match cell_type {
        CellType::F64 | CellType::F32 => SampleFormat::Float,
        CellType::I32 => SampleFormat::Int,
        CellType::U8 => SampleFormat::Uint,
    };
    // The limit on cells keeps each side within 32 bits.
    let image = ImageBuilder::new(cols as u32, rows as u32)
        .bits_per_sample(8 * cell_type.size() as u16)
        .sample_format(format)
        .compression(Compression::Deflate)
        .predictor(if cell_type.is_float() { Predictor::FloatingPoint } else { Predictor::None })
        .strips(raster.strip_rows() as u32);
    let image = tags::for_output(raster.georef, cell_type.nodata())?
        .into_iter()
        .fold(image, ImageBuilder::tag);

    let mut tiff = TiffWriter::new(output, WriteOptions::auto()).map_err(to_io)?;
    let image = tiff.add_image(image).map_err(to_io)?;
    let encode = |cells: &[f64]| {
        let bytes = cell_type.to_bytes(cells, cell_type.nodata());
        deflate::compress(&match cell_type {
            CellType::F64 => predict::<8>(&bytes, cols),
            CellType::F32 => predict::<4>(&bytes, cols),
            CellType::I32 | CellType::U8 => bytes,
        })
    };
    raster.in_strips(encode, |index, bytes| {
        tiff.write_block_raw(&image, index, bytes).map_err(to_io)
    })?;
    tiff.finish().map(drop).map_err(to_io)
}

/// TIFF's floating-point predictor, for little-endian floats of `SIZE` bytes. Each row is sorted
/// into planes of bytes, the weightiest first, and each byte becomes its step from the one before.
fn predict<const SIZE: usize>(bytes: &[u8], cols: usize) -> Vec<u8> {
    let mut steps = Vec::with_capacity(bytes.len());
    // The first byte of a row steps from the 0 that stays at the front.
    let mut planes = vec![0; 1 + cols * SIZE];
    for row in bytes.as_chunks::<SIZE>().0.chunks_exact(cols) {
        for (weight, plane) in planes[1..].rchunks_exact_mut(cols).enumerate() {
            plane.iter_mut().zip(row).for_each(|(byte, cell)| *byte = cell[weight]);
        }
        steps.extend(
            planes[1..].iter().zip(&planes).map(|(byte, before)| byte.wrapping_sub(*before)),
        );
    }
    steps
}

fn to_io(error: tiff_writer::Error) -> io::Error {
    match error {
        tiff_writer::Error::Io(error) => error,
        error => io::Error::other(error),
    }
}
