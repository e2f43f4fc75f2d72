//! One frame of the play, as the text to send to a terminal.

use std::collections::HashMap;
use std::fmt::Write;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::player::{HELP, Player};
use crate::clock::Clock;
use crate::colours::{self, RAMP, ROUTE, Rgb};
use crate::key::Sign;
use crate::lattice::Lattice;
use crate::sampled_grid::{BARRIER, PIECE, Sample, SampledGrid};
use crate::view_plan::ViewPlan;
use crate::{Fact, Look, Symbol, thinning, words};

/// The lines that are neither map nor remarks: title, clock, key and help.
const OTHER_LINES: usize = 4;
/// The most lines of notes and warnings.
const MOST_REMARKS: usize = 3;
const WALKER: char = 'W';
const ON_ROUTE: char = '~';

/// What the terminal can show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Colours {
    None,
    Indexed,
    Full,
}

impl Colours {
    pub fn from_environment() -> Self {
        let read = |name| std::env::var_os(name).unwrap_or_default();
        if !read("NO_COLOR").is_empty() {
            Self::None
        } else if cfg!(windows)
            || ["truecolor", "24bit"].iter().any(|&kind| read("COLORTERM") == kind)
        {
            Self::Full
        } else {
            Self::Indexed
        }
    }
}

/// One line of the screen, which takes no more than fits, and nothing that a terminal would obey.
struct TextLine {
    text: String,
    room: usize,
    colours: Colours,
    current: Option<(Rgb, Rgb)>,
}

impl TextLine {
    /// Adds `text` in (ink, paper), or in the terminal's own colours.
    fn push(&mut self, text: &str, style: Option<(Rgb, Rgb)>) {
        if style != self.current && self.colours != Colours::None {
            self.current = style;
            self.text += &style.map_or("\x1b[0m".into(), |(ink, paper)| {
                format!("\x1b[38;{};48;{}m", self.code(ink), self.code(paper))
            });
        }
        for letter in words::printable(text).chars() {
            let width = letter.width().unwrap_or(0);
            if width <= self.room {
                self.text.push(letter);
            }
            self.room = self.room.saturating_sub(width);
        }
    }

    fn code(&self, [red, green, blue]: Rgb) -> String {
        match self.colours {
            Colours::Full => format!("2;{red};{green};{blue}"),
            _ => format!("5;{}", ansi_index([red, green, blue])),
        }
    }
}

/// The nearer of the 6×6×6 cube's and the grey ramp's best match.
fn ansi_index(colour: Rgb) -> u8 {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let steps =
        colour.map(|part| (0..6).min_by_key(|&step| level(step).abs_diff(part)).unwrap_or(0));
    let mean = colour.iter().map(|&part| usize::from(part)).sum::<usize>() / 3;
    let grey = (mean.saturating_sub(3) / 10).min(23) as u8;
    if colours::distance(colour, [8 + 10 * grey; 3]) < colours::distance(colour, steps.map(level)) {
        232 + grey
    } else {
        16 + 36 * steps[0] + 6 * steps[1] + steps[2]
    }
}

pub(super) struct Screen<'a, C: Clock> {
    grid: SampledGrid<'a, C>,
    size: (usize, usize),
    colours: Colours,
    /// The lines of a cell that is twice as many letters wide, or `None` for two cells a letter.
    tile: Option<usize>,
    /// The signs of places and routes, by block, each with the time from which it shows.
    marks: HashMap<usize, (char, f64)>,
    remarks: Vec<String>,
}

impl<'a, C: Clock> Screen<'a, C> {
    pub fn new(plan: &'a ViewPlan<'a, C>, (width, height): (u16, u16), colours: Colours) -> Self {
        // Some terminals report no size at all.
        let size: (usize, usize) =
            if width == 0 || height == 0 { (80, 24) } else { (width.into(), height.into()) };
        let mut remarks = [plan.scene.notes.clone(), plan.warnings()].concat();
        remarks.truncate(MOST_REMARKS.min(size.1 / 8));
        let (width, lines) = (size.0, size.1.saturating_sub(OTHER_LINES + remarks.len()).max(1));
        let fit = (lines as u64 / plan.window.rows).min(width as u64 / 2 / plan.window.cols);
        let (tile, room) = match colours {
            Colours::None => (Some(1), (lines, width / 2)),
            _ if fit > 0 => (Some(fit.min(3) as usize), (lines, width / 2)),
            _ => (None, (lines * 2, width)),
        };
        let grid = SampledGrid::new(plan, room);
        Self { marks: marks(&grid), remarks, grid, size, colours, tile }
    }

