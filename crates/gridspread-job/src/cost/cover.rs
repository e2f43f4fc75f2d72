//! Water and roads, drawn on the grid.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use gridspread::{Cell, Grid, Values, memory};
use gridspread_geo::Shape;
use gridspread_io::{Wanted, quoted};
use serde::Serialize;

use super::road_speeds::{RoadSpeeds, WATER};
use super::travel::TravelOptions;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::layer::read_shapes;
use crate::setting::Setting;
use crate::words::count;

const ROADS: Wanted =
    Wanted { osm_layers: &["highway"], class_fields: &["highway", "fclass", "class"] };
const RIVERS_AND_LAKES: Wanted =
    Wanted { osm_layers: &["natural=water", "waterway=river,canal"], class_fields: &[] };

/// The most classes that a message names. The summary lists them all.
const NAMED: usize = 20;

#[derive(Debug)]
pub(crate) struct Cover {
    /// As [`RoadSpeeds`] numbers them.
    pub codes: Arc<Grid<u8>>,
    pub summary: CoverSummary,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct CoverSummary {
    pub roads: Option<RoadSummary>,
    pub water: Option<WaterSummary>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct RoadSummary {
    /// Those that were used, on the raster or not.
    pub features: usize,
    pub cells: usize,
    /// For each class that has no speed, its number of roads.
    pub skipped: BTreeMap<String, usize>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct WaterSummary {
    pub cells: usize,
}

/// Visits each cell under the job's water and roads with a code, of which the greatest holds it.
/// The summary has yet to count its cells.
pub(crate) fn draw_cover(
    options: &TravelOptions,
    speeds: &RoadSpeeds,
    setting: &mut Setting,
    mut visit: impl FnMut(Cell, u8),
) -> Result<CoverSummary> {
    let mut summary = CoverSummary::default();
    for input in &options.water {
        setting.close_under(input, RIVERS_AND_LAKES, draw_water, &mut |cell| visit(cell, WATER))?;
        summary.water.get_or_insert_default();
    }
    for input in &options.roads {
        let roads = summary.roads.get_or_insert_default();
        draw_roads(input, speeds, setting, roads, &mut visit)?;
    }
    if let Some(roads) = &summary.roads {
        let names: Vec<_> = options.roads.iter().map(Input::name).collect();
        roads.check(&names.join(", "), speeds, setting)?;
    }
    Ok(summary)
}

/// A river closes the cells that it crosses, and a lake those whose centres it holds.
fn draw_water(shape: &Shape, grid: (usize, usize), close: &mut dyn FnMut(Cell)) {
    shape.trace(grid, &mut *close);
    shape.fill(grid, close);
}

/// Until they are counted, `summary.cells` says only whether a road has met the grid.
fn draw_roads(
    input: &Input,
    speeds: &RoadSpeeds,
    setting: &mut Setting,
    summary: &mut RoadSummary,
    visit: &mut impl FnMut(Cell, u8),
) -> Result<()> {
    let mut shapes = read_shapes(input, &setting.map, setting.threads, ROADS)?;
    setting.warnings.append(&mut shapes.warnings);
    let codes: Vec<_> = shapes.classes.iter().map(|class| speeds.code(class).flatten()).collect();
    let mut lines = vec![0; codes.len()];
    shapes.lay(&setting.map, |shape, class| {
        lines[class] += usize::from(!shape.lines.is_empty());
        if let Some(code) = codes[class] {
            shape.trace(setting.map.shape, |cell| {
                visit(cell, code);
                summary.cells = 1;
            });
        }
    });
    for ((class, code), lines) in shapes.classes.iter().zip(codes).zip(lines) {
        match code {
            Some(_) => summary.features += lines,
            None if lines > 0 => *summary.skipped.entry(class.clone()).or_default() += lines,
            None => {}
        }
    }
    Ok(())
}

impl RoadSummary {
    /// Refuses roads of which none can be used, and warns of classes that the table lacks.
    fn check(&self, files: &str, speeds: &RoadSpeeds, setting: &mut Setting) -> Result<()> {
        let refuse = |why: String| Err(Error::input(format!("{files}: {why}")));
        if self.features == 0 && self.skipped.is_empty() {
            return refuse("holds no lines, and only lines are roads".into());
        }
        if self.features == 0 {
            let classes = list(self.skipped.keys());
            return refuse(format!("no road has a speed; give one to {classes} in `$road_speeds`"));
        }
        let mut missing = self.skipped.keys().filter(|it| speeds.code(it).is_none()).peekable();
        if missing.peek().is_some() {
            let roads = count(missing.clone().map(|class| self.skipped[class]).sum(), "road");
            setting.warnings.push(format!(
                "{files}: left out {roads} for want of a speed; give one to {} in `$road_speeds`",
                list(missing)
            ));
        }
        let Setting { map, regrid, warnings, .. } = setting;
        let missed = format!("no road lies on {}: {}", map.name, map.describe_extent());
        match regrid.as_ref().is_some_and(|regrid| regrid.is_clipped()) {
            _ if self.cells > 0 => {}
            true => warnings.push(format!("{files}: {missed}")),
            false => return refuse(missed),
        }
        Ok(())
    }
}

fn list<'c>(classes: impl Iterator<Item = &'c String>) -> String {
    let names: Vec<_> = classes.take(NAMED + 1).map(|class| quoted(class)).collect();
    let more = if names.len() > NAMED { " and more" } else { "" };
    format!("{}{more}", names[..names.len().min(NAMED)].join(", "))
}

impl Cover {
    /// Draws on the whole map, and counts the cells that have data and end as road or as water.
    pub fn draw(
        options: &TravelOptions,
        speeds: &RoadSpeeds,
        land: &Values,
        closed: Option<&Grid<bool>>,
        setting: &mut Setting,
    ) -> Result<Self> {
        // Roads come in no order, and each row that one crosses would be another small page.
        let (rows, cols) = land.shape();
        let mut codes = Grid::new(rows, cols, memory::zeroed(rows * cols)).map_err(Error::input)?;
        let draw = |cell, code: u8| codes[cell] = code.max(codes[cell]);
        let mut summary = draw_cover(options, speeds, setting, draw)?;
        let (mut water, mut roads, mut values) = (0, 0, vec![0.0; codes.cols()]);
        let none_closed = vec![false; codes.cols()];
        for (row, codes) in codes.iter_rows().enumerate() {
            land.read((row, 0), &mut values);
            let closed = closed.map_or(&none_closed[..], |closed| closed.row(row));
            for ((&code, value), closed) in codes.iter().zip(&values).zip(closed) {
                let counts = value.is_finite() & !closed;
                water += usize::from(counts & (code == WATER));
                roads += usize::from(counts & (code > WATER));
            }
        }
        summary.water.iter_mut().for_each(|it| it.cells = water);
        summary.roads.iter_mut().for_each(|it| it.cells = roads);
        Ok(Self { codes: Arc::new(codes), summary })
    }
}

impl fmt::Display for CoverSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(RoadSummary { features, cells, skipped }) = &self.roads {
            write!(f, "Roads: {features} on {}", count(*cells, "cell"))?;
            match skipped.values().sum::<usize>() {
                0 => writeln!(f)?,
                skipped => writeln!(f, ", and {skipped} skipped")?,
            }
        }
        self.water.iter().try_for_each(|water| writeln!(f, "Water: {}", count(water.cells, "cell")))
    }
}
