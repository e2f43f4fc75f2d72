//! What a user takes away.

use std::io::{Cursor, Write};

use gridspread::Monitor;
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::command::CommandLine;
use super::solver::Solver;
use super::tables::written;
use crate::error::{Error, Result};
use crate::views::Medium;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Download {
    Raster,
    Page,
    Summary,
    /// The files that the edits became, and the command.
    Edits,
}

impl Download {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Raster, Self::Page, Self::Summary, Self::Edits]
            .into_iter()
            .find(|it| it.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Raster => "result.tif",
            Self::Page => "result.html",
            Self::Summary => "summary.json",
            Self::Edits => "edits.zip",
        }
    }

    pub(super) fn make(
        self,
        line: &CommandLine,
        solver: &Solver,
        monitor: Monitor,
    ) -> Result<Vec<u8>> {
        let run = || solver.solve(line, monitor).map(|solved| solved.run);
        match self {
            Self::Raster => written(self.name(), |path| run()?.save(path, monitor)),
            Self::Page => run()?.view(Medium::Html, monitor),
            Self::Summary => Ok(format!("{}\n", run()?.summary(monitor)?).into()),
            Self::Edits => zip(line).map_err(Error::input),
        }
    }
}

/// The command that writes [`Download::Raster`].
pub(super) fn command_of(line: &CommandLine) -> String {
    line.for_shell(Download::Raster.name())
}

fn zip(line: &CommandLine) -> ZipResult<Vec<u8>> {
    let (mut line, mut zip) = (line.clone(), ZipWriter::new(Cursor::new(Vec::new())));
    line.hold("command.txt", command_of(&line) + "\n");
    for (path, bytes) in &line.files {
        zip.start_file(path, SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
