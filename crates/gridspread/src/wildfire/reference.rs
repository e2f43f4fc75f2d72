//! Plain solvers to check the fast one against, in `f64`. They share with it only the ellipses of a
//! cell and the draws of an ember.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::FRAC_PI_2;

use super::conditions::Conditions;
use super::hull::Oval;
use super::random::{self, Purpose};
use super::{Landscape, SpotFire, Weather, WildfireTimeline};
use crate::{ArrivalField, Cell, Grid};

/// Arrival times at the cells' centres, from the centre of `ignition`, by Dijkstra's search with 80
/// fixed neighbours on a refined lattice. It runs on the clock, through every pause, and throws no
/// embers. Where the crowns burn, a move takes the quicker of the two ellipses.
///
/// # Panics
/// If `refine` is odd, since a cell's centre must be a node, or if a burn period has no `until`.
pub fn arrivals(
    landscape: &Landscape,
    weather: &Weather,
    ignition: Cell,
    until: f64,
    refine: usize,
) -> Grid<f64> {
    assert!(refine.is_multiple_of(2), "the refinement must be even");
    let (rows, cols) = landscape.shape();
    let (spells, moves) = (spells(landscape, weather, until), moves());
    let centre = |(row, col): Cell| (row * refine + refine / 2, col * refine + refine / 2);
    let part =
        (landscape.0.east_per_col / refine as f64, landscape.0.north_per_row / refine as f64);
    let mut times = Grid::filled(rows * refine + 1, cols * refine + 1, f64::INFINITY);
    times[centre(ignition)] = 0.0;
    let mut queue = BinaryHeap::from([Reverse((0, centre(ignition)))]);
    while let Some(Reverse((bits, node))) = queue.pop() {
        let (time, row, col) = (f64::from_bits(bits), node.0 as i64, node.1 as i64);
        let cell = |(down, right): (i64, i64)| {
            let whole = |at: i64| at.div_euclid(refine as i64) as usize;
            (whole(row + down), whole(col + right))
        };
        let is_open = |spell: &&Spell| {
            let blocked = |square| spell.spread(cell(square)).is_none();
            !(blocked((-1, -1)) && blocked((0, 0)) || blocked((-1, 0)) && blocked((0, -1)))
        };
        let opening = from(&spells, time).iter().find(is_open).filter(|_| time <= times[node]);
        let Some(start) = opening.map(|spell| spell.start.max(time)) else { continue };
        for Move { offset, pieces } in &moves {
            let next = ((row + offset.0) as usize, (col + offset.1) as usize);
            let Some(&known) = times.get(next).filter(|&&known| known > time) else { continue };
            let (east, north) = (offset.1 as f64 * part.0, offset.0 as f64 * part.1);
            let arrival = pieces.iter().fold(start, |time, &(share, sides)| {
                cross(&spells, time, |spell| {
                    let spreads = sides.iter().filter_map(|&side| spell.spread(cell(side)));
                    share * spreads.map(|it| it.minutes(east, north)).fold(f64::INFINITY, f64::min)
                })
            });
            if arrival < known && arrival <= until {
                times[next] = arrival;
                queue.push(Reverse((arrival.to_bits(), next)));
            }
        }
    }
    Grid::from_fn(rows, cols, |cell| times[centre(cell)])
}

/// The exact minutes to a point so many metres (east, north) of an ignition, if all the ground were
/// like `cell` and the weather stayed as at minute 0.
///
/// By Huygens' principle a straight front advances as fast as the further of the two ellipses. The
/// point burns when the last of all such fronts has passed it.
pub fn exact_minutes(landscape: &Landscape, weather: &Weather, cell: Cell, to: (f64, f64)) -> f64 {
    let conditions = Conditions::new(&landscape.0, weather, 0.0);
    let Some(spread) = Spread::new(&conditions, cell, 0) else { return f64::INFINITY };
    let (up, across) = spread.on_ground(to.0, to.1);
    let minutes = |angle: f64| {
        let (sine, cosine) = angle.sin_cos();
        let rate = spread.ovals().map(|oval| oval.normal_rate((cosine, sine))).fold(0.0, f64::max);
        (up * cosine + across * sine) / rate
    };
    // Over the fronts that face the point, the time has one peak.
    let (mut low, mut high) = (across.atan2(up) - FRAC_PI_2, across.atan2(up) + FRAC_PI_2);
    for _ in 0..80 {
        let third = (high - low) / 3.0;
        if minutes(low + third) < minutes(high - third) { low += third } else { high -= third }
    }
    minutes(low)
}

