//! What a legend must explain.

use crate::clock::{Clock, round_step};
use crate::colours::{self, RAMP, Rgb, TONES};
use crate::sampled_grid::{BARRIER, NEVER, NO_DATA, PIECE, SampledGrid};
use crate::view_plan::Ramp;
use crate::{Look, Mark, Piece, Places, Symbol, words};

/// Of more shades than this, a legend gives the lightest and the darkest.
const MOST_SHADES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sign {
    Colour(Rgb),
    Piece(Piece),
    Marker(Symbol, Rgb),
    /// The outline of an area.
    Line(Rgb),
    Route,
    Isochrone,
    Walker,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub sign: Sign,
    pub name: String,
}

/// The colour bar of arrival times.
pub(crate) struct Bar {
    pub caption: String,
    pub ramp: Ramp,
    pub whole: bool,
    /// The start, if it is negative. Times are then named as they are, and not counted from it.
    origin: f64,
    /// The isochrones, counted from the start.
    pub levels: Vec<f64>,
    /// The range and the colour of each band, if there are bands in place of the ramp.
    pub bands: Vec<(String, Rgb)>,
}

impl Bar {
    /// Whether there are so few whole times that each gets a block and a tick of its own.
    pub fn has_blocks(&self) -> bool {
        self.whole && self.ramp.span <= 12.0 && !self.ramp.clipped
    }

    /// Round times, counted from the start.
    pub fn ticks(&self) -> Vec<f64> {
        let least = if self.whole { 1.0 } else { 0.0 };
        let step =
            if self.has_blocks() { 1.0 } else { round_step(self.ramp.span / 7.0).max(least) };
        let first = (self.origin / step).ceil();
        let ticks = (0..=12).map(|tick| (first + f64::from(tick)) * step - self.origin);
        ticks.take_while(|&time| time <= self.ramp.span * (1.0 + 1e-9)).collect()
    }

    /// What is written for a time that is counted from the start.
    pub fn name(&self, time: f64) -> String {
        words::brief(time + self.origin)
    }
}

fn entry(sign: Sign, name: impl Into<String>) -> Entry {
    Entry { sign, name: name.into() }
}

/// "up to 30", "30–60" or "over 60".
fn band_name(levels: &[f64], band: usize) -> String {
    let level = |index: usize| words::number(levels[index]);
    match band {
        0 => format!("up to {}", level(0)),
        _ if band == levels.len() => format!("over {}", level(band - 1)),
        _ => format!("{}–{}", level(band - 1), level(band)),
    }
}

fn place_entry(places: &Places) -> Option<Entry> {
    let sign = match places.mark {
        Mark::Symbol(symbol) => Sign::Marker(symbol, places.colour),
        Mark::Outline => Sign::Line(places.colour),
        Mark::Piece => return None,
    };
    (!places.markers.is_empty()).then(|| entry(sign, places.kind))
}

