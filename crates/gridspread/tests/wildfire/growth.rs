use std::f64::consts::{PI, TAU};
use std::ops::ControlFlow;

use gridspread::wildfire::{Behaviour, Ignition, WildfireError, reference};
use gridspread::{Monitor, Source, Timeline};

use super::*;

fn area(fire: &WildfireTimeline) -> f64 {
    fire.size().burned_cells as f64
}

/// The half-length and half-width that an ellipse gains in a minute, in cells of 30 m.
fn semi_axes(head: &Behaviour) -> (f64, f64) {
    let half_length = (head.rate_m_per_min + head.rate_towards_m_per_min(180.0)) / 60.0;
    (half_length, half_length / head.length_to_width)
}

/// The cell `distance` cells from `from` on a bearing.
fn towards(from: Cell, bearing: f64, distance: f64) -> Cell {
    let (east, north) = bearing.to_radians().sin_cos();
    let moved = |at: usize, by: f64| (at as f64 + by * distance).round() as usize;
    (moved(from.0, -north), moved(from.1, east))
}

#[test]
fn uniform_fuel_burns_the_exact_ellipse() {
    let landscape = flat(Grid::filled(800, 800, GRASS));
    let mut random = fastrand::Rng::with_seed(1);
    for speed in [0.0, 4.0, 10.0, 15.0, 25.0, 25.0] {
        let weather = windy(speed, random.f64() * 360.0);
        let head = landscape.head_fire(&weather).at((0, 0)).unwrap();
        let (a, b) = semi_axes(&head);
        let start = (400.0 + random.f64(), 400.0 + random.f64());
        let fire = Wildfire::new(&landscape, &weather)
            .sources([Ignition::point(start.0, start.1)])
            .until((12_000.0 / (PI * a * b)).sqrt())
            .solve()
            .unwrap();
        assert_close(area(&fire), 12_000.0, 0.005);
        for ((row, col), &time) in fire.arrivals().indexed().filter(|(_, time)| time.is_finite()) {
            let (east, north) = (col as f64 + 0.5 - start.1, start.0 - row as f64 - 0.5);
            let rate =
                head.rate_towards_m_per_min(east.atan2(north).to_degrees() - head.bearing_degrees);
            if east.hypot(north) > 10.0 {
                assert_close(time, east.hypot(north) * 30.0 / rate, 0.001);
            }
        }
    }
}

#[test]
fn mixed_ground_agrees_with_the_reference_solver() {
    for seed in 0..4 {
        let (landscape, from) = (rough(36, seed), (18, 18));
        let weather = Weather::new(dry()).wind(mph(4.0 * seed as f64, 100.0 * seed as f64));
        let expected = reference::arrivals(&landscape, &weather, from, f64::INFINITY, 4);
        for (refine, tolerance) in [(1, 0.04), (2, 0.02), (3, 0.015)] {
            let fire = Wildfire::new(&landscape, &weather).sources([from]);
            let found = fire.refine(refine).solve().unwrap().arrivals();
            assert_eq!(found.map(|time| time.is_finite()), expected.map(|time| time.is_finite()));
            let mean = mean_error(&found, &expected);
            assert!(mean < tolerance, "seed {seed}, refine {refine}: {mean}");
        }
    }
}

#[test]
fn crossing_a_patch_at_once_equals_crossing_its_cells() {
    // Base height does not affect the spread, but it keeps neighbouring cells from being alike.
    let fuel = Grid::from_fn(64, 64, |(row, col)| if row / 24 == col / 16 { 145 } else { GRASS });
    let speckle = Grid::from_fn(64, 64, |(row, col)| ((row + col) % 2) as u8);
    let speckled = Layers::new(&fuel, 30.0, 30.0).canopy_base_height(speckle, 1.0).build().unwrap();
    let weather = windy(3.0, 300.0);
    let [fast, plain] =
        [flat(fuel), speckled].map(|ground| burn(&ground, &weather, (20, 30), 1e6).arrivals());
    for (&fast, &plain) in fast.as_slice().iter().zip(plain.as_slice()) {
        assert_close(fast, plain, 0.02);
    }
}

