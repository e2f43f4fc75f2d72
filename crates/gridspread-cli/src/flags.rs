//! Flags that mean the same in every model. Each model flattens those that it takes.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use gridspread_job::ParseTime;

/// The heading of the flags that say what to print or write.
pub const OUTPUT: &str = "Output";

#[derive(Args)]
pub struct Json {
    /// Print one JSON object in place of text
    #[arg(long, help_heading = OUTPUT)]
    pub json: bool,
}

#[derive(Args)]
pub struct Threads {
    /// Threads to use; the result never depends on it [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

#[derive(Args)]
pub struct Output {
    /// Write a file, of the kind that its extension names; repeatable
    #[arg(short, long, value_name = "FILE", help_heading = OUTPUT)]
    pub output: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Show<T: ParseTime> {
    /// Print the state at time T, and draw that state in a picture
    #[arg(long, value_name = "T", value_parser = T::parse_time, help_heading = OUTPUT)]
    #[arg(allow_negative_numbers = true)]
    pub at: Option<T>,

    /// Print the state at every whole time
    #[arg(long, conflicts_with_all = ["at", "json"], help_heading = OUTPUT)]
    pub steps: bool,

    /// Play the run in the terminal
    #[arg(long, conflicts_with_all = ["steps", "json"], help_heading = OUTPUT)]
    pub play: bool,
}

impl<T: ParseTime> Show<T> {
    /// Whether states are to be shown in place of the summary.
    pub fn is_asked(&self) -> bool {
        self.at.is_some() || self.steps || self.play
    }
}

#[derive(Args)]
pub struct Until<T: ParseTime> {
    /// Stop at time T: a cell is reached if it is reached by then
    #[arg(long, value_name = "T", value_parser = T::parse_time, allow_negative_numbers = true)]
    pub until: Option<T>,
}
