//! Checks on output paths, made before any work so that a slip costs nothing.

use std::path::{Path, PathBuf};

pub use gridspread_io::discard_unfinished;

use crate::{Error, Result};

/// The extensions of the rasters that can be written.
pub const RASTERS: &[&str] = &["tif", "tiff", "asc", "npy", "csv"];
/// The extensions of the picture, the animation and the web page.
pub const VIEWS: &[&str] = &["png", "gif", "html", "htm"];
/// What a map of one quantity can be written as.
pub const MAPS: &[&[&str]] = &[RASTERS, &["png"]];
/// The extensions of GeoJSON.
pub const FEATURES: &[&str] = &["geojson", "json"];
/// The extension of a table.
pub const TABLES: &[&str] = &["csv"];

/// The path's extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Whether the path ends in one of `extensions`.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.contains(&extension(path).as_str())
}

/// The files that a job reads, and those that it has promised to write.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    inputs: Vec<PathBuf>,
    claimed: Vec<PathBuf>,
}

impl Outputs {
    /// Starts with the files that must not be overwritten.
    pub fn sparing<P: AsRef<Path>>(inputs: impl IntoIterator<Item = P>) -> Self {
        let inputs = inputs.into_iter().filter_map(|path| path.as_ref().canonicalize().ok());
        Self { inputs: inputs.collect(), claimed: Vec::new() }
    }

    /// Checks each of `paths`, given for `option`, and that no file is named twice.
    pub fn claim<P: AsRef<Path>>(
        &mut self,
        option: &str,
        paths: impl IntoIterator<Item = P>,
        kinds: &[&[&str]],
    ) -> Result<()> {
        for path in paths {
            let path = path.as_ref();
            let file = self.check(option, path, kinds)?;
            if self.claimed.contains(&file) {
                return Err(Error::usage(format!("{}: named for two outputs", path.display())));
            }
            self.claimed.push(file);
        }
        Ok(())
    }

    /// Checks that `path` has an extension of one of `kinds`, lies in a folder that exists and is
    /// not an input. Gives the file that it stands for.
    pub fn check(&self, option: &str, path: &Path, kinds: &[&[&str]]) -> Result<PathBuf> {
        let (name, extensions) = (path.display(), kinds.concat());
        if !has_extension(path, &extensions) {
            let known = extensions.join(", .");
            return Err(Error::usage(format!("{name}: `{option}` writes only .{known}")));
        }
        let file = locate(path)?;
        if self.inputs.contains(&file) {
            return Err(Error::usage(format!(
                "{name}: `{option}` would overwrite an input; choose another name"
            )));
        }
        gridspread_io::check_writable(path)?;
        Ok(file)
    }
}

/// The one true name of a file that may not exist yet.
fn locate(path: &Path) -> Result<PathBuf> {
    let refuse =
        |why: String, kind| Error::Os { message: format!("{}: {why}", path.display()), kind };
    if path.is_dir() {
        return Err(refuse("is a folder, not a file".into(), std::io::ErrorKind::IsADirectory));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    if !folder.is_dir() {
        let why = format!("there is no folder {}", folder.display());
        return Err(refuse(why, std::io::ErrorKind::NotFound));
    }
    path.canonicalize()
        .or_else(|_| Ok(folder.canonicalize()?.join(path.file_name().unwrap_or_default())))
        .map_err(|cause| Error::os(path, &cause))
}
