//! The words around every view's map: the clock, the answer, notes and warnings.

use gridspread::Window;

use crate::clock::Clock;
use crate::lattice::Lattice;
use crate::view_plan::ViewPlan;
use crate::{Fact, Moment, words};

const MOST_WARNINGS: usize = 4;

impl<C: Clock> ViewPlan<'_, C> {
    /// "At 2 minutes", or "Cost up to 2 dollars".
    pub fn clock(&self, time: C) -> String {
        let amount = words::amount(&time.text(), &self.scene.unit);
        if let Some(time_of_day) = &self.scene.time_of_day {
            return format!("At {amount} ({})", time_of_day(time.to_f64()));
        }
        match self.scene.unit.as_str() {
            "minutes" | "hours" | "ticks" => format!("At {amount}"),
            _ => format!("{} up to {amount}", self.scene.quantity),
        }
    }

    /// The clock, with what a walker does then, and the answer.
    pub fn moment_lines(&self, time: C, headline: &[Fact]) -> [String; 2] {
        let mut clock = self.clock(time);
        clock.extend(self.scene.walker.iter().map(|it| format!(" ({})", it.deed(time.to_f64()))));
        [clock, Fact::sentence(headline)].map(|line| words::printable(&line))
    }

    /// What is written on the isochrone of a level.
    pub fn level_name(&self, level: f64) -> String {
        self.scene.time_of_day.as_ref().map_or_else(|| words::number(level), |name| name(level))
    }

    /// The answer at each time, given the count of each phase then.
    pub fn headlines(&self, times: &[C], counts: &[Vec<u128>]) -> Vec<Vec<Fact>> {
        let Some(headline) = &self.scene.headline else {
            let phases = |counts: &Vec<u128>| {
                let named = self.timeline.phase_names().iter().zip(counts).skip(1);
                named.map(|(name, &count)| Fact::count(name, count)).collect()
            };
            return counts.iter().map(phases).collect();
        };
        let moments = times.iter().zip(counts);
        headline(&Vec::from_iter(
            moments.map(|(time, counts)| Moment { time: time.to_f64(), counts }),
        ))
    }

    /// The scene's time limit, with its unit.
    pub fn limit(&self) -> Option<String> {
        self.scene.until.map(|until| words::amount(&words::number(until), &self.scene.unit))
    }

    /// The first few of the scene's warnings, and how many more there are.
    pub fn warnings(&self) -> Vec<String> {
        let (shown, rest) =
            self.scene.warnings.split_at(self.scene.warnings.len().min(MOST_WARNINGS));
        let more = rest.first().map(|_| format!("The command gives {} more.", rest.len()));
        shown.iter().map(|warning| format!("Warning: {warning}")).chain(more).collect()
    }

    /// What a reader must know about the part of the plane that `lattice` shows.
    pub fn notes(&self, lattice: &Lattice) -> Vec<String> {
        let Window { top, left, rows, cols } = self.window;
        let count = |cells: u64| words::whole(cells.into());
        let mut notes = vec![format!("{} × {} cells", count(rows), count(cols))];
        if (top, left) != (0, 0) || self.window != self.timeline.extent(self.timeline.end()) {
            notes[0] += &format!(" from row {top}, column {left}");
        }
        if lattice.stride > 1 {
            notes.push(format!("reduced to one cell in each {0} × {0}", count(lattice.stride)));
        }
        notes.extend(self.limit().map(|limit| format!("solved up to {limit}")));
        notes
    }
}
