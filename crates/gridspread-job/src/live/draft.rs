//! A job as its edits have left it.

use gridspread::Cell;
use gridspread_geo::{Map, Shape, centre};
use gridspread_io::wildfire::parse_wind;
use serde_json::{Value, json};

use super::board::Board;
use super::classes::Classes;
use super::command::CommandLine;
use super::edit::{Edit, PlaceList};
use super::model::Model;
use super::pins::Pins;
use super::tables::{csv, text_or_empty, wkt};
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub(super) struct Draft {
    /// The user's own, with the flags that the page has set.
    pub line: CommandLine,
    pub map: Map,
    pub sources: Pins,
    pub targets: Pins,
    pub classes: Classes,
    pub board: Option<Board>,
    /// The roads and barriers, by key.
    pub strokes: Vec<Option<Stroke>>,
}

#[derive(Clone, Debug)]
pub(super) struct Stroke {
    cells: Vec<Cell>,
    /// Its class, unless it is a barrier.
    road: Option<String>,
}

impl Draft {
    pub fn apply(&mut self, edit: &Edit) -> Result<()> {
        match *edit {
            Edit::AddPlace { list, cell, capacity } => {
                self.check_on_map(cell)?;
                self.pins(list)?.add(cell, capacity.filter(|_| list == PlaceList::Sources));
                Ok(())
            }
            Edit::MovePlace { list, key, cell } => {
                self.check_on_map(cell)?;
                self.pins(list)?.move_to(key, cell)
            }
            Edit::RemovePlace { list, key } => self.pins(list)?.remove(key),
            Edit::BestSite { .. } => unreachable!("a site is found before it is applied"),
            Edit::Draw { ref cells, ref road } => self.draw(cells, road),
            Edit::RemoveLine { key } => {
                let stroke = self.strokes.get_mut(key).and_then(Option::take);
                stroke.map(drop).ok_or_else(|| Error::input("there is no such line"))
            }
            Edit::Class { key, value } => self.classes.set(key, value),
            Edit::Paint { ref cells, value } => {
                let board = self.board()?;
                cells.iter().try_for_each(|&cell| board.paint(cell, value.unwrap_or(f64::NAN)))
            }
            Edit::Bomb { cell, fuse, reach } => {
                self.check_on_map(cell)?;
                self.board()?.lay_bomb(cell, fuse, reach)
            }
            Edit::Set { ref flag, ref value } => self.set(flag, value.as_deref()),
        }
    }

    pub fn pins(&mut self, list: PlaceList) -> Result<&mut Pins> {
        match (list, self.line.model) {
            (PlaceList::Sources, Model::Fire | Model::Cost | Model::Wildfire) => {
                Ok(&mut self.sources)
            }
            (PlaceList::Targets, Model::Cost) => Ok(&mut self.targets),
            (_, model) => Err(lacks(model, &format!("{}s", list.role()))),
        }
    }

    fn board(&mut self) -> Result<&mut Board> {
        self.board.as_mut().ok_or_else(|| lacks(self.line.model, "cells to paint"))
    }

    fn check_on_map(&self, (row, col): Cell) -> Result<()> {
        let why = || Error::input(format!("row {row}, column {col} is off the map"));
        self.map.cell(centre((row, col))).map(drop).ok_or_else(why)
    }

    fn draw(&mut self, cells: &[Cell], road: &Option<String>) -> Result<()> {
        if self.board.is_some() {
            return Err(lacks(self.line.model, "lines"));
        }
        let &last = cells.last().ok_or_else(|| Error::input("a line needs a cell"))?;
        cells.iter().try_for_each(|&cell| self.check_on_map(cell))?;
        road.iter().try_for_each(|class| self.classes.check_road(class))?;
        let cells = if cells.len() == 1 { vec![last; 2] } else { cells.into() };
        self.strokes.push(Some(Stroke { cells, road: road.clone() }));
        Ok(())
    }

    fn set(&mut self, flag: &str, value: Option<&str>) -> Result<()> {
        if !self.line.model.settings().contains(&flag) {
            return Err(Error::input(format!("the page cannot set --{flag}")));
        }
        // The flag would take anything else for the name of a file.
        if flag == "moisture" && value.and_then(five_percentages).is_none() {
            return Err(Error::input("moisture is five percentages, such as 6,7,8,60,90"));
        }
        if flag == "wind" {
            self.line.remove("weather");
        }
        self.line.remove(flag);
        value.into_iter().for_each(|value| self.line.add(flag, value));
        Ok(())
    }

    /// The command line that solves it. `first` is the draft before any edit.
    pub fn command(&self, first: &Self) -> Result<CommandLine> {
        let mut line = self.line.clone();
        for (pins, before) in [(&self.sources, &first.sources), (&self.targets, &first.targets)] {
            if pins.differs_from(before) {
                pins.write(&mut line, &self.map);
            }
        }
        self.write_strokes(&mut line);
        self.classes.write(&mut line);
        self.board.iter().try_for_each(|board| board.write(&mut line))?;
        Ok(line)
    }

    fn write_strokes(&self, line: &mut CommandLine) {
        let row = |Stroke { cells, road }: &Stroke| {
            let lines = vec![cells.iter().copied().map(centre).collect()];
            [text_or_empty(road.as_deref()), wkt(Shape { lines, ..Shape::default() }, &self.map)]
        };
        for (flag, is_road) in [("roads", true), ("barriers", false)] {
            let strokes = self.strokes.iter().flatten().filter(|it| it.road.is_some() == is_road);
            let rows: Vec<_> = strokes.map(row).collect();
            if !rows.is_empty() {
                line.add_file(flag, &format!("{flag}.csv"), csv(["class", "wkt"], rows));
            }
        }
    }

    /// What the page's tools need. `State` in `viewer/live/link.js` lists the fields.
    pub fn describe(&self) -> Value {
        let line = &self.line;
        let stroke = |(key, stroke): (usize, &Option<Stroke>)| {
            let Stroke { cells, road } = stroke.as_ref()?;
            Some(json!({ "key": key, "cells": cells, "is_road": road.is_some() }))
        };
        let flags = line.model.settings().iter().chain(&["speed", "weather", "capacity"]);
        let flags = flags.filter_map(|&flag| Some((flag.into(), line.value(flag)?.into())));
        let wind = line.value("wind").and_then(|wind| parse_wind(wind).ok()).unwrap_or_default();
        json!({
            "model": line.model,
            "shape": self.map.shape,
            "corner": self.board.as_ref().map_or(json!([0, 0]), Board::corner),
            "flags": Value::Object(flags.collect()),
            "wind": { "metres_per_second": wind.speed_m_per_s(), "from": wind.from_degrees() },
            "places": Vec::from_iter(self.sources.handles().chain(self.targets.handles())),
            "lines": Vec::from_iter(self.strokes.iter().enumerate().filter_map(stroke)),
            "classes": self.classes.shown(line),
        })
    }
}

fn lacks(model: Model, what: &str) -> Error {
    Error::input(format!("{} has no {what}", model.name()))
}

fn five_percentages(text: &str) -> Option<[f64; 5]> {
    let is_plain = |part: &&str| part.chars().all(|c| c.is_ascii_digit() || c == '.');
    let numbers = text.split(',').map(|part| Some(part).filter(is_plain)?.parse().ok());
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}
