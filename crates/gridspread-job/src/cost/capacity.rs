//! Whom the sources can take, when each has a limit.

use gridspread::analysis::capacity::{Service, serve};
use gridspread::{Cell, Monitor};

use super::inputs::Inputs;
use super::weights::Weights;
use crate::error::{Error, Result};
use crate::places::Place;

#[derive(Debug)]
pub(super) struct Loads {
    /// One for each source.
    pub capacities: Vec<f64>,
    pub service: Service,
    /// The weight served in each zone, by its number; 0 is what lies in none.
    pub by_zone: Vec<f64>,
    /// All the weight, served or not.
    pub total: f64,
}

impl Loads {
    /// The first source to be filled that has the cell within its radius, from 1.
    pub fn source(&self, cell: Cell) -> Option<u64> {
        Some(self.service.catchments[cell].into()).filter(|&source| source > 0)
    }

    /// `field` is where the sources' amounts were read from.
    pub fn fill(
        inputs: &Inputs,
        weights: &Weights,
        field: &str,
        within: f64,
        monitor: Monitor,
    ) -> Result<Self> {
        let Inputs { setting, terrain, cost, .. } = inputs;
        let capacity = |place: &Place| {
            place.amount().filter(|amount| *amount >= 0.0).ok_or_else(|| {
                let source = &place.label;
                Error::input(format!("source {source}: `{field}` must be a capacity of 0 or more"))
            })
        };
        let capacities = setting.sources.places.iter().map(capacity).collect::<Result<Vec<_>>>()?;
        let cost = cost.view().until(within).sources(setting.sources.starts());
        let laid = weights.on(&setting.map);
        let service = serve(&cost, &capacities, laid.clone(), monitor);
        let service = service.map_err(|error| terrain.explain(error, setting))?;
        let mut by_zone = vec![0.0; 1 + weights.zone_count()];
        weights.counts.marked_cells(|own, weight| {
            if let Some(cell) = weights.landing.cell(own) {
                let zone = weights.zone(own);
                by_zone[zone as usize] += weight * (1.0 - service.left[cell] / laid[cell]);
            }
        });
        Ok(Self { capacities, service, by_zone, total: weights.total() })
    }
}
