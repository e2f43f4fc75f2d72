//! Cost's step: a length, or a walking time, times the mean of the cells crossed.

use std::ops::Sub;

use super::Walk;
use super::mode::{Effort, with_mode};
use super::slope::Slopes;
use super::walk::divide;
use crate::Neighbours;
use crate::engine::{Move, Rule, Stencil, Width};

/// The step with every option, chosen at run time.
#[derive(Clone, Debug)]
pub(super) struct Stepping {
    pub neighbours: Neighbours,
    pub squeeze: bool,
    pub corner_cut: bool,
    pub walk: Option<Walk>,
    pub toward: bool,
    /// Only [`Sloped`] heeds these.
    pub slopes: Slopes,
}

impl Default for Stepping {
    fn default() -> Self {
        let (neighbours, slopes) = (Neighbours::Eight, Slopes::default());
        Self { neighbours, squeeze: true, corner_cut: true, walk: None, toward: false, slopes }
    }
}

impl Stepping {
    pub fn is_plain(&self) -> bool {
        self.neighbours == Neighbours::Eight
            && self.squeeze
            && self.corner_cut
            && self.walk.is_none()
    }

    /// The height gained in the direction of travel.
    #[inline(always)]
    pub fn rise<P: Sub<Output = P>>(&self, stencil: &impl Stencil<P>, by: Move) -> P {
        let (left, entered) = (stencil.height(Move::STAY), stencil.height(by));
        if self.toward { left - entered } else { entered - left }
    }
}

impl Rule<f64> for Stepping {
    const MOST_MOVES: usize = 16;

    #[inline(always)]
    fn moves(&self) -> usize {
        self.neighbours.count()
    }

    #[inline(always)]
    fn step<W: Width<f64>>(&self, width: W, stencil: &impl Stencil<W::Pack>, by: Move) -> W::Pack {
        let (never, half) = (width.splat(f64::INFINITY), width.splat(0.5));
        let mut twice_mean = stencil.value(Move::STAY) + stencil.value(by);
        if let Some([near, far]) = by.crossed() {
            twice_mean = (twice_mean + (stencil.value(near) + stencil.value(far))) * half;
        } else if let (false, Some([one, other])) = (self.corner_cut, by.flanks()) {
            let by_other = width.if_less(stencil.value(other), never, twice_mean, never);
            twice_mean = width.if_less(stencil.value(one), never, by_other, never);
        } else if let (false, Some([one, other])) = (self.squeeze, by.flanks()) {
            let by_other = width.if_less(stencil.value(other), never, twice_mean, never);
            twice_mean = width.if_less(stencil.value(one), never, twice_mean, by_other);
        }
        let half_length = stencil.half_length(by);
        let Some(walk) = self.walk else { return twice_mean * half_length };
        let rise = self.rise(stencil, by);
        twice_mean * (walk.minutes(width, half_length + half_length, rise) * half)
    }
}

/// The default step alone, so that its kernel has no branches.
pub(super) struct Plain;

impl Rule<f64> for Plain {
    const MOST_MOVES: usize = 8;

    #[inline(always)]
    fn step<W: Width<f64>>(&self, _: W, stencil: &impl Stencil<W::Pack>, by: Move) -> W::Pack {
        (stencil.value(Move::STAY) + stencil.value(by)) * stencil.half_length(by)
    }
}

/// The step with modes, limits or factors: a rule apart, so that no other kernel carries them.
pub(super) struct Sloped<'a>(pub &'a Stepping);

impl Rule<f64> for Sloped<'_> {
    const MOST_MOVES: usize = 16;

    #[inline(always)]
    fn moves(&self) -> usize {
        self.0.moves()
    }

    #[inline(always)]
    fn step<W: Width<f64>>(&self, width: W, flat: &impl Stencil<W::Pack>, by: Move) -> W::Pack {
        let slopes = &self.0.slopes;
        let mut stencil = OnSlope { width, flat, has_modes: slopes.has_modes, effort: None };
        let length = flat.half_length(by) + flat.half_length(by);
        let rise = self.0.rise(&stencil, by);
        if slopes.has_modes {
            stencil.effort = Some(Effort::on(width, divide(width, rise, length), slopes.cycling));
        }
        let cost = self.0.step(width, &stencil, by);
        if slopes.has_limits() { slopes.limit(width, cost, length, rise) } else { cost }
    }
}

/// The cells as they are for a step on one slope.
struct OnSlope<'a, W: Width<f64>, S> {
    width: W,
    flat: &'a S,
    has_modes: bool,
    effort: Option<Effort<W::Pack>>,
}

impl<W: Width<f64>, S: Stencil<W::Pack>> Stencil<W::Pack> for OnSlope<'_, W, S> {
    #[inline(always)]
    fn value(&self, offset: Move) -> W::Pack {
        let flat = self.flat.value(offset);
        let Some(effort) = self.effort else { return flat };
        effort.pace(self.width, flat, self.flat.height(offset))
    }

    #[inline(always)]
    fn height(&self, offset: Move) -> W::Pack {
        let heights = self.flat.height(offset);
        match self.has_modes {
            true => self.width.zip(heights, heights, |height, _| with_mode(height, 0)),
            false => heights,
        }
    }

    #[inline(always)]
    fn half_length(&self, by: Move) -> W::Pack {
        self.flat.half_length(by)
    }
}

/// Evaluates `$body` with `$rule` bound to the fastest rule that equals `$stepping`.
macro_rules! with_rule {
    ($stepping:expr, $rule:ident => $body:expr) => {{
        let $rule = $stepping;
        if $rule.slopes.has_modes || $rule.slopes.has_limits() {
            let $rule = &$crate::cost::rule::Sloped($rule);
            $body
        } else if $rule.is_plain() {
            let $rule = &$crate::cost::rule::Plain;
            $body
        } else {
            $body
        }
    }};
}
pub(super) use with_rule;
