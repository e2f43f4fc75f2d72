//! The rasters, features, tables, views and states of an evacuation.

use gridspread::analysis::evacuation::{Escape, Evacuation, Outlook};
use gridspread::{ArrivalField, Cell, Monitor};
use gridspread_geo::{Shape, contours};
use serde_json::{Value, json};

use super::run::{EvacuationRun, outlook_name};
use crate::cost::checks::needs_targets;
use crate::cost::products::surface_product;
use crate::cost::routes::{MATRIX_HEADER, route_feature};
use crate::error::{Error, Result};
use crate::options::SpreadQuery;
use crate::product::{Cells, Form, Product, Raster};
use crate::run::{Run, State, Stepped, Summary};
use crate::setting::Setting;
use crate::spread::step_count;

impl Run for EvacuationRun {
    type Query = SpreadQuery;

    fn setting(&self) -> &Setting {
        &self.setting
    }

    fn summary(&self, query: &SpreadQuery, monitor: Monitor) -> Result<Box<dyn Summary + '_>> {
        Ok(Box::new(self.summarise(query, monitor)?))
    }

    fn product(
        &self,
        name: &str,
        form: Form,
        query: &SpreadQuery,
        monitor: Monitor,
    ) -> Result<Product<'_>> {
        query.check(None)?;
        let map = &self.setting.map;
        Ok(match (name, form) {
            ("output", Form::Raster) => {
                let read_row = |row, out: &mut [f64]| {
                    out.iter_mut().zip(self.solved.row(row)).for_each(|(out, time)| *out = time);
                };
                Product::Raster(Raster::by_rows(map, Cells::Extended(query.dtype), read_row))
            }
            ("output", Form::Features) => self.areas(query)?,
            ("output", _) => Product::View(self.view(query, monitor)?),
            ("paths" | "matrix", _) if self.targets.places.is_empty() => {
                return Err(needs_targets(name));
            }
            ("paths", _) => {
                Product::features(map, self.routes(monitor)?.iter().map(|route| self.line(route)))
            }
            ("matrix", _) => self.target_table(monitor)?,
            ("surface" | "surface_values", _) => {
                surface_product(name, self.solved.model(), &self.terrain, &self.setting, query)
            }
            ("table", _) => self.weights_table(&query.levels, monitor)?.into_product(),
            _ => return Err(Error::usage(format!("`${name}` cannot go with `$ahead_of`"))),
        })
    }
}

impl EvacuationRun {
    fn line(&self, route: &Escape) -> (Shape, Value) {
        let (shape, properties) =
            route_feature(route, &self.setting.sources, &self.targets, &self.setting.map);
        (shape, with_latest(properties, self.latest(&self.targets.places[route.target])))
    }

    /// A row for each target. One with no route has no shelter, and a dropped one no outlook.
    fn target_table(&self, monitor: Monitor) -> Result<Product<'_>> {
        let mut routes = self.routes(monitor)?.iter().peekable();
        let mut records = Vec::new();
        for (label, index) in self.targets.listed() {
            let named = json!({ "target_id": label.id, "target_name": label.name });
            records.push(match routes.next_if(|route| Some(route.target) == index) {
                Some(route) => self.line(route).1,
                None if index.is_some() => with_latest(named, f64::NEG_INFINITY),
                None => named,
            });
        }
        Ok(Product::of_records(
            [&MATRIX_HEADER[..], &["length", "latest", "outlook"]].concat(),
            records,
        ))
    }

    /// Polygons around the cells that must be left by each level, the largest first, and around
    /// those of each other outlook.
    fn areas(&self, query: &SpreadQuery) -> Result<Product<'_>> {
        let levels = self.levels(&query.levels)?.into_iter().rev();
        let others = [Outlook::AnyTime, Outlook::TooLate, Outlook::NoRoute].map(|it| (it, None));
        let area = |(outlook, level): (Outlook, Option<f64>)| {
            let field = WithOutlook { solved: &self.solved, outlook };
            let (polygons, cells) =
                contours::trace(&field, level.unwrap_or(0.0), &self.setting.map);
            let (outlook, unit) = (outlook_name(outlook), self.terrain.unit());
            let properties =
                json!({ "outlook": outlook, "level": level, "unit": unit, "cells": cells });
            (Shape { polygons, ..Shape::default() }, properties)
        };
        let areas = levels.map(|level| (Outlook::InTime, Some(level))).chain(others).map(area);
        Ok(Product::features(&self.setting.map, areas))
    }
}

fn with_latest(mut properties: Value, latest: f64) -> Value {
    properties["latest"] = json!(latest);
    properties["outlook"] = json!(outlook_name(Outlook::of(latest)));
    properties
}

/// The cells with one outlook, as a field to draw polygons on: their latest times if they are in
/// time, and otherwise 0.
struct WithOutlook<'a> {
    solved: &'a Evacuation<'static>,
    outlook: Outlook,
}

impl ArrivalField for WithOutlook<'_> {
    fn shape(&self) -> (usize, usize) {
        self.solved.model().values().shape()
    }

    fn read_arrivals(&self, (row, first): Cell, out: &mut [f64]) {
        for (col, out) in (first..).zip(out) {
            let latest = self.solved.latest((row, col));
            *out = match Outlook::of(latest) {
                outlook if outlook != self.outlook => f64::INFINITY,
                Outlook::InTime => latest,
                _ => 0.0,
            };
        }
    }

    fn parent(&self, _: Cell) -> Option<Cell> {
        None
    }
}

impl Stepped for EvacuationRun {
    fn clock(&self) -> &'static str {
        if self.terrain.is_timed() { "Minute" } else { "Time" }
    }

    fn state(&self, query: &SpreadQuery) -> Result<State<'_>> {
        query.check(None)?;
        let at = query.at.unwrap_or(0.0);
        let mark = move |latest: f64| match Outlook::of(latest - at) {
            Outlook::NoRoute => '#',
            Outlook::TooLate => '*',
            Outlook::InTime => 'o',
            Outlook::AnyTime => '.',
        };
        let line = move |row| self.solved.row(row).map(mark).collect();
        Ok(Box::new((0..self.setting.map.shape.0).map(line)))
    }

    fn step_count(&self, _: &SpreadQuery) -> Result<u64> {
        step_count(self.last().floor() + 1.0, "give `$at`")
    }

    fn step(&self, time: u64, _: &SpreadQuery) -> Result<State<'_>> {
        self.state(&SpreadQuery { at: Some(time as f64), ..SpreadQuery::default() })
    }
}
