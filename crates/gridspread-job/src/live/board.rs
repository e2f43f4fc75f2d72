//! A puzzle's grid as something to paint.

use gridspread::blast::Square;
use gridspread::{Cell, Grid, Position, Window};
use gridspread_geo::Georef;
use gridspread_io::blast::{ListedBomb, Pieces, decode};
use gridspread_io::{Batch, CellType, write_raster};
use serde_json::{Value, json};

use super::command::CommandLine;
use super::model::{Model, Options};
use super::tables::written;
use crate::culture::read_dish;
use crate::error::{Error, Result};
use crate::pasted::load_field;

/// How far along a side painting may make a dish grow.
const WIDEST_DISH: u64 = 1000;

#[derive(Clone, Debug)]
pub(super) struct Board {
    model: Model,
    /// Burn times, vitalities or the codes of squares. NaN is a wall.
    cells: Grid<f64>,
    /// Where they lie, counted from the first board's top left. Only a dish grows.
    window: Window,
    georef: Option<Georef>,
    pieces: Pieces,
    /// The minute or the hour that came with it.
    pub time: Option<u64>,
    is_painted: bool,
}

impl Board {
    /// `None` unless the model is a puzzle. It takes the first of a judge's cases, in `line` too.
    pub fn read(options: &Options, line: &mut CommandLine) -> Result<Option<Self>> {
        let (cells, georef, pieces, time) = match options {
            Options::Fire(job) => {
                let (field, extras) = load_field(&job.input, job.map.band, job.limits.threads())?;
                (field.values.to_grid(), field.map.georef, Pieces::default(), extras.time)
            }
            Options::Blast(job) => {
                let (scenario, map, _) = job.load(job.limits.threads())?;
                let codes = scenario.board.map(|&square| f64::from(square as u8));
                (codes, map.georef, scenario.pieces, None)
            }
            Options::Culture(job) => {
                let (dish, hour, case) = read_dish(&job.input, job.case, job.limits.threads())?;
                case.into_iter().for_each(|number| line.set("case", number));
                (dish.values.to_grid(), dish.georef, Pieces::default(), hour)
            }
            Options::Cost(_) | Options::Wildfire(_) => return Ok(None),
        };
        let (model, window) = (line.model, Window::of_shape(cells.shape()));
        Ok(Some(Self { model, cells, window, georef, pieces, time, is_painted: false }))
    }

    /// Whatever stood on a cell goes.
    pub fn paint(&mut self, at: Position, value: f64) -> Result<()> {
        if self.model == Model::Culture && self.georef.is_none() && value != 0.0 {
            self.grow_to(at)?;
        }
        let Some(cell) = self.window.locate(at) else { return Ok(()) };
        if self.model == Model::Blast {
            decode(value, cell).map_err(Error::input)?;
        }
        self.pieces.bombs.retain(|bomb| bomb.cell != cell);
        self.pieces.flames.retain(|flame| flame.cell != cell);
        self.pieces.blocked.retain(|&blocked| blocked != cell);
        (self.cells[cell], self.is_painted) = (value, true);
        Ok(())
    }

    fn grow_to(&mut self, (row, col): Position) -> Result<()> {
        if self.window.locate((row, col)).is_some() {
            return Ok(());
        }
        let span = |first: i64, count: u64, at: i64| {
            let (least, most) = (first.min(at), (first + count as i64 - 1).max(at));
            let length = most.abs_diff(least).saturating_add(1);
            let why = || format!("a dish can grow to {WIDEST_DISH} cells across, and no further");
            let fits = length <= count.max(WIDEST_DISH);
            fits.then_some((least, length)).ok_or_else(|| Error::input(why()))
        };
        let old = self.window;
        let ((top, rows), (left, cols)) =
            (span(old.top, old.rows, row)?, span(old.left, old.cols, col)?);
        self.cells = Grid::from_fn(rows as usize, cols as usize, |(row, col)| {
            old.locate((top + row as i64, left + col as i64)).map_or(0.0, |cell| self.cells[cell])
        });
        self.window = Window { top, left, rows, cols };
        Ok(())
    }

    /// A bomb with no fuse or reach of its own is a square of the board.
    pub fn lay_bomb(&mut self, cell: Cell, fuse: Option<u32>, reach: Option<u32>) -> Result<()> {
        let is_listed = fuse.is_some() || reach.is_some();
        if self.model != Model::Blast || is_listed && self.georef.is_some() {
            return Err(Error::input("only a blast's board as text can hold such a bomb"));
        }
        let square = if is_listed { Square::Empty } else { Square::Bomb };
        self.paint((cell.0 as i64, cell.1 as i64), f64::from(square as u8))?;
        self.pieces.bombs.extend(is_listed.then_some(ListedBomb { cell, fuse, reach }));
        Ok(())
    }

