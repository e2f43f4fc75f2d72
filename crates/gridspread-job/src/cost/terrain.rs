//! What the raster's values mean, and how long its steps are.

use std::sync::Arc;

use gridspread::cost::{Cost, Mode, Precision};
use gridspread::{Grid, Neighbours, SolveError, Values};
use gridspread_geo::GroundLengths;
use gridspread_io::{ClassTable, read_slope_factors};
use serde::Serialize;

use super::cover::Cover;
use super::directions::Directions;
use super::options::{CostOptions, TerrainOptions};
use super::road_speeds::RoadSpeeds;
use super::travel::TravelOptions;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::setting::Setting;

/// The unit in which steps and routes are measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum LengthUnit {
    Metres,
    /// Those of a raster that has coordinates but no CRS.
    MapUnits,
    Cells,
    /// Whatever the user's cell size is in.
    CellSize,
}

impl From<LengthUnit> for &str {
    fn from(unit: LengthUnit) -> Self {
        match unit {
            LengthUnit::Metres => "metres",
            LengthUnit::MapUnits => "map units",
            LengthUnit::Cells => "cells",
            LengthUnit::CellSize => "cell-size units",
        }
    }
}

/// The cells of a map, or of one chunk of it.
pub(crate) struct Layers {
    pub values: Values<'static>,
    pub dem: Option<Values<'static>>,
    pub closed: Option<Arc<Grid<bool>>>,
    /// Water and roads, in the codes of [`RoadSpeeds`].
    pub cover: Option<Arc<Grid<u8>>>,
}

/// [`TerrainOptions`] resolved for one map: all that a step's cost depends on but the cells.
#[derive(Debug)]
pub(crate) struct Terrain {
    pub options: TerrainOptions,
    pub directions: Directions,
    neighbours: Neighbours,
    precision: Precision,
    pub length_unit: LengthUnit,
    /// Whether steps cross from the last column to the first.
    pub wraps: bool,
    /// Whether the last column is the first one again, which joins the two sides too.
    pub repeats_first_column: bool,
    pub roads: RoadSpeeds,
    pub travel: TravelOptions,
    /// The water and roads of the whole map, if it is in memory and has any.
    pub cover: Option<Cover>,
    lengths: Option<GroundLengths>,
    classes: Option<Vec<Class>>,
    slope_factors: Option<Vec<(f64, f64)>>,
}

impl Terrain {
    pub fn new(job: &CostOptions, neighbours: Neighbours, setting: &mut Setting) -> Result<Self> {
        setting.warn_of_position();
        let (options, travel) = (&job.terrain, job.travel.clone());
        let (name, shape) = (&setting.map.name, setting.map.shape);
        let classes = options.reclass.as_ref().map(|it| read_classes(it, options)).transpose()?;
        let roads = RoadSpeeds::load(&travel, options.speed)?;
        let read_factors = |table: &Input| Ok::<_, Error>(read_slope_factors(table.text()?)?);
        let slope_factors = travel.slope_factors.as_ref().map(read_factors).transpose()?;
        let georef = setting.map.georef.as_ref().filter(|_| options.cell_size.is_none());
        let lengths = georef.map(|georef| georef.ground(shape)).transpose().map_err(|why| {
            Error::input(format!("{name}: {why}; correct it with `$crs`, or give `$cell_size`"))
        })?;
        let length_unit = match lengths {
            None if options.cell_size.is_some() => LengthUnit::CellSize,
            None => LengthUnit::Cells,
            Some(GroundLengths::Uniform { metres: false, .. }) => LengthUnit::MapUnits,
            Some(_) => LengthUnit::Metres,
        };
        let (options, wraps) = (options.clone(), georef.is_some_and(|georef| georef.wraps(shape)));
        let mut terrain = Self {
            options,
            directions: job.neighbours,
            neighbours,
            precision: job.precision.unwrap_or_default(),
            length_unit,
            wraps,
            repeats_first_column: georef.is_some_and(|it| it.repeats_first_column(shape)),
            roads,
            travel,
            cover: None,
            lengths,
            classes,
            slope_factors,
        };
        let doubt = setting.map.length_warning().filter(|_| terrain.options.cell_size.is_none());
        let needs_metres = terrain.is_timed() || terrain.options.dem.is_some();
        let assumed = metres_assumed(length_unit, name).filter(|_| needs_metres);
        setting.warnings.extend(doubt.or(assumed));
        if needs_metres {
            terrain.length_unit = LengthUnit::Metres;
        }
        if terrain.ignores_slopes() {
            setting.warnings.push(
                "`$dem` changes no speed, since every class is motorised; give the table of \
                 `$reclass` a column called mode, with walking or bicycling"
                    .into(),
            );
        }
        Ok(terrain)
    }

    fn ignores_slopes(&self) -> bool {
        let land = self.classes.iter().flatten().map(|class| class.mode);
        let mut modes = land.chain(self.roads.kinds().into_iter().map(|(_, mode)| mode));
        self.options.dem.is_some()
            && self.options.speed.is_some()
            && !self.travel.limits_slopes()
            && modes.all(|mode| mode == Mode::Motorised)
    }

    /// Whether a raster of unsigned whole numbers can hold every class.
    pub fn has_plain_classes(&self) -> bool {
        let fits = |number: f64| (0.0..=f64::from(i32::MAX)).contains(&number);
        let mut roads = (0..=u8::MAX).filter_map(|code| self.roads.number(code));
        self.classes.as_ref().is_some_and(|land| land.iter().all(|it| fits(it.number as f64)))
            && roads.all(fits)
    }

