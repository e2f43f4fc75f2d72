//! The sums of a burn probability study. They are integers, so that they merge exactly.

use super::physics::Physics;
use super::random::mix;
use super::sparse::Sparse;
use super::{FireSize, WildfireError};
use crate::{Cell, memory};

/// Flame lengths are summed in these parts of a metre.
const PARTS_PER_METRE: f64 = 65_536.0;

/// How the bytes of a study start if it has none of the optional physics.
const PLAIN: &[u8; 16] = b"gridspread-runs1";

/// How they start otherwise. The header then ends with the physics, and each run with its spot fires.
const WITH_PHYSICS: &[u8; 16] = b"gridspread-runs2";

/// One run of a burn probability study.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FireRecord {
    /// The run's number.
    pub run: u64,
    /// The cell at whose centre it started.
    pub ignition: Cell,
    /// Its scenario, from 0.
    pub scenario: usize,
    /// What it burned: nothing, if it started on a firebreak or on fuel too moist to burn.
    pub size: FireSize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Sums {
    burns: u64,
    flame_parts: u64,
}

/// How often each cell burned in some runs of a study, from
/// [`BurnProbability`](super::BurnProbability). Tallies of different runs of one study merge, in
/// any order, into exactly the tally of all those runs together.
#[derive(Clone, Debug)]
pub struct Tally {
    /// With `physics`, a hash of all that decides a run's result, besides its number.
    study: u64,
    physics: Physics,
    shape: (usize, usize),
    sums: Sparse<Sums>,
    fires: Vec<FireRecord>,
}

impl Tally {
    pub(super) fn new(study: u64, physics: Physics, shape: (usize, usize)) -> Self {
        Self { study, physics, shape, sums: Sparse::new(shape), fires: Vec::new() }
    }

    /// Adds a run, with the flame length in metres in each cell that it burned.
    pub(super) fn add(&mut self, fire: FireRecord, flames: &[(Cell, f64)]) {
        memory::push(&mut self.fires, fire);
        for &(cell, metres) in flames {
            self.add_sums(
                cell,
                Sums { burns: 1, flame_parts: (metres * PARTS_PER_METRE + 0.5) as u64 },
            );
        }
    }

    fn add_sums(&mut self, cell: Cell, more: Sums) {
        let sums = self.sums.get_mut(cell);
        sums.burns += more.burns;
        sums.flame_parts = sums.flame_parts.saturating_add(more.flame_parts);
    }

    pub(super) fn sort(&mut self) {
        self.fires.sort_by_key(|fire| fire.run);
    }

    /// (rows, columns).
    pub fn shape(&self) -> (usize, usize) {
        self.shape
    }

    /// Every run, in order of number.
    pub fn fires(&self) -> &[FireRecord] {
        &self.fires
    }

    fn sums(&self, cell: Cell) -> &Sums {
        assert!(cell.0 < self.shape.0 && cell.1 < self.shape.1, "cell off the grid");
        self.sums.get(cell)
    }

    /// The share of the runs that burned the cell.
    ///
    /// # Panics
    /// If the cell is off the grid.
    pub fn probability(&self, cell: Cell) -> f64 {
        self.sums(cell).burns as f64 / self.fires.len().max(1) as f64
    }

    /// The greatest [`probability`](Self::probability) of any cell.
    pub fn max_probability(&self) -> f64 {
        let most = self.sums.iter().map(|(_, sums)| sums.burns).max().unwrap_or(0);
        most as f64 / self.fires.len().max(1) as f64
    }

    /// The mean flame length of the runs that burned the cell, or `None` if none did.
    ///
    /// # Panics
    /// If the cell is off the grid.
    pub fn mean_flame_length_m(&self, cell: Cell) -> Option<f64> {
        let &Sums { burns, flame_parts } = self.sums(cell);
        (burns > 0).then(|| flame_parts as f64 / PARTS_PER_METRE / burns as f64)
    }

