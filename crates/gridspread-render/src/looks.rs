//! The ways to draw a phase or a thing, to which `colours` gives their colours.

/// How the cells in one phase are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Reached, but not yet spreading.
    Waiting,
    /// Spreading.
    Hot,
    /// Over.
    Spent,
    /// Coloured by the time at which the cell was reached.
    Arrival,
}

/// The outline of a piece or a marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Disc,
    Square,
    Diamond,
    Triangle,
}
