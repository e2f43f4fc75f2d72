//! Sources and targets as the user gives them.

use std::ffi::OsString;
use std::marker::PhantomData;
use std::path::Path;

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use gridspread::Cell;
use serde::{Deserialize, Deserializer};

use super::groups::{PLACES, parse_pair};
use super::time::ParseTime;
use crate::input::Input;

/// One place, or many. The last of three numbers is the time at which a source starts to spread.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a row and a column as whole numbers, or a file")]
pub enum Places {
    Cell(i64, i64, f64),
    /// In the map's own coordinates.
    #[serde(skip)]
    Xy(f64, f64, f64),
    #[serde(skip)]
    LonLat(f64, f64, f64),
    /// A table of points, a vector file, or a raster in which each value but 0 is a place.
    File(Input),
    /// The cells that are not 0, with their values, of a raster too large to be held.
    Marked {
        name: String,
        cells: Vec<(Cell, f64)>,
    },
}

impl Places {
    pub(crate) fn input(&self) -> Option<&Input> {
        if let Self::File(input) = self { Some(input) } else { None }
    }

    fn starts_before_zero(&self) -> bool {
        use Places::{Cell, LonLat, Xy};
        matches!(self, Cell(.., start) | Xy(.., start) | LonLat(.., start) if *start < 0.0)
    }
}

pub type Sources = InOrder<SourceOptions>;
/// Sources whose starts may be negative.
pub type SignedSources = InOrder<SourceOptions, true>;
pub type Targets = InOrder<TargetOptions>;

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[command(next_help_heading = PLACES)]
pub struct SourceOptions {
    /// A source: a cell as ROW,COL[@TIME], or a table, vector file or raster of them; repeatable.
    /// FILE:LAYER:FIELD chooses a layer, and the field that holds the ids
    #[arg(long = "from", value_name = "ROW,COL|FILE", value_parser = cell_or_file)]
    #[arg(allow_hyphen_values = true)]
    sources: Vec<Places>,

    /// A source in the map's coordinates; repeatable
    #[arg(long = "from-xy", value_name = "X,Y[@TIME]", value_parser = xy)]
    #[arg(allow_hyphen_values = true)]
    #[serde(deserialize_with = "points::<_, false>")]
    sources_xy: Vec<Places>,

    /// A source in degrees of longitude and latitude; repeatable
    #[arg(long = "from-lonlat", value_name = "LON,LAT[@TIME]", value_parser = lonlat)]
    #[arg(allow_hyphen_values = true)]
    #[serde(deserialize_with = "points::<_, true>")]
    sources_lonlat: Vec<Places>,
}

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[command(next_help_heading = PLACES)]
pub struct TargetOptions {
    /// A target: a cell, or a table, vector file or raster of them; repeatable
    #[arg(long = "to", value_name = "ROW,COL|FILE", value_parser = untimed(cell_or_file))]
    #[arg(allow_hyphen_values = true)]
    targets: Vec<Places>,

    /// A target in the map's coordinates; repeatable
    #[arg(long = "to-xy", value_name = "X,Y", value_parser = untimed(xy))]
    #[arg(allow_hyphen_values = true)]
    #[serde(deserialize_with = "points::<_, false>")]
    targets_xy: Vec<Places>,

    /// A target in degrees of longitude and latitude; repeatable
    #[arg(long = "to-lonlat", value_name = "LON,LAT", value_parser = untimed(lonlat))]
    #[arg(allow_hyphen_values = true)]
    #[serde(deserialize_with = "points::<_, true>")]
    targets_lonlat: Vec<Places>,
}

impl From<SourceOptions> for [Vec<Places>; 3] {
    fn from(given: SourceOptions) -> Self {
        [given.sources, given.sources_xy, given.sources_lonlat]
    }
}

impl From<TargetOptions> for [Vec<Places>; 3] {
    fn from(given: TargetOptions) -> Self {
        [given.targets, given.targets_xy, given.targets_lonlat]
    }
}

