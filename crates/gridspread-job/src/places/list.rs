//! From what the user gave to a numbered list of places.

use gridspread::{Cell, memory};
use gridspread_geo::{Frame, Shape};
use gridspread_io::{Feature, FeatureStream, Wanted, quoted};

use super::cells::{Gathering, Run};
use super::overlap;
use super::place::{Label, Role};
use super::resolved::Resolved;
use super::resolver::Resolver;
use super::snap::{Given, Snapper};
use crate::error::{Error, Result};
use crate::input::Input;
use crate::layer::{Layer, Overlay, read_overlay};
use crate::options::Places;

/// The most sources, or targets, in one job.
const MAX_PLACES: usize = 10_000_000;

impl Resolver<'_> {
    /// A place with no open cell is snapped, or else dropped with a note. It is an error if places
    /// were given and none is left.
    pub fn resolve(&self, given: &[Places]) -> Result<Resolved> {
        let (role, snapper) = (self.role, Snapper::new(self));
        let mut list = Listing { resolver: self, snapper, count: 0, resolved: Resolved::default() };
        given.iter().try_for_each(|places| list.add(places))?;
        let mut resolved = list.resolved;
        if resolved.places.is_empty() && !given.is_empty() {
            return Err(Error::input(match &resolved.warnings()[..] {
                [only] => only.clone(),
                several => format!("no {role} can be used:\n  {}", several.join("\n  ")),
            }));
        }
        resolved.notes.extend(overlap::shared_cells(&resolved.places, role));
        Ok(resolved)
    }
}

/// The runs of cells that hold each value of a raster.
#[derive(Default)]
struct Marks {
    runs: Vec<(f64, Run)>,
    has_too_many: bool,
}

impl Marks {
    fn add(&mut self, cell: Cell, value: f64) {
        let absorbs = |(last, run): &mut (f64, Run)| *last == value && run.absorb(Run::of(cell));
        if self.has_too_many || self.runs.last_mut().is_some_and(absorbs) {
            return;
        }
        memory::push(&mut self.runs, (value, Run::of(cell)));
        if self.runs.len() > MAX_PLACES && self.runs.len().is_power_of_two() {
            self.has_too_many = self.by_value().count() > MAX_PLACES;
        }
    }

    fn by_value(&mut self) -> impl Iterator<Item = &[(f64, Run)]> {
        self.runs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        self.runs.chunk_by(|a, b| a.0 == b.0)
    }
}

struct Listing<'a> {
    resolver: &'a Resolver<'a>,
    snapper: Snapper<'a>,
    /// The places so far, with those that were dropped.
    count: usize,
    resolved: Resolved,
}

