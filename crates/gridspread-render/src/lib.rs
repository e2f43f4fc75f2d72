//! Views of any [`gridspread::Timeline`]. This crate is internal: it promises no stable API.

mod scene;

pub use scene::{Convert, Ground, Look, Marker, Parent, Piece, Scene, Shape};
