//! `gridspread wildfire`.

use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;

use gridspread::wildfire::{Wind, WindHeight};
use gridspread_job::Error;
use gridspread_job::spread::SpreadRun;
use gridspread_job::wildfire::{
    LandscapeOptions, MoistureSource, North, Runs, Study, WeatherOptions, WildfireFiles,
    WildfireJob, parse_wind, parse_wind_height,
};

use crate::flags::{Json, OUTPUT, Output, Show};
use crate::map_flags::{MapOutput, cell_size};
use crate::{Console, Result, spread};

const WEATHER: &str = "Weather";
const LANDSCAPE: &str = "Landscape";
const STUDY: &str = "Burn probability";

const EXAMPLES: &str = "\
Files for -o:
  .tif .asc .npy .csv   the minute at which the fire reaches each cell
  .png .gif .html       a picture, an animation, a page to explore
  .geojson              perimeters by the hour

Examples:
  gridspread wildfire landscape.tif --from-lonlat -114.18,46.69 --wind 20mph@270 \\
      --moisture 6,7,8,60,90 --until 480 -o arrival.tif -o fire.gif
  gridspread wildfire landfire/ --moisture august.fms --wind 8m/s@SW --head-rate rate.tif
  gridspread wildfire landscape.lcp --runs 10000 --scenarios weather.csv \\
      --treatments plan.geojson --probability probability.tif --sizes fires.csv";

/// Grow a surface wildfire by fuel, moisture, wind and slope, or map burn probability
///
/// Times are minutes and outputs are metric. With no ignition it maps the head fire in every cell.
/// This is a planning aid: it has no crown fire or spotting, and it is not validated for decisions
/// on a live fire.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The landscape: a GeoTIFF of eight bands, a folder of LANDFIRE layers, a .lcp, or a raster
    /// of fuel models; - is standard input
    input: PathBuf,

    /// Divide each cell's side into N parts, up to 8: more exact, for N times N the work
    #[arg(long, value_name = "N", default_value_t = 1)]
    refine: usize,

    #[command(flatten)]
    spread: spread::Flags,
    #[command(flatten)]
    weather: WeatherFlags,
    #[command(flatten)]
    landscape: LandscapeFlags,
    #[command(flatten)]
    show: Show<f64>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    map_output: MapOutput,
    #[command(flatten)]
    files: FileFlags,
    #[command(flatten)]
    json: Json,
    #[command(flatten)]
    study: StudyFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = WEATHER)]
struct WeatherFlags {
    /// Fuel moisture in percent, such as 6,7,8,60,90, or an .fms file
    #[arg(long, value_name = "1H,10H,100H,HERB,WOODY|FILE", allow_hyphen_values = true)]
    moisture: Option<MoistureSource<'static>>,

    /// The wind in mph, km/h or m/s, and the bearing that it blows from: 20mph@270 [default: calm]
    #[arg(long, value_name = "SPEED@FROM", value_parser = parse_wind, allow_hyphen_values = true)]
    wind: Option<Wind>,

    /// Winds by period: a CSV of minute, speed_mph (or _kmh, _ms) and direction, or a .wxs
    #[arg(long, value_name = "FILE")]
    weather: Option<PathBuf>,

    /// Where the wind was measured: 20ft, 10m or midflame
    #[arg(long, value_name = "HEIGHT", value_parser = parse_wind_height, default_value = "20ft")]
    wind_height: WindHeight,

    /// Apply Rothermel's limit on the effective wind
    #[arg(long)]
    wind_limit: bool,

    /// What wind and an aspect layer are measured from: true or grid north
    #[arg(long, value_name = "true|grid", default_value = "true")]
    north: North,
}

#[derive(clap::Args)]
#[command(next_help_heading = LANDSCAPE)]
struct LandscapeFlags {
    /// Elevations in metres, from which slope and aspect are derived
    #[arg(long, value_name = "FILE")]
    dem: Option<PathBuf>,

    /// The size of a cell in metres, in place of what the raster says
    #[arg(long, value_name = "W[,H]", value_parser = cell_size, allow_hyphen_values = true)]
    cell_size: Option<(f64, f64)>,

    /// A CSV of custom fuel models
    #[arg(long, value_name = "FILE")]
    fuel_models: Option<PathBuf>,

    /// GeoJSON whose features set a `fuel` model, a `canopy_cover` in percent and a `width` in
    /// metres; repeatable
    #[arg(long, value_name = "FILE")]
    treatments: Vec<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = OUTPUT)]
struct FileFlags {
    /// Write a raster or .png of the head fire's rate in every cell, in m/min
    #[arg(long, value_name = "FILE")]
    head_rate: Option<PathBuf>,

    /// Write the flame length in metres: of the front as it arrives, of the head if there is no
    /// ignition, or the mean over --runs
    #[arg(long, value_name = "FILE")]
    flame_length: Option<PathBuf>,

    /// Write the fireline intensity in kW/m: of the front as it arrives, or else of the head
    #[arg(long, value_name = "FILE")]
    intensity: Option<PathBuf>,

