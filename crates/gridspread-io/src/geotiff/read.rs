//! Decodes the bands of a GeoTIFF straight into their final arrays.

use bytemuck::Pod;
use gridspread::{Number, Values};
use half::f16;
use rayon::prelude::*;
use tiff_reader::{Ifd, OpenOptions, RasterLayout, TiffError, TiffFile};

use super::blocks::Blocks;
use super::tags::{self, Notes};
use crate::georef::world_file;
use crate::limits::{MAX_BANDS, allocate, check_shape};
use crate::raster::band_index;
use crate::{Crs, Error, Georef, Input, Raster, Result};

/// About how many cells are decoded together, where the file's blocks allow so few.
const SLAB_CELLS: usize = 1 << 16;

const TAG_NEW_SUBFILE_TYPE: u16 = 254;
/// The subfile type of a mask at full resolution.
const MASK: u64 = 4;

pub(crate) struct Reader {
    name: String,
    tiff: TiffFile,
    layout: RasterLayout,
    blocks: Blocks,
    georef: Option<Georef>,
    /// The `.aux.xml` beside the file, or nothing.
    aux: String,
}

/// One band of one of the file's images.
#[derive(Clone, Copy)]
struct Band {
    image: usize,
    index: usize,
}

fn damaged(name: &str, error: TiffError) -> Error {
    Error::invalid(name, format!("the TIFF is cut short, damaged or of an unknown kind: {error}"))
}

impl Reader {
    pub(crate) fn open(input: Input) -> Result<Self> {
        let (name, size) = (input.name().to_owned(), input.size);
        let world = world_file::beside(&input, ["tfw", "tifw", "wld"]);
        let (prj, aux) = (Crs::beside(&input), read_aux(&input)?);
        // Each block is decoded once, and `Blocks` has checked its size.
        let options = OpenOptions {
            block_cache_bytes: 0,
            decode_output_bytes: usize::MAX,
            ..OpenOptions::default()
        };
        let tiff = match input.path() {
            Some(path) => TiffFile::open_with_options(path, options),
            None => TiffFile::from_bytes_with_options(input.bytes()?, options),
        };
        let tiff = tiff.map_err(|error| damaged(&name, error))?;
        let ifd = tiff.ifd(0).map_err(|error| damaged(&name, error))?;
        let layout = ifd.raster_layout().map_err(|error| damaged(&name, error))?;
        check_shape(&name, layout.height, layout.width)?;
        let blocks = Blocks::read(&name, size, ifd, &layout)?;

        let keys = tags::geokeys(ifd);
        let transform = tags::transform(ifd, keys.as_ref()).map_or(world, |own| Ok(Some(own)))?;
        let crs = keys.and_then(Crs::from_geokeys).map_or(prj, |own| Ok(Some(own)))?;
        let georef = transform.map(|transform| Georef { transform, crs });
        Ok(Self { name, tiff, layout, blocks, georef, aux })
    }

    /// The band with this number from 1, or the first.
    pub(crate) fn band(&self, band: Option<usize>) -> Result<Raster> {
        let count = self.layout.samples_per_pixel;
        let mut raster = self.raster(band_index(&self.name, band, count)?)?;
        if band.is_none() && count > 1 && self.alpha().is_none_or(|_| count > 2) {
            raster
                .warnings
                .push(format!("{}: read band 1 of {count}; `--band` chooses another", self.name));
        }
        Ok(raster)
    }

    pub(crate) fn bands(&self) -> Result<Vec<Raster>> {
        match self.layout.samples_per_pixel {
            count @ ..=MAX_BANDS => (0..count).map(|band| self.raster(band)).collect(),
            count => Err(Error::invalid(
                &self.name,
                format!("{count} bands are more than the limit of {MAX_BANDS}"),
            )),
        }
    }

    fn ifd(&self) -> &Ifd {
        &self.tiff.ifds()[0]
    }

    fn raster(&self, band: usize) -> Result<Raster> {
        let notes = Notes::read(self.ifd(), &self.aux, band)
            .map_err(|why| Error::invalid(&self.name, why))?;
        let values = match (self.layout.sample_format, self.layout.bytes_per_sample) {
            (1, 1) => self.values::<u8, f32>(band, &notes),
            (1, 2) => self.values::<u16, f32>(band, &notes),
            (1, 4) => self.values::<u32, f64>(band, &notes),
            (1, 8) => self.values::<u64, f64>(band, &notes),
            (2, 1) => self.values::<i8, f32>(band, &notes),
            (2, 2) => self.values::<i16, f32>(band, &notes),
            (2, 4) => self.values::<i32, f64>(band, &notes),
            (2, 8) => self.values::<i64, f64>(band, &notes),
            (3, 2) => self.resolved::<u16, f32>(band, &notes, |bits| f16::from_bits(bits).to_f64()),
            (3, 4) => self.values::<f32, f32>(band, &notes),
            (3, 8) => self.values::<f64, f64>(band, &notes),
            _ => Err(Error::invalid(
                &self.name,
                "its cells are not integers or floats of up to 64 bits",
            )),
        }?;
        Ok(Raster {
            band_name: notes.name,
            ..Raster::placed(&self.name, values, self.georef.clone())
        })
    }