/// The places of the options `O` as one list, whose order gives their numbers and decides a tie.
/// Flags go in the order typed, and keywords in the order of the fields.
#[derive(Clone, Debug, Default)]
pub struct InOrder<O, const SIGNED: bool = false>(pub Vec<Places>, PhantomData<O>);

impl<O, const SIGNED: bool> InOrder<O, SIGNED> {
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.0.iter().filter_map(Places::input)
    }
}

impl<'de, O: Deserialize<'de> + Into<[Vec<Places>; 3]>, const SIGNED: bool> Deserialize<'de>
    for InOrder<O, SIGNED>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let lists: [Vec<Places>; 3] = O::deserialize(deserializer)?.into();
        Ok(Self(lists.into_iter().flatten().collect(), PhantomData))
    }
}

impl<O: Args, const SIGNED: bool> FromArgMatches for InOrder<O, SIGNED> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut typed = Vec::new();
        for flag in O::augment_args(Command::new("")).get_arguments() {
            let id = flag.get_id().as_str();
            let places = matches.get_many::<Places>(id).into_iter().flatten().cloned();
            typed.extend(matches.indices_of(id).into_iter().flatten().zip(places));
        }
        if !SIGNED && typed.iter().any(|(_, places)| places.starts_before_zero()) {
            let why = "a start time must be 0 or more, in every model but cost";
            return Err(clap::Error::raw(ErrorKind::ValueValidation, why));
        }
        typed.sort_by_key(|&(index, _)| index);
        Ok(Self(typed.into_iter().map(|(_, places)| places).collect(), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

impl<O: Args, const SIGNED: bool> Args for InOrder<O, SIGNED> {
    fn augment_args(command: Command) -> Command {
        O::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        O::augment_args_for_update(command)
    }
}

fn points<'de, D: Deserializer<'de>, const IN_DEGREES: bool>(
    deserializer: D,
) -> Result<Vec<Places>, D::Error> {
    let place = if IN_DEGREES { Places::LonLat } else { Places::Xy };
    let points = Vec::<(f64, f64, f64)>::deserialize(deserializer)?;
    Ok(points.into_iter().map(|(x, y, start)| place(x, y, start)).collect())
}

type Parsed = Result<Places, String>;

fn cell_or_file(text: &str) -> Parsed {
    let numeric =
        text != "-" && text.chars().all(|c| c.is_ascii_digit() || " ,;.@+-eE".contains(c));
    if !numeric || (!text.contains(',') && Path::new(text).exists()) {
        return Ok(Places::File(OsString::from(text).into()));
    }
    let expected = "ROW,COL as two whole numbers, or a file; coordinates go in the flags that end \
                    in -xy and -lonlat";
    timed_pair(text, expected, parse_pair, Places::Cell)
}

fn xy(text: &str) -> Parsed {
    timed_pair(text, "X,Y, such as 512300,4180250.5", finite, Places::Xy)
}

fn lonlat(text: &str) -> Parsed {
    timed_pair(text, "LON,LAT in degrees, such as -17.44,14.69", finite, Places::LonLat)
}

fn untimed(parse: fn(&str) -> Parsed) -> impl Fn(&str) -> Parsed + Clone {
    move |text| match parse(text)? {
        places if matches!(places, Places::File(_)) || !text.contains('@') => Ok(places),
        _ => Err("a target has no start time".into()),
    }
}

fn finite(text: &str) -> Option<(f64, f64)> {
    parse_pair::<f64>(text).filter(|(a, b)| a.is_finite() && b.is_finite())
}

/// Reads `A,B` or `A,B@TIME`.
fn timed_pair<T>(
    text: &str,
    expected: &str,
    numbers: fn(&str) -> Option<(T, T)>,
    place: fn(T, T, f64) -> Places,
) -> Parsed {
    let (pair, start) = text.split_once('@').unwrap_or((text, "0"));
    let (a, b) = numbers(pair).ok_or_else(|| format!("expected {expected}"))?;
    Ok(place(a, b, f64::parse_signed(start)?))
}
