//! The head fire in every cell, which needs no ignition.

use std::time::Instant;

use gridspread::wildfire::HeadFire;
use gridspread::{Monitor, threads};

use super::landscape::Land;
use super::options::WildfireOptions;
use super::summary::HeadSummary;
use crate::error::Result;
use crate::options::{SpreadQuery, refuse_any};
use crate::product::{Form, Product};
use crate::run::{Run, Summary};
use crate::setting::Setting;

impl WildfireOptions {
    /// Maps the head fire under the weather at minute 0, with no ignition.
    pub fn head_fire(&self) -> Result<HeadRun> {
        const WHY: &str = "needs an ignition: give `$sources`, `$sources_xy` or `$sources_lonlat`";
        refuse_any(&self.files.given(&["output", "nearest", "area"]), WHY)?;
        self.files.refuse_study()?;
        let of_growth = [
            ("until", self.limits.until.is_some()),
            ("burn_period", self.weather.burn_period.is_some()),
            ("spotting", self.crowns.spotting),
            ("observed", self.observed.is_some()),
        ];
        refuse_any(&of_growth, WHY)?;
        let (outputs, forecast) = (self.check()?, self.forecast(Some(0.0))?);
        let mut land = Land::load(self, outputs, forecast.clock)?;
        let head = land.landscape.head_fire(&forecast.over(&land.landscape, &mut land.setting)?);
        land.setting.warn_of_position();
        Ok(HeadRun { land, head })
    }
}

/// How a head fire would behave in each cell.
#[derive(Debug)]
pub struct HeadRun {
    pub land: Land,
    head: HeadFire,
}

impl Run for HeadRun {
    type Query = SpreadQuery;

    fn setting(&self) -> &Setting {
        &self.land.setting
    }

    fn summary(&self, _: &SpreadQuery, _: Monitor) -> Result<Box<dyn Summary + '_>> {
        let (started, (rows, cols)) = (Instant::now(), self.setting().map.shape);
        let of_row = |row| {
            let heads = (0..cols).filter_map(|col| self.head.at((row, col)));
            heads.map(|it| (1, it.rate_m_per_min, it.flame_length_m)).fold((0, 0.0, 0.0), merge)
        };
        let rows = threads::map(self.setting().threads, 0..rows, of_row);
        let (burnable_cells, max_head_rate, max_flame_length) =
            rows.into_iter().fold((0, 0.0, 0.0), merge);
        Ok(Box::new(HeadSummary {
            map: self.land.summary(),
            burned_cells: 0,
            burned_hectares: 0.0,
            burnable_cells,
            max_head_rate,
            max_flame_length,
            solve_seconds: self.land.pack_seconds + started.elapsed().as_secs_f64(),
        }))
    }

    fn product(
        &self,
        name: &str,
        form: Form,
        query: &SpreadQuery,
        _: Monitor,
    ) -> Result<Product<'_>> {
        self.land.head_map(&self.head, name, form, query)
    }
}

/// Adds counts, and keeps the greater of each measure.
fn merge(one: (u64, f64, f64), other: (u64, f64, f64)) -> (u64, f64, f64) {
    (one.0 + other.0, one.1.max(other.1), one.2.max(other.2))
}
