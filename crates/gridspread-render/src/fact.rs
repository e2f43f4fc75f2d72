//! The figures that a view quotes from a result.

use serde::Serialize;

use crate::words;

/// One figure. In a headline it reads "22 alive", and of a place "travel time: 19.8 minutes".
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fact {
    pub name: String,
    /// The digits that the command prints, in groups of three and with their unit; or words.
    pub text: String,
    /// The number itself, if it is one.
    pub value: Option<f64>,
}

impl Fact {
    pub fn words(name: &str, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), value: None }
    }

    pub fn count(name: &str, count: u128) -> Self {
        Self { value: Some(count as f64), ..Self::words(name, words::whole(count)) }
    }

    /// `unit` is in the plural, and may be empty.
    pub fn amount(name: &str, value: f64, unit: &str) -> Self {
        Self { value: Some(value), ..Self::words(name, words::amount(&words::number(value), unit)) }
    }

    /// The text, with its number to three digits.
    pub(crate) fn short_text(&self) -> String {
        let Some(size) = self.value.map(f64::abs) else { return self.text.clone() };
        self.text.replacen(&words::number(size), &words::short(size), 1)
    }

    /// "3 burning, 4 burned".
    pub fn sentence(facts: &[Self]) -> String {
        let parts: Vec<_> = facts.iter().map(|it| format!("{} {}", it.text, it.name)).collect();
        parts.join(", ")
    }
}

/// A time, with the count of each phase then.
#[derive(Clone, Copy, Debug)]
pub struct Moment<'a> {
    pub time: f64,
    pub counts: &'a [u128],
}

/// The figures at each moment, the chief one first. The moments come together and in order, so
/// that one pass over a grid can serve them all.
pub type Headline<'a> = Box<dyn Fn(&[Moment]) -> Vec<Vec<Fact>> + Sync + 'a>;

/// A [`Headline`] that takes each moment on its own.
pub fn each_moment<'a>(facts: impl Fn(&Moment) -> Vec<Fact> + Sync + 'a) -> Option<Headline<'a>> {
    Some(Box::new(move |moments| moments.iter().map(&facts).collect()))
}
