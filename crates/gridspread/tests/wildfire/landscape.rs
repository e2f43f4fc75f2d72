use gridspread::Values;
use gridspread::wildfire::{CrownMethod, FuelModel, Treatment};

use super::*;

fn pair(left: i16, right: i16) -> Values<'static> {
    Values::new(1, 2, vec![left, right]).unwrap().with_nodata(-9999.0)
}

#[test]
fn bad_layers_name_the_cell() {
    let refusal = |layers: Layers| layers.build().unwrap_err().to_string();
    let grass = || Layers::new(pair(1, 1), 30.0, 30.0);
    assert_eq!(
        refusal(Layers::new(pair(1, 57), 30.0, 30.0)),
        "unknown fuel model 57 at row 0, column 1"
    );
    assert!(refusal(Layers::new(Grid::filled(1, 1, 1.5), 30.0, 30.0)).contains("model 1.5"));
    assert_eq!(
        refusal(grass().slope_and_aspect(pair(0, 109), SlopeUnit::Degrees, pair(0, 0))),
        "the slope at row 0, column 1 is 109, but must be from 0 to 89 degrees"
    );
    assert!(refusal(grass().canopy_cover(Grid::filled(2, 2, 0_u8))).contains("has 2 rows of 2"));
    assert!(refusal(Layers::new(pair(1, 1), 0.0, 30.0)).contains("cell size"));
}

/// Fuel, slope, aspect and the four of canopy.
fn stacked([fuel, slope, aspect, cover, height, base, density]: [Grid<i16>; 7]) -> Layers<'static> {
    Layers::new(fuel, 30.0, 30.0)
        .slope_and_aspect(slope, SlopeUnit::Degrees, aspect)
        .canopy_cover(cover)
        .canopy_height(height, 1.0)
        .canopy_base_height(base, 0.1)
        .canopy_bulk_density(density, 0.01)
}

const STAND: [i16; 7] = [165, 20, 90, 45, 18, 15, 30];

#[test]
fn rows_that_nearly_repeat_pack_as_their_cells_do_alone() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut bands = STAND.map(|value| Grid::filled(20, 150, value));
    for band in (0..7).cycle().take(28) {
        let (top, col) = (random.usize(..20), random.usize(..150));
        (top..20.min(top + 3)).for_each(|row| bands[band][(row, col)] = 10);
    }
    let weather = Weather::new(dry()).wind(mph(30.0, 0.0));
    let weather = weather.crown_fire(CrownMethod::Finney, 100.0).unwrap();
    let packed = stacked(bands.clone()).build().unwrap();
    let mut treated = packed.clone();
    treated.treat([(7, 70)], Treatment::FIREBREAK).unwrap();
    let [packed, treated] = [packed, treated].map(|ground| ground.head_fire(&weather));
    for (cell, _) in bands[0].indexed() {
        let alone = stacked(bands.each_ref().map(|band| Grid::filled(1, 1, band[cell])));
        let expected = alone.build().unwrap().head_fire(&weather).at((0, 0));
        assert_eq!(packed.at(cell), expected);
        assert_eq!(treated.at(cell), expected.filter(|_| cell != (7, 70)));
    }
}

#[test]
fn a_bad_cell_is_found_among_rows_that_repeat() {
    for band in 0..7 {
        let mut bands = STAND.map(|value| Grid::filled(9, 200, value));
        bands[1][(6, 3)] = 5;
        (bands[band][(6, 140)], bands[band][(7, 140)]) = (9999, 9999);
        let refusal = stacked(bands).build().unwrap_err().to_string();
        assert!(refusal.contains("at row 6, column 140"), "{refusal}");
    }
}

#[test]
fn an_aspect_of_minus_one_or_no_data_is_flat() {
    let layers = Layers::new(pair(1, 1), 30.0, 30.0);
    let landscape =
        layers.slope_and_aspect(pair(9, 9), SlopeUnit::Degrees, pair(-1, -9999)).build();
    let head = landscape.unwrap().head_fire(&windy(0.0, 0.0));
    for col in 0..2 {
        assert_close(head.at((0, col)).unwrap().length_to_width, 1.0, 1e-12);
    }
}

#[test]
fn a_plane_keeps_its_slope_at_edges_and_holes() {
    let mut heights = Grid::from_fn(5, 5, |(row, col)| 8.0 * row as f64 + 9.0 * col as f64);
    heights[(2, 2)] = f64::NAN;
    let layers = Layers::new(Grid::filled(5, 5, GRASS), 30.0, 20.0).elevation(&heights, 1.0);
    for (south_up, uphill) in
        [(false, 180.0 - 0.75_f64.atan().to_degrees()), (true, 0.75_f64.atan().to_degrees())]
    {
        let head = layers.clone().south_up(south_up).build().unwrap().head_fire(&windy(0.0, 0.0));
        for (cell, _) in heights.indexed() {
            assert_close(head.at(cell).unwrap().bearing_degrees, uphill, 1e-6);
        }
    }
}

#[test]
fn custom_models_and_moistures_apply_by_number() {
    let mut copy = FuelModel::standard(1).unwrap();
    copy.number = 20;
    let landscape = Layers::new(pair(1, 20), 30.0, 30.0).fuel_models([copy]).build().unwrap();
    let head = landscape.head_fire(&windy(3.0, 0.0));
    assert!(head.at((0, 1)).is_some() && head.at((0, 0)) == head.at((0, 1)));
    let wet = windy(3.0, 0.0).fuel_moisture(20, Moisture::percent([30.0; 5]).unwrap());
    let head = landscape.head_fire(&wet);
    assert!(head.at((0, 0)).is_some() && head.at((0, 1)).is_none());
}

#[test]
fn thinning_lets_the_wind_in_and_leaves_the_original_alone() {
    let layers = Layers::new(pair(165, -9999), 30.0, 30.0).canopy_cover(pair(70, 70));
    let before = layers.canopy_height(pair(20, 20), 1.0).build().unwrap();
    let (mut after, mut thinning) = (before.clone(), Treatment::default());
    (thinning.fuel, thinning.canopy_cover_percent) = (Some(165), Some(10.0));
    after.treat([(0, 0), (0, 1)], thinning).unwrap();
    let weather = Weather::new(dry()).wind(mph(20.0, 0.0));
    let rate = |ground: &Landscape| ground.head_fire(&weather).at((0, 0)).unwrap().rate_m_per_min;
    assert!(rate(&after) > 2.0 * rate(&before));
    assert_eq!(after.fuel((0, 1)), None);
}

#[test]
fn crowns_are_counted_where_intensity_passes_van_wagners_threshold() {
    let weather = windy(5.0, 270.0);
    let head = flat(Grid::filled(1, 1, 145)).head_fire(&weather).at((0, 0)).unwrap();
    let critical_m = head.intensity_kw_per_m.powf(2.0 / 3.0) / 30.5;
    let bases = Grid::from_rows([[0.0, critical_m * 0.98, critical_m * 1.02, 0.1]]).unwrap();
    let landscape = Layers::new(Grid::filled(1, 4, 145_u8), 30.0, 30.0)
        .canopy_cover(Grid::from_rows([[50, 50, 50, 0]]).unwrap())
        .canopy_base_height(bases, 1.0)
        .build()
        .unwrap();
    let fire = Wildfire::new(&landscape, &weather).sources([(0, 0)]).solve().unwrap();
    assert_eq!((fire.size().burned_cells, fire.size().crown_cells), (4, 1));
}
