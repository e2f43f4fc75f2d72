//! Bombs and their rays.
