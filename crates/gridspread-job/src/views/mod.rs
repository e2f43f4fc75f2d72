//! Pictures, animations, pages and terminal play of any timeline.
