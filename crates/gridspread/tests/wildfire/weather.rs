use gridspread::Timeline;
use gridspread::wildfire::{Air, CrownMethod, Ignition, WindGrid, reference};

use super::*;

const SHORT_GRASS: u8 = 1;

fn air(celsius: f64, humidity: f64, rain: f64) -> Air {
    Air::new(celsius, humidity, rain).unwrap()
}

fn fine(percent: f64) -> Moisture {
    Moisture::percent([percent, 7.0, 8.0, 60.0, 90.0]).unwrap()
}

fn head_rate(landscape: &Landscape, weather: &Weather) -> f64 {
    landscape.head_fire(weather).at((0, 0)).unwrap().rate_m_per_min
}

#[test]
fn dead_fuel_follows_the_air_with_its_time_lag() {
    let hours = [
        (air(30.0, 20.0, 0.0), [5.76, 6.87, 7.98]),
        (air(15.0, 80.0, 0.0), [14.26, 8.04, 8.09]),
        (air(15.0, 95.0, 2.0), [48.01, 11.75, 8.46]),
        (air(25.0, 40.0, 0.0), [24.39, 11.65, 8.47]),
    ];
    // The first two hours condition the fuel.
    let minute = |hour: usize| 60.0 * hour as f64 - 120.0;
    let mut weather = Weather::new(dry()).fuel_moisture(1, fine(30.0));
    for (hour, (air, _)) in hours.into_iter().enumerate() {
        weather = weather.air_change(minute(hour), air).unwrap();
    }
    assert_eq!(weather.moisture_at(102, -61.0), dry());
    for (hour, (_, expected)) in hours.into_iter().enumerate() {
        let [dead @ .., herb, woody] =
            weather.moisture_at(102, minute(hour + 1) + 59.0).to_percent();
        assert!(
            dead.iter().zip(expected).all(|(found, it)| (found - it).abs() < 0.005),
            "{dead:?}"
        );
        assert_eq!([herb, woody], [60.0, 90.0]);
    }
    let apart = Weather::new(fine(30.0)).air_change(-120.0, hours[0].0).unwrap();
    assert_eq!(weather.moisture_at(1, -60.0), apart.moisture_at(1, -60.0));
    let (landscape, conditioned) = (flat(Grid::filled(1, 1, GRASS)), weather.moisture_at(102, 0.0));
    assert_eq!(head_rate(&landscape, &weather), head_rate(&landscape, &Weather::new(conditioned)));
}

#[test]
fn a_gap_between_records_is_cut_into_hours() {
    let (hot, damp) = (air(45.0, 1.0, 0.0), air(10.0, 90.0, 0.0));
    let with = |minutes: &[f64]| {
        let add = |weather: Weather, &minute| weather.air_change(minute, hot).unwrap();
        minutes.iter().fold(Weather::new(dry()), add).air_change(150.0, damp).unwrap()
    };
    for minute in [0.0, 60.0, 130.0, 150.0, 400.0] {
        assert_eq!(
            with(&[0.0]).moisture_at(1, minute),
            with(&[0.0, 60.0, 120.0]).moisture_at(1, minute)
        );
    }
    let baked = Weather::new(dry()).air_change(0.0, hot).unwrap().moisture_at(1, f64::INFINITY);
    assert_close(baked.to_percent()[0], 1.0, 1e-9);
}

#[test]
fn the_front_waits_out_each_pause_even_in_mid_move() {
    let (landscape, steady) = (rough(40, 2), windy(2.0, 40.0));
    let plain = burn(&landscape, &steady, (20, 20), f64::INFINITY);
    // Each burns for 100 minutes a day. The second is open across minute 0.
    for (opens, closes, first_day) in
        [(30.0, 130.0, 100.0), (1380.0, 40.0, 40.0), (-2940.0, 40.0, 40.0)]
    {
        let weather = steady.clone().burn_period(opens, closes).unwrap();
        let fire = burn(&landscape, &weather, (20, 20), f64::INFINITY);
        for (cell, &minutes) in
            plain.arrivals().indexed().filter(|(_, it)| it.is_finite() && **it > 0.0)
        {
            let nights = ((minutes - first_day) / 100.0).ceil();
            assert_close(fire.arrival(cell), closes - first_day + minutes + 1340.0 * nights, 1e-12);
            assert_eq!(fire.front(cell), plain.front(cell));
        }
        assert_eq!(fire.arrival((20, 20)), 0.0);
        let cut_short = burn(&landscape, &weather, (20, 20), 2000.0);
        assert_eq!(
            cut_short.cells_reached_by(&[1e9]),
            plain.cells_reached_by(&[first_day + 100.0])
        );
        assert_eq!(fire.counts(2000.0)[1..], [0, cut_short.size().burned_cells.into()]);
    }
    assert_eq!(steady.clone().burn_period(60.0, 1500.0).unwrap(), steady);
}

