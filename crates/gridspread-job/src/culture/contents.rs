//! What an input holds: one dish, or the judge's cases.

use gridspread::Values;
use gridspread::culture::CultureError;
use gridspread_geo::Georef;
use gridspread_io::culture::{Case, read_judge};
use gridspread_io::paste::{Extras, Puzzle, read_pasted};
use gridspread_io::{self as io, Format, Notation, Raster};

use crate::error::{Error, Result};
use crate::input::Input;
use crate::layer::Layer;
use crate::options::ParseTime;

pub(super) enum Contents {
    Dish(Box<Dish>),
    Cases(Vec<Case>),
}

pub(crate) struct Dish {
    pub values: Values<'static>,
    pub georef: Option<Georef>,
    notation: Notation,
}

/// What was read, with what was assumed about it.
type Reading = (Contents, Vec<String>);

pub(super) fn read(input: &Input, threads: usize) -> Result<(Reading, Extras)> {
    if let Input::Array { .. } = input {
        let Layer { values, map, .. } = Layer::load(input, None, threads)?;
        let dish = Dish { values, georef: map.georef, notation: Notation::Binary };
        return Ok(((Contents::Dish(Box::new(dish)), Vec::new()), Extras::default()));
    }
    let (file, name) = (input.open()?, input.name());
    if file.format() != Format::Text {
        return Ok((
            of_raster(&name, io::read_raster(file, None, threads)?, Vec::new()),
            Extras::default(),
        ));
    }
    let read_text = |text| {
        let reading = read_judge(&text, u64::parse_time)?;
        Ok(match reading.cases {
            Some(cases) => (Contents::Cases(cases), reading.warnings),
            None => of_raster(&name, io::read_text_grid(text, threads)?, reading.warnings),
        })
    };
    Ok(read_pasted(file.text()?, Puzzle::Culture, read_text)?)
}

/// One dish and the hour that came with it. Of the judge's cases it takes `case` or else the first,
/// and gives that number too.
pub(crate) fn read_dish(
    input: &Input,
    case: Option<usize>,
    threads: usize,
) -> Result<(Dish, Option<u64>, Option<usize>)> {
    Ok(match read(input, threads)? {
        ((Contents::Dish(dish), _), extras) => (*dish, extras.time, None),
        ((Contents::Cases(cases), _), _) => {
            let number = case.unwrap_or(1);
            let case = take_case(&input.name(), cases, number)?;
            let hour = case.hour;
            (Dish::of_case(case), Some(hour), Some(number))
        }
    })
}

pub(super) fn take_case(name: &str, cases: Vec<Case>, number: usize) -> Result<Case> {
    let count = cases.len();
    let case = number.checked_sub(1).and_then(|index| cases.into_iter().nth(index));
    case.ok_or_else(|| {
        Error::input(format!("`$case` {number}: the cases of {name} are 1 to {count}"))
    })
}

fn of_raster(name: &str, raster: Raster, mut warnings: Vec<String>) -> Reading {
    warnings.extend(one_number_warning(name, &raster));
    let Raster { values, georef, notation, warnings: more, .. } = raster;
    warnings.extend(more);
    (Contents::Dish(Box::new(Dish { values, georef, notation })), warnings)
}

/// A lone `10` is two cells, by the rule for text without separators, but may be meant as one.
fn one_number_warning(name: &str, raster: &Raster) -> Option<String> {
    let (rows, cols) = raster.values.shape();
    let is_short_row = rows == 1 && (2..=4).contains(&cols);
    if !is_short_row || !matches!(raster.notation, Notation::Characters) {
        return None;
    }
    let digits: String = raster.values.to_grid().as_slice().iter().map(f64::to_string).collect();
    let vitality = digits.parse::<u64>().ok().filter(|_| !digits.starts_with('0'))?;
    Some(format!(
        "{name}: {vitality} is read as {cols} cells, a digit each; \
         for one cell of that vitality, write `{vitality} 0`"
    ))
}

impl Dish {
    pub fn of_case(case: Case) -> Self {
        Self { values: case.dish.into(), georef: None, notation: Notation::Binary }
    }

    /// Names the file, and the line and column where they are known.
    pub fn blame(&self, name: &str, cause: CultureError) -> Error {
        let located = match cause {
            CultureError::Vitality { cell, .. } => self.notation.error_at(cell, cause.to_string()),
            _ => None,
        };
        located.map_or_else(|| solve_error(name, cause), Error::from)
    }
}

pub(super) fn solve_error(place: &str, cause: CultureError) -> Error {
    match cause {
        CultureError::Cancelled(_) => Error::Cancelled,
        CultureError::OverBudget { .. } => {
            Error::input(format!("{place}: {cause}; ask about an earlier hour, or raise `$budget`"))
        }
        _ => Error::input(format!("{place}: {cause}")),
    }
}
