//! Where a job's data comes from.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use gridspread::Values;
use gridspread::threads::lock;
use gridspread_geo::Map;
use gridspread_io::{File, Text, parts_of, quoted, read_table_text};
use serde::{Deserialize, Deserializer, de};

use crate::error::{Error, Result};

/// A file, or what would be in one.
#[derive(Clone, Debug)]
pub enum Input {
    Path(PathBuf),
    Stdin,
    /// The contents of a file, and what messages call it.
    Bytes {
        name: String,
        bytes: Arc<[u8]>,
    },
    /// A file with its sidecars, or a folder, that has come from another machine.
    Packed {
        name: String,
        files: BTreeMap<String, Arc<[u8]>>,
    },
    /// A part of a file: its `LAYER`, its `FIELD`, or `LAYER:FIELD`.
    Selected {
        file: Box<Input>,
        selector: String,
    },
    /// A raster in memory. It has no bands if its cells will come a chunk at a time.
    Array {
        map: Box<Map>,
        bands: Vec<Values<'static>>,
    },
    /// A file that is read once, however many jobs use it.
    Kept(Arc<Kept>),
}

#[derive(Debug)]
pub struct Kept {
    file: Input,
    /// What has been made of it, by the purpose that [`Input::keep`] was given.
    readings: Mutex<BTreeMap<String, Arc<dyn Any + Send + Sync>>>,
}

/// `-` is standard input.
impl From<OsString> for Input {
    fn from(word: OsString) -> Self {
        FINDER.with_borrow(|find| find.as_ref().map_or_else(|| Self::named(&word), |it| it(&word)))
    }
}

/// Splits `FILE:SELECTOR` after the longest part that names a file.
pub fn split_selector(whole: &OsStr) -> (&OsStr, &str) {
    let text = whole.to_str().filter(|_| !Path::new(whole).exists()).unwrap_or_default();
    let mut cuts = text.rmatch_indices(':').map(|(colon, _)| (&text[..colon], &text[colon + 1..]));
    let found = cuts.find(|(file, _)| Path::new(file).is_file());
    found.map_or((whole, ""), |(file, selector)| (file.as_ref(), selector))
}

impl Input {
    fn named(word: &OsStr) -> Self {
        let (file, selector) = split_selector(word);
        if word == "-" { Self::Stdin } else { Self::Path(file.into()).select(selector) }
    }

    /// What `word` names on a command line, to be read only once.
    pub(crate) fn kept(word: &OsStr) -> Self {
        Self::Kept(Arc::new(Kept { file: Self::named(word), readings: Mutex::default() }))
    }

