//! Costs or routes between many places: a search from each, shared among threads.

use std::convert::identity;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use crate::cost::{Cost, Route, Router};
use crate::{Cancelled, Cell, Monitor, SolveError, Source, memory, threads};

/// The most pairs that are held at once.
pub const MAX_PAIRS: usize = 100_000_000;
/// Up to this many targets, asking about each is quicker than looking up every cell reached.
const FEW_TARGETS: usize = 1000;
/// A cost that is summed from the other end differs by far less than this share.
const ROUNDING: f64 = 1e-9;

/// The places to join. Results list the pairs that are joined within the model's limit, in order of
/// source and then of target.
#[derive(Clone, Copy, Debug)]
pub struct Matrix<'a> {
    /// The surface. Its own sources play no part.
    pub cost: &'a Cost<'a>,
    /// Where routes start.
    pub sources: &'a [Source],
    /// The cells of each place where they end.
    pub targets: &'a [&'a [Cell]],
    /// The (source, target) indices to ask about, if not all. A source's targets keep this order.
    pub only: Option<&'a [(usize, usize)]>,
    /// The most threads to use. The result never depends on it.
    pub threads: usize,
}

/// A cost or a route between two places.
#[derive(Clone, Debug, PartialEq)]
pub struct Pair<T> {
    /// An index into [`Matrix::sources`].
    pub source: usize,
    /// An index into [`Matrix::targets`].
    pub target: usize,
    /// The cost or the route.
    pub found: T,
}

/// Why a [`Matrix`] was not finished.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum MatrixError {
    /// A search failed, or was cancelled.
    #[error(transparent)]
    Solve(#[from] SolveError),
    /// The result would pass [`MAX_PAIRS`].
    #[error("there are more than {MAX_PAIRS} pairs")]
    TooManyPairs,
}

impl From<Cancelled> for MatrixError {
    fn from(cancelled: Cancelled) -> Self {
        Self::Solve(cancelled.into())
    }
}

