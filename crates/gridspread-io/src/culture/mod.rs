//! The files of the culture model.