    /// What `read` makes of it. A kept file remembers that under `purpose`, which must tell this
    /// reading from every other.
    pub(crate) fn keep<T: Clone + Send + Sync + 'static>(
        &self,
        purpose: impl ToString,
        read: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let Self::Kept(kept) = self else { return read(self) };
        let known = lock(&kept.readings).get(&purpose.to_string()).cloned();
        if let Some(reading) = known {
            return Ok(reading.downcast_ref::<T>().expect("a purpose has one type").clone());
        }
        let reading = read(&kept.file)?;
        lock(&kept.readings).insert(purpose.to_string(), Arc::new(reading.clone()));
        Ok(reading)
    }

    /// The same, with a file and its sidecars copied into memory.
    fn in_memory(&self) -> Result<Self> {
        let Some(path) = self.path().filter(|path| !path.is_dir()) else { return Ok(self.clone()) };
        let read = |part: PathBuf| match std::fs::read(&part) {
            Ok(bytes) => Ok((part.display().to_string(), bytes.into())),
            Err(cause) => Err(Error::os(&part, &cause)),
        };
        let files = parts_of(path).into_iter().chain([path.into()]).map(read);
        let packed = Self::Packed { name: self.name(), files: files.collect::<Result<_>>()? };
        Ok(packed.select(self.parts().1))
    }

    /// The part of it that `selector` names, or all of it if that is empty.
    pub fn select(self, selector: &str) -> Self {
        match selector {
            "" => self,
            _ => Self::Selected { file: Box::new(self), selector: selector.into() },
        }
    }

    fn parts(&self) -> (&Self, &str) {
        match self {
            Self::Selected { file, selector } => (file, selector),
            whole => (whole, ""),
        }
    }

    /// The file, if it is one.
    pub fn path(&self) -> Option<&Path> {
        match self.parts().0 {
            Self::Path(path) => Some(path),
            Self::Kept(kept) => kept.file.path(),
            _ => None,
        }
    }

    /// What messages call it.
    pub fn name(&self) -> String {
        match self {
            Self::Path(path) => path.display().to_string(),
            Self::Stdin => "standard input".into(),
            Self::Bytes { name, .. } | Self::Packed { name, .. } => name.clone(),
            Self::Selected { file, .. } => file.name(),
            Self::Array { map, .. } => map.name.clone(),
            Self::Kept(kept) => kept.file.name(),
        }
    }

    /// Where an array lies.
    pub(crate) fn map(&self) -> Result<Map> {
        match self {
            Self::Array { map, .. } => Ok((**map).clone()),
            _ => Err(Error::usage(format!("{}: expected an array, not a file", self.name()))),
        }
    }

    /// Opens it for a reader. An array is not a file, and is refused.
    pub(crate) fn open(&self) -> Result<File> {
        match self {
            Self::Path(path) => Ok(File::open(path)?),
            Self::Stdin => Ok(File::open(Path::new("-"))?),
            Self::Bytes { name, bytes } => Ok(File::from_bytes(name.clone(), bytes.to_vec())),
            Self::Packed { name, files } => Ok(File::from_files(name, files.clone())?),
            Self::Selected { file, selector } => Err(Error::input(format!(
                "{}: {} names a layer or a field, which has no use here",
                file.name(),
                quoted(selector)
            ))),
            Self::Array { map, .. } => {
                Err(Error::usage(format!("{}: expected a file or text, not an array", map.name)))
            }
            Self::Kept(_) => self.keep("bytes", Self::in_memory)?.open(),
        }
    }

    /// Opens it for a reader that takes a selector, and gives that too.
    pub(crate) fn open_selected(&self) -> Result<(File, &str)> {
        if let Self::Kept(kept) = self {
            let copy = self.keep("bytes", Self::in_memory)?;
            return Ok((copy.parts().0.open()?, kept.file.parts().1));
        }
        let (file, selector) = self.parts();
        Ok((file.open()?, selector))
    }

    /// Reads it as text, in whatever encoding it has. A workbook's sheet becomes CSV.
    pub(crate) fn text(&self) -> Result<Text> {
        let (file, selector) = self.open_selected()?;
        Ok(read_table_text(file, selector)?)
    }

    /// Runs `deserialise`, within which `{"held": n}` stands for `held[n]`.
    ///
    /// That is the only way in which keywords give an input: arrays cannot pass through serde.
    pub fn holding<T>(held: Vec<Input>, deserialise: impl FnOnce() -> T) -> T {
        let outer = HELD.replace(held);
        let value = deserialise();
        HELD.set(outer);
        value
    }

    /// Runs `parse`, within which `find` gives the input that a word of a command line names.
    pub(crate) fn finding<T>(
        find: impl Fn(&OsStr) -> Self + 'static,
        parse: impl FnOnce() -> T,
    ) -> T {
        let outer = FINDER.replace(Some(Box::new(find)));
        let value = parse();
        FINDER.set(outer);
        value
    }
}

/// An input that can only be one band in memory.
#[derive(Clone, Debug)]
pub struct Array(pub Values<'static>);

impl<'de> Deserialize<'de> for Array {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Input::deserialize(deserializer)? {
            Input::Array { mut bands, .. } if bands.len() == 1 => Ok(Self(bands.remove(0))),
            _ => Err(de::Error::custom("expected an array")),
        }
    }
}

type Finder = Box<dyn Fn(&OsStr) -> Input>;

thread_local! {
    static FINDER: RefCell<Option<Finder>> = const { RefCell::new(None) };
    static HELD: RefCell<Vec<Input>> = const { RefCell::new(Vec::new()) };
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(expecting = "a file, a table or an array")]
        struct Handle {
            held: usize,
        }
        let Handle { held } = Handle::deserialize(deserializer)?;
        let input = HELD.with_borrow(|inputs| inputs.get(held).cloned());
        input.ok_or_else(|| de::Error::custom("there is no such input"))
    }
}
