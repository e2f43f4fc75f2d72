//! Lines along the sides of blocks: isochrones, and the borders between causes that are told apart.

use std::collections::BTreeMap;

use super::canvas::{Area, Canvas, Point, Type};
use super::labels::Labels;
use super::map::Map;
use crate::Look;
use crate::clock::{Clock, later};
use crate::colours::{self, INK, RAMP};
use crate::sampled_grid::{SampledGrid, Spot};

const LABEL: Type = Type::new(15.0, INK);
/// A line is labelled where it crosses a square of this many pixels.
const SQUARE: usize = 48;
/// The fewest pixels between two labels of one isochrone.
const APART: f32 = 450.0;
const MOST_LABELS: usize = 3;
/// The most causes that are named on the map.
const MOST_CAUSES: usize = 20;

/// The right or the bottom side of a block.
#[derive(Clone, Copy)]
struct Side {
    block: (u16, u16),
    is_bottom: bool,
}

struct Isochrone {
    level: f64,
    /// A side that several levels share belongs to the first.
    sides: Vec<Side>,
    /// Where its level may be written, the best first.
    stations: Vec<Point>,
}

pub(super) struct Borders<C> {
    isochrones: Vec<Isochrone>,
    /// Each with the time from which both its blocks are reached.
    between_causes: Vec<(Side, C)>,
}

impl<C: Clock> Borders<C> {
    pub fn new(map: &Map, grid: &SampledGrid<C>) -> Self {
        let (plan, timeline) = (grid.plan, grid.plan.timeline);
        let mut sides = vec![Vec::new(); plan.scene.levels.len()];
        if !sides.is_empty() {
            // Open ground that is not reached is beyond every level, unless its class says why.
            let band = |spot: Spot| match (timeline.arrival(spot.cell), grid.samples[spot.index]) {
                (Some(time), _) => Some((plan.band(time), ())),
                (None, sample) => sample.is_bare().then_some((plan.scene.levels.len(), ())),
            };
            parted(grid, band, |side, one, other| sides[one.0.min(other.0)].push(side));
        }
        let mut between_causes = Vec::new();
        if plan.scene.shaded_causes.len() > 1 {
            let cause = |Spot { cell, .. }| timeline.cause(cell).zip(timeline.arrival(cell));
            parted(grid, cause, |side, (_, one), (_, other)| {
                between_causes.push((side, later(one, other)));
            });
        }
        let isochrone = |(&level, sides): (&f64, Vec<Side>)| Isochrone {
            level,
            stations: stations(map, &sides),
            sides,
        };
        let isochrones = plan.scene.levels.iter().zip(sides).map(isochrone).collect();
        Self { isochrones, between_causes }
    }

    fn passed(&self, time: Option<C>) -> impl Iterator<Item = &Isochrone> {
        self.isochrones.iter().filter(move |it| time.is_none_or(|time| it.level <= time.to_f64()))
    }

    pub fn draw(&self, canvas: &mut Canvas, map: &Map, grid: &SampledGrid<C>, time: Option<C>) {
        let plan = grid.plan;
        let mut draw = |side: &Side, ink| {
            canvas.fill(side.area(map), colours::mixed(grid.colour(side.block(), time), ink, 0.7));
        };
        let is_ramp =
            grid.uses_bar() && (time.is_none() || plan.scene.looks.contains(&Look::Arrival));
        for Isochrone { level, sides, .. } in self.passed(time) {
            let beneath = RAMP[usize::from(plan.step(C::from_f64(*level)))];
            let ink = if is_ramp { colours::line_on(beneath) } else { INK };
            sides.iter().for_each(|side| draw(side, ink));
        }
        let met = self.between_causes.iter().filter(|it| time.is_none_or(|time| it.1 <= time));
        met.for_each(|(side, _)| draw(side, INK));
    }

    /// Writes each level on its line, and each cause within its borders. A board has its digits.
    pub fn label(
        &self,
        canvas: &mut Canvas,
        map: &Map,
        grid: &SampledGrid<C>,
        labels: &mut Labels,
        time: Option<C>,
    ) {
        if map.is_board {
            return;
        }
        // Each level gets a label before any gets a second.
        let mut written = vec![Vec::<Point>::new(); self.isochrones.len()];
        for _ in 0..MOST_LABELS {
            for (isochrone, written) in self.passed(time).zip(&mut written) {
                let is_far = |at: &Point| written.iter().all(|it| distance(*it, *at) >= APART);
                let stations = isochrone.stations.iter().copied().filter(is_far);
                let name = grid.plan.level_name(isochrone.level);
                let at = labels.write(canvas, &name, stations, LABEL);
                written.extend(at);
            }
        }
        if (1..=MOST_CAUSES).contains(&grid.plan.scene.shaded_causes.len()) {
            label_causes(canvas, map, grid, labels, time);
        }
    }
}

