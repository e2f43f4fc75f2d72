//! Every format, read and written. GDAL makes the GeoTIFFs and judges what is written.

mod georef;
mod geotiff;
mod rasters;
mod support;
mod tables;
mod text_grids;
mod writing;