impl Matrix<'_> {
    /// The least cost of each pair, by a search from each place on the side that has fewer.
    pub fn costs(&self, monitor: Monitor) -> Result<Vec<Pair<f64>>, MatrixError> {
        if self.is_quicker_backward() {
            self.backward(monitor)
        } else {
            self.each_source(COST, monitor)
        }
    }

    /// The cost and the length of each pair's route, without its cells.
    pub fn lengths(&self, monitor: Monitor) -> Result<Vec<Pair<(f64, f64)>>, MatrixError> {
        self.each_source(Finding::OfRoute(|route| (route.cost, route.length)), monitor)
    }

    /// The least-cost route of each pair.
    pub fn routes(&self, monitor: Monitor) -> Result<Vec<Pair<Route>>, MatrixError> {
        self.each_source(Finding::OfRoute(identity), monitor)
    }

    /// A place that a search would refuse, or never reach, is left to the forward one.
    fn is_quicker_backward(&self) -> bool {
        let (rows, cols) = self.cost.values().shape();
        let is_usable = |cells: &[Cell]| {
            cells.iter().all(|&(row, col)| row < rows && col < cols)
                && cells.iter().any(|&cell| !self.cost.is_barrier(cell))
        };
        self.only.is_none()
            && self.cost.is_reversible()
            && self.targets.len() < self.sources.len()
            && self.targets.iter().all(|cells| is_usable(cells))
            && self.sources.iter().all(|source| source.start() >= 0.0 && is_usable(source.cells()))
    }

    /// The costs, by a search from each target with the steps reversed.
    fn backward(&self, monitor: Monitor) -> Result<Vec<Pair<f64>>, MatrixError> {
        let limit = self.cost.limit();
        let (surely_within, surely_past) = (limit * (1.0 - ROUNDING), limit * (1.0 + ROUNDING));
        let cost = &self.cost.view().reversed().until(surely_past);
        let sources =
            &memory::collect(self.targets.iter().map(|it| Source::new(it.iter().copied())));
        let targets = &memory::collect(self.sources.iter().map(Source::cells));
        let mut pairs = Matrix { cost, sources, targets, ..*self }.each_source(COST, monitor)?;
        let mut doubtful = Vec::new();
        pairs.retain_mut(|Pair { source, target, found }| {
            std::mem::swap(source, target);
            *found += self.sources[*source].start();
            if (surely_within..=surely_past).contains(found) {
                memory::push(&mut doubtful, (*source, *target));
            }
            *found < surely_within
        });
        // Only the forward sum says which side of the limit these are on.
        if !doubtful.is_empty() {
            let forward = Matrix { only: Some(&doubtful), ..*self };
            memory::extend(&mut pairs, forward.each_source(COST, monitor)?);
        }
        pairs.sort_unstable_by_key(|pair| (pair.source, pair.target));
        Ok(pairs)
    }

    fn each_source<T: Send>(
        &self,
        finding: Finding<T>,
        monitor: Monitor,
    ) -> Result<Vec<Pair<T>>, MatrixError> {
        let choice = self.choice()?;
        let (found, held) = (Mutex::new(Vec::new()), AtomicUsize::new(0));
        let router = || Ok(self.cost.view().router()?);
        let search = |router: &mut Router, source: u64, monitor: Monitor| {
            monitor.report(0.0)?;
            let pairs = self.pairs_from(source as usize, &choice, &finding, router, monitor)?;
            if held.fetch_add(pairs.len(), Relaxed) + pairs.len() > MAX_PAIRS {
                return Err(MatrixError::TooManyPairs);
            }
            memory::push(&mut threads::lock(&found), (source, pairs));
            Ok(())
        };
        threads::monitored(self.threads, self.sources.len() as u64, monitor, router, search)?;
        let mut found = found.into_inner().expect("no thread panicked");
        found.sort_unstable_by_key(|&(source, _)| source);
        Ok(memory::collect(found.into_iter().flat_map(|(_, pairs)| pairs)))
    }

    fn choice(&self) -> Result<Choice, MatrixError> {
        if let Some(only) = self.only {
            let mut listed = memory::filled(self.sources.len(), Vec::new());
            only.iter().for_each(|&(source, target)| listed[source].push(target));
            Ok(Choice::Listed(listed))
        } else if self.cost.has_limit() && self.targets.len() > FEW_TARGETS {
            let mut at = TargetsAt::default();
            for (target, cells) in self.targets.iter().enumerate() {
                cells.iter().for_each(|&cell| at.entry(cell).or_default().push(target));
            }
            Ok(Choice::Reached(at))
        } else if !self.cost.has_limit() && self.sources.len() * self.targets.len() > MAX_PAIRS {
            Err(MatrixError::TooManyPairs)
        } else {
            Ok(Choice::All)
        }
    }

    fn pairs_from<T>(
        &self,
        source: usize,
        choice: &Choice,
        finding: &Finding<T>,
        router: &mut Router,
        monitor: Monitor,
    ) -> Result<Vec<Pair<T>>, SolveError> {
        let start = &self.sources[source];
        let pair = |target, found| Pair { source, target, found };
        let chosen: Vec<usize> = match choice {
            Choice::All => memory::collect(0..self.targets.len()),
            Choice::Listed(listed) if listed[source].is_empty() => return Ok(Vec::new()),
            Choice::Listed(listed) => listed[source].clone(),
            Choice::Reached(targets_at) => {
                let reached = within_reach(router, start, targets_at, monitor)?.into_iter();
                match finding {
                    Finding::OfCost(keep) => {
                        return Ok(reached.map(|(target, it)| pair(target, keep(it))).collect());
                    }
                    Finding::OfRoute(_) if reached.len() == 0 => return Ok(Vec::new()),
                    Finding::OfRoute(_) => reached.map(|(target, _)| target).collect(),
                }
            }
        };
        let cells = memory::collect(chosen.iter().map(|&target| self.targets[target]));
        Ok(match finding {
            Finding::OfCost(keep) => {
                let costs = chosen.into_iter().zip(router.costs(start, &cells, monitor)?);
                let joined = costs.filter(|(_, cost)| cost.is_finite());
                memory::collect(joined.map(|(target, cost)| pair(target, keep(cost))))
            }
            Finding::OfRoute(keep) => {
                let routes = chosen.into_iter().zip(router.routes(start, &cells, monitor)?);
                memory::collect(routes.filter_map(|(target, it)| Some(pair(target, keep(it?)))))
            }
        })
    }
}

