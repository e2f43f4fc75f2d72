//! The score of each place against really setting a bomb off there.

use fastrand::Rng;
use gridspread::blast::reference::Stepper;
use gridspread::blast::{Bomb, Square};

use crate::random;

#[test]
fn each_place_scores_what_a_bomb_there_hits() {
    let (mut rng, mut reference) = (Rng::with_seed(5), Stepper::default());
    for shape in [(1, 1), (1, 9), (9, 1), (6, 7)].repeat(100) {
        let (mut blast, reach) = (random::scenario(&mut rng, shape), random::reach(&mut rng));
        let placements = blast.placements(reach).unwrap();

        // Only the new bomb goes off at tick 0.
        (blast.fuse, blast.rules.chains) = (1, false);
        blast.bombs.iter_mut().for_each(|bomb| bomb.fuse = 1);
        blast.flames.clear();
        let mut scores = Vec::new();
        for (cell, &square) in blast.board.indexed() {
            let is_free =
                square == Square::Empty && blast.bombs.iter().all(|bomb| bomb.cell != cell);
            let expected = is_free.then(|| {
                let trial = blast.clone().bomb(Bomb::new(cell, 0, reach));
                reference.start(&trial);
                reference.step(&trial, 0);
                let hit = reference.burns.iter().map(|burn| blast.board.as_slice()[burn.index]);
                (hit.clone().filter(|&hit| hit == Square::Crate).count() as u32, hit.count() as u32)
            });
            assert_eq!(placements.get(cell).map(|hit| (hit.crates, hit.cells)), expected);
            scores.extend(expected.map(|score| (score, cell)));
        }
        let most = scores.iter().map(|&(score, _)| score).max();
        let best = scores.iter().filter(|&&(score, _)| Some(score) == most).map(|&(_, cell)| cell);
        assert!(placements.best().eq(best));
    }
}
