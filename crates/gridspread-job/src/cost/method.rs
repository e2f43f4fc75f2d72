//! What cannot be right at any angle, or in single precision.

use gridspread::cost::Precision;

use super::directions::Directions;
use super::options::CostOptions;
use crate::error::Result;
use crate::options::refuse_any;

impl CostOptions {
    /// Refuses what cannot be right with the directions or the precision that were asked for.
    pub(super) fn check_method(&self) -> Result<()> {
        let (terrain, plans) = (
            &self.terrain,
            [("site", self.planning.site.is_some()), ("ahead_of", self.is_evacuation())],
        );
        if self.files.backlink.is_some() {
            self.neighbours.check_backlink()?;
        }
        if self.precision == Some(Precision::Single) {
            refuse_any(
                &plans,
                "is worked out in double precision, so `$precision` cannot be single",
            )?;
        }
        if self.neighbours != Directions::Any {
            return Ok(());
        }
        let refuse = |options: &[_], why| {
            refuse_any(options, &format!("{why}, so `$neighbours` cannot be any"))
        };
        refuse(&plans, "needs the exact costs of a graph")?;
        refuse(
            &[("walk", terrain.walk.is_some()), ("dem", terrain.dem.is_some())],
            "makes a cost depend on direction",
        )?;
        refuse(&[("no_corner_cut", terrain.no_corner_cut)], "is a rule for diagonal steps")
    }
}
