//! A surface fire's ellipse, brought from the tilted ground on to the map.

use super::rothermel::{Ellipse, eccentricity};

/// A fire is followed no longer than this where fuel may be [stalled](Metric::STALLED): far too
/// short a time to cross it.
pub(super) const HORIZON: f32 = 1e8;

/// The plane of the ground in one cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tilt {
    /// The rise for each metre towards grid (east, north).
    rise: (f64, f64),
    pub slope: f64,
    /// The unit vector of grid (east, north) that points uphill.
    pub uphill: (f64, f64),
    east_per_col: f64,
    north_per_row: f64,
}

impl Tilt {
    #[inline]
    pub fn new(gradient: (f32, f32), east_per_col: f64, north_per_row: f64) -> Self {
        let rise @ (east, north) = (f64::from(gradient.0), f64::from(gradient.1));
        let slope = (east * east + north * north).sqrt();
        let uphill = if slope > 0.0 { (east / slope, north / slope) } else { (0.0, 1.0) };
        Self { rise, slope, uphill, east_per_col, north_per_row }
    }

    /// Metres along the ground for each metre uphill on the map.
    fn stretch(&self) -> f64 {
        (1.0 + self.rise.0 * self.rise.0 + self.rise.1 * self.rise.1).sqrt()
    }

    /// A vector of grid (east, north) as (uphill, a quarter turn clockwise from uphill). It is a
    /// reflection, so it also turns one back.
    pub fn turn(&self, (east, north): (f64, f64)) -> (f64, f64) {
        (east * self.uphill.0 + north * self.uphill.1, east * self.uphill.1 - north * self.uphill.0)
    }

    /// An amount for each metre of ground (uphill, across), as one for each (row, column).
    pub fn on_map(&self, (up, across): (f64, f64)) -> [f64; 2] {
        let (east, north) = self.turn((up * self.stretch(), across));
        [north * self.north_per_row, east * self.east_per_col]
    }

    /// The unit normal, on the ground, of a front with this [slowness](Metric::slowness).
    pub fn normal(&self, slowness: (f64, f64)) -> (f64, f64) {
        let (up, across) =
            self.turn((slowness.1 / self.east_per_col, slowness.0 / self.north_per_row));
        let up = up / self.stretch();
        let length = (up * up + across * across).sqrt();
        (up / length, across / length)
    }

    /// The speed of such a front along that normal.
    pub fn normal_rate(&self, slowness: (f64, f64)) -> f64 {
        let (rise_east, rise_north) = self.rise;
        let (east, north) = (slowness.1 / self.east_per_col, slowness.0 / self.north_per_row);
        let climb = (east * rise_east + north * rise_north).powi(2)
            / (1.0 + rise_east * rise_east + rise_north * rise_north);
        (east * east + north * north - climb).sqrt().recip()
    }
}

/// The minutes that a straight move takes within one cell: `sqrt(v' N v) - z . v`, a Randers
/// metric, for a move `v` of (rows, columns).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Metric {
    /// The coefficients of rows², rows × columns and columns².
    quadratic: [f32; 3],
    drift: [f32; 2],
}

impl Metric {
    /// Ground that does not burn: every move takes for ever.
    pub const BLOCKED: Self = Self { quadratic: [f32::NAN; 3], drift: [0.0; 2] };

    /// Fuel that is too wet for now: a cell takes 10¹² minutes, so a move waits for a drier period.
    pub const STALLED: Self = Self { quadratic: [1e24, 0.0, 1e24], drift: [0.0; 2] };

    #[inline]
    pub fn new(ellipse: Ellipse, tilt: &Tilt) -> Self {
        let eccentricity = eccentricity(ellipse.length_to_width);
        let pace = 1.0 / (ellipse.rate_m_per_min * (1.0 - eccentricity));
        let (row, col) = (pace * tilt.north_per_row, pace * tilt.east_per_col);
        let (east, north) = tilt.rise;
        let quadratic = [
            row * row * (1.0 + north * north),
            2.0 * row * col * north * east,
            col * col * (1.0 + east * east),
        ];
        let up = eccentricity * ellipse.head.0 * tilt.stretch();
        let (east, north) = tilt.turn((up, eccentricity * ellipse.head.1));
        let drift = [row * north, col * east];
        Self { quadratic: quadratic.map(|n| n as f32), drift: drift.map(|z| z as f32) }
    }

    #[inline(always)]
    pub fn is_blocked(&self) -> bool {
        self.quadratic[0].is_nan()
    }

    /// Whether fire moves here: it is neither blocked nor stalled.
    #[inline(always)]
    pub fn moves(&self) -> bool {
        self.quadratic[0] < Self::STALLED.quadratic[0]
    }

    /// NaN where the ground is blocked, which `f32::min` passes over and no comparison accepts.
    #[inline(always)]
    pub fn minutes(&self, (rows, cols): (f32, f32)) -> f32 {
        let ([a, b, c], [y, x]) = (self.quadratic, self.drift);
        (a * (rows * rows) + b * (rows * cols) + c * (cols * cols)).sqrt() - (y * rows + x * cols)
    }

    /// Its five coefficients, for a table that keeps each apart.
    pub fn to_array(self) -> [f32; 5] {
        let ([a, b, c], [y, x]) = (self.quadratic, self.drift);
        [a, b, c, y, x]
    }

    #[inline(always)]
    pub fn from_array([a, b, c, y, x]: [f32; 5]) -> Self {
        Self { quadratic: [a, b, c], drift: [y, x] }
    }

    /// The gradient of arrival time, in minutes for each (row, column), on a ray of this heading.
    pub fn slowness(&self, (rows, cols): (f64, f64)) -> (f64, f64) {
        let ([a, b, c], [y, x]) = (self.quadratic.map(f64::from), self.drift.map(f64::from));
        let length = (a * rows * rows + b * rows * cols + c * cols * cols).sqrt();
        ((a * rows + b / 2.0 * cols) / length - y, (c * cols + b / 2.0 * rows) / length - x)
    }
}
