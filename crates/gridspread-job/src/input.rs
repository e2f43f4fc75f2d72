//! Where a job's data comes from.

use std::path::{Path, PathBuf};

use gridspread::Values;
use gridspread_io::{self as io, Crs, Georef, Notation};

use crate::map::Map;
use crate::{Error, Result};

/// A file, or what would be in one.
#[derive(Clone, Debug)]
pub enum Input<'a> {
    /// A file.
    Path(PathBuf),
    /// Standard input.
    Stdin,
    /// The contents of a text file, and what messages call it.
    Text(String, String),
    /// A raster in memory, which is never copied, and what messages call it.
    Values(Values<'a>, Option<Georef>, String),
}

/// `-` is standard input.
impl From<PathBuf> for Input<'_> {
    fn from(path: PathBuf) -> Self {
        if path == Path::new("-") { Self::Stdin } else { Self::Path(path) }
    }
}

/// How to read a raster.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The band, from 1. By default it is the first.
    pub band: Option<usize>,
    /// A CRS to use in place of the raster's own: `EPSG:N` or WKT.
    pub crs: Option<String>,
}

impl ReadOptions {
    /// The CRS that was asked for.
    pub fn parse_crs(&self) -> Result<Option<Crs>> {
        let crs = self.crs.as_deref().map(Crs::parse).transpose();
        crs.map_err(|why| Error::usage(format!("`--crs`: {why}")))
    }
}

/// A raster that has been read.
#[derive(Debug)]
pub struct Layer<'a> {
    pub values: Values<'a>,
    pub map: Map,
    /// How its cells were typed.
    pub notation: Notation,
    pub warnings: Vec<String>,
}

impl Layer<'_> {
    pub(crate) fn from_raster(name: String, raster: io::Raster) -> Self {
        let map = Map::new(name, raster.values.shape(), raster.georef);
        Self { values: raster.values, map, notation: raster.notation, warnings: raster.warnings }
    }
}

impl<'a> Input<'a> {
    /// The file, if it is one.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            _ => None,
        }
    }

    /// What messages call it.
    pub fn name(&self) -> String {
        match self {
            Self::Path(path) => path.display().to_string(),
            Self::Stdin => "standard input".into(),
            Self::Text(_, name) | Self::Values(.., name) => name.clone(),
        }
    }

    /// The same input, with any values borrowed.
    pub fn view(&self) -> Input<'_> {
        match self {
            Self::Values(values, georef, name) => {
                Input::Values(values.view(), georef.clone(), name.clone())
            }
            other => other.clone(),
        }
    }

    /// Opens it for a reader. Values in memory are not a file, and are refused.
    pub fn open(&self) -> Result<io::Input> {
        match self {
            Self::Path(path) => Ok(io::Input::open(path)?),
            Self::Stdin => Ok(io::Input::open(Path::new("-"))?),
            Self::Text(text, _) => {
                Ok(io::Input::from_bytes(self.name(), text.clone().into_bytes()))
            }
            Self::Values(.., name) => {
                Err(Error::usage(format!("{name}: expected a file or text, not an array")))
            }
        }
    }

    /// Reads it as text, in whatever encoding it has.
    pub fn text(&self) -> Result<io::Text> {
        Ok(self.open()?.text()?)
    }

    /// Reads it as a raster.
    pub fn load(self, options: &ReadOptions) -> Result<Layer<'a>> {
        let (name, crs) = (self.name(), options.parse_crs()?);
        let mut layer = match self {
            Self::Values(..) if options.band.is_some_and(|band| band != 1) => {
                return Err(Error::usage("`--band`: an array has only one band"));
            }
            Self::Values(values, georef, _) => {
                let map = Map::new(name, values.shape(), georef);
                Layer { values, map, notation: Notation::Binary, warnings: Vec::new() }
            }
            file => Layer::from_raster(name, io::read_raster(file.open()?, options.band)?),
        };
        if let Some(crs) = crs {
            layer.map.override_crs(crs)?;
        }
        Ok(layer)
    }
}

/// Refuses to read standard input twice, which would silently give nothing the second time.
pub fn check_stdin<'i, 'a: 'i>(inputs: impl IntoIterator<Item = &'i Input<'a>>) -> Result<()> {
    match inputs.into_iter().filter(|input| matches!(input, Input::Stdin)).count() {
        0 | 1 => Ok(()),
        _ => Err(Error::usage("only one input can be `-`, standard input")),
    }
}
