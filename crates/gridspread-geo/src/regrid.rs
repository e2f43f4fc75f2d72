//! A map with other cells: of another size, or fewer of them.

use std::ops::Range;

use gridspread::Cell;

use crate::words::rounded;
use crate::{Georef, Map, Transform};

/// The most cells in a raster, whether it is read or made.
pub const MAX_CELLS: usize = 4_000_000_000;

/// A rectangle of cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Window {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() || self.cols.is_empty()
    }

    /// Grows to hold `cell`.
    pub fn include(&mut self, (row, col): Cell) {
        if self.is_empty() {
            *self = Self { rows: row..row, cols: col..col };
        }
        self.rows = self.rows.start.min(row)..self.rows.end.max(row + 1);
        self.cols = self.cols.start.min(col)..self.cols.end.max(col + 1);
    }

    /// A cell of the whole grid, counted within the window, if it lies there.
    pub fn inner(&self, (row, col): Cell) -> Option<Cell> {
        let is_inside = self.rows.contains(&row) && self.cols.contains(&col);
        is_inside.then(|| (row - self.rows.start, col - self.cols.start))
    }

    /// Each cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.rows.clone().flat_map(|row| self.cols.clone().map(move |col| (row, col)))
    }
}

impl Map {
    /// Its transform. A grid that has none counts columns as x and rows as y, as GDAL does.
    fn coefficients(&self) -> [f64; 6] {
        let transform = self.georef.as_ref().map(|georef| georef.transform.coefficients());
        transform.unwrap_or([0.0, 1.0, 0.0, 0.0, 0.0, 1.0])
    }

    fn with_cells(&self, shape: (usize, usize), coefficients: [f64; 6]) -> Option<Self> {
        let mut map = self.clone();
        let transform = Transform::new(coefficients)?;
        (map.shape, map.georef) = (shape, Some(Georef { transform, crs: self.crs().cloned() }));
        Some(map)
    }

    /// The same cells, with coordinates even if it had none. `None` if the grid is rotated.
    pub fn upright(&self) -> Option<Self> {
        let coefficients @ [_, _, 0.0, _, 0.0, _] = self.coefficients() else { return None };
        self.with_cells(self.shape, coefficients)
    }

    /// The same ground in square cells, from the corner of the first. The grid must be upright.
    pub fn with_resolution(&self, size: f64) -> Result<Self, String> {
        let [x, across, _, y, _, down] = self.coefficients();
        let width = across.abs() * self.shape.1 as f64;
        let height = down.abs() * self.shape.0 as f64;
        let [rows, cols] = [height, width].map(|side| (side / size - 1e-6).ceil());
        let extent =
            format!("the raster is {} by {} {}", rounded(width), rounded(height), self.unit());
        // No centre of a cell twice as tall as a strip would lie on the strip.
        if size > width.max(height) * (1.0 + 1e-6) || size >= 2.0 * width.min(height) {
            return Err(format!("is larger than the raster: {extent}"));
        }
        let coefficients = [x, size.copysign(across), 0.0, y, 0.0, size.copysign(down)];
        let map = self.with_cells((rows as usize, cols as usize), coefficients);
        // A clip may yet keep a small part of a grid that is far too large to hold.
        map.filter(|_| rows.max(cols) <= MAX_CELLS as f64)
            .ok_or_else(|| format!("is too small: {extent}"))
    }

    /// Where it lies, for a message.
    pub fn describe_extent(&self) -> String {
        let Some(georef) = &self.georef else { return "no coordinates".into() };
        let [left, bottom, right, top] = georef.transform.extent(self.shape).map(rounded);
        let crs = self.crs().map_or("no CRS".into(), ToString::to_string);
        format!("x {left} to {right}, y {bottom} to {top}, {crs}")
    }

    /// What its coordinates count.
    pub fn unit(&self) -> &'static str {
        match self.crs().map(|crs| (crs.is_lonlat(), crs.metres_per_unit())) {
            Some((true, _)) => "degrees",
            Some((_, Some(1.0))) => "metres",
            Some((_, Some(metres))) if (metres - 0.3048).abs() < 1e-4 => "feet",
            _ => "map units",
        }
    }

    /// The cells of an upright grid whose centres lie in a box, or on its edge.
    pub fn centres_within(&self, [left, bottom, right, top]: [f64; 4]) -> Window {
        let [x, across, _, y, _, down] = self.coefficients();
        let span = |ends: [f64; 2], origin: f64, step: f64, count: usize| {
            let [a, b] = ends.map(|end| (end - origin) / step - 0.5);
            (a.min(b) - 1e-6).ceil() as usize..((a.max(b) + 1.0 + 1e-6) as usize).min(count)
        };
        let rows = span([bottom, top], y, down, self.shape.0);
        Window { rows, cols: span([left, right], x, across, self.shape.1) }
    }

    /// A part of an upright grid.
    pub fn cut(&self, Window { rows, cols }: &Window) -> Self {
        let [_, across, _, _, _, down] = self.coefficients();
        let (x, y) = self.xy((rows.start as f64, cols.start as f64));
        let part = self.with_cells((rows.len(), cols.len()), [x, across, 0.0, y, 0.0, down]);
        part.unwrap_or_else(|| self.clone())
    }
}
