//! Jobs that are edited and solved again, for the live page.
//!
//! An edit changes only a command line and the small input files that it names, which are held in
//! memory. Each solve parses that command line and runs the ordinary job, so the command and the
//! files that a user takes away give the same bits. The user's own files are read once.

mod board;
mod classes;
mod command;
mod download;
mod draft;
mod edit;
mod model;
mod opening;
mod pins;
mod samples;
mod session;
mod solver;
mod tables;

pub use command::CommandLine;
pub use download::Download;
pub use edit::Action;
pub use gridspread_render::live::{editor_page, start_page};
pub use model::Model;
pub use session::Session;
