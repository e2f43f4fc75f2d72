//! The fields in a `.dbf`, which is a dBASE table with a row for each shape.

use std::io::{BufReader, Read};
use std::ops::Range;

use encoding_rs::Encoding;
use serde_json::Value;

use crate::vector::layer::number;
use crate::{Error, File, Result, Text, quoted, text};

/// The length of the header's fixed part, and of each field's description after it.
const BLOCK: usize = 32;

struct Field {
    name: String,
    kind: u8,
    /// Where a row has it.
    bytes: Range<usize>,
}

pub(super) struct Dbf {
    reader: BufReader<File>,
    encoding: Option<&'static Encoding>,
    fields: Vec<Field>,
    row: Vec<u8>,
    rows: u32,
    rows_read: u32,
}

impl Dbf {
    pub(super) fn open(file: File, cpg: Option<&Text>, warnings: &mut Vec<String>) -> Result<Self> {
        let (name, size) = (file.name().to_owned(), file.size());
        let cut_short =
            |why| Error::invalid(&name, format!("the file is cut short or damaged: {why}"));
        let top =
            *file.head().first_chunk::<BLOCK>().ok_or_else(|| cut_short("it has no header"))?;
        let rows = u32::from_le_bytes([top[4], top[5], top[6], top[7]]);
        let [header, width] = [8, 10].map(|at| u16::from_le_bytes([top[at], top[at + 1]]));
        if u64::from(header) + u64::from(rows) * u64::from(width) > size {
            return Err(cut_short("its header claims more rows than it holds"));
        }
        if usize::from(header) < BLOCK {
            return Err(cut_short("it has no header"));
        }
        let encoding =
            cpg.and_then(|cpg| named_encoding(cpg, warnings)).or(marked_encoding(top[29]));
        let (mut reader, mut header) =
            (BufReader::with_capacity(1 << 16, file), vec![0; header.into()]);
        reader.read_exact(&mut header).map_err(|why| Error::os(&name, why))?;
        // A row's first byte says whether it is deleted.
        let (mut fields, mut end) = (Vec::new(), 1);
        for block in header[BLOCK..].chunks_exact(BLOCK).take_while(|block| block[0] != b'\r') {
            let bytes = end..end + usize::from(block[16]);
            end = bytes.end;
            fields.push(Field { name: decode(&block[..11], encoding), kind: block[11], bytes });
        }
        if end > width.into() {
            return Err(cut_short("its fields are wider than its rows"));
        }
        Ok(Self { reader, encoding, fields, row: vec![0; width.into()], rows, rows_read: 0 })
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.fields.iter().map(|field| field.name.clone()).collect()
    }

    /// The values of the next row that are `needed`, or `None` if it is marked as deleted.
    pub(super) fn next(&mut self, needed: &[bool]) -> Result<Option<Vec<(usize, Value)>>> {
        if self.rows_read == self.rows {
            return Err(self.mismatch("more"));
        }
        self.rows_read += 1;
        let read = self.reader.read_exact(&mut self.row);
        read.map_err(|why| Error::os(self.reader.get_ref().name(), why))?;
        // A header with a wrong length would shift every field.
        if !matches!(self.row[0], b' ' | b'*' | 0) {
            let message =
                format!("the file is damaged: row {} is not where its header says", self.rows_read);
            return Err(Error::invalid(self.reader.get_ref().name(), message));
        }
        let fields = self.fields.iter().enumerate().filter(|&(index, _)| needed[index]);
        let values = fields.map(|(index, field)| (index, self.value(field)));
        Ok((self.row[0] != b'*').then(|| values.collect()))
    }

    /// Refuses rows that are left when the shapes have ended.
    pub(super) fn finish(&self) -> Result<()> {
        if self.rows_read == self.rows { Ok(()) } else { Err(self.mismatch("fewer")) }
    }

    fn mismatch(&self, more_or_fewer: &str) -> Error {
        let message = format!(
            "the .shp has {more_or_fewer} shapes than this has rows ({}), so they cannot be paired",
            self.rows
        );
        Error::invalid(self.reader.get_ref().name(), message)
    }

    fn value(&self, field: &Field) -> Value {
        let text = decode(&self.row[field.bytes.clone()], self.encoding);
        let is_all = |mark| text.bytes().all(|byte| byte == mark);
        match field.kind {
            _ if text.is_empty() => Value::Null,
            b'N' | b'F' if is_all(b'*') => Value::Null,
            b'N' | b'F' => (text.parse::<i64>().map(Value::from))
                .or_else(|_| text.replace(',', ".").parse().map(number))
                .unwrap_or(Value::String(text)),
            b'D' if is_all(b'0') => Value::Null,
            // As eight digits, a date would pass for a number.
            b'D' if text.len() == 8 && text.is_ascii() => {
                format!("{}-{}-{}", &text[..4], &text[4..6], &text[6..]).into()
            }
            _ => Value::String(text),
        }
    }
}

/// Text without the spaces or zeros that pad it.
fn decode(bytes: &[u8], encoding: Option<&'static Encoding>) -> String {
    let bytes = bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())].trim_ascii();
    match encoding {
        Some(encoding) => encoding.decode_without_bom_handling(bytes).0.into_owned(),
        None => text::decode(bytes.into()),
    }
}

/// The encoding in the `.cpg`: a name such as `UTF-8`, or a code page such as `ANSI 1252`.
fn named_encoding(cpg: &Text, warnings: &mut Vec<String>) -> Option<&'static Encoding> {
    let label = cpg.as_str().trim();
    let digits: String = label.matches(|c: char| c.is_ascii_digit()).collect();
    let encoding =
        Encoding::for_label(label.as_bytes()).or_else(|| match digits.strip_prefix("8859") {
            Some(part) => Encoding::for_label(format!("iso-8859-{part}").as_bytes()),
            None => codepage::to_encoding(digits.parse().ok()?),
        });
    let encoding = encoding.filter(|encoding| encoding.is_ascii_compatible());
    if encoding.is_none() && !label.is_empty() {
        let (name, label) = (cpg.name(), quoted(label));
        warnings
            .push(format!("{name}: the encoding {label} is not known, so accents may be wrong"));
    }
    encoding
}

/// The encoding that the header's language driver stands for. Western ones are often claimed for
/// UTF-8, and are left to be read as any text is.
fn marked_encoding(driver: u8) -> Option<&'static Encoding> {
    codepage::to_encoding(match driver {
        0x26 | 0x65 => 866,
        0x50 | 0x7c => 874,
        0x13 | 0x7b => 932,
        0x4d | 0x7a => 936,
        0x4e | 0x79 => 949,
        0x4f | 0x78 => 950,
        0xc8 => 1250,
        0xc9 => 1251,
        0xcb => 1253,
        0xca => 1254,
        0xcc => 1257,
        _ => return None,
    })
}
