//! The markers and routes of a page, in a limited number of points.

use gridspread::Position;
use serde_json::{Value, json};

use crate::lattice::Lattice;
use crate::thinning::{self, MOST_NAMED};
use crate::{Marker, Scene};

/// At up to 20 bytes each, these fit in what the cells' budget leaves of 15 MB.
const MOST_POINTS: usize = 80_000;

pub(super) struct Overlay<'a> {
    lattice: &'a Lattice,
    pub sources: Vec<&'a Marker>,
    pub targets: Vec<&'a Marker>,
    lines: Vec<Vec<Position>>,
}

impl<'a> Overlay<'a> {
    /// Thins the scene's on ever larger blocks until they fit. The map keeps its own.
    pub fn new(lattice: &'a Lattice, scene: &'a Scene) -> Self {
        let mut blocks = *lattice;
        loop {
            let [sources, targets] =
                [&scene.sources, &scene.targets].map(|all| thinning::markers(&blocks, all));
            let lines = thinning::lines(&blocks, &scene.routes);
            // A marker takes twice a point's bytes.
            let points = 2 * (sources.len() + targets.len()) + lines.iter().flatten().count();
            if points <= MOST_POINTS {
                return Self { lattice, sources, targets, lines };
            }
            blocks = Lattice::fitting(blocks.window, (blocks.rows * 2 / 3, blocks.cols * 2 / 3));
        }
    }

    pub fn group(&self, kind: &str, mark: &str, markers: &[&Marker]) -> Value {
        let is_named = self.sources.len() + self.targets.len() <= MOST_NAMED;
        let (listed, others) = markers.split_at(if is_named { markers.len() } else { 0 });
        let place = |it: &&Marker| {
            let cell = format!("{}, {}", it.position.0, it.position.1);
            json!({ "at": self.point(it.position), "cell": cell, "name": it.name, "facts": [] })
        };
        json!({
            "kind": kind, "mark": mark, "colour": crate::colours::PAPER, "count": markers.len(),
            "places": listed.iter().map(place).collect::<Vec<_>>(),
            "dots": others.iter().map(|it| self.point(it.position)).collect::<Vec<_>>(),
        })
    }

    pub fn routes(&self) -> Vec<Vec<[f64; 2]>> {
        self.lines.iter().map(|line| line.iter().map(|&cell| self.point(cell)).collect()).collect()
    }

    fn point(&self, cell: Position) -> [f64; 2] {
        let (x, y) = self.lattice.centre(cell);
        [x, y].map(|along| (f64::from(along) * 100.0).round() / 100.0)
    }
}
