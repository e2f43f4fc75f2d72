//! The files of the blast model: boards, and scenarios in JSON.

use std::collections::BTreeMap;
use std::fmt;

use gridspread::blast::{Flame, Square};
use gridspread::{Cell, Grid, Values};
use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, Unexpected, Visitor};

use crate::text_grid::read_board;
use crate::{Error, Text, quoted, read_text_grid};

const ALPHABET: &str = "EWBCI.#";
const CODES: &str = "0 (empty), 1 (wall), 2 (crate), 3 (bomb) or 4 (item)";

/// A board, and what a scenario lists beside it. Nothing has been checked against the board.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub board: Grid<Square>,
    pub symbols: Symbols,
    pub pieces: Pieces,
    pub warnings: Vec<String>,
}

/// What stands on a board besides its squares.
#[derive(Clone, Debug, Default)]
pub struct Pieces {
    pub bombs: Vec<ListedBomb>,
    pub flames: Vec<Flame>,
    pub blocked: Vec<Cell>,
}

/// A bomb that may leave its fuse and reach to the job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListedBomb {
    pub cell: Cell,
    pub fuse: Option<u32>,
    pub reach: Option<u32>,
}

/// How a board spells the squares that have two symbols.
#[derive(Clone, Copy, Debug, Default)]
pub struct Symbols {
    dots: bool,
    hashes: bool,
}

impl Symbols {
    /// The square as this board would spell it.
    pub fn spell(self, square: Square) -> char {
        match square {
            Square::Empty if self.dots => '.',
            Square::Wall if self.hashes => '#',
            _ => square.symbol(),
        }
    }
}

impl Scenario {
    /// A bare board, from a raster of codes. No-data is a wall.
    pub fn from_codes(name: &str, codes: &Values) -> Result<Self, Error> {
        let mut board = Grid::filled(codes.rows(), codes.cols(), Square::Empty);
        let mut values = vec![0.0; codes.cols()];
        for (row, squares) in board.as_mut_slice().chunks_exact_mut(codes.cols()).enumerate() {
            codes.read((row, 0), &mut values);
            for (col, (square, &code)) in squares.iter_mut().zip(&values).enumerate() {
                *square = decode(code, (row, col)).map_err(|why| Error::invalid(name, why))?;
            }
        }
        Ok(Self::bare(board, Symbols::default()))
    }

    fn bare(board: Grid<Square>, symbols: Symbols) -> Self {
        Self { board, symbols, pieces: Pieces::default(), warnings: Vec::new() }
    }
}

/// The square that a raster's value stands for, or what is wrong with the value at `cell`.
#[inline]
pub fn decode(code: f64, cell: Cell) -> Result<Square, String> {
    match Square::from_code(code as u8) {
        Some(square) if f64::from(code as u8) == code => Ok(square),
        _ if code.is_nan() => Ok(Square::Wall),
        _ => Err(format!("the cell {cell:?} holds {code}, but a board's codes are {CODES}")),
    }
}

/// Reads a board of symbols or of codes, in any notation, or a scenario in JSON.
pub fn read_scenario(text: &Text) -> Result<Scenario, Error> {
    let listed = if is_object(text.as_str()) { Some(text.json::<Listed>()?) } else { None };
    let mut scenario = read_symbols(text).or_else(|fault| read_codes(text, fault))?;
    if let Some(listed) = listed {
        scenario.warnings.extend(listed.unknown_keys().map(|key| {
            let known = "a scenario has board, bombs, flames and blocked";
            format!("{}: ignored the key {}; {known}", text.name(), quoted(key))
        }));
        scenario.pieces = listed.into_pieces();
    }
    Ok(scenario)
}

/// Whether a key follows the first brace, unlike in the puzzle's `{"EEW", "EBE"}`. Anything before
/// the brace is then reported as bad JSON, not as a ragged board.
fn is_object(text: &str) -> bool {
    let first = text.split_once('{').and_then(|(_, rest)| rest.split(',').next());
    first.is_some_and(|first| first.contains(':'))
}

fn read_symbols(text: &Text) -> Result<Scenario, Error> {
    let mut warnings = Vec::new();
    let letters = read_board(text, ALPHABET, &mut warnings)?;
    let only =
        |used, unused| letters.as_slice().contains(&used) && !letters.as_slice().contains(&unused);
    let symbols = Symbols { dots: only(b'.', b'E'), hashes: only(b'#', b'W') };
    let squares: [Square; 256] =
        std::array::from_fn(|byte| Square::from_symbol(char::from(byte as u8)).unwrap_or_default());
    let board = letters.map(|&letter| squares[usize::from(letter)]);
    Ok(Scenario { warnings, ..Scenario::bare(board, symbols) })
}

/// `fault` is why the text is no board of symbols. It stands unless the text is plainly numbers.
fn read_codes(text: &Text, fault: Error) -> Result<Scenario, Error> {
    let has = |test: fn(&u8) -> bool| text.as_str().as_bytes().iter().any(test);
    if !has(u8::is_ascii_digit) {
        return Err(fault);
    }
    match read_text_grid(text.clone()) {
        Ok(raster) => {
            let scenario = Scenario::from_codes(text.name(), &raster.values)?;
            Ok(Scenario { warnings: raster.warnings, ..scenario })
        }
        Err(_) if has(u8::is_ascii_alphabetic) => Err(fault),
        Err(other) => Err(other),
    }
}

