//! What the page is written with. The browser tests check what it does with it.

use gridspread::{Monitor, Timeline};
use gridspread_render::{Scene, Viewable, page};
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
