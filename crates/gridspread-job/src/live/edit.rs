//! What a page can ask for, and the list of edits that it has made.

use gridspread::{Cell, Position};
use serde::{Deserialize, Serialize};

/// One request of the page. None can name a file.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    /// The edits of one `gesture`, such as the steps of a drag, replace one another.
    Edit {
        edit: Edit,
        gesture: Option<u64>,
    },
    /// Takes back a gesture that was broken off, if it is the latest edit.
    Cancel {
        gesture: u64,
    },
    Undo,
    Redo,
}

/// A `key` is a position in the list of all that were ever there, so a removal moves no other.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Edit {
    AddPlace {
        list: PlaceList,
        cell: Cell,
        capacity: Option<f64>,
    },
    MovePlace {
        list: PlaceList,
        key: usize,
        cell: Cell,
    },
    RemovePlace {
        list: PlaceList,
        key: usize,
    },
    /// Once it is found, it stands in the list as an `AddPlace`.
    BestSite {
        within: f64,
        capacity: Option<f64>,
    },
    /// A road of this class, or else a barrier.
    Draw {
        cells: Vec<Cell>,
        road: Option<String>,
    },
    RemoveLine {
        key: usize,
    },
    /// No value closes the class.
    Class {
        key: usize,
        value: Option<f64>,
    },
    /// No value is a wall. Cells are counted from the first board's top left.
    Paint {
        cells: Vec<Position>,
        value: Option<f64>,
    },
    Bomb {
        cell: Cell,
        fuse: Option<u32>,
        reach: Option<u32>,
    },
    /// No value leaves the flag out.
    Set {
        flag: String,
        value: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PlaceList {
    Sources,
    Targets,
}

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    pub done: Vec<Edit>,
    /// The last to be undone is last.
    pub undone: Vec<Edit>,
    /// That of the latest action.
    gesture: Option<u64>,
}

impl History {
    pub fn take(&mut self, action: Action) {
        let before = self.gesture.take();
        match action {
            Action::Cancel { gesture } => drop(self.done.pop_if(|_| Some(gesture) == before)),
            Action::Undo => self.undone.extend(self.done.pop()),
            Action::Redo => self.done.extend(self.undone.pop()),
            Action::Edit { edit, gesture } => {
                self.done.pop_if(|_| gesture.is_some() && gesture == before);
                self.done.push(edit);
                (self.undone, self.gesture) = (Vec::new(), gesture);
            }
        }
    }
}