#[test]
fn an_ignition_in_a_pause_burns_its_cell_and_waits() {
    let (landscape, calm) = (flat(Grid::filled(1, 40, GRASS)), windy(0.0, 0.0));
    let (crossing, weather) =
        (30.0 / head_rate(&landscape, &calm), calm.burn_period(0.0, 120.0).unwrap());
    let ignitions =
        [(5, 500.0), (30, 900.0)].map(|(col, at)| Ignition::from((0, col)).starting_at(at));
    let fire = |until| {
        Wildfire::new(&landscape, &weather).sources(ignitions.clone()).until(until).solve().unwrap()
    };
    assert_eq!([(0, 5), (0, 30)].map(|cell| fire(2000.0).arrival(cell)), [500.0, 900.0]);
    assert_close(fire(2000.0).arrival((0, 6)), 1440.0 + crossing, 1e-6);
    assert_eq!([400.0, 600.0, 1400.0].map(|until| fire(until).size().burned_cells), [0, 1, 2]);
}

#[test]
fn wet_fuel_holds_the_front_until_it_dries() {
    let (landscape, steady) = (flat(Grid::filled(9, 60, SHORT_GRASS)), windy(2.0, 270.0));
    let rate = head_rate(&landscape, &steady);
    let shower = steady.moisture_change(50.0, fine(20.0)).unwrap();
    let drying = shower.clone().moisture_change(350.0, dry()).unwrap();
    assert_close(
        burn(&landscape, &drying, (4, 0), 1e6).arrival((4, 50)),
        300.0 + 1500.0 / rate,
        2e-3,
    );
    let for_good = burn(&landscape, &shower, (4, 0), f64::INFINITY);
    assert_eq!(for_good.size(), burn(&landscape, &drying, (4, 0), 300.0).size());
    assert!(for_good.end() < 51.0);

    let late = |weather| {
        Wildfire::new(&landscape, weather)
            .sources([Ignition::from((4, 0)).starting_at(99.0)])
            .solve()
    };
    assert_close(late(&drying).unwrap().arrival((4, 10)), 350.0 + 300.0 / rate, 2e-3);
    assert!(late(&shower).unwrap_err().to_string().ends_with("is too moist to burn"));
}

#[test]
fn a_season_of_changes_that_change_nothing_burns_the_steady_fire() {
    // Lines are cut short in so long a weather.
    let landscape = flat(Grid::filled(120, 120, 183));
    for (speed, tolerance) in [(0.0, 0.002), (3.0, 0.005), (12.0, 0.02)] {
        let steady = windy(speed, 257.0);
        let add = |weather: Weather, hour| {
            weather.moisture_change(60.0 * f64::from(hour), dry()).unwrap()
        };
        let season = (0..2000).fold(steady.clone(), add);
        let [exact, found] =
            [steady, season].map(|it| burn(&landscape, &it, (70, 10), 120_000.0).arrivals());
        let error = mean_error(&found, &exact);
        assert!(error < tolerance, "{speed} mph: {error}");
    }
}

#[test]
fn fire_does_not_slip_between_wet_cells_that_touch_at_a_corner() {
    // Only the short grass is too wet at first. It lies on a diagonal, or on every other cell.
    let weather = windy(4.0, 225.0).fuel_moisture(SHORT_GRASS.into(), fine(20.0));
    let weather = weather.moisture_change(900.0, dry()).unwrap();
    for step in [100, 2] {
        let is_wet = |(row, col): Cell| row.abs_diff(col) % step == 0;
        let fuel = Grid::from_fn(12, 12, |cell| if is_wet(cell) { SHORT_GRASS } else { GRASS });
        let arrivals = burn(&flat(fuel), &weather, (7, 4), 1e6).arrivals();
        for ((row, col), &minute) in arrivals.indexed() {
            let is_joined = if step == 2 { (row, col) == (7, 4) } else { row > col };
            assert!(minute.is_finite() && (minute < 900.0) == is_joined, "{row}, {col}: {minute}");
        }
    }
}

