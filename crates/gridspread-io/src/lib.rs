//! Bytes to values and back. Internal to gridspread: this crate promises no API.
//!
//! A [`File`] is read as a [`Raster`], or decoded to [`Text`] and read as a board, a table or
//! [`Features`]. Every file that is written goes through a [`Batch`].
//!
//! Each module uses only those before it: `text`, `file`, `table`, `raster`, `vector`, and then
//! `overlay` and `models`.

mod error;
mod file;
mod models;
mod overlay;
mod raster;
mod table;
mod text;
mod vector;

pub use error::{Error, Result, quoted};
pub use file::prj::read_prj;
pub use file::sidecars::{parts_of, remove_sidecars};
pub use file::world_file::read_world_file;
pub use file::{Batch, File, Format, Output, check_writable, discard_unfinished, same_file};
pub use models::{blast, culture, paste, wildfire};
pub use overlay::{Overlay, read_overlay};
pub use raster::lengths::{VOID_MARKS, to_metres};
pub use raster::{
    CellType, Notation, Raster, RasterFormat, read_bands, read_game_map, read_raster,
    read_text_grid, write_attribute_table, write_raster,
};
pub use table::workbook::read_table_text;
pub use table::{
    ClassTable, Field, RoadClass, read_class_labels, read_road_classes, read_slope_factors,
    road_key, write_csv, write_rows,
};
pub use text::Text;
pub use text::number::parse_number;
pub use vector::{
    Collection, Feature, FeatureStream, Features, Shapes, Wanted, read_vectors, write_geojson,
    write_geopackage,
};
