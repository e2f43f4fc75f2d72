use gridspread::wildfire::{
    BurnProbability, CrownMethod, Ignition, Scenario, SpotFire, Treatment, reference,
};
use gridspread::{Source, Timeline};

use super::*;

const SHRUB: u8 = 145;

fn gale(probability: f64) -> Weather {
    Weather::new(dry()).wind(mph(20.0, 270.0)).spotting(probability, 5.0).unwrap()
}

fn cell_of(spot: &SpotFire) -> Cell {
    (spot.point.0 as usize, spot.point.1 as usize)
}

/// Shrubs, with a road from top to bottom.
fn divided() -> Landscape {
    flat(Grid::from_fn(40, 80, |(_, col)| if (30..33).contains(&col) { ROAD } else { SHRUB }))
}

#[test]
fn embers_fly_downwind_over_a_road() {
    let (landscape, weather) = (divided(), gale(0.2));
    let sources = [Source::from((0, 0)).starting_at(200.0), Source::from((20, 5))];
    let fire = Wildfire::new(&landscape, &weather).sources(sources).until(240.0).solve().unwrap();
    assert_eq!(fire.size().spot_fires, fire.spot_fires().len() as u64);
    assert!(fire.spot_fires().is_sorted_by_key(|spot| spot.minute));
    for spot in fire.spot_fires() {
        assert_close(spot.point.0, spot.source.0 as f64 + 0.5, 1e-9);
        assert_close(spot.point.1, spot.source.1 as f64 + 0.5 + spot.distance_m / 30.0, 1e-9);
        assert_close(spot.minute, spot.launch_minute + spot.distance_m / (20.0 * 26.8224), 1e-6);
        assert!(fire.front(spot.source).unwrap().intensity_kw_per_m > 1990.0);
    }
    let path = fire.path((20, 70)).unwrap();
    assert_eq!((path[0], fire.cause((20, 70))), ((20, 5), Some(2)));
    assert!(burn(&landscape, &gale(0.0), (20, 5), 240.0).arrival((20, 70)).is_infinite());
}

#[test]
fn no_ember_leaves_a_calm_or_a_mild_fire() {
    let steep = |value: u8| Grid::filled(30, 30, value);
    let steep = Layers::new(steep(SHRUB), 30.0, 30.0).slope_and_aspect(
        steep(45),
        SlopeUnit::Degrees,
        steep(0),
    );
    let (steep, calm) = (steep.build().unwrap(), gale(1.0).wind(Wind::default()));
    assert!(steep.head_fire(&calm).at((0, 0)).unwrap().intensity_kw_per_m > 2000.0);
    for (landscape, weather) in [(steep, calm), (flat(Grid::filled(30, 30, 183)), gale(1.0))] {
        let size = burn(&landscape, &weather, (5, 5), 1e6).size();
        assert_eq!((size.burned_cells, size.spot_fires), (900, 0));
    }
}

#[test]
fn spotting_that_throws_nothing_changes_no_bit() {
    let (landscape, plain) = (woods(40, 3), Weather::new(dry()).wind(mph(20.0, 270.0)));
    let [plain, idle] =
        [plain, gale(0.0)].map(|weather| burn(&landscape, &weather, (20, 20), 500.0));
    assert_eq!(plain.arrivals(), idle.arrivals());
}

