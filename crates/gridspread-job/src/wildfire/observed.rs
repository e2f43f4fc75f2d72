//! A real fire's perimeter, and how well a run agrees with it.

use std::fmt;

use gridspread::{ArrivalField, Cell, Grid, Window};
use gridspread_geo::Shape;
use gridspread_io::Wanted;
use gridspread_render::Line;
use serde::Serialize;

use super::landscape::area;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::layer::Overlay;
use crate::scenery;
use crate::setting::Setting;
use crate::words::rounded;

/// What the real fire burned.
#[derive(Debug)]
pub(super) struct Observed {
    burned: Grid<bool>,
    /// Its polygons on the grid. A raster has none.
    outline: Shape,
}

/// What became of a cell, in the run and in the real fire. The numbers are those of the raster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Agreement {
    Neither = 0,
    Both = 1,
    Missed = 2,
    Overpredicted = 3,
}

impl Observed {
    /// Reads polygons, which hold the cells whose centres are inside, or a raster of marks.
    pub fn read(input: &Input, setting: &mut Setting) -> Result<Self> {
        let (map, name) = (&setting.map.clone(), input.name());
        let (mut burned, mut outline) =
            (Grid::filled(map.shape.0, map.shape.1, false), Shape::default());
        match Overlay::read_shapes(input, map, setting.threads, Wanted::default())? {
            Overlay::Raster(layer) => setting.marked_by(*layer, &mut |cell| burned[cell] = true)?,
            Overlay::Features(shapes) => {
                shapes.lay(map, |shape, _| {
                    shape.fill(map.shape, |cell| burned[cell] = true);
                    outline.polygons.extend_from_slice(&shape.polygons);
                });
                if outline.is_empty() {
                    return Err(Error::input(format!(
                        "{name}: has no polygon; points and lines enclose nothing"
                    )));
                }
                setting.warnings.extend(shapes.warnings);
            }
        }
        if !burned.as_slice().contains(&true) {
            return Err(Error::input(format!("{name}: covers no cell of {}", map.name)));
        }
        // Half a cell's grace, for a perimeter that was cut to the landscape.
        let is_within = |at: f64, count: usize| (-0.5..=count as f64 + 0.5).contains(&at);
        if outline
            .vertices()
            .any(|(row, col)| !is_within(row, map.shape.0) || !is_within(col, map.shape.1))
        {
            setting.warnings.push(format!(
                "{name}: goes beyond {}, and only the part within is scored",
                map.name
            ));
        }
        Ok(Self { burned, outline })
    }

    /// Its perimeter, for a view.
    pub fn rings(&self) -> Vec<Line> {
        if !self.outline.is_empty() {
            return scenery::lines_of(&self.outline);
        }
        let traced = scenery::traced(self.burned.shape(), &|cell| self.burned[cell].into());
        traced.into_iter().map(|(_, ring)| ring).collect()
    }

    pub fn agreement(&self, fire: &impl ArrivalField, cell: Cell) -> Agreement {
        match (fire.arrival(cell).is_finite(), self.burned[cell]) {
            (false, false) => Agreement::Neither,
            (true, true) => Agreement::Both,
            (false, true) => Agreement::Missed,
            (true, false) => Agreement::Overpredicted,
        }
    }

    /// The part of the grid that holds both fires, with a margin.
    pub fn surroundings(&self, fire: &impl ArrivalField) -> Window {
        let cells = self.burned.indexed().map(|(cell, _)| cell);
        let burned = cells.filter(|&cell| self.agreement(fire, cell) != Agreement::Neither);
        let (rows, cols) = self.burned.shape();
        let [top, left, bottom, right] = burned
            .fold([rows, cols, 0, 0], |[t, l, b, r], (row, col)| {
                [t.min(row), l.min(col), b.max(row + 1), r.max(col + 1)]
            });
        let margin = (bottom - top).max(right - left) / 5 + 8;
        let (top, left) = (top.saturating_sub(margin), left.saturating_sub(margin));
        let (rows, cols) = ((bottom + margin).min(rows) - top, (right + margin).min(cols) - left);
        Window { top: top as i64, left: left as i64, rows: rows as u64, cols: cols as u64 }
    }

    pub fn score(&self, fire: &impl ArrivalField, cell_hectares: f64) -> Score {
        let mut counts = [0; 4];
        for (cell, _) in self.burned.indexed() {
            counts[self.agreement(fire, cell) as usize] += 1;
        }
        Score::of(counts, cell_hectares)
    }
}

/// How well a run agrees with the real fire. Each index is 1 if they are the same.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Score {
    /// Twice the overlap, over the sum of the two areas.
    pub sorensen: f64,
    /// The overlap, over the area that either burned.
    pub jaccard: f64,
    /// Cohen's, over every cell of the grid.
    pub kappa: f64,
    /// All that the real fire burned.
    pub hectares: f64,
    pub overlap_hectares: f64,
    pub missed_hectares: f64,
    pub overpredicted_hectares: f64,
}

impl Score {
    pub(super) fn areas(&self) -> String {
        let [real, missed, over] =
            [self.hectares, self.missed_hectares, self.overpredicted_hectares].map(rounded);
        format!("Observed: {real} ha; missed {missed} ha, over-predicted {over} ha")
    }

    pub(super) fn indices(&self) -> String {
        let Self { sorensen, jaccard, kappa, .. } = self;
        format!("Agreement: Sørensen {sorensen:.2}, Jaccard {jaccard:.2}, kappa {kappa:.2}")
    }

    /// `counts` are the cells of each [`Agreement`], of which the real fire burned at least one.
    fn of(counts: [u64; 4], cell_hectares: f64) -> Self {
        let [neither, both, missed, over] = counts.map(|count| count as f64);
        let by_chance = (both + over) * (over + neither) + (both + missed) * (missed + neither);
        let hectares = |cells: f64| area(cells as u64, cell_hectares);
        Self {
            sorensen: 2.0 * both / (2.0 * both + missed + over),
            jaccard: both / (both + missed + over),
            // Where both burned everything, the formula is 0 over 0.
            kappa: if by_chance > 0.0 {
                2.0 * (both * neither - missed * over) / by_chance
            } else {
                1.0
            },
            hectares: hectares(both + missed),
            overlap_hectares: hectares(both),
            missed_hectares: hectares(missed),
            overpredicted_hectares: hectares(over),
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}", self.areas(), self.indices())
    }
}
