//! Routes and markers without what would be drawn over again, so that a view's size limits them.

use std::collections::HashSet;

use gridspread::Window;

use crate::lattice::Lattice;
use crate::{Line, Marker};

/// With more places of a kind than this, a map names none of them.
pub(crate) const MOST_NAMED: usize = 40;
/// Where every cell is shown, lines keep the detail of this many steps along a side.
const FINEST: f64 = 2048.0;

/// A point of a [`Line`].
type Vertex = (f64, f64);

/// The index of the first marker in each block, or of each one in view if there are few.
pub(crate) fn markers(lattice: &Lattice, markers: &[Marker]) -> Vec<usize> {
    let in_view = || {
        markers.iter().enumerate().filter_map(|(at, it)| Some((at, lattice.index_of(it.position)?)))
    };
    if in_view().nth(MOST_NAMED).is_none() {
        return in_view().map(|(index, _)| index).collect();
    }
    let mut taken = vec![false; lattice.rows * lattice.cols];
    let is_first = |&(_, block): &(_, usize)| !std::mem::replace(&mut taken[block], true);
    in_view().filter(is_first).map(|(index, _)| index).collect()
}

/// The corners of what is in view of `lines`. Each step between two blocks is taken once, however
/// many lines take it.
pub(crate) fn lines<'a>(lattice: &Lattice, lines: impl IntoIterator<Item = &'a Line>) -> Vec<Line> {
    let window = lattice.window;
    let size = match lattice.stride {
        1 => window.rows.max(window.cols) as f64 / FINEST,
        stride => stride as f64,
    };
    let block = |(row, col): Vertex| {
        (((row - window.top as f64) / size) as u16, ((col - window.left as f64) / size) as u16)
    };
    let (mut taken, mut thinned) = (HashSet::new(), Vec::<Line>::new());
    for mut part in lines.into_iter().flat_map(|line| clipped(line, window)) {
        gridspread::stop::checkpoint();
        part.dedup_by_key(|vertex| block(*vertex));
        for step in part.windows(2) {
            let (from, to) = (block(step[0]), block(step[1]));
            if taken.insert((from.min(to), from.max(to))) {
                match thinned.last_mut().filter(|line| line.last() == Some(&step[0])) {
                    Some(line) => extend(line, step[1]),
                    None => thinned.push(step.to_vec()),
                }
            }
        }
    }
    thinned
}

/// Adds a step to a line. If it goes straight on, it only moves the line's end.
fn extend(line: &mut Line, to: Vertex) {
    if let [.., corner, end] = line[..] {
        let (before, next) = ((end.0 - corner.0, end.1 - corner.1), (to.0 - end.0, to.1 - end.1));
        if before.0 * next.1 == before.1 * next.0 && before.0 * next.0 + before.1 * next.1 > 0.0 {
            line.pop();
        }
    }
    line.push(to);
}

/// The parts of a line that are within the window.
fn clipped(line: &Line, window: Window) -> Vec<Line> {
    let mut parts = Vec::<Line>::new();
    for [from, to] in line.windows(2).filter_map(|ends| clipped_step(ends[0], ends[1], window)) {
        match parts.last_mut().filter(|part| part.last() == Some(&from)) {
            Some(part) => part.push(to),
            None => parts.push(vec![from, to]),
        }
    }
    parts
}

fn clipped_step(from: Vertex, to: Vertex, window: Window) -> Option<[Vertex; 2]> {
    // The shares of the step at which it is between two edges.
    let between = |from: f64, to: f64, first: i64, cells: u64| {
        let edges = first as f64..=first as f64 + cells as f64;
        if edges.contains(&from) && edges.contains(&to) {
            return Some((0.0, 1.0));
        }
        let [one, other] = [edges.start(), edges.end()].map(|edge| (edge - from) / (to - from));
        (from != to).then(|| (one.min(other).max(0.0), one.max(other).min(1.0)))
    };
    let down = between(from.0, to.0, window.top, window.rows)?;
    let across = between(from.1, to.1, window.left, window.cols)?;
    let (enters, leaves) = (down.0.max(across.0), down.1.min(across.1));
    let at =
        |share: f64| (from.0 * (1.0 - share) + to.0 * share, from.1 * (1.0 - share) + to.1 * share);
    (enters < leaves).then(|| [at(enters), at(leaves)])
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use gridspread::Position;

    use super::*;

    fn centres(cells: impl IntoIterator<Item = Position>) -> Line {
        cells.into_iter().map(|(row, col)| (row as f64 + 0.5, col as f64 + 0.5)).collect()
    }

    /// Each step of one cell along a line, lesser end first.
    fn steps(line: &Line) -> Vec<(Position, Position)> {
        let mut steps = Vec::new();
        for ends in line.windows(2) {
            let [mut at, to] = [ends[0], ends[1]].map(|(row, col)| (row as i64, col as i64));
            while at != to {
                let next = (at.0 + (to.0 - at.0).signum(), at.1 + (to.1 - at.1).signum());
                steps.push((at.min(next), at.max(next)));
                at = next;
            }
        }
        steps
    }

    #[test]
    fn lines_take_each_step_of_the_routes_once() {
        let lattice = Lattice::fitting(Window::of_shape((12, 12)), (12, 12));
        let wander = |seed: i64| {
            let next = |at: &mut Position, turn: i64| {
                let way = (seed * seed + turn / 3 * (seed + 4)) % 9;
                *at = ((at.0 + way / 3 - 1).clamp(0, 11), (at.1 + way % 3 - 1).clamp(0, 11));
                Some(*at)
            };
            centres((0..40).scan((seed % 12, seed * 5 % 12), next))
        };
        let routes: Vec<Vec<_>> = (0..60).map(wander).collect();
        let plain: BTreeSet<_> = routes.iter().flat_map(steps).collect();
        let mut drawn: Vec<_> = lines(&lattice, &routes).iter().flat_map(steps).collect();
        drawn.sort_unstable();
        assert!(plain.len() > 100 && drawn.into_iter().eq(plain));
    }

    #[test]
    fn a_straight_route_is_its_ends_and_a_crowd_is_a_marker_a_block() {
        let lattice = Lattice::fitting(Window::of_shape((100, 100)), (10, 10));
        let diagonal = centres((0..=90).map(|at| (at, at)));
        assert_eq!(lines(&lattice, &vec![diagonal; 50]), [centres([(0, 0), (90, 90)])]);
        let marker = |at: i64| Marker { position: (at / 100, at % 100), ..Marker::default() };
        let crowd: Vec<_> = (0..10_000).map(marker).collect();
        assert_eq!(markers(&lattice, &crowd).len(), 100);
        assert_eq!(markers(&lattice, &crowd[..MOST_NAMED]).len(), MOST_NAMED);
    }

    #[test]
    fn a_line_is_cut_at_the_edge_of_the_view() {
        let lattice = Lattice::fitting(Window::of_shape((8, 8)), (8, 8));
        let ring = vec![(-4.0, 2.0), (12.0, 2.0), (12.0, 6.25), (-4.0, 6.25), (-4.0, 2.0)];
        assert_eq!(
            lines(&lattice, [&ring]),
            [[(0.0, 2.0), (8.0, 2.0)], [(8.0, 6.25), (0.0, 6.25)]]
        );
    }
}
