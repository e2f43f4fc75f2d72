//! The user's raster as costs for each unit of distance, converted a patch at a time.

use std::sync::Arc;

use super::classes::Classes;
use super::cover::Cover;
use super::lengths::Lengths;
use super::mode::{Mode, with_mode};
use crate::engine::{CellReader, Lookahead, MaskedValues, Move, Patch};
use crate::values::with_numbers;
use crate::{Cell, Number, Numbers, SolveError, Values};

/// The unit of a raster of speeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpeedUnit {
    /// km/h.
    KilometresPerHour,
    /// m/s.
    MetresPerSecond,
    /// mph.
    MilesPerHour,
}

impl SpeedUnit {
    /// The minutes that a metre takes at a speed of 1.
    pub(super) fn minutes_a_metre(self) -> f64 {
        match self {
            Self::KilometresPerHour => 60.0 / 1000.0,
            Self::MetresPerSecond => 1.0 / 60.0,
            Self::MilesPerHour => 60.0 / 1609.344,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Heights<'a> {
    Flat,
    /// The input is itself the elevation, and every cell costs 1.
    Input,
    Separate(Values<'a>),
}

#[derive(Clone, Debug)]
pub(super) struct Surface<'a> {
    pub input: MaskedValues<'a>,
    pub heights: Heights<'a>,
    pub classes: Option<Arc<Classes>>,
    /// The discriminant of each class's mode, if any is not motorised.
    pub modes: Option<Arc<Classes>>,
    pub cover: Option<Cover>,
    /// [`Self::has_modes`], kept for the engine's reads.
    pub carries_modes: bool,
    pub speed: Option<SpeedUnit>,
    pub negative_is_barrier: bool,
    pub zero_is_barrier: bool,
    pub lengths: Lengths,
    pub wraps: bool,
    /// Whether it wraps because its last column is its first one again.
    pub repeats_first_column: bool,
}

/// The step from a cell to its repeat. It is not 0, since a slope is a rise over a length.
const TO_REPEAT: f64 = 1e-12;

/// A raster of measurements mistaken for classes would lack millions.
const MOST_MISSING_CLASSES: usize = 20;

impl<'a> Surface<'a> {
    pub fn new(values: Values<'a>) -> Self {
        Self {
            input: MaskedValues { values, barriers: None },
            heights: Heights::Flat,
            classes: None,
            modes: None,
            cover: None,
            carries_modes: false,
            speed: None,
            negative_is_barrier: false,
            zero_is_barrier: false,
            lengths: Lengths::uniform(1.0, 1.0),
            wraps: false,
            repeats_first_column: false,
        }
    }

    pub fn view(&self) -> Surface<'_> {
        let heights = match &self.heights {
            Heights::Separate(elevation) => Heights::Separate(elevation.view()),
            other => other.clone(),
        };
        let (classes, lengths) = (self.classes.clone(), self.lengths.clone());
        let (modes, cover) = (self.modes.clone(), self.cover.clone());
        Surface { input: self.input.view(), heights, classes, modes, cover, lengths, ..*self }
    }

    /// Whether the costs are the input's own numbers, with nothing laid over them.
    pub fn is_bare(&self) -> bool {
        let is_converted = self.classes.is_some() || self.speed.is_some() || self.zero_is_barrier;
        !(is_converted
            || self.has_heights()
            || self.cover.is_some()
            || self.input.barriers.is_some())
    }

    /// Whether slopes change the speed of any cell.
    pub fn has_modes(&self) -> bool {
        let on_foot_or_cycle = |cover: &Cover| cover.kinds.iter().any(|it| it.1 != Mode::Motorised);
        self.has_heights() && (self.modes.is_some() || self.cover.iter().any(on_foot_or_cycle))
    }

    pub fn step_length(&self, from: Cell, by: Move) -> f64 {
        let on_seam = by.rows == 0 && by.from(from, self.shape(), false).is_none();
        if self.repeats_first_column && on_seam { TO_REPEAT } else { self.lengths.of(from.0, by) }
    }

    /// No step costs less, unless it is free. It is 0 unless a table of classes gives every cost.
    pub fn least_step(&self) -> f64 {
        let is_changed = self.has_heights() || self.cover.is_some() || self.speed.is_some();
        let classes = self.classes.as_ref().filter(|_| !is_changed && !self.repeats_first_column);
        classes.map_or(0.0, |classes| classes.least_above_zero() * self.lengths.least_half())
    }

    pub fn elevation(&self) -> Option<&Values<'a>> {
        match &self.heights {
            Heights::Flat => None,
            Heights::Input => Some(&self.input.values),
            Heights::Separate(elevation) => Some(elevation),
        }
    }

    pub fn check(&self) -> Result<(), SolveError> {
        self.lengths.check()?;
        self.input.check_barriers()?;
        if let Some(elevation) = self.elevation() {
            self.input.check_shape("elevation", elevation.shape())?;
        }
        if let Some(cover) = &self.cover {
            self.input.check_shape("cover", cover.codes.shape())?;
        }
        match (&self.heights, &self.classes) {
            (Heights::Input, _) => Ok(()),
            (_, Some(classes)) => self.check_classes(classes),
            _ if self.negative_is_barrier => Ok(()),
            _ => self.input.check_signs(),
        }
    }

