//! A landscape under one weather: how fire behaves in each cell, in each period.

use std::sync::Arc;

use super::beds::{Bed, Beds};
use super::crown::{CrownFire, Crowning, Exposure, Stand};
use super::day::BurnPeriod;
use super::ember::{Embers, Spotting};
use super::flames::Flames;
use super::hull::{Hull, Oval};
use super::land::Land;
use super::metric::{HORIZON, Metric, Tilt};
use super::moisture::Steps;
use super::patches::Patches;
use super::rothermel::Ellipse;
use super::{Behaviour, FuelBed, Weather, Wind, WindGrid, WindHeight};
use crate::{Cell, memory};

/// A stretch of time with one wind and one moisture.
#[derive(Clone, Copy, Debug)]
pub(super) struct Period {
    /// The burning minute at which the next period starts.
    pub end: f32,
    wind: usize,
    /// The step of moisture.
    step: usize,
}

/// A wind as the fire meets it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Breeze {
    /// At 20 ft, or at midflame height if that is where it was measured.
    pub speed_m_per_s: f64,
    /// The unit vector of grid (east, north) towards which it blows.
    pub towards: (f64, f64),
}

impl Breeze {
    fn new(wind: Wind, height: WindHeight, north: f64) -> Self {
        let above_20_ft = if height == WindHeight::TenMetres { 1.15 } else { 1.0 };
        Self {
            speed_m_per_s: wind.speed_m_per_s() / above_20_ft,
            towards: (wind.from_degrees() + 180.0 + north).to_radians().sin_cos(),
        }
    }
}

#[derive(Clone, Debug)]
enum Winds {
    Even(Breeze),
    Grid(WindGrid),
}

/// The surface fire in one cell, in one period.
struct Site<'a> {
    bed: &'a Bed,
    tilt: Tilt,
    exposure: Exposure,
    ellipse: Ellipse,
}

/// The solver's times, which are `f32`, are [burning minutes](super::day).
#[derive(Clone, Debug)]
pub(super) struct Conditions {
    pub land: Arc<Land>,
    pub periods: Vec<Period>,
    /// The last of the solver's times at which fire spreads.
    pub until: f32,
    pub burn_period: Option<BurnPeriod>,
    pub crown_fire: Option<CrownFire>,
    spotting: Option<Spotting>,
    winds: Vec<Winds>,
    wind_height: WindHeight,
    beds: Beds,
    /// Whether fuel that is too wet may dry.
    pub moisture_changes: bool,
    /// Stands in for the landscape's where wind grids make all cells unlike.
    no_patches: Option<Patches>,
}

impl Conditions {
    /// Weather that starts after minute `until` is left out.
    pub fn new(land: &Arc<Land>, weather: &Weather, until: f64) -> Self {
        let &Weather { wind_height, burn_period, spotting, .. } = weather;
        let winds = &weather.periods[..weather.periods.partition_point(|wind| wind.0 <= until)];
        let steps = Steps::new(&weather.moisture_changes, until);
        let burning = |minute| burn_period.map_or(minute, |period| period.burning(minute));
        let starts = (winds.iter().map(|wind| burning(wind.0)), steps.starts().map(burning));
        let each = winds.iter().enumerate().map(|(place, &(_, wind))| {
            let even = || Winds::Even(Breeze::new(wind, wind_height, land.true_north));
            weather.wind_grids.get(&place).cloned().map_or_else(even, Winds::Grid)
        });
        let moisture_changes = !weather.moisture_changes.is_empty();
        let horizon = if moisture_changes { HORIZON } else { f32::INFINITY };
        Self {
            land: Arc::clone(land),
            periods: periods(starts.0, starts.1),
            until: no_later(burning(until)).min(horizon),
            burn_period,
            crown_fire: weather.crown_fire.filter(|_| wind_height != WindHeight::Midflame),
            spotting,
            winds: memory::collect(each),
            wind_height,
            beds: Beds::new(&land.fuels.models, weather, &steps),
            moisture_changes,
            no_patches: (!weather.wind_grids.is_empty()).then(|| Patches::none(land.plots.shape())),
        }
    }

    /// The burning minutes by a minute on the clock.
    pub fn burning(&self, minute: f64) -> f64 {
        self.burn_period.map_or(minute, |period| period.burning(minute))
    }

    /// The minute on the clock at one of the solver's times.
    #[inline]
    pub fn clock(&self, time: f32) -> f64 {
        self.burn_period.map_or(time.into(), |period| period.clock(time.into()))
    }

    #[inline]
    pub fn period_at(&self, time: f32) -> usize {
        self.periods[..self.periods.len() - 1].partition_point(|period| period.end <= time)
    }

