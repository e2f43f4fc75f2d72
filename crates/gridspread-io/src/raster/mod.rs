//! Grids of numbers, with a module for each format.

mod ascii_header;
mod attribute_table;
mod band;
mod cells;
mod csv_grid;
mod esri_ascii;
mod gdal_xml;
mod geotiff;
mod grass_ascii;
mod grey_png;
pub(crate) mod lengths;
mod narrow;
mod nodata;
mod npy;
mod read;
mod rows;
pub(crate) mod text_grid;
mod write;
mod xyz;

pub use attribute_table::write_attribute_table;
pub use band::Raster;
pub use read::{read_bands, read_game_map, read_raster, read_text_grid};
pub use rows::CellType;
pub use text_grid::Notation;
pub use write::{RasterFormat, write_raster};
