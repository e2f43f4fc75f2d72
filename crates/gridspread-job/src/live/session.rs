//! One job that a page is editing.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use gridspread::threads::lock;
use gridspread::{Monitor, stop};
use serde_json::Value;

use super::command::CommandLine;
use super::download::{Download, command_of};
use super::draft::Draft;
use super::edit::{Action, Edit, History, PlaceList};
use super::model::{Model, Solved};
use super::opening::Opening;
use super::samples;
use crate::error::{Error, Result};
use crate::options::{flag, spell};
use crate::views::Medium;

/// A larger grid is shown in blocks, so that the page keeps up. Its figures are exact.
const VIEW: Medium = Medium::Data { side: 512 };

/// Any thread may call it.
pub struct Session {
    opening: Opening,
    first_view: Vec<u8>,
    /// Only edits that have been solved. A solve holds this lock.
    history: Mutex<History>,
    /// The actions that wait for a solve.
    waiting: Mutex<Vec<Action>>,
    /// How many actions there have been. A solve stops when this changes.
    actions: Arc<AtomicU64>,
}

/// A solve, for the page.
struct Frame {
    state: Value,
    view: Vec<u8>,
}

impl Session {
    /// Reads the job's files, and solves it.
    pub fn open(line: CommandLine, monitor: Monitor) -> Result<Self> {
        let opening = Opening::new(line, monitor)?;
        let first_view =
            opening.solver.solve(&opening.first.line, monitor)?.run.view(VIEW, monitor)?;
        let (history, waiting, actions) = Default::default();
        Ok(Self { opening, first_view, history, waiting, actions })
    }

    /// Opens a puzzle on `text`, or the sample of another model.
    pub fn of_text(model: Model, text: &str) -> Result<Self> {
        guarded(|| false, |monitor| Self::open(samples::command(model, text), monitor))
    }

    pub fn warnings(&self) -> &[String] {
        &self.opening.warnings
    }

    /// The viewer's data for the job before any edit.
    pub fn first_view(&self) -> &[u8] {
        &self.first_view
    }

    /// Takes the action, if any, and gives the job as it then stands: the length of its state as
    /// four bytes, that JSON, and the viewer's data. An action that fails is left out, and the
    /// state says why.
    ///
    /// A later action cancels the call, and its own call answers for both.
    pub fn answer(&self, action: Option<Action>) -> Result<Vec<u8>> {
        let (count, actions) = (self.enqueue(action), Arc::clone(&self.actions));
        let is_outdated = move || actions.load(SeqCst) != count;
        let mut history = lock(&self.history);
        if is_outdated() {
            return Err(Error::Cancelled);
        }
        let mut taken = std::mem::take(&mut *lock(&self.waiting));
        let frame = self.catch_up(&mut history, &mut taken, is_outdated);
        lock(&self.waiting).splice(..0, taken);
        frame.map(Frame::into_bytes)
    }

    fn enqueue(&self, action: Option<Action>) -> u64 {
        let (mut waiting, added) = (lock(&self.waiting), u64::from(action.is_some()));
        waiting.extend(action);
        self.actions.fetch_add(added, SeqCst) + added
    }

    /// Solves for all of `actions` at once or, if that fails, for one at a time. If it is
    /// cancelled, those that it has not dealt with stay in the list.
    fn catch_up(
        &self,
        history: &mut History,
        actions: &mut Vec<Action>,
        is_outdated: impl Fn() -> bool + Clone + Sync + 'static,
    ) -> Result<Frame> {
        let (mut refusals, mut count) = (Vec::new(), actions.len());
        loop {
            let tried = &actions[..count];
            match guarded(is_outdated.clone(), |monitor| self.attempt(history, tried, monitor)) {
                Ok(mut frame) if count == actions.len() => {
                    actions.clear();
                    frame.state["refusals"] = refusals.into();
                    return Ok(frame);
                }
                Ok(_) => drop(actions.drain(..count)),
                Err(why) if count == 0 || matches!(why, Error::Cancelled) => return Err(why),
                Err(_) if count > 1 => {}
                Err(why) => {
                    actions.remove(0);
                    refusals.push(spell(&why.to_string(), flag));
                }
            }
            count = actions.len().min(1);
        }
    }