    /// Write a CSV of the area burned by each hour, or by each of --levels
    #[arg(long, value_name = "FILE")]
    area: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = STUDY)]
#[command(group = clap::ArgGroup::new("study").args(["runs", "merge"]).multiple(true))]
struct StudyFlags {
    /// Burn this many fires from random ignitions
    #[arg(long, value_name = "N", conflicts_with_all = ["at", "steps", "play", "levels", "snap"])]
    runs: Option<u64>,

    /// The seed of the random draws [default: 0]
    #[arg(long, value_name = "S", requires = "study")]
    seed: Option<u64>,

    /// A CSV of weight, wind speed, direction, five moistures and duration, to draw weather from
    #[arg(long, value_name = "FILE", requires = "study")]
    scenarios: Option<PathBuf>,

    /// A raster of how likely each cell is to ignite [default: all that burn alike]
    #[arg(long, value_name = "FILE", requires = "study")]
    ignition_weights: Option<PathBuf>,

    /// Write a raster or .png of the share of the runs that burn each cell
    #[arg(long, value_name = "FILE")]
    probability: Option<PathBuf>,

    /// Write a CSV of each run's ignition, scenario and size
    #[arg(long, value_name = "FILE")]
    sizes: Option<PathBuf>,

    /// The number of the first run, to share a study between machines [default: 0]
    #[arg(long, value_name = "K", requires = "runs")]
    first_run: Option<u64>,

    /// Write these runs to a .runs file, for --merge
    #[arg(long, value_name = "FILE")]
    save_runs: Option<PathBuf>,

    /// Add the runs in these .runs files, which had the same inputs and seed
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["at", "steps", "play", "levels", "snap"])]
    merge: Vec<PathBuf>,
}

impl StudyFlags {
    /// The study, if one was asked for.
    fn study(self) -> Result<Option<Study<'static>>> {
        let first = self.first_run.unwrap_or(0);
        let end = first.checked_add(self.runs.unwrap_or(0));
        let runs = first..end.ok_or_else(|| Error::usage("`--first-run` is too large"))?;
        Ok((self.runs.is_some() || !self.merge.is_empty()).then(|| Study {
            runs,
            seed: self.seed.unwrap_or(0),
            scenarios: self.scenarios.map(Into::into),
            ignition_weights: self.ignition_weights.map(Into::into),
            merge: self.merge.into_iter().map(|path| Runs::File(path.into())).collect(),
        }))
    }
}

pub fn run(mut args: Args, console: &mut Console) -> Result<()> {
    let (options, json) = (args.map_output.options(args.show.at), args.json.json);
    let mut job = WildfireJob::new(args.input.into());
    job.spread = args.spread.fill(job.spread);
    job.refine = args.refine;
    job.landscape = args.landscape.options(args.weather.north);
    job.weather = args.weather.options();
    job.files = WildfireFiles {
        output: args.output.output.clone(),
        nearest: args.map_output.nearest,
        area: args.files.area,
        head_rate: args.files.head_rate,
        flame_length: args.files.flame_length,
        intensity: args.files.intensity,
        probability: args.study.probability.take(),
        sizes: args.study.sizes.take(),
        save_runs: args.study.save_runs.take(),
    };

    if let Some(study) = args.study.study()? {
        let run =
            console.with_progress("Burning", |monitor| job.burn_probability(study, monitor))?;
        console.warn(run.setting.warnings());
        run.save_files(options.dtype)?;
        return print(&run.summary(), json, console);
    }
    if job.spread.sources.is_empty() && !args.show.is_asked() {
        let run = job.head_fire()?;
        console.warn(run.setting.warnings());
        run.save_files(options.dtype)?;
        return print(&run.summary()?, json, console);
    }
    spread::check(&args.show, &options, &job.spread)?;
    let run = console.with_progress("Burning", |monitor| job.run(monitor))?;
    console.warn(run.warnings());
    console.with_progress("Writing", |monitor| run.save_files(&options, monitor))?;
    if !json && spread::wants_states(&args.show, &args.output.output, run.site().map.shape) {
        return spread::show(&run, &args.show, &options, "Minute", console);
    }
    print(&run.summary(&options)?, json, console)
}

fn print(
    summary: &(impl Display + serde::Serialize),
    json: bool,
    console: &mut Console,
) -> Result<()> {
    if json { console.json(summary) } else { Ok(write!(console, "{summary}")?) }
}

impl WeatherFlags {
    fn options(self) -> WeatherOptions<'static> {
        let Self { moisture, wind, weather, wind_height, wind_limit, .. } = self;
        WeatherOptions { moisture, wind, periods: weather.map(Into::into), wind_height, wind_limit }
    }
}

impl LandscapeFlags {
    fn options(self, north: North) -> LandscapeOptions<'static> {
        LandscapeOptions {
            further_bands: Vec::new(),
            dem: self.dem.map(Into::into),
            cell_size: self.cell_size,
            north,
            fuel_models: self.fuel_models.map(Into::into),
            treatments: self.treatments.into_iter().map(Into::into).collect(),
        }
    }
}
