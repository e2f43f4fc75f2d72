//! How much of the weights lies within each level: in all, by zone and by catchment.

use std::fmt;

use gridspread::analysis::zonal::{MAX_SUMS, Sums, Zonal, ZonalError};
use gridspread::{ArrivalField, Cell, Monitor, Timeline};
use gridspread_geo::position;
use serde::Serialize;

use super::capacity::Loads;
use super::weights::Weights;
use crate::error::{Error, Result};
use crate::places::{Label, Place};
use crate::product::{Field, Product};
use crate::setting::Setting;
use crate::words::{percent, plain, share_of, weight};

/// The most zones, or sources, in the table as text.
const SHOWN: usize = 20;

#[derive(Clone, Debug, Serialize)]
pub struct WeightsTable {
    pub levels: Vec<f64>,
    pub all: Counts,
    pub zones: Vec<Group>,
    /// What lies in no zone, if there are zones and anything does.
    pub no_zone: Option<Counts>,
    /// What each source reaches first.
    pub sources: Vec<Group>,
}

/// A zone's or a source's row.
#[derive(Clone, Debug, Serialize)]
pub struct Group {
    #[serde(flatten)]
    pub label: Label,
    #[serde(flatten)]
    pub counts: Counts,
}

/// One row of the table.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Counts {
    /// The weight reached by each level: each entry includes those before it.
    pub within: Vec<f64>,
    /// `within` as shares of `total`, from 0 to 1.
    pub shares: Vec<f64>,
    /// Reached after the last level.
    pub beyond: f64,
    pub unreached: f64,
    pub off_raster: f64,
    pub total: f64,
    /// What sources with a capacity take: of this row, or in a source's row, from anywhere.
    pub served: Option<f64>,
    pub capacity: Option<f64>,
    pub radius: Option<f64>,
    /// In an evacuation, what cannot get out in time even at 0, and what may leave at any time.
    pub too_late: Option<f64>,
    pub any_time: Option<f64>,
}

impl Counts {
    /// From the sums of each band, and then of beyond, unreached and off the raster.
    fn new(bins: &[f64]) -> Self {
        let (bands, &[beyond, unreached, off_raster]) =
            bins.split_last_chunk().expect("three more bins");
        Self { beyond, unreached, off_raster, ..Self::of_bands(bands, bins) }
    }

    /// From the bins of [`WeightsTable::leaving`].
    fn leaving(bins: &[f64]) -> Self {
        let &[too_late, ref bands @ .., beyond, any_time, unreached, off_raster] = bins else {
            unreachable!("there are five more bins")
        };
        let (too_late, any_time) = (Some(too_late), Some(any_time));
        Self { beyond, unreached, off_raster, too_late, any_time, ..Self::of_bands(bands, bins) }
    }

    fn of_bands(bands: &[f64], bins: &[f64]) -> Self {
        let running = |sum: &mut f64, band: &f64| {
            *sum += band;
            Some(*sum)
        };
        let within: Vec<f64> = bands.iter().scan(0.0, running).collect();
        let total: f64 = bins.iter().sum();
        let shares = within.iter().map(|&part| share_of(part, total)).collect();
        Self { within, shares, total, ..Self::default() }
    }

    /// The columns after the levels, by name. Every row of one table has the same ones.
    fn rest(&self) -> Vec<(&'static str, Option<f64>)> {
        let mut columns = vec![
            ("beyond", Some(self.beyond)),
            ("unreached", Some(self.unreached)),
            ("off_raster", Some(self.off_raster)),
            ("total", Some(self.total)),
        ];
        if self.served.is_some() {
            columns.extend([
                ("served", self.served),
                ("capacity", self.capacity),
                ("radius", self.radius),
            ]);
        }
        if self.too_late.is_some() {
            columns.extend([("too_late", self.too_late), ("any_time", self.any_time)]);
        }
        columns
    }
}

impl Weights {
    /// The row of all the weights alone, for any number of levels.
    pub fn within(
        &self,
        levels: &[f64],
        cost: impl Fn(Cell) -> f64 + Sync,
        threads: usize,
    ) -> Counts {
        let zonal = Zonal { weights: &self.counts.values, levels, zones: 0, sources: 0, threads };
        let (under, reached) = (|cell| self.landing.cell(cell), |cell| Some((cost(cell), 0)));
        let sums = zonal.sums(under, reached, |_| 0, Monitor::default());
        Counts::new(sums.expect("one row is not too many, and nothing cancels it").all())
    }

    fn sums(
        &self,
        levels: &[f64],
        sources: usize,
        reached: impl Fn(Cell) -> Option<(f64, u64)> + Sync,
        threads: usize,
        monitor: Monitor,
    ) -> Result<Sums> {
        let zones = self.zone_count();
        let zonal = Zonal { weights: &self.counts.values, levels, zones, sources, threads };
        let zone = |cell| self.zone(cell);
        let sums = zonal.sums(|cell| self.landing.cell(cell), reached, zone, monitor);
        sums.map_err(|error| match error {
            ZonalError::Cancelled(cancelled) => cancelled.into(),
            ZonalError::TooManySums => Error::input(format!(
                "the weights table would pass {MAX_SUMS} numbers; give fewer `$levels`"
            )),
        })
    }
}