#[test]
fn a_cell_takes_the_wind_under_its_centre_from_grid_north() {
    let landscape =
        Layers::new(Grid::filled(4, 6, GRASS), 30.0, 30.0).true_north(20.0).build().unwrap();
    let winds = Grid::from_fn(2, 3, |(row, col)| mph(5.0, (100 * row + 10 * col) as f64));
    // The grid's first row lies under the landscape's last, and it falls short on the right.
    let grid = WindGrid::new(winds, (2.0, 0.6), (-0.5, 0.5)).unwrap();
    let gridded = windy(0.0, 0.0).wind_grid_change(0.0, grid).unwrap();
    let head = landscape.head_fire(&gridded);
    for (cell, from) in
        [((0, 0), 100.0), ((1, 1), 110.0), ((2, 2), 10.0), ((3, 3), 20.0), ((3, 5), 20.0)]
    {
        assert_close(head.at(cell).unwrap().bearing_degrees, from + 180.0 - 20.0, 1e-9);
    }
    assert_eq!(gridded.wind(mph(3.0, 0.0)), windy(3.0, 0.0));
}

#[test]
fn even_fuel_under_a_wind_grid_is_not_one_patch() {
    let landscape = flat(Grid::filled(16, 64, GRASS));
    let winds = [mph(6.0, 270.0), mph(1.0, 270.0)];
    let grid =
        WindGrid::new(Grid::from_rows([winds]).unwrap(), (0.0, 0.0), (0.01, 1.0 / 32.0)).unwrap();
    let [quick, slow] = winds.map(|wind| head_rate(&landscape, &windy(0.0, 0.0).wind(wind)));
    let mut weather = windy(0.0, 0.0);
    for minute in 0..2000 {
        weather = weather.wind_grid_change(f64::from(minute) / 2.0, grid.clone()).unwrap();
    }
    let arrival = burn(&landscape, &weather, (8, 0), 1e6).arrival((8, 60));
    assert_close(arrival, 30.0 * (31.5 / quick + 28.5 / slow), 0.005);
}

/// Three days in which the air changes by the hour, and the wind every three, evenly or by grids.
fn changeable(seed: u64) -> Weather {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut weather = Weather::new(dry()).fuel_moisture(122, fine(18.0));
    for hour in 0..72 {
        let (minute, night) = (60.0 * f64::from(hour), (f64::from(hour) / 7.64).sin().powi(2));
        weather =
            weather.air_change(minute, air(32.0 - 22.0 * night, 15.0 + 80.0 * night, 0.0)).unwrap();
        if hour % 3 == 1 {
            let mut wind = |_| mph(12.0 * random.f64(), 360.0 * random.f64());
            let grid = WindGrid::new(Grid::from_fn(3, 3, &mut wind), (0.0, 0.0), (0.13, 0.13));
            weather = match seed % 2 {
                0 => weather.wind_change(minute, wind((0, 0))),
                _ => weather.wind_grid_change(minute, grid.unwrap()),
            }
            .unwrap();
        }
    }
    weather
}

#[test]
fn changing_weather_agrees_with_the_reference_solver() {
    for seed in 0..6 {
        let (landscape, from, mut weather) = (woods(22, seed % 4), (11, 11), changeable(seed));
        if seed >= 2 {
            weather = weather.burn_period(-20.0, 70.0).unwrap();
        }
        if seed >= 4 {
            weather = weather.crown_fire(CrownMethod::ScottReinhardt, 80.0).unwrap();
        }
        let expected = reference::arrivals(&landscape, &weather, from, 4000.0, 4);
        let found = Wildfire::new(&landscape, &weather).sources([from]).until(4000.0);
        let found = found.refine(2).solve().unwrap().arrivals();
        // A cell that just misses the evening is a night late, so areas are compared and not times.
        for minute in [100.0, 300.0, 1800.0, 4000.0] {
            let pairs = found.as_slice().iter().zip(expected.as_slice());
            let differing =
                pairs.filter(|&(&one, &other)| (one <= minute) != (other <= minute)).count();
            let burned = expected.as_slice().iter().filter(|&&time| time <= minute).count();
            assert!(
                differing <= 2 + burned / 25,
                "seed {seed}, minute {minute}: {differing} of {burned}"
            );
            assert!(minute < 4000.0 || burned > 100);
        }
    }
}

#[test]
fn bad_weather_is_refused() {
    let (weather, mild) = (|| Weather::new(dry()), air(20.0, 50.0, 0.0));
    assert!(Air::new(86.0, 50.0, 0.0).is_err() && Air::new(20.0, 101.0, 0.0).is_err());
    assert!(
        weather().air_change(1e9, mild).is_err() && weather().burn_period(f64::NAN, 1.0).is_err()
    );
    assert!(weather().air_change(5.0, mild).unwrap().moisture_change(5.0, dry()).is_err());
    assert!(
        WindGrid::new(Grid::filled(1, 1, Wind::default()), (f64::NAN, 0.0), (1.0, 1.0)).is_err()
    );
    assert!(weather().spotting(1.5, 5.0).is_err() && weather().spotting(0.5, 0.0).is_err());
}
