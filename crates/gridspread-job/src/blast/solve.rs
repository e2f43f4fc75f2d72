//! From options to a solved board.

use std::sync::OnceLock;

use gridspread::blast::{Blast, Bomb, Flame, MAX_TICKS, Method, Square};
use gridspread::{Cell, Monitor};
use gridspread_geo::Map;
use gridspread_io::blast::{Pieces, Scenario, read_scenario};
use gridspread_io::paste::{Extras, Puzzle, read_pasted};
use gridspread_io::{Format, read_raster};

use super::methods::{Choice, Comparison, choices};
use super::options::BlastOptions;
use super::rules::{RuleOptions, saturate};
use super::run::{BlastRun, refuse};
use crate::error::{Error, Result};
use crate::input::Input;
use crate::layer::Layer;
use crate::options::chosen;
use crate::pasted::compare_counts;
use crate::places::Role;
use crate::product::{Form, Outputs, RASTER};
use crate::setting::Setting;

impl BlastOptions {
    /// With no timing in the options or the input, it is the puzzle, and `method` solves it.
    pub fn run(&self, monitor: Monitor) -> Result<BlastRun> {
        let (outputs, threads) = (self.outputs()?, self.limits.threads());
        let (game, choice) = (self.rules.resolve()?, chosen("method", &choices(), &self.method)?);
        self.map.crs()?;
        let (Scenario { board, symbols, pieces, warnings }, map, extras) = self.load(threads)?;
        let mut setting = Setting { warnings, ..Setting::new(map, &self.map, threads, outputs)? };
        let mut blast = Blast::new(board).rules(game.rules);
        (blast.fuse, blast.reach) = (game.fuse, game.reach);
        blast.until = self.limits.until.map(saturate);
        setting.close(&self.map.barriers, |cell| blast.board[cell] = Square::Wall)?;
        self.lay_pieces(&mut blast, pieces);
        self.lay_sources(&mut blast, &mut setting)?;

        let has_pieces =
            !(blast.bombs.is_empty() && blast.flames.is_empty() && blast.blocked.is_empty());
        let is_timed = has_pieces || self.rules != RuleOptions::default() || blast.until.is_some();
        if is_timed && choice.is_some() {
            return Err(Error::usage(
                "`$method` is for a bare board, with no rules, fuses, reach or listed bombs",
            ));
        }
        let method = match choice {
            Some(Choice::One(method)) => method,
            _ => Method::default(),
        };
        let (safe, timeline) = setting.timed(|setting| {
            if !is_timed {
                return Ok((Some(method.solve(&blast.board)), OnceLock::new()));
            }
            let solved = blast.solve_with(monitor);
            Ok((None, solved.map_err(|error| refuse(&setting.map.name, error))?.into()))
        })?;
        let comparison = (choice == Some(Choice::All))
            .then(|| Comparison::run(&blast.board, monitor))
            .transpose()?;
        if self.query.best_bomb && self.query.escape.is_some() && blast.fuse == 0 {
            let cause =
                "no walker survives a bomb with a fuse of 0, so `$best_bomb` ignores the walker";
            setting.warnings.push(format!("{cause}; give `$fuse`"));
        }
        let work_order = OnceLock::new();
        let mut run = BlastRun {
            blast,
            safe,
            timeline,
            method,
            comparison,
            work_order,
            symbols,
            setting,
            matches: None,
        };
        if !extras.answer.is_empty() {
            run.matches = compare_counts(
                &extras.answer,
                [run.safe_count().into()],
                &mut run.setting.warnings,
            );
        }
        Ok(run)
    }

    fn outputs(&self) -> Result<Outputs> {
        let inputs = self.sources.inputs().chain(&self.map.barriers).chain([&self.input]);
        let options = vec![
            ("output", &[Form::Raster, Form::View][..], self.files.output.clone()),
            ("nearest", RASTER, self.files.nearest.as_slice().to_vec()),
        ];
        Outputs::new(inputs, options)
    }

    pub(crate) fn load(&self, threads: usize) -> Result<(Scenario, Map, Extras)> {
        let (name, band) = (self.input.name(), self.map.band);
        let layer = if let Input::Array { .. } = self.input {
            Layer::load(&self.input, band, threads)?
        } else {
            let file = self.input.open()?;
            if file.format() == Format::Text && band.is_none() {
                let (scenario, extras) =
                    read_pasted(file.text()?, Puzzle::Blast, |text| read_scenario(text, threads))?;
                let map = Map::new(name, scenario.board.shape(), None);
                return Ok((scenario, map, extras));
            }
            Layer::of(name, read_raster(file, band, threads)?)
        };
        let scenario = Scenario::from_codes(&layer.map.name, &layer.values)?;
        Ok((Scenario { warnings: layer.warnings, ..scenario }, layer.map, Extras::default()))
    }

    /// The input's own pieces come first.
    fn lay_pieces(&self, blast: &mut Blast, own: Pieces) {
        let listed = own.bombs.iter().map(|bomb| (bomb.cell.0, bomb.cell.1, bomb.fuse, bomb.reach));
        for (row, col, fuse, reach) in listed.chain(self.bombs.iter().copied()) {
            let (fuse, reach) = (fuse.unwrap_or(blast.fuse), reach.unwrap_or(blast.reach));
            blast.bombs.push(Bomb::new((row, col), fuse, reach));
        }
        let flames = self.flames.iter().map(|&(row, col, ticks)| Flame::new((row, col), ticks));
        blast.flames.extend(own.flames.into_iter().chain(flames));
        blast.blocked.extend(own.blocked.iter().chain(&self.blocked));
    }

    /// A source is one more bomb, whose start is added to the fuse.
    fn lay_sources(&self, blast: &mut Blast, setting: &mut Setting) -> Result<()> {
        let is_open = |cell: Cell| !matches!(blast.board[cell], Square::Wall | Square::Crate);
        for place in &setting.resolve(&self.sources.0, Role::Source, &is_open)?.places {
            let fuse = f64::from(blast.fuse) + place.start;
            if fuse.fract() != 0.0 || fuse > f64::from(MAX_TICKS) {
                let name = place.label.text();
                let cause = format!("a fuse is a whole number of ticks up to {MAX_TICKS}");
                return Err(Error::input(format!("source {name} goes off at {fuse}, but {cause}")));
            }
            blast
                .bombs
                .extend(place.cells.iter().map(|&cell| Bomb::new(cell, fuse as u32, blast.reach)));
        }
        Ok(())
    }
}
