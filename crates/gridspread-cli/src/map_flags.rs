//! Flags of the models that run on maps: fire, cost and wildfire.

use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args, Command, FromArgMatches};
use gridspread_job::map::places::Places;
use gridspread_job::map::save::{Dtype, SaveOptions};
use gridspread_job::{Input, ParseTime, ReadOptions};

use crate::flags::OUTPUT;

/// The heading of the flags that say where a spread starts, ends and cannot go.
pub const PLACES: &str = "Places";

#[derive(Args)]
pub struct Raster {
    /// The band of the input to read, from 1
    #[arg(long, value_name = "N")]
    band: Option<usize>,

    /// Set or override the input's CRS: EPSG:N or WKT
    #[arg(long, value_name = "EPSG:N")]
    crs: Option<String>,
}

impl Raster {
    pub fn options(self) -> ReadOptions {
        ReadOptions { band: self.band, crs: self.crs }
    }
}

#[derive(Args)]
pub struct Barriers {
    /// Close the cells under GeoJSON lines and polygons, or a raster's cells that are not 0;
    /// repeatable
    #[arg(long, value_name = "FILE", help_heading = PLACES)]
    barriers: Vec<PathBuf>,
}

impl Barriers {
    pub fn inputs(self) -> Vec<Input<'static>> {
        self.barriers.into_iter().map(Input::from).collect()
    }
}

#[derive(Args)]
pub struct MapOutput {
    /// Write a raster of the source that reached each cell, numbered from 1
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    pub nearest: Option<PathBuf>,

    /// The times at which to draw isochrones [default: round numbers; for wildfire, hours]
    #[arg(long, value_name = "T,T,...", value_delimiter = ',', value_parser = f64::parse_time)]
    #[arg(help_heading = OUTPUT)]
    pub levels: Vec<f64>,

    /// The type of a raster's cells: float64 or float32
    #[arg(long, value_name = "TYPE", default_value = "float64", help_heading = OUTPUT)]
    pub dtype: Dtype,
}

impl MapOutput {
    pub fn options(&self, at: Option<f64>) -> SaveOptions {
        SaveOptions { dtype: self.dtype, levels: self.levels.clone(), at }
    }
}

/// `--from`, `--from-xy` and `--from-lonlat`, and `--snap`.
#[derive(Args)]
pub struct Sources {
    #[command(flatten)]
    from: InOrder<SourceFlags>,

    /// Move a place that is on a barrier, or just off the raster, to the nearest open cell within
    /// this many
    #[arg(long, value_name = "CELLS", help_heading = PLACES)]
    pub snap: Option<usize>,
}

impl Sources {
    /// The sources in the order typed, which decides their numbers and who wins a tie.
    pub fn places(&self) -> Vec<Places<'static>> {
        self.from.places.clone()
    }
}

#[derive(Args)]
struct SourceFlags {
    /// A source: a cell as ROW,COL[@TIME], or a CSV, GeoJSON or raster file of them; repeatable
    #[arg(long, value_name = "ROW,COL|FILE", value_parser = cell_or_file)]
    #[arg(allow_hyphen_values = true, help_heading = PLACES)]
    from: Vec<Places<'static>>,

    /// A source in the map's coordinates; repeatable
    #[arg(long, value_name = "X,Y[@TIME]", value_parser = xy)]
    #[arg(allow_hyphen_values = true, help_heading = PLACES)]
    from_xy: Vec<Places<'static>>,

    /// A source in degrees of longitude and latitude; repeatable
    #[arg(long, value_name = "LON,LAT[@TIME]", value_parser = lonlat)]
    #[arg(allow_hyphen_values = true, help_heading = PLACES)]
    from_lonlat: Vec<Places<'static>>,
}

