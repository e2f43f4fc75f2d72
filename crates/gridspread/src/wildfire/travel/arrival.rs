//! The time that fire takes along a straight line, summed through every cell that it crosses.

use std::ops::ControlFlow::{self, Break, Continue};

use super::Travel;
use crate::wildfire::line::{Line, Point, UNITS, heading};
use crate::wildfire::pace::{BLOCK, Pace};
use crate::wildfire::patches::Patch;

/// A line is given up after this many cells or patches, which bounds the work at a node.
const MAX_STRETCHES: usize = 24;

/// Where moisture changes, a line of more cells than this may not span more than [`MAX_PERIODS`].
/// Otherwise, on even ground, each node would run through the whole season so far.
const SHORT_LINE: i32 = 12;
const MAX_PERIODS: usize = 48;

impl<P: Pace> Travel<'_, P> {
    /// As [`Self::arrival`], for a move that stays within `cell`. Never is NaN or infinity.
    #[inline(always)]
    pub fn step(&mut self, cell: (usize, usize), from: Point, start: f32, to: Point) -> f32 {
        let period = self.conditions.period_at(start);
        let metric = self.metric((cell.0 as i32, cell.1 as i32), period);
        let time = start + metric.minutes(heading(from, to));
        if time > self.conditions.periods[period].end {
            return self.arrival(from, start, to, f32::INFINITY).unwrap_or(f32::INFINITY);
        }
        time
    }

    /// When fire that leaves `from` at `start` reaches `to` in a straight line, if that is by
    /// `limit`. Along an edge between cells it takes the faster side.
    pub fn arrival(&mut self, from: Point, start: f32, to: Point, limit: f32) -> Option<f32> {
        let mut line = Line::new(from, to);
        let mut clock = Clock { time: start, period: self.conditions.period_at(start), limit };
        if self.conditions.moisture_changes && self.is_too_long(from, to, &clock) {
            return None;
        }
        for _ in 0..MAX_STRETCHES {
            let at_corner = match self.cross_known_cell(&line, &mut clock) {
                Some(exit) if exit == line.whole => return Some(clock.time),
                Some(exit) => line.step(exit),
                None => match self.cross_patch(&line, &mut clock)? {
                    exit if exit == line.whole => return Some(clock.time),
                    exit => line.jump(exit),
                },
            };
            if at_corner && self.is_pinched_behind(&line, clock.period) {
                return None;
            }
        }
        None
    }

    #[inline]
    fn is_too_long(&self, from: Point, to: Point, clock: &Clock) -> bool {
        let last = self.conditions.periods.get(clock.period + MAX_PERIODS);
        (to.0 - from.0).abs().max((to.1 - from.1).abs()) > SHORT_LINE * UNITS
            && last.is_some_and(|period| period.end < clock.limit)
    }

    /// Whether the corner that a line has just passed is pinched.
    #[inline(always)]
    fn is_pinched_behind(&self, line: &Line, period: usize) -> bool {
        let (row, col) = (line.rows.line_behind(), line.cols.line_behind());
        self.pinches([(row - 1, col - 1), (row - 1, col), (row, col - 1), (row, col)], period)
    }

    /// The common case of [`Self::cross_patch`]: one cell, in one period, whose metric is at hand.
    #[inline(always)]
    fn cross_known_cell(&self, line: &Line, clock: &mut Clock) -> Option<i64> {
        let metric = self.known(line.cell(), clock.period).filter(|_| !line.on_edge())?;
        let exit = line.whole.min(line.rows.next).min(line.cols.next);
        let reached = clock.time + line.share_to(exit) * metric.minutes(line.heading);
        let in_time =
            reached <= clock.limit && reached <= self.conditions.periods[clock.period].end;
        in_time.then(|| {
            clock.time = reached;
            exit
        })
    }

    /// Runs the clock across the cell or patch that the line is in, through any change of weather.
    /// Gives the line's progress at its exit, or `None` if it is blocked or too late.
    #[inline(always)]
    fn cross_patch(&mut self, line: &Line, clock: &mut Clock) -> Option<i64> {
        let near = self.patch(line.cell());
        let far =
            line.on_edge().then(|| self.patch((line.rows.other_side(), line.cols.other_side())));
        let exit = line.exit(near).min(far.map_or(line.whole, |far| line.exit(far)));
        let mut share = line.share_to(exit);
        let is_lone = near.first == near.last;
        for _ in 0..if is_lone { self.few_in_a_cell } else { self.cache.few_periods } {
            let mut minutes = self.metric_in(near, clock.period).minutes(line.heading);
            if let Some(far) = far {
                minutes = minutes.min(self.metric_in(far, clock.period).minutes(line.heading));
            }
            let end = self.conditions.periods[clock.period].end;
            if let Break(in_time) = clock.run(&mut share, minutes, end) {
                return in_time.then_some(exit);
            }
        }
        *clock = self.cross_periods((near, far), line.heading, share, *clock)?;
        Some(exit)
    }

    /// The rest of [`Self::cross_patch`] where periods are short, to the same bits.
    #[inline(never)]
    fn cross_periods(
        &mut self,
        (near, far): (Patch, Option<Patch>),
        heading: (f32, f32),
        mut share: f32,
        mut clock: Clock,
    ) -> Option<Clock> {
        loop {
            let (block, first) = (clock.period / BLOCK, clock.period % BLOCK);
            let mut minutes = self.minutes_in_block(near, block, heading);
            if let Some(far) = far {
                let beside = self.minutes_in_block(far, block, heading);
                minutes = std::array::from_fn(|at| minutes[at].min(beside[at]));
            }
            let periods = &self.conditions.periods[clock.period..];
            for (&minutes, period) in minutes[first..].iter().zip(periods) {
                if let Break(in_time) = clock.run(&mut share, minutes, period.end) {
                    return in_time.then_some(clock);
                }
            }
        }
    }

    #[inline(always)]
    fn minutes_in_block(&mut self, patch: Patch, block: usize, way: (f32, f32)) -> [f32; BLOCK] {
        let Some(cell) = self.on_grid(patch.first) else { return [f32::NAN; BLOCK] };
        self.cache.blocks.minutes(self.conditions, cell, block, way)
    }
}