#[test]
fn a_one_cell_road_holds_the_fire_at_any_angle() {
    for degrees in (0..360).step_by(5) {
        let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
        // In cells along the steeper axis, so that the road is as thin as a road can be.
        let side = |(row, col): Cell| {
            ((row as f64 - 20.0) * cosine + (col as f64 - 20.0) * sine)
                / sine.abs().max(cosine.abs())
        };
        let is_road = |cell| (-0.499..0.501).contains(&side(cell));
        let landscape =
            flat(Grid::from_fn(41, 41, |cell| if is_road(cell) { ROAD } else { GRASS }));
        let from = towards((20, 20), 180.0 - f64::from(degrees), 6.0);
        let weather = windy(12.0, 180.0 - f64::from(degrees));
        for refine in [1, 2] {
            let fire = Wildfire::new(&landscape, &weather).sources([from]);
            for (cell, time) in fire.refine(refine).solve().unwrap().arrivals().indexed() {
                assert_eq!(time.is_finite(), side(cell) >= 0.501, "{degrees} degrees, {cell:?}");
            }
        }
    }
}

#[test]
fn fire_burns_exactly_the_cells_joined_to_it_by_sides() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..200 {
        let mut fuel = Grid::from_fn(12, 12, |_| if random.u8(..10) < 4 { ROAD } else { GRASS });
        fuel[(6, 6)] = GRASS;
        let mut joined = Grid::filled(12, 12, false);
        let mut waiting = vec![(6_usize, 6_usize)];
        while let Some((row, col)) = waiting.pop() {
            if fuel.get((row, col)) == Some(&GRASS)
                && !std::mem::replace(&mut joined[(row, col)], true)
            {
                waiting.extend([(row + 1, col), (row, col + 1)]);
                waiting.extend([(row.wrapping_sub(1), col), (row, col.wrapping_sub(1))]);
            }
        }
        let (landscape, weather) = (flat(fuel), windy(random.f64() * 20.0, random.f64() * 360.0));
        let offset = [0.0, 0.5, 0.999_999][random.usize(..3)];
        let fire = Wildfire::new(&landscape, &weather)
            .sources([Ignition::point(6.0 + offset, 6.0 + offset)]);
        let arrivals = fire.refine(random.usize(1..=3)).solve().unwrap().arrivals();
        assert_eq!(arrivals.map(|time| time.is_finite()), joined);
    }
}

#[test]
fn fire_runs_downwind_and_uphill_in_every_direction() {
    let middle = (20, 20);
    for bearing in (0..16).map(|point| f64::from(point) * 22.5) {
        let (east, north) = bearing.to_radians().sin_cos();
        let heights = Grid::from_fn(41, 41, |(row, col)| {
            15.0 * (col as f64 * east - row as f64 * north) + 900.0
        });
        let (slope, aspect) =
            (Grid::filled(41, 41, 50.0), Grid::filled(41, 41, (bearing + 180.0) % 360.0));
        let grass = || Layers::new(Grid::filled(41, 41, GRASS), 30.0, 30.0);
        let cases = [
            (grass(), windy(6.0, (bearing + 180.0) % 360.0)),
            (grass().true_north(45.0), windy(6.0, (bearing + 135.0) % 360.0)),
            (grass().slope_and_aspect(slope, SlopeUnit::Percent, aspect), windy(0.0, 0.0)),
            (grass().elevation(heights, 1.0).true_north(45.0), windy(0.0, 0.0)),
        ];
        for (layers, weather) in cases {
            let fire = burn(&layers.build().unwrap(), &weather, middle, 1e6);
            let time = |turn: f64| fire.arrival(towards(middle, bearing + turn, 18.0));
            assert!(time(0.0) < time(45.0).min(time(-45.0)) && time(0.0) < time(180.0) / 2.0);
            assert_close(time(45.0), time(-45.0), 0.1);
        }
    }
}

