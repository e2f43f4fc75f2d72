//! Cost's step: a length, or a walking time, times the mean of the cells crossed.

use super::Walk;
use super::mode::{Effort, with_mode};
use super::slope::Slopes;
use crate::engine::{Move, Part, Real, Rule, Stencil, Width};
use crate::{Neighbours, SolveError};

/// The options of a step. As a rule, it is the step where slopes play no part.
#[derive(Clone, Debug)]
pub(super) struct Stepping {
    pub neighbours: Neighbours,
    pub any_angle: bool,
    /// What a solve at any angle must know of a grid that is cut from a larger one.
    pub part: Option<Part>,
    pub squeeze: bool,
    pub corner_cut: bool,
    /// Only [`Sloped`] heeds this and the rest.
    pub walk: Option<Walk>,
    pub toward: bool,
    pub slopes: Slopes,
}

impl Default for Stepping {
    fn default() -> Self {
        Self {
            neighbours: Neighbours::Eight,
            any_angle: false,
            part: None,
            squeeze: true,
            corner_cut: true,
            walk: None,
            toward: false,
            slopes: Slopes::default(),
        }
    }
}

impl Stepping {
    pub fn is_plain(&self) -> bool {
        self.neighbours == Neighbours::Eight && self.squeeze && self.corner_cut
    }

    pub fn is_sloped(&self) -> bool {
        self.walk.is_some() || self.slopes.has_modes || self.slopes.has_limits()
    }

    pub fn check(&self, has_heights: bool) -> Result<(), SolveError> {
        self.slopes.check(has_heights)?;
        let clashes = [
            (self.neighbours != Neighbours::Eight, "4 or 16 neighbours"),
            (!self.corner_cut, "a ban on cutting corners"),
            (self.is_sloped(), "costs that depend on slopes"),
        ];
        let clash = clashes.into_iter().find(|clash| clash.0 && self.any_angle);
        clash.map_or(Ok(()), |(_, with)| Err(SolveError::AnyAngle { with }))
    }

    /// Twice the mean of the cells that the move crosses, or infinity if it is forbidden.
    #[inline(always)]
    fn twice_mean<T: Real, W: Width<T>>(
        &self,
        w: W,
        cells: &impl Stencil<W::Pack>,
        by: Move,
    ) -> W::Pack {
        let (never, ends) = (w.splat(T::NEVER), cells.value(Move::STAY) + cells.value(by));
        if let Some([near, far]) = by.crossed() {
            return (ends + (cells.value(near) + cells.value(far))) * w.number(0.5);
        }
        let Some([one, other]) = by.flanks().filter(|_| !(self.squeeze && self.corner_cut)) else {
            return ends;
        };
        let by_other = w.if_less(cells.value(other), never, ends, never);
        let (if_open, if_closed) =
            if self.corner_cut { (ends, by_other) } else { (by_other, never) };
        w.if_less(cells.value(one), never, if_open, if_closed)
    }
}

impl<T: Real> Rule<T> for Stepping {
    const MOST_MOVES: usize = 16;

    #[inline(always)]
    fn moves(&self) -> usize {
        self.neighbours.count()
    }

    #[inline(always)]
    fn step<W: Width<T>>(&self, width: W, stencil: &impl Stencil<W::Pack>, by: Move) -> W::Pack {
        self.twice_mean(width, stencil, by) * stencil.half_length(by)
    }
}

/// The default step alone, so that its kernel has no branches.
pub(super) struct Plain;

impl<T: Real> Rule<T> for Plain {
    const MOST_MOVES: usize = 8;

    #[inline(always)]
    fn step<W: Width<T>>(&self, _: W, stencil: &impl Stencil<W::Pack>, by: Move) -> W::Pack {
        (stencil.value(Move::STAY) + stencil.value(by)) * stencil.half_length(by)
    }
}

/// The step with walking, modes, limits or factors.
pub(super) struct Sloped<'a>(pub &'a Stepping);

impl<T: Real> Rule<T> for Sloped<'_> {
    const MOST_MOVES: usize = 16;
    const IS_COSTLY: bool = true;

    #[inline(always)]
    fn moves(&self) -> usize {
        self.0.neighbours.count()
    }

    #[inline(always)]
    fn step<W: Width<T>>(&self, width: W, flat: &impl Stencil<W::Pack>, by: Move) -> W::Pack {
        let Stepping { slopes, walk, toward, .. } = self.0;
        let mut stencil = OnSlope { width, flat, has_modes: slopes.has_modes, effort: None };
        let (left, entered) = (stencil.height(Move::STAY), stencil.height(by));
        let rise = if *toward { left - entered } else { entered - left };
        let half_length = flat.half_length(by);
        let length = half_length + half_length;
        if slopes.has_modes {
            stencil.effort = Some(Effort::on(width, width.divide(rise, length), slopes.cycling));
        }
        let half = match walk {
            Some(walk) => walk.minutes(width, length, rise) * width.number(0.5),
            None => half_length,
        };
        let cost = self.0.twice_mean(width, &stencil, by) * half;
        if slopes.has_limits() { slopes.limit(width, cost, length, rise) } else { cost }
    }
}

/// The cells as they are for a step on one slope.
struct OnSlope<'a, T: Real, W: Width<T>, S> {
    width: W,
    flat: &'a S,
    has_modes: bool,
    effort: Option<Effort<W::Pack>>,
}

impl<T: Real, W: Width<T>, S: Stencil<W::Pack>> Stencil<W::Pack> for OnSlope<'_, T, W, S> {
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

/// Evaluates `$body` with `$rule` bound to the fastest rule for the steps of `$stepping`.
macro_rules! with_steps {
    ($stepping:expr, $rule:ident => $body:expr) => {{
        let $rule = $stepping;
        if $rule.is_sloped() {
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
pub(super) use with_steps;

/// As [`with_steps`], and at any angle if `$stepping` asks for that.
macro_rules! with_rule {
    ($stepping:expr, $rule:ident => $body:expr) => {{
        let steps = $stepping;
        if steps.any_angle {
            let $rule = &$crate::engine::AnyAngle { steps, part: steps.part.as_ref() };
            $body
        } else {
            $crate::cost::rule::with_steps!(steps, $rule => $body)
        }
    }};
}
pub(super) use with_rule;
