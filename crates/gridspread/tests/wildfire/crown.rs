use gridspread::wildfire::CrownMethod::{self, Finney, ScottReinhardt};
use gridspread::wildfire::{FireType, Scenario, Treatment, WildfireError, reference};

use super::*;

/// Cover as a fraction, height and base height in metres, and bulk density in kg/m³.
type Canopy = [f64; 4];

const DENSE: Canopy = [0.45, 18.0, 1.5, 0.3];

/// A square of one kind of forest, on a slope in percent.
fn forest(side: usize, fuel: f64, (slope, aspect): (f64, f64), canopy: Canopy) -> Landscape {
    let all = |value: f64| Grid::filled(side, side, value);
    Layers::new(all(fuel), 30.0, 30.0)
        .slope_and_aspect(all(slope), SlopeUnit::Percent, all(aspect))
        .canopy_cover(all(canopy[0] * 100.0))
        .canopy_height(all(canopy[1]), 1.0)
        .canopy_base_height(all(canopy[2]), 1.0)
        .canopy_bulk_density(all(canopy[3]), 1.0)
        .build()
        .unwrap()
}

fn crowning(method: CrownMethod, speed: f64, from: f64) -> Weather {
    Weather::new(dry()).wind(mph(speed, from)).crown_fire(method, 100.0).unwrap()
}

fn canopy(row: &Row) -> Canopy {
    ["canopy_cover_fraction", "canopy_height_m", "canopy_base_height_m", "bulk_density_kg_m3"]
        .map(|name| row[name])
}

#[test]
#[ignore = "reads ../shared"]
fn both_methods_match_the_behave_cases() {
    let rows = reference_rows("crown-behave.csv");
    assert_eq!(rows.len(), 600);
    for row in rows {
        let terrain = (row["slope_rise_over_run"] * 100.0, row["aspect_deg"]);
        let landscape = forest(1, row["fuel_number"], terrain, canopy(&row));
        let percent =
            ["1h", "10h", "100h", "herb", "woody"].map(|it| row[&format!("m_{it}_percent")]);
        let weather = Weather::new(Moisture::percent(percent).unwrap())
            .wind(mph(row["wind_20ft_mph"], row["wind_from_deg"]));
        let behave_type = match row.text("behave_type") {
            "torching" => 2.0,
            "crowning" => 3.0,
            _ => 1.0,
        };
        for (method, prefix, fire_type, fraction) in [
            (ScottReinhardt, "behave", behave_type, "spec_sr_fraction_burned"),
            (Finney, "spec_finney", row["spec_finney_type"], "spec_finney_fraction_burned"),
        ] {
            let weather = weather.clone().crown_fire(method, row["foliar_percent"]).unwrap();
            let check = |found, name| assert_close(found, row[&format!("{prefix}_{name}")], 1e-6);
            let head = landscape.head_fire(&weather).at((0, 0)).unwrap();
            assert_eq!(f64::from(head.fire_type as u8), fire_type, "{row:?}");
            check(head.rate_m_per_min, "rate_m_min");
            check(head.intensity_kw_per_m, "intensity_kw_m");
            check(head.flame_length_m, "flame_m");
            let figures = reference::crown_figures(&landscape, &weather, (0, 0)).unwrap();
            assert!((figures.fraction_burned - row[fraction]).abs() < 1e-6, "{row:?}");
            if method == ScottReinhardt {
                check(figures.transition_ratio, "transition_ratio");
                check(figures.active_ratio, "active_ratio");
            }
        }
    }
}

#[test]
#[ignore = "reads ../shared"]
fn finneys_method_matches_flammap() {
    let rows = reference_rows("crown-flammap.csv");
    assert_eq!(rows.len(), 578);
    let weather = Weather::new(Moisture::percent([6.0, 8.0, 10.0, 75.0, 60.0]).unwrap());
    let weather = weather.crown_fire(Finney, 120.0).unwrap();
    for row in rows {
        let terrain = (row["slope_deg"].to_radians().tan() * 100.0, 0.0);
        let landscape = forest(1, row["fuel_number"], terrain, canopy(&row));
        let head = landscape.head_fire(&weather).at((0, 0)).unwrap();
        assert_eq!(f64::from(head.fire_type as u8), row["flammap_type"], "{row:?}");
        assert_close(head.rate_m_per_min, row["flammap_rate_m_min"], 0.005);
        assert_close(head.intensity_kw_per_m, row["flammap_intensity_kw_m"], 0.01);
        assert_close(head.flame_length_m, row["flammap_flame_m"], 0.01);
    }
}

