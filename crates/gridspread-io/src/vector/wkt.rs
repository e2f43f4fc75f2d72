//! Geometry as well-known text, in any case, with or without Z and M.

use gridspread_geo::{Point, Shape};

use super::geometry::{MAX_DEPTH, tidy, unsupported};
use crate::quoted;

type Result<T> = std::result::Result<T, String>;

/// Splits off the `SRID=4326;` that PostGIS puts first.
pub(super) fn split_srid(text: &str) -> (Option<&str>, &str) {
    let is_marked = text.get(..5).is_some_and(|mark| mark.eq_ignore_ascii_case("srid="));
    match text.split_once(';').filter(|_| is_marked) {
        Some((srid, rest)) => (Some(srid[5..].trim()), rest),
        None => (None, text),
    }
}

pub(super) fn read(text: &str) -> Result<Shape> {
    let (mut parser, mut shape) = (Parser { rest: text, extra: None }, Shape::default());
    parser.geometry(&mut shape, 0)?;
    if parser.rest.trim().is_empty() { tidy(shape) } else { Err(parser.expected("its end")) }
}

struct Parser<'a> {
    rest: &'a str,
    /// How many numbers follow the x and y of each point so far in this geometry.
    extra: Option<usize>,
}

impl Parser<'_> {
    fn geometry(&mut self, shape: &mut Shape, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(format!("the WKT nests more than {MAX_DEPTH} deep"));
        }
        let not_wkt = self.expected("a geometry such as POINT (3 4)");
        let word = self.word().to_ascii_uppercase();
        let _ = self.skip("ZM") || self.skip("Z") || self.skip("M");
        self.extra = None;
        match word.trim_end_matches(['Z', 'M']) {
            "POINT" | "MULTIPOINT" => shape.points.extend(self.list(Self::member)?.concat()),
            "LINESTRING" | "LINEARRING" => shape.lines.push(self.line()?),
            "MULTILINESTRING" => shape.lines.extend(self.list(Self::line)?),
            "POLYGON" => shape.polygons.push(self.paths()?),
            "MULTIPOLYGON" => shape.polygons.extend(self.list(Self::paths)?),
            "GEOMETRYCOLLECTION" => drop(self.list(|parser| parser.geometry(shape, depth + 1))?),
            kind if !kind.is_empty() && self.skip("(") => return Err(unsupported(quoted(kind))),
            _ => return Err(not_wkt),
        }
        Ok(())
    }

    /// `EMPTY`, or items between brackets.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.skip("EMPTY") {
            return Ok(Vec::new());
        }
        if !self.skip("(") {
            return Err(self.expected("`(`"));
        }
        let mut items = vec![item(self)?];
        while self.skip(",") {
            items.push(item(self)?);
        }
        if self.skip(")") { Ok(items) } else { Err(self.expected("`,` or `)`")) }
    }

    fn paths(&mut self) -> Result<Vec<Vec<Point>>> {
        self.list(Self::path)
    }

    fn path(&mut self) -> Result<Vec<Point>> {
        self.list(Self::point)
    }

    fn line(&mut self) -> Result<Vec<Point>> {
        match (self.path()?, self.extra) {
            (path, Some(2)) if path.len() == 1 => {
                Err("the WKT's line has one point; is a comma missing?".into())
            }
            (path, _) => Ok(path),
        }
    }

    /// A point of a multipoint, with brackets of its own or without.
    fn member(&mut self) -> Result<Vec<Point>> {
        let is_listed = self.rest.trim_start().starts_with(['(', 'E', 'e']);
        if is_listed { self.path() } else { self.point().map(|point| vec![point]) }
    }

    fn point(&mut self) -> Result<Point> {
        let Some((x, y)) = self.number().and_then(|x| Some((x, self.number()?))) else {
            return Err(self.expected("an x and a y, with decimal points"));
        };
        let extra = std::iter::from_fn(|| self.number()).take(2).count();
        // Two points without their comma would pass for one with a Z and an M.
        if *self.extra.get_or_insert(extra) != extra {
            return Err(
                "the WKT's points differ in their number of coordinates; is a comma missing?"
                    .into(),
            );
        }
        Ok((x, y))
    }

    fn number(&mut self) -> Option<f64> {
        let rest = self.rest.trim_start();
        let end = rest.find(|c: char| c.is_whitespace() || ",)".contains(c)).unwrap_or(rest.len());
        let number = rest[..end].parse().ok()?;
        self.rest = &rest[end..];
        Some(number)
    }

    fn word(&mut self) -> &str {
        let rest = self.rest.trim_start();
        self.rest = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        &rest[..rest.len() - self.rest.len()]
    }

    /// Passes over `token`, if it is next.
    fn skip(&mut self, token: &str) -> bool {
        let next = self.rest.trim_start().split_at_checked(token.len());
        let found = next.filter(|(next, _)| next.eq_ignore_ascii_case(token));
        found.map(|(_, rest)| self.rest = rest).is_some()
    }

    fn expected(&self, what: &str) -> String {
        match self.rest.trim_start() {
            "" => format!("the WKT is cut short where it needs {what}"),
            rest => format!("the WKT has {} where it needs {what}", quoted(rest)),
        }
    }
}