    pub fn frame(&self, time: C, headline: &[Fact], player: &Player) -> String {
        let (plan, lattice) = (self.grid.plan, self.grid.lattice);
        let notes = plan.notes(&lattice).join(", ");
        let [clock, answer] = plan.moment_lines(time, headline);
        let paused = if player.is_playing { "" } else { "  [paused]" };
        let mut lines = vec![
            self.plain(&format!("{} ({notes})", plan.scene.title)),
            self.plain(&format!("{clock}: {answer}{paused}")),
        ];
        match self.tile {
            Some(tall) => {
                lines.extend((0..lattice.rows * tall).map(|line| self.tiles(line, tall, time)))
            }
            None => lines.extend((0..lattice.rows).step_by(2).map(|row| self.halves(row, time))),
        }
        lines.push(self.key());
        lines.extend(self.remarks.iter().map(|remark| self.plain(remark)));
        lines.push(self.plain(HELP));

        let mut frame = String::new();
        for (index, mut line) in lines.into_iter().take(self.size.1).enumerate() {
            line.push("", None);
            // Erasing from the last column would take the letter there with it.
            let erase = if line.room > 0 { "\x1b[K" } else { "" };
            let _ = write!(frame, "\x1b[{};1H{}{erase}", index + 1, line.text);
        }
        frame + "\x1b[J"
    }

    fn line(&self) -> TextLine {
        TextLine { text: String::new(), room: self.size.0, colours: self.colours, current: None }
    }

    fn plain(&self, text: &str) -> TextLine {
        let mut line = self.line();
        line.push(text, None);
        line
    }

    fn mark(&self, block: (usize, usize), time: C) -> Option<char> {
        let (index, time) = (self.grid.spot(block).index, time.to_f64());
        let walker = self.grid.plan.scene.walker.as_ref();
        if walker.is_some_and(|it| self.grid.lattice.index_of(it.at(time)) == Some(index)) {
            return Some(WALKER);
        }
        self.marks.get(&index).filter(|&&(_, since)| since <= time.max(0.0)).map(|&(mark, _)| mark)
    }

    fn tiles(&self, index: usize, tall: usize, time: C) -> TextLine {
        let (mut line, wide) = (self.line(), 2 * tall);
        for block in (0..self.grid.lattice.cols).map(|col| (index / tall, col)) {
            let mut text = String::new();
            if index % tall == (tall - 1) / 2 {
                text = self.letters(block, time);
                text.extend(self.mark(block, time).filter(|_| text.width() < wide));
            }
            let colour = self.grid.colour(block, Some(time));
            let text = if text.width() > wide { "" } else { &text };
            line.push(&format!("{text:^wide$}"), Some((colours::ink_on(colour), colour)));
        }
        line
    }

    /// What a tile says. Without colour, that has to include its phase.
    fn letters(&self, block: (usize, usize), time: C) -> String {
        let (plan, spot) = (self.grid.plan, self.grid.spot(block));
        let look = self.grid.look(spot.cell, time);
        let letter = match look {
            Some((look, age)) if self.colours == Colours::None => {
                Some(letter_of(if look == Look::Spent && age < plan.glow() {
                    Look::Hot
                } else {
                    look
                }))
            }
            _ if self.grid.samples[spot.index].backdrop == BARRIER => Some('#'),
            _ => plan.piece(spot.cell, Some(time)).map(|piece| piece.letter),
        };
        let digits =
            || plan.digits(spot.cell, look.is_some()).filter(|_| self.grid.lattice.stride == 1);
        let Sample { class, backdrop, .. } = self.grid.samples[spot.index];
        let letter = self.class_letter(class).filter(|_| backdrop != PIECE).or(letter);
        letter.map(String::from).or_else(|| digits().map(words::brief)).unwrap_or(" ".into())
    }

    /// Without colour, a class that stands for a time is told by its initial.
    fn class_letter(&self, class: u8) -> Option<char> {
        let classes = self.grid.plan.scene.classes.as_ref();
        let classes = classes.filter(|it| it.replaces_time && self.colours == Colours::None)?;
        classes.legend[usize::from(class.checked_sub(1)?)].0.chars().next()
    }

    /// Two rows of blocks, as the ink and the paper of upper half blocks.
    fn halves(&self, row: usize, time: C) -> TextLine {
        let mut line = self.line();
        let below = (row + 1).min(self.grid.lattice.rows - 1);
        for col in 0..self.grid.lattice.cols {
            let blocks = [(row, col), (below, col)];
            let [upper, lower] = blocks.map(|block| match self.mark(block, time) {
                Some(ON_ROUTE) => ROUTE,
                _ => self.grid.dot(block, Some(time)),
            });
            let marks = blocks.iter().filter_map(|&block| self.mark(block, time));
            match marks.filter(|&mark| mark != ON_ROUTE).max_by_key(|&mark| mark == WALKER) {
                Some(mark) => line.push(&mark.to_string(), Some((colours::ink_on(lower), lower))),
                None => line.push("▀", Some((upper, lower))),
            }
        }
        line
    }

