//! From a command line to a run, on files that are read once.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::sync::{Arc, Mutex};

use gridspread::Monitor;
use gridspread::threads::lock;

use super::command::CommandLine;
use super::model::{Options, Solved};
use crate::error::{Error, Result};
use crate::input::Input;

/// Keeps each of the user's inputs, by the word that names it.
#[derive(Default)]
pub(super) struct Solver(Arc<Mutex<HashMap<String, Input>>>);

impl Solver {
    pub fn options(&self, line: &CommandLine) -> Result<Options> {
        let (kept, held) = (Arc::clone(&self.0), line.files.clone());
        let find = move |word: &OsStr| {
            let name = word.to_string_lossy().into_owned();
            match held.get(&name) {
                Some(bytes) => Input::Bytes { name, bytes: Arc::clone(bytes) },
                None => lock(&kept).entry(name).or_insert_with(|| Input::kept(word)).clone(),
            }
        };
        let parsed =
            Input::finding(find, || line.model.parser().try_get_matches_from(line.words()));
        parsed.and_then(|matches| Options::of(line.model, &matches)).map_err(|error| {
            // The advice below the cause is for someone at a terminal.
            let whole = error.to_string();
            let cause = whole.split("\n\n").next().unwrap_or_default();
            Error::usage(cause.trim_start_matches("error: "))
        })
    }

    pub fn solve(&self, line: &CommandLine, monitor: Monitor) -> Result<Solved> {
        self.options(line)?.solve(monitor)
    }
}
