//! Searches from each source on its own, shared among threads.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use gridspread::cost::{Route, Router};
use gridspread::{Cell, Monitor, SolveError, Source};

use super::CostRun;
use crate::map::places::Resolved;
use crate::{Error, Result};

/// The most pairs that are held at once.
const MAX_PAIRS: usize = 100_000_000;

/// Which sources go with which targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairs {
    /// Each target with its nearest source.
    Nearest,
    All,
    /// The first with the first, the second with the second, and so on.
    Matched,
}

impl FromStr for Pairs {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().as_str() {
            "nearest" => Ok(Self::Nearest),
            "all" => Ok(Self::All),
            "matched" => Ok(Self::Matched),
            _ => Err("expected nearest, all or matched"),
        }
    }
}

/// A cost or a route between two places, which are indices into their [`Resolved::places`].
#[derive(Clone, Debug)]
pub struct Pair<T> {
    pub source: usize,
    pub target: usize,
    pub found: T,
}

pub(super) fn check_matched(sources: &Resolved, targets: &Resolved) -> Result<()> {
    match (sources.listed().len(), targets.listed().len()) {
        (sources, targets) if sources == targets => Ok(()),
        (sources, targets) => Err(Error::input(format!(
            "matched `--pairs` need as many targets as sources, not {targets} and {sources}"
        ))),
    }
}

fn too_many_pairs() -> Error {
    Error::input(format!(
        "there are more than {MAX_PAIRS} pairs; a small `--until` keeps only the near ones"
    ))
}

/// Which targets to ask about, for each source.
enum Choice {
    All,
    Matched,
    /// Those within the limit, found by the cells that a search reaches and not one by one.
    Reached(HashMap<Cell, Vec<usize>>),
}

/// What a search finds for a pair: its cost, or its whole route.
pub(super) trait Finding: Sized + Send {
    /// The finding, if its cost is all that there is to it.
    fn from_cost(cost: f64) -> Option<Self>;

    fn search(
        router: &mut Router,
        source: &Source,
        targets: &[&[Cell]],
        monitor: Monitor,
    ) -> Result<Vec<Option<Self>>, SolveError>;
}

impl Finding for f64 {
    fn from_cost(cost: f64) -> Option<Self> {
        Some(cost)
    }

    fn search(
        router: &mut Router,
        source: &Source,
        targets: &[&[Cell]],
        monitor: Monitor,
    ) -> Result<Vec<Option<Self>>, SolveError> {
        let costs = router.costs(source, targets, monitor)?;
        Ok(costs.into_iter().map(|cost| cost.is_finite().then_some(cost)).collect())
    }
}

impl Finding for Route {
    fn from_cost(_: f64) -> Option<Self> {
        None
    }

    fn search(
        router: &mut Router,
        source: &Source,
        targets: &[&[Cell]],
        monitor: Monitor,
    ) -> Result<Vec<Option<Self>>, SolveError> {
        router.routes(source, targets, monitor)
    }
}

/// Each target that a search to the limit reaches, in order, with its least cost.
fn within_reach(
    router: &mut Router,
    source: &Source,
    targets_at: &HashMap<Cell, Vec<usize>>,
    monitor: Monitor,
) -> Result<Vec<(usize, f64)>, SolveError> {
    let mut reached = Vec::new();
    router.reach(source, monitor, |cell, cost| {
        reached.extend(targets_at.get(&cell).into_iter().flatten().map(|&target| (target, cost)));
    })?;
    reached.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    reached.dedup_by_key(|(target, _)| *target);
    Ok(reached)
}

