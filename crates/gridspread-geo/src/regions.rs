//! Polygons along the edges of cells, around those that share a label.

use std::collections::VecDeque;

use gridspread::{Cell, Grid, Position, Window};

use crate::point::{position, step};
use crate::shape::Polygon;

const UP: Position = (-1, 0);

/// A polygon for each patch of cells that share a label and are joined by edges, with that label.
/// No ring touches itself, so each is valid in a GIS.
pub fn trace(shape: (usize, usize), label: impl Fn(Cell) -> Option<u64>) -> Vec<(u64, Polygon)> {
    let (rows, cols) = shape;
    let mut patches =
        Patches { numbers: Grid::filled(rows, cols, 0), traced: Grid::filled(rows, cols, false) };
    let mut polygons = Vec::new();
    for cell in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
        if patches.numbers[cell] == 0 {
            let Some(own) = label(cell) else { continue };
            polygons.push((own, Polygon::new()));
            patches.flood(cell, polygons.len() as u32, |other| label(other) == Some(own));
        }
        // Every ring runs along the top of some cell, and a patch's first cell is on its outline.
        let number = patches.numbers[cell];
        if !patches.traced[cell] && patches.number(step(position(cell), UP)) != number {
            polygons[number as usize - 1].1.push(patches.ring(cell));
        }
    }
    polygons
}

struct Patches {
    /// The patch that each cell is in, from 1.
    numbers: Grid<u32>,
    /// Whether a ring has passed along the top of each cell.
    traced: Grid<bool>,
}

impl Patches {
    fn cell(&self, at: Position) -> Option<Cell> {
        Window::of_shape(self.numbers.shape()).locate(at)
    }

    fn number(&self, at: Position) -> u32 {
        self.cell(at).map_or(0, |cell| self.numbers[cell])
    }

    fn flood(&mut self, first: Cell, number: u32, belongs: impl Fn(Cell) -> bool) {
        self.numbers[first] = number;
        let mut queue = VecDeque::from([first]);
        while let Some(cell) = queue.pop_front() {
            for by in [UP, (1, 0), (0, -1), (0, 1)] {
                let next = self.cell(step(position(cell), by));
                if let Some(next) = next.filter(|&next| self.numbers[next] == 0 && belongs(next)) {
                    self.numbers[next] = number;
                    queue.push_back(next);
                }
            }
        }
    }

    /// The corners of the ring that passes along the top of `first`.
    fn ring(&mut self, first: Cell) -> Vec<(f64, f64)> {
        let (number, start) = (self.numbers[first], (position(first), UP));
        let (mut ring, (mut cell, mut out)) = (Vec::new(), start);
        loop {
            if out == UP {
                self.traced[(cell.0 as usize, cell.1 as usize)] = true;
            }
            let ahead = (out.1, -out.0);
            let (beside, diagonal) = (step(cell, ahead), step(step(cell, ahead), out));
            let corner =
                ((cell.0 + diagonal.0 + 1) as f64 / 2.0, (cell.1 + diagonal.1 + 1) as f64 / 2.0);
            if self.number(diagonal) == number {
                ring.push(corner);
                (cell, out) = (diagonal, (-ahead.0, -ahead.1));
            } else if self.number(beside) == number {
                cell = beside;
            } else {
                ring.push(corner);
                out = ahead;
            }
            if (cell, out) == start {
                ring.push(ring[0]);
                return ring;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Shape;

    #[test]
    fn polygons_fill_just_their_own_cells_and_no_ring_touches_itself() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let shape = (rng.usize(1..12), rng.usize(1..12));
            let label = |_| [None, Some(1), Some(1), Some(1), Some(2)][rng.usize(..5)];
            let labels = Grid::from_fn(shape.0, shape.1, label);
            let mut drawn = Grid::filled(shape.0, shape.1, None);
            for (label, rings) in trace(shape, |cell| labels[cell]) {
                for ring in &rings {
                    assert!((1..ring.len()).all(|at| !ring[at + 1..].contains(&ring[at])));
                }
                let polygon = Shape { polygons: vec![rings], ..Shape::default() };
                polygon.fill(shape, |cell| assert!(drawn[cell].replace(label).is_none()));
            }
            assert_eq!(drawn, labels);
        }
    }
}