    fn check_classes(&self, classes: &Classes) -> Result<(), SolveError> {
        if !self.negative_is_barrier {
            classes.check_signs()?;
        }
        let (numbers, nodata) = (self.input.values.numbers(), self.input.values.nodata());
        let mut missing = match numbers {
            Numbers::U8(bytes) => missing_classes(&distinct(bytes), nodata, classes),
            _ => with_numbers!(numbers, cells => missing_classes(cells, nodata, classes)),
        };
        missing.sort_by(f64::total_cmp);
        if missing.is_empty() {
            Ok(())
        } else {
            Err(SolveError::MissingClasses { classes: missing })
        }
    }

    fn read_classes(&self, classes: &Classes, patch: &mut Patch<'_, f64>) {
        let values = &self.input.values;
        if let Numbers::U8(bytes) = values.numbers() {
            let nodata = values.nodata().and_then(u8::from_f64).map_or(usize::MAX, usize::from);
            patch.merge(bytes, values.cols(), move |_, byte| match usize::from(byte) {
                class if class == nodata => f64::INFINITY,
                class => classes.byte_costs[class],
            });
        } else {
            patch.read(values, f64::MIN);
            patch.map(|class| classes.cost(class));
        }
    }

    /// Puts each cell's mode into its height.
    fn read_modes(&self, heights: &mut Patch<'_, f64>) {
        let values = &self.input.values;
        match &self.modes {
            Some(modes) => with_numbers!(values.numbers(), cells => {
                heights.merge(cells, values.cols(), |height, class| {
                    let mode = Some(modes.value(class.to_f64())).filter(|mode| mode.is_finite());
                    with_mode(height, mode.unwrap_or(0.0) as u8)
                })
            }),
            None => heights.map(|height| with_mode(height, Mode::Motorised as u8)),
        }
        if let Some(cover) = &self.cover {
            cover.read_modes(heights);
        }
    }
}

fn distinct(bytes: &[u8]) -> Vec<u8> {
    let mut seen = [false; 256];
    bytes.iter().for_each(|&byte| seen[usize::from(byte)] = true);
    (0..=u8::MAX).filter(|&byte| seen[usize::from(byte)]).collect()
}

fn missing_classes<T: Number>(cells: &[T], nodata: Option<f64>, classes: &Classes) -> Vec<f64> {
    let nodata = nodata.and_then(T::from_f64);
    let mut missing = Vec::new();
    for class in cells.iter().filter(|&&cell| Some(cell) != nodata).map(|cell| cell.to_f64()) {
        if classes.value(class).is_nan() && !missing.contains(&class) {
            missing.push(class);
            if missing.len() == MOST_MISSING_CLASSES {
                break;
            }
        }
    }
    missing
}

impl CellReader<f64> for Surface<'_> {
    fn shape(&self) -> (usize, usize) {
        self.input.values.shape()
    }

    fn wraps(&self) -> bool {
        self.wraps
    }

    fn seam_half_length(&self) -> Option<f64> {
        self.repeats_first_column.then_some(TO_REPEAT / 2.0)
    }

    fn read_values(&self, patch: &mut Patch<'_, f64>) {
        match (&self.heights, &self.classes) {
            (Heights::Input, _) => patch.map(|_| 1.0),
            (_, Some(classes)) => self.read_classes(classes, patch),
            _ => patch.read(&self.input.values, 0.0),
        }
        if self.zero_is_barrier {
            patch.map(|value| if value == 0.0 { f64::INFINITY } else { value });
        }
        if let Some(cover) = &self.cover {
            cover.read_values(patch);
            patch.close_missing(&self.input.values);
        }
        if let Some(pace) = self.speed.map(SpeedUnit::minutes_a_metre) {
            patch.map(|speed| if speed < f64::INFINITY { pace / speed.abs() } else { speed });
        }
        if let Some(elevation) = self.elevation() {
            patch.close_missing(elevation);
        }
        self.input.close_barriers(patch);
    }

    fn look_ahead(&self, origin: Cell, ahead: &mut Lookahead) {
        self.input.look_ahead(origin, ahead);
    }

    fn has_heights(&self) -> bool {
        self.elevation().is_some()
    }

    fn read_heights(&self, patch: &mut Patch<'_, f64>) {
        if let Some(elevation) = self.elevation() {
            patch.read(elevation, f64::MIN);
            // These cells are barriers already; a finite height keeps NaN out of their steps.
            patch.map(|height| if height < f64::INFINITY { height } else { 0.0 });
        }
        if self.carries_modes {
            self.read_modes(patch);
        }
    }

    fn lengths_vary(&self) -> bool {
        !self.lengths.is_uniform()
    }

    fn half_lengths(&self, upper_row: usize) -> [f64; Move::KINDS.len()] {
        self.lengths.halves(upper_row)
    }
}