type TargetsAt = FxHashMap<Cell, Vec<usize>>;

/// Which targets to ask about, for each source.
enum Choice {
    All,
    Listed(Vec<Vec<usize>>),
    /// Those within the limit, found by the cells that a search reaches and not one by one.
    Reached(TargetsAt),
}

/// Each target that a search to the limit reaches, in order, with its least cost.
fn within_reach(
    router: &mut Router,
    source: &Source,
    targets_at: &TargetsAt,
    monitor: Monitor,
) -> Result<Vec<(usize, f64)>, SolveError> {
    let mut reached = Vec::new();
    router.reach(source, monitor, |cell, cost| {
        reached.extend(targets_at.get(&cell).into_iter().flatten().map(|&target| (target, cost)));
    })?;
    reached.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    reached.dedup_by_key(|(target, _)| *target);
    Ok(reached)
}

/// What is kept of each pair, and whether that takes its route or only its cost.
enum Finding<T> {
    OfCost(fn(f64) -> T),
    OfRoute(fn(Route) -> T),
}

const COST: Finding<f64> = Finding::OfCost(identity);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cost::Walk;
    use crate::testing::any_cell;
    use crate::{Grid, Neighbours};

    #[test]
    fn searching_from_the_targets_finds_the_same_pairs() {
        let (mut rng, shape) = (fastrand::Rng::with_seed(7), (12, 17));
        for round in 0..12 {
            let mut value = |_| if rng.u8(..7) == 0 { f64::NAN } else { 1.0 + 9.0 * rng.f64() };
            let [factors, heights] = [(); 2].map(|()| Grid::from_fn(shape.0, shape.1, &mut value));
            let cost = Cost::new(&factors).cell_size_by_row(|row| (20.0 + row, 30.0));
            let cost = if round % 2 == 0 { cost.walk(Walk::Tobler, &heights) } else { cost };
            let neighbours = [Neighbours::Four, Neighbours::Eight, Neighbours::Sixteen][round % 3];
            let cost =
                cost.neighbours(neighbours).toward(rng.bool()).squeeze(rng.bool()).wrap(rng.bool());
            let cells = std::iter::repeat_with(|| any_cell(&mut rng, shape));
            let cells: Vec<_> = cells.filter(|&cell| !cost.is_barrier(cell)).take(24).collect();
            let source = |cells: &[Cell]| Source::new(cells.to_vec()).starting_at(rng.f64());
            let sources = &cells[4..].chunks(2).map(source).collect::<Vec<_>>();
            let targets = &[&cells[..1], &cells[1..4]];
            let both_ways = |until| {
                let cost = &cost.view().until(until);
                let matrix = Matrix { cost, sources, targets, only: None, threads: 1 };
                assert!(matrix.is_quicker_backward());
                let forward = matrix.each_source(COST, Monitor::default()).unwrap();
                let backward = matrix.costs(Monitor::default()).unwrap();
                assert_eq!(backward.len(), forward.len());
                for (one, other) in forward.iter().zip(backward) {
                    assert_eq!((one.source, one.target), (other.source, other.target));
                    assert!((one.found - other.found).abs() <= 1e-14 * one.found);
                }
                forward
            };
            // A limit that is exactly a pair's cost keeps it, and one a bit less does not.
            for pair in both_ways(f64::INFINITY).iter().take(3) {
                assert!(both_ways(pair.found).len() > both_ways(pair.found.next_down()).len());
            }
        }
    }
}
