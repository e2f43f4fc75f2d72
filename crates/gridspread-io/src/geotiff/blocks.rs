//! The strips or tiles that an image is stored in.

use std::ops::Range;

use tiff_core::Compression;
use tiff_reader::{Ifd, RasterLayout};

use crate::limits::{DEFLATE_RATIO, MAX_FLAT_BLOCK, check_claim};
use crate::{Error, Result};

/// A strip is a block as wide as the image.
pub(super) struct Blocks {
    pub(super) height: usize,
    width: usize,
    across: usize,
    /// How many blocks lie between those of one band and the next: none if bands are interleaved.
    band_step: usize,
    /// The stored bytes of each block. A sparse file has none for a block of no-data.
    sizes: Vec<u64>,
}

impl Blocks {
    /// Reads the table of blocks, and refuses one that the file's `size` in bytes cannot bear out.
    pub(super) fn read(file: &str, size: u64, ifd: &Ifd, layout: &RasterLayout) -> Result<Self> {
        let (height, width, offsets, sizes) = match ifd.tile_height().zip(ifd.tile_width()) {
            Some((height, width)) => (height, width, ifd.tile_offsets(), ifd.tile_byte_counts()),
            None => (
                ifd.rows_per_strip().min(ifd.height()),
                ifd.width(),
                ifd.strip_offsets(),
                ifd.strip_byte_counts(),
            ),
        };
        let (height, width) = (height.max(1) as usize, width.max(1) as usize);
        let (offsets, mut sizes) = (offsets.unwrap_or_default(), sizes.unwrap_or_default());
        let across = layout.width.div_ceil(width);
        let in_plane = across * layout.height.div_ceil(height);
        let planes = if layout.planar_configuration == 2 { layout.samples_per_pixel } else { 1 };
        let shape = (layout.height, layout.width);
        check_claim(
            file,
            shape,
            (in_plane * planes) as u64,
            offsets.len().min(sizes.len()) as u64,
        )?;

        let ratio =
            best_ratio(ifd.compression()).map_err(|message| Error::invalid(file, message))?;
        let bits = u64::from(layout.bits_per_sample) * (layout.samples_per_pixel / planes) as u64;
        for (index, (&offset, stored)) in offsets.iter().zip(&mut sizes).enumerate() {
            if offset == 0 {
                *stored = 0;
            }
            let top = index % in_plane / across * height;
            let rows = if ifd.is_tiled() { height } else { height.min(layout.height - top) };
            let bytes = (rows as u64 * width as u64).saturating_mul(bits) / 8;
            check_claim(file, shape, offset.saturating_add(*stored), size)?;
            let most = match ratio {
                Some(ratio) if *stored > 0 => stored.saturating_mul(ratio),
                _ => MAX_FLAT_BLOCK.max(stored.saturating_mul(DEFLATE_RATIO)),
            };
            check_claim(file, shape, bytes, most)?;
        }
        Ok(Self { height, width, across, band_step: if planes > 1 { in_plane } else { 0 }, sizes })
    }

    pub(super) fn is_sparse(&self) -> bool {
        self.sizes.contains(&0)
    }

    /// The runs of columns in a row of a band that the file leaves out. The last may overhang.
    pub(super) fn gaps(&self, band: usize, row: usize) -> impl Iterator<Item = Range<usize>> {
        let sizes =
            &self.sizes[band * self.band_step + row / self.height * self.across..][..self.across];
        let absent = sizes.iter().enumerate().filter(|(_, size)| **size == 0);
        absent.map(|(index, _)| index * self.width..(index + 1) * self.width)
    }
}

/// The most that a compression scheme can shrink a block by, if it has a bound. Refuses a scheme
/// that is not read.
fn best_ratio(compression: u16) -> std::result::Result<Option<u64>, String> {
    match Compression::from_code(compression) {
        Some(Compression::None) => Ok(Some(1)),
        Some(Compression::PackBits) => Ok(Some(128)),
        Some(Compression::Deflate | Compression::DeflateOld) => Ok(Some(DEFLATE_RATIO)),
        Some(Compression::Lzw) => Ok(Some(4096)),
        Some(Compression::Zstd) => Ok(Some(1 << 16)),
        Some(Compression::Lerc | Compression::Jpeg | Compression::WebP) => Ok(None),
        _ => {
            let name =
                if compression == 34925 { "LZMA".into() } else { format!("scheme {compression}") };
            Err(format!(
                "compression by {name} is not supported: convert it with `gdal_translate -co COMPRESS=DEFLATE`"
            ))
        }
    }
}
