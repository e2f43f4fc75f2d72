//! `gridspread fire`.

use std::io::Write;
use std::path::PathBuf;

use gridspread_job::fire::{FireFiles, FireJob};
use gridspread_job::spread::SpreadRun;

use crate::flags::{Json, Output, Show};
use crate::map_flags::MapOutput;
use crate::{Console, Result, spread};

const EXAMPLES: &str = "\
Files for -o:
  .tif .asc .npy .csv   the minute at which each cell ignites
  .png .gif .html       a picture, an animation, a page to explore
  .geojson              isochrones

Examples:
  gridspread fire field.txt                  size, cells reached, the last minute
  gridspread fire field.txt --at 2           the field, with * burning and . burned
  echo 123456789 | gridspread fire - --steps
  gridspread fire field.npy --from 10,20 --from 80,5@30 -o arrival.npy -o spread.gif
  gridspread fire fuel.tif --from-lonlat -114.18,46.69 --barriers roads.geojson -o fire.html";

/// Burn a field in which each cell holds the minutes that it takes to burn
///
/// When a cell has burned out, its neighbours ignite at that same minute. The fire starts at the
/// top left at minute 0, unless sources are given. A cell of `#`, 0 or no-data never burns.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The field: text, .npy, GeoTIFF, ESRI ASCII or grey PNG; - is standard input
    input: PathBuf,

    /// The neighbours that a cell ignites: 4 or 8
    #[arg(long, visible_alias = "neighbors", value_name = "N", default_value_t = 4)]
    neighbours: usize,

    #[command(flatten)]
    spread: spread::Flags,
    #[command(flatten)]
    show: Show<f64>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    map_output: MapOutput,
    #[command(flatten)]
    json: Json,
}

pub fn run(args: Args, console: &mut Console) -> Result<()> {
    let options = args.map_output.options(args.show.at);
    let mut job = FireJob::new(args.input.into());
    job.spread = args.spread.fill(job.spread);
    job.neighbours = args.neighbours;
    job.files = FireFiles { output: args.output.output.clone(), nearest: args.map_output.nearest };
    spread::check(&args.show, &options, &job.spread)?;

    let run = console.with_progress("Burning", |monitor| job.run(monitor))?;
    console.warn(run.warnings());
    console.with_progress("Writing", |monitor| run.save_files(&options, monitor))?;
    if args.json.json {
        console.json(&run.summary(options.at)?)
    } else if spread::wants_states(&args.show, &args.output.output, run.site().map.shape) {
        spread::show(&run, &args.show, &options, "Minute", console)
    } else {
        Ok(write!(console, "{}", run.summary(options.at)?)?)
    }
}
