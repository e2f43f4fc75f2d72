//! Zip archives, which hold Shapefiles or the parts of a workbook.

use std::fmt::Display;
use std::io::{self, BufReader, Read};

use zip::ZipArchive;

use super::limits::MAX_BYTES;
use crate::{Error, File, Result};

pub(crate) struct Archive {
    name: String,
    zip: ZipArchive<BufReader<File>>,
    /// The path of each member.
    paths: Vec<String>,
}

impl Archive {
    pub(crate) fn is_one(file: &File) -> bool {
        file.head().starts_with(b"PK\x03\x04")
    }

    pub(crate) fn open(file: File) -> Result<Self> {
        let name = file.name().to_owned();
        let zip = ZipArchive::new(BufReader::new(file)).map_err(|why| damaged(&name, why))?;
        let paths = zip.file_names().map(|path| path.map(|path| path.replace('\\', "/")));
        let paths =
            paths.collect::<std::result::Result<_, _>>().map_err(|why| damaged(&name, why))?;
        Ok(Self { name, zip, paths })
    }

    pub(crate) fn paths(&self) -> &[String] {
        &self.paths
    }

    /// Unpacks one member.
    pub(crate) fn read(&mut self, index: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.unpack(index, MAX_BYTES, |member| member.read_to_end(&mut bytes).map(|n| n as u64))?;
        Ok(bytes)
    }

    /// The file again, once it is known that all its members are whole and within the limit.
    pub(crate) fn checked(mut self) -> Result<BufReader<File>> {
        let mut left = MAX_BYTES;
        for index in 0..self.paths.len() {
            left -= self.unpack(index, left, |member| io::copy(member, &mut io::sink()))?;
        }
        Ok(self.zip.into_inner())
    }

    /// Hands a member of at most `limit` bytes to `read`, which says how many it found.
    fn unpack(
        &mut self,
        index: usize,
        limit: u64,
        read: impl FnOnce(&mut dyn Read) -> io::Result<u64>,
    ) -> Result<u64> {
        let name = &self.name;
        let member = self.zip.by_index(index).map_err(|why| damaged(name, why))?;
        let size = member.size();
        if size > limit {
            let message = format!("unpacks to more than the limit of {} GiB", MAX_BYTES >> 30);
            return Err(Error::invalid(name, message));
        }
        match read(&mut member.take(size + 1)) {
            Ok(found) if found == size => Ok(size),
            Ok(_) => Err(damaged(name, "a member is not of the size that it claims")),
            Err(why) if why.kind() == io::ErrorKind::OutOfMemory => Err(Error::os(name, why)),
            Err(why) => Err(damaged(name, why)),
        }
    }
}

fn damaged(name: &str, why: impl Display) -> Error {
    Error::invalid(name, format!("this zip archive cannot be read, and may be cut short: {why}"))
}
