//! A landscape's layers, from one raster of several bands or from a folder of LANDFIRE files.

use std::path::{Path, PathBuf};

use gridspread::Values;
use gridspread::wildfire::SlopeUnit;

use super::measure::squeezed;
use super::read_lcp;
use crate::{Error, Georef, Input, Raster, Result, check_aligned, read_bands, read_raster};

/// How many folders deep layers are looked for. LANDFIRE unpacks each into `NAME/Tif/`.
const DEPTH: usize = 2;

/// The layers that a landscape's files hold.
#[derive(Clone, Debug)]
pub struct LandscapeLayers<'a> {
    /// Fuel model numbers.
    pub fuel: Values<'a>,
    /// In metres.
    pub elevation: Option<Values<'a>>,
    /// With its unit.
    pub slope: Option<(Values<'a>, SlopeUnit)>,
    /// The downhill bearing, or -1 for flat.
    pub aspect: Option<Values<'a>>,
    /// In percent.
    pub canopy_cover: Option<Values<'a>>,
    /// With its unit in metres.
    pub canopy_height: Option<(Values<'a>, f64)>,
    /// With its unit in metres.
    pub canopy_base_height: Option<(Values<'a>, f64)>,
    /// Where they lie.
    pub georef: Option<Georef>,
    /// The unit of the coordinates in metres, if the file says so apart from any CRS.
    pub metres_per_unit: Option<f64>,
    /// What the user should know about how they were read.
    pub warnings: Vec<String>,
}

/// What a layer holds. Of two that serve the same end, the first is preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Fuel40,
    Fuel13,
    Fuel,
    Elevation,
    SlopeDegrees,
    SlopePercent,
    Aspect,
    Cover,
    Height,
    BaseHeight,
}

impl Kind {
    /// The bands of a landscape raster, in order. Any after these are not needed.
    const BANDS: [Self; 7] = [
        Self::Elevation,
        Self::SlopeDegrees,
        Self::Aspect,
        Self::Fuel,
        Self::Cover,
        Self::Height,
        Self::BaseHeight,
    ];

    /// Knows names such as `LC22_F40_230`, `US_200CBH_19` and `canopy_cover`.
    fn of(name: &str) -> Option<Self> {
        let (whole, lower) = (squeezed(name), name.to_lowercase());
        let has = |parts: &[&str]| parts.iter().any(|part| whole.contains(part));
        let word = |words: &[&str]| {
            lower.split(|c: char| !c.is_alphabetic()).any(|it| words.contains(&it))
        };
        let is_slope = word(&["slp", "slpd", "slpp", "slope"]);
        let tests = [
            (has(&["fbfm40"]) || word(&["f"]) && has(&["f40"]), Self::Fuel40),
            (has(&["fbfm13"]) || word(&["f"]) && has(&["f13"]), Self::Fuel13),
            (word(&["fuel", "fuels", "fbfm"]) || has(&["fuelmodel"]), Self::Fuel),
            (is_slope && word(&["slpp", "percent", "pct"]), Self::SlopePercent),
            (is_slope, Self::SlopeDegrees),
            (word(&["asp", "aspect"]), Self::Aspect),
            (word(&["elev", "elevation", "dem"]), Self::Elevation),
            (word(&["cc"]) || has(&["canopycov"]), Self::Cover),
            (word(&["cbh"]) || has(&["baseheight"]), Self::BaseHeight),
            (word(&["ch"]) || has(&["canopyheight", "standheight"]), Self::Height),
        ];
        tests.into_iter().find_map(|(matches, kind)| matches.then_some(kind))
    }

    fn is_fuel(self) -> bool {
        matches!(self, Self::Fuel40 | Self::Fuel13 | Self::Fuel)
    }
}

impl<'a> LandscapeLayers<'a> {
    /// Takes one band of fuel models, or the five or more of a landscape in LANDFIRE's order and
    /// units.
    pub fn from_bands(name: &str, bands: Vec<Values<'a>>, georef: Option<Georef>) -> Result<Self> {
        let kinds = match bands.len() {
            1 => &[Kind::Fuel][..],
            // Seven bands are the first five, then duff and coarse woody debris.
            5 | 7 => &Kind::BANDS[..5],
            8..=10 => &Kind::BANDS,
            count => {
                let message = format!(
                    "{count} bands are not a landscape: give fuel models alone, or elevation, slope, \
                     aspect, fuel model, canopy cover, height, base height and bulk density"
                );
                return Err(Error::invalid(name, message));
            }
        };
        Self::from_kinds(name, kinds.iter().copied().zip(bands).collect(), georef)
    }

    fn from_kinds(
        name: &str,
        mut layers: Vec<(Kind, Values<'a>)>,
        georef: Option<Georef>,
    ) -> Result<Self> {
        let mut take = |wanted: Kind| {
            Some(layers.remove(layers.iter().position(|&(kind, _)| kind == wanted)?).1)
        };
        let fuel = [Kind::Fuel40, Kind::Fuel13, Kind::Fuel].into_iter().find_map(&mut take);
        let degrees = take(Kind::SlopeDegrees).map(|values| (values, SlopeUnit::Degrees));
        Ok(Self {
            fuel: fuel.ok_or_else(|| no_fuel(name))?,
            elevation: take(Kind::Elevation),
            slope: degrees.or(take(Kind::SlopePercent).map(|values| (values, SlopeUnit::Percent))),
            aspect: take(Kind::Aspect),
            canopy_cover: take(Kind::Cover),
            canopy_height: take(Kind::Height).map(|values| (values, 0.1)),
            canopy_base_height: take(Kind::BaseHeight).map(|values| (values, 0.1)),
            georef,
            metres_per_unit: None,
            warnings: Vec::new(),
        })
    }
}

fn no_fuel(name: &str) -> Error {
    Error::invalid(
        name,
        "no layer of fuel models: no raster's name has F40, F13, FBFM or fuel in it",
    )
}

/// Reads a `.lcp`, a raster of a landscape's bands, or a raster of fuel models.
pub fn read_landscape(mut input: Input) -> Result<LandscapeLayers<'static>> {
    if super::lcp::is_lcp(&mut input)? {
        return read_lcp(input);
    }
    let name = input.name().to_owned();
    let mut bands = read_bands(input)?;
    let georef = bands.first().and_then(|band| band.georef.clone());
    let mut warnings: Vec<String> =
        bands.iter_mut().flat_map(|band| band.warnings.drain(..)).collect();
    warnings.dedup();
    // LANDFIRE's service stacks layers in the order that they were asked for, and names each band.
    let kind = |band: &Raster| Kind::of(band.band_name.as_deref()?);
    let is_coded = |band: &Raster| matches!(kind(band), Some(Kind::Fuel40 | Kind::Fuel13));
    let layers = if bands.iter().any(is_coded) && bands.iter().filter_map(kind).count() > 1 {
        let named = bands.into_iter().filter_map(|band| Some((kind(&band)?, band.values)));
        LandscapeLayers::from_kinds(&name, named.collect(), georef)
    } else {
        LandscapeLayers::from_bands(
            &name,
            bands.into_iter().map(|band| band.values).collect(),
            georef,
        )
    };
    Ok(LandscapeLayers { warnings, ..layers? })
}

/// The rasters in a folder that are layers of a landscape, by their names.
pub fn layer_files(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(find_layers(folder, DEPTH)?.into_iter().map(|(_, path)| path).collect())
}

fn find_layers(folder: &Path, depth: usize) -> Result<Vec<(Kind, PathBuf)>> {
    let os = |error| Error::os(&folder.display().to_string(), error);
    let entries = folder.read_dir().map_err(os)?.map(|entry| Ok(entry.map_err(os)?.path()));
    let mut paths = entries.collect::<Result<Vec<_>>>()?;
    paths.sort();
    let mut layers = Vec::new();
    for path in paths {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if stem.starts_with('.') {
            continue;
        } else if path.is_dir() && depth > 0 {
            layers.extend(find_layers(&path, depth - 1)?);
        } else if ["tif", "tiff", "asc", "npy"].contains(&extension.as_str()) {
            layers.extend(Kind::of(&stem).map(|kind| (kind, path.clone())));
        }
    }
    Ok(layers)
}

/// Reads a folder of layers, which must line up. It takes the 40 fuel models over the 13.
pub fn read_layer_folder(folder: &Path) -> Result<LandscapeLayers<'static>> {
    let name = folder.display().to_string();
    let mut files = find_layers(folder, DEPTH)?;
    files.sort_by_key(|&(kind, _)| kind as u8);
    let (fuel, _) =
        *files.first().filter(|(kind, _)| kind.is_fuel()).ok_or_else(|| no_fuel(&name))?;
    files.retain(|&(kind, _)| kind == fuel || !kind.is_fuel());
    if let Some([(_, one), (_, other)]) = files.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        let (one, other) = (one.display(), other.display());
        return Err(Error::invalid(
            &name,
            format!("{one} and {other} are the same layer: keep one"),
        ));
    }
    let read = |path| read_raster(Input::open(path)?, None);
    let Raster { values, georef, mut warnings, .. } = read(&files[0].1)?;
    let (shape, fuel_name) = (values.shape(), files[0].1.display().to_string());
    let mut layers = vec![(fuel, values)];
    for (kind, path) in &files[1..] {
        let (layer, name) = (read(path)?, path.display().to_string());
        check_aligned(
            &name,
            layer.values.shape(),
            layer.georef.as_ref(),
            &fuel_name,
            shape,
            georef.as_ref(),
        )?;
        warnings.extend(layer.warnings);
        layers.push((*kind, layer.values));
    }
    Ok(LandscapeLayers { warnings, ..LandscapeLayers::from_kinds(&name, layers, georef)? })
}