    /// Once it is painted, it takes the place of the user's input.
    pub fn write(&self, line: &mut CommandLine) -> Result<()> {
        if !self.is_painted {
            return Ok(());
        }
        let (name, bytes) = match self.model {
            // Text has no coordinates, and in a single column `10` would be two cells.
            model if self.georef.is_some() || model != Model::Blast && self.cells.cols() == 1 => {
                ("board.tif", self.geotiff()?)
            }
            Model::Blast => self.scenario(),
            Model::Culture => ("dish.txt", self.numbers().into()),
            _ => ("field.txt", self.numbers().into()),
        };
        line.set_input(name, bytes);
        line.remove("band");
        line.remove("case");
        Ok(())
    }

    fn geotiff(&self) -> Result<Vec<u8>> {
        let (shape, georef) = (self.cells.shape(), self.georef.as_ref());
        let fill = |row, out: &mut [f64]| out.copy_from_slice(self.cells.row(row));
        written("board.tif", |path| {
            Ok(Batch::run(|batch| {
                write_raster(batch, path, shape, CellType::F64, georef, 1, fill)
            })?)
        })
    }

    fn numbers(&self) -> String {
        let spell = |value: &f64| if value.is_finite() { value.to_string() } else { "#".into() };
        let line = |row: &[f64]| Vec::from_iter(row.iter().map(spell)).join(" ") + "\n";
        self.cells.iter_rows().map(line).collect()
    }

    fn scenario(&self) -> (&'static str, Vec<u8>) {
        let symbol = |&code: &f64| decode(code, (0, 0)).unwrap_or_default().symbol();
        let rows = Vec::from_iter(
            self.cells.iter_rows().map(|row| String::from_iter(row.iter().map(symbol))),
        );
        let Pieces { bombs, flames, blocked } = &self.pieces;
        if bombs.is_empty() && flames.is_empty() && blocked.is_empty() {
            return ("board.txt", (rows.join("\n") + "\n").into());
        }
        let bomb = |it: &ListedBomb| json!({ "row": it.cell.0, "col": it.cell.1, "fuse": it.fuse, "reach": it.reach });
        let flames = flames
            .iter()
            .map(|it| json!({ "row": it.cell.0, "col": it.cell.1, "ticks": it.ticks }));
        let blocked = blocked.iter().map(|(row, col)| json!({ "row": row, "col": col }));
        let scenario = json!({
            "board": rows,
            "bombs": Vec::from_iter(bombs.iter().map(bomb)),
            "flames": Vec::from_iter(flames),
            "blocked": Vec::from_iter(blocked),
        });
        ("board.json", format!("{scenario:#}\n").into())
    }

    /// For the page: its top left cell, counted from the first board's.
    pub fn corner(&self) -> Value {
        json!([self.window.top, self.window.left])
    }
}

#[cfg(test)]
mod tests {
    use super::super::samples;
    use super::super::solver::Solver;
    use super::*;

    fn read(line: &mut CommandLine) -> Board {
        Board::read(&Solver::default().options(line).unwrap(), line).unwrap().unwrap()
    }

    #[test]
    fn a_painted_board_is_read_back_as_it_was_painted() {
        let mut rng = fastrand::Rng::with_seed(7);
        let brushes: [(_, &[f64]); 3] = [
            (Model::Fire, &[0.0, 1.0, 2.0, 10.0, 1000.0, 1.125, 0.1, f64::NAN]),
            (Model::Culture, &[0.0, 1.0, 2.0, 3.0, 10.0, f64::NAN]),
            (Model::Blast, &[0.0, 1.0, 2.0, 3.0, 4.0]),
        ];
        for (model, values) in brushes.into_iter().cycle().take(600) {
            let (rows, cols) = (rng.usize(1..5), rng.usize(1..5));
            let mut line = samples::command(model, &("1".repeat(cols) + "\n").repeat(rows));
            let mut board = read(&mut line);
            for at in 0..rows * cols {
                let cell = ((at / cols) as i64, (at % cols) as i64);
                board.paint(cell, *rng.choice(values).unwrap()).unwrap();
            }
            board.write(&mut line).unwrap();
            let [painted, again] = [board, read(&mut line)].map(|it| format!("{:?}", it.cells));
            assert_eq!(painted, again, "{model:?}");
        }
    }
}
