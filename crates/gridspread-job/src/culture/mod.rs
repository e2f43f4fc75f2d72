//! Culture jobs.
