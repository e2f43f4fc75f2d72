//! Layers of OpenStreetMap.

use crate::common::{Sandbox, assert_says};
use crate::pbf::Pbf;
use crate::{listed, refusal, sources};

/// Six rows of six cells in lon/lat, with a node at each centre: 123 is in row 2, column 3.
fn town() -> Sandbox {
    let mut pbf = Pbf::new();
    for (row, col) in (0..6).flat_map(|row| (0..6).map(move |col| (row, col))) {
        let tags = match (row, col) {
            (0, 0) => "amenity=clinic name=Ash name:fr=Frêne",
            (1, 2) => "amenity=school name=Elm",
            _ => "",
        };
        pbf.node(
            100 + 10 * row + col,
            (0.005 + 0.01 * col as f64, 0.055 - 0.01 * row as f64),
            tags,
        );
    }
    pbf.way(1, &[133, 135, 155, 153, 133], "amenity=hospital");
    pbf.way(2, &[133, 135, 155, 153, 133], "highway=service");
    pbf.way(3, &[100, 101, 999, 104, 105], "highway=track");
    pbf.way(4, &[100, 105, 155], "");
    pbf.way(5, &[100, 150, 155], "");
    pbf.way(6, &[111, 114, 144, 141, 111], "");
    pbf.way(7, &[100, 101, 999, 100], "natural=water");
    pbf.relation(1, &[4, 6, 5], "type=multipolygon natural=water");
    pbf.relation(2, &[4, 99], "type=multipolygon natural=water");
    pbf.relation(3, &[2], "type=route highway=track");
    let header = "ncols 6\nnrows 6\nxllcorner 0\nyllcorner 0\ncellsize 0.01\n";
    let grid = header.to_owned() + &"1 1 1 1 1 1\n".repeat(6);
    let sandbox = Sandbox::with(&[("cost.asc", &grid), ("cost.prj", "EPSG:4326")]);
    sandbox.write("a.pbf", pbf.0);
    sandbox
}

#[test]
fn a_layer_is_a_tag_and_a_field_is_another() {
    let sandbox = town();
    assert_eq!(sources(&sandbox, "a.pbf:amenity"), "1 Ash 0,0 x1; 2 Elm 1,2 x1; 3 - 4,4 x9");
    let chosen = sources(&sandbox, "a.pbf:Amenity=clinic,hospital:name:fr");
    assert_eq!(chosen, "Frêne Ash 0,0 x1; 2 - 4,4 x9");
    assert_eq!(sources(&sandbox, "a.pbf:name:fr=Frêne"), "1 Ash 0,0 x1");
}

#[test]
fn a_closed_road_is_a_line_and_a_line_is_cut_at_a_gap() {
    assert_eq!(sources(&town(), "a.pbf:highway:highway"), "service - 4,5 x8; track - 0,4 x4");
}

#[test]
fn a_multipolygon_keeps_its_hole_and_one_with_a_gap_is_left_out() {
    for threads in [1, 3] {
        let line = format!("cost cost.asc --from a.pbf:natural=water --json --threads {threads}");
        let ran = town().run(&line);
        assert_eq!(listed(&ran.json()), "1 - 3,0 x32");
        assert_says(&ran.stderr, &["warning: a.pbf", "way 7 and 1 more"]);
    }
}

#[test]
fn what_is_not_there_is_refused_with_what_is() {
    let sandbox = town();
    assert_says(&refusal(&sandbox, "a.pbf"), &["name a tag", "`amenity`", "`highway`"]);
    assert_says(&refusal(&sandbox, "a.pbf:shop"), &["`shop`", "`amenity`"]);
    assert_says(&refusal(&sandbox, "a.pbf:amenity=pub"), &["`clinic`, `hospital`, `school`"]);
    assert_says(&refusal(&sandbox, "a.pbf:amenity:ref"), &["`ref`", "`name`, `name:fr`"]);
}

#[test]
fn a_damaged_file_is_refused() {
    let sandbox = town();
    let mut bytes = sandbox.bytes("a.pbf");
    sandbox.write("cut.pbf", &bytes[..bytes.len() - 1]);
    assert_says(&refusal(&sandbox, "cut.pbf:amenity"), &["cut.pbf", "cut short"]);
    sandbox.write("huge.pbf", [&bytes[..], &[0xff; 9]].concat());
    assert_says(&refusal(&sandbox, "huge.pbf:amenity"), &["huge.pbf", "damaged"]);
    *bytes.last_mut().unwrap() ^= 1;
    sandbox.write("bad.pbf", bytes);
    assert_says(&refusal(&sandbox, "bad.pbf:amenity"), &["bad.pbf", "damaged"]);
}

#[test]
fn tags_that_would_fill_the_memory_are_refused() {
    let (sandbox, mut pbf) = (town(), Pbf::new());
    pbf.way_repeating(&format!("amenity={}", "x".repeat(30_000)), 5_000);
    sandbox.write("tags.pbf", pbf.0);
    assert_says(&refusal(&sandbox, "tags.pbf:amenity"), &["tags.pbf", "over the limit"]);
}
