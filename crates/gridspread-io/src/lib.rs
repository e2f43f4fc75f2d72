//! File formats and georeference. Internal to gridspread: this crate promises no API.
//!
//! An [`Input`] is read as a [`Raster`], or decoded to [`Text`] and read as a board, a [`Table`] or
//! [`Places`]. Every writer goes through [`write_atomic`].

pub mod blast;
pub mod culture;
pub mod wildfire;

mod classes;
mod csv_writer;
mod error;
mod esri_ascii;
mod fields;
mod geojson;
mod georef;
mod geotiff;
mod grey_png;
mod input;
mod limits;
mod narrow;
mod npy;
mod number;
mod output;
mod places;
mod raster;
mod table;
mod text;
mod text_grid;
mod write;

pub use classes::ClassTable;
pub use csv_writer::{Field, csv_to, write_csv};
pub use error::{Error, Result, quoted};
pub use geojson::write_geojson;
pub use georef::{Crs, Frame, Georef, Ground, Point, RowLengths, Transform, check_aligned};
pub use input::{Format, Input};
pub use limits::{MAX_CELLS, check_shape};
pub use number::parse_number;
pub use output::{Output, check_writable, discard_unfinished, same_file, write_atomic};
pub use places::{Place, Places, Shape, read_places};
pub use raster::{Raster, read_bands, read_raster};
pub use table::{Column, Row, Table};
pub use text::Text;
pub use text_grid::{Notation, Spelling, read_board, read_text_grid};
pub use write::{CellType, RasterFormat, write_raster};
