//! Advice on a point that misses its raster.

use crate::words::rounded;
use crate::{Crs, Frame, Map, Point};

impl Map {
    /// The likeliest slip behind a point that is off the raster, or else where the raster is.
    /// It is the end of a sentence that begins "the point is off the raster".
    pub fn why_off(&self, (x, y): Point, frame: &Frame) -> String {
        let fits = |point, frame: &Frame| {
            self.locate(point, frame).and_then(|spot| self.cell(spot)).is_some()
        };
        let in_degrees = match frame {
            Frame::Cells => false,
            Frame::Map => self.crs().is_some_and(Crs::is_lonlat),
            Frame::Crs(crs) => crs.is_lonlat(),
            _ => self.crs().is_some(),
        };
        let pair = if in_degrees { "lon and lat" } else { "x and y" };
        let (rows, cols) = self.shape;
        match frame {
            Frame::Cells if self.georef.is_some() && fits((y, x), &Frame::Map) => {
                "; it would fit as map coordinates, which are not rows and columns".into()
            }
            Frame::Cells => {
                format!(", which has rows 0 to {} and columns 0 to {}", rows - 1, cols - 1)
            }
            _ if fits((y, x), frame) => format!("; it would fit with {pair} swapped"),
            Frame::Map if fits((x, y), &Frame::LonLat) => "; it would fit as lon and lat".into(),
            _ if self.georef.is_none() => {
                format!(
                    ", which has no map coordinates: x runs from 0 to {cols} and y from 0 to {rows}"
                )
            }
            _ => {
                let middle = self.xy(self.middle());
                let (x, y) = self.centre_lonlat().filter(|_| in_degrees).unwrap_or(middle);
                format!(", whose centre has {pair} {}, {}", rounded(x), rounded(y))
            }
        }
    }
}
