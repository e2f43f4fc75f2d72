//! `gridspread culture`.

use std::io::Write;
use std::num::NonZeroU64;
use std::path::PathBuf;

use gridspread::Window;
use gridspread::culture::DEFAULT_BUDGET;
use gridspread_job::culture::{
    Answers, CultureJob, CultureRun, Outcome, needs_one_dish, parse_window,
};
use gridspread_job::{Input, ParseTime, views};

use crate::flags::{Json, OUTPUT, Output, Show, Threads, Until};
use crate::{Console, Result};

const EXAMPLES: &str = "\
Files for -o:
  .tif .asc .npy .csv   the hour at which each cell is born
  .png .gif .html       a picture, an animation, a page to explore

Examples:
  gridspread culture cases.txt                 the judge's answers, a line a case
  gridspread culture dish.txt                  which vitality wins, and when the others die out
  gridspread culture dish.txt --at 10          the dish and its counts
  gridspread culture dish.txt --at 10^18 --json
  gridspread culture dish.txt --at 1e12 --window -5e11,-10,8,20
  gridspread culture dish.txt --until 300 --counts counts.csv -o growth.gif";

/// Grow a cell culture on an unbounded plane, exactly, to any hour up to 10^18
///
/// A cell of vitality X is dormant for X hours and active for X more. After its first active hour
/// it fills its empty neighbours. In a printed state a dormant cell shows its vitality; `*` is
/// active, `.` dead, `-` empty and `#` a wall.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A grid of vitalities (0 is empty, # a wall), or the judge's cases; - for standard input
    input: PathBuf,

    /// Take this one of the judge's cases, from 1, as the dish
    #[arg(long, value_name = "N")]
    case: Option<usize>,

    #[command(flatten)]
    until: Until<u64>,

    /// Refuse to simulate more births than this
    #[arg(long, value_name = "BIRTHS", value_parser = u64::parse_time, default_value_t = DEFAULT_BUDGET)]
    budget: u64,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    show: Show<u64>,

    /// The part of the plane to print, draw or save [default: all that has grown]
    #[arg(long, value_name = "TOP,LEFT,ROWS,COLS", value_parser = parse_window)]
    #[arg(allow_hyphen_values = true, help_heading = OUTPUT)]
    window: Option<Window>,

    /// Print the state even if it is more than 80 cells across
    #[arg(long, help_heading = OUTPUT)]
    map: bool,

    /// Write the counts over time, by phase and vitality, as CSV
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    counts: Option<PathBuf>,

    /// Hours between the rows of --counts [default: 1, or a power of ten for long runs]
    #[arg(long, value_name = "HOURS", value_parser = parse_step, requires = "counts")]
    #[arg(help_heading = OUTPUT)]
    every: Option<NonZeroU64>,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    json: Json,
}

fn parse_step(text: &str) -> std::result::Result<NonZeroU64, String> {
    NonZeroU64::new(u64::parse_time(text)?).ok_or("expected at least 1".into())
}

pub fn run(args: Args, console: &mut Console) -> Result<()> {
    if args.show.play {
        views::check_play()?;
    }
    let job = CultureJob {
        case: args.case,
        at: args.show.at,
        until: args.until.until,
        window: args.window,
        budget: args.budget,
        threads: args.threads.threads,
        outputs: args.output.output.clone(),
        counts: args.counts.clone(),
        ..CultureJob::new(args.input.clone().into())
    };
    match console.with_progress("Growing", |monitor| job.run(monitor))? {
        Outcome::Answers(answers) => print_answers(&args, &answers, console),
        Outcome::Run(run) => {
            console.warn(run.warnings());
            save(&args, &run, console)?;
            print_run(&args, &run, console)
        }
    }
}

fn print_answers(args: &Args, answers: &Answers, console: &mut Console) -> Result<()> {
    let flags = [("--steps", args.show.steps), ("--play", args.show.play), ("--map", args.map)];
    if let Some((flag, _)) = flags.into_iter().find(|&(_, is_given)| is_given) {
        return Err(needs_one_dish(&Input::from(args.input.clone()).name(), flag).into());
    }
    console.warn(&answers.warnings);
    if args.json.json { console.json(answers) } else { Ok(write!(console, "{answers}")?) }
}

fn save(args: &Args, run: &CultureRun, console: &Console) -> Result<()> {
    if let Some(path) = &args.counts {
        run.save_counts(path, args.every)?;
    }
    for path in &args.output.output {
        console.with_progress("Writing", |monitor| run.save(path, monitor))?;
    }
    Ok(())
}

fn print_run(args: &Args, run: &CultureRun, console: &mut Console) -> Result<()> {
    if args.show.play {
        return Ok(run.play(Default::default())?);
    }
    if args.show.steps {
        return print_steps(run, console);
    }
    let mut summary = run.summary()?;
    // A window that goes to a file may be far too large to print.
    let is_asked = args.map || (args.window.is_some() && args.output.output.is_empty());
    let is_usual = !args.json.json && run.at.is_some() && run.fits_a_screen(summary.hour);
    if is_asked || is_usual {
        summary.state = Some(run.text(summary.hour)?);
    }
    if args.json.json { console.json(&summary) } else { Ok(write!(console, "{summary}")?) }
}

fn print_steps(run: &CultureRun, console: &mut Console) -> Result<()> {
    for step in run.steps()? {
        let (hour, state) = step?;
        let gap = if hour > 0 { "\n" } else { "" };
        writeln!(console, "{gap}Hour {hour}\n{}", state.join("\n"))?;
    }
    Ok(())
}
