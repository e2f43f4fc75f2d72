use std::ops::ControlFlow;

use gridspread::Monitor;
use gridspread::wildfire::{
    Air, BurnProbability, CrownMethod, Scenario, Treatment, WildfireError, WindGrid,
};

use super::*;

fn westerlies() -> [Scenario; 2] {
    [(3.0, 4.0, 270.0), (1.0, 7.0, 250.0)]
        .map(|(weight, speed, from)| Scenario::new(weight, windy(speed, from), 45.0).unwrap())
}

#[test]
fn threads_and_ranges_do_not_change_a_bit() {
    let (landscape, scenarios) = (rough(50, 1), westerlies());
    let study = BurnProbability::new(&landscape, &scenarios).seed(9);
    let whole = study.clone().threads(1).solve(0..120).unwrap().to_bytes();
    assert_eq!(study.clone().threads(5).solve(0..120).unwrap().to_bytes(), whole);
    let sent = |runs| Tally::from_bytes(&study.solve(runs).unwrap().to_bytes()).unwrap();
    let mut merged = sent(70..120);
    for runs in [0..1, 5..5, 1..70] {
        merged.merge(&sent(runs)).unwrap();
    }
    assert_eq!(merged.to_bytes(), whole);
    assert_ne!(study.seed(10).solve(0..120).unwrap().fires(), merged.fires());
}

#[test]
fn a_run_is_the_fire_that_its_record_describes() {
    let (landscape, scenarios) = (rough(50, 2), westerlies());
    for run in 0..10 {
        let tally = BurnProbability::new(&landscape, &scenarios).solve(run..run + 1).unwrap();
        let record = tally.fires()[0];
        let weather = [windy(4.0, 270.0), windy(7.0, 250.0)][record.scenario].clone();
        let fire = Wildfire::new(&landscape, &weather).sources([record.ignition]);
        let fire = fire.until(45.0).solve().unwrap();
        assert_eq!(fire.size(), record.size);
        for cell in (0..2500).map(|index| (index / 50, index % 50)) {
            let flame = fire.front(cell).map(|front| front.flame_length_m);
            assert_eq!(tally.probability(cell), f64::from(flame.is_some()));
            assert!(
                (tally.mean_flame_length_m(cell).unwrap_or(0.0) - flame.unwrap_or(0.0)).abs()
                    < 1e-5
            );
        }
    }
}

#[test]
fn a_firebreak_keeps_every_draw_and_only_lowers_probability() {
    let (before, scenarios) = (flat(Grid::filled(40, 60, GRASS)), westerlies());
    let mut after = before.clone();
    after.treat((5..35).map(|row| (row, 30)), Treatment::FIREBREAK).unwrap();
    let [before, after] = [before, after]
        .map(|ground| BurnProbability::new(&ground, &scenarios).solve(0..600).unwrap());
    for (one, other) in before.fires().iter().zip(after.fires()) {
        assert_eq!((one.ignition, one.scenario), (other.ignition, other.scenario));
        let on_break = one.ignition.1 == 30 && (5..35).contains(&one.ignition.0);
        assert_eq!(other.size.burned_cells == 0, on_break);
    }
    assert!(after.fires().iter().any(|fire| fire.size.burned_cells == 0));
    assert!(after.probability((20, 33)) < before.probability((20, 33)) / 2.0);
    for cell in (0..2400).map(|index| (index / 60, index % 60)) {
        assert!(after.probability(cell) <= before.probability(cell), "{cell:?}");
    }
}

