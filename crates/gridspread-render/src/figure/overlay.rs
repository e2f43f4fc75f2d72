//! What a figure draws over its cells: outlines, routes, places with their names, and a walker.

use std::cell::OnceCell;

use gridspread::stop;

use super::canvas::{Canvas, Point, Stamp, Type};
use super::labels::Labels;
use super::map::Map;
use crate::colours::{INK, PAPER, ROUTE, Rgb, WALKER};
use crate::thinning::{self, MOST_NAMED};
use crate::{Line, Mark, Marker, Places, Route, Scene, Symbol, Walker, words};

const NAME: Type = Type::new(16.0, INK);
const AREA: Type = Type::new(18.0, INK);
const LINK: Type = Type::new(15.0, [160, 10, 50]);
/// A network of more routes than this would be hidden by their labels.
const MOST_LINKS: usize = 16;
const WIDEST_NAME: f32 = 220.0;
/// The pixels between the points of a line that names keep off.
const SPACING: f32 = 5.0;

pub(super) struct Overlay<'a> {
    /// The lowest first.
    strokes: Vec<Strokes>,
    /// Lines are the same in every frame, however many there are.
    stamp: OnceCell<Stamp>,
    groups: Vec<Group<'a>>,
    /// For each route between places of one kind, its label and where that may be written.
    links: Vec<(String, Vec<Point>)>,
    on_routes: Vec<Point>,
    walker: Option<&'a Walker>,
}

/// Lines of one colour, which are drawn with a white edge.
struct Strokes {
    lines: Vec<Vec<Point>>,
    width: f32,
    colour: Rgb,
}

/// The places of one kind that are in view.
struct Group<'a> {
    places: &'a Places<'a>,
    shown: Vec<usize>,
    radius: f32,
    /// For a crowd that never changes.
    stamp: OnceCell<Stamp>,
}

impl<'a> Overlay<'a> {
    pub fn new(map: &Map, scene: &'a Scene<'a>) -> Self {
        let outlines = |places: &Places| {
            let colour = if places.mark == Mark::Outline { places.colour } else { INK };
            let lines = pixels(map, places.markers.iter().flat_map(|marker| &marker.outline));
            Strokes {
                lines,
                width: if places.markers.len() > MOST_NAMED { 1.0 } else { 2.2 },
                colour,
            }
        };
        let routes = pixels(map, scene.routes.iter().flat_map(|route| &route.lines));
        let are_few = scene.routes.len() <= MOST_NAMED;
        let on_routes = routes.iter().filter(|_| are_few).flat_map(|it| along(it)).collect();
        let width = if are_few { (map.block.0 / 12.0).clamp(2.0, 4.0) } else { 1.0 };
        let mut strokes: Vec<_> = scene.places.iter().rev().map(outlines).collect();
        strokes.push(Strokes { lines: routes, width, colour: ROUTE });
        strokes.retain(|strokes| !strokes.lines.is_empty());

        let is_link = |route: &&Route| route.ends[0].0 == route.ends[1].0;
        let links =
            scene.routes.iter().filter(|_| scene.routes.len() <= MOST_LINKS).filter(is_link);
        let groups = scene.places.iter().filter(|places| places.mark != Mark::Piece);
        Self {
            strokes,
            stamp: OnceCell::new(),
            groups: groups.map(|places| Group::new(map, places)).collect(),
            links: links.map(|route| link(map, scene, route)).collect(),
            on_routes,
            walker: scene.walker.as_ref(),
        }
    }

    /// Says what the numbers on the map are.
    pub fn notes(&self) -> Vec<String> {
        let note = |group: &Group| {
            let answer = group.places.answer(*group.named().first()?)?;
            Some(format!("beside each {}: {}", group.places.kind, answer.name))
        };
        self.groups.iter().filter_map(note).collect()
    }

