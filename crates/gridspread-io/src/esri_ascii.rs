//! ESRI ASCII grids: a few lines of keys and values, then the cells.

use std::cell::LazyCell;
use std::io::Write;
use std::path::Path;

use gridspread::Values;

use crate::error::quoted;
use crate::fields::Separator;
use crate::limits::{check_claim, check_shape};
use crate::narrow::Narrow;
use crate::number::{Habits, is_missing, read_number};
use crate::rows::Rows;
use crate::{Crs, Georef, Input, Raster, Result, Text, Transform, parse_number, write_atomic};

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

struct Header<'a> {
    text: &'a Text,
    /// The value of each of [`KEYS`].
    values: [Option<&'a str>; KEYS.len()],
    /// The rest of the file.
    body: &'a str,
}

impl<'a> Header<'a> {
    fn read(text: &'a Text) -> Result<Self> {
        let mut header = Self { text, values: [None; KEYS.len()], body: "" };
        for (_, line) in text.lines() {
            let mut words = line.split_whitespace();
            let Some(key) = words.next() else { continue };
            if let Some(index) = KEYS.iter().position(|known| key.eq_ignore_ascii_case(known)) {
                match (words.next(), words.next(), header.values[index]) {
                    (Some(value), None, None) => header.values[index] = Some(value),
                    _ => {
                        return Err(
                            text.error_at(key, format!("{key} must be given once, with one value"))
                        );
                    }
                }
            } else if header.values.iter().any(Option::is_some) {
                header.body = &text.as_str()[text.range_of(line).start..];
                break;
            }
        }
        Ok(header)
    }

    fn value(&self, key: &str) -> Option<&'a str> {
        self.values[KEYS.iter().position(|known| *known == key)?]
    }

    fn number(&self, key: &str) -> Result<Option<f64>> {
        let number = |value| {
            parse_number(value).ok_or_else(|| {
                self.text.error_at(value, format!("{key} must be a number, not {}", quoted(value)))
            })
        };
        self.value(key).map(number).transpose()
    }

    /// The value of `key`, or failing that of `other`, and whether it was the other.
    fn either(&self, key: &str, other: &str) -> Result<(f64, bool)> {
        let own = self.number(key)?.map(|value| (value, false));
        let found = own.or(self.number(other)?.map(|value| (value, true)));
        found.ok_or_else(|| self.text.error(format!("the header has no {key}")))
    }

    fn count(&self, key: &str) -> Result<usize> {
        let value =
            self.value(key).ok_or_else(|| self.text.error(format!("the header has no {key}")))?;
        let whole = parse_number(value).filter(|count| *count >= 0.0 && count.fract() == 0.0);
        let message = || format!("{key} must be a whole number, not {}", quoted(value));
        Ok(whole.ok_or_else(|| self.text.error_at(value, message()))? as usize)
    }

    fn transform(&self, rows: usize) -> Result<Transform> {
        let (width, height) = (self.either("cellsize", "dx")?.0, self.either("cellsize", "dy")?.0);
        let edge = |(value, centred), size: f64| if centred { value - size / 2.0 } else { value };
        let left = edge(self.either("xllcorner", "xllcenter")?, width);
        let bottom = edge(self.either("yllcorner", "yllcenter")?, height);
        Transform::north_up(left, bottom + rows as f64 * height, width, height)
            .filter(Transform::is_north_up)
            .ok_or_else(|| self.text.error("the corner must be finite and the cell size positive"))
    }

    /// Whether a value is the no-data value. That of a float32 raster is often rounded differently
    /// in the header and in the cells.
    fn nodata_test(&self) -> Result<impl Fn(f64) -> bool> {
        let named = self.value("nodata_value").is_some_and(is_missing);
        let nodata = if named { None } else { self.number("nodata_value")? }.unwrap_or(f64::NAN);
        let slack =
            if nodata.is_finite() && nodata.abs() > 1e30 { nodata.abs() * 1e-5 } else { 0.0 };
        Ok(move |value: f64| value == nodata || (value - nodata).abs() <= slack)
    }

    /// The cells. The format lets a row wrap over lines, so only their number is checked.
    fn cells(&self, (rows, cols): (usize, usize)) -> Result<Values<'static>> {
        let (text, is_nodata) = (self.text, self.nodata_test()?);
        let count = check_shape(text.name(), rows, cols)?;
        check_claim(text.name(), (rows, cols), 2 * count as u64 - 1, self.body.len() as u64)?;
        let habits = LazyCell::new(|| Habits::of(self.body.split_whitespace()));
        let (mut cells, mut words) =
            (Narrow::new(text.name(), (rows, cols))?, self.body.split_whitespace());
        for found in 0..count {
            let word = words.next().ok_or_else(|| {
                text.error(format!(
                    "the header claims {rows} rows of {cols}, but the file ends after {found} cells"
                ))
            })?;
            let value = match read_number(word, Separator::Spaces, || (*habits, *habits)) {
                Ok(value) if !is_nodata(value) => value,
                Err(message) if !is_missing(word) => return Err(text.error_at(word, message)),
                _ => f64::NAN,
            };
            cells.push(value)?;
        }
        match words.next() {
            Some(extra) => Err(text.error_at(
                extra,
                format!("there are more cells than the header's {rows} rows of {cols}"),
            )),
            None => cells.finish(),
        }
    }
}

pub(crate) fn read(input: Input) -> Result<Raster> {
    let crs = Crs::beside(&input)?;
    let text = input.text()?;
    let header = Header::read(&text)?;
    let shape = (header.count("nrows")?, header.count("ncols")?);
    let georef = Georef { transform: header.transform(shape.0)?, crs };
    Ok(Raster::placed(text.name(), header.cells(shape)?, Some(georef)))
}

pub(crate) fn write(path: &Path, raster: &Rows) -> Result<()> {
    let (rows, cols) = raster.shape;
    let transform = raster.georef.map(|georef| georef.transform);
    let (left, bottom) =
        transform.map_or((0.0, 0.0), |transform| transform.to_map(rows as f64, 0.0));
    let (width, height) = transform.map_or((1.0, 1.0), |transform| transform.cell_size());
    // GDAL and QGIS read `dx` and `dy`; ArcGIS needs square cells.
    let size = match (width / height - 1.0).abs() < 1e-9 {
        true => format!("cellsize {height}"),
        false => format!("dx {width}\ndy {height}"),
    };
    // GDAL takes the cells for integers unless it sees a decimal point.
    let nodata =
        format!("{:.*}", usize::from(raster.cell_type.is_float()), raster.cell_type.nodata());
    write_atomic(path, |output| {
        writeln!(output, "ncols {cols}\nnrows {rows}\nxllcorner {left}\nyllcorner {bottom}")?;
        writeln!(output, "{size}\nNODATA_value {nodata}")?;
        raster.write_lines(output, b' ', &nodata)
    })?;
    match raster.georef.and_then(|georef| georef.crs.as_ref()?.wkt()) {
        Some(wkt) => write_atomic(&path.with_extension("prj"), |output| writeln!(output, "{wkt}")),
        None => Ok(()),
    }
}