#[test]
fn the_head_the_flanks_and_the_back_each_crown_by_their_own_rate() {
    let landscape = forest(200, 165.0, (0.0, 0.0), DENSE);
    for (method, rates) in
        [(Finney, [13.666, 0.971, 0.409]), (ScottReinhardt, [33.304, 3.26, 0.409])]
    {
        let weather = crowning(method, 30.0, 270.0);
        let found = reference::crown_figures(&landscape, &weather, (0, 0)).unwrap().rates;
        assert!(
            found.iter().zip(rates).all(|(found, rate)| (found - rate).abs() < 5e-4),
            "{found:?}"
        );
        let fire = burn(&landscape, &weather, (100, 10), 1e6);
        assert_close(fire.arrival((100, 190)), 5400.0 / rates[0], 1e-4);
        assert_close(fire.arrival((100, 0)), 300.0 / rates[2], 2e-3);
        let widest = (0..200).map(|col| fire.arrival((95, col))).fold(f64::MAX, f64::min);
        assert_close(widest, 150.0 / rates[1], 2e-3);

        let head = landscape.head_fire(&weather).at((0, 0)).unwrap();
        let [ahead, behind] = [(100, 190), (100, 0)].map(|cell| fire.front(cell).unwrap());
        assert_eq!([head.fire_type, ahead.fire_type], [FireType::Active; 2]);
        assert_close(head.rate_m_per_min, rates[0], 1e-4);
        assert_close(head.bearing_degrees, 90.0, 1e-9);
        assert_close(ahead.intensity_kw_per_m, head.intensity_kw_per_m, 1e-4);
        assert_close(
            ahead.flame_length_m,
            0.06096 * (head.intensity_kw_per_m / 3.46414).powf(2.0 / 3.0),
            1e-4,
        );
        let surface = burn(&landscape, &Weather::new(dry()).wind(mph(30.0, 270.0)), (100, 10), 1e3);
        assert_eq!(behind.fire_type, FireType::Surface);
        assert_close(behind.flame_length_m, surface.front((100, 0)).unwrap().flame_length_m, 1e-4);
    }
}

#[test]
fn an_even_forest_burns_the_hull_of_its_two_ellipses_at_any_bearing() {
    let (mut random, mut crowned) = (fastrand::Rng::with_seed(4), 0);
    for case in 0..300 {
        let fuel = [10.0, 122.0, 145.0, 165.0, 188.0][random.usize(..5)];
        let terrain = (random.f64().powi(2) * 90.0, random.f64() * 360.0);
        let canopy = [0.1 + 0.6 * random.f64(), 18.0, random.f64() * 2.0, random.f64() * 0.4];
        let landscape = forest(41, fuel, terrain, canopy);
        let method = [Finney, ScottReinhardt][case % 2];
        let weather = crowning(method, random.f64() * 50.0, random.f64() * 360.0);
        let plain = weather.clone().crown_fire(method, 300.0).unwrap();
        let rate = |weather| landscape.head_fire(weather).at((0, 0)).unwrap().rate_m_per_min;
        crowned += usize::from(rate(&weather) > rate(&plain));
        let fire = burn(&landscape, &weather, (20, 20), f64::INFINITY);
        for _ in 0..30 {
            let (row, col) = (random.usize(..41), random.usize(..41));
            let to = (30.0 * (col as f64 - 20.0), 30.0 * (20.0 - row as f64));
            let exact = reference::exact_minutes(&landscape, &weather, (0, 0), to);
            let found = fire.arrival((row, col));
            assert!(
                0.9995 * exact <= found && found <= 1.002 * exact,
                "{case}: {found}, not {exact}"
            );
        }
    }
    assert!(crowned > 100, "{crowned}");
}

