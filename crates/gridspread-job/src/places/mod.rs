//! Sources and targets: from what the user gave to cells of the grid.

mod cells;
mod compact;
mod list;
mod overlap;
mod place;
mod resolved;
mod resolver;
mod snap;

pub use cells::Cells;
pub(crate) use cells::Gathering;
pub use compact::{CompactText, Shared};
pub use place::{Label, Note, NoteKind, Place, PlaceSummary, Role};
pub use resolved::Resolved;
pub(crate) use resolver::{Placing, Resolver};