#[derive(Args)]
pub struct TargetFlags {
    /// A target: a cell, or a CSV, GeoJSON or raster file of them; repeatable
    #[arg(long, value_name = "ROW,COL|FILE", value_parser = untimed(cell_or_file))]
    #[arg(allow_hyphen_values = true, help_heading = PLACES)]
    to: Vec<Places<'static>>,

    /// A target in the map's coordinates; repeatable
    #[arg(long, value_name = "X,Y", value_parser = untimed(xy))]
    #[arg(allow_hyphen_values = true, help_heading = PLACES)]
    to_xy: Vec<Places<'static>>,

    /// A target in degrees of longitude and latitude; repeatable
    #[arg(long, value_name = "LON,LAT", value_parser = untimed(lonlat))]
    #[arg(allow_hyphen_values = true, help_heading = PLACES)]
    to_lonlat: Vec<Places<'static>>,
}

/// The places that the flags of `F` give, merged in the order typed.
pub struct InOrder<F> {
    pub places: Vec<Places<'static>>,
    flags: std::marker::PhantomData<F>,
}

impl<F: Args> FromArgMatches for InOrder<F> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut typed = Vec::new();
        for flag in F::augment_args(Command::new("")).get_arguments() {
            let id = flag.get_id().as_str();
            let places = matches.get_many::<Places>(id).into_iter().flatten().cloned();
            typed.extend(matches.indices_of(id).into_iter().flatten().zip(places));
        }
        typed.sort_by_key(|&(index, _)| index);
        let places = typed.into_iter().map(|(_, place)| place).collect();
        Ok(Self { places, flags: std::marker::PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

impl<F: Args> Args for InOrder<F> {
    fn augment_args(command: Command) -> Command {
        F::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        F::augment_args_for_update(command)
    }
}

type Parsed = Result<Places<'static>, String>;

fn cell_or_file(text: &str) -> Parsed {
    let numeric =
        text != "-" && text.chars().all(|c| c.is_ascii_digit() || " ,;.@+-eE".contains(c));
    if !numeric || (!text.contains(',') && Path::new(text).exists()) {
        return Ok(Places::File(PathBuf::from(text).into()));
    }
    let expected = "ROW,COL as two whole numbers, or a file; coordinates go in the flags that end \
                    in -xy and -lonlat";
    let (row, col, start) = timed_pair(text, expected, |part| part.parse().ok())?;
    Ok(Places::Cell { row, col, start })
}

fn xy(text: &str) -> Parsed {
    let (x, y, start) = timed_pair(text, "X,Y, such as 512300,4180250.5", finite)?;
    Ok(Places::Xy { x, y, start })
}

fn lonlat(text: &str) -> Parsed {
    let (lon, lat, start) = timed_pair(text, "LON,LAT in degrees, such as -17.44,14.69", finite)?;
    Ok(Places::LonLat { lon, lat, start })
}

fn untimed(parse: fn(&str) -> Parsed) -> impl Fn(&str) -> Parsed + Clone {
    move |text| match parse(text)? {
        places if places.input().is_some() || !text.contains('@') => Ok(places),
        _ => Err("a target has no start time".into()),
    }
}

/// Reads `W` or `W,H`.
pub fn cell_size(text: &str) -> Result<(f64, f64), &'static str> {
    let (width, height) = text.split_once(',').unwrap_or((text, text));
    let size = width.trim().parse().ok().zip(height.trim().parse().ok());
    size.ok_or("expected a width, or WIDTH,HEIGHT")
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Reads `A,B` or `A,B@TIME`.
fn timed_pair<T>(
    text: &str,
    expected: &str,
    number: fn(&str) -> Option<T>,
) -> Result<(T, T, f64), String> {
    let (pair, start) = text.split_once('@').unwrap_or((text, "0"));
    let pair = pair.split_once(',').and_then(|(a, b)| number(a.trim()).zip(number(b.trim())));
    let (a, b) = pair.ok_or_else(|| format!("expected {expected}"))?;
    Ok((a, b, f64::parse_time(start)?))
}