    fn key(&self) -> TextLine {
        let (mut line, plan) = (self.line(), self.grid.plan);
        let mut entries = Vec::new();
        if self.colours == Colours::None {
            for (name, &look) in plan.timeline.phase_names()[1..].iter().zip(plan.scene.looks) {
                line.push(&format!("{} {name}  ", letter_of(look)), None);
            }
            let classes = plan.scene.classes.iter().flat_map(|classes| &classes.legend);
            for ((name, _), class) in classes.zip(1..=u8::MAX) {
                let entry = self.class_letter(class).map(|letter| format!("{letter} {name}  "));
                line.push(&entry.unwrap_or_default(), None);
            }
        } else {
            if plan.scene.looks.contains(&Look::Arrival) && self.grid.uses_bar() {
                self.push_bar(&mut line);
            }
            entries = [self.grid.class_key(true), self.grid.phase_key()].concat();
        }
        for entry in entries.iter().chain(&self.grid.feature_key()) {
            let in_letters = self.colours == Colours::None;
            let (sign, colour) = match entry.sign {
                Sign::Colour(colours::BARRIER) if in_letters => ('#', None),
                Sign::Colour(_) if in_letters => continue,
                Sign::Colour(colour) => ('█', Some(colour)),
                Sign::Piece(piece) if self.tile.is_some() => (piece.letter, None),
                Sign::Piece(piece) => ('█', Some(colours::of_piece(piece.symbol))),
                Sign::Marker(symbol, _) => (sign_of(symbol), None),
                Sign::Walker => (WALKER, None),
                Sign::Route if self.tile.is_some() => (ON_ROUTE, None),
                Sign::Route => ('█', Some(ROUTE)),
                Sign::Isochrone | Sign::Line(_) => continue,
            };
            line.push(&sign.to_string(), colour.map(|colour| (colour, colour)));
            line.push(&format!(" {}  ", entry.name), None);
        }
        line
    }

    fn push_bar(&self, line: &mut TextLine) {
        let bar = self.grid.bar();
        for (name, colour) in &bar.bands {
            line.push("█", Some((*colour, *colour)));
            line.push(&format!(" {name}  "), None);
        }
        if bar.bands.is_empty() {
            line.push(&format!("{} ", bar.name(0.0)), None);
            RAMP.iter().step_by(23).for_each(|&colour| line.push(" ", Some((colour, colour))));
            line.push(&format!(" {}  ", bar.name(bar.ramp.span)), None);
        }
    }
}

/// Of several signs in one block, that of the first kind of place is kept.
fn marks<C: Clock>(grid: &SampledGrid<C>) -> HashMap<usize, (char, f64)> {
    let (scene, lattice) = (grid.plan.scene, &grid.lattice);
    let routes = thinning::lines(lattice, scene.routes.iter().flat_map(|route| &route.lines));
    let steps = routes.iter().flat_map(|line| line.windows(2));
    let on_routes = steps.flat_map(|ends| blocks_along(lattice, ends[0], ends[1]));
    let mut marks: HashMap<_, _> = on_routes.map(|block| (block, (ON_ROUTE, 0.0))).collect();
    for places in scene.places.iter().rev() {
        let Some(sign) = places.symbol().map(sign_of) else { continue };
        let markers = places.markers.iter().rev();
        marks.extend(
            markers.filter_map(|it| Some((lattice.index_of(it.position)?, (sign, it.since)))),
        );
    }
    marks
}

fn blocks_along(
    lattice: &Lattice,
    from: (f64, f64),
    to: (f64, f64),
) -> impl Iterator<Item = usize> {
    let (down, across) = (to.0 - from.0, to.1 - from.1);
    let steps = (down.abs().max(across.abs()) / lattice.stride as f64).ceil().max(1.0);
    (0..=steps as usize).filter_map(move |step| {
        let along = |first: f64, length: f64| (first + length * step as f64 / steps).floor() as i64;
        lattice.index_of((along(from.0, down), along(from.1, across)))
    })
}

fn sign_of(symbol: Symbol) -> char {
    match symbol {
        Symbol::Disc => '@',
        Symbol::Diamond => '+',
        Symbol::Square => '%',
        Symbol::Triangle => '^',
    }
}

fn letter_of(look: Look) -> char {
    match look {
        Look::Waiting => 'o',
        Look::Hot => '*',
        Look::Spent | Look::Arrival => '.',
    }
}
