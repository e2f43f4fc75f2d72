//! What the views show of one fire.

use gridspread::wildfire::{FireSize, SpotFire, WildfireTimeline};
use gridspread::{Window, memory};
use gridspread_render::colours::{HOT, INK};
use gridspread_render::{
    Classes, Fact, Headline, Mark, Marker, Places, Scene, Symbol, each_moment,
};

use super::class_maps::{AGREEMENT, FIRE_TYPE};
use super::landscape::{Land, area};
use super::observed::{Agreement, Observed, Score};
use crate::options::SpreadQuery;
use crate::words::percent;
use crate::{scenery, spread};

/// The most hourly perimeters that a view draws: a longer fire shows every second or third.
const MAX_DRAWN_HOURS: usize = 12;

/// The parts of a run that its views show.
#[derive(Clone, Copy)]
pub(super) struct DrawnFire<'r> {
    pub land: &'r Land,
    pub timeline: &'r WildfireTimeline,
    pub observed: Option<&'r (Score, Observed)>,
}

impl<'r> DrawnFire<'r> {
    /// The landscape, with the ignitions, the spot fires and the real perimeter.
    pub fn ground(self, subject: &str, query: &SpreadQuery) -> Scene<'r> {
        let ignitions = spread::ignitions(&self.land.setting);
        let places = [Some(ignitions), self.spot_fires(), self.perimeter()];
        Scene {
            places: places.into_iter().flatten().collect(),
            window: self.observed.map(|(_, observed)| observed.surroundings(self.timeline)),
            ..self.land.scene(subject, query)
        }
    }

    /// The fire as it grows. `levels` are the user's, or else the hours.
    pub fn scene(self, levels: Vec<f64>, query: &SpreadQuery) -> Scene<'r> {
        let Self { land, timeline, observed } = self;
        let (setting, size) = (&land.setting, timeline.size());
        let mut scene = self.ground("Wildfire", query);
        scene.warnings.extend(self.warnings(size));
        let crowned =
            land.crown_share(size.crown_cells, size.burned_cells).filter(|_| land.physics.crown);
        scene
            .notes
            .extend(crowned.map(|share| format!("Crown fire: {} of burned cells", percent(share))));
        scene.notes.extend(observed.iter().flat_map(|(score, _)| [score.areas(), score.indices()]));
        Scene {
            unit: "minutes".into(),
            time_of_day: land.clock.map(|start| {
                Box::new(move |minute| start.after(minute).without_year().to_string()) as _
            }),
            headline: self.headline(),
            answer: Fact::sentence(&self.facts(size.burned_cells, f64::INFINITY)),
            until: setting.until,
            cause_name: "ignition".into(),
            cause_names: setting.sources.names(),
            has_bands: !query.levels.is_empty(),
            levels: if query.levels.is_empty() { self.drawn_hours(levels) } else { levels },
            classes: self.errors(),
            page_classes: land.physics.crown.then(|| self.fire_types()),
            parent: scenery::parents(timeline),
            ..scene
        }
    }

    /// Some of the hours in which the fire grew. Those of a night would all draw one perimeter.
    fn drawn_hours(self, hours: Vec<f64>) -> Vec<f64> {
        let mut grown: Vec<_> =
            self.timeline.cells_reached_by(&hours).into_iter().zip(hours).collect();
        grown.dedup_by_key(|(cells, _)| *cells);
        let step = grown.len().div_ceil(MAX_DRAWN_HOURS);
        grown.into_iter().skip(step - 1).step_by(step).map(|(_, hour)| hour).collect()
    }

    fn warnings(self, size: FireSize) -> impl Iterator<Item = String> {
        let edge = "the fire reached the landscape's edge, so it would be larger";
        let share = self.land.crown_share(size.crown_cells, size.burned_cells);
        let understated = share.filter(|&share| share > 0.0 && !self.land.physics.crown).map(|share| {
            format!(
                "{} of burned cells are intense enough for crown fire, which is understated without `--crown`",
                percent(share)
            )
        });
        size.reached_edge.then(|| edge.into()).into_iter().chain(understated)
    }

    /// The figures at `minute`, by which the fire has reached so many `cells`.
    fn facts(self, cells: u64, minute: f64) -> Vec<Fact> {
        let burned = Fact::amount("burned", area(cells, self.land.landscape.cell_hectares()), "ha");
        let spots = self.timeline.spot_fires().partition_point(|spot| spot.minute <= minute);
        let name = if spots == 1 { "spot fire" } else { "spot fires" };
        let spots = self.land.physics.spotting.then(|| Fact::count(name, spots as u128));
        [burned].into_iter().chain(spots).collect()
    }

    fn headline(self) -> Option<Headline<'r>> {
        each_moment(move |moment| {
            let cells = moment.counts[1] + moment.counts[2];
            let mut facts = self.facts(cells as u64, moment.time);
            facts.push(Fact::count("cells reached", cells));
            facts
        })
    }

    fn spot_fires(self) -> Option<Places<'r>> {
        let spots = Some(self.timeline.spot_fires()).filter(|spots| !spots.is_empty())?;
        let marker = |(number, spot): (usize, &SpotFire)| Marker {
            position: (spot.point.0 as i64, spot.point.1 as i64),
            number,
            since: spot.minute,
            ..Marker::default()
        };
        let facts = |index: usize| {
            let SpotFire { minute, distance_m, .. } = spots[index];
            vec![
                Fact::amount("start", minute, "minutes"),
                Fact::amount("ember's flight", distance_m.round(), "m"),
            ]
        };
        let markers = memory::collect((1..).zip(spots).map(marker));
        Some(Places {
            facts: Box::new(facts),
            ..Places::new("spot fire", Mark::Symbol(Symbol::Triangle), HOT, markers)
        })
    }

    fn perimeter(self) -> Option<Places<'r>> {
        let (score, observed) = self.observed?;
        let outline = observed.rings();
        let position = scenery::inside(&outline, self.land.setting.map.shape);
        let markers = vec![Marker { position, number: 1, outline, ..Marker::default() }];
        Some(Places {
            facts: Box::new(|_| vec![Fact::amount("area", score.hectares, "ha")]),
            ..Places::new("observed perimeter", Mark::Outline, INK, markers)
        })
    }

    fn fire_types(self) -> Classes<'r> {
        let ((name, legend), grid) = (FIRE_TYPE, Window::of_shape(self.land.setting.map.shape));
        let of = move |at| Some(self.timeline.front(grid.locate(at)?)?.fire_type as usize - 1);
        Classes {
            name: name.to_lowercase(),
            legend: legend.map(|(name, colour)| (name.into(), colour)).into(),
            replaces_time: false,
            of: Box::new(of),
        }
    }

    /// Where the run is wrong. Where it is right, cells keep the colour of their arrival.
    fn errors(self) -> Option<Classes<'r>> {
        let ((_, observed), (name, [_, missed, over])) = (self.observed?, AGREEMENT);
        let grid = Window::of_shape(self.land.setting.map.shape);
        Some(Classes {
            name: name.to_lowercase(),
            legend: [missed, over].map(|(name, colour)| (name.into(), colour)).into(),
            replaces_time: false,
            of: Box::new(move |at| match observed.agreement(self.timeline, grid.locate(at)?) {
                Agreement::Missed => Some(0),
                Agreement::Overpredicted => Some(1),
                Agreement::Neither | Agreement::Both => None,
            }),
        })
    }
}
