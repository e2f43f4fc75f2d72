//! The times at which isochrones are drawn and weights are counted.

use crate::error::{Error, Result};

/// The most levels in one job.
pub const MAX_LEVELS: usize = 1000;

/// Refuses times before 0, for a run that has none.
pub fn refuse_negative(option: &str, times: &[f64]) -> Result<()> {
    let negative = times.iter().find(|time| **time < 0.0);
    let why = |time| format!("`${option}` must be 0 or more, not {time}, as no start is negative");
    negative.map_or(Ok(()), |time| Err(Error::usage(why(time))))
}

/// Refuses times that a run which stops at `until` was not solved for.
pub fn check_times(option: &str, times: &[f64], until: Option<f64>) -> Result<()> {
    times.iter().try_for_each(|&time| match until {
        _ if !time.is_finite() => Err(Error::usage(format!("`${option}`: {time} is not a time"))),
        Some(until) if time > until => {
            Err(Error::usage(format!("`${option}` {time} is after `$until` {until}")))
        }
        _ => Ok(()),
    })
}

/// The user's levels, rising and without repeats.
pub fn check_levels(levels: &[f64], until: Option<f64>) -> Result<Vec<f64>> {
    refuse_negative("levels", levels)?;
    in_order(levels, until)
}

/// As [`check_levels`], but they may be negative.
pub fn in_order(levels: &[f64], until: Option<f64>) -> Result<Vec<f64>> {
    check_times("levels", levels, until)?;
    if levels.len() > MAX_LEVELS {
        return Err(Error::usage(format!("`$levels`: at most {MAX_LEVELS} are allowed")));
    }
    let mut levels = levels.to_vec();
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    Ok(levels)
}

/// The user's levels or, if there are none, up to eight round ones that cover the `last` arrival
/// and stop at `until`.
pub fn levels_or_round(levels: &[f64], last: f64, until: Option<f64>) -> Result<Vec<f64>> {
    let top = until.filter(|until| *until < 2.0 * last).unwrap_or(last);
    if !levels.is_empty() || !top.is_normal() {
        return check_levels(if levels.is_empty() { &[0.0] } else { levels }, until);
    }
    let power = (top / 8.0).log10().floor() as i32;
    let scaled = |digits| decimal(digits, power);
    let step = [1, 2, 5].into_iter().find(|step| scaled(8 * step) >= top).unwrap_or(10);
    let mut levels: Vec<f64> = (1..=8).map(|index| scaled(index * step)).collect();
    levels.truncate(levels.partition_point(|level| *level < top) + 1);
    Ok(levels.into_iter().map(|level| level.min(until.unwrap_or(f64::MAX))).collect())
}

/// Up to eight round levels that come after a negative `first` start, cover the `last` arrival and
/// stop at `until`.
pub fn round_between(first: f64, last: f64, until: Option<f64>) -> Vec<f64> {
    let (span, limit) = (last - first, until.unwrap_or(f64::MAX));
    if !(span.is_normal() && span > 0.0) {
        return vec![last.min(limit)];
    }
    let power = (span / 7.0).log10().floor() as i32;
    let step = [1, 2, 5].into_iter().find(|step| decimal(7 * step, power) >= span).unwrap_or(10);
    let below = (first / decimal(step, power)).floor() as i64;
    let level = |index: i64| decimal((below + index) * step, power).min(limit);
    let mut levels: Vec<f64> = (1..=8).map(level).collect();
    levels.truncate(levels.partition_point(|level| *level < last) + 1);
    levels.dedup();
    levels
}

/// Going through text gives 0.3, where multiplying gives 0.30000000000000004.
fn decimal(digits: i64, power: i32) -> f64 {
    format!("{digits}e{power}").parse().unwrap_or(f64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_levels_are_round_and_cover_every_arrival() {
        let levels = |last, until| levels_or_round(&[], last, until).unwrap();
        assert_eq!(levels(0.35, None), [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35]);
        assert_eq!(levels(89.9, Some(90.0)), [20.0, 40.0, 60.0, 80.0, 90.0]);
        assert_eq!(levels(3.0, Some(1e6)), [0.5, 1.0, 1.5, 2.0, 2.5, 3.0]);
        assert_eq!(levels(0.0, None), [0.0]);
        assert_eq!(round_between(-12.0, -2.5, None), [-10.0, -8.0, -6.0, -4.0, -2.0]);
        assert_eq!(round_between(-0.25, 0.28, Some(0.29)), [-0.2, -0.1, 0.0, 0.1, 0.2, 0.29]);
        assert_eq!(round_between(-3.0, -3.0, None), [-3.0]);
        assert_eq!(round_between(-3.0, 0.0, Some(-4.0)), [-4.0]);
    }
}
