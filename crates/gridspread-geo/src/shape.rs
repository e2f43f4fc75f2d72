//! The geometry of a feature.

use crate::Point;

/// An outer ring and then its holes. Each ring ends where it began.
pub type Polygon = Vec<Vec<Point>>;

/// Any mix of points, lines and polygons: in [`Point`]s as a file has it, or in
/// [`Spot`](crate::Spot)s once it is laid on a grid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    /// Its points.
    pub points: Vec<Point>,
    /// The vertices of each line.
    pub lines: Vec<Vec<Point>>,
    /// The rings of each polygon: its outline, then its holes. A file that does not say which is
    /// which gives them in any order, and a point is inside if an odd number of them are around it.
    pub polygons: Vec<Polygon>,
}

impl Shape {
    /// One point.
    pub fn point(point: Point) -> Self {
        Self { points: vec![point], ..Self::default() }
    }

    /// Whether it is nowhere, as a row with blank coordinates is.
    pub fn is_empty(&self) -> bool {
        self.points.is_empty() && self.lines.is_empty() && self.polygons.is_empty()
    }

    /// Adds the parts of another.
    pub fn append(&mut self, other: Self) {
        self.points.extend(other.points);
        self.lines.extend(other.lines);
        self.polygons.extend(other.polygons);
    }

    /// Every vertex.
    pub fn vertices(&self) -> impl Iterator<Item = Point> {
        let rings = self.polygons.iter().flatten();
        self.points.iter().chain(self.lines.iter().chain(rings).flatten()).copied()
    }
}

/// Closes a ring, and turns it anticlockwise if it is an outline and clockwise if a hole.
pub fn wind(ring: &mut Vec<Point>, outline: bool) {
    if ring.first() != ring.last() {
        ring.push(ring[0]);
    }
    if is_clockwise(ring) == outline {
        ring.reverse();
    }
}

/// Whether a closed ring runs clockwise, where y runs north.
pub fn is_clockwise(ring: &[Point]) -> bool {
    let edges = ring.iter().zip(ring.iter().skip(1));
    edges.map(|(a, b)| (b.0 - a.0) * (b.1 + a.1 - 2.0 * ring[0].1)).sum::<f64>() > 0.0
}
