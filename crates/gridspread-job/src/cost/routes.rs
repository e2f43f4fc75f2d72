//! Routes, and the matrix of costs between places.

use gridspread::analysis::matrix::{MAX_PAIRS, Matrix, MatrixError, Pair};
use gridspread::analysis::network;
use gridspread::cost::Route;
use gridspread::{ArrivalField, Cell, Monitor, Timeline, memory};
use gridspread_geo::{Map, Shape, Spot, centre, position};
use serde_json::{Value, json};

use super::options::Pairs;
use super::run::CostRun;
use crate::error::{Error, Result};
use crate::places::{Label, Place, Resolved};
use crate::product::{Field, Product};

pub(super) const MATRIX_HEADER: [&str; 5] =
    ["source_id", "source_name", "target_id", "target_name", "cost"];

impl CostRun {
    /// The cell of a place that costs least, and that cost, if it is reached.
    pub(super) fn cheapest_cell(&self, place: &Place) -> Option<(Cell, f64)> {
        let costs = place.cells.each().map(|cell| (cell, self.timeline.arrival(cell)));
        costs.filter(|it| it.1.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The index of a place's nearest source, and its least cost, if it is reached.
    pub(super) fn nearest_to(&self, place: &Place) -> Option<(usize, f64)> {
        let (cell, cost) = self.cheapest_cell(place)?;
        Some((self.timeline.cause(position(cell))? as usize - 1, cost))
    }

    /// Each reached target with its nearest source, and what `find` says of it.
    fn nearest_pairs<T>(&self, find: impl Fn(&Place, f64) -> Option<T>) -> Vec<Pair<T>> {
        let pair = |(target, place)| {
            let (source, cost) = self.nearest_to(place)?;
            Some(Pair { source, target, found: find(place, cost)? })
        };
        memory::collect(self.targets.places.iter().enumerate().filter_map(pair))
    }

    /// Searches from each source on its own, for the job's pairs.
    fn search<T>(
        &self,
        find: impl FnOnce(Matrix) -> Result<Vec<Pair<T>>, MatrixError>,
    ) -> Result<Vec<Pair<T>>> {
        let (sources, threads) = (&self.setting.sources, self.setting.threads);
        let (listed, targets) = (self.listed_pairs(), &self.matrix_targets().cells());
        let sources = &memory::collect(sources.starts());
        let (cost, only) = (self.timeline.model(), listed.as_deref());
        let found = find(Matrix { cost, sources, targets, only, threads });
        let mut found = found.map_err(|error| match error {
            MatrixError::Solve(error) => self.terrain.explain(error, &self.setting),
            MatrixError::TooManyPairs => Error::input(format!(
                "there are more than {MAX_PAIRS} pairs; a small `$until` keeps only the near ones"
            )),
        })?;
        if self.is_network() {
            found.retain(|pair| pair.source != pair.target);
        }
        Ok(found)
    }

    /// Whether the pairs link the sources to one another.
    pub fn is_network(&self) -> bool {
        self.pairs.is_some_and(Pairs::is_network)
    }

    /// The job's pairs as indices, in order, where they are only a few of all that there could be.
    pub(super) fn listed_pairs(&self) -> Option<Vec<(usize, usize)>> {
        let partner = |(source, place): (usize, &Place)| {
            let number = |it: &Place| it.label.number;
            Some((source, self.targets.places.binary_search_by_key(&number(place), number).ok()?))
        };
        match self.pairs? {
            Pairs::Matched => {
                Some(self.setting.sources.places.iter().enumerate().filter_map(partner).collect())
            }
            Pairs::Neighbours => Some(network::neighbours(&self.timeline)),
            _ => None,
        }
    }

    /// Whether there is anywhere for routes to end.
    pub(super) fn has_ends(&self) -> bool {
        self.is_network() || !self.targets.places.is_empty()
    }

    /// One route for each of the job's pairs that has one. Its cells run in the direction of travel.
    pub fn routes(&self, monitor: Monitor) -> Result<&[Pair<Route>]> {
        if let Some(routes) = self.routes.get() {
            return Ok(routes);
        }
        let mut routes = match self.pairs {
            Some(pairs) if pairs != Pairs::Nearest && self.has_ends() => {
                self.search(|matrix| matrix.routes(monitor))?
            }
            _ => self.nearest_pairs(|place, _| self.timeline.route(&place.cells)),
        };
        if self.terrain.options.toward {
            for Pair { found: route, .. } in &mut routes {
                route.cells.reverse();
                route.vertices.iter_mut().for_each(|vertices| vertices.reverse());
            }
        }
        Ok(self.routes.get_or_init(|| routes))
    }

    /// Each of [`CostRun::routes`] as a line, with its places, cost and length.
    pub(super) fn paths(&self, monitor: Monitor) -> Result<Product<'_>> {
        let feature = |pair| {
            route_feature(pair, &self.setting.sources, self.matrix_targets(), &self.setting.map)
        };
        Ok(Product::features(&self.setting.map, self.routes(monitor)?.iter().map(feature)))
    }

    /// The columns of the matrix: the targets or, if there are none, the sources.
    pub fn matrix_targets(&self) -> &Resolved {
        if self.targets.places.is_empty() { &self.setting.sources } else { &self.targets }
    }

    /// The cost of each of the job's pairs that has one, in order of source and then of target.
    pub fn matrix(&self, monitor: Monitor) -> Result<Vec<Pair<f64>>> {
        if self.pairs == Some(Pairs::Nearest) {
            let mut costs = self.nearest_pairs(|_, cost| Some(cost));
            costs.sort_by_key(|pair| pair.source);
            return Ok(costs);
        }
        self.search(|matrix| matrix.costs(monitor))
    }

    /// As [`CostRun::matrix`], with the length of each pair's route after its cost.
    pub fn links(&self, monitor: Monitor) -> Result<Vec<Pair<(f64, f64)>>> {
        self.search(|matrix| matrix.lengths(monitor))
    }

    /// The matrix with a row a pair.
    ///
    /// A pair with no route, or with a dropped place, has an empty cost. A time limit leaves such
    /// pairs out, since they may be nearly all.
    pub(super) fn matrix_table(&self, monitor: Monitor) -> Result<Product<'_>> {
        if self.is_network() {
            let header = MATRIX_HEADER.into_iter().chain(["length"]);
            return Ok(Product::table(header, self.rows(self.links(monitor)?, <[f64; 2]>::from)));
        }
        Ok(Product::table(MATRIX_HEADER, self.rows(self.matrix(monitor)?, |cost| [cost])))
    }

