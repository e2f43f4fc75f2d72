//! Reads a landscape from one file of several bands, or from a folder of LANDFIRE files.

use std::path::{Path, PathBuf};

use gridspread::Values;
use gridspread_geo::check_aligned;

use super::layers::{BulkDensity, Kind, LandscapeLayers, no_fuel};
use super::lcp::{is_lcp, read_lcp};
use crate::file::{Entry, foreign};
use crate::{Error, File, Raster, Result, read_bands, read_raster, to_metres};

/// How many folders deep layers are looked for. LANDFIRE unpacks each into `NAME/Tif/`.
const DEPTH: usize = 2;

/// Reads a folder of layers, a `.lcp`, a raster of a landscape's bands, or a raster of fuel models.
pub fn read_landscape(
    file: File,
    density: BulkDensity,
    threads: usize,
) -> Result<LandscapeLayers<'static>> {
    if let Some(folder) = file.folder().filter(|_| file.foreign_format().is_none()) {
        return read_folder(folder, density, threads);
    }
    if is_lcp(&file) {
        return read_lcp(file, density);
    }
    let name = file.name().to_owned();
    let mut bands = read_bands(file, threads)?;
    let georef = bands.first().and_then(|band| band.georef.clone());
    let mut warnings: Vec<String> =
        bands.iter_mut().flat_map(|band| band.warnings.drain(..)).collect();
    warnings.dedup();
    let kinds = band_kinds(&name, &bands)?;
    let layers = kinds.into_iter().zip(bands).map(|(kind, band)| layer(&name, kind, band));
    let layers = LandscapeLayers::from_kinds(&name, layers.collect::<Result<_>>()?, georef)?;
    Ok(LandscapeLayers { warnings, ..layers })
}

/// What each band holds: what its name says, or else what its place in the usual order does.
fn band_kinds(name: &str, bands: &[Raster]) -> Result<Vec<Kind>> {
    let named: Vec<_> = bands.iter().map(|band| Kind::of(band.band_name.as_deref()?)).collect();
    let names = || named.iter().flatten();
    let has_names = names().any(|kind| kind.is_fuel()) && names().count() > 1;
    // LANDFIRE's service stacks any layers, in the order that they were asked for.
    let is_landfire = has_names && names().any(|kind| matches!(kind, Kind::Fuel40 | Kind::Fuel13));
    let usual = match Kind::in_order(name, bands.len()) {
        Ok(usual @ [_]) => return Ok(usual.into()),
        Ok(usual) if !is_landfire => usual,
        Err(error) if !has_names => return Err(error),
        _ => &[],
    };
    let by_place =
        |band: usize| usual.get(band).copied().filter(|&kind| !named.contains(&Some(kind)));
    Ok((0..)
        .zip(&named)
        .map(|(band, kind)| kind.or(by_place(band)).unwrap_or(Kind::Unused))
        .collect())
}

/// A raster's cells as a layer. Elevations are converted to metres.
fn layer(name: &str, kind: Kind, raster: Raster) -> Result<(Kind, Values<'static>)> {
    Ok(match raster.metres_per_value.filter(|&unit| kind == Kind::Elevation && unit != 1.0) {
        Some(unit) => (kind, to_metres(name, &raster.values, unit)?),
        None => (kind, raster.values),
    })
}

/// The rasters in a folder that are layers of a landscape, by their names.
pub fn layer_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let layers = find_layers(&Entry::on_disk(folder), DEPTH, &mut Vec::new())?;
    Ok(layers.iter().map(|(_, entry)| entry.path().into()).collect())
}

/// Adds to `unread` a warning for each layer that is in a format that is not read.
fn find_layers(
    folder: &Entry,
    depth: usize,
    unread: &mut Vec<(Kind, String)>,
) -> Result<Vec<(Kind, Entry)>> {
    let mut layers = Vec::new();
    for entry in folder.children()? {
        let path = entry.path();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let kind = Kind::of(&stem).filter(|&kind| kind != Kind::Unused);
        if stem.starts_with('.') {
            continue;
        } else if entry.is_folder() && depth > 0 {
            layers.extend(find_layers(&entry, depth - 1, unread)?);
        } else if ["tif", "tiff", "asc", "npy"].contains(&extension.as_str()) {
            layers.extend(kind.map(|kind| (kind, entry.clone())));
            continue;
        }
        let format = |_| File::at(entry.clone()).ok()?.foreign_format();
        if let Some((kind, what)) =
            kind.zip(kind.filter(|_| entry.is_file() || entry.is_folder()).and_then(format))
        {
            let name = entry.name();
            unread.push((kind, format!("{name}: {}", foreign::refusal(&name, what))));
        }
    }
    Ok(layers)
}

/// Reads a folder of layers, which must line up. It takes the 40 fuel models over the 13.
fn read_folder(
    folder: &Entry,
    density: BulkDensity,
    threads: usize,
) -> Result<LandscapeLayers<'static>> {
    let name = folder.name();
    let mut unread = Vec::new();
    let mut files = find_layers(folder, DEPTH, &mut unread)?;
    let is_wanted = |kind| kind != Kind::BulkDensity || density == BulkDensity::Read;
    files.retain(|&(kind, _)| is_wanted(kind));
    unread.retain(|&(kind, _)| is_wanted(kind) && files.iter().all(|file| file.0 != kind));
    files.sort_by_key(|&(kind, _)| kind as u8);
    let Some(&(fuel, _)) = files.first().filter(|(kind, _)| kind.is_fuel()) else {
        let why = unread.iter().find(|(kind, _)| kind.is_fuel());
        return Err(why.map_or_else(|| no_fuel(&name), |(_, why)| Error::invalid(&name, why)));
    };
    files.retain(|&(kind, _)| kind == fuel || !kind.is_fuel());
    if let Some([(_, one), (_, other)]) = files.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        let (one, other) = (one.name(), other.name());
        return Err(Error::invalid(
            &name,
            format!("{one} and {other} are the same layer: keep one"),
        ));
    }
    let read = |entry: &Entry| read_raster(File::at(entry.clone())?, None, threads);
    let Raster { values, georef, mut warnings, .. } = read(&files[0].1)?;
    let (shape, fuel_name) = (values.shape(), files[0].1.name());
    warnings.extend(unread.into_iter().map(|(_, warning)| warning));
    let mut layers = vec![(fuel, values)];
    for (kind, entry) in &files[1..] {
        let (mut raster, name) = (read(entry)?, entry.name());
        check_aligned(
            &name,
            raster.values.shape(),
            raster.georef.as_ref(),
            &fuel_name,
            shape,
            georef.as_ref(),
        )?;
        warnings.append(&mut raster.warnings);
        layers.push(layer(&name, *kind, raster)?);
    }
    Ok(LandscapeLayers { warnings, ..LandscapeLayers::from_kinds(&name, layers, georef)? })
}
