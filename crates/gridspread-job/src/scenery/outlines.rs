//! Shapes and areas of cells, as the lines that a view draws.

use gridspread::{Cell, Grid, Position};
use gridspread_geo::{Map, Shape, regions};
use gridspread_render::Line;

use crate::places::Place;

/// Areas of cells are traced on at most this many blocks each way, which is all that a view shows.
const SIDE: usize = 1024;

/// A shape's lines and rings.
pub(crate) fn lines_of(shape: &Shape) -> Vec<Line> {
    let closed = |ring: &Line| {
        let gap = ring.first().filter(|&first| Some(first) != ring.last());
        ring.iter().chain(gap).copied().collect()
    };
    shape.lines.iter().cloned().chain(shape.polygons.iter().flatten().map(closed)).collect()
}

/// The rings around the cells that share a number other than 0, each with that number less 1.
pub(crate) fn traced(shape: (usize, usize), number: &dyn Fn(Cell) -> u32) -> Vec<(usize, Line)> {
    let (size, blocks) = blocks(shape);
    let label = |(row, col)| Some(number((row * size, col * size)).into()).filter(|&it| it > 0);
    let scaled = |at: f64, cells: usize| (at * size as f64).min(cells as f64);
    let ring = |ring: Line| {
        ring.into_iter().map(|(row, col)| (scaled(row, shape.0), scaled(col, shape.1))).collect()
    };
    let polygons = regions::trace(blocks, label).into_iter();
    polygons
        .flat_map(|(label, rings)| rings.into_iter().map(move |it| (label as usize - 1, ring(it))))
        .collect()
}

/// The rings around each place that is an area of a raster, with its index.
pub(super) fn traced_places(places: &[Place], shape: (usize, usize)) -> Vec<(usize, Line)> {
    let is_area = |place: &Place| place.cells.len() > 1 && place.shape().is_none();
    if !places.iter().any(is_area) {
        return Vec::new();
    }
    let (size, (rows, cols)) = blocks(shape);
    let mut numbers = Grid::filled(rows, cols, 0);
    for (number, place) in (1..).zip(places).filter(|(_, place)| is_area(place)) {
        place.cells.each().for_each(|(row, col)| numbers[(row / size, col / size)] = number);
    }
    traced(shape, &|(row, col)| numbers[(row / size, col / size)])
}

/// The cells along a block's side, and the (rows, columns) of blocks.
fn blocks((rows, cols): (usize, usize)) -> (usize, (usize, usize)) {
    let size = rows.max(cols).div_ceil(SIDE);
    (size, (rows.div_ceil(size), cols.div_ceil(size)))
}

/// A cell for a name: the middle of the widest stretch within `rings`, half way down their part of
/// the grid. It is off the grid if they are.
pub(crate) fn inside(rings: &[Line], (rows, cols): (usize, usize)) -> Position {
    let heights = rings.iter().flatten().map(|spot| spot.0.clamp(0.0, rows as f64));
    let (top, bottom) = heights.fold((f64::MAX, 0.0), |(a, b), row| (row.min(a), row.max(b)));
    let row = ((top + bottom) / 2.0).floor() + 0.5;
    let edges = rings.iter().flat_map(|ring| ring.windows(2)).map(|ends| (ends[0], ends[1]));
    let mut crossings: Vec<f64> = edges
        .filter(|(from, to)| (from.0 < row) != (to.0 < row))
        .map(|(from, to)| from.1 + (to.1 - from.1) * (row - from.0) / (to.0 - from.0))
        .map(|col| col.clamp(0.0, cols as f64))
        .collect();
    crossings.sort_by(f64::total_cmp);
    let stretches = crossings.as_chunks().0.iter().filter(|[left, right]| left < right);
    let widest = stretches.max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
    widest.map_or((-1, -1), |[left, right]| (row as i64, ((left + right) / 2.0) as i64))
}

/// A line that runs on past the edge of a map that wraps, as its pieces on the map.
pub(crate) fn split_at_seam(line: Line, map: &Map) -> Vec<Line> {
    let cols = map.shape.1 as f64;
    if line.iter().all(|spot| (0.0..=cols).contains(&spot.1)) {
        return vec![line];
    }
    // Where the last column repeats the first, the seam runs down the middle of both.
    let repeats = map.georef.as_ref().is_some_and(|it| it.repeats_first_column(map.shape));
    let (first, period) = if repeats { (0.5, cols - 1.0) } else { (0.0, cols) };
    let turn = |col: f64| ((col - first) / period).floor();
    let on_map = |(row, col): (f64, f64), turn: f64| (row, col - turn * period);
    let mut pieces = vec![];
    let mut piece = vec![on_map(line[0], turn(line[0].1))];
    for (from, to) in line.iter().zip(&line[1..]) {
        let (left, entered) = (turn(from.1), turn(to.1));
        if left != entered {
            let col = first + left.max(entered) * period;
            let seam = (from.0 + (to.0 - from.0) * (col - from.1) / (to.1 - from.1), col);
            piece.push(on_map(seam, left));
            pieces.push(std::mem::replace(&mut piece, vec![on_map(seam, entered)]));
        }
        piece.push(on_map(*to, entered));
    }
    pieces.push(piece);
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_past_the_seam_is_two_pieces_that_meet_there() {
        let map = Map::new(String::new(), (4, 10), None);
        let eastward = split_at_seam(vec![(0.5, 8.5), (0.5, 9.5), (1.5, 10.5)], &map);
        assert_eq!(eastward[0], [(0.5, 8.5), (0.5, 9.5), (1.0, 10.0)]);
        assert_eq!(eastward[1..], [[(1.0, 0.0), (1.5, 0.5)]]);
        let westward = split_at_seam(vec![(0.5, 1.0), (3.5, -2.0)], &map);
        assert_eq!(westward, [[(0.5, 1.0), (1.5, 0.0)], [(1.5, 10.0), (3.5, 8.0)]]);
    }

    #[test]
    fn a_name_goes_inside_a_horseshoe() {
        let rings = traced((9, 9), &|(row, col)| u32::from(row == 8 || !(1..6).contains(&col)));
        let rings: Vec<_> = rings.into_iter().map(|(_, ring)| ring).collect();
        assert_eq!(inside(&rings, (9, 9)), (4, 7));
    }
}