    /// Changes `history` only if the job can then be solved and shown.
    fn attempt(
        &self,
        history: &mut History,
        actions: &[Action],
        monitor: Monitor,
    ) -> Result<Frame> {
        let (opening, mut next) = (&self.opening, history.clone());
        actions.iter().for_each(|action| next.take(action.clone()));
        let mut draft = opening.draft(&mut next.done, monitor)?;
        let line = draft.command(&opening.first)?;
        let solved = opening.solver.solve(&line, monitor)?;
        if let Some(Action::Edit { edit, .. }) = actions.last() {
            check_placed(edit, &mut draft, &solved)?;
        }
        let (view, mut state) = (solved.run.view(VIEW, monitor)?, draft.describe());
        state["command"] = command_of(&line).into();
        state["within"] = opening.within.into();
        state["done"] = next.done.len().into();
        state["undone"] = next.undone.len().into();
        *history = next;
        Ok(Frame { state, view })
    }

    pub fn download(&self, wanted: Download) -> Result<Vec<u8>> {
        let (opening, mut edits) = (&self.opening, lock(&self.history).done.clone());
        guarded(
            || false,
            |monitor| {
                let line = opening.draft(&mut edits, monitor)?.command(&opening.first)?;
                wanted.make(&line, &opening.solver, monitor)
            },
        )
    }
}

impl Frame {
    fn into_bytes(self) -> Vec<u8> {
        let state = self.state.to_string();
        [&(state.len() as u32).to_le_bytes(), state.as_bytes(), &self.view].concat()
    }
}

/// A job only warns of a place that it drops, but one that was just put there is a slip.
fn check_placed(edit: &Edit, draft: &mut Draft, solved: &Solved) -> Result<()> {
    let (list, key) = match *edit {
        Edit::AddPlace { list, .. } => (list, None),
        Edit::MovePlace { list, key, .. } => (list, Some(key)),
        _ => return Ok(()),
    };
    let places = match list {
        PlaceList::Sources => &solved.run.setting().sources,
        PlaceList::Targets => &solved.targets,
    };
    match draft.pins(list)?.get(key) {
        Some(pin) if places.dropped().any(|note| *note.label.id == pin.id) => {
            let ((row, col), role) = (pin.cell, list.role());
            Err(Error::input(format!(
                "row {row}, column {col} is closed, so no {role} can be there"
            )))
        }
        _ => Ok(()),
    }
}

/// Runs `work` until it is outdated or lacks memory.
fn guarded<T>(
    is_outdated: impl Fn() -> bool + Clone + Sync + 'static,
    work: impl FnOnce(Monitor) -> Result<T>,
) -> Result<T> {
    let listen = |_| if is_outdated() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    stop::guarded(is_outdated.clone(), || work(Monitor::new(&listen))).map_err(|why| match why {
        stop::Stop::Cancelled => Error::Cancelled,
        stop::Stop::OutOfMemory(cause) => Error::memory("the edit", cause),
    })?
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn paint(col: i64, value: f64) -> Action {
        Action::Edit {
            edit: Edit::Paint { cells: vec![(0, col)], value: Some(value) },
            gesture: None,
        }
    }

    fn end(session: &Session) -> Value {
        let summary = session.download(Download::Summary).unwrap();
        serde_json::from_slice::<Value>(&summary).unwrap()["end"].take()
    }

    #[test]
    fn of_edits_that_come_together_only_the_bad_one_is_left_out() {
        let session = Session::of_text(Model::Fire, "111").unwrap();
        let mut actions = vec![paint(0, 10.0), paint(1, -1.0), paint(2, 100.0)];
        let frame = session.catch_up(&mut lock(&session.history), &mut actions, || false).unwrap();
        let refusals = frame.state["refusals"].as_array().unwrap();
        assert!(matches!(&refusals[..], [only] if only.to_string().contains("negative")));
        assert_eq!((end(&session), actions.len()), (json!(111.0), 0));
    }

    #[test]
    fn a_cancelled_edit_is_kept_for_the_next_solve() {
        let session = Session::of_text(Model::Fire, "111").unwrap();
        let mut actions = vec![paint(0, 10.0)];
        let cancelled = session.catch_up(&mut lock(&session.history), &mut actions, || true);
        assert!(matches!(cancelled, Err(Error::Cancelled)));
        assert_eq!((end(&session), actions.len()), (json!(3.0), 1));
    }
}
