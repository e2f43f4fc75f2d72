//! One fire, grown from its ignitions.

use gridspread::wildfire::{
    FuelModel, HeadFire, Ignition, Wildfire, WildfireError, WildfireTimeline,
};
use gridspread::{Cell, Monitor, Timeline, Values};
use gridspread_render::Scene;

use super::class_maps::{AGREEMENT, FIRE_TYPE};
use super::explain;
use super::landscape::{Land, area};
use super::maps::{FLAME_LENGTH, INTENSITY};
use super::observed::{Observed, Score};
use super::options::WildfireOptions;
use super::scene::DrawnFire;
use super::summary::{AreaAt, WildfireSummary};
use crate::error::{Error, Result};
use crate::levels::{MAX_LEVELS, check_levels};
use crate::options::{Places, SpreadQuery};
use crate::places::{Place, Resolved, Role};
use crate::product::{Field, Form, Product};
use crate::run::{Run, Summary};
use crate::setting::Setting;
use crate::spread::{SourceSummary, SpreadRun};

impl WildfireOptions {
    /// Grows one fire.
    pub fn run(&self, monitor: Monitor) -> Result<WildfireRun> {
        if self.sources.0.is_empty() {
            return Err(Error::usage(
                "a fire needs an ignition: give `$sources`, `$sources_xy` or `$sources_lonlat`",
            ));
        }
        self.files.refuse_study()?;
        let outputs = self.check()?;
        let forecast = self.forecast(self.limits.until)?;
        let (mut land, may_dry) =
            (Land::load(self, outputs, forecast.clock)?, forecast.moisture_changes());
        let Land { landscape, setting, .. } = &mut land;
        let weather = forecast.over(landscape, setting)?;
        let observed = self.observed.as_ref().map(|it| Observed::read(it, setting)).transpose()?;
        let head = landscape.head_fire(&weather);
        let burns = |cell| match may_dry {
            true => landscape.fuel(cell).is_some_and(FuelModel::burns),
            false => head.at(cell).is_some(),
        };
        setting.placing.keeps_shapes = true;
        setting.sources = place_ignitions(&self.sources.0, setting, burns)?;
        setting.warnings.append(&mut setting.sources.file_warnings);
        let fire =
            Wildfire::new(landscape, &weather).refine(self.refine).seed(self.seed.unwrap_or(0));
        let timeline = setting.timed(|setting| grow(fire, setting, monitor))?;
        let hectares = landscape.cell_hectares();
        let observed = observed.map(|observed| (observed.score(&timeline, hectares), observed));
        Ok(WildfireRun { land, timeline, head, observed })
    }
}

/// Grows the fire from the setting's sources, up to its time limit.
fn grow(fire: Wildfire, setting: &Setting, monitor: Monitor) -> Result<WildfireTimeline> {
    let Setting { map, sources, .. } = setting;
    let ignitions = sources.places.iter().map(|place| ignition(place, map.shape));
    fire.sources(ignitions).until(setting.limit()).solve_with(monitor).map_err(
        |error| match error {
            WildfireError::SourceUnburnable { .. } => Error::input(format!(
                "{}: {error}; `$snap` moves it to the nearest cell that burns",
                map.name
            )),
            _ => explain(error, &map.name),
        },
    )
}

/// Unlike other models, this one drops no source: a fire without one of its ignitions is another
/// fire.
fn place_ignitions(
    given: &[Places],
    setting: &Setting,
    burns: impl Fn(Cell) -> bool,
) -> Result<Resolved> {
    // Without snapping, the model refuses unburnable ground itself, and can name the fuel.
    let open = |cell| setting.snap.is_none() || burns(cell);
    let resolved = setting.resolve_quietly(given, Role::Source, &open)?;
    let is_late = |place: &&Place| setting.until.is_some_and(|until| place.start > until);
    match (resolved.warnings(), resolved.places.iter().find(is_late)) {
        (dropped, _) if !dropped.is_empty() => Err(Error::input(dropped.join("\n  "))),
        (_, Some(late)) if resolved.places.iter().all(|place| is_late(&place)) => {
            Err(Error::usage(format!("the fire starts at minute {}, after `$until`", late.start)))
        }
        _ => Ok(resolved),
    }
}

fn ignition(place: &Place, grid: (usize, usize)) -> Ignition {
    let Some(shape) = place.shape() else {
        return Ignition::cells(place.cells.each()).starting_at(place.start);
    };
    let mut cells = Vec::new();
    shape.fill(grid, |cell| gridspread::memory::push(&mut cells, cell));
    let outlines = shape.lines.iter().chain(shape.polygons.iter().flatten()).cloned();
    let points = shape.points.iter().map(|&point| vec![point]);
    outlines.chain(points).fold(Ignition::cells(cells), Ignition::and_line).starting_at(place.start)
}

/// A grown fire. Its isochrones are hourly perimeters.
#[derive(Debug)]
pub struct WildfireRun {
    land: Land,
    timeline: WildfireTimeline,
    head: HeadFire,
    observed: Option<(Score, Observed)>,
}