impl WeightsTable {
    pub(super) fn count(
        weights: &Weights,
        timeline: &(impl Timeline + ArrivalField),
        levels: Vec<f64>,
        setting: &Setting,
        monitor: Monitor,
    ) -> Result<Self> {
        let reached = |cell| Some((timeline.arrival(cell), timeline.cause(position(cell))?));
        let sources = &setting.sources.places;
        let sums = weights.sums(&levels, sources.len(), reached, setting.threads, monitor)?;
        let group = |(number, source): (usize, &Place)| Group {
            label: source.label.clone(),
            counts: Counts::new(sums.source(number)),
        };
        let sources = (1..).zip(sources.iter()).map(group).collect();
        Ok(Self { sources, ..Self::by_zone(weights, levels, &sums, Counts::new) })
    }

    /// How much must leave within each level, given each cell's `latest` time. What has no route
    /// is unreached.
    pub(super) fn leaving(
        weights: &Weights,
        latest: &(dyn Fn(Cell) -> f64 + Sync),
        levels: Vec<f64>,
        setting: &Setting,
        monitor: Monitor,
    ) -> Result<Self> {
        // Two more bands set apart the negative times and the infinite ones.
        let bands = [&[0_f64.next_down()], &levels[..], &[f64::MAX]].concat();
        let reached = |cell| Some((latest(cell), 0)).filter(|(time, _)| *time > f64::NEG_INFINITY);
        let sums = weights.sums(&bands, 0, reached, setting.threads, monitor)?;
        Ok(Self::by_zone(weights, levels, &sums, Counts::leaving))
    }

    /// The table without its sources.
    fn by_zone(
        weights: &Weights,
        levels: Vec<f64>,
        sums: &Sums,
        counts: fn(&[f64]) -> Counts,
    ) -> Self {
        let labels = weights.zones.iter().flat_map(|zones| &zones.labels);
        let group = |(zone, label): (usize, &Label)| Group {
            label: label.clone(),
            counts: counts(sums.zone(zone)),
        };
        let no_zone = counts(sums.zone(0));
        Self {
            all: counts(sums.all()),
            zones: (1..).zip(labels).map(group).collect(),
            no_zone: (weights.zones.is_some() && no_zone.total > 0.0).then_some(no_zone),
            sources: Vec::new(),
            levels,
        }
    }

    /// Adds what the sources serve.
    pub(super) fn with_loads(mut self, Loads { capacities, service, by_zone, .. }: &Loads) -> Self {
        self.all.served = Some(service.loads.iter().map(|load| load.served).sum());
        self.no_zone.iter_mut().for_each(|counts| counts.served = Some(by_zone[0]));
        for (zone, &served) in self.zones.iter_mut().zip(&by_zone[1..]) {
            zone.counts.served = Some(served);
        }
        for ((source, load), &capacity) in
            self.sources.iter_mut().zip(&service.loads).zip(capacities)
        {
            let counts = &mut source.counts;
            (counts.served, counts.capacity, counts.radius) =
                (Some(load.served), Some(capacity), load.radius);
        }
        self
    }

    /// Each row's kind, label and counts, with at most `most` zones and as many sources.
    fn rows(&self, most: usize) -> impl Iterator<Item = (&'static str, Option<&Label>, &Counts)> {
        let zones =
            self.zones.iter().take(most).map(|zone| ("zone", Some(&zone.label), &zone.counts));
        let sources = self
            .sources
            .iter()
            .take(most)
            .map(|source| ("source", Some(&source.label), &source.counts));
        let no_zone = self.no_zone.iter().map(|counts| ("no zone", None, counts));
        [("all", None, &self.all)].into_iter().chain(zones).chain(no_zone).chain(sources)
    }

    pub(super) fn into_product(self) -> Product<'static> {
        let mut header = ["group", "id", "name"].map(String::from).to_vec();
        header.extend(
            self.levels
                .iter()
                .flat_map(|level| [format!("within_{level}"), format!("share_{level}")]),
        );
        header.extend(self.all.rest().into_iter().map(|(name, _)| name.into()));
        let rows = self.rows(usize::MAX).map(|(group, label, counts)| {
            let mut row = vec![Field::Text(group.into())];
            row.extend(label.map_or([Field::Empty, Field::Empty], Label::fields));
            let bands = counts
                .within
                .iter()
                .zip(&counts.shares)
                .flat_map(|(&within, &share)| [within, share]);
            row.extend(bands.map(Field::Number));
            row.extend(
                counts.rest().into_iter().map(|(_, it)| it.map_or(Field::Empty, Field::Number)),
            );
            row
        });
        Product::table(header, rows.collect::<Vec<_>>().into_iter())
    }
}

impl fmt::Display for WeightsTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut header = vec!["Weights".to_owned()];
        header.extend(self.levels.iter().map(|level| format!("within {level}")));
        header.extend(self.all.rest().into_iter().map(|(name, _)| name.replace('_', " ")));
        let amount = |amount| weight(amount, self.all.total);
        let mut table = vec![header];
        for (group, label, counts) in self.rows(SHOWN) {
            let mut line = vec![
                label.map_or(group.into(), |label| format!("{group} {}", plain(label.text()))),
            ];
            let bands = counts.within.iter().zip(&counts.shares);
            line.extend(
                bands.map(|(&within, &share)| format!("{} {:>6}", amount(within), percent(share))),
            );
            line.extend(counts.rest().into_iter().map(|(_, it)| it.map_or("-".into(), amount)));
            table.push(line);
        }
        crate::words::write_table(f, &table)?;
        if self.zones.len().max(self.sources.len()) > SHOWN {
            writeln!(
                f,
                "Only the first {SHOWN} of each kind are shown; `$table` writes them all."
            )?;
        }
        Ok(())
    }
}