    pub fn draw_lines(&self, canvas: &mut Canvas) {
        let draw = |canvas: &mut Canvas| {
            for Strokes { lines, width, colour } in &self.strokes {
                for (width, colour) in [(width * 1.9, PAPER), (*width, *colour)] {
                    for line in lines {
                        stop::checkpoint();
                        canvas.line(line.iter().copied(), width, colour);
                    }
                }
            }
        };
        if !self.strokes.is_empty() {
            canvas.stamp(self.stamp.get_or_init(|| canvas.record(draw)));
        }
    }

    /// Draws the places as they are at `time`, or all of them. It gives the room left for words.
    pub fn draw_places(&self, canvas: &mut Canvas, map: &Map, time: Option<f64>) -> Labels<'_> {
        let mut labels = Labels::new(map.area, &self.on_routes);
        for group in self.groups.iter().rev() {
            group.draw(canvas, map, time, &mut labels);
        }
        if let Some(walker) = self.walker {
            let (at, radius) = (map.centre(walker.at(time.unwrap_or(0.0))), map.side() * 0.27);
            draw_walker(canvas, at, radius.max(8.0));
            labels.keep_clear(at, radius.max(8.0));
        }
        self.groups.iter().for_each(|group| group.write_names(canvas, map, time, &mut labels));
        for (text, points) in &self.links {
            labels.write_clear(canvas, text, points.clone(), LINK);
        }
        labels
    }
}

impl<'a> Group<'a> {
    fn new(map: &Map, places: &'a Places<'a>) -> Self {
        let shown = thinning::markers(&map.lattice, &places.markers);
        let radius = match shown.len() {
            _ if map.is_board => map.side() * 0.36,
            0..=MOST_NAMED => 5.0,
            count => (40.0 / (count as f32).sqrt()).clamp(1.2, 4.0),
        };
        Self { places, shown, radius, stamp: OnceCell::new() }
    }

    fn named(&self) -> &[usize] {
        if self.shown.len() > MOST_NAMED { &[] } else { &self.shown }
    }

    fn present(
        &self,
        among: &[usize],
        time: Option<f64>,
    ) -> impl Iterator<Item = (usize, &Marker)> {
        let markers = among.iter().map(|&index| (index, &self.places.markers[index]));
        markers.filter(move |(_, marker)| time.is_none_or(|time| marker.shows_at(time)))
    }

    fn draw(&self, canvas: &mut Canvas, map: &Map, time: Option<f64>, labels: &mut Labels) {
        let Some(symbol) = self.places.symbol() else { return };
        let draw_one = if map.is_board { draw_board_marker } else { draw_marker };
        let draw = |canvas: &mut Canvas| {
            for (_, marker) in self.present(&self.shown, time) {
                stop::checkpoint();
                draw_one(
                    canvas,
                    symbol,
                    self.places.colour,
                    map.centre(marker.position),
                    self.radius,
                );
            }
        };
        let is_crowd = self.shown.len() > MOST_NAMED;
        if is_crowd && self.present(&self.shown, time).count() == self.shown.len() {
            canvas.stamp(self.stamp.get_or_init(|| canvas.record(draw)));
        } else {
            draw(canvas);
        }
        for (_, marker) in self.present(self.named(), time) {
            labels.keep_clear(map.centre(marker.position), self.radius * 1.3);
        }
    }

    fn write_names(&self, canvas: &mut Canvas, map: &Map, time: Option<f64>, labels: &mut Labels) {
        for (index, marker) in self.present(self.named(), time) {
            let (at, text) = (map.centre(marker.position), self.label(index));
            if text.is_empty() {
                continue;
            }
            if self.places.mark == Mark::Outline {
                let near = [0.0, -1.0, 1.0, -2.0, 2.0].map(|lines| lines * 1.5 * AREA.size);
                let around = near
                    .iter()
                    .flat_map(|down| near.map(|across| (at.0 + 2.0 * across, at.1 + down)));
                labels.write_clear(canvas, &text, around.collect(), AREA);
            } else {
                labels.write_beside(canvas, &text, (at, self.radius * 1.3 + 2.0), NAME);
            }
        }
    }

