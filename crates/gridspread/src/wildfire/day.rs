//! The hours of the day in which fire spreads.
//!
//! Nothing moves outside them, so the solver counts *burning minutes*, which leave the pauses out.
//! A night then costs nothing, and under one wind the weather stays steady.

const DAY: f64 = 1440.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct BurnPeriod {
    /// The first opening at or after minute 0.
    pub opens: f64,
    /// In minutes: above 0, and under a day.
    pub length: f64,
}

impl BurnPeriod {
    /// `None` if it lasts all day.
    pub fn new(opens: f64, closes: f64) -> Option<Self> {
        let length = (closes - opens).rem_euclid(DAY);
        (length > 0.0 && length < DAY).then(|| Self { opens: opens.rem_euclid(DAY), length })
    }

    pub fn is_open(self, minute: f64) -> bool {
        (minute - self.opens).rem_euclid(DAY) < self.length
    }

    /// The burning minutes from minute 0 to `minute` on the clock.
    pub fn burning(self, minute: f64) -> f64 {
        if minute.is_finite() {
            self.since_opening(minute) - self.since_opening(0.0)
        } else {
            minute
        }
    }

    /// The first minute on the clock by which so many burning minutes have passed.
    pub fn clock(self, burning: f64) -> f64 {
        let since_opening = burning + self.since_opening(0.0);
        let days = (since_opening / self.length).ceil() - 1.0;
        (self.opens + days * DAY + (since_opening - days * self.length)).max(0.0)
    }

    fn since_opening(self, minute: f64) -> f64 {
        let elapsed = minute - self.opens;
        elapsed.div_euclid(DAY) * self.length + elapsed.rem_euclid(DAY).min(self.length)
    }
}
