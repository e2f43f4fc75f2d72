//! `gridspread cost`.

use std::io::Write;
use std::path::PathBuf;

use gridspread::cost::{SpeedUnit, Walk};
use gridspread_job::cost::{CostFiles, CostJob, Pairs, Terrain, parse_speed, parse_walk};
use gridspread_job::spread::SpreadRun;

use crate::flags::{Json, OUTPUT, Output, Show};
use crate::map_flags::{InOrder, MapOutput, PLACES, TargetFlags, cell_size};
use crate::{Console, Result, spread};

const TERRAIN: &str = "Terrain";
const EXAMPLES: &str = "\
Files for -o:
  .tif .asc .npy .csv   the least cost of reaching each cell
  .png .gif .html       a picture, an animation, a page to explore
  .geojson              isochrones

Examples:
  gridspread cost friction.tif --from 10,20 -o time.tif
  gridspread cost friction.tif --from clinics.csv --nearest catchments.tif \\
      --levels 30,60,120 -o isochrones.geojson --weights population.tif
  gridspread cost landcover.tif --reclass speeds.csv --speed km/h --from clinics.csv \\
      --to villages.csv --paths routes.geojson --matrix minutes.csv
  gridspread cost dem.tif --walk tobler --from-lonlat -75.2,40.0 --toward -o map.png
  gridspread cost resistance.tif --from west.geojson --to east.geojson --corridor corridor.tif";

/// Find travel time, least-cost routes and catchments on a raster of costs
///
/// A cell's value is the cost of crossing one unit of distance, which is a metre on the ground
/// where the CRS is known. A step costs its length times the mean of its two cells. No-data, NaN
/// and infinity are barriers.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The costs: GeoTIFF, ESRI ASCII, .npy, grey PNG or text; - is standard input
    input: PathBuf,

    /// The neighbours that a step can reach: 4, 8 or 16
    #[arg(long, visible_alias = "neighbors", value_name = "N", default_value_t = 8)]
    neighbours: usize,

    #[command(flatten)]
    spread: spread::Flags,
    #[command(flatten)]
    targets: InOrder<TargetFlags>,

    /// Which sources go with which targets: nearest, all, or matched (first with first, and so
    /// on) [default: nearest for --paths, all for --matrix]
    #[arg(long, value_name = "WHICH", help_heading = PLACES)]
    pairs: Option<Pairs>,

    /// Count what this raster holds, such as people a cell, within each of --levels; any grid
    #[arg(long, value_name = "FILE", help_heading = PLACES)]
    weights: Option<PathBuf>,

    /// Split the weights by these districts: GeoJSON polygons, or a raster
    #[arg(long, value_name = "FILE", help_heading = PLACES)]
    zones: Option<PathBuf>,

    #[command(flatten)]
    terrain: TerrainFlags,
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
}

#[derive(clap::Args)]
struct TerrainFlags {
    /// The size of a cell, in place of what the raster says
    #[arg(long, value_name = "W[,H]", value_parser = cell_size, help_heading = TERRAIN)]
    #[arg(allow_hyphen_values = true)]
    cell_size: Option<(f64, f64)>,

    /// The values are speeds in km/h, m/s or mph, and the result is minutes; 0 is a barrier
    #[arg(long, value_name = "UNIT", value_parser = parse_speed, help_heading = TERRAIN)]
    speed: Option<SpeedUnit>,

    /// The values are classes, and this CSV gives each a cost, a speed or the word barrier
    #[arg(long, value_name = "FILE", help_heading = TERRAIN)]
    reclass: Option<PathBuf>,

    /// Minutes of walking over slopes, by tobler or naismith. The input multiplies the time; without
    /// --dem it is the elevation itself
    #[arg(long, value_name = "RULE", value_parser = parse_walk, help_heading = TERRAIN)]
    walk: Option<Walk>,

    /// Elevations in metres for --walk, on the input's grid
    #[arg(long, value_name = "FILE", help_heading = TERRAIN)]
    dem: Option<PathBuf>,

    /// The cost of going to the sources, not from them; only walking differs
    #[arg(long, help_heading = TERRAIN)]
    toward: bool,

    /// A negative value is a barrier, not an error
    #[arg(long, help_heading = TERRAIN)]
    negative_is_barrier: bool,

    /// Forbid a diagonal step between two barriers that touch at a corner
    #[arg(long, help_heading = TERRAIN)]
    no_squeeze: bool,
}

#[derive(clap::Args)]
struct FileFlags {
    /// Write a raster of the next cell toward the source: 1 east, clockwise to 8, 0 at a source
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    backlink: Option<PathBuf>,

    /// Write the routes to the targets as GeoJSON lines, with cost and length
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    paths: Option<PathBuf>,

    /// Write the cost from every source to every target, or to every source, as CSV
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    matrix: Option<PathBuf>,

    /// Write a raster or .png of the extra cost of passing each cell, from the sources to the targets
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    corridor: Option<PathBuf>,

    /// Write the weights table as CSV
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    table: Option<PathBuf>,
}

impl From<TerrainFlags> for Terrain<'static> {
    fn from(flags: TerrainFlags) -> Self {
        Self {
            cell_size: flags.cell_size,
            speed: flags.speed,
            reclass: flags.reclass.map(Into::into),
            walk: flags.walk,
            dem: flags.dem.map(Into::into),
            toward: flags.toward,
            negative_is_barrier: flags.negative_is_barrier,
            no_squeeze: flags.no_squeeze,
        }
    }
}

pub fn run(args: Args, console: &mut Console) -> Result<()> {
    let options = args.map_output.options(args.show.at);
    let mut job = CostJob::new(args.input.into());
    job.spread = args.spread.fill(job.spread);
    job.neighbours = args.neighbours;
    job.terrain = args.terrain.into();
    job.targets = args.targets.places;
    job.pairs = args.pairs;
    job.weights = args.weights.map(Into::into);
    job.zones = args.zones.map(Into::into);
    let FileFlags { backlink, paths, matrix, corridor, table } = args.files;
    let (output, nearest) = (args.output.output.clone(), args.map_output.nearest);
    job.files = CostFiles { output, nearest, backlink, paths, matrix, corridor, table };
    spread::check(&args.show, &options, &job.spread)?;

    let run = console.with_progress("Solving", |monitor| job.run(monitor))?;
    console.warn(run.warnings());
    let tally =
        console.with_progress("Counting", |monitor| run.weights(&options.levels, monitor))?;
    console
        .with_progress("Writing", |monitor| run.save_files(&options, tally.as_ref(), monitor))?;
    if args.json.json {
        console.json(&run.summary(options.at, tally)?)
    } else if spread::wants_states(&args.show, &args.output.output, run.site().map.shape) {
        let clock = if run.unit().is_empty() { "Cost" } else { "Minute" };
        spread::show(&run, &args.show, &options, clock, console)
    } else {
        Ok(write!(console, "{}", run.summary(options.at, tally)?)?)
    }
}
