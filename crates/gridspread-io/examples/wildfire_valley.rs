//! Generates the made-up landscape in `examples/wildfire/valley`, and its weather:
//!
//! ```sh
//! cargo run -p gridspread-io --example wildfire_valley -- examples/wildfire
//! ```

use std::error::Error;
use std::f64::consts::TAU;
use std::path::{Path, PathBuf};

use gridspread_geo::{Crs, Georef, Transform};
use gridspread_io::{Batch, CellType, write_raster};

const SHAPE: (usize, usize) = (160, 240);

/// Smooth noise from 0 to 1, with hills about `size` cells apart.
fn noise(row: f64, col: f64, size: f64, seed: u64) -> f64 {
    let (row, col) = (row / size, col / size);
    let corner = |down: u64, right: u64| {
        fastrand::Rng::with_seed(seed << 40 | (row as u64 + down) << 20 | (col as u64 + right))
            .f64()
    };
    let blend = |from: f64, to: f64, at: f64| from + (to - from) * at * at * (3.0 - 2.0 * at);
    let along = |down| blend(corner(down, 0), corner(down, 1), col.fract());
    blend(along(0), along(1), row.fract())
}

/// Rows south of a river that winds from west to east.
fn from_river(row: f64, col: f64) -> f64 {
    row - (112.0 + 14.0 * (col / 31.0).sin() + 4.0 * (col / 11.0).cos())
}

fn elevation(row: f64, col: f64) -> f64 {
    let valley_side = 1.0 - (-(from_river(row, col) / 45.0).powi(2)).exp();
    let hills = 330.0 * noise(row, col, 38.0, 1) + 90.0 * noise(row, col, 14.0, 2);
    900.0 - 0.1 * col + valley_side * (220.0 + hills) + 12.0 * noise(row, col, 6.0, 3)
}

/// Fuel model, canopy cover (%), canopy height and base height (dm) and bulk density (kg/m³ × 100):
/// grass on the valley floor, then shrubs, then forest.
fn vegetation(row: f64, col: f64) -> [f64; 5] {
    let lake = ((row - 104.0) / 7.0).hypot((col - 120.0) / 13.0) + 0.4 * noise(row, col, 5.0, 4);
    let stand = noise(row, col, 12.0, 5);
    let belt =
        elevation(row, col) + 260.0 * noise(row, col, 17.0, 6) + 70.0 * noise(row, col, 4.0, 7);
    match belt {
        _ if from_river(row, col).abs() < 1.2 || lake < 1.2 => [98.0, 0.0, 0.0, 0.0, 0.0],
        _ if noise(row, col, 9.0, 8) > 0.88 => [99.0, 0.0, 0.0, 0.0, 0.0],
        ..1130.0 => [102.0, 0.0, 0.0, 0.0, 0.0],
        ..1330.0 => [122.0, 0.0, 0.0, 0.0, 0.0],
        ..1480.0 if stand < 0.5 => [145.0, 0.0, 0.0, 0.0, 0.0],
        ..1600.0 => [165.0, 35.0, 140.0, 12.0, 12.0 + 6.0 * (3.0 * stand).floor()],
        _ => [186.0, 45.0 + 10.0 * (3.0 * stand).floor(), 220.0, 40.0, 14.0],
    }
}

/// Three days as a `.wxs`: hot, dry and windy in the afternoon, and damp and still before dawn.
fn weather_stream() -> String {
    let record = |index: u32| {
        let (day, hour) = (10 + index / 24, index % 24);
        let heat = ((f64::from(hour) - 15.0) / 24.0 * TAU).cos();
        let (degrees, humidity) = (72.0 + 18.0 * heat, 42.0 - 28.0 * heat);
        let (speed, from) = (7.0 + 5.0 * heat, 255.0 - f64::from(index));
        format!("2025 8 {day} {hour:02}00 {degrees:.0} {humidity:.0} 0.00 {speed:.0} {from:.0} 0\n")
    };
    let header = "RAWS_ELEVATION: 3000\nRAWS_UNITS: English\nRAWS: 72\n\
                  Year Mth Day Time Temp RH HrlyPcp WindSpd WindDir CloudCov\n";
    header.to_owned() + &(0..72).map(record).collect::<String>()
}

/// Speed and direction: faster on the heights, and turned to follow the valley near its floor.
fn wind(row: f64, col: f64, (speed, from): (f64, f64)) -> [f64; 2] {
    let height = ((elevation(row, col) - 880.0) / 600.0).clamp(0.0, 1.0);
    [speed * (0.7 + 0.8 * height), 270.0 + (from - 270.0) * height.sqrt()]
}

/// Writes whole numbers, in cells that are `step` of the landscape's across.
fn write(
    path: &Path,
    cells: CellType,
    step: usize,
    value: impl Fn(f64, f64) -> f64 + Sync,
) -> Result<(), Box<dyn Error>> {
    let (shape, size) = ((SHAPE.0 / step, SHAPE.1 / step), 30.0 * step as f64);
    let transform =
        Transform::north_up(496_400.0, 4_875_000.0, size, size).ok_or("no transform")?;
    let georef =
        Georef { transform, crs: (step == 1).then(|| Crs::parse("EPSG:32611")).transpose()? };
    let middle = |index: usize| (index * step + step / 2) as f64;
    let fill = |row, out: &mut [f64]| {
        for (col, out) in out.iter_mut().enumerate() {
            *out = value(middle(row), middle(col)).round();
        }
    };
    Ok(Batch::run(|batch| write_raster(batch, path, shape, cells, Some(&georef), 1, fill))?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name the folder to fill")?);
    let (valley, winds) = (folder.join("valley"), folder.join("wind"));
    [&valley, &winds].into_iter().try_for_each(std::fs::create_dir_all)?;
    write(&valley.join("elevation.tif"), CellType::I32, 1, elevation)?;
    let names =
        ["fuel", "canopy_cover", "canopy_height", "canopy_base_height", "canopy_bulk_density"];
    for (layer, name) in names.into_iter().enumerate() {
        write(&valley.join(format!("{name}.tif")), CellType::U8, 1, |row, col| {
            vegetation(row, col)[layer]
        })?;
    }
    std::fs::write(folder.join("august.wxs"), weather_stream())?;
    let mut list = String::from("WINDS\nENGLISH\n");
    for (time, aloft) in [(1200, (12.0, 250.0)), (1330, (18.0, 205.0))] {
        let names = [format!("{time}_vel.asc"), format!("{time}_ang.asc")];
        for (layer, name) in names.iter().enumerate() {
            write(&winds.join(name), CellType::I32, 10, |row, col| wind(row, col, aloft)[layer])?;
        }
        list += &format!("8 10 {time} {}\n", names.join(" "));
    }
    Ok(std::fs::write(winds.join("afternoon.atm"), list)?)
}
