//! Where a grid lies on the Earth, and what can be laid on it. It reads no file.
//!
//! A [`Georef`] ties a grid's cells to the coordinates of a [`Crs`]. A [`Map`] adds the grid's name
//! and size, and turns a [`Shape`] in any [`Frame`] into rows and columns, and back.
//!
//! Internal to gridspread: this crate promises no API.

pub mod contours;
pub mod rasterize;
pub mod regions;
pub mod regrid;
pub mod resample;
pub mod snap;
pub mod words;

mod align;
mod cautions;
mod crs;
mod error;
mod georef;
mod ground_lengths;
mod map;
mod off_map;
mod point;
mod project;
mod shape;
mod transform;

pub use align::check_aligned;
pub use crs::{Crs, epsg, wkt};
pub use error::{Error, Result};
pub use georef::{Frame, Georef};
pub use ground_lengths::{GroundLengths, RowLengths};
pub use map::Map;
pub use point::{Point, Spot, centre, position};
pub use shape::{Shape, is_clockwise, wind};
pub use transform::Transform;
