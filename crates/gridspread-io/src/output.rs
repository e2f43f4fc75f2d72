//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use crate::{Error, Result};

/// Where a writer puts its bytes.
pub type Output = BufWriter<File>;

/// The drafts being written. Dropping one deletes its file.
static DRAFTS: Mutex<Vec<TempPath>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<TempPath>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A hidden file beside the target, which takes the target's place once it is whole.
struct Draft(PathBuf);

impl Draft {
    fn create(target: &Path) -> io::Result<(Self, File)> {
        let existing = fs::metadata(target).ok();
        if existing.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let folder = target.parent().filter(|folder| *folder != Path::new(""));
        let mut drafts = drafts();
        // Created as any other file is, so that it gets the usual permissions.
        let (file, path) = tempfile::Builder::new()
            .prefix(".gridspread-")
            .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?
            .into_parts();
        if let Some(existing) = existing {
            // Some file systems have no permissions to keep.
            file.set_permissions(existing.permissions()).ok();
        }
        let draft = Self(path.to_path_buf());
        drafts.push(path);
        Ok((draft, file))
    }

    fn take(&self) -> Option<TempPath> {
        drafts().extract_if(.., |path| **path == *self.0).next()
    }

    fn publish(self, target: &Path) -> io::Result<()> {
        Ok(self.take().ok_or(io::ErrorKind::Interrupted)?.persist(target)?)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        self.take();
    }
}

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

/// Deletes what is half written. For a signal handler that is about to end the process.
pub fn discard_unfinished() {
    drafts().clear();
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