impl Listing<'_> {
    fn add(&mut self, places: &Places) -> Result<()> {
        let (point, frame, start, origin) = match *places {
            Places::File(ref input) => return self.add_file(input),
            Places::Marked { ref name, ref cells } => {
                let (mut marks, before) = (Marks::default(), self.count);
                cells.iter().for_each(|&(cell, value)| marks.add(cell, value));
                return self.add_marks(marks, name).and_then(|()| self.check_any(before, name));
            }
            Places::Cell(row, col, start) => {
                ((col as f64, row as f64), Frame::Cells, start, format!("row {row}, column {col}"))
            }
            Places::Xy(x, y, start) => ((x, y), Frame::Map, start, format!("x {x}, y {y}")),
            Places::LonLat(lon, lat, start) => {
                ((lon, lat), Frame::LonLat, start, format!("lon {lon}, lat {lat}"))
            }
        };
        let Resolver { map, role, .. } = *self.resolver;
        map.check_frame(&frame, &format!("the {role} at {origin}"))?;
        let shape = map.locate(point, &frame).map(Shape::point).unwrap_or_default();
        let given = self.given(None, None, shape, &origin);
        self.push(Given { start, typed: Some((point, &frame)), ..given })
    }

    fn add_file(&mut self, input: &Input) -> Result<()> {
        let Resolver { map, role, threads, .. } = *self.resolver;
        let (name, before) = (input.name(), self.count);
        match read_overlay::<FeatureStream>(input, map, threads, Wanted::PLACES)? {
            Overlay::Features(mut file) => {
                self.resolved.file_warnings.append(&mut file.warnings);
                let first = self.resolved.places.len();
                file.try_for_each(|feature, frame| self.add_feature(feature, frame, &name))?;
                let repeats = overlap::repeated_ids(&self.resolved.places[first..], role);
                self.resolved.file_warnings.extend(repeats.map(|what| format!("{name}: {what}")));
            }
            Overlay::Raster(layer) => self.add_raster(*layer)?,
        }
        self.check_any(before, &name)
    }

    fn add_feature(&mut self, feature: Feature, frame: &Frame, file: &str) -> Result<()> {
        let origin = format!("{file}, {}", feature.origin);
        let amount = self.amount_field().map_or(Ok(None), |field| feature.number(&[field]));
        let amount = amount.map_err(|why| Error::input(format!("{origin}: {why}")))?;
        let shape = self.resolver.map.project(&feature.shape, frame);
        let typed = feature.shape.vertices().next().map(|point| (point, frame));
        let given = self.given(feature.id, feature.name, shape, &origin);
        self.push(Given { start: feature.start.unwrap_or(0.0), amount, typed, ..given })
    }

    fn add_raster(&mut self, mut layer: Layer) -> Result<()> {
        self.resolved.file_warnings.append(&mut layer.warnings);
        let layer = (self.resolver.fit)(layer)?;
        let mut marks = Marks::default();
        layer.marked_cells(|cell, value| marks.add(cell, value));
        self.add_marks(marks, &layer.map.name)
    }

    fn add_marks(&mut self, mut marks: Marks, name: &str) -> Result<()> {
        if marks.has_too_many {
            return Err(self.too_many(name));
        }
        marks.by_value().try_for_each(|runs| {
            let mut covered = Gathering::default();
            runs.iter().for_each(|&(_, run)| covered.add_run(run));
            let given = self.given(Some(runs[0].0.to_string()), None, Shape::default(), name);
            self.push(Given { covered: covered.finish(), ..given })
        })
    }

    /// Refuses a file that has added no place to the `before` that there were.
    fn check_any(&self, before: usize, name: &str) -> Result<()> {
        if self.count == before {
            return Err(Error::input(format!("{name}: holds no {}", self.resolver.role)));
        }
        Ok(())
    }

    fn too_many(&self, origin: &str) -> Error {
        Error::input(format!("{origin}: there are more than {MAX_PLACES} {}s", self.resolver.role))
    }

    fn amount_field(&self) -> Option<&str> {
        self.resolver.placing.amount_field.as_deref().filter(|_| self.resolver.role == Role::Source)
    }

    fn given<'a>(
        &self,
        id: Option<String>,
        name: Option<String>,
        shape: Shape,
        origin: &'a str,
    ) -> Given<'a> {
        let (label, covered) = (Label::new(self.count + 1, id, name), self.resolver.cover(&shape));
        Given { label, start: 0.0, amount: None, shape, covered, origin, typed: None }
    }

    fn push(&mut self, given: Given) -> Result<()> {
        let Given { origin, start, .. } = given;
        if self.count == MAX_PLACES {
            return Err(self.too_many(origin));
        }
        let is_signed = self.resolver.placing.is_signed;
        if self.resolver.role == Role::Source && !(start.is_finite() && (is_signed || start >= 0.0))
        {
            let must = if is_signed { "finite" } else { "0 or more" };
            return Err(Error::input(format!("{origin}: the start time {start} must be {must}")));
        }
        if let (Some(field), None) = (self.amount_field(), given.amount) {
            return Err(Error::input(format!(
                "{origin}: source {} has no number for {}",
                given.label,
                quoted(field)
            )));
        }
        self.count += 1;
        self.snapper.place(given, &mut self.resolved);
        Ok(())
    }
}
