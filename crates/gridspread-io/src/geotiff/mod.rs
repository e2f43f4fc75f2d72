//! GeoTIFF. The TIFF crates are young, so nothing outside this module depends on them.

mod blocks;
mod deflate;
mod read;
mod tags;
mod write;

pub(crate) use read::Reader;
pub(crate) use write::write;
