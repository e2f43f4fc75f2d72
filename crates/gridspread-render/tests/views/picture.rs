use gridspread::{Grid, Timeline, Window};
use gridspread_render::colours::{self, RAMP, RAMP_STEPS};
use gridspread_render::{
    Backdrop, Mark, Marker, Piece, Places, RasterTimeline, Route, Scene, Symbol, Viewable, picture,
};

use crate::support::{Diamond, Image, Scatter};

fn drawn<T: Viewable>(timeline: &T, scene: &Scene, at: Option<T::Time>) -> Image {
    Image::of_png(&picture(timeline, scene, at))
}

fn ramp(share: f64) -> colours::Rgb {
    RAMP[(share * (RAMP_STEPS - 1) as f64).round() as usize]
}

#[test]
fn each_cell_has_the_colour_of_its_phase() {
    for (seed, shape) in [(1, 1), (3, 3), (1, 70), (90, 1), (150, 40)].into_iter().enumerate() {
        let run = Scatter::random(shape.0, shape.1, seed as u64);
        for time in [3.0, 6.5] {
            let image = drawn(&run, &run.scene(), Some(time));
            for cell in run.cells() {
                assert_eq!(image.cell(shape, cell), run.colour(cell, time), "{cell:?} at {time}");
            }
        }
    }
}

#[test]
fn each_cell_has_the_colour_of_its_arrival() {
    let run = Scatter::of(5, 8, |row, col| (col != 3).then_some((row + col) as f64));
    let image = drawn(&run, &run.scene(), None);
    for (row, col) in run.cells() {
        let expected = if col == 3 { colours::BARRIER } else { ramp((row + col) as f64 / 11.0) };
        assert_eq!(image.cell((5, 8), (row, col)), expected);
    }
}

#[test]
fn one_very_late_cell_does_not_take_the_whole_ramp() {
    let run = Scatter::of(20, 20, |row, col| Some(if row + col == 0 { 1e9 } else { row as f64 }));
    let image = drawn(&run, &run.scene(), None);
    assert_eq!(image.cell((20, 20), (0, 0)), ramp(1.0));
    assert_eq!(image.cell((20, 20), (10, 5)), ramp(10.0 / 19.0));
}

#[test]
fn a_crowd_of_sources_does_not_shorten_the_ramp() {
    let run = Scatter::of(100, 100, |_, col| Some(col as f64));
    let crowd = vec![Marker::default(); 200_000];
    let places = vec![Places::new("source", Mark::Symbol(Symbol::Disc), colours::PAPER, crowd)];
    let image = drawn(&run, &Scene { places, ..run.scene() }, None);
    assert_eq!(image.cell((100, 100), (50, 80)), ramp(80.0 / 99.0));
}

#[test]
fn a_reduction_keeps_a_thin_barrier_and_the_passages_of_a_maze() {
    let walled = Scatter::of(90, 3000, |_, col| (col != 1001).then_some(col as f64));
    let image = drawn(&walled, &walled.scene(), None);
    assert_eq!((image.map.width, image.map.height), (1000, 30));
    assert_eq!(image.count(colours::BARRIER), 30);

    let maze =
        Scatter::of(90, 2000, |row, col| (row % 2 == 0 && col % 2 == 0).then_some(col as f64));
    assert_eq!(drawn(&maze, &maze.scene(), None).count(colours::BARRIER), 0);
}

#[test]
fn a_small_spread_is_shown_close_up_and_whole() {
    let distance = |row: usize, col: usize| (row.abs_diff(50) + col.abs_diff(200)) as f64;
    let run =
        Scatter::of(300, 300, |row, col| Some(distance(row, col)).filter(|&time| time <= 10.0));
    let source = Marker { position: (50, 200), ..Marker::default() };
    let places =
        vec![Places::new("source", Mark::Symbol(Symbol::Disc), colours::PAPER, vec![source])];
    let image = drawn(&run, &Scene { places, ..Scene::default() }, None);
    let side = 21 + 2 * 14;
    assert_eq!(image.map.width % side, 0);
    for tip in [(14, 24), (34, 24), (24, 14), (24, 34)] {
        assert_eq!(image.cell((side, side), tip), ramp(1.0));
    }
}

#[test]
fn the_front_is_exact_at_an_hour_that_a_float_cannot_hold() {
    let hour = 10_u64.pow(18) + 1;
    let window = Window { top: 0, left: hour as i64 - 1, rows: 1, cols: 3 };
    let scene = Scene { window: Some(window), ..Scene::default() };
    let image = drawn(&Diamond(hour), &scene, Some(hour));
    let row = [0, 1, 2].map(|col| image.cell((1, 3), (0, col)));
    assert_eq!(row, [colours::SPENT, colours::HOT, colours::TONES[0]]);

    let whole = drawn(&Diamond(hour), &Scene::default(), Some(hour));
    let born = whole.count(colours::SPENT) + whole.count(colours::EMBER);
    assert_eq!((100.0 * born as f64 / (whole.map.width * whole.map.height) as f64).round(), 50.0);
}

