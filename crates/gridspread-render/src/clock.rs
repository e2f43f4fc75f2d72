//! Exact arithmetic on either kind of time, and the times at which a view stops.

use gridspread::Time;

use crate::words;

/// What views need of a time. Hours past 2^53 must not pass through a float.
pub trait Clock: Time {
    /// The time since `origin`.
    fn since(self, origin: Self) -> f64;

    /// The first later multiple of `step`.
    fn next_multiple(self, step: f64) -> Self;

    /// One unit earlier, but not before 0.
    fn just_before(self) -> Self;

    /// The time as people read it.
    fn text(self) -> String;

    /// The 64 bits that the web page reads back.
    fn bits(self) -> u64;
}

impl Clock for f64 {
    fn since(self, origin: Self) -> f64 {
        self - origin
    }

    fn next_multiple(self, step: f64) -> Self {
        // Rounding makes 3 × 0.1 the same number as a typed 0.3.
        let next = ((self / step + 1e-6).floor() + 1.0) * step;
        format!("{next:.14e}").parse().unwrap_or(next)
    }

    fn just_before(self) -> Self {
        (self - 1.0).max(0.0)
    }

    fn text(self) -> String {
        words::number(self)
    }

    fn bits(self) -> u64 {
        self.to_bits()
    }
}

impl Clock for u64 {
    fn since(self, origin: Self) -> f64 {
        (i128::from(self) - i128::from(origin)) as f64
    }

    fn next_multiple(self, step: f64) -> Self {
        let step = (step as u64).max(1);
        (self / step).saturating_add(1).saturating_mul(step)
    }

    fn just_before(self) -> Self {
        self.saturating_sub(1)
    }

    fn text(self) -> String {
        words::whole(self.into())
    }

    fn bits(self) -> u64 {
        self
    }
}

pub(crate) fn earlier<C: Clock>(one: C, other: C) -> C {
    if other < one { other } else { one }
}

pub(crate) fn later<C: Clock>(one: C, other: C) -> C {
    if other > one { other } else { one }
}

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
pub(crate) fn round_step(least: f64) -> f64 {
    let power = least.max(1e-300).log10().floor();
    let steps = [1, 2, 5, 10].into_iter().filter_map(|lead| format!("{lead}e{power}").parse().ok());
    steps.into_iter().find(|&step| step >= least).unwrap_or(least)
}

/// The times that an animation or a slider shows: the start, round times, and the end.
#[derive(Debug)]
pub struct Stops<C> {
    pub times: Vec<C>,
    pub step: f64,
}

impl<C: Clock> Stops<C> {
    /// At most `most` steps between round times, which are `whole` ones on request.
    pub fn new(start: C, end: C, whole: bool, most: usize) -> Self {
        let step = round_step(end.since(start) / most as f64).max(if whole { 1.0 } else { 0.0 });
        let mut times = vec![start];
        while let Some(&last) = times.last().filter(|&&last| last < end) {
            let next = last.next_multiple(step);
            times.push(if last < next && next < end { next } else { end });
        }
        Self { times, step }
    }

    /// Makes `time` a stop, and gives its index.
    pub fn include(&mut self, time: C) -> usize {
        let index = self.first_from(time);
        if self.times.get(index) != Some(&time) {
            self.times.insert(index, time);
        }
        index
    }

    /// The index of the first stop that is not before `time`, or the number of stops.
    #[inline]
    pub fn first_from(&self, time: C) -> usize {
        // Most stops are evenly spaced, so the guess is seldom more than a step or two out.
        let guess = (time.since(self.times[0]) / self.step) as usize;
        let is_before = |index: usize| self.times.get(index).is_some_and(|&stop| stop < time);
        let near = guess.min(self.times.len());
        if (near == 0 || is_before(near - 1)) && !is_before(near + 2) {
            near + usize::from(is_before(near)) + usize::from(is_before(near + 1))
        } else {
            self.times.partition_point(|&stop| stop < time)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stops_fall_on_round_times() {
        assert_eq!(Stops::new(0.0, 3.0, true, 100).times, [0.0, 1.0, 2.0, 3.0]);
        assert_eq!(Stops::new(0.0, 0.43, false, 5).times, [0.0, 0.1, 0.2, 0.3, 0.4, 0.43]);
        assert_eq!(Stops::new(0.0, 0.0, false, 5).times, [0.0]);
    }

    #[test]
    fn hours_past_a_float_stay_exact() {
        let far = 10_u64.pow(18);
        assert_eq!(Stops::new(far - 2, far, true, 100).times, [far - 2, far - 1, far]);
        assert_eq!(Stops::new(0, far + 1, true, 3).times, [0, far / 2, far, far + 1]);
    }

    #[test]
    fn the_guessed_stop_is_the_one_that_a_search_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let end = random.f64() * 10_f64.powi(random.i32(-3..9));
            let mut stops = Stops::new(-random.f64() * end, end, random.bool(), 40);
            stops.include(random.f64() * end * 2.0);
            let others = (0..20).map(|_| (random.f64() * 4.0 - 2.0) * end);
            for time in others.chain(stops.times.iter().copied()) {
                let found = stops.times.partition_point(|&stop| stop < time);
                assert_eq!(stops.first_from(time), found);
            }
        }
    }
}