#[test]
fn the_spot_fires_are_those_of_the_finished_fire() {
    let (mut all, mut differing, mut worst) = (0, 0, 0.0_f64);
    for seed in 0..12 {
        let (landscape, until) = (woods(60, seed), 1700.0);
        let mut weather = gale(0.3).wind_change(60.0, mph(15.0, 30.0 * seed as f64)).unwrap();
        if seed % 2 == 0 {
            weather = weather.crown_fire(CrownMethod::Finney, 100.0).unwrap();
        }
        if seed % 3 == 0 {
            weather = weather.burn_period(0.0, 90.0).unwrap();
        }
        let setup =
            |weather| Wildfire::new(&landscape, weather).until(until).refine(1 + seed as usize / 8);
        let fire = setup(&weather).seed(seed).sources([(30, 30)]).solve().unwrap();
        let (found, expected) =
            (fire.spot_fires(), reference::spot_fires(&fire, &weather, seed, until));
        let is_in = |spot: &SpotFire, others: &[SpotFire]| {
            others
                .iter()
                .any(|it| it.source == spot.source && (it.minute - spot.minute).abs() < 0.5)
        };
        all += expected.len();
        differing += found.iter().filter(|spot| !is_in(spot, &expected)).count();
        differing += expected.iter().filter(|spot| !is_in(spot, found)).count();

        // Lit by hand, they give the same fire.
        let unlit = weather.clone().spotting(0.0, 5.0).unwrap();
        let lit =
            found.iter().map(|it| Ignition::point(it.point.0, it.point.1).starting_at(it.minute));
        let replay = setup(&unlit).sources(lit.chain([(30, 30).into()])).solve().unwrap();
        worst = worst.max(mean_error(&fire.arrivals(), &replay.arrivals()));
    }
    assert!(all > 300 && differing * 100 < all && worst < 0.002, "{differing} of {all}; {worst}");
}

#[test]
fn no_ember_catches_on_wet_fuel_or_in_a_pause() {
    let landscape = flat(Grid::from_fn(40, 80, |(_, col)| if col < 30 { SHRUB } else { 1 }));
    let wet = gale(1.0).fuel_moisture(1, Moisture::percent([30.0; 5]).unwrap());
    let weather = wet.moisture_change(5000.0, dry()).unwrap().burn_period(0.0, 5.0).unwrap();
    let fire = burn(&landscape, &weather, (20, 2), 9000.0);
    assert!(fire.spot_fires().iter().all(|spot| spot.minute % 1440.0 <= 5.0));
    let on_grass = fire.spot_fires().iter().filter(|spot| cell_of(spot).1 >= 30);
    let first = on_grass.map(|spot| spot.minute).fold(f64::INFINITY, f64::min);
    assert!((5000.0..9000.0).contains(&first), "{first}");
}

#[test]
fn a_break_changes_no_cells_draws_and_a_seed_changes_them_all() {
    let (before, weather) = (flat(Grid::filled(40, 80, SHRUB)), gale(0.2));
    let mut after = before.clone();
    after.treat((0..40).map(|row| (row, 60)), Treatment::FIREBREAK).unwrap();
    let early = |ground: &Landscape, seed| {
        let fire = Wildfire::new(ground, &weather).sources([(20, 2)]).seed(seed).solve().unwrap();
        let upwind = fire.spot_fires().iter().filter(|spot| spot.point.1 < 50.0);
        upwind.map(|spot| (spot.source, cell_of(spot))).collect::<Vec<_>>()
    };
    assert!(early(&before, 1).len() > 5);
    assert_eq!(early(&before, 1), early(&after, 1));
    assert_ne!(early(&before, 1), early(&before, 2));
}

#[test]
fn a_study_with_embers_is_the_same_at_any_thread_count() {
    let weather = gale(0.1).crown_fire(CrownMethod::ScottReinhardt, 100.0).unwrap();
    let paused = weather.clone().burn_period(10.0, 50.0).unwrap();
    let scenarios = [weather, paused].map(|weather| Scenario::new(1.0, weather, 60.0).unwrap());
    let landscape = woods(50, 1);
    let study = BurnProbability::new(&landscape, &scenarios).seed(3);
    let whole = study.clone().threads(1).solve(0..60).unwrap();
    assert!(whole.fires().iter().map(|fire| fire.size.spot_fires).sum::<u64>() > 60);
    let sent = |runs| Tally::from_bytes(&study.clone().threads(4).solve(runs).unwrap().to_bytes());
    let mut merged = sent(25..60).unwrap();
    merged.merge(&sent(0..25).unwrap()).unwrap();
    assert_eq!((merged.fires(), merged.to_bytes()), (whole.fires(), whole.to_bytes()));
}
