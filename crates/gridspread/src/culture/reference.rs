//! The rules as they are written: every hour, visit every place of one large array.

use super::{Birth, Census};
use crate::{Position, Values};

const EMPTY: u32 = 0;
/// So great a vitality that it never breeds.
const WALL: u32 = u32::MAX / 2;

/// A dish with enough empty margin for the hours asked. Its buffers are reused from run to run.
#[derive(Debug, Default)]
pub struct Stepper {
    vitality: Vec<u32>,
    born: Vec<u32>,
    width: usize,
    margin: usize,
}

impl Stepper {
    /// Grows `dish`, whose vitalities must be below 2^30, up to and including hour `until`.
    pub fn run(&mut self, dish: &Values, until: u32) {
        self.sow(dish, until);
        for hour in 1..=until {
            self.step(hour);
        }
    }

    fn sow(&mut self, dish: &Values, until: u32) {
        // Vitality 1, the fastest, moves one place in two hours.
        self.margin = until as usize / 2 + 1;
        self.width = dish.cols() + 2 * self.margin;
        let places = (dish.rows() + 2 * self.margin) * self.width;
        for buffer in [&mut self.vitality, &mut self.born] {
            buffer.clear();
            buffer.resize(places, 0);
        }
        for ((row, col), &value) in dish.to_grid().indexed() {
            let index = (row + self.margin) * self.width + col + self.margin;
            self.vitality[index] = if value.is_nan() { WALL } else { value as u32 };
        }
    }

    fn step(&mut self, hour: u32) {
        let (width, vitality) = (self.width, &mut self.vitality[..]);
        let born = &mut self.born[..vitality.len()];
        for index in 0..vitality.len() {
            let parent = vitality[index];
            if parent == EMPTY || born[index] + parent + 1 != hour {
                continue;
            }
            for next in [index - width, index - 1, index + 1, index + width] {
                if vitality[next] == EMPTY || (born[next] == hour && vitality[next] < parent) {
                    (vitality[next], born[next]) = (parent, hour);
                }
            }
        }
    }

    /// Every cell born, with its position.
    pub fn cells(&self) -> impl Iterator<Item = (Position, Birth)> {
        let places = self.vitality.iter().zip(&self.born).enumerate();
        places.filter(|&(_, (&it, _))| it != EMPTY && it != WALL).map(|(index, (&it, &born))| {
            let [row, col] =
                [index / self.width, index % self.width].map(|at| at as i64 - self.margin as i64);
            ((row, col), Birth { hour: born.into(), vitality: it.into() })
        })
    }
}

/// Counts the phases of `cells` at `hour`.
pub fn census(cells: impl Iterator<Item = Birth>, hour: u64) -> Census {
    let mut census = Census::default();
    for cell in cells {
        match hour.checked_sub(cell.hour) {
            None => {}
            Some(age) if age < cell.vitality => census.dormant += 1,
            Some(age) if age < 2 * cell.vitality => census.active += 1,
            Some(_) => census.dead += 1,
        }
    }
    census
}
