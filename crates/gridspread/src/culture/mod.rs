//! Colonies that grow on an unbounded plane.
