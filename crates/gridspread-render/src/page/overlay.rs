//! The places and routes of a page, in a limited number of bytes.

use serde::Serialize;

use super::key::shape;
use crate::colours::Rgb;
use crate::lattice::Lattice;
use crate::{Fact, Line, Mark, Marker, Places, Scene, thinning, words};

/// The most places of one kind that have their figures, and about the most bytes that they take.
const MOST_LISTED: usize = 20_000;
const LISTED_BYTES: usize = 2_500_000;
/// Of lines and of other places, at up to 20 bytes each.
const MOST_POINTS: usize = 80_000;
/// With more routes than this, the viewer traces a place's own from block to block.
const MOST_JOURNEYS: usize = 500;

/// (x, y) in blocks.
type Point = [f64; 2];
type Path = Vec<Point>;

#[derive(Serialize)]
pub(super) struct Overlay<'a> {
    groups: Vec<Group<'a>>,
    routes: Vec<Path>,
    journeys: Vec<Journey>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Group<'a> {
    kind: &'a str,
    mark: &'a str,
    colour: Rgb,
    writes_answer: bool,
    count: usize,
    places: Vec<Place<'a>>,
    dots: Vec<Point>,
    outlines: Vec<Path>,
}

#[derive(Serialize)]
struct Place<'a> {
    at: Point,
    cell: String,
    number: usize,
    name: &'a str,
    facts: Vec<Fact>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outline: Option<Vec<Path>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<usize>,
}

#[derive(Serialize)]
struct Journey {
    ends: [(usize, usize); 2],
    cost: String,
    lines: Vec<Path>,
}

impl<'a> Overlay<'a> {
    /// Thins the scene's lines and markers on ever larger blocks until they fit.
    pub fn new(lattice: &Lattice, scene: &'a Scene, stops: &[f64]) -> Self {
        let groups = scene.places.iter().map(|places| Group::new(places, lattice, stops));
        let mut overlay = Self { groups: groups.collect(), routes: vec![], journeys: vec![] };
        let mut pen = Pen { lattice, detail: *lattice, points: 0 };
        loop {
            overlay.draw(scene, &mut pen);
            let Lattice { window, rows, cols, .. } = pen.detail;
            if pen.points <= MOST_POINTS || rows * cols == 1 {
                return overlay;
            }
            pen = Pen {
                detail: Lattice::fitting(window, (rows * 2 / 3, cols * 2 / 3)),
                points: 0,
                lattice,
            };
        }
    }

    fn draw(&mut self, scene: &Scene, pen: &mut Pen) {
        for (group, places) in self.groups.iter_mut().zip(&scene.places) {
            let (listed, others) = places.markers.split_at(group.places.len());
            for (place, marker) in group.places.iter_mut().zip(listed) {
                place.outline = (!marker.outline.is_empty()).then(|| pen.paths(&marker.outline));
            }
            group.outlines = pen.paths(others.iter().flat_map(|marker| &marker.outline));
            group.dots = if places.symbol().is_some() { pen.dots(others) } else { Vec::new() };
        }
        self.routes = pen.paths(scene.routes.iter().flat_map(|route| &route.lines));
        let journeys = scene.routes.iter().map(|route| Journey {
            ends: route.ends,
            cost: words::amount(&words::number(route.cost), &scene.unit),
            lines: pen.paths(&route.lines),
        });
        if scene.routes.len() <= MOST_JOURNEYS {
            self.journeys = journeys.collect();
        }
    }
}

impl<'a> Group<'a> {
    /// The first places, with their figures but as yet no lines.
    fn new(places: &'a Places, lattice: &Lattice, stops: &[f64]) -> Self {
        let place = |(index, marker): (usize, &'a Marker)| Place {
            at: centre(lattice, marker.position),
            cell: format!("{}, {}", marker.position.0, marker.position.1),
            number: marker.number,
            name: &marker.name,
            facts: (places.facts)(index),
            outline: None,
            since: Some(stops.partition_point(|&time| !marker.shows_at(time)))
                .filter(|&stop| stop > 0),
        };
        let mut bytes = 0;
        let has_room = |place: &Place| {
            bytes += serde_json::to_string(place).map_or(0, |text| text.len());
            bytes <= LISTED_BYTES
        };
        let listed = places.markers.iter().enumerate().take(MOST_LISTED).map(place);
        Self {
            kind: places.kind,
            mark: match places.mark {
                Mark::Symbol(symbol) => shape(symbol),
                Mark::Outline => "outline",
                Mark::Piece => "piece",
            },
            colour: places.colour,
            writes_answer: places.writes_answer,
            count: places.markers.len(),
            places: listed.take_while(has_room).collect(),
            dots: Vec::new(),
            outlines: Vec::new(),
        }
    }
}

/// Draws on the page's blocks in the detail of coarser ones, and counts its points.
struct Pen<'a> {
    lattice: &'a Lattice,
    detail: Lattice,
    points: usize,
}

impl Pen<'_> {
    fn paths<'l>(&mut self, lines: impl IntoIterator<Item = &'l Line>) -> Vec<Path> {
        let lines = thinning::lines(&self.detail, lines);
        self.points += lines.iter().map(Vec::len).sum::<usize>();
        let path =
            |line: Line| line.into_iter().map(|at| rounded(self.lattice.point(at))).collect();
        lines.into_iter().map(path).collect()
    }

    fn dots(&mut self, markers: &[Marker]) -> Vec<Point> {
        let kept = thinning::markers(&self.detail, markers);
        self.points += kept.len();
        kept.into_iter().map(|index| centre(self.lattice, markers[index].position)).collect()
    }
}

pub(super) fn centre(lattice: &Lattice, cell: gridspread::Position) -> Point {
    rounded(lattice.centre(cell))
}

fn rounded((x, y): (f32, f32)) -> Point {
    [x, y].map(|along| (f64::from(along) * 100.0).round() / 100.0)
}
