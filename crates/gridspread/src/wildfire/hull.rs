//! The time of a move through a cell whose crowns may burn.
//!
//! A crown fire has an ellipse of its own beside the surface fire's, and a move takes the quicker.
//! But fire can run along the crowns and then spread sideways beneath them, so in a minute it covers
//! the convex hull of the two. A search finds such zigzags only where its lattice happens to suit
//! the wind. So the hull is built here: the two ellipses, and a straight *bridge* on either side.

use super::metric::{Metric, Tilt};
use super::rothermel::{Ellipse, eccentricity};

/// (uphill, a quarter turn clockwise from uphill), in the plane of the ground.
type Vector = (f64, f64);

/// A bridge is final once the crowns pass it by less than this share of the surface ellipse.
const BRIDGE_TOLERANCE: f64 = 1e-4;
const MAX_BRIDGE_ROUNDS: usize = 8;

fn dot(one: Vector, other: Vector) -> f64 {
    one.0 * other.0 + one.1 * other.1
}

fn cross(one: Vector, other: Vector) -> f64 {
    one.0 * other.1 - one.1 * other.0
}

/// An ellipse of spread whose ignition may lie anywhere on its axis. Rates are in m/min.
#[derive(Clone, Copy, Debug)]
pub(super) struct Oval {
    pub head: f64,
    /// Half the greatest width.
    pub flank: f64,
    pub back: f64,
    /// The head's unit vector.
    pub direction: Vector,
}

impl From<Ellipse> for Oval {
    fn from(Ellipse { rate_m_per_min: head, length_to_width, head: direction }: Ellipse) -> Self {
        let eccentricity = eccentricity(length_to_width);
        let back = head * (1.0 - eccentricity) / (1.0 + eccentricity);
        Self { head, flank: (head + back) / 2.0 / length_to_width, back, direction }
    }
}

impl Oval {
    pub fn half_length(&self) -> f64 {
        (self.head + self.back) / 2.0
    }

    /// How far ahead of the ignition the centre lies.
    fn centre(&self) -> f64 {
        (self.head - self.back) / 2.0
    }

    /// The speed of the front along a unit `normal`.
    pub fn normal_rate(&self, normal: Vector) -> f64 {
        let (along, across) = (dot(self.direction, normal), cross(self.direction, normal));
        self.centre() * along
            + ((self.half_length() * along).powi(2) + (self.flank * across).powi(2)).sqrt()
    }

    /// So far along the axis and so far across it.
    fn vector(&self, along: f64, across: f64) -> Vector {
        let (x, y) = self.direction;
        (along * x - across * y, along * y + across * x)
    }

    /// The ends of the line on each side that touches both this ellipse and `crown`, which reaches
    /// further. Where there is none they are still points of the two, which fire can reach.
    fn bridges(&self, crown: &Oval) -> [[Vector; 2]; 2] {
        // The work is done where this ellipse is the unit circle.
        let (half_length, centre) = (self.half_length(), self.centre());
        let squeeze = |vector| {
            (dot(self.direction, vector) / half_length, cross(self.direction, vector) / self.flank)
        };
        let restore = |(x, y): Vector| self.vector(x * half_length + centre, y * self.flank);
        let long = squeeze(crown.vector(crown.half_length(), 0.0));
        let wide = squeeze(crown.vector(0.0, crown.flank));
        let (x, y) = squeeze(crown.vector(crown.centre(), 0.0));
        let middle = (x - centre / half_length, y);
        let furthest = |normal: Vector| {
            let (p, q) = (dot(long, normal), dot(wide, normal));
            let scale = (p * p + q * q).sqrt().recip();
            let (p, q) = (p * scale, q * scale);
            (middle.0 + p * long.0 + q * wide.0, middle.1 + p * long.1 + q * wide.1)
        };
        // From the crowns' head, each line rolls back round the circle and never overshoots. The
        // two sides take turns, so that neither waits for its square roots.
        let tip = (middle.0 + long.0, middle.1 + long.1);
        let (mut near, mut far) = ([touch_circle(tip, 1.0), touch_circle(tip, -1.0)], [tip; 2]);
        for _ in 0..MAX_BRIDGE_ROUNDS {
            far = [furthest(near[0]), furthest(near[1])];
            let rolls = |side: usize| dot(far[side], near[side]) > 1.0 + BRIDGE_TOLERANCE;
            let roll =
                |side, sign| if rolls(side) { touch_circle(far[side], sign) } else { near[side] };
            if !rolls(0) && !rolls(1) {
                break;
            }
            near = [roll(0, 1.0), roll(1, -1.0)];
        }
        [[restore(near[0]), restore(far[0])], [restore(near[1]), restore(far[1])]]
    }
}

/// Where a line from a point outside the unit circle touches it, on one `side`.
fn touch_circle(from: Vector, side: f64) -> Vector {
    let square = dot(from, from);
    let turn = side * (square - 1.0).max(0.0).sqrt();
    ((from.0 - turn * from.1) / square, (from.1 + turn * from.0) / square)
}

