//! What the page is written with. The browser tests check what it does with it.

use gridspread::{Monitor, Timeline};
use gridspread_render::{Mark, Marker, Places, Scene, Symbol, Viewable, page, page_data};
use serde_json::{Value, json};

use crate::support::{Diamond, Scatter};

fn facts<T: Viewable>(timeline: &T, scene: &Scene, at: Option<T::Time>) -> Value {
    let text = page(timeline, scene, at, Monitor::default()).unwrap();
    let (_, rest) = text.split_once(r#"type="application/json">"#).unwrap();
    let (data, _) = rest.split_once('<').unwrap();
    serde_json::from_str::<Value>(data).unwrap()["facts"].take()
}

#[test]
fn counts_taken_in_one_pass_are_the_timelines_own() {
    for seed in 0..20 {
        let run = Scatter::random(7, 9, seed);
        let facts = facts(&run, &run.scene(), Some(2.5));
        let stops = facts["stops"].as_array().unwrap();
        assert!(stops.len() > 8);
        assert_eq!(stops[facts["opening"].as_u64().unwrap() as usize]["time"], "2.5");
        for stop in stops {
            let counts = run.counts(stop["time"].as_str().unwrap().parse().unwrap());
            assert_eq!(
                stop["counts"],
                json!(counts.iter().map(u128::to_string).collect::<Vec<_>>())
            );
        }
    }
}

#[test]
fn no_name_can_end_the_data_or_fill_the_template() {
    let title = "</script><!-- <script> /*scripts*/ /*style*/ /*data*/ \u{2028}\"";
    let run = Scatter::random(2, 2, 1);
    assert_eq!(facts(&run, &Scene { title: title.into(), ..run.scene() }, None)["title"], title);
}

#[test]
fn a_reduction_is_declared_and_its_counts_stay_exact() {
    let run = Scatter::of(2, 3000, |_, col| Some(col as f64));
    let facts = facts(&run, &run.scene(), None);
    assert_eq!(facts["about"], json!(["2 × 3,000 cells", "reduced to one cell in each 3 × 3"]));
    assert_eq!(facts["stops"][1]["counts"], json!(["5,978", "0", "22"]));
}

#[test]
fn far_hours_and_their_counts_keep_every_digit() {
    let hour = 10_u64.pow(18) + 1;
    let window = gridspread::Window { top: 0, left: hour as i64 - 1, rows: 1, cols: 3 };
    let facts = facts(&Diamond(hour), &Scene { window: Some(window), ..Scene::default() }, None);
    let last = facts["stops"].as_array().unwrap().last().unwrap();
    assert_eq!(last["time"], "1000000000000000001");
    assert_eq!(last["counts"][1], "4,000,000,000,000,000,004");
}

#[test]
fn the_data_alone_has_the_pages_facts_and_exact_arrivals() {
    let run = Scatter::of(3, 5, |row, col| Some((row * 5 + col) as f64 / 7.0));
    let bytes = page_data(&run, &run.scene(), None, 1024, Monitor::default()).unwrap();
    let (length, rest) = bytes.split_first_chunk().unwrap();
    let (head, body) = rest.split_at(u32::from_le_bytes(*length) as usize);
    let head: Value = serde_json::from_slice(head).unwrap();
    assert_eq!(head["facts"], facts(&run, &run.scene(), None));
    let [start, length] =
        [0, 1].map(|at| head["columns"]["arrival"][at].as_u64().unwrap() as usize);
    let arrivals = body[start..][..length].as_chunks().0.iter().map(|&it| f64::from_le_bytes(it));
    assert!(arrivals.eq((0..15).map(|cell| f64::from(cell) / 7.0)));
}

#[test]
fn levels_and_the_time_of_the_answer_are_stops() {
    let run = Scatter::of(1, 900, |_, col| Some(col as f64));
    let scene = Scene { levels: vec![33.0, 5000.0], answer_time: Some(77.0), ..run.scene() };
    let facts = facts(&run, &scene, None);
    let stops = facts["stops"].as_array().unwrap();
    assert!(stops.iter().any(|stop| stop["time"] == "33"));
    assert!(stops.iter().all(|stop| stop["time"] != "5000"));
    assert_eq!(stops[facts["answer"].as_u64().unwrap() as usize]["time"], "77");
}

#[test]
fn a_crowd_of_places_is_listed_in_part_and_drawn_in_full() {
    let run = Scatter::of(150, 200, |_, _| Some(1.0));
    let marker = |at: i64| Marker { position: (at / 200, at % 200), ..Marker::default() };
    let markers = (0..30_000).map(marker).collect();
    let places = vec![Places::new("well", Mark::Symbol(Symbol::Disc), [0; 3], markers)];
    let group = &facts(&run, &Scene { places, ..run.scene() }, None)["groups"][0];
    let lengths = ["places", "dots"].map(|name| group[name].as_array().unwrap().len());
    assert_eq!((lengths, &group["count"]), ([20_000, 10_000], &json!(30_000)));
}

#[test]
fn the_names_of_a_crowd_of_causes_take_limited_room() {
    let run = Scatter::random(2, 2, 1);
    let scene = Scene { cause_names: vec!["x".repeat(97); 30_000], ..run.scene() };
    assert_eq!(facts(&run, &scene, None)["causeNames"].as_array().unwrap().len(), 25_000);
}