#[test]
fn a_piece_shows_until_it_is_gone() {
    let run = Scatter::of(1, 1, |_, _| Some(9.0));
    let piece = Piece { name: "crate", letter: 'C', symbol: Symbol::Square };
    let scene =
        Scene { backdrop: Box::new(|_| Backdrop::Piece { piece, until: 2.0 }), ..Scene::default() };
    let is_bare = |time| {
        let image = drawn(&run, &scene, Some(time));
        image.count(colours::TONES[0]) == image.map.width * image.map.height
    };
    assert_eq!([2.0, 3.0].map(is_bare), [false, true]);
}

#[test]
fn slopes_that_face_the_north_west_are_lighter() {
    let run = Scatter::of(9, 9, |_, _| Some(1.0));
    let hill = Grid::from_fn(9, 9, |(row, col)| -10 * (row.abs_diff(4) + col.abs_diff(4)) as i32);
    let scene = Scene {
        elevation: Some(hill.into()),
        cell_metres: Some(Box::new(|_, _| Some((30.0, 30.0)))),
        ..run.scene()
    };
    let image = drawn(&run, &scene, Some(run.end()));
    assert!(image.cell((9, 9), (2, 2)) > colours::SPENT);
    assert!(image.cell((9, 9), (6, 6)) < colours::SPENT);
}

#[test]
fn routes_and_isochrones_fall_where_they_belong() {
    let run = Scatter::of(3, 4, |_, col| Some(col as f64));
    let lines = vec![vec![(0.5, 0.5), (0.5, 3.5)]];
    let route = Route { lines, ends: [(0, 0), (1, 0)], cost: 3.0 };
    let scene = Scene { routes: vec![route], levels: vec![1.0], ..run.scene() };
    let Image { pixels, map } = drawn(&run, &scene, None);
    let side = map.width / 4;
    assert_eq!(pixels[(map.y + side / 2, map.x + side + side / 2)], colours::ROUTE);
    let is_lined = |col: usize| {
        let row = pixels.row(map.y + side + side / 2);
        row[map.x + (col + 1) * side - 1] != row[map.x + col * side + side / 2]
    };
    assert_eq!([0, 1, 2].map(is_lined), [false, true, false]);
}

#[test]
fn a_raster_is_coloured_by_its_values() {
    let values = Grid::from_rows([[0.25, f64::NAN, 1.0]]).unwrap();
    let image =
        drawn(&RasterTimeline::new(values.into(), &["none", "some"]), &Scene::default(), None);
    let row = [0, 1, 2].map(|col| image.cell((1, 3), (0, col)));
    assert_eq!(row, [ramp(0.25), colours::TONES[0], ramp(1.0)]);
}

#[test]
fn a_marker_is_drawn_from_its_time() {
    let run = Scatter::of(100, 100, |_, col| Some(col as f64));
    let (colour, mark) = (colours::WAITING, Mark::Symbol(Symbol::Triangle));
    for crowd in [1, 90] {
        let marker =
            |row: i64| Marker { position: (row + 5, 70), since: 20.0, ..Marker::default() };
        let places = vec![Places::new("spot fire", mark, colour, (0..crowd).map(marker).collect())];
        let scene = Scene { places, ..run.scene() };
        let shows = |at| drawn(&run, &scene, at).count(colour) > 0;
        assert_eq!([Some(19.0), Some(20.0), None].map(shows), [false, true, true]);
    }
}

#[test]
fn the_scale_bar_is_a_round_length_on_the_ground() {
    let run = Scatter::of(50, 100, |_, col| Some(col as f64));
    let scene = Scene { cell_metres: Some(Box::new(|_, _| Some((40.0, 40.0)))), ..run.scene() };
    let Image { pixels, map } = drawn(&run, &scene, None);
    let top_of_bar = pixels.row(map.y + map.height + 12);
    let length = top_of_bar.iter().skip(map.x).take_while(|&&it| it == colours::INK).count();
    assert_eq!((length as f64 * 4000.0 / map.width as f64 / 10.0).round(), 50.0);
}

#[test]
fn every_isochrone_is_labelled_and_the_last_runs_along_the_limit() {
    let run = Scatter::of(100, 100, |_, col| (col <= 80).then_some(col as f64));
    let scene = Scene { levels: vec![20.0, 50.0, 80.0], has_bands: true, ..Scene::default() };
    let Image { pixels, map } = drawn(&run, &scene, None);
    let side = map.width / 100;
    for level in [20, 50, 80] {
        // Only a label changes the colour of a band down a column that is just short of its line.
        let x = map.x + (level + 1) * side - 4;
        let column = Vec::from_iter((map.y..map.y + map.height).map(|y| pixels[(y, x)]));
        assert!(column.iter().any(|&colour| colour != column[0]), "{level}");
        assert_ne!(pixels[(map.y, x + 3)], column[0], "{level}");
    }
}

#[test]
fn any_words_fit_on_the_sheet() {
    let run = Scatter::of(2, 2, |_, col| Some(col as f64));
    for words in ["long ".repeat(500), "long".repeat(500)] {
        let scene = Scene {
            title: words.clone(),
            quantity: words.clone(),
            answer: words.clone(),
            warnings: vec![words; 50],
            ..run.scene()
        };
        let pixels = drawn(&run, &scene, None).pixels;
        assert!(pixels.rows() < 1000);
        assert!(
            pixels
                .iter_rows()
                .flat_map(|row| &row[row.len() - 20..])
                .all(|&it| it == colours::PAPER)
        );
    }
}
