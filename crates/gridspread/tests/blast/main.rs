//! The blast model, held to worked cases and to its rules played literally.

mod allocation;
mod cases;
mod placements;
mod random;
mod timeline;
mod walker;