    /// "Ash" or "Ash: 19.8 minutes". A place with neither a name nor an answer has none.
    fn label(&self, index: usize) -> String {
        let name = NAME.shortened(&self.places.name(index), WIDEST_NAME);
        match self.places.answer(index) {
            Some(answer) => {
                format!("{name}: {}", NAME.shortened(&answer.short_text(), WIDEST_NAME))
            }
            None if self.places.markers[index].name.is_empty() => String::new(),
            None => name,
        }
    }
}

fn pixels<'l>(map: &Map, lines: impl Iterator<Item = &'l Line>) -> Vec<Vec<Point>> {
    let lines = thinning::lines(&map.lattice, lines).into_iter();
    lines.map(|line| line.into_iter().map(|vertex| map.point(vertex)).collect()).collect()
}

/// Points at most [`SPACING`] apart.
fn along(line: &[Point]) -> impl Iterator<Item = Point> {
    line.windows(2).flat_map(|ends| {
        let ((x, y), across, down) = (ends[0], ends[1].0 - ends[0].0, ends[1].1 - ends[0].1);
        let steps = (across.hypot(down) / SPACING).ceil();
        let shares = (0..steps as usize).map(move |step| step as f32 / steps);
        shares.map(move |share| (x + across * share, y + down * share))
    })
}

/// "Ash–Birch: 35 minutes", and the points of the route's middle half, from the middle outward.
fn link(map: &Map, scene: &Scene, route: &Route) -> (String, Vec<Point>) {
    let lines = pixels(map, route.lines.iter());
    let mut points: Vec<_> = lines.iter().flat_map(|line| along(line)).enumerate().collect();
    let middle = points.len() / 2;
    points.sort_by_key(|(index, _)| index.abs_diff(middle));
    points.truncate(middle + 1);
    let [from, to] = route
        .ends
        .map(|(kind, index)| LINK.shortened(&scene.places[kind].name(index), WIDEST_NAME / 2.0));
    let cost = words::amount(&words::short(route.cost), &scene.unit);
    (format!("{from}–{to}: {cost}"), points.into_iter().map(|(_, point)| point).collect())
}

pub(super) fn draw_marker(canvas: &mut Canvas, symbol: Symbol, fill: Rgb, at: Point, radius: f32) {
    canvas.symbol(symbol, at, radius * 1.35, INK);
    canvas.symbol(symbol, at, radius * 0.9, fill);
}

/// An outline, which leaves the cell's digits in view.
fn draw_board_marker(canvas: &mut Canvas, symbol: Symbol, edge: Rgb, at: Point, radius: f32) {
    let width = (radius / 10.0).max(1.2);
    canvas.ring(symbol, at, radius, width * 2.0, edge);
    canvas.ring(symbol, at, radius, width, INK);
}

/// A stick figure on a disc.
pub(super) fn draw_walker(canvas: &mut Canvas, (x, y): Point, radius: f32) {
    canvas.symbol(Symbol::Disc, (x, y), radius * 1.1, PAPER);
    canvas.symbol(Symbol::Disc, (x, y), radius, WALKER);
    let at = |(across, down): Point| (x + across * radius, y + down * radius);
    canvas.symbol(Symbol::Disc, at((0.0, -0.52)), radius * 0.17, PAPER);
    let (neck, hips) = ((0.0, -0.24), (0.0, 0.18));
    let [arms, legs] = [[(-0.4, 0.05), neck, (0.4, 0.05)], [(-0.3, 0.65), hips, (0.3, 0.65)]];
    for limbs in [&arms[..], &legs, &[neck, hips]] {
        canvas.line(limbs.iter().copied().map(at), radius * 0.14, PAPER);
    }
}
