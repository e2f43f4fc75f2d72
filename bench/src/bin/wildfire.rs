//! The wildfire figures that the command does not print: behaviour at a point, errors against the
//! exact ellipse, and the reference solver's area.

use std::error::Error;
use std::f64::consts::PI;

use gridspread::wildfire::{
    CrownMethod, FuelBed, FuelModel, Layers, Moisture, SlopeUnit, Weather, Wildfire, Wind,
    WindHeight, reference,
};
use gridspread::{ArrivalField, Grid};
use gridspread_job::Input;
use gridspread_job::wildfire::WildfireOptions;
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const DRY: [f64; 5] = [6.0, 7.0, 8.0, 60.0, 90.0];

fn mph(speed: f64, from: f64) -> Result<Wind> {
    Ok(Wind::metres_per_second(speed * 0.44704, from)?)
}

fn standard(number: f64) -> Result<FuelModel> {
    Ok(FuelModel::standard(number as u16).ok_or("no such fuel model")?)
}

/// For each case, the results with the wind limit off and on, or null if nothing burns.
fn behaviour(cases: Vec<[f64; 10]>) -> Result<Value> {
    let results = cases.into_iter().map(|[fuel, moisture @ .., speed, from, slope, aspect]| {
        let (bed, wind) =
            (FuelBed::new(&standard(fuel)?, Moisture::percent(moisture)?), mph(speed, from)?);
        let results = |bed: FuelBed, limit| {
            let head = bed.wind_limit(limit).behaviour(wind, slope, aspect);
            let rates = [0.0, 45.0, 90.0, 180.0].map(|angle| head.rate_towards_m_per_min(angle));
            json!({
                "rates": rates,
                "bearing": head.bearing_degrees,
                "length_to_width": head.length_to_width,
                "intensity": head.intensity_kw_per_m,
                "flame_length": head.flame_length_m,
            })
        };
        Ok(json!(bed.map(|bed| [results(bed, false), results(bed, true)])))
    });
    results.collect()
}

fn wind_adjustment(cases: Vec<[f64; 4]>) -> Result<Value> {
    let adjust = |[fuel, cover, height, ratio]: [f64; 4]| {
        Ok(json!(standard(fuel)?.wind_adjustment(cover, height, Some(ratio))))
    };
    cases.into_iter().map(adjust).collect()
}

/// For each case, the head fire by Scott and Reinhardt's method and by Finney's.
fn crown(cases: Vec<[f64; 15]>) -> Result<Value> {
    let results =
        cases.into_iter().map(|case| {
            let [
                fuel,
                moisture @ ..,
                foliar,
                speed,
                from,
                aspect,
                slope,
                cover,
                height,
                base,
                density,
            ] = case;
            let cell = |value: f64| Grid::filled(1, 1, value);
            let landscape = Layers::new(cell(fuel), 30.0, 30.0)
                .slope_and_aspect(cell(100.0 * slope), SlopeUnit::Percent, cell(aspect))
                .canopy_cover(cell(100.0 * cover))
                .canopy_height(cell(height), 1.0)
                .canopy_base_height(cell(base), 1.0)
                .canopy_bulk_density(cell(density), 1.0)
                .build()?;
            let weather = Weather::new(Moisture::percent(moisture)?).wind(mph(speed, from)?);
            let by = |method| -> Result<Value> {
                let head =
                    landscape.head_fire(&weather.clone().crown_fire(method, foliar)?).at((0, 0));
                let head = head.ok_or("every case must burn")?;
                Ok(json!({
                    "type": head.fire_type as u8,
                    "rate_m_min": head.rate_m_per_min,
                    "intensity_kw_m": head.intensity_kw_per_m,
                    "flame_m": head.flame_length_m,
                }))
            };
            Ok(json!([by(CrownMethod::ScottReinhardt)?, by(CrownMethod::Finney)?]))
        });
    results.collect()
}

/// The relative errors of area and of arrival beyond ten cells, for fires of 15,000 cells.
fn ellipses() -> Result<Value> {
    const CELLS: f64 = 15_000.0;
    let landscape = Layers::new(Grid::filled(1001, 1001, 102_u8), 30.0, 30.0).build()?;
    let mut fires = Vec::new();
    for speed in [0.0, 4.0, 8.0, 12.0, 16.0, 20.0] {
        for from in (0..360).step_by(13) {
            let weather = Weather::new(Moisture::percent(DRY)?).wind(mph(speed, from.into())?);
            let weather = weather.wind_height(WindHeight::Midflame);
            let head = landscape.head_fire(&weather).at((0, 0)).ok_or("the grass must burn")?;
            let half_length = (head.rate_m_per_min + head.rate_towards_m_per_min(180.0)) / 60.0;
            let until = (CELLS * head.length_to_width / PI).sqrt() / half_length;
            let fire = Wildfire::new(&landscape, &weather).sources([(500, 500)]);
            let fire = fire.until(until).solve()?;
            let mut worst = 0.0_f64;
            for ((row, col), time) in fire.arrivals().indexed().filter(|(_, time)| time.is_finite())
            {
                let (east, north) = (col as f64 - 500.0, 500.0 - row as f64);
                let off_head = east.atan2(north).to_degrees() - head.bearing_degrees;
                let exact = east.hypot(north) * 30.0 / head.rate_towards_m_per_min(off_head);
                if east.hypot(north) > 10.0 {
                    worst = worst.max((time / exact - 1.0).abs());
                }
            }
            let area = (fire.size().burned_cells as f64 / CELLS - 1.0).abs();
            fires.push(
                json!({ "length_to_width": head.length_to_width, "area": area, "arrival": worst }),
            );
        }
    }
    Ok(fires.into())
}

/// The cells that the reference solver burns on a lattice four times as fine. Its `crown`
/// fire is Scott and Reinhardt's.
fn reference_cells(
    path: &str,
    [row, col, speed, from, until]: [f64; 5],
    crown: bool,
) -> Result<Value> {
    let moisture = Moisture::percent(DRY)?;
    let keywords = json!({ "landscape": { "held": 0 }, "moisture": DRY, "crown": crown });
    let options = Input::holding(vec![Input::Path(path.into())], || {
        serde_json::from_value::<WildfireOptions>(keywords)
    })?;
    let (landscape, ignition) = (options.head_fire()?.land.landscape, (row as usize, col as usize));
    let mut weather = Weather::new(moisture).wind(mph(speed, from)?);
    if crown {
        weather = weather.crown_fire(CrownMethod::ScottReinhardt, 100.0)?;
    }
    let arrivals = reference::arrivals(&landscape, &weather, ignition, until, 4);
    Ok(arrivals.as_slice().iter().filter(|time| time.is_finite()).count().into())
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["behaviour", cases] => behaviour(serde_json::from_slice(&std::fs::read(cases)?)?),
        ["adjustment", cases] => wind_adjustment(serde_json::from_slice(&std::fs::read(cases)?)?),
        ["crown", cases] => crown(serde_json::from_slice(&std::fs::read(cases)?)?),
        ["ellipses"] => ellipses(),
        ["reference", landscape, fire, kind] => {
            reference_cells(landscape, serde_json::from_str(fire)?, kind == "crown")
        }
        _ => Err("expected behaviour, adjustment, crown, ellipses or reference".into()),
    };
    println!("{}", result?);
    Ok(())
}
