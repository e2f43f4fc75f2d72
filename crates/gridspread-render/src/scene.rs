//! What a view shows besides the timeline: words, backdrop, places and routes.

use gridspread::{Position, Values, Window};

use crate::colours::Rgb;
use crate::{Headline, Look, Places, Route, Symbol, Walker};

/// What a cell is before the spread reaches it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backdrop {
    /// Open, with nothing to say about it.
    Open,
    /// Open, with a value: written in the cells of a board, and a grey tone on a raster.
    Value(f64),
    /// Closed for good.
    Barrier,
    /// Closed because the input has no value there. It is left blank.
    NoData,
    /// Holds a piece, which is last seen at time `until` (infinity if it stays).
    Piece { piece: Piece, until: f64 },
}

impl Backdrop {
    pub(crate) fn is_closed(self) -> bool {
        matches!(self, Self::Barrier | Self::NoData)
    }

    pub(crate) fn value(self) -> Option<f64> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

/// A kind of thing that stands on a board, such as a bomb or a crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub name: &'static str,
    pub letter: char,
    pub symbol: Symbol,
}

/// Colours for kinds of cell. A class's colour replaces that of a cell's arrival time or, if the
/// cell is never reached, that of its ground.
pub struct Classes<'a> {
    /// What they tell apart, such as `"outlook"`.
    pub name: String,
    /// The name and the colour of each of up to 255 classes.
    pub legend: Vec<(String, Rgb)>,
    /// Whether a cell with a class has no time worth giving, so that its class stands for one.
    pub replaces_time: bool,
    /// A cell's index in the legend, if it has a class.
    pub of: Box<dyn Fn(Position) -> Option<usize> + Sync + 'a>,
}

impl Classes<'_> {
    /// A cell's index in the legend, from 1; or 0.
    pub(crate) fn number(&self, cell: Position) -> u8 {
        (self.of)(cell).map_or(0, |index| index as u8 + 1)
    }
}

/// Converts a (row, column), where a cell's centre is at +0.5, to a pair of numbers.
pub type Convert<'a> = Box<dyn Fn(f64, f64) -> Option<(f64, f64)> + Sync + 'a>;

/// The cell that the spread came from.
pub type Parent<'a> = Box<dyn Fn(Position) -> Option<Position> + Sync + 'a>;

/// The cause of what a cell shows at a time.
pub type CauseAt<'a> = Box<dyn Fn(Position, f64) -> Option<u64> + Sync + 'a>;

/// The description of a run. Set what applies, and take the rest from [`Scene::default`].
pub struct Scene<'a> {
    /// Any text, such as `"Fire on field.txt"`.
    pub title: String,
    /// What the arrival time is called, such as `"Travel time"`.
    pub quantity: String,
    /// The unit of time, in the plural, such as `"minutes"`. It may be empty.
    pub unit: String,
    /// Names a time by the calendar, such as `"day 2 14:00"`.
    pub time_of_day: Option<Box<dyn Fn(f64) -> String + Sync + 'a>>,
    /// The look of each phase after phase 0.
    pub looks: &'a [Look],
    /// The answer at each time, in place of the count of each phase after phase 0.
    pub headline: Option<Headline<'a>>,
    /// The answer over the whole run, for a picture of no one time. It may be empty.
    pub answer: String,
    /// The time whose headline is that answer, unless it is the end.
    pub answer_time: Option<f64>,
    /// What else the command says of the result, a sentence each.
    pub notes: Vec<String>,
    /// What the command warns of.
    pub warnings: Vec<String>,
    /// The time at which the solve stopped, after which more cells might have been reached.
    pub until: Option<f64>,
    /// What each cell is. It is asked about cells of the timeline's extent or of `window` only.
    pub backdrop: Box<dyn Fn(Position) -> Backdrop + Sync + 'a>,
    /// What a [`Backdrop::Value`] is called, such as `"burn time"`.
    pub value_name: String,
    /// What a [`Backdrop::Barrier`] is called, such as `"wall"`.
    pub barrier_name: &'static str,
    /// What a cause is called, such as `"source"`, `"bomb"` or `"vitality"`.
    pub cause_name: String,
    /// The names of causes 1, 2 and so on. A cause without one shows as its number.
    pub cause_names: Vec<String>,
    /// Where a cell can be reached again, by another cause.
    pub cause_at: Option<CauseAt<'a>>,
    /// Whether a reached cell of a board shows its cause in place of its value.
    pub writes_cause: bool,
    /// Causes in rising order, whose spent cells are drawn from the lightest to the darkest.
    pub shaded_causes: Vec<u64>,
    pub places: Vec<Places<'a>>,
    pub routes: Vec<Route>,
    pub walker: Option<Walker>,
    /// Whether travel runs from a cell to its source.
    pub toward: bool,
    /// The times at which to draw isochrones, rising.
    pub levels: Vec<f64>,
    /// Whether all the times between two levels share one colour.
    pub has_bands: bool,
    pub classes: Option<Classes<'a>>,
    /// A colouring that the web page alone offers, if there are no other classes.
    pub page_classes: Option<Classes<'a>>,
    /// Lets the web page trace the route from any cell back to its source.
    pub parent: Option<Parent<'a>>,
    /// Heights in metres on the timeline's grid, for hill shading.
    pub elevation: Option<Values<'a>>,
    /// Gives a cell's (width, height) in metres, for true proportions, slopes and a scale bar.
    pub cell_metres: Option<Convert<'a>>,
    /// Gives (x, y) in the map's own coordinates.
    pub to_xy: Option<Convert<'a>>,
    /// Gives (longitude, latitude) in degrees.
    pub to_lonlat: Option<Convert<'a>>,
    /// The part of the plane to show. By default it is the timeline's extent, or the surroundings
    /// of a spread that covers little of it.
    pub window: Option<Window>,
    /// Whether that default is always the extent.
    pub is_uncropped: bool,
    /// The most threads on which to read the timeline.
    pub threads: usize,
}

impl Default for Scene<'_> {
    fn default() -> Self {
        Self {
            title: String::new(),
            quantity: "Arrival time".into(),
            unit: String::new(),
            time_of_day: None,
            looks: &[Look::Hot, Look::Spent],
            headline: None,
            answer: String::new(),
            answer_time: None,
            notes: Vec::new(),
            warnings: Vec::new(),
            until: None,
            backdrop: Box::new(|_| Backdrop::Open),
            value_name: "value".into(),
            barrier_name: "barrier",
            cause_name: "source".into(),
            cause_names: Vec::new(),
            cause_at: None,
            writes_cause: false,
            shaded_causes: Vec::new(),
            places: Vec::new(),
            routes: Vec::new(),
            walker: None,
            toward: false,
            levels: Vec::new(),
            has_bands: false,
            classes: None,
            page_classes: None,
            parent: None,
            elevation: None,
            cell_metres: None,
            to_xy: None,
            to_lonlat: None,
            window: None,
            is_uncropped: false,
            threads: 1,
        }
    }
}
