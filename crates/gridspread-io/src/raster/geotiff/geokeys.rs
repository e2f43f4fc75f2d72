//! A CRS as GeoTIFF keys. One without an EPSG code is read by way of WKT.

use geotiff_core::geokeys::{
    GEODETIC_CITATION, GEODETIC_CRS_TYPE, GEODETIC_DATUM, GT_CITATION, GT_MODEL_TYPE,
    GT_RASTER_TYPE, PROJ_CITATION, PROJ_COORD_TRANS, PROJ_LINEAR_UNITS, PROJECTED_CRS_TYPE,
    PROJECTION,
};
use geotiff_core::{GeoKeyDirectory, GeoKeyValue};
use gridspread_geo::{Crs, epsg, wkt};

use crate::raster::lengths::SURVEY_FOOT;

const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const USER_DEFINED: u16 = 32767;
const PIXEL_IS_AREA: u16 = 1;

/// ArcGIS and GDAL put this, then WKT, in a citation when the keys have no words for a CRS.
const WKT_CITATION: &str = "ESRI PE String = ";

const ELLIPSOID: u16 = 2056;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const AZIMUTH_UNITS: u16 = 2060;
const PRIME_MERIDIAN_LONGITUDE: u16 = 2061;
const TO_WGS84: u16 = 2062;
const LINEAR_UNIT_SIZE: u16 = 3077;
const AZIMUTH_ANGLE: u16 = 3094;

const DEGREES_PER_GRAD: f64 = 0.9;

/// A parameter's name in WKT, the keys that writers use for it, and its value without them.
type Parameter = (&'static str, &'static [u16], f64);

const LATITUDE: Parameter = ("latitude_of_origin", &[3081, 3085, 3089], 0.0);
const MERIDIAN: Parameter = ("central_meridian", &[3095, 3080, 3084, 3088], 0.0);
const CENTRE_LATITUDE: Parameter = ("latitude_of_center", LATITUDE.1, 0.0);
const CENTRE_LONGITUDE: Parameter = ("longitude_of_center", MERIDIAN.1, 0.0);
const PARALLEL_1: Parameter = ("standard_parallel_1", &[3078], 0.0);
const PARALLEL_2: Parameter = ("standard_parallel_2", &[3079], 0.0);
const SCALE: Parameter = ("scale_factor", &[3092, 3093], 1.0);
const AZIMUTH: Parameter = ("azimuth", &[AZIMUTH_ANGLE], 0.0);
const GRID_ANGLE: Parameter = ("rectified_grid_angle", &[3096, AZIMUTH_ANGLE], 0.0);
const EASTING: Parameter = ("false_easting", &[3082, 3086, 3090], 0.0);
const NORTHING: Parameter = ("false_northing", &[3083, 3087, 3091], 0.0);

/// The WKT name and parameters of a GeoTIFF projection method.
fn method(code: u16, has_parallel: bool) -> Option<(&'static str, &'static [Parameter])> {
    const ORIGIN: &[Parameter] = &[LATITUDE, MERIDIAN];
    const SCALED: &[Parameter] = &[LATITUDE, MERIDIAN, SCALE];
    const CENTRE: &[Parameter] = &[CENTRE_LATITUDE, CENTRE_LONGITUDE];
    const CONIC: &[Parameter] = &[CENTRE_LATITUDE, CENTRE_LONGITUDE, PARALLEL_1, PARALLEL_2];
    const OBLIQUE: &[Parameter] = &[CENTRE_LATITUDE, CENTRE_LONGITUDE, AZIMUTH, GRID_ANGLE, SCALE];
    Some(match code {
        1 => ("Transverse_Mercator", SCALED),
        3 => ("Hotine_Oblique_Mercator", OBLIQUE),
        7 if has_parallel => ("Mercator_2SP", &[PARALLEL_1, MERIDIAN]),
        7 => ("Mercator_1SP", SCALED),
        8 => ("Lambert_Conformal_Conic_2SP", &[LATITUDE, MERIDIAN, PARALLEL_1, PARALLEL_2]),
        9 => ("Lambert_Conformal_Conic_1SP", SCALED),
        10 => ("Lambert_Azimuthal_Equal_Area", CENTRE),
        11 => ("Albers_Conic_Equal_Area", CONIC),
        12 => ("Azimuthal_Equidistant", CENTRE),
        13 => ("Equidistant_Conic", CONIC),
        14 => ("Stereographic", SCALED),
        15 => ("Polar_Stereographic", SCALED),
        16 => ("Oblique_Stereographic", SCALED),
        17 => ("Equirectangular", &[LATITUDE, MERIDIAN, PARALLEL_1]),
        18 => ("Cassini_Soldner", ORIGIN),
        19 => ("Gnomonic", ORIGIN),
        20 => ("Miller_Cylindrical", &[CENTRE_LONGITUDE]),
        21 => ("Orthographic", ORIGIN),
        22 => ("Polyconic", ORIGIN),
        23 => ("Robinson", &[CENTRE_LONGITUDE]),
        24 => ("Sinusoidal", &[CENTRE_LONGITUDE]),
        28 => ("Cylindrical_Equal_Area", &[PARALLEL_1, MERIDIAN]),
        9815 => ("Hotine_Oblique_Mercator_Azimuth_Center", OBLIQUE),
        _ => return None,
    })
}