    /// Adds other runs of the same study. On an error nothing changes.
    pub fn merge(&mut self, other: &Self) -> Result<(), WildfireError> {
        self.physics.require_same(&other.physics)?;
        if (self.study, self.shape) != (other.study, other.shape) {
            return Err(WildfireError::DifferentStudies);
        }
        let known = |run: &u64| self.fires.binary_search_by_key(run, |fire| fire.run).is_ok();
        if let Some(run) = other.fires.iter().map(|fire| fire.run).find(known) {
            return Err(WildfireError::RepeatedRun(run));
        }
        memory::extend(&mut self.fires, other.fires.iter().copied());
        self.sort();
        for (cell, &sums) in other.sums.iter() {
            self.add_sums(cell, sums);
        }
        Ok(())
    }

    /// The tally as bytes, to store or to send to another machine. Equal tallies give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (rows, cols) = self.shape;
        let index = |(row, col): Cell| (row * cols + col) as u64;
        let burned = self.sums.iter().filter(|(_, sums)| sums.burns > 0);
        let mut cells =
            memory::collect(burned.map(|(cell, sums)| [index(cell), sums.burns, sums.flame_parts]));
        cells.sort_unstable();
        let mut header = vec![self.study, rows as u64, cols as u64, self.fires.len() as u64];
        let (magic, fire_words) = if self.physics == Physics::default() {
            (PLAIN, 6)
        } else {
            header.extend(self.physics.0);
            (WITH_PHYSICS, 7)
        };
        let fires = self.fires.iter().flat_map(|&FireRecord { run, ignition, scenario, size }| {
            let FireSize { burned_cells, crown_cells, reached_edge, spot_fires } = size;
            let (ignition, scenario, edge) =
                (index(ignition), scenario as u64, reached_edge.into());
            let words = [run, ignition, scenario, burned_cells, crown_cells, edge, spot_fires];
            words.into_iter().take(fire_words)
        });
        let mut bytes = magic.to_vec();
        memory::reserve(
            &mut bytes,
            8 * (header.len() + fire_words * self.fires.len() + 3 * cells.len() + 1),
        );
        let mut checksum = 0;
        for word in header.into_iter().chain(fires).chain(cells.into_iter().flatten()) {
            checksum = mix(checksum, word);
            bytes.extend(word.to_le_bytes());
        }
        bytes.extend(checksum.to_le_bytes());
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WildfireError> {
        Self::decode(bytes).ok_or(WildfireError::DamagedTally)
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (magic, bytes) = bytes.split_first_chunk()?;
        let (words, []) = bytes.as_chunks::<8>() else { return None };
        let (checksum, words) = words.split_last()?;
        let sum = words.iter().fold(0, |sum, &word| mix(sum, u64::from_le_bytes(word)));
        let (header, words) = words.split_first_chunk::<4>()?;
        let [study, rows, cols, runs] = header.map(u64::from_le_bytes);
        let (physics, fire_words, words) = match magic {
            PLAIN => (Physics::default(), 6, words),
            WITH_PHYSICS => {
                let (hashes, words) = words.split_first_chunk()?;
                (Physics(hashes.map(u64::from_le_bytes)), 7, words)
            }
            _ => return None,
        };
        let all_fires = usize::try_from(runs).ok()?.checked_mul(fire_words)?;
        let (fires, cells) = words.split_at_checked(all_fires)?;
        let (cells, []) = cells.as_chunks::<3>() else { return None };
        if sum != u64::from_le_bytes(*checksum) || rows.max(cols) > super::burn::MAX_SIDE {
            return None;
        }
        let cell =
            |at: u64| (at < rows * cols).then(|| ((at / cols) as usize, (at % cols) as usize));
        let mut tally = Self::new(study, physics, (rows as usize, cols as usize));
        for fire in fires.chunks(fire_words) {
            let [run, ignition, scenario, burned_cells, crown_cells, edge, spot_fires] =
                std::array::from_fn(|at| fire.get(at).map_or(0, |&word| u64::from_le_bytes(word)));
            let size = FireSize { burned_cells, crown_cells, reached_edge: edge != 0, spot_fires };
            let (ignition, scenario) = (cell(ignition)?, scenario as usize);
            memory::push(&mut tally.fires, FireRecord { run, ignition, scenario, size });
        }
        for words in cells {
            let [at, burns, flame_parts] = words.map(u64::from_le_bytes);
            tally.add_sums(cell(at).filter(|_| burns <= runs)?, Sums { burns, flame_parts });
        }
        tally.fires.is_sorted_by(|one, next| one.run < next.run).then_some(tally)
    }
}