#[derive(Clone, Copy)]
struct Clock {
    time: f32,
    period: usize,
    /// The time after which the line is of no use.
    limit: f32,
}

impl Clock {
    /// Covers what it can of `share` of a line that takes `minutes`, in a period that lasts until
    /// `end`. Unless another period is needed, it breaks with whether it was in time.
    #[inline(always)]
    fn run(&mut self, share: &mut f32, minutes: f32, end: f32) -> ControlFlow<bool> {
        let reached = self.time + *share * minutes;
        if reached <= end.min(self.limit) {
            self.time = reached;
            return Break(true);
        } else if reached.is_nan() || self.limit.is_nan() || end >= self.limit {
            return Break(false);
        }
        *share = (*share - (end - self.time) / minutes).max(0.0);
        (self.time, self.period) = (end, self.period + 1);
        Continue(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grid;
    use crate::wildfire::conditions::Conditions;
    use crate::wildfire::metric::Metric;
    use crate::wildfire::travel::{FEW_PERIODS, MetricCache};
    use crate::wildfire::{Layers, Moisture, Weather, Wind};

    #[test]
    fn blocks_of_periods_give_the_bits_of_one_period_at_a_time() {
        let mut rng = fastrand::Rng::with_seed(5);
        let mixed =
            |(_, col)| if col < 16 { 102 } else { [102, 145, 165, 101, 99][rng.usize(..5)] };
        let landscape = Layers::new(Grid::from_fn(24, 24, mixed), 30.0, 30.0).build().unwrap();
        let mut weather = Weather::new(Moisture::percent([6.0, 7.0, 8.0, 60.0, 90.0]).unwrap());
        for period in 1..500 {
            let wind = Wind::metres_per_second(rng.f64() * 9.0, rng.f64() * 360.0).unwrap();
            weather = weather.wind_change(f64::from(period) * 0.7, wind).unwrap();
        }
        let conditions = Conditions::new(&landscape.0, &weather, f64::INFINITY);
        let mut caches = [FEW_PERIODS, usize::MAX]
            .map(|few_periods| MetricCache { few_periods, ..MetricCache::<Metric>::new((24, 24)) });
        let [mut quick, mut plain] = caches.each_mut().map(|it| Travel::new(&conditions, it));
        let mut arrivals = 0;
        for _ in 0..3000 {
            let [from, to] = [(); 2].map(|()| (rng.i32(0..=24) * UNITS, rng.i32(0..=24) * UNITS));
            let (start, limit) = (rng.f32() * 300.0, rng.f32() * 2000.0);
            let time = plain.arrival(from, start, to, limit);
            assert_eq!(quick.arrival(from, start, to, limit), time);
            arrivals += usize::from(time.is_some());
        }
        assert!(arrivals > 1000);
    }
}