impl WildfireRun {
    fn drawn(&self) -> DrawnFire<'_> {
        DrawnFire { land: &self.land, timeline: &self.timeline, observed: self.observed.as_ref() }
    }

    /// The area reached by each of `levels` or, if there are none, by each hour and by the end.
    fn area_over_time(&self, levels: &[f64]) -> Result<Vec<AreaAt>> {
        let (minutes, hectares) = (self.levels(levels)?, self.land.landscape.cell_hectares());
        let reached = self.timeline.cells_reached_by(&minutes);
        let at = |(minute, cells)| AreaAt {
            minute,
            cells,
            hectares: area(cells, hectares),
            time: self.land.time_at(minute),
        };
        Ok(minutes.into_iter().zip(reached).map(at).collect())
    }

    /// Each hour up to the fire's end, and the time limit if that comes between two. A fire of
    /// more than [`MAX_LEVELS`] hours takes several at a step.
    fn hours(&self) -> Vec<f64> {
        let (end, until) = (self.timeline.end(), self.setting().limit());
        let step = 60.0 * (end / 60.0 / MAX_LEVELS as f64).ceil().max(1.0);
        let steps = (end / step).ceil().max(1.0) as usize;
        (1..=steps).map(|index| (index as f64 * step).min(until)).collect()
    }
}

fn area_table(areas: Vec<AreaAt>) -> Product<'static> {
    let has_clock = areas.iter().any(|area| area.time.is_some());
    let header = ["minute", "cells", "hectares"].into_iter().chain(has_clock.then_some("time"));
    let row = |AreaAt { minute, cells, hectares, time }| {
        let figures =
            [Field::Number(minute), Field::Integer(cells.into()), Field::Number(hectares)];
        figures.into_iter().chain(time.map(Field::Text)).collect()
    };
    Product::table(header, areas.into_iter().map(row))
}

impl Run for WildfireRun {
    type Query = SpreadQuery;

    fn setting(&self) -> &Setting {
        &self.land.setting
    }

    fn summary(&self, query: &SpreadQuery, _: Monitor) -> Result<Box<dyn Summary + '_>> {
        let (setting, size, at) = (self.setting(), self.timeline.size(), self.time(query)?);
        let counts = self.timeline.counts(at);
        Ok(Box::new(WildfireSummary {
            map: self.land.summary(),
            burned_cells: size.burned_cells,
            burned_hectares: area(size.burned_cells, self.land.landscape.cell_hectares()),
            fires_at_edge: size.reached_edge.into(),
            crown_share: self.land.crown_share(size.crown_cells, size.burned_cells),
            spot_fires: size.spot_fires,
            observed: self.observed.as_ref().map(|(score, _)| *score),
            at,
            unburnt: counts[0],
            burning: counts[1],
            burned: counts[2],
            end: self.timeline.end(),
            until: setting.until,
            area_over_time: self.area_over_time(&query.levels)?,
            sources: SourceSummary::list(&setting.sources),
            notes: setting.sources.notes.clone(),
            solve_seconds: self.land.pack_seconds + setting.solve_seconds,
            growth_seconds: setting.solve_seconds,
        }))
    }

    fn product(
        &self,
        name: &str,
        form: Form,
        query: &SpreadQuery,
        monitor: Monitor,
    ) -> Result<Product<'_>> {
        let (land, front) = (&self.land, |cell| self.timeline.front(cell));
        match name {
            "head_rate" => land.head_map(&self.head, name, form, query),
            "flame_length" => land
                .map_of(FLAME_LENGTH, form, query, move |cell| Some(front(cell)?.flame_length_m)),
            "intensity" => land
                .map_of(INTENSITY, form, query, move |cell| Some(front(cell)?.intensity_kw_per_m)),
            "fire_type" => {
                let code =
                    move |cell| land.fire_type_code(cell, front(cell).map(|it| it.fire_type));
                let scene = |subject: &str| self.drawn().ground(subject, query);
                Ok(land.class_map(FIRE_TYPE, form, &scene, land.codes(code)))
            }
            "agreement" => {
                let missing = || Error::usage("`$agreement` needs `$observed`");
                let (score, observed) = self.observed.as_ref().ok_or_else(missing)?;
                let code = |cell| Some(observed.agreement(&self.timeline, cell) as u8);
                let scene = |subject: &str| Scene {
                    notes: vec![score.indices()],
                    ..self.drawn().ground(subject, query)
                };
                Ok(land.class_map(AGREEMENT, form, &scene, land.codes(code)))
            }
            "area" => Ok(area_table(self.area_over_time(&query.levels)?)),
            _ => self.shared_product(name, form, query, monitor),
        }
    }
}

impl SpreadRun for WildfireRun {
    type Timeline = WildfireTimeline;

    fn timeline(&self) -> &WildfireTimeline {
        &self.timeline
    }

    fn values(&self) -> &Values<'_> {
        &self.land.fuel
    }

    fn clock_time(&self, minute: f64) -> Option<String> {
        self.land.time_at(minute)
    }

    fn levels(&self, levels: &[f64]) -> Result<Vec<f64>> {
        if levels.is_empty() {
            Ok(self.hours())
        } else {
            check_levels(levels, self.setting().until)
        }
    }

    fn scene(&self, query: &SpreadQuery, _: Monitor) -> Result<Scene<'_>> {
        Ok(self.drawn().scene(self.levels(&query.levels)?, query))
    }
}
