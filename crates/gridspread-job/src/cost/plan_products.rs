//! The products of new sites and of capacity: a list of places, and who is left.

use gridspread_geo::{Shape, centre};
use serde_json::{Value, json};

use super::capacity::Loads;
use super::plan::Plan;
use super::planning_options::NO_PLAN;
use super::run::CostRun;
use super::sites::Whereabouts;
use crate::error::{Error, Result};
use crate::options::SpreadQuery;
use crate::places::Place;
use crate::product::{Form, Product};

const PLACE_FIELDS: [&str; 7] = ["number", "id", "name", "row", "col", "x", "y"];

impl CostRun {
    /// The new sites with their gains, or the sources with their loads, as points or as a table.
    pub(super) fn site_list(&self, form: Form) -> Result<Product<'_>> {
        let (records, own): (Vec<Value>, &[&str]) = match &self.plan {
            Plan { sites: Some(sites), .. } => {
                (sites.list.iter().map(|site| json!(site)).collect(), &["gain"])
            }
            Plan { loads: Some(loads), .. } => {
                let record = |(index, place)| self.load_record(loads, index, place);
                let records = self.setting.sources.places.iter().enumerate().map(record);
                (records.collect(), &["served", "capacity", "radius"])
            }
            _ => return Err(Error::usage(format!("`$sites` {NO_PLAN}"))),
        };
        if form == Form::Table {
            return Ok(Product::of_records([&PLACE_FIELDS, own].concat(), records));
        }
        let point = |record: Value| {
            let [row, col] = ["row", "col"].map(|key| record[key].as_u64().unwrap_or(0) as usize);
            (Shape::point(centre((row, col))), record)
        };
        Ok(Product::features(&self.setting.map, records.into_iter().map(point)))
    }

    fn load_record(&self, loads: &Loads, index: usize, place: &Place) -> Value {
        let (label, load) = (&place.label, loads.service.loads[index]);
        let Whereabouts { row, col, x, y } = Whereabouts::of(place.anchor(), &self.setting.map);
        json!({
            "number": label.number, "id": label.id, "name": label.name,
            "row": row, "col": col, "x": x, "y": y,
            "served": load.served, "capacity": loads.capacities[index], "radius": load.radius,
        })
    }

    /// The weight in each cell that no source reaches, or takes.
    pub(super) fn unserved(&self, form: Form, query: &SpreadQuery) -> Result<Product<'_>> {
        let left = match &self.plan {
            Plan { sites: Some(sites), .. } => &sites.left,
            Plan { loads: Some(loads), .. } => &loads.service.left,
            _ => return Err(Error::usage(format!("`$unserved` {NO_PLAN}"))),
        };
        Ok(match form {
            Form::Raster => self.raster_of(left.map(|&it| if it > 0.0 { it } else { 0.0 }), query),
            _ => self.unserved_view(left, query),
        })
    }
}
