//! The head fire in every cell, which needs no ignition.

use std::path::Path;
use std::time::Instant;

use gridspread::Cell;
use gridspread::wildfire::{Behaviour, HeadFire};
use rayon::prelude::*;

use super::files::Legend;
use super::{HeadSummary, Setting, WildfireFiles, WildfireJob};
use crate::map::save::Dtype;
use crate::{Error, Result, threads, views};

/// A measure of fire behaviour that can be mapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// In m/min along the ground.
    HeadRate,
    /// In metres.
    FlameLength,
    /// In kW/m.
    Intensity,
}

impl Quantity {
    pub(super) fn legend(self) -> Legend {
        let (option, quantity, unit) = match self {
            Self::HeadRate => ("--head-rate", "Head fire rate", "m/min"),
            Self::FlameLength => ("--flame-length", "Flame length", "m"),
            Self::Intensity => ("--intensity", "Fireline intensity", "kW/m"),
        };
        Legend { option, quantity, unit }
    }

    /// The head fire's value in a cell: 0 if it does not burn, and NaN if it has no data.
    pub(super) fn of_head(self, setting: &Setting, head: &HeadFire, cell: Cell) -> f64 {
        let unburnable = if setting.landscape.fuel(cell).is_some() { 0.0 } else { f64::NAN };
        head.at(cell).map_or(unburnable, |head: Behaviour| match self {
            Self::HeadRate => head.rate_m_per_min,
            Self::FlameLength => head.flame_length_m,
            Self::Intensity => head.intensity_kw_per_m,
        })
    }
}

impl WildfireFiles {
    /// The maps of behaviour that were asked for.
    pub(super) fn quantities(&self) -> impl Iterator<Item = (Quantity, &Path)> {
        let all = [
            (Quantity::HeadRate, &self.head_rate),
            (Quantity::FlameLength, &self.flame_length),
            (Quantity::Intensity, &self.intensity),
        ];
        all.into_iter().filter_map(|(quantity, path)| Some((quantity, path.as_deref()?)))
    }
}

impl<'a> WildfireJob<'a> {
    /// Maps the head fire under the first wind, with no ignition.
    pub fn head_fire(self) -> Result<HeadRun<'a>> {
        const WHY: &str = "needs an ignition: give `--from`, `--from-xy` or `--from-lonlat`";
        self.files.refuse(&["--output", "--nearest", "--area"], WHY)?;
        self.files.refuse_study()?;
        if self.spread.until.is_some() {
            return Err(Error::usage(format!("`--until` {WHY}")));
        }
        let outputs = self.check(&[])?;
        let (forecast, files) = (self.weather.read(None)?, self.files.clone());
        let (setting, _) = self.open(outputs)?;
        let head = setting.landscape.head_fire(&forecast.over(&setting.landscape)?);
        Ok(HeadRun { setting, head, files })
    }
}

/// How a head fire would behave in each cell.
#[derive(Debug)]
pub struct HeadRun<'a> {
    pub setting: Setting<'a>,
    head: HeadFire,
    files: WildfireFiles,
}

impl HeadRun<'_> {
    /// 0 where nothing burns, and NaN where there is no data.
    pub fn value(&self, quantity: Quantity, cell: Cell) -> f64 {
        quantity.of_head(&self.setting, &self.head, cell)
    }

    /// Writes a raster or a `.png`.
    pub fn save_map(&self, quantity: Quantity, path: &Path, dtype: Dtype) -> Result<()> {
        self.setting.save_map(path, quantity.legend(), dtype, |cell| self.value(quantity, cell))
    }

    /// A picture of one quantity.
    pub fn png(&self, quantity: Quantity) -> Vec<u8> {
        let (layer, scene) =
            self.setting.picture(quantity.legend(), |cell| self.value(quantity, cell));
        views::png(&layer, &scene, None)
    }

    /// Writes the job's files.
    pub fn save_files(&self, dtype: Dtype) -> Result<()> {
        self.files
            .quantities()
            .try_for_each(|(quantity, path)| self.save_map(quantity, path, dtype))
    }

    pub fn summary(&self) -> Result<HeadSummary> {
        let (started, (rows, cols)) = (Instant::now(), self.setting.site.map.shape);
        let of_row = |row| {
            let heads = (0..cols).filter_map(|col| self.head.at((row, col)));
            heads
                .map(|head| (1, head.rate_m_per_min, head.flame_length_m))
                .fold((0, 0.0, 0.0), merge)
        };
        let (burnable_cells, max_head_rate, max_flame_length) =
            threads::install(self.setting.site.threads, || {
                Ok((0..rows).into_par_iter().map(of_row).reduce(|| (0, 0.0, 0.0), merge))
            })?;
        Ok(HeadSummary {
            map: self.setting.summary(),
            burned_cells: 0,
            burned_hectares: 0.0,
            burnable_cells,
            max_head_rate,
            max_flame_length,
            solve_seconds: self.setting.pack_seconds + started.elapsed().as_secs_f64(),
        })
    }
}

/// Adds counts, and keeps the greater of each measure.
fn merge(one: (u64, f64, f64), other: (u64, f64, f64)) -> (u64, f64, f64) {
    (one.0 + other.0, one.1.max(other.1), one.2.max(other.2))
}