#[test]
fn rates_lie_along_the_ground_not_the_map() {
    let all = |value: u8| Grid::filled(30, 30, value);
    let layers =
        Layers::new(all(GRASS), 30.0, 30.0).slope_and_aspect(all(75), SlopeUnit::Percent, all(180));
    let (landscape, calm) = (layers.build().unwrap(), windy(0.0, 0.0));
    let head = landscape.head_fire(&calm).at((0, 0)).unwrap();
    let fire = burn(&landscape, &calm, (25, 15), 1e6);
    assert_close(fire.arrival((5, 15)), 20.0 * 30.0 * 1.25 / head.rate_m_per_min, 1e-4);
    assert_close(fire.front((5, 15)).unwrap().intensity_kw_per_m, head.intensity_kw_per_m, 1e-4);
}

#[test]
fn intensity_follows_the_fronts_own_speed() {
    let (landscape, weather) = (flat(Grid::filled(60, 60, GRASS)), windy(8.0, 270.0));
    let head = landscape.head_fire(&weather).at((0, 0)).unwrap();
    let fire = burn(&landscape, &weather, (30, 20), 1e6);
    for (row, col) in [(30, 50), (30, 5), (10, 25), (45, 40)] {
        let south = fire.arrival((row + 1, col)) - fire.arrival((row - 1, col));
        let east = fire.arrival((row, col + 1)) - fire.arrival((row, col - 1));
        let expected = head.intensity_kw_per_m * 60.0 / south.hypot(east) / head.rate_m_per_min;
        assert_close(fire.front((row, col)).unwrap().intensity_kw_per_m, expected, 0.01);
    }
    assert_eq!(fire.front((30, 20)).unwrap().flame_length_m, head.flame_length_m);
}

#[test]
fn two_equal_periods_give_the_result_of_one() {
    for (landscape, speed) in [(flat(Grid::filled(60, 60, GRASS)), 20.0), (rough(60, 3), 4.0)] {
        let steady = windy(speed, 250.0);
        let one = burn(&landscape, &steady, (30, 30), 1e6).arrivals();
        let change = one[(27, 40)].min(40.0);
        let split = steady.wind_change(change, mph(speed, 250.0)).unwrap();
        let two = burn(&landscape, &split, (30, 30), 1e6).arrivals();
        for (&one, &two) in
            one.as_slice().iter().zip(two.as_slice()).filter(|(one, _)| one.is_finite())
        {
            assert_close(two, one, 0.01);
        }
    }
}

#[test]
fn a_change_of_wind_grows_every_point_of_the_old_front() {
    let landscape = flat(Grid::filled(500, 500, GRASS));
    for (speed, second, tolerance) in [(4.0, 0.0, 0.005), (10.0, 300.0, 0.01), (25.0, 250.0, 0.04)]
    {
        let first = windy(speed, 260.0);
        let head = landscape.head_fire(&first).at((0, 0)).unwrap();
        let change = 3000.0 / head.rate_m_per_min;
        let (a, b) = semi_axes(&head);
        // The exact shape is the sum of two ellipses, whose area follows from its support function.
        let support = |normal: f64| {
            let off_head = [260.0, second].map(|wind: f64| normal - wind.to_radians());
            off_head
                .map(|angle| change * (a * angle.cos()).hypot(b * angle.sin()))
                .iter()
                .sum::<f64>()
        };
        let step = TAU / 10_000.0;
        let exact = (0..10_000).map(|index| f64::from(index) * step).map(|normal| {
            let slope = (support(normal + step / 2.0) - support(normal - step / 2.0)) / step;
            (support(normal).powi(2) - slope * slope) * step / 2.0
        });
        let weather = first.wind_change(change, mph(speed, second)).unwrap();
        assert_close(
            area(&burn(&landscape, &weather, (250, 200), 2.0 * change)),
            exact.sum(),
            tolerance,
        );
    }
}