/// What decides a cell's crown fire at minute 0.
#[derive(Clone, Copy, Debug)]
pub struct CrownFigures {
    /// The surface rate over that which lights the crowns.
    pub transition_ratio: f64,
    /// The active rate over that which keeps them alight.
    pub active_ratio: f64,
    /// The share of the crowns that the head burns.
    pub fraction_burned: f64,
    /// The head, flank and back rates of the quicker ellipse.
    pub rates: [f64; 3],
}

/// `None` if the cell can have no crown fire.
pub fn crown_figures(landscape: &Landscape, weather: &Weather, cell: Cell) -> Option<CrownFigures> {
    let (surface, crowning) = Conditions::new(&landscape.0, weather, 0.0).fires(cell, 0)?;
    let crowning = crowning?;
    let Oval { head, flank, back, .. } = crowning.oval(&surface).unwrap_or(surface);
    Some(CrownFigures {
        transition_ratio: surface.head / crowning.initiation_rate,
        active_ratio: crowning.active.head / crowning.critical_rate,
        fraction_burned: crowning.blend(surface.head, crowning.active.head).fraction,
        rates: [head, flank, back],
    })
}

/// The spot fires that a finished fire should have had, found by asking every cell that burned.
pub fn spot_fires(
    fire: &WildfireTimeline,
    weather: &Weather,
    seed: u64,
    until: f64,
) -> Vec<SpotFire> {
    let (land, arrivals) = (&fire.landscape().0, fire.arrivals());
    let conditions = on_the_clock(fire.landscape(), weather, until);
    let Some(embers) = conditions.embers(random::word(seed, 0, Purpose::Embers)) else {
        return Vec::new();
    };
    let spot_fire = |(source, &launch_minute): (Cell, &f64)| {
        let flames = fire.flames_at(source).filter(|_| embers.is_chosen(source))?;
        let wind = conditions.wind(source, conditions.period_at(launch_minute as f32));
        let distance_m = embers.distance_m(source, &flames, wind.speed_m_per_s)?;
        let row = source.0 as f64 + 0.5 + distance_m * wind.towards.1 / land.north_per_row;
        let col = source.1 as f64 + 0.5 + distance_m * wind.towards.0 / land.east_per_col;
        let minute = launch_minute + distance_m / (60.0 * wind.speed_m_per_s);
        let cell = (row >= 0.0 && col >= 0.0).then_some((row as usize, col as usize))?;
        conditions.bed(cell, conditions.period_at(minute as f32))?;
        let is_day = weather.burn_period.is_none_or(|period| period.is_open(minute));
        let spot_fire = SpotFire { source, launch_minute, point: (row, col), minute, distance_m };
        (is_day && minute <= until && minute < arrivals[cell]).then_some(spot_fire)
    };
    arrivals.indexed().filter_map(spot_fire).collect()
}

/// The conditions with no burn period, so that their times are the clock's.
fn on_the_clock(landscape: &Landscape, weather: &Weather, until: f64) -> Conditions {
    Conditions::new(&landscape.0, &Weather { burn_period: None, ..weather.clone() }, until)
}

/// A time in which nothing changes.
struct Spell {
    start: f64,
    end: f64,
    /// `None` in a pause.
    spreads: Option<Grid<Option<Spread>>>,
}

impl Spell {
    fn spread(&self, cell: Cell) -> Option<&Spread> {
        self.spreads.as_ref()?.get(cell)?.as_ref()
    }
}

fn spells(landscape: &Landscape, weather: &Weather, until: f64) -> Vec<Spell> {
    let (conditions, (rows, cols)) = (on_the_clock(landscape, weather, until), landscape.shape());
    let mut cuts: Vec<f64> = conditions.periods.iter().map(|period| period.end.into()).collect();
    if let Some(period) = weather.burn_period {
        assert!(until.is_finite(), "a burn period needs an end");
        let days = (-1..=(until / 1440.0) as i64).map(|day| period.opens + 1440.0 * day as f64);
        cuts.extend(days.flat_map(|opens| [opens, opens + period.length]));
    }
    cuts.retain(|&cut| 0.0 < cut && cut < until);
    cuts.extend([0.0, until]);
    cuts.sort_by(f64::total_cmp);
    let spell = |ends: &[f64]| {
        let (start, end) = (ends[0], ends[1]);
        let period = conditions.period_at(start as f32);
        let spreads = || Grid::from_fn(rows, cols, |cell| Spread::new(&conditions, cell, period));
        let is_day = weather.burn_period.is_none_or(|period| period.is_open((start + end) / 2.0));
        Spell { start, end, spreads: is_day.then(spreads) }
    };
    cuts.windows(2).map(spell).collect()
}

