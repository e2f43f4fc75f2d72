//! What stands under the map: a colour bar, a key, notes and warnings.

use super::canvas::{Area, Canvas, Paragraphs, Point, Type};
use super::overlay::{draw_marker, draw_walker};
use crate::Symbol;
use crate::colours::{self, FAINT_INK, INK, PAPER, RAMP, ROUTE, RULE, Rgb, WARNING};
use crate::key::{Bar, Entry, Sign};

const LABEL: Type = Type::new(17.0, INK);
const SMALL: Type = Type::new(15.0, FAINT_INK);
const CAUTION: Type = Type::new(15.0, WARNING);
const BAR_HEIGHT: usize = 70;
const LINE: usize = 26;
const SIGN: usize = 16;

pub(super) struct Legend {
    bar: Option<Bar>,
    /// Each entry with its x and its line.
    entries: Vec<(Entry, f32, usize)>,
    notes: Paragraphs,
    width: usize,
}

impl Legend {
    pub fn new(
        bar: Option<Bar>,
        entries: Vec<Entry>,
        notes: &[String],
        warnings: &[String],
        width: usize,
    ) -> Self {
        let (mut x, mut line) = (0.0, 0);
        let flow = entries.into_iter().map(|mut entry| {
            entry.name = LABEL.shortened(&entry.name, (width - SIGN - 7) as f32);
            let needed = SIGN as f32 + 7.0 + LABEL.width(&entry.name);
            if x > 0.0 && x + needed > width as f32 {
                (x, line) = (0.0, line + 1);
            }
            x += needed + 20.0;
            (entry, x - needed - 20.0, line)
        });
        let mut text = Paragraphs::default();
        joined(notes, width as f32).iter().for_each(|line| text.add(line, SMALL, width, 2));
        warnings.iter().for_each(|warning| text.add(warning, CAUTION, width, 3));
        Self { bar, entries: flow.collect(), notes: text, width }
    }

    pub fn height(&self) -> usize {
        self.key_top() + self.key_lines() * LINE + self.notes.height()
    }

    fn key_top(&self) -> usize {
        if self.bar.is_some() { BAR_HEIGHT } else { 0 }
    }

    fn key_lines(&self) -> usize {
        self.entries.last().map_or(0, |&(.., line)| line + 1)
    }

    pub fn draw(&self, canvas: &mut Canvas, left: usize, top: usize) {
        if let Some(bar) = &self.bar {
            let caption = LABEL.shortened(&bar.caption, self.width as f32);
            canvas.text(&caption, (left as f32, top as f32 + 8.0), LABEL);
            // The last tick's number is centred on the bar's end.
            let area = |width: usize| Area::new(left, top + 24, width.min(self.width - 16), 14);
            match bar.bands.len() {
                0 => draw_bar(canvas, bar, area(560)),
                bands => draw_bands(canvas, &bar.bands, area(110 * bands)),
            }
        }
        let top = top + self.key_top();
        for (entry, x, line) in &self.entries {
            let area = Area::new(left + *x as usize, top + line * LINE, SIGN, SIGN);
            draw_sign(canvas, entry.sign, area);
            canvas.text(&entry.name, ((area.x + SIGN + 7) as f32, area.centre().1), LABEL);
        }
        self.notes.draw(canvas, left, top + self.key_lines() * LINE);
    }
}

/// As many notes to a line as fit.
fn joined(notes: &[String], room: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for note in notes {
        match lines.last_mut() {
            Some(line) if SMALL.width(&format!("{line} · {note}")) <= room => {
                *line = format!("{line} · {note}");
            }
            _ => lines.push(note.clone()),
        }
    }
    lines
}

fn draw_sign(canvas: &mut Canvas, sign: Sign, area: Area) {
    let (x, y): Point = area.centre();
    match sign {
        Sign::Colour(colour) => {
            canvas.fill(area, colour);
            canvas.frame(area, RULE);
        }
        Sign::Piece(piece) => {
            canvas.symbol(piece.symbol, (x, y), 7.5, colours::of_piece(piece.symbol))
        }
        Sign::Marker(symbol, colour) => draw_marker(canvas, symbol, colour, (x, y), 5.0),
        Sign::Walker => draw_walker(canvas, (x, y), 9.0),
        Sign::Line(colour) => canvas.ring(Symbol::Square, (x, y), 7.0, 1.8, colour),
        Sign::Route => canvas.line([(x - 7.0, y), (x + 7.0, y)], 2.5, ROUTE),
        Sign::Isochrone => canvas.fill(Area::new(area.x, y as usize, area.width, 1), INK),
    }
}

/// Blocks of one width, with as many of their names as there is room for.
fn draw_bands(canvas: &mut Canvas, bands: &[(String, Rgb)], area: Area) {
    let mut free = area.x as f32 - 12.0;
    for (index, (name, colour)) in bands.iter().enumerate() {
        let [left, right] = [index, index + 1].map(|edge| area.width * edge / bands.len());
        let block = Area { x: area.x + left, width: right - left, ..area };
        canvas.fill(block, *colour);
        let (x, half) = (block.centre().0, SMALL.width(name) / 2.0);
        if x - half >= free && x + half <= canvas.width() as f32 {
            canvas.centred_text(name, (x, (area.y + area.height) as f32 + 13.0), SMALL);
            free = x + half + 8.0;
        }
    }
}

fn draw_bar(canvas: &mut Canvas, bar: &Bar, area: Area) {
    let span = bar.ramp.span;
    let blocks = bar.has_blocks();
    let (first, length) = if blocks { (-0.5, span + 1.0) } else { (0.0, span) };
    for x in 0..area.width {
        let time = first + length * (x as f64 + 0.5) / area.width as f64;
        let step = bar.ramp.step(if blocks { time.round() } else { time });
        canvas.fill(Area::new(area.x + x, area.y, 1, area.height), RAMP[usize::from(step)]);
    }
    let x_of = |time: f64| area.x + ((time - first) / length * (area.width - 1) as f64) as usize;
    for &level in bar.levels.iter().filter(|level| (0.0..=span).contains(*level)) {
        canvas.recolour(Area::new(x_of(level), area.y, 1, area.height), colours::line_on);
    }
    for time in bar.ticks() {
        let (x, below) = (x_of(time), area.y + area.height);
        canvas.fill(Area::new(x, below, 1, 4), if blocks { PAPER } else { FAINT_INK });
        canvas.centred_text(&bar.name(time), (x as f32, below as f32 + 13.0), SMALL);
    }
}