struct Keys<'a>(&'a GeoKeyDirectory);

impl Keys<'_> {
    fn code(&self, key: u16) -> Option<u16> {
        self.0.get_short(key).filter(|code| (1..USER_DEFINED).contains(code))
    }

    fn number(&self, key: u16) -> Option<f64> {
        self.0.get_double(key)?.first().copied()
    }

    fn citations(&self) -> impl Iterator<Item = &str> {
        [GT_CITATION, PROJ_CITATION, GEODETIC_CITATION]
            .into_iter()
            .filter_map(|key| self.0.get_ascii(key))
    }

    fn name(&self) -> String {
        let citation = self.citations().next().and_then(|citation| citation.split('|').next());
        citation
            .map_or("unnamed", |name| name.rsplit(" = ").next().unwrap_or(name))
            .replace('"', "")
    }

    fn is_geographic(&self) -> bool {
        let projected =
            [PROJECTED_CRS_TYPE, PROJECTION, PROJ_COORD_TRANS].map(|key| self.0.get(key));
        match self.0.get_short(GT_MODEL_TYPE) {
            None => {
                self.0.get(GEODETIC_CRS_TYPE).is_some() && projected.iter().all(Option::is_none)
            }
            model => model == Some(GEOGRAPHIC),
        }
    }

    fn metres_per_unit(&self) -> Option<f64> {
        match self.0.get_short(PROJ_LINEAR_UNITS)? {
            9001 => Some(1.0),
            // The register rounds the US survey foot.
            9003 => Some(SURVEY_FOOT),
            code => epsg::metres_per_unit(code).or_else(|| {
                self.number(LINEAR_UNIT_SIZE).filter(|size| size.is_normal() && *size > 0.0)
            }),
        }
    }

    /// The datum's name, where GDAL has put it in a citation.
    fn datum_name(&self) -> String {
        let mut parts = self.citations().flat_map(|citation| citation.split('|'));
        parts.find_map(|part| part.strip_prefix("Datum = ")).unwrap_or("unnamed").replace('"', "")
    }

    /// The lon/lat system that the coordinates are in, or are projected from.
    fn geographic_wkt(&self) -> Option<String> {
        let known = self.code(GEODETIC_CRS_TYPE).and_then(epsg::wkt);
        if let Some(wkt) = known.or_else(|| epsg::lonlat_wkt_on_datum(self.code(GEODETIC_DATUM)?)) {
            return Some(wkt);
        }
        let Some(major) = self.number(SEMI_MAJOR_AXIS) else {
            return epsg::lonlat_wkt_on_ellipsoid(self.code(ELLIPSOID)?);
        };
        let minor = self.number(SEMI_MINOR_AXIS).filter(|&minor| minor != major);
        let flattening =
            self.number(INVERSE_FLATTENING).or(minor.map(|minor| major / (major - minor)));
        let shift =
            self.0.get_double(TO_WGS84).map(|shift| format!(",TOWGS84{shift:?}").replace(' ', ""));
        Some(format!(
            "GEOGCS[\"unnamed\",DATUM[\"{}\",SPHEROID[\"unnamed\",{major},{}]{}],\
             PRIMEM[\"unnamed\",{}],UNIT[\"degree\",0.0174532925199433]]",
            self.datum_name(),
            flattening.unwrap_or(0.0),
            shift.unwrap_or_default(),
            self.number(PRIME_MERIDIAN_LONGITUDE).unwrap_or(0.0),
        ))
    }

    /// A parameter in the units of WKT, whose angles are those of its lon/lat system, `base`.
    fn parameter(&self, key: u16, base: &str) -> Option<f64> {
        let value = self.number(key)?;
        if key != AZIMUTH_ANGLE {
            return Some(value);
        }
        // Among the keys, the azimuth has a unit of its own.
        let degrees = match self.code(AZIMUTH_UNITS) {
            Some(9101) => value.to_degrees(),
            Some(9105) => value * DEGREES_PER_GRAD,
            _ => value,
        };
        Some(if base.contains("UNIT[\"grad") { degrees / DEGREES_PER_GRAD } else { degrees })
    }

    /// The projection's WKT name, and the names and values of its parameters.
    fn projection(
        &self,
        unit: f64,
        base: &str,
    ) -> Option<(&'static str, Vec<(&'static str, f64)>)> {
        if let Some(code @ (16001..=16060 | 16101..=16160)) = self.code(PROJECTION) {
            let (zone, northing) = (f64::from(code % 100), if code > 16100 { 1e7 } else { 0.0 });
            let names = [LATITUDE, MERIDIAN, SCALE, EASTING, NORTHING].map(|(name, ..)| name);
            let values = [0.0, 6.0 * zone - 183.0, 0.9996, 5e5 / unit, northing / unit];
            return Some(("Transverse_Mercator", names.into_iter().zip(values).collect()));
        }
        let (name, parameters) =
            method(self.code(PROJ_COORD_TRANS)?, self.number(PARALLEL_1.1[0]).is_some())?;
        let value = |&(name, keys, default): &Parameter| {
            (name, keys.iter().find_map(|&key| self.parameter(key, base)).unwrap_or(default))
        };
        Some((name, parameters.iter().chain(&[EASTING, NORTHING]).map(value).collect()))
    }

    fn projected_wkt(&self) -> Option<String> {
        let unit =
            self.metres_per_unit().or(self.code(PROJ_LINEAR_UNITS).is_none().then_some(1.0))?;
        let (name, base) = (self.name(), self.geographic_wkt()?);
        let (method, parameters) = self.projection(unit, &base)?;
        let parameters: String = parameters
            .iter()
            .map(|(name, value)| format!("PARAMETER[\"{name}\",{value}],"))
            .collect();
        let unit = wkt::linear_unit(unit);
        Some(format!("PROJCS[\"{name}\",{base},PROJECTION[\"{method}\"],{parameters}{unit}]"))
    }

    /// The system that the keys give by its code. A unit key overrides the code's own unit.
    fn registered(&self, code: u16) -> Option<Crs> {
        let known = Crs::from_epsg(code)?;
        match self.metres_per_unit().zip(known.metres_per_unit()) {
            Some((stated, own)) if (stated / own - 1.0).abs() > 1e-9 => known.in_unit(stated),
            _ => Some(known),
        }
    }

    fn crs(&self) -> Option<Crs> {
        let lonlat = self.is_geographic();
        let code = self.code(if lonlat { GEODETIC_CRS_TYPE } else { PROJECTED_CRS_TYPE });
        let cited = || {
            let wkt = self.citations().find_map(|text| Some(text.split_once(WKT_CITATION)?.1))?;
            wkt::damage(wkt).is_none().then(|| wkt.into())
        };
        let built = || if lonlat { self.geographic_wkt() } else { self.projected_wkt() };
        let spelt = || cited().or_else(built).map(|wkt: String| Crs::from_bare_wkt(&wkt));
        code.and_then(|code| self.registered(code)).or_else(spelt).or_else(|| {
            let unit = self.metres_per_unit().filter(|_| !lonlat);
            (lonlat || code.is_some() || unit.is_some())
                .then(|| Crs::undefined(&self.name(), code, lonlat, unit))
        })
    }
}

