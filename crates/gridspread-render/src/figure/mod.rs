//! A titled map with its legend: one picture, or each frame of an animation.

mod board;
mod borders;
mod canvas;
mod heading;
mod labels;
mod legend;
mod map;
mod overlay;
mod scale;

pub use canvas::Area;
pub(crate) use canvas::Canvas;

use crate::clock::Clock;
use crate::colours::RULE;
use crate::sampled_grid::{BARRIER, NEVER, Sample, SampledGrid};
use crate::view_plan::ViewPlan;
use crate::{Fact, Look};
use borders::Borders;
use heading::Heading;
use legend::Legend;
use map::Map;
use overlay::Overlay;
use scale::Scale;

const MARGIN: usize = 24;
const LEAST_WIDTH: usize = 520;

/// What a figure's colours stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Arrivals,
    State,
}

pub(crate) struct Figure<'a, C: Clock> {
    heading: Heading,
    grid: SampledGrid<'a, C>,
    map: Map,
    borders: Borders<C>,
    overlay: Overlay<'a>,
    scale: Option<Scale>,
    legend: Legend,
    /// The width of everything between the margins.
    width: usize,
}

impl<'a, C: Clock> Figure<'a, C> {
    /// A figure whose map is at most `side` pixels each way.
    pub fn new(plan: &'a ViewPlan<'a, C>, subject: Subject, side: usize) -> Self {
        let grid = SampledGrid::new(plan, map::room(plan.stretch(), side));
        let mut map = Map::new(&grid, side);
        let (gutter, top) = board::gutter(&map);
        let width = (map.area.width + gutter).max(LEAST_WIDTH);
        let heading = Heading::new(plan.scene, subject, MARGIN, width);
        map.area.x = MARGIN + gutter.max((width - map.area.width) / 2);
        map.area.y = heading.bottom() + top;
        let (borders, scale) = (Borders::new(&map, &grid), Scale::new(&map, plan));
        let overlay = Overlay::new(&map, plan.scene);
        let legend = legend(&map, &grid, &overlay, subject, width);
        Self { heading, grid, map, borders, overlay, scale, legend, width }
    }

    pub fn map_area(&self) -> Area {
        self.map.area
    }

    /// What never changes: the title and the legend.
    pub fn sheet(&self) -> Canvas {
        let below = self.map.area.y + self.map.area.height;
        let legend_top = below + 16 + self.scale.as_ref().map_or(0, |_| Scale::HEIGHT);
        let height = legend_top + self.legend.height() + MARGIN / 2;
        let mut canvas = Canvas::new(self.width + 2 * MARGIN, height);
        self.heading.draw(&mut canvas);
        canvas.frame(self.map.area, RULE);
        board::draw_indices(&mut canvas, &self.map);
        self.scale.iter().for_each(|scale| scale.draw(&mut canvas, MARGIN, below));
        self.legend.draw(&mut canvas, MARGIN, legend_top);
        canvas
    }

    /// Draws the state at a time with its headline, or else the arrival times, on a fresh sheet.
    pub fn draw(&self, canvas: &mut Canvas, moment: Option<(C, &[Fact])>) {
        let (Self { grid, map, borders, overlay, .. }, time) = (self, moment.map(|(time, _)| time));
        map.draw_cells(canvas, grid, time);
        if map.is_board {
            board::draw_rules(canvas, map);
        }
        borders.draw(canvas, map, grid, time);
        overlay.draw_lines(canvas);
        if map.is_board {
            board::draw_contents(canvas, map, grid, time);
        }
        let mut labels = overlay.draw_places(canvas, map, time.map(C::to_f64));
        borders.label(canvas, map, grid, &mut labels, time);
        if let Some((time, headline)) = moment {
            self.heading.draw_moment(canvas, &grid.plan.moment_lines(time, headline));
        }
    }

    /// A line over the map that shows how much of the run has passed.
    pub fn draw_progress(&self, canvas: &mut Canvas, share: f64) {
        self.heading.draw_progress(canvas, share);
    }
}

fn legend<C: Clock>(
    map: &Map,
    grid: &SampledGrid<C>,
    overlay: &Overlay,
    subject: Subject,
    width: usize,
) -> Legend {
    let plan = grid.plan;
    let (has_bar, mut key) = match subject {
        Subject::Arrivals => (true, grid.unreached_key()),
        Subject::State => (plan.scene.looks.contains(&Look::Arrival), grid.phase_key()),
    };
    key.splice(..0, grid.class_key(subject == Subject::State));
    key.extend(grid.feature_key());
    let bar = (has_bar && grid.uses_bar()).then(|| grid.bar());
    let mut notes = plan.notes(&grid.lattice);
    let shows_ground = |it: &Sample| subject == Subject::State || it.ramp == NEVER && it.is_bare();
    if grid.has(|sample| (1..BARRIER).contains(&sample.backdrop) && shows_ground(sample)) {
        notes.push(format!("darker grey: higher {}", plan.scene.value_name));
    }
    notes.extend(board::note(map, grid, subject));
    notes.extend(overlay.notes());
    Legend::new(bar, key, &notes, &plan.warnings(), width)
}
