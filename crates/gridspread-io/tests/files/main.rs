//! Every format, read and written. GDAL makes the GeoTIFFs and judges what is written.

mod batch;
mod damaged_vectors;
mod georef;
mod geotiff;
mod in_memory;
mod overlays;
mod rasters;
mod shapes;
mod support;
mod tables;
mod text_grids;
mod writing;
