//! The times at which a page's slider stops, and the run's figures at each.

use gridspread::{Cancelled, Monitor};

use crate::Fact;
use crate::clock::{Clock, Stops};
use crate::phase_counts::phase_counts;
use crate::view_plan::ViewPlan;

/// Between round times.
const MOST_STEPS: usize = 400;
/// So many of the levels, and of a walker's moves, have a stop whether or not their times are round.
const MOST_LEVELS: usize = 100;
pub(super) const MOST_MOVES: usize = 1000;

pub(super) struct Slider<C> {
    pub stops: Stops<C>,
    /// The stop that the user asked for.
    pub opening: Option<usize>,
    /// The stop whose headline answers for the whole run.
    pub answer: usize,
    /// The count of each phase at each stop.
    pub counts: Vec<Vec<u128>>,
    pub headlines: Vec<Vec<Fact>>,
}

impl<C: Clock> Slider<C> {
    pub fn new(plan: &ViewPlan<C>, at: Option<C>, monitor: Monitor) -> Result<Self, Cancelled> {
        let (scene, mut stops) = (plan.scene, plan.stops(MOST_STEPS));
        let moves = scene.walker.as_ref().map_or(0, |walker| walker.moves.len().min(MOST_MOVES));
        let levels = scene.levels.iter().take(MOST_LEVELS).copied();
        let wanted = levels.chain((1..=moves).map(|tick| tick as f64)).map(C::from_f64);
        let answer = scene.answer_time.map(C::from_f64).filter(|&time| time >= plan.start);
        let within_run = wanted.filter(|time| (plan.start..plan.end).contains(time));
        for time in within_run.chain(answer).chain(at) {
            stops.include(time);
        }
        let counts = phase_counts(plan, &stops, monitor)?;
        Ok(Self {
            opening: at.map(|time| stops.first_from(time)),
            answer: stops.first_from(answer.unwrap_or(plan.end)),
            headlines: plan.headlines(&stops.times, &counts),
            counts,
            stops,
        })
    }
}
