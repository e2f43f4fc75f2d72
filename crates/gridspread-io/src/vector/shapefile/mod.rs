//! Shapefiles: shapes in a `.shp`, fields in a `.dbf` and the CRS in a `.prj`, perhaps in a zip.
//!
//! Both parsers stream, and decode only the fields that are needed, since a file may hold millions
//! of roads.

mod dbf;
mod shp;

use std::collections::BTreeMap;

use gridspread_geo::Frame;

use self::dbf::Dbf;
use self::shp::Shp;
use super::layer::{Layer, Record, Records, Visit};
use crate::file::archive::Archive;
use crate::file::selector::Selector;
use crate::{Error, File, Result, read_prj};

/// The extensions of the files that go with a `.shp`.
const PARTS: [&str; 4] = ["shx", "dbf", "prj", "cpg"];

/// Each of those files, if it is there.
type Parts = [Result<Option<File>>; PARTS.len()];

pub(super) fn is_one(file: &File) -> bool {
    file.head().starts_with(&[0, 0, 0x27, 0x0a])
}

pub(super) fn open(file: File) -> Result<Layer> {
    if file.name().to_ascii_lowercase().ends_with(".shx") {
        return Err(Error::invalid(file.name(), "this is a Shapefile's index: give its .shp"));
    }
    let parts = PARTS.map(|part| file.sibling(part));
    open_parts(file, parts)
}

fn open_parts(file: File, [shx, dbf, prj, cpg]: Parts) -> Result<Layer> {
    let (prj, cpg) = (prj?.map(File::text).transpose()?, cpg?.map(File::text).transpose()?);
    let (frame, mut warnings) = (prj.as_ref().and_then(read_prj).map(Frame::Crs), Vec::new());
    let dbf = dbf?.map(|dbf| Dbf::open(dbf, cpg.as_ref(), &mut warnings)).transpose()?;
    if dbf.is_none() {
        warnings.push(format!("{}: there is no .dbf beside it, so it has no fields", file.name()));
    }
    let fields = dbf.as_ref().map(Dbf::names).unwrap_or_default();
    let records = Box::new(Shapefile { shp: Shp::open(file, shx?)?, dbf });
    Ok(Layer { frame, fields, key: None, warnings, records })
}

/// Opens the Shapefile in a zip that `selector` names.
pub(super) fn open_zipped(mut archive: Archive, selector: &mut Selector) -> Result<Layer> {
    let paths = archive.paths().to_vec();
    let stems: Vec<_> = paths.iter().filter_map(|path| stem_of_shp(path)).collect();
    if stems.is_empty() {
        return Err(selector.error("this zip archive holds no Shapefile, and is not a workbook"));
    }
    let stem = stems[selector.layer(&layer_names(&stems))?];
    let mut unpack = |part: &str| {
        let wanted = format!("{stem}.{part}");
        let index = paths.iter().position(|path| path.eq_ignore_ascii_case(&wanted));
        let bytes = index.map(|index| archive.read(index)).transpose()?;
        Ok(bytes.map(|bytes| File::from_bytes(format!("{}/{wanted}", selector.file()), bytes)))
    };
    let shp: Result<_> = unpack("shp");
    open_parts(shp?.expect("the stem is that of a .shp"), PARTS.map(unpack))
}

/// macOS adds a namesake of each file, which holds only its attributes.
fn stem_of_shp(path: &str) -> Option<&str> {
    let (stem, extension) = path.rsplit_once('.')?;
    let is_added = path.split('/').any(|part| part == "__MACOSX" || part.starts_with("._"));
    (extension.eq_ignore_ascii_case("shp") && !is_added).then_some(stem)
}

/// Base names, unless two folders hold the same one.
fn layer_names(stems: &[&str]) -> Vec<String> {
    let bases = stems.iter().map(|stem| stem.rsplit('/').next().unwrap_or_default());
    let mut counts = BTreeMap::new();
    bases.clone().for_each(|base| *counts.entry(base).or_insert(0) += 1);
    bases
        .zip(stems)
        .map(|(base, &stem)| if counts[base] > 1 { stem } else { base }.into())
        .collect()
}

struct Shapefile {
    shp: Shp,
    dbf: Option<Dbf>,
}

impl Records for Shapefile {
    fn read(&mut self, needed: &[bool], visit: &mut Visit) -> Result<()> {
        let mut number = 0;
        while let Some(shape) = self.shp.next()? {
            number += 1;
            let values = self.dbf.as_mut().map_or(Ok(Some(Vec::new())), |dbf| dbf.next(needed))?;
            if let Some(values) = values {
                visit(Record { origin: ("feature", number), shape, values })?;
            }
        }
        self.dbf.as_ref().map_or(Ok(()), Dbf::finish)
    }
}
