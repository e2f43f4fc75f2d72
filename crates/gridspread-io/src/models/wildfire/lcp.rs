//! FARSITE's landscape file: a header, then the Int16 bands of each cell in turn.

use std::io::Read;

use gridspread::wildfire::SlopeUnit;
use gridspread::{Grid, Values};
use gridspread_geo::{Georef, Transform};

use super::layers::{BulkDensity, LandscapeLayers};
use super::measure::KG_PER_M2;
use crate::file::limits::{allocate, check_claim, check_shape};
use crate::file::prj;
use crate::raster::lengths::FOOT;
use crate::{Error, File, Result};

const HEADER_BYTES: usize = 7316;
const NO_DATA: i16 = -9999;

pub(super) fn is_lcp(input: &File) -> bool {
    // Every one opens with two flags that are 20 or 21.
    matches!(input.head(), [20 | 21, 0, 0, 0, 20 | 21, 0, 0, 0, ..])
        || input.name().to_lowercase().ends_with(".lcp")
}

struct Header {
    file: String,
    bytes: [u8; HEADER_BYTES],
}

impl Header {
    fn field<const N: usize>(&self, at: usize) -> [u8; N] {
        std::array::from_fn(|index| self.bytes[at + index])
    }

    fn long(&self, at: usize) -> i32 {
        i32::from_le_bytes(self.field(at))
    }

    /// What the code at `at` means, where codes count from `first`.
    fn code<T: Copy>(&self, at: usize, what: &str, first: i16, meanings: &[T]) -> Result<T> {
        let code = i16::from_le_bytes(self.field(at));
        let meaning = meanings.get((i32::from(code) - i32::from(first)) as usize).copied();
        meaning.ok_or_else(|| {
            Error::invalid(&self.file, format!("{code} is not a .lcp code for {what}"))
        })
    }

    fn transform(&self) -> Result<Transform> {
        let [west, north, width, height] =
            [4180, 4188, 4208, 4216].map(|at| f64::from_le_bytes(self.field(at)));
        Transform::north_up(west, north, width, height)
            .filter(|_| width > 0.0 && height > 0.0)
            .ok_or_else(|| {
                Error::invalid(&self.file, "the header has no valid corner and cell size")
            })
    }
}

