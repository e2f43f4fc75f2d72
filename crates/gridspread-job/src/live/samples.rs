//! The jobs of the start page: a puzzle from its text, and a made-up valley for the other models.

use super::command::CommandLine;
use super::model::Model;

const ROWS: usize = 120;
const COLS: usize = 160;
/// The sample lies on the equator, in the sea.
const CRS: &str = "EPSG:32631";
const WEST: f64 = 500_000.0;

const SPEEDS: &str = "class,speed,label\n1,5,field\n2,2.5,forest\n3,1,marsh\n4,barrier,water\n";
const ROAD_SPEEDS: &str = "class,speed\nroad,40\ntrack,15\n";
const CLINICS: &str = "name,row,col\nMarket clinic,48,34\nHill post,22,112\n";
/// Each has its row, its column and its people.
const VILLAGES: [(&str, f64, f64, f64); 5] = [
    ("Ash", 14.0, 60.0, 2500.0),
    ("Birch", 100.0, 22.0, 4000.0),
    ("Cedar", 104.0, 128.0, 6000.0),
    ("Damson", 46.0, 146.0, 3000.0),
    ("Elm", 52.0, 20.0, 5000.0),
];
const ROADS: &str = "class,wkt\n\
    road,\"LINESTRING (500050 6800, 503450 7150, 506000 8600, 511250 9750, 515950 9900)\"\n\
    track,\"LINESTRING (503450 7150, 503900 5200, 503600 2900, 502250 1950)\"\n";

/// `text` is a puzzle's input. The other models ignore it.
pub(super) fn command(model: Model, text: &str) -> CommandLine {
    let mut line = CommandLine::bare(model);
    match model {
        Model::Fire => line.set_input("field.txt", text),
        Model::Blast => line.set_input("board.txt", text),
        Model::Culture => line.set_input("dish.txt", text),
        Model::Cost => travel(&mut line),
        Model::Wildfire => wildfire(&mut line),
    }
    line
}

fn travel(line: &mut CommandLine) {
    let class = |row, col| match from_river(row, col).abs() {
        ..1.3 => 4.0,
        near if near < 4.0 + 6.0 * waves(col, row + 40.0) => 3.0,
        _ if waves(row, col) > 0.15 => 2.0,
        _ => 1.0,
    };
    let people = |row: f64, col: f64| {
        let share = |(_, down, across, all): (&str, f64, f64, f64)| {
            all / 150.0 * (-((row - down).hypot(col - across) / 7.0).powi(2)).exp()
        };
        if class(row, col) == 4.0 { 0.0 } else { VILLAGES.map(share).iter().sum() }
    };
    let villages = VILLAGES.map(|(name, row, col, _)| format!("{name},{row},{col}\n")).concat();
    line.set_input("valley.asc", raster(100.0, class));
    line.add_file("reclass", "classes.csv", SPEEDS);
    line.add_file("roads", "main-roads.csv", ROADS);
    line.add_file("road-speeds", "road-speeds.csv", ROAD_SPEEDS);
    line.add_file("from", "clinics.csv", CLINICS);
    line.add_file("to", "villages.csv", format!("name,row,col\n{villages}"));
    line.add_file("weights", "people.asc", raster(100.0, people));
    for (flag, value) in [("crs", CRS), ("speed", "km/h"), ("levels", "15,30,60")] {
        line.add(flag, value);
    }
}

fn wildfire(line: &mut CommandLine) {
    let height = |row, col| {
        let valley_side = 1.0 - (-(from_river(row, col) / 40.0).powi(2)).exp();
        900.0 + valley_side * (240.0 + 90.0 * waves(row, col))
    };
    // Water, grass, grass with shrubs, and timber with an understorey.
    let fuel = |row, col| match height(row, col) + 70.0 * waves(2.0 * col, 2.0 * row) {
        _ if from_river(row, col).abs() < 1.3 => 98.0,
        ..1010.0 => 102.0,
        ..1150.0 => 122.0,
        _ => 165.0,
    };
    line.set_input("valley.asc", raster(30.0, fuel));
    line.add_file("dem", "elevation.asc", raster(30.0, height));
    let weather = [("wind", "20km/h@250"), ("moisture", "6,7,8,60,90"), ("until", "300")];
    for (flag, value) in [("crs", CRS), ("from", "58,24")].into_iter().chain(weather) {
        line.add(flag, value);
    }
}

/// Rows south of a river that winds from west to east.
fn from_river(row: f64, col: f64) -> f64 {
    row - (78.0 + 9.0 * (col / 21.0).sin() + 3.0 * (col / 8.0).cos())
}

/// Rolling ground, from -1 to 1.
fn waves(row: f64, col: f64) -> f64 {
    let broad = (row / 13.0 + (col / 17.0).sin()).sin() * (col / 15.0 + (row / 11.0).cos()).cos();
    0.75 * broad + 0.25 * (row / 4.1 + col / 6.3).sin() * (col / 3.7 - row / 7.9).cos()
}

/// An ESRI ASCII grid of whole numbers, with cells of `size` metres.
fn raster(size: f64, value: impl Fn(f64, f64) -> f64) -> String {
    let spell = |row: usize, col: usize| value(row as f64, col as f64).round().to_string();
    let line = |row| Vec::from_iter((0..COLS).map(|col| spell(row, col))).join(" ") + "\n";
    let cells: String = (0..ROWS).map(line).collect();
    format!("ncols {COLS}\nnrows {ROWS}\nxllcorner {WEST}\nyllcorner 0\ncellsize {size}\n{cells}")
}
