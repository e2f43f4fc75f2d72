//! FARSITE's and FlamMap's `.fmd`: custom fuel models, a row each, with no header.

use gridspread::wildfire::FuelModel;

use super::measure::{KG_PER_M2, KJ_PER_KG};
use crate::raster::lengths::FOOT;
use crate::text::fields::Separator;
use crate::text::names::squeezed;
use crate::text::number::not_a_number;
use crate::{Result, Text, parse_number, quoted};

/// The sizes of a file's units, in those of a [`FuelModel`].
#[derive(Clone, Copy)]
struct Units {
    load: f64,
    sav: f64,
    depth: f64,
    heat: f64,
}

/// Tons an acre, 1/ft, ft and Btu/lb.
const ENGLISH: Units = Units { load: FuelModel::TON_PER_ACRE, sav: 1.0, depth: 1.0, heat: 1.0 };
/// t/ha, 1/cm, cm and kJ/kg.
const METRIC: Units =
    Units { load: KG_PER_M2 / 10.0, sav: FOOT * 100.0, depth: 0.01 / FOOT, heat: KJ_PER_KG };

/// The fields of a row before its name. The older form has no code, and no `static`.
const FIELDS: usize = 15;
const CODE: usize = 1;
const KIND: usize = 7;

/// Whether it has an `.fmd`'s name, or the line of units with which one opens.
pub(super) fn is_fmd(text: &Text) -> bool {
    let first = text.as_str().lines().find(|line| !line.trim().is_empty());
    first.and_then(units).is_some() || text.name().to_lowercase().ends_with(".fmd")
}

fn units(line: &str) -> Option<Units> {
    match squeezed(line).as_str() {
        "english" => Some(ENGLISH),
        "metric" => Some(METRIC),
        _ => None,
    }
}

/// Gives each model to `add`, whose refusal is reported at its row.
pub(super) fn read(
    text: &Text,
    mut add: impl FnMut(FuelModel) -> std::result::Result<(), String>,
) -> Result<()> {
    let (mut current, mut has_rows) = (ENGLISH, false);
    for line in text.as_str().lines().filter(|line| !line.trim_start().starts_with('#')) {
        let fields: Vec<_> = Separator::Spaces.split(line).take(FIELDS).collect();
        let is_number = |field: &&&str| parse_number(field).is_some();
        // A title may hold a number or two, and a damaged row may not start with one.
        let is_row = fields.iter().filter(is_number).count() > 3
            || has_rows && fields.first().as_ref().is_some_and(is_number);
        if is_row {
            add(model(text, line, fields, current)?).map_err(|why| text.error_at(line, why))?;
            has_rows = true;
        } else {
            current = units(line).unwrap_or(current);
        }
    }
    if has_rows {
        Ok(())
    } else {
        Err(text.error("found no fuel model, as a row of fields with spaces between them"))
    }
}

fn model(text: &Text, line: &str, mut fields: Vec<&str>, units: Units) -> Result<FuelModel> {
    let is_word = |index| fields.get(index).is_some_and(|&field| parse_number(field).is_none());
    if !is_word(CODE) && !is_word(KIND) {
        fields.insert(CODE.min(fields.len()), "custom");
        fields.insert(KIND.min(fields.len()), "static");
    }
    if fields.len() < FIELDS {
        return Err(text.error_at(
            line,
            "this row is too short: it needs a number, a code, five loads, static or dynamic, three \
             surface-to-volume ratios, a depth, a moisture of extinction and two heat contents",
        ));
    }
    let refuse = |index: usize, what: &str| {
        text.error_at(fields[index], format!("{} is not {what}", quoted(fields[index])))
    };
    let value = |index: usize| {
        let field = fields[index];
        parse_number(field).ok_or_else(|| text.error_at(field, not_a_number(field)))
    };
    let number = value(0)?;
    if number.fract() != 0.0 || !(0.0..=FuelModel::MAX_NUMBER.into()).contains(&number) {
        return Err(refuse(0, "a fuel model's number"));
    }
    let mut model = FuelModel::new(number as u16, fields[CODE]);
    for (class, load) in model.load_lb_per_ft2.iter_mut().enumerate() {
        *load = value(CODE + 1 + class)? * units.load;
    }
    model.dynamic = match squeezed(fields[KIND]).as_str() {
        "static" => false,
        "dynamic" => true,
        _ => return Err(refuse(KIND, "static or dynamic")),
    };
    for (class, index) in [(0, 8), (3, 9), (4, 10)] {
        model.sav_per_ft[class] = value(index)? * units.sav;
    }
    (model.depth_ft, model.extinction_percent) = (value(11)? * units.depth, value(12)?);
    model.heat_dead_btu_per_lb = value(13)? * units.heat;
    model.heat_live_btu_per_lb = value(14)? * units.heat;
    Ok(model)
}
