//! What the views show of a cost job.

mod common;
mod planning;
mod quantities;

use gridspread::{ArrivalField, Monitor, memory};
use gridspread_geo::position;
use gridspread_render::{Fact, Headline, Look, Moment, Places, Scene, Symbol};

use super::run::CostRun;
use super::weights_table::{Counts, WeightsTable};
use crate::error::Result;
use crate::options::SpreadQuery;
use crate::scenery;
use crate::spread::{self, SpreadRun};
pub(super) use common::{on_terrain, route, share, zones};

/// The indices in a scene's places. Zones come last.
pub(super) const SOURCES: usize = 0;
pub(super) const TARGETS: usize = 1;
const SITES: usize = 2;
/// The most levels whose weights stand under a picture's title.
const MOST_ANSWERED: usize = 4;

impl CostRun {
    pub(super) fn cost_scene(&self, query: &SpreadQuery, monitor: Monitor) -> Result<Scene<'_>> {
        let (model, quantity) = (self.timeline.model(), self.quantity());
        let subject = self.plan_subject().unwrap_or(quantity);
        let mut scene = spread::scene(self, subject, |cell| model.is_barrier(cell), query)?;
        if query.levels.is_empty() {
            scene.levels.extend(self.plan.within);
            scene.classes = self.plan_classes();
        }
        let has_table = self.weights.is_some() && !scene.levels.is_empty();
        let table = has_table.then(|| self.weights_table(&query.levels, monitor)).transpose()?;
        let mut places = vec![self.sources(), self.targets(), self.sites()];
        places.extend(self.zones(table.as_ref()));
        let notes = self.plan_notes();
        let answer = match (notes.first().filter(|_| query.levels.is_empty()), &table) {
            (Some(note), _) => note.clone(),
            (None, Some(table)) => self.weights_answer(table),
            (None, None) => self.targets_answer(),
        };
        let scene = Scene {
            quantity: quantity.into(),
            looks: &[Look::Arrival],
            headline: Some(self.headline()),
            answer,
            answer_time: table.as_ref().map(|table| self.plan.within.unwrap_or(table.levels[0])),
            notes,
            places,
            routes: self.drawn_routes(monitor)?,
            toward: self.terrain.options.toward,
            ..scene
        };
        Ok(on_terrain(scene, model, &self.terrain))
    }

    fn quantity(&self) -> &'static str {
        if self.terrain.is_timed() { "Travel time" } else { "Cost" }
    }

    fn cost_fact(&self, name: &str, cost: f64) -> Fact {
        Fact::amount(name, cost, self.unit().unwrap_or_default())
    }

    /// "within 60 minutes".
    fn within(&self, level: f64) -> String {
        format!("within {}", self.cost_fact("", level).text)
    }

    fn drawn_routes(&self, monitor: Monitor) -> Result<Vec<gridspread_render::Route>> {
        let given = self.given_sources().len();
        let source = |at: usize| at.checked_sub(given).map_or((SOURCES, at), |site| (SITES, site));
        let has_targets = !self.targets.places.is_empty();
        let target = |at| if has_targets { (TARGETS, at) } else { source(at) };
        Ok(memory::collect(self.routes(monitor)?.iter().map(|pair| {
            let (from, to) = (source(pair.source), target(pair.target));
            let ends = if self.terrain.options.toward { [to, from] } else { [from, to] };
            route(pair, ends, &self.setting, self.matrix_targets())
        })))
    }

    /// Each stands at the cell whose cost the command gives.
    fn targets(&self) -> Places<'_> {
        let targets = &self.targets.places;
        let mut places = scenery::places("target", Symbol::Diamond, targets, &self.setting);
        for (marker, place) in places.markers.iter_mut().zip(targets.iter()) {
            let best = self.cheapest_cell(place);
            marker.position = best.map_or(marker.position, |(cell, _)| position(cell));
        }
        let facts = move |index: usize| {
            let name = self.quantity().to_lowercase();
            let Some((source, cost)) = self.nearest_to(&targets[index]) else {
                let beyond = |until| format!("unreached {}", self.within(until));
                return vec![Fact::words(
                    &name,
                    self.setting.until.map_or("unreached".into(), beyond),
                )];
            };
            let source = self.setting.sources.places[source].label.text();
            vec![self.cost_fact(&name, cost), Fact::words("source", source)]
        };
        Places { facts: Box::new(facts), writes_answer: true, ..places }
    }

    /// Each with its weights within the levels.
    fn zones(&self, table: Option<&WeightsTable>) -> Option<Places<'_>> {
        let places = zones(self.weights.as_ref()?, &self.setting.map)?;
        let Some(table) = table.cloned() else { return Some(places) };
        let facts = move |index: usize| self.within_levels(&table, &table.zones[index].counts);
        Some(Places { facts: Box::new(facts), writes_answer: true, ..places })
    }

    fn within_levels(&self, table: &WeightsTable, counts: &Counts) -> Vec<Fact> {
        let fact = |(&level, &part)| share(&self.within(level), part, counts.total);
        table.levels.iter().zip(&counts.within).map(fact).collect()
    }

    fn weights_answer(&self, table: &WeightsTable) -> String {
        let name = self.weights.as_ref().map_or("", |weights| weights.name());
        let facts = self.within_levels(table, &table.all);
        format!("Of {name}: {}", Fact::sentence(&facts[..facts.len().min(MOST_ANSWERED)]))
    }

    fn targets_answer(&self) -> String {
        let costs = self.target_costs();
        let Some(&greatest) = costs.last() else { return String::new() };
        let reached = Fact::sentence(&[self.targets_reached(costs.len())]);
        format!("{reached} {}", self.within(greatest))
    }

    /// Those of the targets that are reached, rising.
    fn target_costs(&self) -> Vec<f64> {
        let reached = self.targets.places.iter().filter_map(|place| self.nearest_to(place));
        let mut costs = memory::collect(reached.map(|(_, cost)| cost));
        costs.sort_unstable_by(f64::total_cmp);
        costs
    }

    fn targets_reached(&self, count: usize) -> Fact {
        let all = Fact::count("", self.targets.places.len() as u128).text;
        let fact = Fact::count("targets reached", count as u128);
        Fact { text: format!("{} of {all}", fact.text), ..fact }
    }

    /// The weights, the targets and the cells that are reached.
    fn headline(&self) -> Headline<'_> {
        Box::new(|moments| {
            let times: Vec<_> = moments.iter().map(|moment| moment.time).collect();
            let weights = self.weights.as_ref().map(|weights| {
                let cost = |cell| self.timeline.arrival(cell);
                (weights.name(), weights.within(&times, cost, self.setting.threads))
            });
            let costs = self.target_costs();
            let facts = |(index, moment): (usize, &Moment)| {
                let mut facts = Vec::from_iter(weights.iter().map(|(name, all)| {
                    share(&format!("of {name} reached"), all.within[index], all.total)
                }));
                if !self.targets.places.is_empty() {
                    facts
                        .push(self.targets_reached(costs.partition_point(|&it| it <= moment.time)));
                }
                facts.push(Fact::count("cells reached", moment.counts[1]));
                facts
            };
            moments.iter().enumerate().map(facts).collect()
        })
    }
}
