//! The queries that every field of arrival times answers.

use std::path::PathBuf;

use gridspread::analysis::reach;
use gridspread::{ArrivalField, Monitor, Timeline, Values, Window};
use gridspread_geo::{Shape, contours, position};
use gridspread_io::Notation;
use gridspread_render::Scene;
use serde_json::json;

use super::catchments::catchments;
use crate::error::{Error, Result};
use crate::layer::find_cell;
use crate::options::{OutputFiles, SpreadQuery, refuse_any};
use crate::product::{Form, Output, Product, Raster};
use crate::run::{Run, State, Stepped};
use crate::views::View;

/// The most states that are printed as steps.
const MAX_STEPS: f64 = 100_000.0;

/// The options that [`SpreadRun::shared_product`] serves, and then the model's `own`.
pub(crate) fn outputs(files: &OutputFiles, own: &[Output<&Option<PathBuf>>]) -> Vec<Output> {
    const FORMS: &[Form] = &[Form::Raster, Form::View, Form::Features];
    const NEAREST: &[Form] = &[Form::Raster, Form::Features];
    let single = [("nearest", NEAREST, &files.nearest)].into_iter().chain(own.iter().copied());
    let single = single.map(|(name, forms, path)| (name, forms, path.as_slice().to_vec()));
    [("output", FORMS, files.output.clone())].into_iter().chain(single).collect()
}

/// A solved fire, cost surface or wildfire.
pub trait SpreadRun: Run<Query = SpreadQuery> {
    type Timeline: Timeline<Time = f64> + ArrivalField;
    /// What stands for a cell in each phase after the first, in a state as text.
    const MARKS: &'static [&'static str] = &["*", "."];

    fn timeline(&self) -> &Self::Timeline;

    /// The input, as given.
    fn values(&self) -> &Values<'_>;

    /// What the views show besides the timeline.
    fn scene(&self, query: &SpreadQuery, monitor: Monitor) -> Result<Scene<'_>>;

    /// The unit of the arrival times, unless only the user knows it.
    fn unit(&self) -> Option<&str> {
        Some("minutes")
    }

    /// What a clock shows at a time, if the run has one.
    fn clock_time(&self, _: f64) -> Option<String> {
        None
    }

    /// A time that the job itself is about.
    fn default_level(&self) -> Option<f64> {
        None
    }

    /// `levels` in order or, if there are none, the default or round ones that cover the run.
    fn levels(&self, levels: &[f64]) -> Result<Vec<f64>> {
        let (setting, default) = (self.setting(), self.default_level());
        let levels = if levels.is_empty() { default.as_slice() } else { levels };
        let last = if levels.is_empty() { reach(self.timeline(), setting.threads).1 } else { 0.0 };
        setting.levels(levels, last)
    }

    /// The query's time, if the run was solved that far, or else the end.
    fn time(&self, query: &SpreadQuery) -> Result<f64> {
        let at = query.at.unwrap_or_else(|| self.timeline().end());
        let query = SpreadQuery { at: Some(at), ..SpreadQuery::default() };
        self.setting().check_query(&query).map(|()| at)
    }

    /// The arrival times, isochrones and views, and the source that reached each cell.
    fn shared_product(
        &self,
        name: &str,
        form: Form,
        query: &SpreadQuery,
        monitor: Monitor,
    ) -> Result<Product<'_>> {
        let (setting, timeline) = (self.setting(), self.timeline());
        setting.check_query(query)?;
        Ok(match (name, form) {
            ("output", Form::Raster) => {
                let read_row = |row, out: &mut [f64]| timeline.read_arrivals((row, 0), out);
                Product::Raster(Raster::by_rows(
                    &setting.map,
                    setting.time_cells(query.dtype),
                    read_row,
                ))
            }
            ("output", Form::Features) => {
                // The largest comes first, so that a GIS draws the smaller ones on top.
                let levels = self.levels(&query.levels)?.into_iter().rev();
                let isochrone = move |level| {
                    let (polygons, cells) = contours::trace(timeline, level, &setting.map);
                    let mut properties =
                        json!({ "level": level, "unit": self.unit(), "cells": cells });
                    if let Some(time) = self.clock_time(level) {
                        properties["time"] = time.into();
                    }
                    (Shape { polygons, ..Shape::default() }, properties)
                };
                Product::features(&setting.map, levels.map(isochrone))
            }
            ("output", _) => {
                let scene = self.scene(query, monitor)?;
                Product::View(View::new::<Self::Timeline>(timeline, scene, query.at))
            }
            ("nearest", _) => catchments(setting, form, |cell| timeline.cause(position(cell))),
            _ => return Product::unknown(name),
        })
    }
}

impl<R: SpreadRun> Stepped for R {
    fn clock(&self) -> &'static str {
        if self.unit() == Some("minutes") { "Minute" } else { "Cost" }
    }

    /// Cells that are not reached stand as they were typed.
    fn state(&self, query: &SpreadQuery) -> Result<State<'_>> {
        let (notation, values, time) = (&self.setting().notation, self.values(), self.time(query)?);
        let separator = match notation {
            Notation::Binary if is_all_digits(values) => "",
            _ => notation.separator(),
        };
        Ok(Box::new((0..values.rows()).map(move |row| {
            let window = Window { top: row as i64, left: 0, rows: 1, cols: values.cols() as u64 };
            let (phases, mut line) = (self.timeline().phases(window, time), String::new());
            notation.spell_row(values, row, |col, typed| {
                let phase = usize::from(phases[(0, col)]).checked_sub(1);
                line.push_str(if col == 0 { "" } else { separator });
                line.push_str(phase.map_or(typed, |phase| R::MARKS[phase]));
            });
            line
        })))
    }

    fn step_count(&self, _: &SpreadQuery) -> Result<u64> {
        let why = "counts from 0, so it cannot go with a negative start; give `$at`";
        refuse_any(&[("steps", self.setting().is_signed())], why)?;
        let last = self.timeline().end().ceil().min(self.setting().limit().floor());
        step_count(last, "give `$until`")
    }

    fn step(&self, time: u64, _: &SpreadQuery) -> Result<State<'_>> {
        self.state(&SpreadQuery { at: Some(time as f64), ..SpreadQuery::default() })
    }
}

/// How many whole times there are from 0 to `last`. It refuses too many to print, with `advice`.
pub(crate) fn step_count(last: f64, advice: &str) -> Result<u64> {
    if last >= MAX_STEPS {
        return Err(Error::input(format!(
            "the run lasts until {last}, but `$steps` prints at most {MAX_STEPS} states; {advice}"
        )));
    }
    Ok(last as u64 + 1)
}

/// Whether an array can be printed as the puzzle prints it, a character a cell.
fn is_all_digits(values: &Values) -> bool {
    let is_digit = |value: f64| (value < 10.0) & (f64::from(value as u8) == value);
    find_cell(values, |value| !value.is_nan() & !is_digit(value)).is_none()
}
