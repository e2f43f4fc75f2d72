//! Coordinate reference systems, and conversion between them.

mod best_shift;
mod datum;
mod definition;
pub mod epsg;
mod outline;
mod register;
mod slit;
pub mod wkt;

use std::any::Any;
use std::fmt;
use std::sync::{Arc, LazyLock};

use geographiclib_rs::{Geodesic, InverseGeodesic};
use proj4rs::Proj;

use self::definition::Definition;
use crate::Point;
use crate::words::quoted;

pub(crate) const WEB_MERCATOR_RADIUS: f64 = 6_378_137.0;
const WGS84_AXES: (f64, f64) = (6_378_137.0, 6_356_752.314_245_179);

/// What a raster's coordinates mean. One that cannot be converted still passes to the outputs.
#[derive(Clone)]
pub struct Crs(Arc<Definition>);

static LONLAT: LazyLock<Crs> =
    LazyLock::new(|| Crs::from_epsg(4326).expect("WGS 84 is in the registry"));

impl Crs {
    fn new(definition: Definition) -> Self {
        Self(Arc::new(definition))
    }

    /// Longitude and latitude on WGS 84.
    pub fn lonlat() -> Self {
        LONLAT.clone()
    }

    /// Reads `EPSG:5070`, the same as a URN or a bare code, or WKT.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.contains('[') {
            let crs = Self::from_bare_wkt(text);
            return crs
                .problem()
                .map_or(Ok(crs.clone()), |why| Err(format!("this CRS cannot be used: {why}")));
        }
        let name = text.to_ascii_uppercase();
        let code = name.rsplit([':', '/']).next().unwrap_or_default().trim();
        let is_epsg = name.contains("EPSG") || code == name;
        match code.parse::<u32>() {
            _ if code == "CRS84" => Ok(Self::lonlat()),
            Ok(code) if is_epsg => (u16::try_from(code).ok().and_then(Self::from_epsg))
                .ok_or_else(|| format!("EPSG:{code} is not a CRS that gridspread knows")),
            _ => Err(format!(
                "{} is not a CRS: give an EPSG code, such as EPSG:32633, or WKT",
                quoted(text)
            )),
        }
    }

    /// The registered system with this code.
    pub fn from_epsg(code: u16) -> Option<Self> {
        Definition::from_epsg(code).map(Self::new)
    }

    /// Reads the WKT in a text, after any title lines. `None` if there is none.
    ///
    /// WKT that is not understood gives a CRS with a [`problem`](Self::problem), because the user
    /// may be about to override it.
    pub fn from_wkt(text: &str) -> Option<Self> {
        let (opening, _) = text.split_once('[')?;
        let title = opening.trim_end().rfind('\n').unwrap_or(0);
        Some(Self::from_bare_wkt(text[title..].trim()))
    }

    /// As [`from_wkt`](Self::from_wkt), for text that should be WKT and nothing else.
    pub fn from_bare_wkt(wkt: &str) -> Self {
        Self::new(Definition::from_wkt(wkt))
    }

    /// A system that has a name, and a [`problem`](Self::problem) in place of a definition.
    pub fn unusable(name: &str, problem: &str) -> Self {
        Self::new(Definition::unusable(name, problem))
    }

    /// A system whose definition is not known, with what a file does say of it.
    pub fn undefined(
        name: &str,
        epsg: Option<u16>,
        lonlat: bool,
        metres_per_unit: Option<f64>,
    ) -> Self {
        let unknown = Definition::unusable(name, "its definition is not known");
        Self::new(Definition { epsg, lonlat, metres_per_unit, ..unknown })
    }

    /// A registered system with its coordinates in another unit, of so many metres.
    pub fn in_unit(&self, metres: f64) -> Option<Self> {
        self.0.in_unit(metres).map(Self::new)
    }

    /// Keeps a file's own spelling of it, so that a writer of that format can pass it on intact.
    pub fn with_spelling(mut self, spelling: impl Any + Send + Sync) -> Self {
        Arc::make_mut(&mut self.0).spelling = Some(Arc::new(spelling));
        self
    }

    /// What [`with_spelling`](Self::with_spelling) kept, if it is of this type.
    pub fn spelling<T: Any>(&self) -> Option<&T> {
        self.0.spelling.as_ref()?.downcast_ref()
    }

    /// Its EPSG code.
    pub fn epsg(&self) -> Option<u16> {
        self.0.epsg
    }

    /// Its well-known text, if that is known.
    pub fn wkt(&self) -> Option<&str> {
        Some(self.0.wkt.as_str()).filter(|wkt| !wkt.is_empty())
    }

    /// Whether its coordinates are degrees of longitude and latitude.
    pub fn is_lonlat(&self) -> bool {
        self.0.lonlat
    }

    /// The length of a projected system's unit.
    pub fn metres_per_unit(&self) -> Option<f64> {
        self.0.metres_per_unit
    }

    /// The length of the unit of its heights, if it has a vertical part.
    pub fn metres_per_height(&self) -> Option<f64> {
        self.0.metres_per_height
    }

    /// Why its coordinates cannot be converted, if they cannot.
    pub fn problem(&self) -> Option<&str> {
        self.0.proj.as_ref().err().map(String::as_str)
    }

    /// Whether the two put places within two metres of each other, however they are spelt.
    pub fn same_as(&self, other: &Self) -> bool {
        self.0.same_as(&other.0)
    }

    /// A point of this system in another, unless it lies outside either.
    pub fn convert(&self, point: Point, to: &Self) -> Option<Point> {
        self.0.convert(point, &to.0)
    }

    /// A point's longitude, from -180 to 180, and latitude.
    pub fn to_lonlat(&self, point: Point) -> Option<Point> {
        let (lon, lat) = self.convert(point, &LONLAT)?;
        Some((
            if lon.abs() > 180.0 + 1e-9 { lon - 360.0 * (lon / 360.0).round() } else { lon },
            lat,
        ))
    }

    /// The point at a longitude and latitude.
    pub fn from_lonlat(&self, lonlat: Point) -> Option<Point> {
        LONLAT.convert(lonlat, self)
    }

    /// Whether a point is on the map of the world, and not in the blank around it.
    pub(crate) fn is_on_globe(&self, point: Point) -> bool {
        // Some projections give a point beyond their edge a place on the other side of the world.
        const SLACK_METRES: f64 = 1e4;
        let Some(lonlat) = self.to_lonlat(point) else { return false };
        let slack = SLACK_METRES / self.metres_per_unit().unwrap_or(1.0);
        let is_near = |(x, y): Point| (x - point.0).hypot(y - point.1) < slack;
        self.is_cylindrical() || self.from_lonlat(lonlat).is_some_and(is_near)
    }

    /// Whether meridians are upright lines, so that the map may run on past its edge.
    fn is_cylindrical(&self) -> bool {
        let names = ["merc", "webmerc", "eqc", "cea", "mill"];
        self.is_lonlat() || self.0.proj.as_ref().is_ok_and(|proj| names.contains(&proj.projname()))
    }

    /// The length in metres of the shortest way between two lon/lat points, on WGS 84.
    pub fn geodesic(from: Point, to: Point) -> f64 {
        Geodesic::wgs84().inverse(from.1, from.0, to.1, to.0)
    }

    /// The longitude in one unit of x, for the systems whose cells are measured row by row.
    pub fn degrees_per_x(&self) -> Option<f64> {
        let is_web_mercator = |proj: &Proj| {
            let on_sphere = proj.ellipse_parameters() == (WEB_MERCATOR_RADIUS, WEB_MERCATOR_RADIUS);
            let is_plain = [proj.scaling_factor(), proj.to_meter()] == [1.0; 2]
                && proj.false_northing() == 0.0;
            is_plain && (proj.projname() == "webmerc" || proj.projname() == "merc" && on_sphere)
        };
        let web_mercator = self.0.proj.as_ref().is_ok_and(is_web_mercator);
        self.is_lonlat()
            .then_some(1.0)
            .or(web_mercator.then(|| WEB_MERCATOR_RADIUS.recip().to_degrees()))
    }

    /// The Earth's two radii. Web Mercator draws a sphere, but its latitudes are those of WGS 84.
    pub(crate) fn axes(&self) -> (f64, f64) {
        self.0
            .proj
            .as_ref()
            .ok()
            .filter(|_| self.is_lonlat())
            .map_or(WGS84_AXES, Proj::ellipse_parameters)
    }
}

impl fmt::Display for Crs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.epsg() {
            Some(code) => write!(formatter, "EPSG:{code}"),
            None if ["", "unnamed", "unknown"].contains(&self.0.name.as_str()) => formatter
                .write_str(if self.is_lonlat() { "lon/lat" } else { "a custom projection" }),
            None => formatter.write_str(&self.0.name.replace(char::is_control, " ")),
        }
    }
}

impl fmt::Debug for Crs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Crs({self})")
    }
}