/// A linear function of a move of (rows, columns).
#[derive(Clone, Copy, Debug)]
struct Form([f32; 2]);

impl Form {
    fn new(tilt: &Tilt, (x, y): Vector, scale: f64) -> Self {
        Self(tilt.on_map((x * scale, y * scale)).map(|coefficient| coefficient as f32))
    }

    #[inline(always)]
    fn of(self, (rows, cols): (f32, f32)) -> f32 {
        self.0[0] * rows + self.0[1] * cols
    }
}

#[derive(Clone, Copy, Debug)]
struct Crowns {
    /// With `a` and `w` from these, the ellipse takes `hypot(a, w) - drift * a`.
    along: Form,
    across: Form,
    /// 1 - drift, which keeps its digits.
    slack: f32,
    /// The minutes spent heading for either end of each bridge. A move lies under it if neither is
    /// negative.
    bridges: [[Form; 2]; 2],
}

impl Crowns {
    fn new(surface: &Oval, crown: &Oval, tilt: &Tilt) -> Self {
        let (half_length, product) = (crown.half_length(), crown.head * crown.back);
        let bridge = |[near, far]: [Vector; 2]| {
            // Ends that lie in one direction bridge nothing, and would lose every digit.
            let area = cross(near, far);
            let is_wide = area * area > 1e-7 * dot(near, near) * dot(far, far);
            let scale = if is_wide { area.recip() } else { f64::NAN };
            [Form::new(tilt, (far.1, -far.0), scale), Form::new(tilt, (-near.1, near.0), scale)]
        };
        let across = half_length / (product.sqrt() * crown.flank);
        Self {
            along: Form::new(tilt, crown.direction, half_length / product),
            across: Form::new(tilt, crown.vector(0.0, 1.0), across),
            slack: (crown.back / half_length) as f32,
            bridges: surface.bridges(crown).map(bridge),
        }
    }

    /// `a` and `w`, in 64 bits: a crown fire's head can be ten thousand times as fast as its back.
    #[inline(always)]
    fn in_ellipse(&self, heading: (f32, f32)) -> (f64, f64) {
        (self.along.of(heading).into(), self.across.of(heading).into())
    }

    /// The minutes by the ellipse and by each bridge.
    #[inline(always)]
    fn minutes(&self, heading: (f32, f32)) -> [f32; 3] {
        let (a, w) = self.in_ellipse(heading);
        let ellipse = (a * a + w * w).sqrt() - a + f64::from(self.slack) * a;
        let bridge = |[near, far]: [Form; 2]| {
            let (near, far) = (near.of(heading), far.of(heading));
            if (near >= 0.0) & (far >= 0.0) { near + far } else { f32::INFINITY }
        };
        [ellipse as f32, bridge(self.bridges[0]), bridge(self.bridges[1])]
    }

    /// The gradient of each of [`Self::minutes`].
    fn slowness(&self, heading: (f32, f32)) -> [Vector; 3] {
        let mix = |[one, other]: [Form; 2], (p, q): Vector| {
            let sum = |at: usize| p * f64::from(one.0[at]) + q * f64::from(other.0[at]);
            (sum(0), sum(1))
        };
        let (a, w) = self.in_ellipse(heading);
        let length = (a * a + w * w).sqrt();
        let weights = (a / length - 1.0 + f64::from(self.slack), w / length);
        let [left, right] = self.bridges.map(|bridge| mix(bridge, (1.0, 1.0)));
        [mix([self.along, self.across], weights), left, right]
    }
}

/// A surface fire's metric, and what its crowns add.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hull {
    pub surface: Metric,
    crowns: Option<Crowns>,
}

impl Hull {
    pub const fn of_surface(surface: Metric) -> Self {
        Self { surface, crowns: None }
    }

    pub fn new(surface: Ellipse, crown: Option<Oval>, tilt: &Tilt) -> Self {
        let crowns = crown.map(|crown| Crowns::new(&surface.into(), &crown, tilt));
        Self { surface: Metric::new(surface, tilt), crowns }
    }

    /// As [`Metric::minutes`].
    #[inline(always)]
    pub fn minutes(&self, heading: (f32, f32)) -> f32 {
        let surface = self.surface.minutes(heading);
        let Some(crowns) = &self.crowns else { return surface };
        let lesser = |one: f32, other: f32| if other < one { other } else { one };
        let [ellipse, left, right] = crowns.minutes(heading);
        lesser(lesser(surface, ellipse), lesser(left, right))
    }

    /// As [`Metric::slowness`].
    pub fn slowness(&self, heading: (f64, f64)) -> (f64, f64) {
        let way = (heading.0 as f32, heading.1 as f32);
        let least = self.minutes(way);
        let by_crowns = self.crowns.and_then(|crowns| {
            let piece = crowns.minutes(way).iter().position(|&minutes| minutes == least)?;
            Some(crowns.slowness(way)[piece])
        });
        by_crowns.unwrap_or_else(|| self.surface.slowness(heading))
    }
}
