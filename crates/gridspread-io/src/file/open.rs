//! An opened file, from the disk, standard input or memory.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use super::limits::MAX_BYTES;
use super::{Entry, Format, foreign};
use crate::{Error, Result, Text, text};

/// How much of a file is looked at to tell its format.
const HEAD_BYTES: usize = 4096;

#[derive(Debug)]
enum Source {
    Disk(fs::File),
    Memory(Cursor<Vec<u8>>),
    Folder,
}

/// Something to read, opened: a file with the sidecars around it, or a folder.
#[derive(Debug)]
pub struct File {
    name: String,
    /// Where it is, unless it came through a pipe or as bare bytes.
    entry: Option<Entry>,
    head: Vec<u8>,
    format: Format,
    size: u64,
    source: Source,
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.source {
            Source::Disk(file) => file.read(buffer),
            Source::Memory(bytes) => bytes.read(buffer),
            Source::Folder => Err(not_a_file()),
        }
    }
}

impl Seek for File {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        match &mut self.source {
            Source::Disk(file) => file.seek(to),
            Source::Memory(bytes) => bytes.seek(to),
            Source::Folder => Err(not_a_file()),
        }
    }
}

fn not_a_file() -> io::Error {
    io::Error::new(io::ErrorKind::IsADirectory, "is a folder, not a file")
}

