//! From a user's files to a landscape, with its breaks and treatments.

use std::time::Instant;

use gridspread::wildfire::{FuelModel, Landscape, Layers, Treatment};
use gridspread::{Grid, Values, Window};
use gridspread_geo::{GroundLengths, Map};
use gridspread_io::wildfire::{self as io, BulkDensity, ClockTime, LandscapeLayers};
use gridspread_render::{Backdrop, Scene};

use super::crown::{CrownOptions, check_canopy};
use super::options::{North, WildfireOptions};
use super::{doubts, explain, treatments};
use crate::error::{Error, Result};
use crate::input::Input;
use crate::options::SpreadQuery;
use crate::product::Outputs;
use crate::setting::Setting;
use crate::{heights, scenery};

/// The height of a canopy of which only the cover is known, as FARSITE assumes it.
const USUAL_CANOPY_M: u8 = 15;

/// What Cell2Fire and ELMFIRE put where nothing burns.
const BARE_GROUND: [u16; 2] = [0, 256];

/// The hectares in so many cells, to the square centimetre, so that 3 times 0.09 prints as 0.27.
pub(super) fn area(cells: u64, cell_hectares: f64) -> f64 {
    (cells as f64 * cell_hectares * 1e8).round() / 1e8
}

/// A landscape on its map: what every kind of wildfire run holds.
#[derive(Debug)]
pub struct Land {
    /// With its breaks and treatments.
    pub landscape: Landscape,
    pub setting: Setting,
    /// The grid bearing of true north, by which winds were turned.
    pub true_north: f64,
    /// The time taken to check and pack the layers, which counts towards a solve.
    pub(super) pack_seconds: f64,
    /// The fuel numbers as they were given.
    pub(super) fuel: Values<'static>,
    /// Whether there are canopy base heights, by which to judge crown fire.
    pub(super) has_crowns: bool,
    /// Whether crown fire and spotting are modelled.
    pub(super) physics: CrownOptions,
    /// The time at minute 0, if outputs name times.
    pub(super) clock: Option<ClockTime>,
    elevation: Option<Values<'static>>,
}

impl Land {
    pub(super) fn load(
        options: &WildfireOptions,
        outputs: Outputs,
        clock: Option<ClockTime>,
    ) -> Result<Self> {
        let (land, threads) = (&options.land, options.limits.threads());
        let custom = match &land.fuel_models {
            Some(input) => io::read_fuel_models(input.text()?)?,
            None => Vec::new(),
        };
        let (map, mut read) = read_layers(&options.input, options.crowns.crown, threads)?;
        let mut setting = Setting::new(map, &options.map, threads, outputs)?;
        (setting.until, setting.warnings) = (options.limits.until()?, read.warnings.clone());
        if !options.crowns.crown && options.files.fire_type.is_some() {
            setting.warnings.push("without `$crown`, `$fire_type` shows only surface fire".into());
        }
        let closed = setting.closed(&options.map.barriers)?;
        if let Some(dem) = &land.dem {
            let mut dem = setting.layer(dem)?;
            setting.map.align(&dem.map)?;
            // Its warning is left out, since every layer of a landscape may hold those marks.
            heights::in_metres(&mut dem)?;
            (read.elevation, read.slope, read.aspect) = (Some(dem.values), None, None);
        }
        let size =
            land.cell_size.map_or_else(|| cell_metres(&mut setting, read.metres_per_unit), Ok)?;
        let (south_up, true_north) = orientation(&setting.map, land.north);
        let bare = BARE_GROUND.map(|number| FuelModel::new(number, "no fuel"));
        let models = bare.into_iter().chain(custom.clone());
        let layers = Layers::new(read.fuel.view(), size.0, size.1).fuel_models(models);
        let layers = stack(layers.south_up(south_up).true_north(true_north), &read, &mut setting)?;
        let started = Instant::now();
        let mut landscape = layers.build().map_err(|error| explain(error, &setting.map.name))?;
        let pack_seconds = started.elapsed().as_secs_f64();
        let north_per_row = if south_up { size.1 } else { -size.1 };
        let doubts = doubts::about(&read, (size.0, north_per_row), true_north);
        setting.warnings.extend(doubts.map(|doubt| format!("{}: {doubt}", setting.map.name)));
        for input in &land.treatments {
            treatments::apply(input, &mut landscape, &custom, size, &mut setting)?;
        }
        if let Some(closed) = closed {
            let cells = closed.indexed().filter(|(_, closed)| **closed).map(|(cell, _)| cell);
            let treated = landscape.treat(cells, Treatment::FIREBREAK);
            treated.map_err(|error| explain(error, &setting.map.name))?;
        }
        let has_crowns = read.canopy_cover.is_some() && read.canopy_base_height.is_some();
        let LandscapeLayers { fuel, elevation, .. } = read;
        let physics = options.crowns.clone();
        Ok(Self {
            landscape,
            setting,
            true_north,
            pack_seconds,
            fuel,
            has_crowns,
            physics,
            clock,
            elevation,
        })
    }

    /// What the clock shows at a minute of the fire, if outputs name times.
    pub(super) fn time_at(&self, minute: f64) -> Option<String> {
        self.clock.map(|start| start.after(minute).to_string())
    }