/// Visits each side between two blocks whose keys differ, with what `of` says of each.
fn parted<C: Clock, K: PartialEq + Copy, T: Copy>(
    grid: &SampledGrid<C>,
    of: impl Fn(Spot) -> Option<(K, T)>,
    mut visit: impl FnMut(Side, (K, T), (K, T)),
) {
    let mut above = vec![None; grid.lattice.cols];
    for (row, col) in grid.lattice.blocks() {
        let own = of(grid.spot((row, col)));
        let mut part = |other: Option<(K, T)>, row: usize, col: usize, is_bottom| {
            if let Some((own, other)) = own.zip(other).filter(|(own, other)| own.0 != other.0) {
                visit(Side { block: (row as u16, col as u16), is_bottom }, own, other);
            }
        };
        if row > 0 {
            part(above[col], row - 1, col, true);
        }
        if col > 0 {
            part(above[col - 1], row, col - 1, false);
        }
        above[col] = own;
    }
}

/// A point of the line in each square that it enters: first where it runs plainly across, and of
/// those the nearest to the middle of the map.
fn stations(map: &Map, sides: &[Side]) -> Vec<Point> {
    let mut squares = BTreeMap::<_, Vec<Area>>::new();
    for area in sides.iter().map(|side| side.area(map)) {
        squares.entry((area.x / SQUARE, area.y / SQUARE)).or_default().push(area);
    }
    let rated = squares.values().map(|areas| {
        let length: usize = areas.iter().map(|area| area.width.max(area.height)).sum();
        let at = areas[areas.len() / 2].centre();
        let is_plain = (SQUARE..=SQUARE * 7 / 4).contains(&length);
        ((!is_plain, distance(at, map.area.centre()) as usize), length, at)
    });
    let mut rated: Vec<_> = rated.filter(|&(_, length, _)| length >= SQUARE / 3).collect();
    rated.sort_by_key(|&(rank, ..)| rank);
    rated.into_iter().map(|(.., at)| at).collect()
}

/// Writes each cause amid the blocks that it has reached.
fn label_causes<C: Clock>(
    canvas: &mut Canvas,
    map: &Map,
    grid: &SampledGrid<C>,
    labels: &mut Labels,
    time: Option<C>,
) {
    let (plan, lattice) = (grid.plan, map.lattice);
    let every = (12.0 / map.side()).ceil() as usize;
    let mut lands = BTreeMap::<u64, Vec<Point>>::new();
    for row in (0..lattice.rows).step_by(every) {
        for block in (0..lattice.cols).step_by(every).map(|col| (row, col)) {
            let cell = grid.spot(block).cell;
            if let Some(cause) = plan.arrival_by(cell, time).and_then(|_| plan.timeline.cause(cell))
            {
                lands.entry(cause).or_default().push(map.block_area(block).centre());
            }
        }
    }
    for (cause, points) in lands {
        let mut rows: Vec<_> = points.chunk_by(|a, b| a.1 == b.1 && b.0 - a.0 < 30.0).collect();
        rows.sort_by_key(|row| usize::MAX - row.len());
        // The middle of a wide land is where the small ones that it has enclosed lie.
        let middles = rows.iter().map(|row| row[(row.len() / 2).min(12)]);
        labels.write(canvas, &format!("{} {cause}", plan.scene.cause_name), middles, LABEL);
    }
}

fn distance(one: Point, other: Point) -> f32 {
    (one.0 - other.0).hypot(one.1 - other.1)
}

impl Side {
    fn block(&self) -> (usize, usize) {
        (self.block.0.into(), self.block.1.into())
    }

    fn area(&self, map: &Map) -> Area {
        let block = map.block_area(self.block());
        let thick = if map.is_board { 2 } else { 1 };
        if self.is_bottom {
            Area { y: block.y + block.height - thick, height: thick, ..block }
        } else {
            Area { x: block.x + block.width - thick, width: thick, ..block }
        }
    }
}
