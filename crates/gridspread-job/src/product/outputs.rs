//! Checks on output paths, made before any work so that a slip costs nothing.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use gridspread_geo::Map;
use gridspread_io::wildfire::wind_grid_files;
use gridspread_io::{Batch, RasterFormat, same_file};

use crate::error::{Error, Result};
use crate::input::Input;

/// A kind of product, which a file's extension chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Raster,
    Features,
    Table,
    /// A view of one quantity, which has no time to play.
    Picture,
    View,
    Runs,
}

pub(crate) const RASTER: &[Form] = &[Form::Raster];
pub(crate) const FEATURES: &[Form] = &[Form::Features];
pub(crate) const TABLE: &[Form] = &[Form::Table];
/// What a map of one quantity can be written as.
pub(crate) const MAP: &[Form] = &[Form::Raster, Form::Picture];

impl Form {
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Raster => &["tif", "tiff", "asc", "npy", "csv"],
            Self::Features => &["geojson", "json", "gpkg"],
            Self::Table => &["csv"],
            Self::Picture => &["png"],
            Self::View => &["png", "gif", "html", "htm"],
            Self::Runs => &["runs"],
        }
    }

    /// Whether `path` has one of this form's extensions.
    pub fn fits(self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.extensions().iter().any(|known| extension.eq_ignore_ascii_case(known))
    }
}

/// An option that writes files: its name, the forms that it can write, and the paths given to it.
pub(crate) type Output<Paths = Vec<PathBuf>> = (&'static str, &'static [Form], Paths);

/// The files that a job reads, and those that it can write.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outputs {
    /// With their sidecars and other parts.
    inputs: Vec<PathBuf>,
    /// The same files as they were typed, the longest first.
    typed: Vec<PathBuf>,
    options: Vec<Output>,
}

impl Outputs {
    /// Checks each path, and that no file is named twice.
    pub fn new<'i>(
        inputs: impl IntoIterator<Item = &'i Input>,
        options: Vec<Output>,
    ) -> Result<Self> {
        let inputs: Vec<_> = inputs.into_iter().collect();
        // A second reading would silently give nothing.
        if inputs.iter().filter(|input| matches!(input, Input::Stdin)).count() > 1 {
            return Err(Error::usage("only one input can be `-`, standard input"));
        }
        let paths = inputs.iter().filter_map(|input| input.path());
        let files = paths.flat_map(|path| parts_of(path).into_iter().chain([path.into()]));
        let mut typed: Vec<_> = files.collect();
        typed.sort_by_key(|file| Reverse(file.as_os_str().len()));
        let inputs = typed.iter().filter_map(|file| file.canonicalize().ok()).collect();
        let outputs = Self { inputs, typed, options };
        for (index, (name, path)) in outputs.files().enumerate() {
            outputs.check(name, path)?;
            if outputs.files().take(index).any(|(_, earlier)| is_same_output(earlier, path)) {
                return Err(Error::usage(format!("{}: named for two outputs", path.display())));
            }
        }
        Ok(outputs)
    }

    /// Each path that was given, with its option's name.
    pub fn files(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        self.options.iter().flat_map(|(name, _, paths)| paths.iter().map(|path| (*name, &**path)))
    }

    /// The form that `path` asks of an option, if the file can be written and is not an input.
    pub fn check(&self, option: &str, path: &Path) -> Result<Form> {
        let forms = self.options.iter().filter(|it| it.0 == option).flat_map(|it| it.1);
        let refuse = |why: &str| Error::usage(format!("{}: `${option}` {why}", path.display()));
        let Some(&form) = forms.clone().find(|form| form.fits(path)) else {
            let known: Vec<_> = forms.flat_map(|form| form.extensions()).copied().collect();
            return Err(refuse(&format!("writes only .{}", known.join(", ."))));
        };
        check_folder(path)?;
        if path.canonicalize().is_ok_and(|file| self.inputs.contains(&file)) {
            return Err(refuse("would overwrite an input; choose another name"));
        }
        gridspread_io::check_writable(path)?;
        Ok(form)
    }

    /// A message with each input called by its name alone.
    pub fn without_folders(&self, message: &str) -> String {
        let named = self.typed.iter().filter_map(|file| {
            // A folder is typed with or without a slash at its end.
            Some((file.components().as_path().to_str()?, file.file_name()?.to_str()?))
        });
        named.fold(message.into(), |message, (path, name)| message.replace(path, name))
    }

    /// A batch of changes that leaves every part of every input as it is.
    pub fn batch(&self) -> Batch {
        Batch::sparing(&self.inputs)
    }

    /// Refuses a raster whose format cannot keep the map's place.
    pub fn check_map(&self, map: &Map) -> Result<()> {
        let mut rasters =
            self.files().filter_map(|(_, path)| Some((RasterFormat::of(path)?, path)));
        Ok(rasters.try_for_each(|(format, path)| {
            format.check(&self.batch(), path, map.georef.as_ref())
        })?)
    }
}

/// The files that may be read with `path`: its sidecars and other parts, or the grids that it lists.
pub fn parts_of(path: &Path) -> Vec<PathBuf> {
    let grids =
        wind_grid_files(path).into_iter().flat_map(|grid| [grid.with_extension("prj"), grid]);
    gridspread_io::parts_of(path).into_iter().chain(grids.filter(|file| file.is_file())).collect()
}

/// Windows and macOS take `a.tif` and `A.tif` for one file.
fn is_same_output(one: &Path, other: &Path) -> bool {
    let lower = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    same_file(one, other) || ignores_case && same_file(&lower(one), &lower(other))
}

/// Refuses a path that is a folder, or that lies in none.
fn check_folder(path: &Path) -> Result<()> {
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
    Ok(())
}
