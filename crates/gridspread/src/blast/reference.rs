//! The rules played literally, one tick after another, for tests and benchmarks.

#![allow(missing_docs)]

use std::mem;

use super::{Blast, Bomb, Detonation, Move, Square, Trigger};
use crate::Cell;

/// One spell of flames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Burn {
    /// The cell's index in reading order.
    pub index: usize,
    pub start: u32,
    pub end: u32,
    /// The first listed bomb that hit the cell at `start`.
    pub bomb: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct State {
    square: Square,
    /// The bomb that stands here.
    bomb: Option<u32>,
    /// The first listed bomb to hit the cell in this tick.
    hit_by: Option<u32>,
    /// The ticks of flame left.
    flame: u32,
    /// An index into the burns, while the cell is in flames.
    burn: Option<u32>,
}

/// A game in progress, in flat buffers that the next game uses again. Scenarios must be valid.
#[derive(Debug, Default)]
pub struct Stepper {
    pub bombs: Vec<Bomb>,
    pub detonations: Vec<Option<Detonation>>,
    /// In order of start.
    pub burns: Vec<Burn>,
    cells: Vec<State>,
    wave: Vec<u32>,
    next_wave: Vec<u32>,
}

impl Stepper {
    /// Plays until the last bomb has gone off and the last flame is out.
    pub fn solve(&mut self, blast: &Blast) {
        self.start(blast);
        let mut tick = 0;
        while self.step(blast, tick) || self.detonations.contains(&None) {
            tick += 1;
        }
    }

    /// Sets the board up, before tick 0.
    pub fn start(&mut self, blast: &Blast) {
        let cols = blast.board.cols();
        self.cells.clear();
        self.bombs.clear();
        for (index, &square) in blast.board.as_slice().iter().enumerate() {
            if square == Square::Bomb {
                self.bombs.push(Bomb::new((index / cols, index % cols), blast.fuse, blast.reach));
            }
            let square = if square == Square::Bomb { Square::Empty } else { square };
            self.cells.push(State { square, ..State::default() });
        }
        self.bombs.extend(&blast.bombs);
        for (number, bomb) in (0..).zip(&self.bombs) {
            self.cells[index(blast, bomb.cell)].bomb = Some(number);
        }
        for flame in &blast.flames {
            let state = &mut self.cells[index(blast, flame.cell)];
            state.flame = state.flame.max(flame.ticks);
        }
        self.detonations.clear();
        self.detonations.resize(self.bombs.len(), None);
        self.burns.clear();
    }

    /// Plays the blasts of one tick, and tells whether any cell is in flames in it.
    pub fn step(&mut self, blast: &Blast, tick: u32) -> bool {
        for (number, bomb) in self.bombs.iter().enumerate() {
            let in_flames = blast.rules.chains && self.cells[index(blast, bomb.cell)].flame > 0;
            if self.detonations[number].is_none() && (bomb.fuse == tick || in_flames) {
                let trigger = if bomb.fuse == tick { Trigger::Fuse } else { Trigger::Flame };
                self.detonations[number] = Some(Detonation { tick, trigger });
                self.next_wave.push(number as u32);
            }
        }
        while !self.next_wave.is_empty() {
            mem::swap(&mut self.wave, &mut self.next_wave);
            self.next_wave.clear();
            self.wave.sort_unstable();
            for place in 0..self.wave.len() {
                self.explode(blast, self.wave[place], tick);
            }
        }
        self.burn(blast, tick)
    }

    /// What stands on `cell` after the last tick played, and whether it was in flames then.
    pub fn look(&self, blast: &Blast, cell: Cell) -> (Square, bool) {
        let state = self.cells[index(blast, cell)];
        (if state.bomb.is_some() { Square::Bomb } else { state.square }, state.burn.is_some())
    }

    fn explode(&mut self, blast: &Blast, number: u32, tick: u32) {
        let bomb = self.bombs[number as usize];
        self.hit(blast, bomb.cell, number, tick);
        for direction in Move::STEPS {
            let mut cell = bomb.cell;
            for _ in 0..bomb.reach {
                let Some(next) = direction.apply(cell, blast.board.shape()) else { break };
                cell = next;
                let state = self.cells[index(blast, cell)];
                if state.square != Square::Wall {
                    self.hit(blast, cell, number, tick);
                }
                if blast.rules.stops(state.square) || blast.rules.bombs_stop && state.bomb.is_some()
                {
                    break;
                }
            }
        }
    }

    fn hit(&mut self, blast: &Blast, cell: Cell, number: u32, tick: u32) {
        let state = &mut self.cells[index(blast, cell)];
        state.hit_by = Some(state.hit_by.map_or(number, |other| other.min(number)));
        state.flame = state.flame.max(blast.rules.flame_ticks);
        if let Some(other) = state.bomb
            && blast.rules.chains
            && self.detonations[other as usize].is_none()
        {
            let trigger = Trigger::Bomb(number);
            self.detonations[other as usize] = Some(Detonation { tick, trigger });
            self.next_wave.push(other);
        }
    }

    /// Ends the tick: notes the flames, takes away what they burned, and ages them.
    fn burn(&mut self, blast: &Blast, tick: u32) -> bool {
        let mut any_flames = false;
        for (index, state) in self.cells.iter_mut().enumerate() {
            if state.flame == 0 {
                state.burn = None;
                continue;
            }
            let bomb = state.hit_by.take();
            let burn = *state.burn.get_or_insert_with(|| {
                self.burns.push(Burn { index, start: tick, end: tick, bomb });
                self.burns.len() as u32 - 1
            });
            self.burns[burn as usize].end = tick + 1;
            state.square = blast.rules.burn(state.square);
            state.bomb = state.bomb.filter(|&bomb| self.detonations[bomb as usize].is_none());
            state.flame -= 1;
            any_flames = true;
        }
        any_flames
    }
}

fn index(blast: &Blast, (row, col): Cell) -> usize {
    row * blast.board.cols() + col
}
