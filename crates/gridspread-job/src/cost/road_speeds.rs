//! The speed and mode of each class of road, and the byte that stands for it on the grid.

use std::collections::HashMap;

use gridspread::cost::{Mode, SpeedUnit};
use gridspread_io::{RoadClass, read_road_classes, road_key};

use super::travel::TravelOptions;
use crate::error::{Error, Result};
use crate::input::Input;

/// The code of water. 0 is bare land, and the roads follow, so the greatest code holds a cell.
pub(super) const WATER: u8 = 1;
const FIRST_ROAD: u8 = WATER + 1;
const MAX_CLASSES: usize = (u8::MAX - WATER) as usize;

/// AccessMod numbers its roads from here, so that one table can serve land and roads.
const ROAD_OFFSET: f64 = 1000.0;

/// OpenStreetMap's classes, in km/h.
const DEFAULTS: [(&str, f64, Mode); 22] = [
    ("motorway", 100.0, Mode::Motorised),
    ("motorway_link", 100.0, Mode::Motorised),
    ("trunk", 80.0, Mode::Motorised),
    ("trunk_link", 80.0, Mode::Motorised),
    ("primary", 60.0, Mode::Motorised),
    ("primary_link", 60.0, Mode::Motorised),
    ("secondary", 50.0, Mode::Motorised),
    ("secondary_link", 50.0, Mode::Motorised),
    ("tertiary", 40.0, Mode::Motorised),
    ("tertiary_link", 40.0, Mode::Motorised),
    ("unclassified", 30.0, Mode::Motorised),
    ("residential", 30.0, Mode::Motorised),
    ("road", 30.0, Mode::Motorised),
    ("service", 15.0, Mode::Motorised),
    ("track", 15.0, Mode::Motorised),
    ("living_street", 10.0, Mode::Motorised),
    ("cycleway", 12.0, Mode::Bicycling),
    ("path", 5.0, Mode::Walking),
    ("footway", 5.0, Mode::Walking),
    ("pedestrian", 5.0, Mode::Walking),
    ("bridleway", 5.0, Mode::Walking),
    ("steps", 2.0, Mode::Walking),
];

/// A class that can be travelled.
#[derive(Debug)]
struct Road {
    row: RoadClass,
    /// What a raster of classes calls it.
    number: f64,
}

#[derive(Debug, Default)]
pub(crate) struct RoadSpeeds {
    /// In the order of their codes, the fastest last.
    roads: Vec<Road>,
    /// Each class in the table, with its code unless it is closed.
    codes: HashMap<String, Option<u8>>,
}

impl RoadSpeeds {
    pub fn load(options: &TravelOptions, unit: Option<SpeedUnit>) -> Result<Self> {
        let rows = match options.roads.is_empty() {
            true => Vec::new(),
            false => road_classes(options.road_speeds.as_ref(), unit)?,
        };
        let mut codes: HashMap<_, _> = rows.iter().map(|row| (row.class.clone(), None)).collect();
        let last_number =
            rows.iter().filter_map(|row| whole(&row.class)).fold(ROAD_OFFSET, f64::max);
        let numbered = rows.into_iter().zip(1..).map(|(row, line)| Road {
            number: whole(&row.class).unwrap_or(last_number + f64::from(line)),
            row,
        });
        // Backward, so that of two that are alike the first listed sorts last.
        let mut roads: Vec<_> = numbered.filter(|road| road.row.speed > 0.0).collect();
        roads.reverse();
        let rank = |road: &Road| (road.row.mode == Mode::Motorised, road.row.mode != Mode::Walking);
        roads.sort_by(|a, b| a.row.speed.total_cmp(&b.row.speed).then(rank(a).cmp(&rank(b))));
        if let Some(table) = options.road_speeds.as_ref().filter(|_| roads.len() > MAX_CLASSES) {
            return Err(Error::input(format!(
                "{}: gives speeds to {} classes, and the limit for roads is {MAX_CLASSES}",
                table.name(),
                roads.len()
            )));
        }
        let coded = roads.iter().zip(FIRST_ROAD..=u8::MAX);
        codes.extend(coded.map(|(road, code)| (road.row.class.clone(), Some(code))));
        Ok(Self { roads, codes })
    }

    /// `None` if the table lacks the class, and otherwise its code unless it is closed.
    pub fn code(&self, class: &str) -> Option<Option<u8>> {
        let key = road_key(class);
        let offset = whole(&key).filter(|&number| (0.0..ROAD_OFFSET).contains(&number));
        let offset = offset.and_then(|number| self.codes.get(&(number + ROAD_OFFSET).to_string()));
        offset.or_else(|| self.codes.get(&key)).copied()
    }

    /// The speed and mode of each code, from 1.
    pub fn kinds(&self) -> Vec<(Option<f64>, Mode)> {
        let roads = self.roads.iter().map(|road| (Some(road.row.speed), road.row.mode));
        std::iter::once((None, Mode::Motorised)).chain(roads).collect()
    }

    /// The class of a road's code, as a number. One that is text counts on from 1000 by its row.
    pub fn number(&self, code: u8) -> Option<f64> {
        Some(self.roads.get(usize::from(code.checked_sub(FIRST_ROAD)?))?.number)
    }
}

/// The rows of a table of road speeds, or else those for OpenStreetMap.
pub(crate) fn road_classes(
    table: Option<&Input>,
    unit: Option<SpeedUnit>,
) -> Result<Vec<RoadClass>> {
    table.map_or_else(|| Ok(defaults(unit)), |table| Ok(read_road_classes(table.text()?)?))
}

fn whole(class: &str) -> Option<f64> {
    class.parse::<i32>().ok().map(f64::from)
}

fn defaults(unit: Option<SpeedUnit>) -> Vec<RoadClass> {
    let kmh_a_unit = match unit {
        Some(SpeedUnit::MetresPerSecond) => 3.6,
        Some(SpeedUnit::MilesPerHour) => 1.609_344,
        _ => 1.0,
    };
    let row = |(class, kmh, mode): (&str, f64, Mode)| RoadClass {
        class: class.into(),
        speed: kmh / kmh_a_unit,
        mode,
    };
    DEFAULTS.map(row).into()
}