#[test]
fn crown_fire_on_mixed_ground_agrees_with_the_reference_solver() {
    for (seed, method) in
        [0, 1, 3, 5, 6, 7].into_iter().zip([Finney, ScottReinhardt].into_iter().cycle())
    {
        let (landscape, from) = (woods(30, seed), (15, 15));
        let surface =
            Weather::new(dry()).wind(mph(30.0 + 3.0 * seed as f64, 47.0 * seed as f64 + 13.0));
        let weather = surface.clone().crown_fire(method, 100.0).unwrap();
        let expected = reference::arrivals(&landscape, &weather, from, f64::INFINITY, 4);
        let gain = mean_error(&burn(&landscape, &surface, from, 1e9).arrivals(), &expected);
        let errors = [1, 3].map(|refine| {
            let fire = Wildfire::new(&landscape, &weather).sources([from]).refine(refine);
            mean_error(&fire.solve().unwrap().arrivals(), &expected)
        });
        assert!(
            errors[0] < gain.min(0.05) && errors[1] < 0.03,
            "seed {seed}: {errors:?} of {gain}"
        );
    }
}

#[test]
fn a_fire_that_lights_no_crowns_is_the_surface_fire() {
    let surface = Weather::new(dry()).wind(mph(10.0, 200.0));
    let out_of_reach = forest(30, 165.0, (20.0, 40.0), [0.45, 30.0, 25.0, 0.3]);
    let mut felled = woods(30, 1);
    let mut felling = Treatment::default();
    felling.canopy_cover_percent = Some(0.0);
    felled.treat((0..900).map(|index| (index / 30, index % 30)), felling).unwrap();
    for landscape in [out_of_reach, felled] {
        let [plain, fire] = [&surface, &crowning(ScottReinhardt, 10.0, 200.0)]
            .map(|weather| burn(&landscape, weather, (15, 15), 1e6));
        assert_eq!(fire.arrivals(), plain.arrivals());
        assert_eq!(fire.size().crown_cells, 0);
    }
}

#[test]
fn a_stand_of_another_density_is_not_part_of_its_neighbours_patch() {
    let all = |value: f64| Grid::filled(16, 96, value);
    let density = Grid::from_fn(16, 96, |(_, col)| if col < 48 { 0.3 } else { 0.02 });
    let layers = Layers::new(all(165.0), 30.0, 30.0).canopy_cover(all(45.0));
    let layers = layers.canopy_height(all(18.0), 1.0).canopy_base_height(all(1.5), 1.0);
    let landscape = layers.canopy_bulk_density(density, 1.0).build().unwrap();
    let weather = crowning(Finney, 30.0, 270.0);
    let fire = burn(&landscape, &weather, (8, 0), 1e6);
    assert_close(fire.arrival((8, 90)), 30.0 * (47.5 / 13.666 + 42.5 / 2.307), 0.01);
    let types = [40, 90].map(|col| fire.front((8, col)).unwrap().fire_type);
    assert_eq!(types, [FireType::Active, FireType::Passive]);
    let is_crowned = |cell| fire.front(cell).unwrap().fire_type != FireType::Surface;
    let crowned = fire.arrivals().indexed().filter(|&(cell, _)| is_crowned(cell)).count();
    assert_eq!(fire.size().crown_cells, crowned as u64);
}

#[test]
fn bad_crown_settings_are_refused() {
    assert!(Weather::new(dry()).crown_fire(Finney, 1.0).is_err());
    let (landscape, midflame) = (woods(4, 0), windy(5.0, 0.0));
    for weather in [midflame.clone().crown_fire(Finney, 100.0), midflame.spotting(0.01, 5.0)] {
        let weather = weather.unwrap();
        let fire = Wildfire::new(&landscape, &weather).sources([(2, 2)]).solve();
        assert_eq!(fire.unwrap_err(), WildfireError::MidflameWind);
        assert_eq!(Scenario::new(1.0, weather, 60.0), Err(WildfireError::MidflameWind));
    }
    let unscaled = Layers::new(Grid::filled(1, 1, 1), 30.0, 30.0);
    let refusal = unscaled.canopy_bulk_density(Grid::filled(1, 1, 30), 1.0).build().unwrap_err();
    assert!(refusal.to_string().starts_with("the canopy bulk density at row 0, column 0 is 30"));
}
