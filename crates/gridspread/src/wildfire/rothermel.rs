//! Surface fire behaviour at a point: Rothermel (1972) with Albini's (1976) amendments, as the US
//! Forest Service's Behave library computes it.
//!
//! The equations are fitted in feet, pounds, minutes and Btu, so those are the units inside this
//! file. What leaves it is metric.

use super::flames::{FireType, Flames, KW_PER_M_PER_BTU_PER_FT_S};
use super::fuel::METRES_PER_FOOT;
use super::{FuelModel, Moisture, Wind};

pub(super) const M_PER_S_PER_MPH: f64 = 0.44704;
const FT_PER_MIN_PER_MPH: f64 = 88.0;
const PARTICLE_DENSITY: f64 = 32.0;
const TOTAL_MINERALS: f64 = 0.0555;
const EFFECTIVE_MINERALS: f64 = 0.01;

/// How a fire's head behaves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Behaviour {
    /// The rate of spread along the ground, in the fastest direction.
    pub rate_m_per_min: f64,
    /// That direction, measured in the plane of the ground. It means nothing for a round fire.
    pub bearing_degrees: f64,
    /// The length of the fire's ellipse over its width: from 1 to 8, or more for a crown fire.
    pub length_to_width: f64,
    /// Byram's fireline intensity.
    pub intensity_kw_per_m: f64,
    /// Byram's flame length, or Thomas's for a fire in the crowns.
    pub flame_length_m: f64,
    /// Whether the crowns burn.
    pub fire_type: FireType,
}

impl Behaviour {
    /// The rate along a straight line from the ignition, `degrees` off the head. For a crown fire
    /// it is rough, since the ignition is not then at a focus of the ellipse.
    pub fn rate_towards_m_per_min(&self, degrees: f64) -> f64 {
        let eccentricity = eccentricity(self.length_to_width);
        self.rate_m_per_min * (1.0 - eccentricity)
            / (1.0 - eccentricity * degrees.to_radians().cos())
    }
}

pub(super) fn eccentricity(length_to_width: f64) -> f64 {
    (1.0 - length_to_width.powi(-2)).sqrt()
}

/// Anderson's (1983) shape of a fire, as FARSITE has it, in an effective wind at midflame height.
pub(super) fn length_to_width(mph: f64) -> f64 {
    (0.936 * (0.1147 * mph).exp() + 0.461 * (-0.0692 * mph).exp() - 0.397).clamp(1.0, 8.0)
}

/// The ellipse that a fire grows into in a minute, in the plane of the ground.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ellipse {
    pub rate_m_per_min: f64,
    pub length_to_width: f64,
    /// The head's direction: a unit vector of (uphill, a quarter turn clockwise from uphill).
    pub head: (f64, f64),
}

/// A fuel model at one moisture: all of Rothermel's model that wind and slope do not change.
///
/// ```
/// use gridspread::wildfire::{FuelBed, FuelModel, Moisture, Wind};
/// let short_grass = FuelModel::standard(1).unwrap();
/// let bed = FuelBed::new(&short_grass, Moisture::percent([6.0, 7.0, 8.0, 60.0, 90.0])?).unwrap();
/// let calm_and_flat = bed.behaviour(Wind::default(), 0.0, 0.0);
/// assert!((calm_and_flat.rate_m_per_min - 1.4037).abs() < 1e-4);
/// # Ok::<(), gridspread::wildfire::WildfireError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FuelBed {
    /// With no wind and no slope, in ft/min.
    base_rate: f64,
    /// In Btu/ft²/min.
    reaction_intensity: f64,
    residence_minutes: f64,
    wind_coefficient: f64,
    wind_exponent: f64,
    slope_coefficient: f64,
    wind_limit: bool,
}

impl FuelBed {
    /// The bed, or `None` if it has no fuel or is too moist to carry a fire.
    pub fn new(model: &FuelModel, moisture: Moisture) -> Option<Self> {
        let (dead, live) = groups(model, moisture);
        let area = dead.area() + live.area();
        let mean = |of: fn(&Particle) -> f64| (dead.by_area(of) + live.by_area(of)) / area;
        let sigma = mean(|particle| particle.sav);
        let bulk_density = model.load_lb_per_ft2.iter().sum::<f64>() / model.depth_ft;
        let packing = bulk_density / PARTICLE_DENSITY;
        let relative_packing = packing / (3.348 * sigma.powf(-0.8189));

        let dead_extinction = model.extinction_percent / 100.0;
        let live_extinction = live_extinction(&dead, &live, dead_extinction);
        let heat = dead.damped_load(dead_extinction) * model.heat_dead_btu_per_lb
            + live.damped_load(live_extinction) * model.heat_live_btu_per_lb;
        let mineral_damping = 0.174 * EFFECTIVE_MINERALS.powf(-0.19);
        let reaction_intensity =
            reaction_velocity(sigma, relative_packing) * mineral_damping * heat;

        let flux_ratio =
            ((0.792 + 0.681 * sigma.sqrt()) * (packing + 0.1)).exp() / (192.0 + 0.2595 * sigma);
        let heat_sink = bulk_density * mean(|p| p.heating() * (250.0 + 1116.0 * p.moisture));
        let base_rate = reaction_intensity * flux_ratio / heat_sink;
        (base_rate > 0.0).then(|| Self {
            base_rate,
            reaction_intensity,
            residence_minutes: 384.0 / sigma,
            wind_coefficient: 7.47
                * (-0.133 * sigma.powf(0.55)).exp()
                * relative_packing.powf(-0.715 * (-0.000359 * sigma).exp()),
            wind_exponent: 0.02526 * sigma.powf(0.54),
            slope_coefficient: 5.275 * packing.powf(-0.3),
            wind_limit: false,
        })
    }