    /// The ground as every view shows it.
    pub(super) fn scene(&self, subject: &str, query: &SpreadQuery) -> Scene<'_> {
        let backdrop = |position| {
            let cell = Window::of_shape(self.setting.map.shape).locate(position);
            match cell.and_then(|cell| self.landscape.fuel(cell)) {
                Some(fuel) if FuelModel::burns(fuel) => Backdrop::Value(fuel.number.into()),
                Some(_) => Backdrop::Barrier,
                None => Backdrop::NoData,
            }
        };
        Scene {
            backdrop: Box::new(backdrop),
            value_name: "fuel model".into(),
            barrier_name: "unburnable",
            elevation: self.elevation.as_ref().map(Values::view),
            until: None,
            ..scenery::base(&self.setting, subject, &query.title)
        }
    }
}

/// Only crown fire needs the canopy's bulk density, and it needs the rest of the canopy too.
fn read_layers(
    input: &Input,
    crown: bool,
    threads: usize,
) -> Result<(Map, LandscapeLayers<'static>)> {
    let (name, density) = (input.name(), if crown { BulkDensity::Read } else { BulkDensity::Skip });
    let mut read = match input {
        Input::Array { map, bands } => {
            LandscapeLayers::from_bands(&name, bands.clone(), map.georef.clone())?
        }
        file => {
            file.keep("landscape", |it| Ok(io::read_landscape(it.open()?, density, threads)?))?
        }
    };
    if crown {
        check_canopy(&read, &name)?;
    } else {
        read.canopy_bulk_density = None;
    }
    let trimmed = name.trim_end_matches(std::path::is_separator);
    let name = if trimmed.is_empty() { &name } else { trimmed };
    Ok((Map::new(name.into(), read.fuel.shape(), read.georef.take()), read))
}

/// Adds the terrain and the canopy.
fn stack<'v>(
    mut layers: Layers<'v>,
    read: &'v LandscapeLayers,
    setting: &mut Setting,
) -> Result<Layers<'v>> {
    let name = &setting.map.name;
    layers = match (&read.slope, &read.aspect, &read.elevation) {
        (Some((slope, unit)), Some(aspect), _) => {
            layers.slope_and_aspect(slope.view(), *unit, aspect.view())
        }
        (_, _, Some(elevation)) => layers.elevation(elevation.view(), 1.0),
        (None, None, None) => layers,
        _ => {
            return Err(Error::input(format!(
                "{name}: slope and aspect are needed together, or else elevation"
            )));
        }
    };
    let Some(cover) = &read.canopy_cover else {
        if read.canopy_height.is_some() {
            setting.warnings.push(format!(
                "{name}: has no canopy cover, so no fuel is sheltered from the wind"
            ));
        }
        return Ok(layers);
    };
    layers = layers.canopy_cover(cover.view());
    if let Some((base, unit)) = &read.canopy_base_height {
        layers = layers.canopy_base_height(base.view(), *unit);
    }
    if let Some((density, unit)) = &read.canopy_bulk_density {
        layers = layers.canopy_bulk_density(density.view(), *unit);
    }
    Ok(match &read.canopy_height {
        Some((height, unit)) => layers.canopy_height(height.view(), *unit),
        None => {
            setting
                .warnings
                .push(format!("{name}: has no canopy height, so {USUAL_CANOPY_M} m is assumed"));
            layers.canopy_height(Grid::filled(cover.rows(), cover.cols(), USUAL_CANOPY_M), 1.0)
        }
    })
}

/// A cell's (width, height) on the ground. Coordinates without a CRS are metres, or else `unit`.
fn cell_metres(setting: &mut Setting, unit: Option<f64>) -> Result<(f64, f64)> {
    let Map { name, shape, georef, .. } = &setting.map;
    let refuse = |why: &str| Error::input(format!("{name}: {why}; give `$cell_size` in metres"));
    let georef = georef.as_ref().ok_or_else(|| refuse("has no cell size"))?;
    match georef.ground(*shape).map_err(|why| refuse(&why))? {
        GroundLengths::Uniform { width, height, metres } => match unit.unwrap_or(1.0) {
            _ if metres => {
                setting.warnings.extend(setting.map.length_warning());
                Ok((width, height))
            }
            scale if width * scale >= 0.1 => Ok((width * scale, height * scale)),
            _ => Err(refuse("its cells are too small to be in metres, and `$crs` is not set")),
        },
        GroundLengths::ByRow(lengths) => {
            let (last, middle) = ((shape.0 - 1) as f64, (shape.0 - 1) as f64 / 2.0);
            let width = lengths.east_west(middle);
            let worst = [0.0, last].map(|row| (lengths.east_west(row) / width - 1.0).abs());
            if let error @ 0.01.. = worst[0].max(worst[1]) {
                setting.warnings.push(format!(
                    "{name}: cells are taken to be as wide as those in the middle, which is {:.0}% out at the edge; \
                     a projected CRS avoids that",
                    error * 100.0
                ));
            }
            Ok((width, lengths.north_south(middle - 0.5, middle + 0.5)))
        }
    }
}

/// Whether the first row is the southernmost, and the grid bearing of north at the centre.
fn orientation(map: &Map, north: North) -> (bool, f64) {
    let Some(georef) = &map.georef else { return (false, 0.0) };
    let south_up = georef.transform.is_mirrored();
    let from_up = georef.convergence(map.shape.0 as f64 / 2.0, map.shape.1 as f64 / 2.0);
    let bearing = from_up
        .filter(|_| north == North::True)
        .map(|from_up| if south_up { 180.0_f64.copysign(from_up) - from_up } else { from_up });
    (south_up, bearing.unwrap_or(0.0))
}
