//! Reads a raster in any format, with what the files beside it say.

use super::band::band_index;
use super::gdal_xml::{AuxXml, Tagged};
use super::narrow::rewritten;
use super::nodata::NoData;
use super::{esri_ascii, geotiff, grass_ascii, grey_png, npy, text_grid, xyz};
use crate::file::{Entry, prj};
use crate::{Error, File, Format, Notation, Raster, Result, Text};

/// Reads one band, numbered from 1. `None` is the first, with a warning if there are others.
pub fn read_raster(file: File, band: Option<usize>, threads: usize) -> Result<Raster> {
    let (name, format, mask) = (file.name().to_owned(), file.format(), file.added_sidecar("msk"));
    if format != Format::Tiff {
        band_index(&name, band, 1)?;
    }
    // A fault in it matters only to the formats that GDAL would read with it.
    let aux = AuxXml::beside(&file);
    let raster = match format {
        Format::Tiff => geotiff::read_band(file, &aux?, band, threads)?,
        Format::Png => {
            let aux = aux?;
            annotated(&name, grey_png::read(file, &aux)?, &aux, true)?
        }
        // These have their own no-data value, which GDAL keeps.
        Format::EsriAscii => annotated(&name, esri_ascii::read(file, threads)?, &aux?, false)?,
        Format::GrassAscii => annotated(&name, grass_ascii::read(file, threads)?, &aux?, false)?,
        Format::Npy => return npy::read(file).map(Raster::new),
        Format::Text => {
            let prj = prj::beside(&file);
            let text = file.text()?;
            let map = read_game_map(&text, threads);
            let raster =
                read_text_grid(text, threads).or_else(|fault| map.unwrap_or(Err(fault)))?;
            let Some(mut georef) = raster.georef else { return Ok(raster) };
            let aux = aux?;
            georef.crs = aux.crs().or(prj?);
            let mut placed = Raster::placed(&name, raster.values, Some(georef));
            placed.warnings.extend(raster.warnings);
            annotated(&name, placed, &aux, true)?
        }
        Format::GeoJson => {
            return Err(Error::invalid(&name, "this is GeoJSON, where a grid is needed"));
        }
    };
    masked(&name, raster, mask, band.map_or(0, |band| band - 1), threads)
}

/// Reads every band.
pub fn read_bands(file: File, threads: usize) -> Result<Vec<Raster>> {
    if file.format() != Format::Tiff {
        return Ok(vec![read_raster(file, None, threads)?]);
    }
    let (name, mask, aux) =
        (file.name().to_owned(), file.added_sidecar("msk"), AuxXml::beside(&file)?);
    let bands = geotiff::read_bands(file, &aux, threads)?.into_iter().enumerate();
    bands.map(|(band, raster)| masked(&name, raster, mask.clone(), band, threads)).collect()
}

/// Reads a grid of numbers, or of XYZ points if its header or its name says so. `#`, an empty
/// field, `NaN`, `NA` and `null` are no-data.
pub fn read_text_grid(text: Text, threads: usize) -> Result<Raster> {
    let name = text.name().to_owned();
    let read = |text| -> Result<_> {
        let mut warnings = Vec::new();
        let (values, notation) = text_grid::read_numbers(text, &mut warnings, threads)?;
        let is_triples = values.cols() == 3 && matches!(notation, Notation::Separated(_));
        Ok((Raster { notation, warnings, ..Raster::new(values) }, is_triples))
    };
    if let Some((columns, below)) = xyz::below_header(&text) {
        match read(below)? {
            (points, true) => return xyz::grid(&name, points, columns),
            (points, _) if points.values.cols() == 2 => {
                return Err(text.error("one of the three columns of this XYZ grid is empty"));
            }
            _ => {}
        }
    }
    let (mut raster, is_triples) = read(text)?;
    let doubt = match (is_triples, name.to_ascii_lowercase().ends_with(".xyz")) {
        (true, true) => return xyz::grid(&name, raster, xyz::IN_ORDER),
        (true, false) => xyz::doubt(&name, &raster),
        (false, true) => {
            Some(format!("{name}: read as rows of cells, since an XYZ grid has three columns"))
        }
        (false, false) => None,
    };
    raster.warnings.extend(doubt);
    Ok(raster)
}

/// Reads `text` as a game map, if it looks like one. Text that is also a grid of numbers is that
/// grid, so callers use this only where another reader has failed.
pub fn read_game_map(text: &Text, threads: usize) -> Option<Result<Raster>> {
    let mut warnings = Vec::new();
    let values = text_grid::read_map(text, &mut warnings, threads)?;
    Some(values.map(|values| Raster { notation: Notation::Map, warnings, ..Raster::new(values) }))
}

/// A raster of one band, with the scale, offset, unit and name in its `.aux.xml`.
fn annotated(name: &str, mut raster: Raster, aux: &AuxXml, with_nodata: bool) -> Result<Raster> {
    let notes = aux.band(0, Tagged::default()).map_err(|why| Error::invalid(name, why))?;
    let nodata = notes.nodata.filter(|_| with_nodata);
    if notes.is_scaled() || nodata.is_some() {
        let nodata = NoData::new(nodata, false);
        raster.values = rewritten(name, &raster.values, |_, row| {
            for it in row {
                *it = if nodata.matches(*it) { f64::NAN } else { *it * notes.scale + notes.offset };
            }
        })?;
    }
    raster.warnings.extend(aux.doubt());
    let metres_per_value = notes.metres_per_value.or(raster.metres_per_value);
    Ok(Raster { band_name: notes.name, metres_per_value, ..raster })
}

/// A band, counted from 0, without the cells that a `.msk` hides.
fn masked(
    name: &str,
    mut raster: Raster,
    mask: Option<Entry>,
    band: usize,
    threads: usize,
) -> Result<Raster> {
    let Some(mask) = mask else { return Ok(raster) };
    let mask_name = mask.name();
    let levels = geotiff::read_mask(File::at(mask)?, band, threads)?;
    let Some(levels) = levels.filter(|levels| levels.shape() == raster.values.shape()) else {
        raster.warnings.push(format!("{mask_name}: is not a mask for {name}, and is ignored"));
        return Ok(raster);
    };
    let mut line = vec![0.0; levels.cols()];
    raster.values = rewritten(name, &raster.values, |row, cells| {
        levels.read((row, 0), &mut line);
        cells.iter_mut().zip(&line).filter(|it| *it.1 == 0.0).for_each(|it| *it.0 = f64::NAN);
    })?;
    Ok(raster)
}
