//! Blast jobs.
