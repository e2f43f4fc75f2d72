//! A file that takes its target's place once it is whole.
//!
//! Where Linux allows, it has no name until then, so nothing is left however the process ends.
//! Elsewhere it has a hidden name beside the target. `tempfile` names and renames it. Libraries that
//! do all of this also wait for the disk, which made a large job a third slower.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use gridspread::threads::lock;
use tempfile::{NamedTempFile, TempPath};

/// The drafts that have names. Dropping one deletes its file.
static NAMED: Mutex<Vec<TempPath>> = Mutex::new(Vec::new());

/// Held while a batch replaces its files, so that a signal handler does not end the process halfway.
pub(super) static PUBLISHING: Mutex<()> = Mutex::new(());

fn named() -> MutexGuard<'static, Vec<TempPath>> {
    lock(&NAMED)
}

/// Deletes what is half written. For a signal handler that is about to end the process.
pub fn discard_unfinished() {
    let _whole = lock(&PUBLISHING);
    named().clear();
}

#[derive(Debug)]
pub(super) enum Draft {
    Unnamed(File),
    Named(PathBuf),
}

impl Draft {
    /// A draft, and the file to fill. That has the target's permissions, or else the usual ones.
    pub(super) fn create(target: &Path) -> io::Result<(Self, File)> {
        let existing = fs::metadata(target).ok();
        if existing.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        // Windows will not replace a file that is read-only or open, as in Excel. Asking to be its
        // only writer finds that out before the work, and names the cause as a rename would not.
        #[cfg(windows)]
        if existing.is_some() {
            use std::os::windows::fs::OpenOptionsExt;
            File::options().write(true).share_mode(0).open(target)?;
        }
        let (draft, file) = match unnamed::create(folder_of(target)) {
            Ok(file) => (Self::Unnamed(file.try_clone()?), file),
            Err(_) => Self::create_named(target)?,
        };
        if let Some(existing) = existing {
            // Some file systems have no permissions to keep.
            file.set_permissions(existing.permissions()).ok();
        }
        Ok((draft, file))
    }

    fn create_named(target: &Path) -> io::Result<(Self, File)> {
        let mut named = named();
        let (file, path) = hidden_beside(target, |path| File::create_new(path))?.into_parts();
        let draft = Self::Named(path.to_path_buf());
        named.push(path);
        Ok((draft, file))
    }

    pub(super) fn publish(self, target: &Path) -> io::Result<()> {
        let path = match &self {
            // A link cannot replace a file, but a rename can.
            Self::Unnamed(file) => {
                hidden_beside(target, |path| unnamed::link(file, path))?.into_temp_path()
            }
            Self::Named(path) => take(&mut named(), path).ok_or(io::ErrorKind::Interrupted)?,
        };
        Ok(path.persist(target)?)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Self::Named(path) = self {
            take(&mut named(), path);
        }
    }
}

fn take(named: &mut Vec<TempPath>, path: &Path) -> Option<TempPath> {
    named.extract_if(.., |other| **other == *path).next()
}

fn folder_of(target: &Path) -> &Path {
    target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

pub(super) fn hidden_beside<T>(
    target: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".gridspread-").make_in(folder_of(target), make)
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    use super::{File, Path, fs, io};

    pub(super) fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(open(folder, flags, Mode::from_raw_mode(0o666))?);
        // Without `/proc`, it could never be given a name.
        fs::metadata(handle(&file)).map(|_| file)
    }

    pub(super) fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(linkat(CWD, handle(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub(super) fn create(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_draft_of_either_kind_leaves_the_target_or_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("out");
        let count = || folder.path().read_dir().unwrap().count();
        let hidden = usize::from(unnamed::create(folder.path()).is_err());
        for (create, visible) in
            [(Draft::create as fn(&Path) -> _, hidden), (Draft::create_named, 1)]
        {
            drop(create(&target).unwrap());
            assert_eq!(count(), 0);
            let (draft, mut file) = create(&target).unwrap();
            file.write_all(b"whole").unwrap();
            assert_eq!(count(), visible);
            draft.publish(&target).unwrap();
            assert_eq!((count(), fs::read(&target).unwrap()), (1, b"whole".into()));
            fs::remove_file(&target).unwrap();
        }
        let (draft, _) = Draft::create_named(&target).unwrap();
        discard_unfinished();
        assert!(draft.publish(&target).is_err() && count() == 0);
    }
}
