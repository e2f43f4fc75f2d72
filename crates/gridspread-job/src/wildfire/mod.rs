//! Wildfire jobs.
