//! Decodes each view and checks its cells against the timeline that it was made from.

mod animation;
mod page;
mod picture;
mod support;
