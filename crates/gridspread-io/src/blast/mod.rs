//! The files of the blast model.