    /// Holds the effective wind, in ft/min, to 0.9 of the reaction intensity in Btu/ft²/min.
    #[must_use]
    pub fn wind_limit(self, wind_limit: bool) -> Self {
        Self { wind_limit, ..self }
    }

    /// How long the flaming front takes to pass a point.
    pub fn residence_minutes(&self) -> f64 {
        self.residence_minutes
    }

    /// The head fire under a wind at midflame height, on a `slope` (rise over run) that faces
    /// downhill towards `aspect_degrees`.
    pub fn behaviour(&self, midflame: Wind, slope: f64, aspect_degrees: f64) -> Behaviour {
        let (across, uphill) = (midflame.from_degrees() - aspect_degrees).to_radians().sin_cos();
        let wind_factor = self.wind_factor(midflame.speed_m_per_s());
        self.describe(self.ellipse(wind_factor, (uphill, across), slope), aspect_degrees + 180.0)
    }

    pub(super) fn describe(&self, ellipse: Ellipse, uphill_degrees: f64) -> Behaviour {
        let turn = ellipse.head.1.atan2(ellipse.head.0).to_degrees();
        let intensity_kw_per_m = self.intensity_kw_per_m(ellipse.rate_m_per_min);
        Behaviour {
            rate_m_per_min: ellipse.rate_m_per_min,
            bearing_degrees: (uphill_degrees + turn).rem_euclid(360.0),
            length_to_width: ellipse.length_to_width,
            intensity_kw_per_m,
            flame_length_m: Flames::surface(intensity_kw_per_m).length_m(),
            fire_type: FireType::Surface,
        }
    }

    /// By how much of the base rate the wind alone speeds the head.
    pub(super) fn wind_factor(&self, midflame_m_per_s: f64) -> f64 {
        self.factor_at(midflame_m_per_s * 60.0 / METRES_PER_FOOT)
    }

    fn factor_at(&self, wind_ft_per_min: f64) -> f64 {
        self.wind_coefficient * wind_ft_per_min.powf(self.wind_exponent)
    }

    /// The inverse of [`Self::factor_at`].
    fn wind_at(&self, factor: f64) -> f64 {
        (factor / self.wind_coefficient).powf(self.wind_exponent.recip())
    }

    /// The wind blows `towards` a unit vector like the head's.
    pub(super) fn ellipse(&self, wind_factor: f64, towards: (f64, f64), slope: f64) -> Ellipse {
        let (rate_m_per_min, effective_mph, head) = self.head(wind_factor, towards, slope);
        Ellipse { rate_m_per_min, length_to_width: length_to_width(effective_mph), head }
    }

    /// The head's rate, its effective wind in mph and its direction.
    #[inline]
    pub(super) fn head(
        &self,
        wind_factor: f64,
        towards: (f64, f64),
        slope: f64,
    ) -> (f64, f64, (f64, f64)) {
        let (factor, head) = self.add_slope(wind_factor, towards, slope);
        let (factor, effective_wind) =
            if self.wind_limit { self.limited(factor) } else { (factor, self.wind_at(factor)) };
        (self.rate_at(factor), effective_wind / FT_PER_MIN_PER_MPH, head)
    }

    /// The rate of [`Self::head`] alone, which is quicker to find.
    pub(super) fn head_rate(&self, wind_factor: f64, towards: (f64, f64), slope: f64) -> f64 {
        let (factor, _) = self.add_slope(wind_factor, towards, slope);
        self.rate_at(if self.wind_limit { self.limited(factor).0 } else { factor })
    }

    /// Adds wind and slope as vectors: the length of the sum, and its direction.
    #[inline]
    fn add_slope(&self, wind_factor: f64, towards: (f64, f64), slope: f64) -> (f64, (f64, f64)) {
        let uphill = self.slope_coefficient * slope * slope + wind_factor * towards.0;
        let across = wind_factor * towards.1;
        let factor = (uphill * uphill + across * across).sqrt();
        (factor, if factor > 0.0 { (uphill / factor, across / factor) } else { (1.0, 0.0) })
    }

    /// A factor and its effective wind, within the wind limit. Inlined, its powers would be taken
    /// with the limit off too.
    #[inline(never)]
    fn limited(&self, factor: f64) -> (f64, f64) {
        let (wind, limit) = (self.wind_at(factor), 0.9 * self.reaction_intensity);
        if wind > limit { (self.factor_at(limit), limit) } else { (factor, wind) }
    }