#[test]
fn a_line_of_fire_advances_as_a_straight_front() {
    let (landscape, weather) = (flat(Grid::filled(40, 40, GRASS)), windy(8.0, 270.0));
    let rate = landscape.head_fire(&weather).at((0, 0)).unwrap().rate_m_per_min;
    let line = Ignition::line([(-1e12, 5.25), (1e3, 5.25)]).starting_at(10.0);
    let fire = Wildfire::new(&landscape, &weather).sources([line]).solve().unwrap();
    for row in 0..40 {
        assert_close(fire.arrival((row, 30)) - 10.0, 25.25 * 30.0 / rate, 0.005);
    }
}

#[test]
fn the_timeline_tells_phases_causes_and_paths() {
    let (landscape, calm) = (flat(Grid::filled(9, 30, 1)), windy(0.0, 0.0));
    let fire = Wildfire::new(&landscape, &calm)
        .sources([Source::from((4, 2)), Source::from((4, 27)).starting_at(100.0)])
        .until(400.0)
        .solve()
        .unwrap();
    let residence = 384.0 / 3500.0;
    let phases = [99.9, 100.0, 100.0 + residence].map(|time| fire.phase((4, 27), time));
    assert_eq!(phases, [0, 1, 2]);
    assert_eq!([(4, 15), (4, 18), (9, 0)].map(|at| fire.cause(at)), [Some(1), Some(2), None]);
    assert_eq!(fire.counts(0.0), [269, 1, 0]);
    assert_eq!(fire.cells_reached_by(&[0.0, 22.0, 400.0]), [1, 5, 270]);
    assert_eq!(fire.path((4, 5)).unwrap(), [(4, 2), (4, 3), (4, 4), (4, 5)]);
    assert!(fire.size().reached_edge && fire.end() < 400.0);
}

#[test]
fn every_path_leads_back_to_the_ignition() {
    let fire = burn(&rough(40, 5), &windy(5.0, 30.0), (20, 20), 1e6);
    assert!(area(&fire) > 1000.0);
    for (cell, _) in fire.arrivals().indexed().filter(|(_, time)| time.is_finite()) {
        assert_eq!(fire.path(cell).unwrap()[0], (20, 20));
    }
}

#[test]
fn bad_ignitions_are_refused() {
    let landscape = flat(Grid::from_rows([[1, 98]]).unwrap());
    let refusal = |weather: &Weather, ignition| {
        Wildfire::new(&landscape, weather).sources([ignition]).solve().unwrap_err().to_string()
    };
    let (calm, wet) = (windy(0.0, 0.0), Weather::new(Moisture::percent([30.0; 5]).unwrap()));
    assert!(refusal(&calm, Ignition::from((0, 1))).ends_with("98 (NB8), which does not burn"));
    assert!(refusal(&wet, Ignition::from((0, 0))).ends_with("is too moist to burn"));
    assert!(refusal(&calm, Ignition::point(f64::NAN, 0.0)).contains("outside"));
    assert!(refusal(&calm, Ignition::from((0, 0)).starting_at(-1.0)).contains("start"));
    assert_eq!(Wildfire::new(&landscape, &calm).solve().unwrap_err(), WildfireError::NoSource);
}

#[test]
fn a_monitor_cancels() {
    let (landscape, calm) = (flat(Grid::filled(200, 200, GRASS)), windy(0.0, 0.0));
    let fire = Wildfire::new(&landscape, &calm).sources([(0, 0)]);
    let result = fire.solve_with(Monitor::new(&|_| ControlFlow::Break(())));
    assert!(matches!(result, Err(WildfireError::Cancelled(_))));
}
