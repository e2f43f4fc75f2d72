//! A grown fire, and the queries on it.

use super::Landscape;
use super::burn::{Burn, Reached, centre};
use super::conditions::Conditions;
use super::crown::critical_intensity;
use super::ember::SpotFire;
use super::flames::{FireType, Flames};
use super::line::{Point, UNITS};
use crate::{ArrivalField, Cell, Position, Spell, Timeline, Window, memory};

/// The flaming front as it reaches a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Front {
    /// Byram's fireline intensity, from the front's speed along its own normal.
    pub intensity_kw_per_m: f64,
    /// Byram's flame length, or Thomas's for a fire in the crowns.
    pub flame_length_m: f64,
    /// Whether the crowns burn.
    pub fire_type: FireType,
}

/// How much a fire burned, and where the model is likely to understate it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FireSize {
    /// The cells whose centre the fire reached.
    pub burned_cells: u64,
    /// Those whose crowns burned. Without [crown fire](super::Weather::crown_fire), those with a
    /// canopy in which the intensity passed Van Wagner's (1977) threshold, at 100% foliar moisture.
    pub crown_cells: u64,
    /// Whether a burned cell lies on the grid's border or beside one with no data.
    pub reached_edge: bool,
    /// The fires that embers started.
    pub spot_fires: u64,
}

impl FireSize {
    /// The size of a fire before its cells are added.
    pub(super) fn of_spot_fires(burn: &Burn) -> Self {
        Self { spot_fires: burn.spot_fires.len() as u64, ..Self::default() }
    }

    pub(super) fn add(&mut self, conditions: &Conditions, cell: Cell, flames: impl Fn() -> Flames) {
        let plot = &conditions.land.plots[cell];
        let threshold = || critical_intensity(f64::from(plot.base_height_cm) / 100.0, 100.0);
        let crowns = plot.cover > 0
            && match conditions.crown_fire {
                Some(_) => flames().fire_type != FireType::Surface,
                None => plot.base_height_cm > 0 && flames().intensity_kw_per_m > threshold(),
            };
        self.burned_cells += 1;
        self.crown_cells += u64::from(crowns);
        self.reached_edge = self.reached_edge || conditions.land.on_edge(cell);
    }
}

/// When a wildfire reaches the centre of each cell. A cell then burns for its fuel's residence
/// time, which is well under a minute.
#[derive(Clone, Debug)]
pub struct WildfireTimeline {
    landscape: Landscape,
    conditions: Conditions,
    burn: Burn,
    /// The minute at which each ignition starts.
    starts: Vec<f64>,
    spot_fires: Vec<SpotFire>,
    until: f64,
}

impl WildfireTimeline {
    pub(super) fn new(conditions: Conditions, burn: Burn, starts: Vec<f64>, until: f64) -> Self {
        let mut spot_fires = memory::collect(burn.spot_fires.iter().copied());
        spot_fires.sort_by(|one, other| one.minute.total_cmp(&other.minute));
        let landscape = Landscape(conditions.land.clone());
        Self { landscape, conditions, burn, starts, spot_fires, until }
    }

    /// The landscape that burned.
    pub fn landscape(&self) -> &Landscape {
        &self.landscape
    }

    /// The front as it arrives, or `None` if it never does. At an ignition it is the head's.
    pub fn front(&self, cell: Cell) -> Option<Front> {
        let flames @ Flames { intensity_kw_per_m, fire_type, .. } = self.flames_at(cell)?;
        Some(Front { intensity_kw_per_m, flame_length_m: flames.length_m(), fire_type })
    }

    /// Counts what burned.
    pub fn size(&self) -> FireSize {
        let mut size = FireSize::of_spot_fires(&self.burn);
        for (cell, reached) in self.burn.burned() {
            size.add(&self.conditions, cell, || self.flames(cell, reached));
        }
        size
    }

    /// How many cells the fire has reached by each of `minutes`, which must be in order.
    pub fn cells_reached_by(&self, minutes: &[f64]) -> Vec<u64> {
        let mut counts = vec![0; minutes.len() + 1];
        for (_, reached) in self.burn.burned() {
            let arrival = self.minute(reached);
            counts[minutes.partition_point(|&minute| minute < arrival)] += 1;
        }
        let running = counts[..minutes.len()].iter().scan(0, |total, count| {
            *total += count;
            Some(*total)
        });
        running.collect()
    }

    /// The fires that embers started, in the order in which they landed.
    pub fn spot_fires(&self) -> &[SpotFire] {
        &self.spot_fires
    }

    fn reached(&self, (row, col): Cell) -> Option<Reached> {
        let (rows, cols) = self.shape();
        let reached = (row < rows && col < cols).then(|| *self.burn.centres.get((row, col)));
        reached.filter(|reached| reached.time.is_finite())
    }

