//! A job as it was opened, and what any list of edits makes of it.

use gridspread::{Cell, Monitor};
use serde_json::Value;

use super::board::Board;
use super::classes::Classes;
use super::command::CommandLine;
use super::draft::Draft;
use super::edit::{Edit, PlaceList};
use super::model::{Model, Options, Solved};
use super::pins::Pins;
use super::solver::Solver;
use crate::error::{Error, Result};
use crate::places::{Place, Resolved};

pub(super) struct Opening {
    pub solver: Solver,
    pub first: Draft,
    /// The reach that the page offers for the best next site, if the job has weights.
    pub within: Option<f64>,
    /// The places among which that site is chosen.
    candidates: Vec<String>,
    /// What was assumed about the user's files.
    pub warnings: Vec<String>,
}

impl Opening {
    /// Reads and solves the job.
    pub fn new(mut line: CommandLine, monitor: Monitor) -> Result<Self> {
        let within = line.value("within").and_then(|it| it.parse().ok());
        let (solver, candidates) = (Solver::default(), set_siting_aside(&mut line));
        let options = solver.options(&line)?;
        let board = Board::read(&options, &mut line)?;
        let Solved { run, targets } = solve_from_somewhere(&solver, &mut line, monitor)?;
        let (setting, summary) = (run.setting(), run.summary(monitor)?);

        let levels = within.map_or_else(|| numbers(&summary["weights"]["levels"]), |it| vec![it]);
        let hour = summary["at"].as_u64().filter(|_| line.model == Model::Culture);
        fix_questions(&mut line, &levels, hour.or(board.as_ref().and_then(|it| it.time)));
        let within = levels.first().copied();

        let classes = match options {
            Options::Cost(job) => Classes::read(&job)?,
            _ => Classes::default(),
        };
        let first = Draft {
            map: setting.map.clone(),
            sources: Pins::new(
                PlaceList::Sources,
                movable(line.model, &setting.sources, &summary),
                &line,
            ),
            targets: Pins::new(PlaceList::Targets, &targets.places, &line),
            strokes: Vec::new(),
            classes,
            board,
            line,
        };
        Ok(Self { solver, first, within, candidates, warnings: setting.warnings.clone() })
    }

    /// Makes the edits. A request for the best site becomes the site that is found.
    pub fn draft(&self, edits: &mut [Edit], monitor: Monitor) -> Result<Draft> {
        let mut draft = self.first.clone();
        for edit in edits {
            if let Edit::BestSite { within, capacity } = *edit {
                let cell = self.best_site(&draft, within, monitor)?;
                *edit = Edit::AddPlace { list: PlaceList::Sources, cell, capacity };
            }
            draft.apply(edit)?;
        }
        Ok(draft)
    }

    fn best_site(&self, draft: &Draft, within: f64, monitor: Monitor) -> Result<Cell> {
        let mut line = draft.command(&self.first)?;
        if !line.has_any(&["weights"]) {
            return Err(Error::usage("the best next site needs `$weights`, the people to reach"));
        }
        line.remove("capacity");
        line.set("site", 1);
        line.set("within", within);
        self.candidates.iter().for_each(|file| line.add("candidates", file));
        let summary = self.solver.solve(&line, monitor)?.run.summary(monitor)?;
        let [row, col] =
            ["row", "col"].map(|key| Some(summary["sites"][0][key].as_u64()? as usize));
        let why = || format!("no new site would bring any more of the weights within {within}");
        row.zip(col).ok_or_else(|| Error::input(why()))
    }
}

/// Removes the flags that are only for the page's best next site, and gives its candidates.
fn set_siting_aside(line: &mut CommandLine) -> Vec<String> {
    if !line.has_any(&["weights"]) || line.has_any(&["site", "capacity"]) {
        return Vec::new();
    }
    line.remove("within");
    line.remove("candidates")
}

/// A job that lacks a source gets one on the open cell nearest the middle, for the user to drag.
fn solve_from_somewhere(
    solver: &Solver,
    line: &mut CommandLine,
    monitor: Monitor,
) -> Result<Solved> {
    let needs_one = matches!(line.model, Model::Cost | Model::Wildfire);
    match solver.solve(line, monitor) {
        Err(Error::Usage(_)) if needs_one && !line.has_any(&PlaceList::Sources.flags()) => {}
        solved => return solved,
    }
    let nearest_open = |(row, col): Cell| {
        let mut line = line.clone();
        line.add("from", format!("{row},{col}"));
        line.set("snap", u32::MAX);
        let solved = solver.solve(&line, monitor)?;
        let setting = solved.run.setting();
        Ok::<_, Error>((setting.sources.places[0].anchor(), setting.map.shape))
    };
    let (_, (rows, cols)) = nearest_open((0, 0))?;
    let ((row, col), _) = nearest_open((rows / 2, cols / 2))?;
    line.add("from", format!("{row},{col}"));
    solver.solve(line, monitor)
}

/// The sources that are places. A blast's are bombs, and start values and sites are listed last.
fn movable<'s>(model: Model, sources: &'s Resolved, summary: &Value) -> &'s [Place] {
    let sites = summary["sites"].as_array().map_or(0, Vec::len);
    let count = sources.places.len() - sites - usize::from(sources.has_start_values);
    if model == Model::Blast { &[] } else { &sources.places[..count] }
}

/// Default levels and times follow the result, but figures before and after an edit must answer
/// the same question. A pasted time must also outlive the text that it came in.
fn fix_questions(line: &mut CommandLine, levels: &[f64], time: Option<u64>) {
    if !levels.is_empty() && !line.has_any(&["levels"]) {
        line.add("levels", Vec::from_iter(levels.iter().map(f64::to_string)).join(","));
    }
    if let Some(time) = time.filter(|_| !line.has_any(&["at", "until"])) {
        line.add("at", time);
    }
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().into_iter().flatten().filter_map(Value::as_f64).collect()
}
