//! What the views show of an evacuation: the cells as they are cut off.

use gridspread::analysis::evacuation::{Escape, Outlook};
use gridspread::{Grid, Monitor, Window, stop};
use gridspread_geo::position;
use gridspread_render::colours::{EMBER, FAINT_INK, Rgb, SAFE};
use gridspread_render::{Classes, Fact, Look, Moment, Places, Scene, Symbol};

use super::run::{EvacuationRun, outlook_name};
use super::summary::beyond_the_hazard;
use crate::cost::scene::{SOURCES, TARGETS, on_terrain, route, share, zones};
use crate::cost::weights_table::Counts;
use crate::error::Result;
use crate::levels::check_levels;
use crate::options::SpreadQuery;
use crate::scenery;
use crate::views::View;

/// The outlooks that are not coloured by their time.
const CLASSES: [(Outlook, Rgb); 3] =
    [(Outlook::AnyTime, SAFE), (Outlook::TooLate, EMBER), (Outlook::NoRoute, FAINT_INK)];

impl EvacuationRun {
    pub(super) fn view(&self, query: &SpreadQuery, monitor: Monitor) -> Result<View<'_>> {
        let (setting, model, unit) = (&self.setting, self.solved.model(), self.terrain.unit());
        let route = |pair: &Escape| {
            route(pair, [(TARGETS, pair.target), (SOURCES, pair.source)], setting, &self.targets)
        };
        let shelters = scenery::places("shelter", Symbol::Disc, &setting.sources.places, setting);
        let mut places = vec![shelters, self.target_places()];
        places.extend(self.zone_places(query, monitor)?);
        let scene = Scene {
            quantity: "Latest time to leave".into(),
            unit: unit.unwrap_or_default().into(),
            looks: &[Look::Arrival],
            headline: Some(Box::new(|moments| self.outlooks(moments))),
            answer: Fact::sentence(&self.outlooks(&[Moment { time: 0.0, counts: &[] }])[0]),
            answer_time: Some(0.0),
            notes: vec![beyond_the_hazard(self.options.horizon, unit)],
            backdrop: scenery::ground(setting, model.values(), |cell| model.is_barrier(cell)),
            places,
            routes: self.routes(monitor)?.iter().map(route).collect(),
            toward: true,
            levels: check_levels(&query.levels, None)?,
            has_bands: !query.levels.is_empty(),
            classes: Some(self.classes()),
            ..scenery::base(setting, "Evacuation", &query.title)
        };
        let (rows, cols) = setting.map.shape;
        let from_zero = |time: f64| if time.is_finite() { time.max(0.0) } else { time };
        let times = Grid::from_fn(rows, cols, |cell| from_zero(self.solved.latest(cell)));
        let scene = on_terrain(scene, model, &self.terrain);
        Ok(View::of_values(times.into(), &["can still wait", "must have left"], scene, query.at))
    }

    fn classes(&self) -> Classes<'_> {
        let grid = Window::of_shape(self.setting.map.shape);
        let of = move |at| {
            let cell = grid.locate(at).filter(|&cell| !self.solved.model().is_barrier(cell))?;
            let outlook = Outlook::of(self.solved.latest(cell));
            CLASSES.iter().position(|class| class.0 == outlook)
        };
        let legend = CLASSES.map(|(outlook, colour)| (outlook_name(outlook).into(), colour));
        Classes {
            name: "outlook".into(),
            legend: legend.into(),
            replaces_time: true,
            of: Box::new(of),
        }
    }

    /// How many cells have each outlook at each moment.
    fn outlooks(&self, moments: &[Moment]) -> Vec<Vec<Fact>> {
        // By the first moment at which a cell is too late.
        let (mut cut_off, mut any_time, mut no_route) = (vec![0; moments.len() + 1], 0, 0);
        for row in 0..self.setting.map.shape.0 {
            stop::checkpoint();
            self.solved.row(row).for_each(|latest| match Outlook::of(latest) {
                Outlook::AnyTime => any_time += 1,
                Outlook::NoRoute => no_route += 1,
                _ => cut_off[moments.partition_point(|moment| moment.time <= latest)] += 1,
            });
        }
        let (timed, mut too_late) = (cut_off.iter().sum::<u128>(), 0);
        let facts = |more: &u128| {
            too_late += more;
            vec![
                Fact::count("cells too late", too_late),
                Fact::count("in time", timed - too_late),
                Fact::count("any time", any_time),
                Fact::count("no route", no_route),
            ]
        };
        cut_off[..moments.len()].iter().map(facts).collect()
    }

    /// Each stands at the cell that must be left first.
    fn target_places(&self) -> Places<'_> {
        const NAME: &str = "latest time to leave";
        let (targets, unit) = (&self.targets.places, self.terrain.unit().unwrap_or_default());
        let mut places = scenery::places("target", Symbol::Diamond, targets, &self.setting);
        for (marker, target) in places.markers.iter_mut().zip(targets.iter()) {
            marker.position = self.start(target).map_or(marker.position, position);
        }
        let facts = move |index: usize| {
            let latest = self.latest(&targets[index]);
            let (outlook, amount) = (Outlook::of(latest), Fact::amount(NAME, latest.abs(), unit));
            let name = outlook_name(outlook);
            let answer = match outlook {
                Outlook::InTime => amount,
                Outlook::TooLate => Fact {
                    text: format!("{name} by {}", amount.text),
                    value: Some(latest),
                    ..amount
                },
                _ => Fact::words(NAME, name),
            };
            vec![answer, Fact::words("outlook", name)]
        };
        Places { facts: Box::new(facts), writes_answer: true, ..places }
    }

    fn zone_places(&self, query: &SpreadQuery, monitor: Monitor) -> Result<Option<Places<'_>>> {
        let places = self.weights.as_ref().and_then(|weights| zones(weights, &self.setting.map));
        let Some(places) = places else { return Ok(None) };
        let table = self.weights_table(&query.levels, monitor)?;
        let facts = move |index: usize| {
            let Counts { too_late, unreached, any_time, total, .. } = table.zones[index].counts;
            let parts =
                [("too late", too_late), ("no route", Some(unreached)), ("any time", any_time)];
            parts.map(|(name, part)| share(name, part.unwrap_or(0.0), total)).into()
        };
        Ok(Some(Places { facts: Box::new(facts), ..places }))
    }
}