    /// The start of the first period after `period` that is `wanted`, if wet fuel may dry.
    pub fn wait(&self, period: usize, wanted: impl Fn(usize) -> bool) -> Option<f32> {
        let later = period + 1..if self.moisture_changes { self.periods.len() } else { 0 };
        later.into_iter().find(|&next| wanted(next)).map(|next| self.periods[next - 1].end)
    }

    /// Whether fire that is set in a cell at `time` will spread, then or later.
    pub fn catches(&self, cell: Cell, time: f32) -> bool {
        let (period, burns) = (self.period_at(time), |period| self.bed(cell, period).is_some());
        burns(period) || self.has_fuel(cell) && self.wait(period, burns).is_some()
    }

    /// Whether the cell would burn if it were dry.
    pub fn has_fuel(&self, cell: Cell) -> bool {
        let models = &self.land.fuels.models;
        self.land.plots.get(cell).is_some_and(|plot| models[usize::from(plot.fuel)].burns())
    }

    /// Rectangles in which every cell burns alike.
    pub fn patches(&self) -> &Patches {
        self.no_patches.as_ref().unwrap_or_else(|| self.land.patches(self.crown_fire.is_some()))
    }

    /// Bits that only cells which burn alike share.
    pub fn kind(&self, cell @ (row, col): Cell) -> [u64; 3] {
        let [gradient, rest] = self.land.plots[cell].words();
        let apart = match (&self.no_patches, self.crown_fire) {
            (Some(_), _) => (row as u64) << 32 | col as u64,
            (None, Some(_)) => self.land.plots.density(cell).to_bits().into(),
            (None, None) => 0,
        };
        [gradient, rest, apart]
    }

    /// The embers of a run with this random word, if there is spotting.
    pub fn embers(&self, random: u64) -> Option<Embers> {
        let cell_m2 = (self.land.east_per_col * self.land.north_per_row).abs();
        self.spotting.map(|spotting| Embers::new(spotting, cell_m2, random))
    }

    #[inline]
    pub fn wind(&self, cell: Cell, period: usize) -> Breeze {
        match &self.winds[self.periods[period].wind] {
            Winds::Even(breeze) => *breeze,
            Winds::Grid(grid) => Breeze::new(grid.at(cell), self.wind_height, 0.0),
        }
    }

    /// The cell's fuel bed, or `None` if it does not burn then or is off the grid.
    #[inline(always)]
    pub fn bed(&self, cell: Cell, period: usize) -> Option<&FuelBed> {
        self.beds(cell, period).map(|bed| &bed.surface)
    }

    #[inline(always)]
    fn beds(&self, cell: Cell, period: usize) -> Option<&Bed> {
        let fuel = self.land.plots.get(cell)?.fuel.into();
        self.beds.get(&self.land.fuels.models, fuel, self.periods[period].step)
    }

    #[inline]
    fn tilt(&self, cell: Cell) -> Tilt {
        Tilt::new(self.land.plots[cell].gradient, self.land.east_per_col, self.land.north_per_row)
    }

