//! The speeds or costs of the classes of land and of road.

use gridspread::cost::Mode;
use gridspread_io::{ClassTable, Field, read_class_labels};
use serde::Serialize;

use super::command::CommandLine;
use super::tables::{csv, text_or_empty};
use crate::cost::{CostOptions, road_classes};
use crate::error::{Error, Result};
use crate::input::Input;

/// Every row of both tables, by key.
#[derive(Clone, Debug, Default)]
pub(super) struct Classes(Vec<Class>);

#[derive(Clone, Debug, Serialize)]
pub(super) struct Class {
    key: usize,
    is_road: bool,
    class: String,
    label: Option<String>,
    /// `None` is closed.
    value: Option<f64>,
    #[serde(skip)]
    mode: Mode,
    #[serde(skip)]
    is_changed: bool,
}

impl Classes {
    pub fn read(job: &CostOptions) -> Result<Self> {
        let (mut classes, terrain) = (Self::default(), &job.terrain);
        if let Some(input) = &terrain.reclass {
            let has_modes = terrain.speed.is_some() && terrain.dem.is_some();
            let table = ClassTable::read_with(input.text()?, has_modes)?;
            let rows = table.iter().zip(table.modes());
            let rows = rows.map(|((class, value), (_, mode))| (class.to_string(), value, mode));
            classes.extend(false, Some(input), rows)?;
        }
        if terrain.speed.is_some() {
            let table = job.travel.road_speeds.as_ref();
            let rows = road_classes(table, terrain.speed)?.into_iter();
            classes.extend(true, table, rows.map(|row| (row.class, row.speed, row.mode)))?;
        }
        Ok(classes)
    }

    fn extend(
        &mut self,
        is_road: bool,
        table: Option<&Input>,
        rows: impl Iterator<Item = (String, f64, Mode)>,
    ) -> Result<()> {
        let mut labels =
            table.map(Input::text).transpose()?.map(read_class_labels).unwrap_or_default();
        for (class, value, mode) in rows {
            let (key, label) = (self.0.len(), labels.remove(&class));
            let value = Some(value).filter(|value| !value.is_nan());
            self.0.push(Class { key, is_road, class, label, value, mode, is_changed: false });
        }
        Ok(())
    }

    pub fn set(&mut self, key: usize, value: Option<f64>) -> Result<()> {
        let class = self.0.get_mut(key).ok_or_else(|| Error::input("there is no such class"))?;
        if value.is_some_and(|value| value < 0.0) {
            return Err(Error::input(format!("class {} cannot be negative", class.class)));
        }
        (class.value, class.is_changed) = (value, true);
        Ok(())
    }

    /// Refuses a class of road that cannot be travelled.
    pub fn check_road(&self, name: &str) -> Result<()> {
        match self.0.iter().find(|it| it.is_road && it.class == name) {
            Some(road) if road.value > Some(0.0) => Ok(()),
            _ if self.0.iter().any(|it| it.is_road) => {
                Err(Error::input(format!("roads of class {name} have no speed")))
            }
            _ => Err(Error::usage("a road needs `$speed`, the unit of the input's speeds")),
        }
    }

    /// Puts each table that has changed in place of the user's.
    pub fn write(&self, line: &mut CommandLine) {
        let quantity = if line.has_any(&["speed"]) { "speed" } else { "cost" };
        for (is_road, flag, file) in
            [(false, "reclass", "classes.csv"), (true, "road-speeds", "road-speeds.csv")]
        {
            let rows = || self.0.iter().filter(|class| class.is_road == is_road);
            if rows().any(|class| class.is_changed) && (!is_road || line.has_any(&["roads"])) {
                line.remove(flag);
                line.add_file(
                    flag,
                    file,
                    csv(["class", quantity, "mode", "label"], rows().map(Class::row)),
                );
            }
        }
    }

    /// The classes for the page. One table may serve both, with its roads numbered from 1000.
    pub fn shown(&self, line: &CommandLine) -> Vec<&Class> {
        let is_shared = line.value("reclass") == line.value("road-speeds");
        let is_high = |it: &Class| it.class.parse().is_ok_and(|number: i64| number >= 1000);
        let is_split = is_shared && self.0.iter().any(|it| it.is_road && is_high(it));
        self.0.iter().filter(|it| !is_split || it.is_road == is_high(it)).collect()
    }
}

impl Class {
    fn row(&self) -> [Field; 4] {
        let mode = match self.mode {
            Mode::Walking => Some("walking"),
            Mode::Bicycling => Some("bicycling"),
            _ => None,
        };
        [
            Field::Text(self.class.clone()),
            self.value.map_or(Field::Text("barrier".into()), Field::Number),
            text_or_empty(mode),
            text_or_empty(self.label.as_deref()),
        ]
    }
}
