//! Cost's step: a length, or a walking time, times the mean of the cells crossed.

use super::Walk;
use crate::Neighbours;
use crate::engine::{Move, Rule, Site, lanes};

/// The step with every option, chosen at run time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stepping {
    pub neighbours: Neighbours,
    pub squeeze: bool,
    pub walk: Option<Walk>,
    pub toward: bool,
}

impl Default for Stepping {
    fn default() -> Self {
        Self { neighbours: Neighbours::Eight, squeeze: true, walk: None, toward: false }
    }
}

impl Rule<f64> for Stepping {
    const FIXED_MOVES: usize = 0;

    #[inline(always)]
    fn moves(&self) -> usize {
        self.neighbours.count()
    }

    #[inline(always)]
    fn step<const N: usize>(&self, site: &impl Site<f64, N>, by: Move) -> [f64; N] {
        let mut twice_mean = add(site.value(Move::STAY), site.value(by));
        if let Some([near, far]) = by.crossed() {
            let sum = add(twice_mean, add(site.value(near), site.value(far)));
            twice_mean = lanes(|i| sum[i] * 0.5);
        } else if let (false, Some([one, other])) = (self.squeeze, by.flanks()) {
            let (one, other) = (site.value(one), site.value(other));
            let shut = |i: usize| (one[i] == f64::INFINITY) & (other[i] == f64::INFINITY);
            twice_mean = lanes(|i| if shut(i) { f64::INFINITY } else { twice_mean[i] });
        }
        let mut half = site.half_length(by);
        if let Some(walk) = self.walk {
            let (left, entered) = (site.height(Move::STAY), site.height(by));
            let (from, to) = if self.toward { (entered, left) } else { (left, entered) };
            let minutes = walk.minutes::<N>(lanes(|i| half[i] * 2.0), lanes(|i| to[i] - from[i]));
            half = lanes(|i| minutes[i] * 0.5);
        }
        lanes(|i| twice_mean[i] * half[i])
    }
}

#[inline(always)]
fn add<const N: usize>(a: [f64; N], b: [f64; N]) -> [f64; N] {
    lanes(|i| a[i] + b[i])
}

/// The default step alone, so that its kernel has no branches.
pub(super) struct Plain;

impl Rule<f64> for Plain {
    const FIXED_MOVES: usize = 8;

    #[inline(always)]
    fn step<const N: usize>(&self, site: &impl Site<f64, N>, by: Move) -> [f64; N] {
        let (left, entered, half) = (site.value(Move::STAY), site.value(by), site.half_length(by));
        lanes(|i| (left[i] + entered[i]) * half[i])
    }
}

/// Evaluates `$body` with `$rule` bound to the fastest rule that equals `$stepping`.
macro_rules! with_rule {
    ($stepping:expr, $rule:ident => $body:expr) => {{
        use $crate::cost::rule::{Plain, Stepping};
        let $rule = $stepping;
        if (Stepping { toward: false, ..*$rule }) == Stepping::default() {
            let $rule = &Plain;
            $body
        } else {
            $body
        }
    }};
}
pub(super) use with_rule;