    /// The minute on the clock at which fire reached a centre.
    #[inline]
    fn minute(&self, Reached { time, anchor }: Reached) -> f64 {
        if self.conditions.burn_period.is_none() || !time.is_finite() {
            return time.into();
        }
        // An ignition in a pause has the burning minute of the evening before.
        let start = self.starts[self.burn.origin(anchor).ignition as usize];
        self.conditions.clock(time).max(start).min(self.until)
    }

    pub(super) fn flames_at(&self, cell: Cell) -> Option<Flames> {
        Some(self.flames(cell, self.reached(cell)?))
    }

    fn flames(&self, cell: Cell, reached: Reached) -> Flames {
        let period = self.conditions.period_at(reached.time);
        let slowness = |heading| self.conditions.hull(cell, period).slowness(heading);
        self.conditions.flames(cell, period, self.burn.heading(cell, reached).map(slowness))
    }

    /// When a cell starts to burn, and when it has burned out.
    #[inline]
    fn burning(&self, cell: Cell, reached: Reached) -> (f64, f64) {
        let bed = self.conditions.bed(cell, self.conditions.period_at(reached.time));
        let arrival = self.minute(reached);
        (arrival, arrival + bed.map_or(0.0, |bed| bed.residence_minutes()))
    }

    fn locate(&self, position: Position) -> Option<(Cell, Reached)> {
        let cell = Window::of_shape(self.shape()).locate(position)?;
        Some((cell, self.reached(cell)?))
    }
}

impl Timeline for WildfireTimeline {
    type Time = f64;

    fn phase_names(&self) -> &'static [&'static str] {
        &["unburnt", "burning", "burned"]
    }

    fn end(&self) -> f64 {
        let ends = self.burn.burned().map(|(cell, at)| self.burning(cell, at).1);
        ends.fold(0.0, f64::max).min(self.until)
    }

    fn extent(&self, _: f64) -> Window {
        Window::of_shape(self.shape())
    }

    #[inline]
    fn spells(&self, position: Position) -> impl Iterator<Item = Spell<f64>> {
        self.locate(position).into_iter().flat_map(|(cell, reached)| {
            let (arrival, burnout) = self.burning(cell, reached);
            [Spell::new(1, arrival, Some(burnout)), Spell::new(2, burnout, None)]
        })
    }

    fn cause(&self, position: Position) -> Option<u64> {
        let (_, reached) = self.locate(position)?;
        Some(u64::from(self.burn.origin(reached.anchor).ignition) + 1)
    }

    fn counts(&self, time: f64) -> Vec<u128> {
        let (rows, cols) = self.shape();
        let mut counts = vec![(rows * cols) as u128, 0, 0];
        for (cell, reached) in self.burn.burned().filter(|&(_, at)| self.minute(at) <= time) {
            counts[0] -= 1;
            counts[if time < self.burning(cell, reached).1 { 1 } else { 2 }] += 1;
        }
        counts
    }
}

impl ArrivalField for WildfireTimeline {
    fn shape(&self) -> (usize, usize) {
        self.landscape().shape()
    }

    fn read_arrivals(&self, (row, first): Cell, out: &mut [f64]) {
        let (rows, cols) = self.shape();
        assert!(row < rows && first + out.len() <= cols, "cell off the grid");
        for (col, out) in (first..).zip(out) {
            *out = self.minute(*self.burn.centres.get((row, col)));
        }
    }

    /// The nearest cell, back along the fire's path, that it reached earlier. Fire may run along
    /// the edge of a slow cell long before it reaches that cell's centre, so now and then the
    /// parent is not adjacent. A spot fire leads back to the cell that threw its ember.
    fn parent(&self, cell: Cell) -> Option<Cell> {
        let Reached { time, anchor } = self.reached(cell)?;
        let is_earlier = |other: &Cell| self.reached(*other).is_some_and(|at| at.time < time);
        let mut from = centre(cell);
        let mut bends = self.burn.bends(anchor);
        bends
            .find_map(|to| cells_beside(std::mem::replace(&mut from, to), to).find(is_earlier))
            .or_else(|| Some(self.burn.spot_fire(anchor)?.source).filter(is_earlier))
    }
}

/// The cells that a line touches, in order and with repeats, sampled twice a cell.
fn cells_beside(from: Point, to: Point) -> impl Iterator<Item = Cell> {
    let delta = (i64::from(to.0 - from.0), i64::from(to.1 - from.1));
    let samples = delta.0.abs().max(delta.1.abs()) * 2 / i64::from(UNITS) + 1;
    (1..=samples).flat_map(move |sample| {
        let row = from.0 + (delta.0 * sample / samples) as i32;
        let col = from.1 + (delta.1 * sample / samples) as i32;
        [(row, col), (row - 1, col), (row, col - 1), (row - 1, col - 1)]
            .map(|(row, col)| ((row / UNITS) as usize, (col / UNITS) as usize))
    })
}
