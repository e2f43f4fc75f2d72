//! Times cultures in 50×50 dishes.
//!
//! `culture full|sparse FILE` writes 50 judge cases to FILE, and answers them with the hour-by-hour
//! reference. `culture jump` times full dishes at hour 300 and at hour 10^18.

use std::fmt::Write;

use fastrand::Rng;
use gridspread::Grid;
use gridspread::culture::reference::{Stepper, census};
use gridspread::culture::{Culture, MAX_HOUR};
use gridspread_bench::{best_of, timed};
use serde_json::{Value, json};

const SIDE: usize = 50;
const JUDGE_HOUR: u32 = 300;

fn main() -> std::io::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let report = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["full", path] => judge(&dishes(50, 1.0), path)?,
        ["sparse", path] => judge(&dishes(50, 0.02), path)?,
        ["jump"] => jump(&dishes(101, 1.0)),
        _ => return Err(std::io::Error::other("usage: culture full FILE | sparse FILE | jump")),
    };
    println!("{report}");
    Ok(())
}

/// Dishes in which a share `sown` of the places hold a vitality from 1 to 10.
fn dishes(count: usize, sown: f64) -> Vec<Grid<u8>> {
    let mut rng = Rng::with_seed(5653);
    let mut cell = |_| if rng.f64() < sown { rng.u8(1..=10) } else { 0 };
    (0..count).map(|_| Grid::from_fn(SIDE, SIDE, &mut cell)).collect()
}

fn judge(dishes: &[Grid<u8>], path: &str) -> std::io::Result<Value> {
    let mut input = format!("{}\n", dishes.len());
    for dish in dishes {
        input += &format!("{SIDE} {SIDE} {JUDGE_HOUR}\n");
        for row in dish.iter_rows() {
            input += &row.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
            input.push('\n');
        }
    }
    std::fs::write(path, input)?;

    let (mut stepper, mut answers) = (Stepper::default(), String::new());
    let ((), seconds) = timed(|| {
        for (dish, case) in dishes.iter().zip(1..) {
            stepper.run(&dish.into(), JUDGE_HOUR);
            let alive = census(stepper.cells().map(|(_, birth)| birth), JUDGE_HOUR.into()).alive();
            writeln!(answers, "#{case} {alive}").expect("a string takes any text");
        }
    });
    Ok(json!({ "answers": answers, "solve_seconds": seconds }))
}

/// Each dish's seconds at the two hours.
fn jump(dishes: &[Grid<u8>]) -> Value {
    let seconds = |dish: &Grid<u8>, hour| {
        let solve = || Culture::new(dish).until(hour).solve()?.census(hour);
        best_of(5, 1, || solve().expect("a full dish settles early"))
    };
    dishes
        .iter()
        .map(|dish| json!([JUDGE_HOUR.into(), MAX_HOUR].map(|it| seconds(dish, it))))
        .collect()
}
