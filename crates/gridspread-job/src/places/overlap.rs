//! What places have in common: cells, or an id.

use gridspread::{Cell, Source, memory, stop};

use super::cells::{CellSet, Run};
use super::place::{Note, NoteKind, Place, Role};
use crate::words::{count, plain};

/// A note on each place that shares a cell with one listed before it.
pub(super) fn shared_cells(places: &[Place], role: Role) -> impl Iterator<Item = Note> {
    let (mut seen, mut clashes) = (CellSet::default(), Vec::new());
    for (index, place) in places.iter().enumerate() {
        stop::checkpoint_at(index);
        let clash = place.cells.runs().find_map(|run| seen.inside(run).next());
        memory::extend(&mut clashes, clash.map(|run| (place, (run.row, run.start))));
        place.cells.runs().for_each(|run| seen.insert(run));
    }
    let owners = first_to_cover(places, clashes.iter().map(|&(_, cell)| cell));
    clashes.into_iter().map(move |(place, (row, col))| {
        let (_, owner) = owners[owners.partition_point(|&(cell, _)| cell < (row, col))];
        let (label, other) = (place.label.clone(), &owner.label);
        let message = format!("{role} {label} shares row {row}, column {col} with {role} {other}");
        Note { kind: NoteKind::Shared, role, label, message: message.into() }
    })
}

/// Each of `cells` in reading order, with the first place that covers it.
fn first_to_cover(places: &[Place], cells: impl Iterator<Item = Cell>) -> Vec<(Cell, &Place)> {
    let (mut wanted, mut found, mut owners) = (CellSet::default(), CellSet::default(), Vec::new());
    cells.for_each(|cell| wanted.insert(Run::of(cell)));
    for place in places {
        let before = owners.len();
        let covered = place.cells.runs().flat_map(|run| wanted.inside(run));
        let first = covered.flat_map(|run| found.outside(run)).flat_map(Run::cells);
        memory::extend(&mut owners, first.map(|cell| (cell, place)));
        owners[before..].iter().for_each(|&(cell, _)| found.insert(Run::of(cell)));
    }
    owners.sort_unstable_by_key(|&(cell, _)| cell);
    owners
}

/// The places as the sources of one solve. An area leaves out the cells that another area would
/// win anyway, by starting sooner or by being listed first, so none is held many times over.
/// It keeps two, since at any angle a source of one cell is a point.
pub(super) fn seeds(places: &[Place]) -> Vec<Source> {
    let first_cells = |it: &Place| Source::new(it.cells.each().take(2)).starting_at(it.start);
    let mut sources = memory::collect(places.iter().map(first_cells));
    let mut areas = memory::collect((0..places.len()).filter(|&at| places[at].cells.len() > 1));
    areas.sort_by(|&a, &b| sources[a].start().total_cmp(&sources[b].start()));
    let mut won = CellSet::default();
    for index in areas {
        stop::checkpoint();
        let Place { cells, start, .. } = &places[index];
        let mut own =
            Source::new(cells.runs().flat_map(|run| won.outside(run)).flat_map(Run::cells));
        if let &[cell] = own.cells() {
            own = Source::new([cell; 2]);
        }
        if !own.cells().is_empty() {
            sources[index] = own.starting_at(*start);
            cells.runs().for_each(|run| won.insert(run));
        }
    }
    sources
}

/// A warning if places share an id, since no table can then tell them apart.
pub(super) fn repeated_ids(places: &[Place], role: Role) -> Option<String> {
    places.iter().find(|place| place.label.is_named())?;
    let mut labels = memory::collect(places.iter().map(|place| &place.label));
    labels.sort_unstable_by(|a, b| (&*a.id, a.number).cmp(&(&*b.id, b.number)));
    let repeats = || labels.chunk_by(|a, b| a.id == b.id).filter(|same| same.len() > 1);
    let same = repeats().min_by_key(|same| same[0].number)?;
    let others = match repeats().count() - 1 {
        0 => String::new(),
        more => format!(" (as with {})", count(more, "other id")),
    };
    Some(format!(
        "{} {role}s have the id {}{others}; they are kept apart, so a table has rows for each",
        same.len(),
        plain(&same[0].id)
    ))
}

#[cfg(test)]
mod tests {
    use gridspread::cost::Cost;
    use gridspread::{ArrivalField, Grid};

    use super::super::cells::Gathering;
    use super::super::place::Label;
    use super::*;

    /// Rectangles and points that overlap in many ways, with starts that often tie.
    fn places(round: usize) -> Vec<Place> {
        let place = |number: usize| {
            let draw = |most: usize| (number * number * 31 + round * number * 17 + round) % most;
            let mut cells = Gathering::default();
            for row in draw(7)..=draw(7) + draw(4) {
                (draw(11)..=draw(11) + draw(5)).for_each(|col| cells.add((row, col)));
            }
            Place::new(Label::new(number, None, None), draw(3) as f64, cells.finish().unwrap())
        };
        (1..=12).map(place).collect()
    }

    #[test]
    fn seeds_give_the_times_and_routes_of_whole_places() {
        let ground = Grid::from_fn(10, 15, |(row, col)| ((row * 3 + col) % 4) as f64);
        for places in (0..60).map(places) {
            let whole = places.iter().map(|it| Source::new(it.cells.each()).starting_at(it.start));
            let [plain, thin] = [whole.collect(), seeds(&places)]
                .map(|sources| Cost::new(&ground).sources(sources).solve().unwrap());
            assert_eq!(thin.stored_arrivals(), plain.stored_arrivals());
            assert_eq!(thin.nearest(), plain.nearest());
            assert!(ground.indexed().all(|(cell, _)| thin.parent(cell) == plain.parent(cell)));
        }
    }

    #[test]
    fn copies_of_an_area_add_two_seeds_each() {
        let area = places(0).into_iter().max_by_key(|it| it.cells.len()).unwrap();
        let held: usize = seeds(&vec![area.clone(); 100]).iter().map(|it| it.cells().len()).sum();
        assert_eq!(held, area.cells.len() + 2 * 99);
    }

    #[test]
    fn a_note_names_the_first_shared_cell_and_its_first_owner() {
        for places in (0..60).map(places) {
            let plain = places.iter().enumerate().filter_map(|(index, place)| {
                let owner = |cell| places[..index].iter().find(|it| it.cells.contains(&cell));
                let ((row, col), owner) =
                    place.cells.each().find_map(|it| Some((it, owner(it)?)))?;
                let (label, other) = (&place.label, &owner.label);
                Some(format!("source {label} shares row {row}, column {col} with source {other}"))
            });
            assert!(
                plain.eq(shared_cells(&places, Role::Source).map(|it| it.message.into_string()))
            );
        }
    }
}
