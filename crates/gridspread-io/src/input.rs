//! A file or standard input, and the format that its first bytes show.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use crate::limits::MAX_BYTES;
use crate::{Error, Result, Text, text};

/// How much of a file is looked at to tell its format.
const HEAD_BYTES: usize = 4096;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// TIFF or BigTIFF, with or without georeference.
    Tiff,
    /// A PNG picture.
    Png,
    /// A NumPy array.
    Npy,
    /// An ESRI ASCII grid.
    EsriAscii,
    /// GeoJSON.
    GeoJson,
    /// Anything else: a text grid, a table or other JSON.
    Text,
}

impl Format {
    /// Whether the format holds nothing but rasters.
    pub fn is_raster(self) -> bool {
        !matches!(self, Self::GeoJson | Self::Text)
    }

    fn of(head: &[u8]) -> Self {
        match head {
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Self::Tiff,
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Self::Npy,
            _ => Self::of_text(
                &Text::new("", text::decode(head.to_vec())).as_str().to_ascii_lowercase(),
            ),
        }
    }

    fn of_text(head: &str) -> Self {
        const GEOJSON_KEYS: [&str; 5] = [
            "\"features\"",
            "\"featurecollection\"",
            "\"geometry\"",
            "\"geometries\"",
            "\"coordinates\"",
        ];
        let opens_a_line = |word| {
            head.lines().any(|line| line.trim_start().trim_start_matches('"').starts_with(word))
        };
        if head.trim_start().starts_with('{') && GEOJSON_KEYS.iter().any(|key| head.contains(key)) {
            Self::GeoJson
        } else if opens_a_line("ncols") || opens_a_line("nrows") {
            Self::EsriAscii
        } else {
            Self::Text
        }
    }
}

#[derive(Debug)]
pub(crate) enum Source {
    File(File),
    Memory(Cursor<Vec<u8>>),
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read(buffer),
            Self::Memory(bytes) => bytes.read(buffer),
        }
    }
}

/// Something to read, opened.
#[derive(Debug)]
pub struct Input {
    name: String,
    path: Option<PathBuf>,
    head: Vec<u8>,
    pub(crate) size: u64,
    pub(crate) source: Source,
}

impl Input {
    /// Opens a file, or reads all of standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::from_stream("standard input", io::stdin().lock());
        }
        let name = path.display().to_string();
        let os = |error| Error::os(&name, error);
        let mut file = File::open(path).map_err(os)?;
        let metadata = file.metadata().map_err(os)?;
        if !metadata.is_file() {
            return Self::from_stream(&name, file);
        }
        let mut head = Vec::new();
        (&mut file).take(HEAD_BYTES as u64).read_to_end(&mut head).map_err(os)?;
        file.rewind().map_err(os)?;
        let source = Source::File(file);
        Ok(Self { name, path: Some(path.into()), head, size: metadata.len(), source })
    }

    /// Takes the content of a file that messages will call `name`.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self {
            name: name.into(),
            path: None,
            head: bytes[..bytes.len().min(HEAD_BYTES)].to_vec(),
            size: bytes.len() as u64,
            source: Source::Memory(Cursor::new(bytes)),
        }
    }

    fn from_stream(name: &str, stream: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        stream.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|e| Error::os(name, e))?;
        let input = Self::from_bytes(name, bytes);
        input.check_size()?;
        Ok(input)
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its path, if it is a regular file.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Its first few thousand bytes.
    pub(crate) fn head(&self) -> &[u8] {
        &self.head
    }

    /// What it holds, judged by its content.
    pub fn format(&self) -> Format {
        Format::of(&self.head)
    }

    /// The file beside it with the same stem and this extension, in either case.
    pub(crate) fn sidecar(&self, extension: &str) -> Option<PathBuf> {
        let path = self.path()?;
        [extension.to_owned(), extension.to_uppercase()]
            .into_iter()
            .map(|extension| path.with_extension(extension))
            .find(|sidecar| sidecar.is_file())
    }

    /// All of its content.
    pub fn bytes(self) -> Result<Vec<u8>> {
        self.check_size()?;
        match self.source {
            Source::Memory(bytes) => Ok(bytes.into_inner()),
            Source::File(mut file) => {
                let mut bytes = Vec::new();
                file.read_to_end(&mut bytes).map_err(|error| Error::os(&self.name, error))?;
                Ok(bytes)
            }
        }
    }

    /// All of its content, decoded.
    pub fn text(self) -> Result<Text> {
        if let Some(message) = self.why_not_text() {
            return Err(Error::invalid(&self.name, message));
        }
        let name = self.name.clone();
        Ok(Text::new(name, text::decode(self.bytes()?)))
    }

    fn why_not_text(&self) -> Option<&'static str> {
        match self.head[..] {
            [b'P', b'K', 3, 4, ..] => {
                Some("this is a zip archive or a workbook: unpack it, or save the sheet as CSV")
            }
            [0x1f, 0x8b, ..] => Some("this file is compressed with gzip: unpack it first"),
            [0, 0, 0x27, 0x0a, ..] => {
                Some("this is a shapefile: convert it with `ogr2ogr out.geojson in.shp`")
            }
            _ if !text::decode(self.head.clone()).contains('\0') => None,
            _ if self.format().is_raster() => Some("this is a raster, where text is needed"),
            _ => Some("this is not text, nor a GeoTIFF, PNG or .npy raster"),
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
