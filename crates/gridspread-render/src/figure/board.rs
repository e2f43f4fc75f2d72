//! What only large cells have room for: rules, digits, pieces, and row and column numbers.

use std::collections::HashMap;

use gridspread::Position;

use super::Subject;
use super::canvas::{Area, Canvas, Point, Type};
use super::map::Map;
use crate::clock::{Clock, round_step};
use crate::colours::{self, FAINT_INK, PAPER, Rgb};
use crate::sampled_grid::SampledGrid;
use crate::{Mark, Piece, Places, Scene, Symbol, words};

const INDEX: Type = Type::new(14.0, FAINT_INK);
/// Text that would have to be smaller than this is left out.
const SMALLEST_TYPE: f32 = 9.0;
/// The fewest pixels along the side of a cell that also holds its arrival time.
const SMALLEST_TIMED_CELL: f32 = 44.0;

/// Says what the numbers in the cells are.
pub(super) fn note<C: Clock>(map: &Map, grid: &SampledGrid<C>, subject: Subject) -> Vec<String> {
    let (plan, mut notes) = (grid.plan, Vec::new());
    if !map.is_board {
        return notes;
    }
    if grid.spots().any(|spot| plan.digits(spot.cell, true).is_some()) {
        let scene = plan.scene;
        let name = if scene.writes_cause { &scene.cause_name } else { &scene.value_name };
        notes.push(format!("digits: {name}"));
    }
    let numbered = plan.scene.places.iter().filter(|places| places.mark == Mark::Piece);
    for places in numbered.filter(|places| !places.markers.is_empty()) {
        notes.push(format!("on each {}: its number", places.kind));
    }
    if subject == Subject::Arrivals && map.side() >= SMALLEST_TIMED_CELL {
        notes.push(format!("corners: {}", plan.scene.quantity.to_lowercase()));
    }
    notes
}

/// The room that row and column numbers need, to the left and above. Very long ones get none.
pub(super) fn gutter(map: &Map) -> (usize, usize) {
    let window = map.lattice.window;
    if map.is_board && window.top.unsigned_abs().max(window.left.unsigned_abs()) < 900 {
        (30, 16)
    } else {
        (0, 0)
    }
}

pub(super) fn draw_indices(canvas: &mut Canvas, map: &Map) {
    if gutter(map) == (0, 0) {
        return;
    }
    let lattice = map.lattice;
    let every = round_step(f64::from(36.0 / map.side()).max(1.0)) as i64;
    let numbered =
        |first: i64, count| (first..).enumerate().take(count).filter(|(_, at)| at % every == 0);
    for (row, number) in numbered(lattice.window.top, lattice.rows) {
        let (text, y) = (number.to_string(), map.block_area((row, 0)).centre().1);
        canvas.text(&text, (map.area.x as f32 - 6.0 - INDEX.width(&text), y), INDEX);
    }
    for (col, number) in numbered(lattice.window.left, lattice.cols) {
        let x = map.block_area((0, col)).centre().0;
        canvas.centred_text(&number.to_string(), (x, map.area.y as f32 - 10.0), INDEX);
    }
}

pub(super) fn draw_rules(canvas: &mut Canvas, map: &Map) {
    let (lattice, area) = (map.lattice, map.area);
    let across =
        (1..lattice.rows).map(|row| Area { y: map.block_area((row, 0)).y, height: 1, ..area });
    let down =
        (1..lattice.cols).map(|col| Area { x: map.block_area((0, col)).x, width: 1, ..area });
    for rule in across.chain(down) {
        canvas.recolour(rule, |colour| colours::mixed(colour, PAPER, 0.7));
    }
}

pub(super) fn draw_contents<C: Clock>(
    canvas: &mut Canvas,
    map: &Map,
    grid: &SampledGrid<C>,
    time: Option<C>,
) {
    let (plan, side, numbered) = (grid.plan, map.side(), numbered_pieces(grid.plan.scene));
    let bar = grid.bar();
    for block in map.lattice.blocks() {
        let (cell, area) = (grid.spot(block).cell, map.block_area(block));
        let colour = grid.colour(block, time);
        let reached = plan.arrival_by(cell, time);
        if let Some(piece) = plan.piece(cell, time) {
            draw_piece(canvas, piece, numbered.get(&cell).copied(), area, colour);
        } else if let Some(digits) = plan.digits(cell, reached.is_some()).map(words::brief) {
            let style = Type::new((side * 0.42).max(11.5), colours::ink_on(colour));
            let style = style.fitted(&digits, side * 0.72);
            if !plan.scene.routes.is_empty() {
                // A route would strike the digits out.
                let radius = (style.width(&digits) / 2.0).max(side * 0.24);
                canvas.symbol(Symbol::Disc, area.centre(), radius, colour);
            }
            write_if_legible(canvas, &digits, area.centre(), style);
        }
        if let Some(at) = reached.filter(|_| time.is_none() && side >= SMALLEST_TIMED_CELL) {
            write_in_corner(canvas, &bar.name(at.since(plan.start)), area, colour);
        }
    }
}

/// The cells whose pieces stand for places, each with its places and its index among them.
fn numbered_pieces<'s>(scene: &'s Scene<'s>) -> HashMap<Position, (&'s Places<'s>, usize)> {
    let all = scene.places.iter().filter(|places| places.mark == Mark::Piece);
    let cells = all.flat_map(|places| {
        places.markers.iter().enumerate().map(move |(index, it)| (it.position, (places, index)))
    });
    cells.collect()
}

/// A piece bears its letter or, if it is a place, its number, with its answer above it.
fn draw_piece(
    canvas: &mut Canvas,
    piece: Piece,
    place: Option<(&Places, usize)>,
    area: Area,
    ground: Rgb,
) {
    let (side, (x, y)) = (area.width.min(area.height) as f32, area.centre());
    let colour = colours::of_piece(piece.symbol);
    canvas.symbol(piece.symbol, (x, y), side * 0.28, colour);
    let text = place.map_or(piece.letter.into(), |(all, at)| all.markers[at].number.to_string());
    let style = Type::new((side * 0.34).max(SMALLEST_TYPE), colours::ink_on(colour));
    write_if_legible(canvas, &text, (x, y), style.fitted(&text, side * 0.48));
    if let Some(answer) = place.and_then(|(places, index)| places.answer(index)) {
        let text = format!("{} {}", answer.name, answer.text);
        let style = Type::new(side * 0.2, colours::ink_on(ground)).fitted(&text, side * 0.9);
        write_if_legible(canvas, &text, (x, y - side * 0.385), style);
    }
}

fn write_in_corner(canvas: &mut Canvas, text: &str, area: Area, ground: Rgb) {
    let side = area.width.min(area.height) as f32;
    let style =
        Type::new((side * 0.17).max(11.0), colours::ink_on(ground)).fitted(text, side * 0.8);
    let x = (area.x + area.width) as f32 - 3.0 - style.width(text) / 2.0;
    let y = (area.y + area.height) as f32 - style.size * 0.55;
    // A diagonal route runs through the corner.
    let (width, height) = (style.width(text) as usize + 2, style.size as usize - 2);
    canvas.fill(Area::new(x as usize - width / 2, y as usize - height / 2, width, height), ground);
    write_if_legible(canvas, text, (x, y), style);
}

fn write_if_legible(canvas: &mut Canvas, text: &str, centre: Point, style: Type) {
    if style.size >= SMALLEST_TYPE {
        canvas.centred_text(text, centre, style);
    }
}