    fn rate_at(&self, factor: f64) -> f64 {
        self.base_rate * (1.0 + factor) * METRES_PER_FOOT
    }

    /// The midflame wind, in m/s, that drives the head at this rate on flat ground.
    pub(super) fn wind_for_rate(&self, rate_m_per_min: f64) -> f64 {
        let factor = (rate_m_per_min / METRES_PER_FOOT / self.base_rate - 1.0).max(0.0);
        self.wind_at(factor) * METRES_PER_FOOT / 60.0
    }

    /// The intensity of a front that advances at this rate.
    pub(super) fn intensity_kw_per_m(&self, rate_m_per_min: f64) -> f64 {
        let heat_per_area = self.reaction_intensity * self.residence_minutes;
        heat_per_area * (rate_m_per_min / METRES_PER_FOOT / 60.0) * KW_PER_M_PER_BTU_PER_FT_S
    }
}

/// One class of fuel. Moisture is a fraction of dry weight.
#[derive(Clone, Copy)]
struct Particle {
    load: f64,
    sav: f64,
    moisture: f64,
}

impl Particle {
    fn area(&self) -> f64 {
        self.load * self.sav / PARTICLE_DENSITY
    }

    /// The share of the particle that is heated to ignition as the flames arrive.
    fn heating(&self) -> f64 {
        (-138.0 / self.sav).exp()
    }

    /// Albini's size class, or `None` for fuel too coarse to count.
    fn size_class(&self) -> Option<usize> {
        [1200.0, 192.0, 96.0, 48.0, 16.0].iter().position(|&least| self.sav >= least)
    }
}

/// The dead particles, or the live ones, that have a load.
struct Group(Vec<Particle>);

impl Group {
    fn new(particles: &[Particle]) -> Self {
        Self(particles.iter().copied().filter(|particle| particle.load > 0.0).collect())
    }

    fn sum(&self, of: impl Fn(&Particle) -> f64) -> f64 {
        self.0.iter().map(of).sum()
    }

    fn area(&self) -> f64 {
        self.sum(Particle::area)
    }

    fn by_area(&self, of: impl Fn(&Particle) -> f64) -> f64 {
        self.sum(|particle| particle.area() * of(particle))
    }

    /// The net load, times the moisture damping.
    fn damped_load(&self, extinction: f64) -> f64 {
        let area = self.area();
        let wetness = self.by_area(|particle| particle.moisture) / area / extinction;
        // The margin keeps rounding from leaving a tiny rate exactly at extinction.
        if self.0.is_empty() || wetness > 1.0 - 1e-9 {
            return 0.0;
        }
        let class_share = |particle: &Particle| {
            let class = particle.size_class();
            self.by_area(|other| f64::from(class.is_some() && other.size_class() == class)) / area
        };
        let net_load = (1.0 - TOTAL_MINERALS) * self.sum(|p| class_share(p) * p.load);
        net_load * (1.0 - 2.59 * wetness + 5.11 * wetness.powi(2) - 3.52 * wetness.powi(3))
    }
}

/// The dead and the live fuel, after herbs have cured.
fn groups(model: &FuelModel, moisture: Moisture) -> (Group, Group) {
    let [fine, medium, coarse, herb, woody] = std::array::from_fn(|class| Particle {
        load: model.load_lb_per_ft2[class],
        sav: model.sav_per_ft[class],
        moisture: moisture.to_percent()[class] / 100.0,
    });
    let cured_share = match herb.moisture {
        wet if !model.dynamic || wet > 1.2 => 0.0,
        dry if dry < 0.3 => 1.0,
        // Behave's rounding of the published (1.2 - moisture) / 0.9.
        between => 1.333 - 1.11 * between,
    };
    let cured = Particle { load: herb.load * cured_share, moisture: fine.moisture, ..herb };
    let green = Particle { load: herb.load - cured.load, ..herb };
    (Group::new(&[fine, medium, coarse, cured]), Group::new(&[green, woody]))
}

fn live_extinction(dead: &Group, live: &Group, dead_extinction: f64) -> f64 {
    let fine_dead = dead.sum(|p| p.load * p.heating());
    let fine_live = live.sum(|p| p.load * (-500.0 / p.sav).exp());
    if fine_dead == 0.0 || fine_live == 0.0 {
        return dead_extinction;
    }
    let fine_moisture = dead.sum(|p| p.load * p.heating() * p.moisture) / fine_dead;
    let dryness = 1.0 - fine_moisture / dead_extinction;
    (2.9 * fine_dead / fine_live * dryness - 0.226).max(dead_extinction)
}

/// In 1/min.
fn reaction_velocity(sigma: f64, relative_packing: f64) -> f64 {
    let exponent = 133.0 * sigma.powf(-0.7913);
    let fastest = sigma.powf(1.5) / (495.0 + 0.0594 * sigma.powf(1.5));
    fastest * relative_packing.powf(exponent) * (exponent * (1.0 - relative_packing)).exp()
}