    /// Whether the result is in minutes.
    pub fn is_timed(&self) -> bool {
        self.options.speed.is_some() || self.options.walk.is_some()
    }

    /// The unit of the costs, where it is known.
    pub fn unit(&self) -> Option<&str> {
        self.options.unit.as_deref().or(self.is_timed().then_some("minutes"))
    }

    /// The model, without its sources, of cells whose first row is row `top` of the map.
    pub fn model(&self, layers: Layers, top: usize, setting: &Setting) -> Cost<'static> {
        let (Layers { values, dem, closed, cover }, options) = (layers, &self.options);
        let cost = match (options.walk, dem) {
            (Some(walk), Some(dem)) => Cost::new(values).walk(walk, dem),
            (Some(walk), None) => Cost::walking(walk, values),
            (None, Some(dem)) => Cost::new(values).dem(dem),
            (None, None) => Cost::new(values),
        };
        let cost = self.classes.iter().fold(cost, |cost, classes| {
            let cost = cost.reclass(classes.iter().map(|class| (class.number, class.value)));
            cost.modes(classes.iter().map(|class| (class.number, class.mode)))
        });
        let cost = cover.into_iter().fold(cost, |cost, it| cost.cover(it, &self.roads.kinds()));
        let cost = self.travel.max_slope.into_iter().fold(cost, Cost::max_slope);
        let cost = self.slope_factors.iter().cloned().fold(cost, Cost::slope_factors);
        let cost = options.speed.into_iter().fold(cost, Cost::speed);
        let cost = closed.into_iter().fold(cost, Cost::barriers);
        let cost = if self.repeats_first_column {
            cost.repeat_first_column()
        } else {
            cost.wrap(self.wraps)
        };
        self.measure(cost, top)
            .toward(options.toward)
            .negative_is_barrier(options.negative_is_barrier)
            .zero_is_barrier(options.zero_is_barrier)
            .cycling(self.travel.cycling.unwrap_or_default())
            .squeeze(!options.no_squeeze)
            .corner_cut(!options.no_corner_cut)
            .neighbours(self.neighbours)
            .any_angle(self.directions == Directions::Any)
            .precision(self.precision)
            .threads(setting.threads)
            .until(setting.limit())
    }

    fn measure(&self, cost: Cost<'static>, top: usize) -> Cost<'static> {
        match (&self.lengths, self.options.cell_size) {
            (&Some(GroundLengths::Uniform { width, height, .. }), _)
            | (_, Some((width, height))) => cost.cell_size(width, height),
            (Some(GroundLengths::ByRow(lengths)), _) => {
                let size =
                    |row| (lengths.east_west(row), lengths.north_south(row - 0.5, row + 0.5));
                cost.cell_size_by_row(|row| size(top as f64 + row))
            }
            (None, None) => cost,
        }
    }

    /// The solver's refusal, with the file at fault and the way out.
    pub fn explain(&self, error: SolveError, setting: &Setting) -> Error {
        const ADVICE: &str = "`$negative_is_barrier` makes negative values barriers";
        let table = self.options.reclass.as_ref().map(Input::name).unwrap_or_default();
        match error {
            SolveError::MissingClasses { classes } => {
                if let Some(blend) = classes.iter().find(|class| class.fract() != 0.0) {
                    return Error::input(format!(
                        "{}: holds {blend}, but `$reclass` needs whole-numbered classes; if \
                         resampling blended them, resample the original by nearest neighbour, or \
                         give it as it is with `$resolution`",
                        setting.map.name
                    ));
                }
                let noun = if classes.len() == 1 { "class" } else { "classes" };
                let classes: Vec<_> = classes.iter().map(f64::to_string).collect();
                Error::input(format!(
                    "{table}: has no row for {noun} {} of {}; give each a value or the word `barrier`",
                    classes.join(", "),
                    setting.map.name
                ))
            }
            SolveError::NegativeClass { .. } => Error::input(format!("{table}: {error}; {ADVICE}")),
            SolveError::StepLost { .. } => Error::input(format!(
                "{}: {error}; leave out `$precision`, or make barriers of the dearest cells",
                setting.map.name
            )),
            other => setting.explain(other, ADVICE),
        }
    }
}

fn metres_assumed(unit: LengthUnit, name: &str) -> Option<String> {
    let assumption = match unit {
        LengthUnit::Cells => "has no cell size, so a cell is taken as 1 metre; give `$cell_size`",
        LengthUnit::MapUnits => "has no CRS, so its coordinates are taken as metres; give `$crs`",
        _ => return None,
    };
    Some(format!("{name} {assumption}"))
}

/// A row of the table of classes.
#[derive(Debug)]
struct Class {
    number: i64,
    /// `None` is a barrier.
    value: Option<f64>,
    mode: Mode,
}

fn read_classes(table: &Input, options: &TerrainOptions) -> Result<Vec<Class>> {
    let classes =
        ClassTable::read_with(table.text()?, options.speed.and(options.dem.as_ref()).is_some())?;
    if classes.holds_speeds && options.speed.is_none() {
        return Err(Error::input(format!(
            "{}: its values are in a column called speed, so give their unit with `$speed`; if \
             they are costs, call the column cost",
            table.name()
        )));
    }
    let entry = |((class, value), (_, mode)): ((f64, f64), (f64, Mode))| {
        if class.fract() != 0.0 {
            return Err(Error::input(format!(
                "{}: class {class} is not a whole number",
                table.name()
            )));
        }
        Ok(Class { number: class as i64, value: Some(value).filter(|value| !value.is_nan()), mode })
    };
    classes.iter().zip(classes.modes()).map(entry).collect()
}
