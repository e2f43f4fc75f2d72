use gridspread::wildfire::{FuelBed, FuelModel};

use super::*;

#[test]
#[ignore = "reads ../shared"]
fn behaviour_matches_behave() {
    let rows = reference_rows("wildfire-rothermel.csv");
    assert!(rows.len() > 1000);
    for row in rows {
        let model = FuelModel::standard(row["fuel_number"] as u16).unwrap();
        let classes = ["1h", "10h", "100h", "herb", "woody"];
        let percent = classes.map(|class| row[&format!("m_{class}_fraction")] * 100.0);
        let Some(bed) = FuelBed::new(&model, Moisture::percent(percent).unwrap()) else {
            assert!(row["head_ros_ft_per_min"] < 1e-9, "{row:?}");
            continue;
        };
        let wind = mph(row["midflame_wind_mph"], row["wind_from_deg_cw_from_north"]);
        let (slope, aspect) =
            (row["slope_rise_over_run"], row["aspect_downslope_deg_cw_from_north"]);
        for (prefix, limit) in [("", false), ("windlimited_", true)] {
            let head = bed.wind_limit(limit).behaviour(wind, slope, aspect);
            let check =
                |found, name: &str| assert_close(found, row[&format!("{prefix}{name}")], 1e-6);
            check(head.rate_m_per_min / 0.3048, "head_ros_ft_per_min");
            check(head.length_to_width, "length_to_width");
            check(head.intensity_kw_per_m / 3.46414, "fireline_intensity_btu_per_ft_s");
            check(head.flame_length_m / 0.3048, "flame_length_ft");
        }
        let head = bed.behaviour(wind, slope, aspect);
        for (degrees, name) in [
            (45.0, "ros_from_ignition_45deg_off_head_ft_per_min"),
            (90.0, "ros_from_ignition_90deg_off_head_ft_per_min"),
            (180.0, "back_ros_ft_per_min"),
        ] {
            assert_close(head.rate_towards_m_per_min(degrees) / 0.3048, row[name], 1e-6);
        }
        if let Some(&bearing) = row.numbers.get("max_spread_toward_deg_cw_from_north") {
            assert!(degrees_apart(head.bearing_degrees, bearing) <= 0.5, "{row:?}");
        }
    }
}

#[test]
#[ignore = "reads ../shared"]
fn wind_adjustment_matches_behave() {
    let rows = reference_rows("wildfire-wind-adjustment.csv");
    assert!(rows.len() > 40);
    for row in rows {
        let model = FuelModel::standard(row["fuel_number"] as u16).unwrap();
        let (cover, height) =
            (row["canopy_cover_fraction"] * 100.0, row["canopy_height_ft"] * 0.3048);
        let found = model.wind_adjustment(cover, height, Some(row["crown_ratio_fraction"]));
        assert_close(found, row["midflame_over_20ft_wind"], 1e-6);
    }
}

#[test]
fn there_are_53_standard_models_that_burn_and_five_that_do_not() {
    let models: Vec<FuelModel> = (0..=300).filter_map(FuelModel::standard).collect();
    assert!(models.iter().all(|model| model.check().is_ok()));
    let burning = models.iter().filter(|model| FuelBed::new(model, dry()).is_some()).count();
    assert_eq!((burning, models.len()), (53, 58));
}

#[test]
fn fuel_at_its_moisture_of_extinction_does_not_burn() {
    let moisture = |fine| Moisture::percent([fine, 13.0, 14.0, 120.0, 150.0]).unwrap();
    let short_grass = FuelModel::standard(1).unwrap();
    assert!(FuelBed::new(&short_grass, moisture(12.0)).is_none());
    assert!(FuelBed::new(&short_grass, moisture(11.9)).is_some());
}

#[test]
fn a_landscape_gives_the_behaviour_of_its_cells() {
    let one = |value: f64| Grid::filled(1, 1, value);
    let model = FuelModel::standard(165).unwrap();
    let landscape = Layers::new(one(165.0), 30.0, 30.0)
        .slope_and_aspect(one(40.0), SlopeUnit::Percent, one(123.5))
        .canopy_cover(one(45.0))
        .canopy_height(one(180.0), 0.1)
        .true_north(-14.0)
        .build()
        .unwrap();
    let weather = Weather::new(dry()).wind(mph(23.0, 200.0)).wind_height(WindHeight::TenMetres);
    let found = landscape.head_fire(&weather).at((0, 0)).unwrap();
    let midflame = mph(20.0 * model.wind_adjustment(45.0, 18.0, None), 200.0);
    let expected = FuelBed::new(&model, dry()).unwrap().behaviour(midflame, 0.4, 123.5);
    assert_close(found.rate_m_per_min, expected.rate_m_per_min, 1e-6);
    assert_close(found.bearing_degrees, expected.bearing_degrees, 1e-6);
}

#[test]
fn fractions_in_place_of_percentages_are_refused() {
    assert!(Moisture::percent([0.06, 0.07, 0.08, 0.6, 0.9]).is_err());
    let mut model = FuelModel::standard(1).unwrap();
    model.extinction_percent = 0.12;
    assert!(model.check().is_err());
}