impl CostRun<'_> {
    /// What is found for each of the job's pairs that is joined, in order of source and then of
    /// target.
    pub(super) fn each_pair<T: Finding>(
        &self,
        targets: &Resolved,
        monitor: Monitor,
    ) -> Result<Vec<Pair<T>>> {
        let choice = self.choice(targets)?;
        self.each_source(monitor, |router, source, monitor| {
            let place = &self.site.sources.places[source];
            let (start, number) = (place.source(), place.label.number);
            let pair = |target, found: Option<T>| Some(Pair { source, target, found: found? });
            let chosen: Vec<usize> = match &choice {
                Choice::All => (0..targets.places.len()).collect(),
                Choice::Matched => targets
                    .places
                    .binary_search_by_key(&number, |it| it.label.number)
                    .into_iter()
                    .collect(),
                Choice::Reached(targets_at) => {
                    let reached = within_reach(router, &start, targets_at, monitor)?;
                    let known =
                        reached.iter().map(|&(target, cost)| pair(target, T::from_cost(cost)));
                    if let Some(pairs) = known.collect() {
                        return Ok(pairs);
                    }
                    reached.into_iter().map(|(target, _)| target).collect()
                }
            };
            let cells: Vec<_> =
                chosen.iter().map(|&target| &targets.places[target].cells[..]).collect();
            let found = chosen.into_iter().zip(T::search(router, &start, &cells, monitor)?);
            Ok(found.filter_map(|(target, found)| pair(target, found)).collect())
        })
    }

    fn choice(&self, targets: &Resolved) -> Result<Choice> {
        // Below this many targets, asking about each is quicker than looking up every cell reached.
        const FEW: usize = 1000;
        let pairs = self.site.sources.places.len() * targets.places.len();
        if self.pairs == Some(Pairs::Matched) {
            Ok(Choice::Matched)
        } else if self.site.until.is_some() && targets.places.len() > FEW {
            let mut at: HashMap<_, Vec<_>> = HashMap::new();
            for (index, place) in targets.places.iter().enumerate() {
                place.cells.iter().for_each(|&cell| at.entry(cell).or_default().push(index));
            }
            Ok(Choice::Reached(at))
        } else if self.site.until.is_none() && pairs > MAX_PAIRS {
            Err(too_many_pairs())
        } else {
            Ok(Choice::All)
        }
    }

    /// Runs `search` on each source's index, with a router for each thread.
    fn each_source<T: Send>(
        &self,
        monitor: Monitor,
        search: impl Fn(&mut Router, usize, Monitor) -> Result<Vec<Pair<T>>, SolveError> + Sync,
    ) -> Result<Vec<Pair<T>>> {
        let count = self.site.sources.places.len();
        let (next, held, stop) = (AtomicUsize::new(0), AtomicUsize::new(0), AtomicBool::new(false));
        // Only the calling thread may speak to the monitor; the others hear of a stop from it.
        let work = |monitor: Monitor| -> Result<Vec<Pair<T>>, SolveError> {
            let listen = |_| {
                if monitor.report(next.load(Relaxed) as f64 / count as f64).is_err() {
                    stop.store(true, Relaxed);
                }
                if stop.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let (relay, mut found) = (Monitor::new(&listen), Vec::new());
            let mut router = self.timeline.model().view().router()?;
            while let Some(source) =
                Some(next.fetch_add(1, Relaxed)).filter(|&source| source < count)
            {
                relay.report(0.0)?;
                let pairs = search(&mut router, source, relay)?;
                stop.fetch_or(held.fetch_add(pairs.len(), Relaxed) > MAX_PAIRS, Relaxed);
                found.extend(pairs);
            }
            Ok(found)
        };
        let shares = std::thread::scope(|scope| {
            let spawn = |_| {
                std::thread::Builder::new().spawn_scoped(scope, || work(Monitor::default())).ok()
            };
            let others: Vec<_> = (1..self.site.threads.min(count)).map_while(spawn).collect();
            let own = work(monitor);
            let others = others
                .into_iter()
                .map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            others.chain([own]).collect::<Result<Vec<_>, _>>()
        });
        if held.into_inner() > MAX_PAIRS {
            return Err(too_many_pairs());
        }
        let shares = shares.map_err(|error| self.terrain.explain(error, &self.site))?;
        let mut found: Vec<_> = shares.into_iter().flatten().collect();
        found.sort_by_key(|pair| pair.source);
        Ok(found)
    }
}
