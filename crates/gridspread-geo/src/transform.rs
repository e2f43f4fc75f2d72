//! The affine map between a raster's cells and its coordinates.

use crate::Point;

/// Where a raster's cells lie. Whole rows and columns are the cells' top left corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    origin: Point,
    /// The step from one column to the next.
    across: Point,
    /// The step from one row to the next.
    down: Point,
}

impl Transform {
    /// From GDAL's six coefficients, unless they leave the cells without area.
    pub fn new(coefficients: [f64; 6]) -> Option<Self> {
        let [x, across_x, down_x, y, across_y, down_y] = coefficients;
        let transform =
            Self { origin: (x, y), across: (across_x, across_y), down: (down_x, down_y) };
        (x.is_finite() && y.is_finite() && transform.determinant().is_normal()).then_some(transform)
    }

    /// From the top left corner and the size of a cell, with rows running south.
    pub fn north_up(left: f64, top: f64, width: f64, height: f64) -> Option<Self> {
        Self::new([left, width, 0.0, top, 0.0, -height])
    }

    /// GDAL's six coefficients.
    pub fn coefficients(&self) -> [f64; 6] {
        [self.origin.0, self.across.0, self.down.0, self.origin.1, self.across.1, self.down.1]
    }

    /// The same cells, with the corner at (`row`, `col`) as the origin.
    pub fn starting_at(self, row: f64, col: f64) -> Self {
        Self { origin: self.to_map(row, col), ..self }
    }

    fn determinant(&self) -> f64 {
        self.across.0 * self.down.1 - self.across.1 * self.down.0
    }

    /// The coordinates of a fractional row and column.
    pub fn to_map(&self, row: f64, col: f64) -> Point {
        let Self { origin, across, down } = self;
        (origin.0 + col * across.0 + row * down.0, origin.1 + col * across.1 + row * down.1)
    }

    /// The fractional (row, column) of a point.
    pub fn to_grid(&self, (x, y): Point) -> (f64, f64) {
        let Self { origin, across, down } = self;
        let (x, y) = (x - origin.0, y - origin.1);
        if !self.is_rotated() {
            // One division keeps a point on a cell's edge exactly there.
            return (y / down.1, x / across.0);
        }
        let area = self.determinant();
        ((y * across.0 - x * across.1) / area, (x * down.1 - y * down.0) / area)
    }

    /// A cell's (width, height), in the coordinates' unit.
    pub fn cell_size(&self) -> (f64, f64) {
        (self.across.0.hypot(self.across.1), self.down.0.hypot(self.down.1))
    }

    pub(crate) fn corners(&self, (rows, cols): (usize, usize)) -> [Point; 4] {
        [(0, 0), (0, cols), (rows, 0), (rows, cols)]
            .map(|(row, col)| self.to_map(row as f64, col as f64))
    }

    /// The least x and y, then the greatest, of a raster of this shape.
    pub fn extent(&self, shape: (usize, usize)) -> [f64; 4] {
        let (x, y) = self.origin;
        self.corners(shape).into_iter().fold([x, y, x, y], |[left, bottom, right, top], (x, y)| {
            [left.min(x), bottom.min(y), right.max(x), top.max(y)]
        })
    }

    /// Whether rows and columns leave the coordinates' axes.
    pub fn is_rotated(&self) -> bool {
        self.across.1 != 0.0 || self.down.0 != 0.0
    }

    /// Whether columns run east and rows south, as in most rasters.
    pub fn is_north_up(&self) -> bool {
        !self.is_rotated() && self.across.0 > 0.0 && self.down.1 < 0.0
    }

    /// Whether the cells are not rectangles.
    pub(crate) fn is_sheared(&self) -> bool {
        let (width, height) = self.cell_size();
        (self.across.0 * self.down.0 + self.across.1 * self.down.1).abs() > 1e-6 * width * height
    }

    /// Whether the grid, printed, is the map's mirror image, as when its first row is southernmost.
    pub fn is_mirrored(&self) -> bool {
        self.determinant() > 0.0
    }
}
