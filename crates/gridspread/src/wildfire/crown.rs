//! Crown fire at a point: Van Wagner's (1977) thresholds and Rothermel's (1991) active rate, joined
//! as by Finney (1998) or by Scott and Reinhardt (2001).
//!
//! Rates are in m/min, and heat for each area in kJ/m².

use super::flames::{FireType, Flames};
use super::hull::Oval;
use super::plot::Plot;
use super::rothermel::{Ellipse, FuelBed, M_PER_S_PER_MPH, length_to_width};

/// The standard fuel model from whose rate that of an active crown fire follows.
pub(super) const TIMBER: u16 = 10;
const ACTIVE_OVER_TIMBER: f64 = 3.34;
/// The share of the open wind that drives [`TIMBER`].
const TIMBER_WIND: f64 = 0.4;

/// How a surface fire and an active crown fire are blended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CrownMethod {
    /// Finney (1998), as in FlamMap and FARSITE.
    #[default]
    Finney,
    /// Scott and Reinhardt (2001), as in Behave. It is usually the faster fire.
    ScottReinhardt,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CrownFire {
    pub method: CrownMethod,
    pub foliar_moisture_percent: f64,
}

/// The wind and the slope in one cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exposure {
    pub wind_m_per_s: f64,
    /// The share of that wind which reaches the surface fire.
    pub adjustment: f64,
    /// Where the wind blows: a unit vector like [`Ellipse::head`].
    pub towards: (f64, f64),
    pub slope: f64,
}

impl Exposure {
    pub fn surface(&self, bed: &FuelBed) -> Ellipse {
        bed.ellipse(bed.wind_factor(self.wind_m_per_s * self.adjustment), self.towards, self.slope)
    }
}

/// A cell's fuel, from the ground to the tops of its trees.
#[derive(Clone, Copy)]
pub(super) struct Stand<'a> {
    pub bed: &'a FuelBed,
    /// [`TIMBER`] at the cell's moisture.
    pub timber: &'a FuelBed,
    pub plot: &'a Plot,
    pub density_kg_per_m3: f64,
}

/// The intensity, in kW/m, of a surface fire that lights the crowns.
pub(super) fn critical_intensity(base_height_m: f64, foliar_moisture_percent: f64) -> f64 {
    let root = 0.01 * base_height_m * (460.0 + 25.9 * foliar_moisture_percent);
    root * root.sqrt()
}

impl CrownFire {
    /// The surface rate that lights the crowns.
    pub fn initiation_rate(self, stand: Stand) -> f64 {
        let base_height_m = (f64::from(stand.plot.base_height_cm) / 100.0).max(0.1);
        critical_intensity(base_height_m, self.foliar_moisture_percent)
            / stand.bed.intensity_kw_per_m(1.0)
    }

    pub fn crowning(self, stand: Stand, exposure: &Exposure) -> Crowning {
        let Stand { bed, plot, density_kg_per_m3, .. } = stand;
        let critical_rate = 3.0 / density_kg_per_m3.max(0.01);
        let (blending, active, kj_per_kg) = match self.method {
            CrownMethod::Finney => (Blending::Finney, finney_active(stand, exposure), 18_000.0),
            CrownMethod::ScottReinhardt => {
                let full_rate = rate_at_crowning_index(stand, exposure, critical_rate);
                // Behave's 8000 Btu/lb.
                (Blending::ScottReinhardt { full_rate }, flat_active(stand, exposure), 18_622.31)
            }
        };
        let depth_m = f64::from(plot.height_cm.saturating_sub(plot.base_height_cm)) / 100.0;
        Crowning {
            blending,
            initiation_rate: self.initiation_rate(stand),
            critical_rate,
            active: active.into(),
            surface_heat: bed.intensity_kw_per_m(60.0),
            canopy_heat: density_kg_per_m3 * depth_m * kj_per_kg,
        }
    }
}

/// The active fire on the cell's slope. Its shape is that of half the open wind, as in FARSITE.
fn finney_active(Stand { timber, .. }: Stand, exposure: &Exposure) -> Ellipse {
    let wind_factor = timber.wind_factor(TIMBER_WIND * exposure.wind_m_per_s);
    let (rate, effective_mph, head) = timber.head(wind_factor, exposure.towards, exposure.slope);
    let length_to_width = length_to_width(effective_mph * 0.5 / TIMBER_WIND);
    Ellipse { rate_m_per_min: ACTIVE_OVER_TIMBER * rate, length_to_width, head }
}