#[test]
fn on_mixed_ground_a_firebreak_hastens_no_cell_beyond_the_solvers_error() {
    let mut delayed = 0;
    for seed in 0..8 {
        let (before, weather) = (rough(50, seed), windy(5.0, 45.0 * seed as f64));
        let mut after = before.clone();
        after.treat((10..40).map(|row| (row, 30)), Treatment::FIREBREAK).unwrap();
        let [before, finer, after] =
            [(&before, 1), (&before, 4), (&after, 1)].map(|(ground, parts)| {
                let fire = Wildfire::new(ground, &weather).refine(parts).sources([(25, 25)]);
                fire.solve().unwrap().arrivals().into_vec()
            });
        delayed += before.iter().zip(&after).filter(|&(before, after)| after > before).count();
        // The solver's error in a cell is what a finer lattice would gain there.
        let earliest = before.iter().zip(&finer).map(|(before, finer)| before.min(*finer));
        let worst =
            earliest.zip(&after).map(|(earliest, after)| after / earliest).fold(1.0, f64::min);
        assert!(worst > 0.99, "seed {seed}: {worst}");
    }
    assert!(delayed > 1000);
}

#[test]
fn draws_follow_the_weights() {
    let landscape = flat(Grid::from_fn(2, 300, |(_, col)| if col == 7 { ROAD } else { GRASS }));
    let mut weights = Grid::filled(2, 300, 0.0);
    for (cell, weight) in [((0, 7), 50.0), ((0, 8), f64::NAN), ((0, 9), 1.0), ((1, 299), 4.0)] {
        weights[cell] = weight;
    }
    let scenarios =
        [3.0, 0.0, 1.0].map(|weight| Scenario::new(weight, windy(0.0, 0.0), 1.0).unwrap());
    let study = BurnProbability::new(&landscape, &scenarios).ignition_weights(weights);
    let tally = study.solve(0..4000).unwrap();
    assert_close(tally.probability((1, 299)), 0.8, 0.03);
    assert_close(tally.probability((1, 299)) + tally.probability((0, 9)), 1.0, 1e-12);
    let drawn = |scenario| tally.fires().iter().filter(|fire| fire.scenario == scenario).count();
    assert_close(drawn(0) as f64, 3000.0, 0.03);
    assert_eq!(drawn(1), 0);
    let nowhere = study.ignition_weights(Grid::filled(2, 300, 0_u8)).solve(0..1);
    assert_eq!(nowhere.unwrap_err(), WildfireError::NowhereToIgnite);
}

#[test]
fn only_other_runs_of_the_same_study_merge() {
    let (landscape, scenarios) = (rough(20, 1), westerlies());
    let mut treated = landscape.clone();
    treated.treat([(10, 10)], Treatment::FIREBREAK).unwrap();
    let study = BurnProbability::new(&landscape, &scenarios);
    let mut tally = study.solve(0..4).unwrap();
    assert_eq!(tally.merge(&study.solve(3..5).unwrap()), Err(WildfireError::RepeatedRun(3)));
    for other in [
        study.clone().seed(1),
        study.clone().refine(2),
        study.clone().ignition_weights(Grid::filled(20, 20, 2_u8)),
        BurnProbability::new(&treated, &scenarios),
        BurnProbability::new(&landscape, &scenarios[..1]),
    ] {
        assert_eq!(tally.merge(&other.solve(4..5).unwrap()), Err(WildfireError::DifferentStudies));
    }
}

fn breezy() -> Weather {
    Weather::new(dry()).wind(mph(20.0, 270.0))
}

fn two_runs(landscape: &Landscape, weather: Weather, first: u64) -> Tally {
    let scenarios = [Scenario::new(1.0, weather, 90.0).unwrap()];
    BurnProbability::new(landscape, &scenarios).solve(first..first + 2).unwrap()
}