/// Reads a `.lcp`, with its CRS from the `.prj` beside it.
pub(super) fn read_lcp(mut input: File, density: BulkDensity) -> Result<LandscapeLayers<'static>> {
    let mut header = Header { file: input.name().into(), bytes: [0; HEADER_BYTES] };
    if input.size() < HEADER_BYTES as u64 {
        return Err(Error::invalid(&header.file, "the file is shorter than a .lcp header"));
    }
    input.read_exact(&mut header.bytes).map_err(|error| Error::os(&header.file, error))?;
    let has_crown = header.code(0, "crown fuels", 20, &[false, true])?;
    let has_ground = header.code(4, "ground fuels", 20, &[false, true])?;
    let georef = Georef { transform: header.transform()?, crs: prj::beside(&input)? };
    let count = 5 + 3 * usize::from(has_crown) + 2 * usize::from(has_ground);
    let has_density = has_crown && density == BulkDensity::Read;
    let wanted = 5 + 2 * usize::from(has_crown) + usize::from(has_density);
    let mut bands = read_cells(&header, input, count, wanted)?.into_iter();
    let mut next = || bands.next().expect("the flags gave the number of bands");

    let elevation = match (next(), header.code(4224, "elevation units", 0, &[1.0, FOOT])?) {
        (heights, 1.0) => values(heights),
        (heights, unit) => heights
            .map(|&it| if it == NO_DATA { f32::NAN } else { f32::from(it) * unit as f32 })
            .into(),
    };
    let slope = (
        values(next()),
        header.code(4226, "slope units", 0, &[SlopeUnit::Degrees, SlopeUnit::Percent])?,
    );
    let aspect = next().map(header.code::<fn(&i16) -> i16>(
        4228,
        "aspect units",
        0,
        &[grass_category, grass_degrees, |&it| it],
    )?);
    let fuel = values(next());
    let cover = next().map(header.code::<fn(&i16) -> i16>(
        4232,
        "canopy cover units",
        0,
        &[cover_category, |&it| it],
    )?);
    let mut height = |at| {
        // FARSITE reads tenths under every code, though the first two are called metres and feet.
        let tenths = [0.1, FOOT / 10.0, 0.1, FOOT / 10.0];
        let unit = || header.code(at, "canopy height units", 1, &tenths);
        has_crown.then(|| Ok::<_, Error>((values(next()), unit()?))).transpose()
    };
    let (canopy_height, canopy_base_height) = (height(4234)?, height(4236)?);
    // Likewise it reads hundredths of a kg/m³, or thousandths of a lb/ft³.
    let densities = [0.01, 0.001 / (KG_PER_M2 * FOOT), 0.01, 0.001 / (KG_PER_M2 * FOOT)];
    let density_unit = has_density.then(|| header.code(4238, "bulk density units", 1, &densities));
    let converted = header.code(4230, "fuel options", 0, &[false, false, true, true])?;
    let warning = format!(
        "{}: asks for a fuel conversion file; its fuel numbers are used as they are",
        header.file
    );
    Ok(LandscapeLayers {
        fuel,
        elevation: Some(elevation),
        slope: Some(slope),
        aspect: Some(values(aspect)),
        canopy_cover: Some(values(cover)),
        canopy_height,
        canopy_base_height,
        canopy_bulk_density: density_unit.transpose()?.map(|unit| (values(next()), unit)),
        georef: Some(georef),
        metres_per_unit: Some(header.code(4204, "grid units", 0, &[1.0, FOOT, 1000.0])?),
        warnings: converted.then_some(warning).into_iter().collect(),
    })
}

/// The first `wanted` of the `count` bands.
fn read_cells(
    header: &Header,
    mut input: File,
    count: usize,
    wanted: usize,
) -> Result<Vec<Grid<i16>>> {
    let file = &header.file;
    let [cols, rows] = [4164, 4168].map(|at| header.long(at).max(0) as usize);
    let cells = check_shape(file, rows, cols)?;
    check_claim(file, (rows, cols), (HEADER_BYTES + cells * count * 2) as u64, input.size())?;
    let mut bands =
        (0..wanted).map(|_| allocate::<i16>(file, cells)).collect::<Result<Vec<_>>>()?;
    let mut line = vec![0; cols * count * 2];
    for row in 0..rows {
        input.read_exact(&mut line).map_err(|error| Error::os(file, error))?;
        for (index, band) in bands.iter_mut().enumerate() {
            let numbers = line.as_chunks::<2>().0[index..].iter().step_by(count);
            for (cell, &bytes) in band[row * cols..].iter_mut().zip(numbers) {
                *cell = i16::from_le_bytes(bytes);
            }
        }
    }
    bands
        .into_iter()
        .map(|band| Grid::new(rows, cols, band).map_err(|error| Error::invalid(file, error)))
        .collect()
}

fn values(band: Grid<i16>) -> Values<'static> {
    Values::from(band).with_nodata(NO_DATA.into())
}

/// GRASS counts anticlockwise from east, and 0 is flat.
fn grass_degrees(&aspect: &i16) -> i16 {
    match aspect {
        0 => -1,
        1..=360 => (450 - aspect) % 360,
        _ => aspect,
    }
}

/// Category 1 faces east, each next one 15 degrees anticlockwise, and 25 is flat.
fn grass_category(&aspect: &i16) -> i16 {
    match aspect {
        0 | 25 => -1,
        1..=24 => (450 - (aspect - 1) * 15) % 360,
        _ => aspect,
    }
}

/// A typical percentage for each of FARSITE's classes of cover.
fn cover_category(&cover: &i16) -> i16 {
    match cover {
        1 => 10,
        2 => 30,
        3 => 60,
        4 => 75,
        99 => 0,
        _ => cover,
    }
}
