//! Custom fuel models, and the table that may give them.

use std::collections::HashSet;

use gridspread::wildfire::FuelModel;

use super::fmd;
use super::measure::{KG_PER_M2, KJ_PER_KG, Measure, Quantity, Unit, read_table, whole};
use crate::raster::lengths::FOOT;
use crate::table::{Column, Row, Table};
use crate::text::names::squeezed;
use crate::{Result, Text, quoted};

const LOAD: &[Unit] = &[
    (
        &["tons_per_acre", "short tons per acre", "ton/ac", "tons/ac", "t/ac", "tons/acre"],
        FuelModel::TON_PER_ACRE,
    ),
    (&["lb_per_ft2", "lb/ft2"], 1.0),
    (&["kg_per_m2", "kg/m2"], KG_PER_M2),
    (&["t_per_ha", "t/ha", "tonnes/ha", "Mg/ha"], KG_PER_M2 / 10.0),
];
const SAV: &[Unit] = &[
    (&["per_ft", "1/ft", "ft2/ft3"], 1.0),
    (&["per_m", "1/m", "m2/m3"], FOOT),
    (&["per_cm", "1/cm", "cm2/cm3"], FOOT * 100.0),
];
const HEAT: &[Unit] = &[(&["btu_per_lb", "btu/lb"], 1.0), (&["kj_per_kg", "kj/kg"], KJ_PER_KG)];

const LOADS: [Quantity; 5] = [
    Quantity(&["load_1h", "load 1hr", "1h load"], LOAD),
    Quantity(&["load_10h", "load 10hr", "10h load"], LOAD),
    Quantity(&["load_100h", "load 100hr", "100h load"], LOAD),
    Quantity(&["load_herb", "load live herb", "herb load"], LOAD),
    Quantity(&["load_woody", "load live woody", "woody load"], LOAD),
];
const SAVS: [Quantity; 5] = [
    Quantity(&["sav_1h", "sav 1hr", "1h sav"], SAV),
    Quantity(&["sav_10h", "sav 10hr", "10h sav"], SAV),
    Quantity(&["sav_100h", "sav 100hr", "100h sav"], SAV),
    Quantity(&["sav_herb", "sav live herb", "herb sav"], SAV),
    Quantity(&["sav_woody", "sav live woody", "woody sav"], SAV),
];
const DEPTH: Quantity = Quantity(
    &["depth", "fuel bed depth"],
    &[(&["ft", "feet"], 1.0), (&["m"], 1.0 / FOOT), (&["cm"], 0.01 / FOOT)],
);
const EXTINCTION: Quantity = Quantity(
    &["extinction", "moisture of extinction", "dead moisture of extinction"],
    &[(&["percent", ""], 1.0), (&["fraction"], 100.0)],
);
const HEATS: [Quantity; 2] = [
    Quantity(&["heat_dead", "dead heat", "heat content"], HEAT),
    Quantity(&["heat_live", "live heat"], HEAT),
];
const NUMBER: [&str; 4] = ["number", "fuel", "fuel model", "model"];
const NAME: [&str; 2] = ["name", "code"];

/// Reads an `.fmd`, or a table in which every header but that of the moisture names its unit.
pub fn read_fuel_models(text: Text) -> Result<Vec<FuelModel>> {
    let (mut models, mut numbers) = (Vec::new(), HashSet::new());
    let mut add = |model: FuelModel| {
        if !numbers.insert(model.number) {
            return Err(format!("fuel model {} is given twice", model.number));
        }
        model.check().map(|()| models.push(model)).map_err(|error| error.to_string())
    };
    let table = read_table(text.clone(), &[&NUMBER[..], &NAME].concat(), &[]);
    match table.and_then(|table| Ok((Columns::find(&table)?, table))) {
        Err(_) if fmd::is_fmd(&text) => fmd::read(&text, add)?,
        found => {
            let (columns, table) = found?;
            for row in table.rows() {
                add(columns.model(&row)?).map_err(|why| row.error(why))?;
            }
        }
    }
    Ok(models)
}

struct Columns {
    number: Column,
    name: Option<Column>,
    dynamic: Option<Column>,
    loads: Vec<Measure>,
    savs: Vec<Option<Measure>>,
    depth: Measure,
    extinction: Measure,
    heats: [Option<Measure>; 2],
}

impl Columns {
    fn find(table: &Table) -> Result<Self> {
        SAVS[0].require(table)?;
        Ok(Self {
            number: table.require(&NUMBER)?,
            name: table.column(&NAME)?,
            dynamic: table.column(&["dynamic", "type"])?,
            loads: LOADS.iter().map(|load| load.require(table)).collect::<Result<_>>()?,
            savs: SAVS.iter().map(|sav| sav.find(table)).collect::<Result<_>>()?,
            depth: DEPTH.require(table)?,
            extinction: EXTINCTION.require(table)?,
            heats: [HEATS[0].find(table)?, HEATS[1].find(table)?],
        })
    }

    fn model(&self, row: &Row) -> Result<FuelModel> {
        let optional = |measure: Option<Measure>| measure.map_or(Ok(None), |it| it.optional(row));
        let name = self.name.map(|column| row.label(column)).filter(|name| !name.is_empty());
        let number = whole(row, self.number, FuelModel::MAX_NUMBER)?;
        let mut model = FuelModel::new(number, name.unwrap_or("custom".into()));
        for class in 0..5 {
            model.load_lb_per_ft2[class] = self.loads[class].of(row)?;
            model.sav_per_ft[class] =
                optional(self.savs[class])?.unwrap_or(model.sav_per_ft[class]);
        }
        model.depth_ft = self.depth.of(row)?;
        model.extinction_percent = self.extinction.of(row)?;
        model.heat_dead_btu_per_lb = optional(self.heats[0])?.unwrap_or(model.heat_dead_btu_per_lb);
        model.heat_live_btu_per_lb = optional(self.heats[1])?.unwrap_or(model.heat_dead_btu_per_lb);
        model.dynamic = self.dynamic.map_or(Ok(false), |column| is_dynamic(row, column))?;
        Ok(model)
    }
}

fn is_dynamic(row: &Row, column: Column) -> Result<bool> {
    match (squeezed(row.text(column)).as_str(), row.optional_number(column)) {
        ("yes" | "y" | "true" | "dynamic" | "d", _) | (_, Ok(Some(1.0))) => Ok(true),
        ("no" | "n" | "false" | "static" | "s", _) | (_, Ok(None | Some(0.0))) => Ok(false),
        _ => Err(row.error_in(column, format!("{} is not yes or no", quoted(row.text(column))))),
    }
}