/// Each part of the optional physics by name, with a setting that can vary.
fn each_physics(setting: f64) -> [(&'static str, Weather); 6] {
    let grid = WindGrid::new(Grid::filled(1, 1, mph(setting, 0.0)), (0.0, 0.0), (1.0, 1.0));
    let moisture = Moisture::percent([setting / 5.0; 5]).unwrap();
    [
        ("crown fire", breezy().crown_fire(CrownMethod::Finney, setting)),
        ("spotting", breezy().spotting(0.5, setting / 40.0)),
        ("the burn period", breezy().burn_period(0.0, setting)),
        ("moisture by the hour", breezy().air_change(0.0, Air::new(20.0, setting, 0.0).unwrap())),
        ("moisture by the hour", breezy().moisture_change(30.0, moisture)),
        ("wind from grids", breezy().wind_grid_change(0.0, grid.unwrap())),
    ]
    .map(|(name, weather)| (name, weather.unwrap()))
}

#[test]
fn runs_with_different_physics_refuse_to_merge_and_say_why() {
    let landscape = woods(20, 1);
    let stored = |weather, first| {
        Tally::from_bytes(&two_runs(&landscape, weather, first).to_bytes()).unwrap()
    };
    for ((name, one), (_, other)) in each_physics(40.0).into_iter().zip(each_physics(50.0)) {
        let mut tally = stored(one.clone(), 0);
        let mut refusal = |weather| tally.merge(&stored(weather, 2)).unwrap_err().to_string();
        assert_eq!(
            refusal(breezy()),
            format!("the runs differ in {name}: only some of them have it")
        );
        let unlike = refusal(other);
        assert!(unlike.contains(name) && unlike.ends_with("not the same"), "{unlike}");
        tally.merge(&stored(one, 2)).unwrap();
    }
}

#[test]
fn bulk_density_counts_only_in_a_study_with_crown_fire() {
    let [thin, dense] = [0.1, 0.3].map(|density| {
        rough_layers(20, 1).canopy_bulk_density(Grid::filled(20, 20, density), 1.0).build().unwrap()
    });
    let plain = two_runs(&rough(20, 1), breezy(), 0).to_bytes();
    assert!(plain.starts_with(b"gridspread-runs1"));
    assert_eq!(two_runs(&dense, breezy(), 0).to_bytes(), plain);
    let crowning = breezy().crown_fire(CrownMethod::Finney, 100.0).unwrap();
    let merged = two_runs(&thin, crowning.clone(), 0).merge(&two_runs(&dense, crowning, 2));
    assert!(matches!(merged, Err(WildfireError::DifferentPhysics { what: "crown fire", .. })));
}

#[test]
fn a_run_with_any_physics_is_that_fire_and_keeps_its_ignition() {
    let landscape = woods(30, 2);
    let plain = two_runs(&landscape, breezy(), 0).fires()[0];
    for (name, weather) in each_physics(40.0) {
        let scenarios = [Scenario::new(1.0, weather.clone(), 90.0).unwrap()];
        let tally = BurnProbability::new(&landscape, &scenarios).solve(0..1).unwrap();
        let (record, fire) = (tally.fires()[0], burn(&landscape, &weather, plain.ignition, 90.0));
        assert_eq!((record.ignition, record.size), (plain.ignition, fire.size()), "{name}");
        assert_ne!(record.size, plain.size, "{name}");
        for (cell, _) in fire.arrivals().indexed() {
            let flame = fire.front(cell).map_or(0.0, |front| front.flame_length_m);
            assert!(
                (tally.mean_flame_length_m(cell).unwrap_or(0.0) - flame).abs() < 1e-5,
                "{name}"
            );
        }
    }
}

#[test]
fn damaged_bytes_are_refused() {
    for weather in [breezy(), breezy().spotting(0.1, 5.0).unwrap()] {
        let bytes = two_runs(&rough(6, 1), weather, 0).to_bytes();
        for (at, bits) in (0..bytes.len()).flat_map(|at| [(at, 3), (at, 4)]) {
            let mut changed = bytes.clone();
            changed[at] ^= bits;
            assert!(
                Tally::from_bytes(&changed).is_err() && Tally::from_bytes(&bytes[..at]).is_err()
            );
        }
    }
}

#[test]
fn a_monitor_stops_every_thread() {
    let (landscape, scenarios) = (rough(20, 1), westerlies());
    let study = BurnProbability::new(&landscape, &scenarios).threads(3);
    let result = study.solve_with(0..10_000_000, Monitor::new(&|_| ControlFlow::Break(())));
    assert!(matches!(result, Err(WildfireError::Cancelled(_))));
}