    fn rows<T: 'static, const N: usize>(
        &self,
        found: Vec<Pair<T>>,
        numbers: fn(T) -> [f64; N],
    ) -> Box<dyn Iterator<Item = Vec<Field>> + '_> {
        let (sources, targets) = (&self.setting.sources, self.matrix_targets());
        let row = move |source: &Label, target: &Label, found: Option<T>| {
            let labels = source.fields().into_iter().chain(target.fields());
            labels.chain(found.map_or([f64::INFINITY; N], numbers).map(Field::Number)).collect()
        };
        let by_index = move |(source, target): (usize, usize), found| {
            row(&sources.places[source].label, &targets.places[target].label, found)
        };
        if self.setting.until.is_some() || self.pairs == Some(Pairs::Nearest) {
            let joined = move |it: Pair<T>| by_index((it.source, it.target), Some(it.found));
            return Box::new(found.into_iter().map(joined));
        }
        let mut found = found.into_iter().peekable();
        let mut take = move |pair: Option<(usize, usize)>| {
            found.next_if(|it| Some((it.source, it.target)) == pair).map(|it| it.found)
        };
        if self.pairs == Some(Pairs::Neighbours) {
            let pairs = self.listed_pairs().into_iter().flatten();
            return Box::new(pairs.map(move |pair| by_index(pair, take(Some(pair)))));
        }
        let (sources, targets, is_network) =
            (sources.listed(), targets.listed(), self.is_network());
        let (matched, width) = (self.pairs == Some(Pairs::Matched), targets.len());
        let every = (0..sources.len()).flat_map(move |source| {
            let partners = if matched { source..source + 1 } else { 0..width };
            partners.map(move |target| (source, target))
        });
        Box::new(every.filter(move |it| !is_network || it.0 != it.1).map(
            move |(source, target)| {
                let ((source, from), (target, to)) = (sources[source], targets[target]);
                row(source, target, take(from.zip(to)))
            },
        ))
    }
}

/// A route as a line, with its places, cost and length.
pub(super) fn route_feature(
    pair: &Pair<Route>,
    sources: &Resolved,
    targets: &Resolved,
    map: &Map,
) -> (Shape, Value) {
    let (source, target) = (&sources.places[pair.source].label, &targets.places[pair.target].label);
    let properties = json!({
        "source_id": source.id, "source_name": source.name,
        "target_id": target.id, "target_name": target.name,
        "cost": pair.found.cost, "length": pair.found.length,
    });
    (Shape { lines: vec![line(&pair.found, map)], ..Shape::default() }, properties)
}

/// The centres of a route's cells, or at any angle of its vertices. On a raster that wraps, the line
/// runs on past the edge.
fn line(route: &Route, map: &Map) -> Vec<Spot> {
    let repeats = map.georef.as_ref().is_some_and(|it| it.repeats_first_column(map.shape));
    let seam = if repeats { 0.0 } else { 1.0 };
    let mut spots = vec![centre(route.cells[0])];
    for step in route.cells.windows(2) {
        let across = step[1].1 as f64 - step[0].1 as f64;
        let across = if across.abs() > 1.0 { -across.signum() * seam } else { across };
        spots.push((centre(step[1]).0, spots[spots.len() - 1].1 + across));
    }
    if let Some(vertices) = &route.vertices {
        let (mut vertices, mut cells) = (vertices.iter().peekable(), route.cells.iter());
        spots.retain(|_| cells.next().is_some_and(|cell| vertices.next_if_eq(&cell).is_some()));
    }
    // A line needs two vertices, even where the target is at its source.
    spots.resize(spots.len().max(2), spots[0]);
    spots
}
