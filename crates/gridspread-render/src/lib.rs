//! Views of any [`gridspread::Timeline`]. This crate is internal: it promises no stable API.
//!
//! A caller describes a run in a [`Scene`] and asks for a [`picture`], an [`animation`], a
//! [`page`] or to [`play`] it. Each of these makes a `ViewPlan` (window, span of time, colour
//! range), takes a `SampledGrid` (one cell for each block that it has room for) and colours that.

pub mod colours;
pub mod live;

mod animation;
mod captions;
mod clock;
mod fact;
mod figure;
mod key;
mod lattice;
mod looks;
mod page;
mod phase_counts;
mod picture;
mod places;
mod raster_timeline;
mod sampled_grid;
mod scene;
mod terminal;
mod thinning;
mod view_plan;
mod viewable;
mod words;

pub use animation::{Animation, animation};
pub use clock::Clock;
pub use fact::{Fact, Headline, Moment, each_moment};
pub use figure::Area;
pub use looks::{Look, Symbol};
pub use page::{page, page_data};
pub use picture::{Picture, picture};
pub use places::{Line, Mark, Marker, Places, Route, Walker};
pub use raster_timeline::RasterTimeline;
pub use scene::{Backdrop, CauseAt, Classes, Convert, Parent, Piece, Scene};
pub use terminal::{play, restore_terminal};
pub use viewable::{DynTimeline, Viewable};

/// Why a view was not finished.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Cancelled(#[from] gridspread::Cancelled),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
