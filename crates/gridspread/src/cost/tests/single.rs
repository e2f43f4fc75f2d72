//! Single precision: the plain solver's bits, near the double's values, or an error.

use super::*;

/// Costs span six powers of ten, so some of these models lose a step.
fn single_models(seed: u64, repeats: usize) -> Vec<Cost<'static>> {
    let all = random_models(seed, repeats).into_iter().map(|it| it.precision(Precision::Single));
    let is_lost = |it: &Cost| matches!(it.view().solve(), Err(SolveError::StepLost { .. }));
    let models: Vec<_> = all.filter(|it| !is_lost(it)).collect();
    assert!(models.len() > 60 * repeats);
    models
}

#[test]
fn the_engine_gives_the_heaps_bits() {
    for (index, model) in single_models(11, 3).iter().enumerate() {
        let (expected, case) =
            (Reference::new(model).heap(), format!("model {index}, {:?}", model.stepping));
        at_every_width(|| {
            assert_same_bits(&model.view().solve().unwrap(), expected.as_slice(), &case)
        });
    }
}

#[test]
fn every_reached_cell_has_a_source_and_a_route() {
    for model in single_models(12, 1) {
        check_chains(&model.view().solve().unwrap());
    }
}

#[test]
fn threads_change_nothing_and_the_error_is_small() {
    let rng = &mut Rng::with_seed(13);
    let costs = Grid::from_fn(545, 511, |_| 1.0 + 9.0 * rng.f64());
    let heights = Grid::from_fn(545, 511, |_| 2000.0 + 9.0 * rng.f64());
    let flat = Cost::new(&costs).cell_size(30.0, 30.0).sources([(3, 500)]);
    for model in
        [flat.view(), flat.view().any_angle(true), flat.view().walk(Walk::Tobler, &heights)]
    {
        let double = model.view().solve().unwrap().arrivals();
        let [one, four] =
            [1, 4].map(|it| model.view().precision(Precision::Single).threads(it).solve().unwrap());
        assert_eq!(one.stored_single_arrivals().unwrap(), four.stored_single_arrivals().unwrap());
        assert!(
            double.indexed().all(|(cell, time)| (one.arrival(cell) - time).abs() <= 1e-4 * time)
        );
    }
}

#[test]
fn a_lost_step_is_an_error_but_a_free_one_is_not() {
    let solve =
        |cost: Cost| cost.precision(Precision::Single).solve().map(|it| it.arrivals().into_vec());
    let lost = SolveError::StepLost { cell: (0, 2), time: 1e9 };
    assert_eq!(solve(row(&[1.0, 1e9, 1.0, 1.0]).sources([(0, 0)])), Err(lost));
    assert_eq!(solve(row(&[0.0, 1e9, 0.0, 0.0]).sources([(0, 0)])), Ok(vec![0.0, 5e8, 1e9, 1e9]));
    let late = Cost::new(Grid::filled(2, 1, 1)).sources([Source::from((1, 0)).starting_at(1e8)]);
    assert_eq!(solve(late), Err(SolveError::StepLost { cell: (0, 0), time: 1e8 }));
    // 0.1 rounds up, so it is past this limit.
    assert_eq!(solve(row(&[0.1, 0.1]).sources([(0, 0)]).until(0.1)), Ok(vec![0.0, f64::INFINITY]));
}

#[test]
fn classes_lose_the_steps_that_their_costs_do() {
    let (rng, mut lost) = (&mut Rng::with_seed(14), 0);
    for _ in 0..100 {
        let costs = [0.0, 0.1 + rng.f64(), 3.0];
        let classes = Grid::from_fn(100, 40, |_| if rng.u8(..50) == 0 { 0 } else { rng.u8(1..3) });
        let values = Grid::from_fn(100, 40, |cell| costs[usize::from(classes[cell])]);
        let start = 2_f64.powf(19.0 + 8.0 * rng.f64()) * if rng.bool() { 1.0 } else { -1.0 };
        let error = |cost: Cost| {
            let cost = cost.cell_size(1.0, 5.0).precision(Precision::Single);
            cost.sources([Source::from((0, 0)).starting_at(start)]).solve().err()
        };
        let expected = error(Cost::new(&values));
        assert_eq!(error(Cost::new(&classes).reclass((0..).zip(costs.map(Some)))), expected);
        lost += usize::from(expected.is_some());
    }
    assert!((20..80).contains(&lost), "{lost} lost a step");
}