impl<C: Clock> SampledGrid<'_, C> {
    pub fn bar(&self) -> Bar {
        let (plan, scene) = (self.plan, self.plan.scene);
        let start = plan.start.to_f64();
        let after =
            if start <= 0.0 { String::new() } else { format!(" after {}", plan.start.text()) };
        let origin = start.min(0.0);
        let mut caption = match format!("{}{after}", scene.unit).trim() {
            "" => scene.quantity.clone(),
            unit => format!("{} ({unit})", scene.quantity),
        };
        if plan.ramp.clipped && plan.bands == 0 {
            caption += &format!("; darkest from {} on", words::brief(plan.ramp.span + origin));
        }
        let levels = scene.levels.iter().map(|level| level - start).collect();
        let band = |band| (band_name(&scene.levels, band), RAMP[usize::from(plan.band_step(band))]);
        let bands = (0..plan.bands).map(band).collect();
        Bar { caption, ramp: plan.ramp, whole: plan.whole, origin, levels, bands }
    }

    /// Whether any cell takes its colour from the bar.
    pub fn uses_bar(&self) -> bool {
        self.plan.ramp.span > 0.0 && self.has(|sample| sample.ramp != NEVER && sample.class == 0)
    }

    /// The colours of the phases, for a view of the state.
    pub fn phase_key(&self) -> Vec<Entry> {
        let mut key = Vec::new();
        for (phase, &name) in self.plan.timeline.phase_names().iter().enumerate() {
            match self.plan.look(phase as u8) {
                None => key.push(entry(Sign::Colour(TONES[0]), name)),
                Some(Look::Arrival) => {}
                Some(Look::Spent) => key.extend(self.spent_key(name)),
                Some(look) => key.push(entry(Sign::Colour(colours::of_look(look)), name)),
            }
        }
        key
    }

    /// The glow of cells that are just spent, and then their shades.
    fn spent_key(&self, name: &str) -> Vec<Entry> {
        let scene = self.plan.scene;
        let shade = |&cause| {
            entry(Sign::Colour(self.spent(cause)), format!("{name}, {} {cause}", scene.cause_name))
        };
        let shades = match &scene.shaded_causes[..] {
            [] | [_] => vec![entry(Sign::Colour(colours::SPENT), name)],
            all if all.len() <= MOST_SHADES => all.iter().map(shade).collect(),
            [least, .., greatest] => vec![shade(least), shade(greatest)],
        };
        let glow = entry(Sign::Colour(colours::EMBER), format!("just {name}"));
        Some(glow).filter(|_| self.plan.glow() > 0.0).into_iter().chain(shades).collect()
    }

    /// The colour of cells that are never reached, for a view of arrival times.
    pub fn unreached_key(&self) -> Vec<Entry> {
        let name = self.plan.timeline.phase_names()[0];
        let name = self.plan.limit().map_or(name.into(), |limit| format!("{name} at {limit}"));
        let any = self.has(|sample| sample.ramp == NEVER && sample.is_bare());
        any.then(|| entry(Sign::Colour(TONES[0]), name)).into_iter().collect()
    }

    /// The classes that show in a view of the state, or else of arrival times.
    pub fn class_key(&self, of_state: bool) -> Vec<Entry> {
        let Some(classes) = &self.plan.scene.classes else { return Vec::new() };
        let shows_all = !of_state || self.plan.scene.looks.contains(&Look::Arrival);
        let shows = |class| self.has(|it| it.class == class && (shows_all || it.ramp == NEVER));
        let shown = classes.legend.iter().zip(1..=u8::MAX).filter(|&(_, class)| shows(class));
        shown.map(|((name, colour), _)| entry(Sign::Colour(*colour), name)).collect()
    }

    /// Barriers, pieces, places and lines.
    pub fn feature_key(&self) -> Vec<Entry> {
        let scene = self.plan.scene;
        let closed =
            [(BARRIER, colours::BARRIER, scene.barrier_name), (NO_DATA, colours::PAPER, "no data")];
        let closed = closed.into_iter().filter(|it| self.has(|sample| sample.backdrop == it.0));
        let mut key: Vec<_> =
            closed.map(|(_, colour, name)| entry(Sign::Colour(colour), name)).collect();
        key.extend(self.pieces().into_iter().map(|piece| entry(Sign::Piece(piece), piece.name)));
        key.extend(scene.walker.iter().map(|_| entry(Sign::Walker, "walker")));
        key.extend(scene.places.iter().filter_map(place_entry));
        key.extend(scene.routes.first().map(|_| entry(Sign::Route, "route")));
        key.extend(scene.levels.first().map(|_| entry(Sign::Isochrone, "isochrone")));
        key
    }

    /// The kinds of piece in view.
    pub fn pieces(&self) -> Vec<Piece> {
        let mut kinds = Vec::new();
        if self.has(|sample| sample.backdrop == PIECE) {
            for piece in self.spots().filter_map(|spot| self.plan.piece(spot.cell, None)) {
                if !kinds.contains(&piece) {
                    kinds.push(piece);
                }
            }
        }
        kinds.sort_by_key(|piece| piece.name);
        kinds
    }
}
