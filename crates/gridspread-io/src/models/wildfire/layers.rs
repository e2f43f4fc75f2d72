//! A landscape's layers, and the names and order by which each is known.

use gridspread::Values;
use gridspread::wildfire::SlopeUnit;
use gridspread_geo::Georef;

use crate::text::names::squeezed;
use crate::{Error, Result};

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
    /// With its unit in kg/m³.
    pub canopy_bulk_density: Option<(Values<'a>, f64)>,
    /// Where they lie.
    pub georef: Option<Georef>,
    /// The unit of the coordinates in metres, if the file says so apart from any CRS.
    pub metres_per_unit: Option<f64>,
    /// What the user should know about how they were read.
    pub warnings: Vec<String>,
}

/// Whether to read the canopy's bulk density, which only crown fire needs. Where it is skipped, a
/// fault in it does no harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BulkDensity {
    /// Read it, if it is there.
    Read,
    /// Do not spend time on it.
    Skip,
}

/// What a layer holds. Of two that serve the same end, the first is preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Fuel40,
    Fuel13,
    Fuel,
    Elevation,
    SlopeDegrees,
    SlopePercent,
    Aspect,
    Cover,
    /// Cell2Fire's `ccf`.
    Cell2FireCover,
    Height,
    /// Cell2Fire's `hm`, in metres.
    Cell2FireHeight,
    BaseHeight,
    BulkDensity,
    /// Duff or woody debris.
    Unused,
}

impl Kind {
    /// The bands of a landscape raster, in order. Any after these are not needed.
    const BANDS: [Self; 8] = [
        Self::Elevation,
        Self::SlopeDegrees,
        Self::Aspect,
        Self::Fuel,
        Self::Cover,
        Self::Height,
        Self::BaseHeight,
        Self::BulkDensity,
    ];

    /// Knows names such as `LC22_F40_230`, `US_200CBH_19` and `canopy_cover`.
    pub(super) fn of(name: &str) -> Option<Self> {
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
            (whole == "ccf", Self::Cell2FireCover),
            (whole == "hm", Self::Cell2FireHeight),
            (word(&["cbd"]) || has(&["bulkdensity"]), Self::BulkDensity),
            (word(&["duff", "woody", "cwd"]), Self::Unused),
        ];
        tests.into_iter().find_map(|(matches, kind)| matches.then_some(kind))
    }

    /// The kinds of so many bands that have no names.
    pub(super) fn in_order(name: &str, count: usize) -> Result<&'static [Self]> {
        Ok(match count {
            1 => &[Self::Fuel][..],
            // Seven bands are the first five, then duff and coarse woody debris.
            5 | 7 => &Self::BANDS[..5],
            8..=10 => &Self::BANDS,
            count => {
                let message = format!(
                    "{count} bands are not a landscape: give fuel models alone, or elevation, slope, \
                     aspect, fuel model, canopy cover, height, base height and bulk density"
                );
                return Err(Error::invalid(name, message));
            }
        })
    }

    pub(super) fn is_fuel(self) -> bool {
        matches!(self, Self::Fuel40 | Self::Fuel13 | Self::Fuel)
    }
}

impl<'a> LandscapeLayers<'a> {
    /// Takes one band of fuel models, or the five or more of a landscape in LANDFIRE's order and
    /// units.
    pub fn from_bands(name: &str, bands: Vec<Values<'a>>, georef: Option<Georef>) -> Result<Self> {
        let kinds = Kind::in_order(name, bands.len())?;
        Self::from_kinds(name, kinds.iter().copied().zip(bands).collect(), georef)
    }

    pub(super) fn from_kinds(
        name: &str,
        mut layers: Vec<(Kind, Values<'a>)>,
        georef: Option<Georef>,
    ) -> Result<Self> {
        let by_cell2fire =
            layers.iter().any(|it| matches!(it.0, Kind::Cell2FireCover | Kind::Cell2FireHeight));
        let mut take = |wanted: Kind| {
            Some(layers.remove(layers.iter().position(|&(kind, _)| kind == wanted)?).1)
        };
        let fuel = [Kind::Fuel40, Kind::Fuel13, Kind::Fuel].into_iter().find_map(&mut take);
        let degrees = take(Kind::SlopeDegrees).map(|values| (values, SlopeUnit::Degrees));
        let tenths = take(Kind::Height).map(|values| (values, 0.1));
        // Both tools have a `cbh` and a `cbd`, so those are in the units of the layers beside them.
        let (base_unit, density_unit) =
            if by_cell2fire && tenths.is_none() { (1.0, 1.0) } else { (0.1, 0.01) };
        Ok(Self {
            fuel: fuel.ok_or_else(|| no_fuel(name))?,
            elevation: take(Kind::Elevation),
            slope: degrees.or(take(Kind::SlopePercent).map(|values| (values, SlopeUnit::Percent))),
            aspect: take(Kind::Aspect),
            canopy_cover: take(Kind::Cover).or_else(|| take(Kind::Cell2FireCover)),
            canopy_height: tenths.or_else(|| Some((take(Kind::Cell2FireHeight)?, 1.0))),
            canopy_base_height: take(Kind::BaseHeight).map(|values| (values, base_unit)),
            canopy_bulk_density: take(Kind::BulkDensity).map(|values| (values, density_unit)),
            georef,
            metres_per_unit: None,
            warnings: Vec::new(),
        })
    }
}

pub(super) fn no_fuel(name: &str) -> Error {
    Error::invalid(
        name,
        "no layer of fuel models: no raster's name has F40, F13, FBFM or fuel in it",
    )
}
