//! One input of a puzzle in its judge's format, with the right answer.

use std::fmt;

use clap::builder::TypedValueParser;
use gridspread::blast::{Method, Square};
use gridspread::culture::{Culture, CultureTimeline};
use gridspread::fire::{Fire, get_state};
use gridspread::{Grid, Timeline};
use gridspread_io::paste::Puzzle;

use crate::options::{Choices, Word, choose, names};
use crate::words::count;

const PUZZLES: Choices<Puzzle> =
    &[("fire", Puzzle::Fire), ("blast", Puzzle::Blast), ("culture", Puzzle::Culture)];
/// A blast's cells, from the simplest.
pub(super) const SQUARES: [Square; 3] = [Square::Empty, Square::Wall, Square::Bomb];
/// A wider culture is not drawn.
const MAX_SHOWN_SIDE: u64 = 60;
const VALID: &str = "a case is within its puzzle's rules";

impl Word for Puzzle {
    fn parse(text: &str) -> Result<Self, String> {
        choose(PUZZLES, text)
    }
}

pub(super) fn puzzle_parser() -> impl TypedValueParser<Value = Puzzle> {
    names(PUZZLES).try_map(|name| Puzzle::parse(&name))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Case {
    /// Burn times, indices into [`SQUARES`], or vitalities.
    pub cells: Grid<u8>,
    /// The minute or the hour. A blast has none, and keeps 0.
    pub time: u64,
}

/// What one run of a program reads. Only a culture's input has more than one case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Trial {
    pub puzzle: Puzzle,
    pub cases: Vec<Case>,
}

impl Case {
    fn rows(&self, puzzle: Puzzle) -> Vec<String> {
        let row = |cells: &[u8]| match puzzle {
            Puzzle::Fire => cells.iter().map(|&cell| char::from(b'0' + cell)).collect(),
            Puzzle::Blast => {
                cells.iter().map(|&cell| SQUARES[usize::from(cell)].symbol()).collect()
            }
            Puzzle::Culture => cells.iter().map(u8::to_string).collect::<Vec<_>>().join(" "),
        };
        self.cells.iter_rows().map(row).collect()
    }

    fn board(&self) -> Grid<Square> {
        self.cells.map(|&cell| SQUARES[usize::from(cell)])
    }

    fn grown(&self) -> CultureTimeline {
        Culture::new(&self.cells).until(self.time).solve().expect(VALID)
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.puzzle == Puzzle::Culture {
            writeln!(f, "{}", self.cases.len())?;
        }
        for case @ Case { cells, time } in &self.cases {
            match self.puzzle {
                Puzzle::Fire => writeln!(f, "{} {time}", cells.rows()),
                Puzzle::Blast => writeln!(f, "{}", cells.rows()),
                Puzzle::Culture => writeln!(f, "{} {} {time}", cells.rows(), cells.cols()),
            }?;
            case.rows(self.puzzle).iter().try_for_each(|row| writeln!(f, "{row}"))?;
        }
        Ok(())
    }
}

impl Trial {
    pub fn cells(&self) -> usize {
        self.cases.iter().map(|case| case.cells.as_slice().len()).sum()
    }

    /// The lines that a right program prints.
    pub fn answer(&self) -> Vec<String> {
        let first = &self.cases[0];
        let alive = |(case, number): (&Case, usize)| {
            format!("#{number} {}", case.grown().census(case.time).expect(VALID).alive())
        };
        match self.puzzle {
            Puzzle::Fire => get_state(&first.rows(self.puzzle), first.time).expect(VALID),
            Puzzle::Blast => vec![Method::default().solve(&first.board()).count().to_string()],
            Puzzle::Culture => self.cases.iter().zip(1..).map(alive).collect(),
        }
    }

    /// Whether `output` holds the answer. Blank lines and spacing do not matter.
    pub fn accepts(&self, output: &str) -> bool {
        match self.puzzle {
            Puzzle::Blast => last_number(output) == self.answer()[0].parse().ok(),
            _ => tidied(output) == self.answer(),
        }
    }

    /// What shows why `output` is wrong: the first cell that differs, or the right state.
    pub fn clue(&self, output: &str) -> Vec<String> {
        let (answer, printed) = (self.answer(), tidied(output));
        let differs = (0..answer.len()).find(|&line| printed.get(line) != Some(&answer[line]));
        match (self.puzzle, differs) {
            (Puzzle::Blast, _) => hit_map(&self.cases[0].board()),
            (Puzzle::Fire, Some(row)) if printed.len() == answer.len() => {
                first_cell(&self.cases[0], row, &answer[row], &printed[row])
            }
            (Puzzle::Culture, Some(case)) if printed.len() == answer.len() => {
                dish(&self.cases[case], case + 1)
            }
            _ => vec![format!(
                "The answer has {}, but the program printed {}.",
                count(answer.len(), "line"),
                printed.len()
            )],
        }
    }
}

fn tidied(output: &str) -> Vec<String> {
    let lines = output.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect()
}

/// A sign and a fraction belong to the number, but a full stop after it does not.
fn last_number(output: &str) -> Option<f64> {
    let mut words = output.rsplit(|c: char| !c.is_ascii_digit() && c != '-' && c != '.');
    words
        .find(|word| word.contains(|c: char| c.is_ascii_digit()))?
        .trim_end_matches('.')
        .parse()
        .ok()
}

fn first_cell(case: &Case, row: usize, right: &str, printed: &str) -> Vec<String> {
    let length = printed.chars().count();
    let differs =
        right.chars().zip(printed.chars()).enumerate().find(|(_, (right, it))| right != it);
    let Some((col, (right, printed))) = differs.filter(|_| length == right.len()) else {
        return vec![format!(
            "Row {row} has {}, but the program printed {length}.",
            count(right.len(), "character")
        )];
    };
    let fire = Fire::new(&case.cells).solve().expect(VALID);
    let heading = format!(
        "The first cell that differs is {:?}: it is {right:?}, not {printed:?}.",
        (row, col)
    );
    [vec![heading], crate::fire::explain(&fire, (row, col), None, Some(case.time as f64))].concat()
}

fn hit_map(board: &Grid<Square>) -> Vec<String> {
    let safe = Method::default().solve(board);
    let symbol = |cell| {
        if board[cell] == Square::Empty && !safe.contains(cell) {
            'X'
        } else {
            board[cell].symbol()
        }
    };
    let row =
        |row| format!("  {}", String::from_iter((0..board.cols()).map(|col| symbol((row, col)))));
    let heading = "The board, with X on each empty cell that is hit:".into();
    [heading].into_iter().chain((0..board.rows()).map(row)).collect()
}

fn dish(case: &Case, number: usize) -> Vec<String> {
    let (culture, hour) = (case.grown(), case.time);
    let (window, census) = (culture.extent(hour), culture.census(hour).expect(VALID));
    let mut lines = vec![format!(
        "Case {number} at hour {hour} has {} dormant (digits), {} active (*) and {} dead (.).",
        census.dormant, census.active, census.dead
    )];
    if window.rows.max(window.cols) <= MAX_SHOWN_SIDE {
        lines.extend(culture.text(window, hour).expect(VALID).iter().map(|row| format!("  {row}")));
    }
    lines
}
