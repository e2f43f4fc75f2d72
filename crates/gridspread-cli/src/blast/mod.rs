//! `gridspread blast`.

use crate::{Console, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &mut Console) -> Result<()> {
    Ok(())
}
