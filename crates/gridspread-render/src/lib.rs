//! Views of any [`gridspread::Timeline`]. This crate is internal: it promises no stable API.
//!
//! A caller describes a run in a [`Scene`] and asks for a [`picture`], an [`animation`], a
//! [`page`] or to [`play`] it. Each of these sets a `Stage` (window, span of time, colour range),
//! takes a `Plate` (one cell for each block that it has room for) and colours that.

pub mod colours;

mod animation;
mod clock;
mod figure;
mod key;
mod lattice;
mod layer;
mod page;
mod picture;
mod plate;
mod scene;
mod stage;
mod tally;
mod terminal;
mod words;

pub use animation::{Animation, animation};
pub use clock::Clock;
pub use figure::Area;
pub use layer::Layer;
pub use page::page;
pub use picture::{Picture, picture};
pub use scene::{Convert, Ground, Look, Marker, Parent, Piece, Scene, Shape};
pub use stage::Viewable;
pub use terminal::{play, restore_terminal};

/// Why a view was not finished.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Cancelled(#[from] gridspread::Cancelled),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