#[derive(Deserialize)]
struct Listed {
    bombs: Option<Vec<BombEntry>>,
    flames: Option<Vec<FlameEntry>>,
    blocked: Option<Vec<CellEntry>>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a bomb with row, col, fuse and reach")]
struct BombEntry {
    row: Whole,
    col: Whole,
    #[serde(default)]
    fuse: Option<Whole>,
    #[serde(default)]
    reach: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a flame with row, col and ticks")]
struct FlameEntry {
    row: Whole,
    col: Whole,
    ticks: Whole,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a cell with row and col")]
struct CellEntry {
    row: Whole,
    col: Whole,
}

impl Listed {
    /// A file of cases may keep the answers beside each scenario.
    fn unknown_keys(&self) -> impl Iterator<Item = &str> {
        const QUIET: [&str; 5] = ["board", "grid", "first_hit", "flame_mask", "detonations"];
        let keys = self.others.keys().map(String::as_str);
        keys.filter(|key| !QUIET.iter().any(|quiet| key.eq_ignore_ascii_case(quiet)))
    }

    fn into_pieces(self) -> Pieces {
        let cell = |row: Whole, col: Whole| (row.0 as usize, col.0 as usize);
        let bombs = self.bombs.into_iter().flatten().map(|bomb| ListedBomb {
            cell: cell(bomb.row, bomb.col),
            fuse: bomb.fuse.map(|fuse| fuse.0),
            reach: bomb.reach.map(|reach| reach.0),
        });
        let flames = self.flames.into_iter().flatten();
        let blocked = self.blocked.into_iter().flatten();
        Pieces {
            bombs: bombs.collect(),
            flames: flames.map(|it| Flame::new(cell(it.row, it.col), it.ticks.0)).collect(),
            blocked: blocked.map(|it| cell(it.row, it.col)).collect(),
        }
    }
}

/// A whole number, which may be written `9.0` or `"9"`.
#[derive(Clone, Copy)]
struct Whole(u32);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(0))
    }
}

impl Visitor<'_> for Whole {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a whole number from 0 to {}", u32::MAX)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Self, E> {
        value.try_into().map(Self).map_err(|_| E::invalid_value(Unexpected::Unsigned(value), &self))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self, E> {
        value.try_into().map(Self).map_err(|_| E::invalid_value(Unexpected::Signed(value), &self))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        text.trim().parse().map(Self).map_err(|_| E::invalid_value(Unexpected::Str(text), &self))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self, E> {
        let whole = gridspread::Number::from_f64(value);
        whole.map(Self).ok_or_else(|| E::invalid_value(Unexpected::Float(value), &self))
    }
}

#[cfg(test)]
mod tests {
    use gridspread::blast::board;

    use super::*;

    fn read(content: &str) -> Result<Scenario, String> {
        read_scenario(&Text::new("b.json", content)).map_err(|error| error.to_string())
    }

    #[test]
    fn every_notation_gives_the_same_board() {
        let notations = [
            "EBC\nWEI",
            "\u{feff}.bc \r\n\r\n#.i\r\n",
            "E,B,C\nW,E,I",
            r#"{"EBC", "WEI"}"#,
            "[['E','B','C'],['W','E','I']]",
            r#"{"bombs": [], "board": ["EBC", "WEI"], "flames": null}"#,
            r#"{"board": [[0, 3, 2], [1, 0, 4]], "bombs": []}"#,
            "032\n104",
            "0.0e+00 3.0 2.0\nnan 0.0 4.0",
        ];
        for content in notations {
            assert_eq!(read(content).unwrap().board, board(["EBC", "WEI"]).unwrap(), "{content}");
        }
    }

    #[test]
    fn pieces_are_objects_or_lists() {
        let scenario = read(
            r#"{"board": ["EEE"], "bombs": [{"row": 0, "col": 1, "fuse": 9.0}, [0, 2, "1", 3]],
                "flames": [{"row": 0, "col": 0, "ticks": 2}], "blocked": [[0, 2]], "bomb": 1}"#,
        );
        let Scenario { pieces, warnings, .. } = scenario.unwrap();
        let bombs: Vec<_> = pieces.bombs.iter().map(|it| (it.cell, it.fuse, it.reach)).collect();
        assert_eq!(bombs, [((0, 1), Some(9), None), ((0, 2), Some(1), Some(3))]);
        assert_eq!((pieces.flames, pieces.blocked), (vec![Flame::new((0, 0), 2)], vec![(0, 2)]));
        assert!(matches!(&warnings[..], [only] if only.contains("ignored the key")));
    }

    #[test]
    fn faults_name_the_place_and_the_cause() {
        let bomb = |entry: &str| format!("{{\"board\": [\"EE\"],\n\"bombs\": [{entry}]}}");
        for (content, place, cause) in [
            ("EE\nE1".into(), "b.json:2:2:", "is not one of E W B C I . #"),
            (format!("// a game\n{}", bomb("")), "b.json:1:1:", "expected value"),
            ("00\n0".into(), "b.json:2:2:", "this row has 1 cell"),
            ("00\n07".into(), "b.json:", "the cell (1, 1) holds 7"),
            (bomb(r#"{"row": 0, "col": -1}"#), "b.json:2:", "expected a whole number"),
            (bomb(r#"{"row": 0, "col": 0, "fuse": 1.5}"#), "b.json:2:", "expected a whole number"),
            (bomb(r#"{"row": 0, "col": 0, "range": 2}"#), "b.json:2:", "unknown field `range`"),
            (bomb(r#"{"row": 0}"#), "b.json:2:", "missing field `col`"),
        ] {
            let message = read(&content).unwrap_err();
            assert!(message.starts_with(place) && message.contains(cause), "{message}");
        }
    }
}