    /// A band stored as `S`. It stays so, unless it is scaled or has a mask: then it becomes
    /// floats, of type `F` where that is exact.
    fn values<S: Number + Pod, F: Number + Pod>(
        &self,
        band: usize,
        notes: &Notes,
    ) -> Result<Values<'static>> {
        if (notes.scale, notes.offset) != (1.0, 0.0) {
            return self.resolved::<S, f64>(band, notes, S::to_f64);
        }
        if self.mask(band).is_some() {
            return self.resolved::<S, F>(band, notes, S::to_f64);
        }
        let nodata = self.nodata(notes);
        let values = self.decode(band, |stored: S| stored, nodata.and_then(S::from_f64))?;
        Ok(match nodata {
            Some(nodata) => values.with_nodata(nodata),
            None => values,
        })
    }

    /// The no-data value. The extremes of float32 are often printed with too few digits.
    fn nodata(&self, notes: &Notes) -> Option<f64> {
        let (nodata, extreme) = (notes.nodata?, f64::from(f32::MAX));
        let single = (self.layout.sample_format, self.layout.bytes_per_sample) == (3, 4);
        let rounded = single && (nodata.abs() / extreme - 1.0).abs() < 1e-5;
        Some(if rounded { extreme.copysign(nodata) } else { nodata })
    }

    /// A band as floats, scaled, with NaN for no-data.
    fn resolved<S: Number + Pod, F: Number + Pod>(
        &self,
        band: usize,
        notes: &Notes,
        widen: impl Fn(S) -> f64 + Sync,
    ) -> Result<Values<'static>> {
        let nodata = self.nodata(notes).map(|nodata| match self.layout.sample_format {
            3 if size_of::<S>() <= 4 => f64::from(nodata as f32),
            _ => nodata,
        });
        let float = |value| F::from_f64(value).unwrap_or(F::zeroed());
        let convert = |stored| match widen(stored) {
            value if Some(value) == nodata => float(f64::NAN),
            value => float(value * notes.scale + notes.offset),
        };
        self.decode(band, convert, nodata.map(|_| float(f64::NAN)))
    }

    /// Decodes a band in slabs of whole blocks, in parallel. Blocks left out of a sparse file become
    /// `nodata`, or stay 0 without one, as in GDAL; masked cells become NaN.
    fn decode<S: Pod, T: Number + Pod>(
        &self,
        band: usize,
        convert: impl Fn(S) -> T + Sync,
        nodata: Option<T>,
    ) -> Result<Values<'static>> {
        let (rows, cols) = (self.layout.height, self.layout.width);
        let mut cells: Vec<T> = allocate(&self.name, rows * cols)?;
        let height = (SLAB_CELLS / cols).max(1).next_multiple_of(self.blocks.height);
        let gap_value = nodata.filter(|_| self.blocks.is_sparse());
        let mask = self.mask(band).zip(T::from_f64(f64::NAN));
        let fill = |(index, slab): (usize, &mut [T])| {
            let (top, count) = (index * height, slab.len() / cols);
            let bytes = self.slab(Band { image: 0, index: band }, top, count)?;
            for (cell, stored) in slab.iter_mut().zip(bytes.chunks_exact(size_of::<S>())) {
                *cell = convert(bytemuck::pod_read_unaligned(stored));
            }
            if let Some(nodata) = gap_value {
                for (row, cells) in (top..).zip(slab.chunks_exact_mut(cols)) {
                    self.blocks
                        .gaps(band, row)
                        .for_each(|gap| cells[gap.start..gap.end.min(cols)].fill(nodata));
                }
            }
            if let Some((mask, nan)) = mask {
                let shown = self.slab(mask, top, count)?;
                let levels = shown.chunks_exact(shown.len() / slab.len());
                let hidden = slab
                    .iter_mut()
                    .zip(levels)
                    .filter(|(_, level)| level.iter().all(|&byte| byte == 0));
                hidden.for_each(|(cell, _)| *cell = nan);
            }
            Ok(())
        };
        cells.par_chunks_mut(height * cols).enumerate().try_for_each(fill)?;
        Values::new(rows, cols, cells).map_err(|error| Error::invalid(&self.name, error))
    }

    fn slab(&self, band: Band, top: usize, rows: usize) -> Result<Vec<u8>> {
        let bytes = self.tiff.read_band_window_bytes(
            band.image,
            band.index,
            top,
            0,
            rows,
            self.layout.width,
        );
        bytes.map_err(|error| damaged(&self.name, error))
    }

    fn alpha(&self) -> Option<Band> {
        use tiff_reader::ExtraSample::{AssociatedAlpha, UnassociatedAlpha};
        let count = self.layout.samples_per_pixel;
        let last = self.ifd().extra_samples().ok()?.pop()?;
        // As in GDAL, only a grey or RGB picture has one: a landscape's fourth band may be so marked.
        let is_alpha =
            matches!(last, AssociatedAlpha | UnassociatedAlpha) && matches!(count, 2 | 4);
        is_alpha.then(|| Band { image: 0, index: count - 1 })
    }

    /// The band that is 0 wherever `band` has no data: an internal mask, or else an alpha band.
    fn mask(&self, band: usize) -> Option<Band> {
        let is_mask = |ifd: &Ifd| {
            ifd.tag(TAG_NEW_SUBFILE_TYPE).and_then(|tag| tag.value.as_u64()) == Some(MASK)
                && (ifd.height(), ifd.width()) == (self.ifd().height(), self.ifd().width())
        };
        let internal =
            self.tiff.ifds().iter().position(is_mask).map(|image| Band { image, index: 0 });
        internal.or_else(|| self.alpha().filter(|alpha| alpha.index != band))
    }
}

fn read_aux(input: &Input) -> Result<String> {
    let path =
        input.path().map(|path| path.with_added_extension("aux.xml")).filter(|path| path.is_file());
    path.map_or(Ok(String::new()), |path| Ok(Input::open(&path)?.text()?.as_str().into()))
}
