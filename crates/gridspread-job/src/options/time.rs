//! Times as people type them.

use gridspread::Time;
use serde::de::DeserializeOwned;

/// A model's clock, read from text.
pub trait ParseTime: Time + Default + DeserializeOwned {
    /// Reads a time that is not negative. The error says what was expected.
    fn parse_time(text: &str) -> Result<Self, String>;

    /// The same, but it may be negative if the clock can be.
    fn parse_signed(text: &str) -> Result<Self, String> {
        Self::parse_time(text)
    }
}

impl ParseTime for f64 {
    fn parse_time(text: &str) -> Result<Self, String> {
        let time = Self::parse_signed(text).ok().filter(|time| *time >= 0.0);
        time.ok_or_else(|| "expected a time of 0 or more, such as 30 or 2.5".into())
    }

    fn parse_signed(text: &str) -> Result<Self, String> {
        match text.trim().parse::<f64>() {
            // Adding zero turns -0 into 0.
            Ok(time) if time.is_finite() => Ok(time + 0.0),
            _ => Err("expected a time, such as 30 or 2.5".into()),
        }
    }
}

/// Exact, since hours pass what a float holds. It also reads `1_000`, `2.5e6` and `10^18`.
impl ParseTime for u64 {
    fn parse_time(text: &str) -> Result<Self, String> {
        whole_number(&text.trim().replace('_', "")).ok_or_else(|| {
            format!("expected a whole number from 0 to {}, such as 300 or 1e12", u64::MAX)
        })
    }
}

fn whole_number(text: &str) -> Option<u64> {
    if let Some((base, power)) = text.split_once('^') {
        return base.parse::<u64>().ok()?.checked_pow(power.parse().ok()?);
    }
    let (digits, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let fraction = fraction.trim_end_matches('0');
    let zeros = power.parse::<u32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
    format!("{whole}{fraction}").parse::<u64>().ok()?.checked_mul(10u64.checked_pow(zeros)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_times_are_exact() {
        let times = [
            ("1000000000000000001", 1_000_000_000_000_000_001),
            ("1e18", 10u64.pow(18)),
            ("10^18", 10u64.pow(18)),
            ("2.5e3", 2500),
            ("3.0", 3),
            ("1_000", 1000),
        ];
        for (text, time) in times {
            assert_eq!(u64::parse_time(text), Ok(time));
        }
        for text in ["", "-1", "2.5", "1e20", "1e-1", "soon"] {
            assert!(u64::parse_time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn real_times_are_finite_and_not_negative() {
        assert_eq!(f64::parse_time(" 2.5"), Ok(2.5));
        for text in ["-1", "nan", "inf", ""] {
            assert!(f64::parse_time(text).is_err(), "{text}");
        }
    }
}