/// The spells that have not ended by `time`.
fn from(spells: &[Spell], time: f64) -> &[Spell] {
    &spells[spells.partition_point(|spell| spell.end <= time)..]
}

/// When a move that starts at `time` ends, given the `minutes` that all of it takes in a spell.
fn cross(spells: &[Spell], mut time: f64, minutes: impl Fn(&Spell) -> f64) -> f64 {
    let mut left = 1.0;
    for spell in from(spells, time) {
        let whole = minutes(spell);
        if time + left * whole <= spell.end {
            return time + left * whole;
        }
        left -= (spell.end - time) / whole;
        time = spell.end;
    }
    f64::INFINITY
}

/// A share of a move, and the squares of the lattice just to either side of it.
type Piece = (f64, [(i64, i64); 2]);

struct Move {
    offset: (i64, i64),
    pieces: Vec<Piece>,
}

/// The 80 moves of up to five rows and columns that pass through no other node.
fn moves() -> Vec<Move> {
    let offsets = (-5..=5_i64).flat_map(|rows| (-5..=5_i64).map(move |cols| (rows, cols)));
    let direct = offsets.filter(|(rows, cols)| (2..=5).all(|n| rows % n != 0 || cols % n != 0));
    let cut = |(rows, cols): (i64, i64)| {
        let crossings = |count: i64| (1..count).map(move |line| line as f64 / count as f64);
        let mut cuts: Vec<f64> =
            crossings(rows.abs()).chain(crossings(cols.abs())).chain([0.0, 1.0]).collect();
        cuts.sort_by(f64::total_cmp);
        let piece = |ends: &[f64]| {
            let middle = (ends[0] + ends[1]) / 2.0;
            let square = |span: i64, nudge: f64| (span as f64 * middle + nudge).floor() as i64;
            (ends[1] - ends[0], [1e-9, -1e-9].map(|by| (square(rows, by), square(cols, by))))
        };
        Move { offset: (rows, cols), pieces: cuts.windows(2).map(piece).collect() }
    };
    direct.map(cut).collect()
}

/// One cell's ellipses and the plane in which they lie.
struct Spread {
    surface: Oval,
    crown: Option<Oval>,
    /// The sine and cosine of the uphill bearing on the grid.
    uphill: (f64, f64),
    /// Ground distance for each unit of map distance uphill.
    stretch: f64,
}

impl Spread {
    fn new(conditions: &Conditions, cell: Cell, period: usize) -> Option<Self> {
        let (surface, crowning) = conditions.fires(cell, period)?;
        let gradient = conditions.land.plots[cell].gradient;
        let (east, north) = (f64::from(gradient.0), f64::from(gradient.1));
        let slope = east.hypot(north);
        Some(Self {
            surface,
            crown: crowning.and_then(|crowning| crowning.oval(&surface)),
            uphill: if slope > 0.0 { east.atan2(north).sin_cos() } else { (0.0, 1.0) },
            stretch: slope.hypot(1.0),
        })
    }

    fn ovals(&self) -> impl Iterator<Item = &Oval> {
        [&self.surface].into_iter().chain(&self.crown)
    }

    fn on_ground(&self, east: f64, north: f64) -> (f64, f64) {
        let up = (east * self.uphill.0 + north * self.uphill.1) * self.stretch;
        (up, east * self.uphill.1 - north * self.uphill.0)
    }

    fn minutes(&self, east: f64, north: f64) -> f64 {
        let (up, across) = self.on_ground(east, north);
        let minutes = |&Oval { head, flank, back, direction: (x, y) }: &Oval| {
            let (p, q) = (up * x + across * y, across * x - up * y);
            let root = (p * p + head * back * q * q / (flank * flank)).sqrt();
            ((head + back) * root - (head - back) * p) / (2.0 * head * back)
        };
        self.ovals().map(minutes).fold(f64::INFINITY, f64::min)
    }
}