/// The CRS that a GeoTIFF's keys describe, unless they say nothing of one.
pub(crate) fn to_crs(keys: GeoKeyDirectory) -> Option<Crs> {
    let crs = Keys(&keys).crs()?;
    // Readers disagree on a code with a unit that is not its own, so that is written as WKT.
    let overridden = crs.epsg().is_none()
        && crs.wkt().is_some()
        && Keys(&keys).code(PROJECTED_CRS_TYPE).and_then(Crs::from_epsg).is_some();
    Some(if overridden { crs } else { crs.with_spelling(keys) })
}

/// Keys for a GeoTIFF whose transform gives the corners of its cells.
pub(crate) fn from_crs(crs: &Crs) -> GeoKeyDirectory {
    let mut keys = crs.spelling().cloned().unwrap_or_else(|| new_keys(crs));
    keys.set(GT_RASTER_TYPE, GeoKeyValue::Short(PIXEL_IS_AREA));
    keys
}

fn new_keys(crs: &Crs) -> GeoKeyDirectory {
    let mut keys = GeoKeyDirectory::new();
    let (model, key, value) = match (crs.epsg(), crs.wkt()) {
        (Some(code), _) if crs.is_lonlat() => {
            (GEOGRAPHIC, GEODETIC_CRS_TYPE, GeoKeyValue::Short(code))
        }
        (Some(code), _) => (PROJECTED, PROJECTED_CRS_TYPE, GeoKeyValue::Short(code)),
        (None, Some(wkt)) => {
            let ascii = wkt.replace(|c: char| !c.is_ascii_graphic() || c == '|', " ");
            let words: Vec<_> = ascii.split_whitespace().collect();
            (
                USER_DEFINED,
                PROJ_CITATION,
                GeoKeyValue::Ascii(WKT_CITATION.to_owned() + &words.join(" ")),
            )
        }
        (None, None) => return keys,
    };
    keys.set(GT_MODEL_TYPE, GeoKeyValue::Short(model));
    keys.set(key, value);
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_azimuth_is_in_degrees_where_other_angles_are_in_grads() {
        let mut keys = GeoKeyDirectory::new();
        keys.set(GEODETIC_CRS_TYPE, GeoKeyValue::Short(4810));
        keys.set(PROJ_COORD_TRANS, GeoKeyValue::Short(9815));
        for (key, value) in [(3089, -21.0), (3088, 49.0), (AZIMUTH_ANGLE, 18.0)] {
            keys.set(key, GeoKeyValue::Double(vec![value]));
        }
        let wkt = Keys(&keys).projected_wkt().unwrap();
        for part in ["latitude_of_center\",-21]", "azimuth\",20]", "grid_angle\",20]"] {
            assert!(wkt.contains(part), "{wkt}");
        }
    }
}