    #[inline(always)]
    fn site(&self, cell: Cell, period: usize) -> Option<Site<'_>> {
        let (bed, plot) = (self.beds(cell, period)?, &self.land.plots[cell]);
        let adjustment = if self.wind_height == WindHeight::Midflame {
            1.0
        } else {
            let model = &self.land.fuels.models[usize::from(plot.fuel)];
            let (cover, height) = (f64::from(plot.cover), f64::from(plot.height_cm));
            model.wind_adjustment(cover / 100.0, height / 100.0, None)
        };
        let (tilt, wind) = (self.tilt(cell), self.wind(cell, period));
        let (wind_m_per_s, towards) = (wind.speed_m_per_s, tilt.turn(wind.towards));
        let exposure = Exposure { wind_m_per_s, adjustment, towards, slope: tilt.slope };
        Some(Site { bed, tilt, exposure, ellipse: exposure.surface(&bed.surface) })
    }

    /// The cell's trees, if there is crown fire and they could carry it.
    fn stand<'a>(&'a self, cell: Cell, bed: &'a Bed) -> Option<(CrownFire, Stand<'a>)> {
        let plot = Some(&self.land.plots[cell]).filter(|it| it.cover > 0 && it.height_cm > 0)?;
        let (timber, density_kg_per_m3) =
            (bed.timber.as_ref()?, self.land.plots.density(cell).into());
        Some((self.crown_fire?, Stand { bed: &bed.surface, timber, plot, density_kg_per_m3 }))
    }

    /// The cell's crown fire, if a surface fire of this rate lights it.
    fn crowning(&self, cell: Cell, site: &Site, rate: f64) -> Option<Crowning> {
        let (crown_fire, stand) = self.stand(cell, site.bed)?;
        (rate >= crown_fire.initiation_rate(stand))
            .then(|| crown_fire.crowning(stand, &site.exposure))
    }

    /// The cell's surface fire, and its crown fire whether or not that is lit.
    pub fn fires(&self, cell: Cell, period: usize) -> Option<(Oval, Option<Crowning>)> {
        let site = self.site(cell, period)?;
        Some((site.ellipse.into(), self.crowning(cell, &site, f64::INFINITY)))
    }

    /// The head fire, with its bearing from true north.
    pub fn head(&self, cell: Cell, period: usize) -> Option<Behaviour> {
        let site @ Site { bed, tilt, mut ellipse, .. } = self.site(cell, period)?;
        let uphill = tilt.uphill.0.atan2(tilt.uphill.1).to_degrees() - self.land.true_north;
        let rate = ellipse.rate_m_per_min;
        let Some(crowning) = self.crowning(cell, &site, rate) else {
            return Some(bed.surface.describe(ellipse, uphill));
        };
        if let Some(crown) = crowning.oval(&ellipse.into()) {
            ellipse.length_to_width = (crown.half_length() / crown.flank).max(1.0);
            ellipse.head = crown.direction;
        }
        let flames = crowning.flames(rate, crowning.active.head);
        Some(Behaviour {
            rate_m_per_min: crowning.blend(rate, crowning.active.head).rate,
            intensity_kw_per_m: flames.intensity_kw_per_m,
            flame_length_m: flames.length_m(),
            fire_type: flames.fire_type,
            ..bed.surface.describe(ellipse, uphill)
        })
    }

    /// The metric of a cell that does not burn in some period.
    fn unburnable(&self, cell: Cell) -> Metric {
        if self.moisture_changes && self.has_fuel(cell) { Metric::STALLED } else { Metric::BLOCKED }
    }

    /// How long moves take in the cell's surface fire.
    pub fn metric(&self, cell: Cell, period: usize) -> Metric {
        let site = self.site(cell, period);
        site.map_or_else(|| self.unburnable(cell), |site| Metric::new(site.ellipse, &site.tilt))
    }

    /// How long they take if its crowns may burn too.
    pub fn hull(&self, cell: Cell, period: usize) -> Hull {
        let Some(site) = self.site(cell, period) else {
            return Hull::of_surface(self.unburnable(cell));
        };
        let crowning = self.crowning(cell, &site, site.ellipse.rate_m_per_min);
        Hull::new(site.ellipse, crowning.and_then(|it| it.oval(&site.ellipse.into())), &site.tilt)
    }

    /// The flames of a front with this [slowness](Metric::slowness), or of the head with none. They
    /// follow from the front's speed along its own normal, measured on the ground.
    pub fn flames(&self, cell: Cell, period: usize, slowness: Option<(f64, f64)>) -> Flames {
        let Some(bed) = self.beds(cell, period) else { return Flames::surface(0.0) };
        let surface = |rate| Flames::surface(bed.surface.intensity_kw_per_m(rate));
        if let Some(slowness) = slowness
            && self.stand(cell, bed).is_none()
        {
            return surface(self.tilt(cell).normal_rate(slowness));
        }
        let site = self.site(cell, period).expect("a cell with a bed burns");
        let normal = slowness.map(|slowness| site.tilt.normal(slowness));
        let rate_of = |oval: Oval| normal.map_or(oval.head, |normal| oval.normal_rate(normal));
        let rate = rate_of(site.ellipse.into());
        let crowning = self.crowning(cell, &site, rate);
        crowning.map_or_else(|| surface(rate), |it| it.flames(rate, rate_of(it.active)))
    }
}

/// The periods between the starts of the winds and of the steps of moisture, both from 0. Of those
/// that start together, as in one night, only the last counts.
fn periods(winds: impl Iterator<Item = f64>, steps: impl Iterator<Item = f64>) -> Vec<Period> {
    let (mut winds, mut steps) = (winds.skip(1).peekable(), steps.skip(1).peekable());
    let (mut periods, mut start, mut wind, mut step) = (Vec::new(), 0.0, 0, 0);
    while start < f64::INFINITY {
        wind += std::iter::from_fn(|| winds.next_if(|&next| next <= start)).count();
        step += std::iter::from_fn(|| steps.next_if(|&next| next <= start)).count();
        start = winds.peek().into_iter().chain(steps.peek()).fold(f64::INFINITY, |a, &b| a.min(b));
        memory::push(&mut periods, Period { end: start as f32, wind, step });
    }
    periods
}

/// The latest of the solver's times that is not after `minute`.
pub(super) fn no_later(minute: f64) -> f32 {
    // Adding 0 turns -0 into 0, whose bits sort first.
    let nearest = minute as f32 + 0.0;
    if f64::from(nearest) > minute { nearest.next_down() } else { nearest }
}