impl File {
    /// Opens a file or a folder, or reads all of standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::from_stream("standard input", io::stdin().lock());
        }
        Self::at(Entry::on_disk(path))
    }

    /// Opens the file or folder `name` among `files`, which stand in for the disk.
    ///
    /// Their keys are paths, such as `dem.asc` and `dem.prj`, or `valley/fuel.tif`.
    pub fn from_files(name: &str, files: BTreeMap<String, Arc<[u8]>>) -> Result<Self> {
        Self::at(Entry::in_memory(name, files))
    }

    /// Takes the content of a file that messages will call `name`. It has no sidecars.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        let head = bytes[..bytes.len().min(HEAD_BYTES)].to_vec();
        Self::new(name.into(), head, bytes.len() as u64, Source::Memory(Cursor::new(bytes)))
    }

    fn new(name: String, head: Vec<u8>, size: u64, source: Source) -> Self {
        Self { name, entry: None, format: Format::of(&head), head, size, source }
    }

    pub(crate) fn at(entry: Entry) -> Result<Self> {
        let name = entry.name();
        let os = |error| Error::os(&name, error);
        let file = if entry.is_folder() {
            Self::new(entry.name(), Vec::new(), 0, Source::Folder)
        } else if let Some(bytes) = entry.held() {
            Self::from_bytes(&name, bytes.map_err(os)?.to_vec())
        } else {
            let file = fs::File::open(entry.path()).map_err(os)?;
            if !entry.is_file() {
                return Self::from_stream(&name, file);
            }
            Self::from_disk(&name, file).map_err(os)?
        };
        Ok(Self { entry: Some(entry), ..file })
    }

    fn from_disk(name: &str, mut file: fs::File) -> io::Result<Self> {
        let mut head = Vec::new();
        (&mut file).take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        file.rewind()?;
        Ok(Self::new(name.into(), head, file.metadata()?.len(), Source::Disk(file)))
    }

    fn from_stream(name: &str, stream: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        stream.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|e| Error::os(name, e))?;
        let file = Self::from_bytes(name, bytes);
        file.check_size()?;
        Ok(file)
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its path, if it is a regular file on disk.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.entry.as_ref().filter(|_| matches!(self.source, Source::Disk(_))).map(Entry::path)
    }

    /// Where it is, unless it came through a pipe or as bare bytes.
    pub(crate) fn entry(&self) -> Option<&Entry> {
        self.entry.as_ref()
    }

    /// Where it is, if it is a folder.
    pub(crate) fn folder(&self) -> Option<&Entry> {
        self.entry.as_ref().filter(|_| matches!(self.source, Source::Folder))
    }

    /// Its length in bytes.
    pub(crate) fn size(&self) -> u64 {
        self.size
    }

    /// Its first few thousand bytes.
    pub(crate) fn head(&self) -> &[u8] {
        &self.head
    }

    /// What it holds, judged by its content.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The text of its first [`sibling`](Self::sibling) with one of these extensions.
    pub(crate) fn sidecar(&self, extensions: &[&str]) -> Result<Option<Text>> {
        let found = extensions.iter().find_map(|extension| self.sibling(extension).transpose());
        found.map(|file| file?.text()).transpose()
    }

    /// The file beside it that has this extension after its whole name.
    pub(crate) fn added_sidecar(&self, extension: &str) -> Option<Entry> {
        let entry = self.entry()?;
        Some(entry.at(entry.path().with_added_extension(extension))).filter(Entry::is_file)
    }

    /// The file beside it that has this extension in place of its own, in either case.
    pub(crate) fn sibling(&self, extension: &str) -> Result<Option<Self>> {
        let Some(entry) = &self.entry else { return Ok(None) };
        let cases = [extension.to_owned(), extension.to_uppercase()];
        let beside = cases.map(|extension| entry.at(entry.path().with_extension(extension)));
        beside.into_iter().find(Entry::is_file).map(Self::at).transpose()
    }

    /// All of its content.
    pub fn bytes(self) -> Result<Vec<u8>> {
        self.check_size()?;
        match self.source {
            Source::Memory(bytes) => Ok(bytes.into_inner()),
            Source::Folder => Err(Error::os(&self.name, not_a_file())),
            Source::Disk(mut file) => {
                let mut bytes = Vec::new();
                file.read_to_end(&mut bytes).map_err(|error| Error::os(&self.name, error))?;
                Ok(bytes)
            }
        }
    }

    /// All of its content, decoded.
    pub fn text(self) -> Result<Text> {
        if let Some(what) = self.foreign_format() {
            return Err(Error::invalid(&self.name, foreign::refusal(&self.name, what)));
        }
        if let Some(message) = self.why_not_text() {
            return Err(Error::invalid(&self.name, message));
        }
        let name = self.name.clone();
        Ok(Text::new(name, text::decode(self.bytes()?)))
    }

    /// What it is, if it is a raster in a format that is not read.
    pub(crate) fn foreign_format(&self) -> Option<&'static str> {
        let Some(folder) = self.folder() else {
            return foreign::format(&self.name, &self.head).filter(|_| self.format == Format::Text);
        };
        let has = |name| folder.at(folder.path().join(name)).is_file();
        foreign::FOLDERS.iter().find(|(name, _)| has(name)).map(|it| it.1)
    }

    fn why_not_text(&self) -> Option<&'static str> {
        match self.head[..] {
            [b'P', b'K', 3, 4, ..] => {
                Some("this is a zip archive or a workbook: unpack it, or save the sheet as CSV")
            }
            [0x1f, 0x8b, ..] => Some("this file is compressed with gzip: unpack it first"),
            [0, 0, 0x27, 0x0a, ..] => {
                Some("this is a Shapefile, where a grid or a table is needed")
            }
            [20 | 21, 0, 0, 0, 20 | 21, 0, 0, 0, ..] => Some(
                "this is a FARSITE landscape, which is read only as a wildfire's input; `gdal_translate -b 1 FILE out.tif` takes out its elevations",
            ),
            _ if !text::decode(self.head.clone()).contains('\0') => None,
            _ if self.format().is_raster() => Some("this is a raster, where text is needed"),
            _ => Some(
                "this is not text, nor a GeoTIFF, PNG or .npy raster; `gdal_translate FILE out.tif` converts other rasters",
            ),
        }
    }

    fn check_size(&self) -> Result<()> {
        if self.size <= MAX_BYTES {
            return Ok(());
        }
        let limit = MAX_BYTES >> 30;
        Err(Error::invalid(&self.name, format!("text and piped input are limited to {limit} GiB")))
    }
}
