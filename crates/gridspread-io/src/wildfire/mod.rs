//! The files of the wildfire model.