/// The active fire as on flat ground, with Rothermel's (1991) shape. In a calm it points uphill.
fn flat_active(Stand { timber, .. }: Stand, exposure: &Exposure) -> Ellipse {
    let wind_factor = timber.wind_factor(TIMBER_WIND * exposure.wind_m_per_s);
    let rate = timber.head_rate(wind_factor, exposure.towards, 0.0);
    let head = if wind_factor > 0.0 { exposure.towards } else { (1.0, 0.0) };
    let length_to_width = 1.0 + 0.125 * exposure.wind_m_per_s / M_PER_S_PER_MPH;
    Ellipse { rate_m_per_min: ACTIVE_OVER_TIMBER * rate, length_to_width, head }
}

/// The surface rate in the wind at which an active fire would just keep going.
fn rate_at_crowning_index(stand: Stand, exposure: &Exposure, critical_rate: f64) -> f64 {
    let index = stand.timber.wind_for_rate(critical_rate / ACTIVE_OVER_TIMBER) / TIMBER_WIND;
    let wind_factor = stand.bed.wind_factor(index * exposure.adjustment);
    stand.bed.head_rate(wind_factor, exposure.towards, exposure.slope)
}

#[derive(Clone, Copy, Debug)]
enum Blending {
    Finney,
    /// With the surface rate at which the whole crown burns.
    ScottReinhardt {
        full_rate: f64,
    },
}

/// What decides crown fire in one cell, in one weather.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crowning {
    blending: Blending,
    pub initiation_rate: f64,
    /// The rate that keeps the crowns alight.
    pub critical_rate: f64,
    /// What an active crown fire would burn in a minute.
    pub active: Oval,
    surface_heat: f64,
    canopy_heat: f64,
}

/// The fire that comes of a surface rate and an active rate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blend {
    pub fire_type: FireType,
    /// The share of the crowns that burns.
    pub fraction: f64,
    pub rate: f64,
}

impl Crowning {
    pub fn blend(&self, surface: f64, active: f64) -> Blend {
        let (lights, keeps) = (self.initiation_rate, self.critical_rate);
        if surface < lights {
            return Blend { fire_type: FireType::Surface, fraction: 0.0, rate: surface };
        }
        let fraction = match self.blending {
            Blending::Finney if keeps <= lights => 1.0,
            Blending::Finney => {
                1.0 - (-std::f64::consts::LN_10 * (surface - lights) / (0.9 * (keeps - lights)))
                    .exp()
            }
            Blending::ScottReinhardt { .. } if active >= keeps => 1.0,
            Blending::ScottReinhardt { full_rate } if full_rate <= lights => 0.0,
            Blending::ScottReinhardt { full_rate } => {
                ((surface - lights) / (full_rate - lights)).min(1.0)
            }
        };
        let mixed = surface + fraction * (active - surface);
        let (is_active, rate) = match self.blending {
            // FlamMap's output takes the mixed rate a little before the fire is active.
            Blending::Finney => {
                (mixed >= keeps, if mixed >= 0.9 * keeps { mixed } else { surface })
            }
            Blending::ScottReinhardt { .. } => (active >= keeps, mixed),
        };
        let fire_type = if is_active { FireType::Active } else { FireType::Passive };
        Blend { fire_type, fraction, rate }
    }

    /// The flames of a front that would advance at these rates.
    pub fn flames(&self, surface: f64, active: f64) -> Flames {
        let Blend { fire_type, fraction, rate } = self.blend(surface, active);
        Flames {
            fire_type,
            intensity_kw_per_m: (self.surface_heat + fraction * self.canopy_heat) * rate / 60.0,
            surface_kw_per_m: self.surface_heat * surface / 60.0,
        }
    }

    /// What the crown fire burns in a minute, if its head outruns the `surface` fire. A flank or the
    /// back crowns only if its own surface rate lights the crowns.
    pub fn oval(&self, surface: &Oval) -> Option<Oval> {
        let active = &self.active;
        let Blend { rate: head, fraction, .. } = self.blend(surface.head, active.head);
        (head > surface.head).then(|| {
            let faster = |surface: f64, active| self.blend(surface, active).rate.max(surface);
            let (low, high) = ((1.0 - fraction) * surface.head, fraction * active.head);
            let up = low * surface.direction.0 + high * active.direction.0;
            let across = low * surface.direction.1 + high * active.direction.1;
            let length = (up * up + across * across).sqrt();
            Oval {
                head,
                flank: faster(surface.flank, active.flank),
                back: faster(surface.back, active.back),
                direction: if length > 0.0 { (up / length, across / length) } else { (1.0, 0.0) },
            }
        })
    }
}
