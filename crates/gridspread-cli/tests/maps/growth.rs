//! Jobs with many places, whose work and outputs must grow no faster than their inputs.

use super::*;

/// A table of `count` different cells of a grid of 200 by 200.
fn points(count: usize) -> String {
    let row = |number: usize| format!("{},{}\n", number * 7 % 40_000 / 200, number * 7 % 200);
    format!("row,col\n{}", (1..=count).map(row).collect::<String>())
}

fn ones() -> Sandbox {
    with_grid(&["1"; 200].map(|one| one.repeat(200)).join("/"))
}

#[test]
fn a_page_holds_the_ground_that_routes_share_once() {
    let sandbox = ones();
    sandbox.write("to.csv", points(3000));
    // Both pages list the targets, but the first reaches none.
    let [bare, busy] = ["--until 0", ""].map(|limit| {
        sandbox.run(&format!("cost grid.txt --from 0,0 --to to.csv {limit} -o a.html")).ok();
        sandbox.bytes("a.html").len()
    });
    // A route has some 130 cells, and a point takes 12 bytes.
    assert!(busy > bare && busy - bare < 3000 * 150, "{bare} and {busy} bytes");
}

#[test]
fn a_matrix_to_one_target_has_the_costs_of_the_matrix_from_it() {
    let sandbox = ones();
    sandbox.write("many.csv", points(30));
    let [to, from] = ["--from many.csv --to 9,9", "--from 9,9 --to many.csv"].map(|places| {
        sandbox.run(&format!("cost grid.txt {places} --matrix m.csv")).ok();
        let cost = |row: &str| row.rsplit(',').next().unwrap().parse().unwrap();
        sandbox.read("m.csv").lines().skip(1).map(cost).collect::<Vec<f64>>()
    });
    assert_eq!(to.len(), 30);
    assert_near(&to, &from, 1e-12);
}
