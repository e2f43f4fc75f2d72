//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use crate::draft::Draft;
use crate::{Error, Result};

/// Where a writer puts its bytes.
pub type Output = BufWriter<File>;

/// Writes a file through `write`. If that fails, whatever was at `path` is untouched.
pub fn write_atomic(path: &Path, write: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<()> {
    let fill = |file| {
        let mut output = BufWriter::with_capacity(1 << 16, file);
        write(&mut output)?;
        output.into_inner().map(drop).map_err(io::IntoInnerError::into_error)
    };
    let target = resolved(path);
    let written = if is_stream(&target) {
        File::create(&target).and_then(fill)
    } else {
        Draft::create(&target)
            .and_then(|(draft, file)| fill(file).and_then(|()| draft.publish(&target)))
    };
    written.map_err(|error| Error::os(&path.display().to_string(), error))
}

/// Fails now, before any work, if [`write_atomic`] could not create this file.
pub fn check_writable(path: &Path) -> Result<()> {
    let target = resolved(path);
    let checked = if is_stream(&target) { Ok(()) } else { Draft::create(&target).map(drop) };
    checked.map_err(|error| Error::os(&path.display().to_string(), error))
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn same_file(a: &Path, b: &Path) -> bool {
    resolved(a) == resolved(b)
}

/// The path with its links followed, so that writing through a link keeps the link.
fn resolved(path: &Path) -> PathBuf {
    let in_its_folder = || {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_its_folder).unwrap_or_else(|| path.into())
}

/// A pipe or a device is written to, never replaced.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}
