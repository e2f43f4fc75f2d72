//! What the views show of the sources, with their loads, and of new sites.

use gridspread::{ArrivalField, Cell, Timeline, Window};
use gridspread_geo::position;
use gridspread_render::colours::{BEYOND, HOT, KINDS, Rgb};
use gridspread_render::{Classes, Fact, Places, Symbol};

use super::common::{share, weight_fact};
use crate::cost::capacity::Loads;
use crate::cost::run::CostRun;
use crate::cost::sites::{Coverage, Site};
use crate::places::Place;
use crate::scenery;

impl CostRun {
    pub(super) fn plan_subject(&self) -> Option<&'static str> {
        let sites = self.plan.sites.as_ref().map(|_| "New sites");
        let capacity = self.plan.loads.as_ref().map(|_| "Capacity");
        sites.or(capacity).or(self.is_network().then_some("Network"))
    }

    fn site_records(&self) -> &[Site] {
        self.plan.sites.as_ref().map_or(&[], |sites| &sites.list)
    }

    /// The sources that are not new sites, which come after them.
    pub(super) fn given_sources(&self) -> &[Place] {
        let all = &self.setting.sources.places;
        &all[..all.len() - self.site_records().len()]
    }

    pub(super) fn sources(&self) -> Places<'_> {
        let (sources, loads) = (self.given_sources(), self.plan.loads.as_ref());
        let facts = move |index: usize| {
            let mut facts = loads.map_or_else(Vec::new, |loads| self.load_facts(loads, index));
            facts.push(self.cost_fact("start", sources[index].start));
            facts
        };
        let places = scenery::places("source", Symbol::Disc, sources, &self.setting);
        Places { facts: Box::new(facts), writes_answer: loads.is_some(), ..places }
    }

    fn load_facts(&self, loads: &Loads, index: usize) -> Vec<Fact> {
        let (load, capacity) = (loads.service.loads[index], loads.capacities[index]);
        let served = weight_fact("load", load.served, loads.total);
        let text = format!("{} of {}", served.text, weight_fact("", capacity, loads.total).text);
        let radius = load.radius.map(|radius| self.cost_fact("radius", radius));
        [Fact { text, ..served }].into_iter().chain(radius).collect()
    }

    pub(super) fn sites(&self) -> Places<'_> {
        let sites = &self.setting.sources.places[self.given_sources().len()..];
        let total = self.plan.sites.as_ref().map_or(0.0, |sites| sites.coverage.total);
        let facts = move |index: usize| {
            let Site { id, name, gain, .. } = &self.site_records()[index];
            let gain = weight_fact("gain", *gain, total);
            let candidate = name.as_ref().or(id.as_ref()).map(|it| Fact::words("candidate", it));
            [Fact { text: format!("+{}", gain.text), ..gain }]
                .into_iter()
                .chain(candidate)
                .collect()
        };
        let places = scenery::places("site", Symbol::Square, sites, &self.setting);
        Places { colour: HOT, facts: Box::new(facts), writes_answer: true, ..places }
    }

    pub(super) fn plan_notes(&self) -> Vec<String> {
        let coverage = self.plan.sites.iter().map(|sites| {
            let Coverage { within, before, after, total } = sites.coverage;
            let parts =
                [share("before the new sites", before, total), share("after", after, total)];
            format!("Within {}: {}", self.cost_fact("", within).text, Fact::sentence(&parts))
        });
        let served = self.plan.loads.iter().map(|loads| {
            let served = loads.service.loads.iter().map(|load| load.served).sum();
            let within = self.plan.within.map(|within| self.within(within)).unwrap_or_default();
            format!("Served {within}: {}", share("", served, loads.total).text)
        });
        coverage.chain(served).collect()
    }

    /// Whom each reached cell is served by, if by anyone.
    pub(super) fn plan_classes(&self) -> Option<Classes<'_>> {
        let within = self.plan.within?;
        Some(match &self.plan.loads {
            Some(loads) => self.catchments(loads),
            None => {
                let (given, reach) = (self.given_sources().len() as u64, self.within(within));
                let legend = vec![
                    (format!("{reach}, nearest a source"), KINDS[0]),
                    (format!("{reach}, nearest a site"), KINDS[1]),
                ];
                self.served_by(legend, "further", move |cell| {
                    let source = self.timeline.cause(position(cell))?;
                    (self.timeline.arrival(cell) <= within).then_some(usize::from(source > given))
                })
            }
        })
    }

    /// With more sources than colours, all share one.
    fn catchments<'r>(&'r self, loads: &'r Loads) -> Classes<'r> {
        let sources = &self.setting.sources.places;
        let legend: Vec<_> = if sources.len() <= KINDS.len() {
            let name = |source: &Place| format!("served by {}", source.label.text());
            sources.iter().map(name).zip(KINDS).collect()
        } else {
            vec![("served".into(), KINDS[0])]
        };
        let classes = legend.len();
        self.served_by(legend, "not served", move |cell| {
            Some((loads.source(cell)? as usize - 1) % classes)
        })
    }

    /// `rest` names the cells that are reached but have no `class`.
    fn served_by<'r>(
        &'r self,
        mut legend: Vec<(String, Rgb)>,
        rest: &str,
        class: impl Fn(Cell) -> Option<usize> + Sync + 'r,
    ) -> Classes<'r> {
        let (grid, last) = (Window::of_shape(self.setting.map.shape), legend.len());
        legend.push((rest.into(), BEYOND));
        let of = move |at| {
            let cell = grid.locate(at).filter(|&cell| self.timeline.arrival(cell).is_finite())?;
            Some(class(cell).unwrap_or(last))
        };
        Classes { name: "service".into(), legend, replaces_time: false, of: Box::new(of) }
    }
}
