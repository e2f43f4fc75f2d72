//! Shapes and text on an opaque bitmap.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, PxScale, ScaleFont};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use crate::colours::{self, Rgb};
use crate::{Symbol, words};

/// (x, y) in pixels from the top left corner.
pub(crate) type Point = (f32, f32);

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the embedded font is valid")
});

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Area {
    pub fn new(x: usize, y: usize, width: usize, height: usize) -> Self {
        Self { x, y, width, height }
    }

    pub(crate) fn centre(&self) -> Point {
        (self.x as f32 + self.width as f32 / 2.0, self.y as f32 + self.height as f32 / 2.0)
    }
}

/// How a line of text is set.
#[derive(Clone, Copy)]
pub(crate) struct Type {
    /// The height of a line, in pixels.
    pub size: f32,
    pub colour: Rgb,
}

impl Type {
    pub const fn new(size: f32, colour: Rgb) -> Self {
        Self { size, colour }
    }

    /// The distance from one line to the next.
    pub fn leading(&self) -> usize {
        (self.size * 1.4) as usize
    }

    pub fn width(&self, text: &str) -> f32 {
        let font = FONT.as_scaled(PxScale::from(self.size));
        text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum()
    }

    /// The same type, made smaller if `text` is wider than `room`.
    pub fn fitted(self, text: &str, room: f32) -> Self {
        Self { size: self.size * (room / self.width(text)).min(1.0), ..self }
    }

    /// `text`, cut short with an ellipsis if it is wider than `room`.
    pub fn shortened(&self, text: &str, room: f32) -> String {
        let mut text: String = words::printable(text).chars().take(400).collect();
        if self.width(&text) > room {
            while self.width(&text) + self.width("…") > room && text.pop().is_some() {}
            text.push('…');
        }
        text
    }

    /// `text` in at most so many lines that fit `room`. What is left over is cut short.
    fn wrapped(&self, text: &str, room: f32, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace().take(100 * most) {
            let is_last = lines.len() == most;
            match lines.last_mut() {
                Some(line) if is_last || self.width(&format!("{line} {word}")) <= room => {
                    line.extend([" ", word]);
                }
                _ => lines.push(word.into()),
            }
        }
        lines.iter().map(|line| self.shortened(line, room)).collect()
    }
}

/// Lines of text, one under another.
#[derive(Default)]
pub(crate) struct Paragraphs(Vec<(String, Type)>);

impl Paragraphs {
    pub fn add(&mut self, text: &str, style: Type, room: usize, most_lines: usize) {
        let lines = style.wrapped(text, room as f32, most_lines);
        self.0.extend(lines.into_iter().map(|line| (line, style)));
    }

    pub fn height(&self) -> usize {
        self.0.iter().map(|(_, style)| style.leading()).sum()
    }

    pub fn draw(&self, canvas: &mut Canvas, left: usize, mut top: usize) {
        for (line, style) in &self.0 {
            canvas.text(line, (left as f32, (top + style.leading() / 2) as f32), *style);
            top += style.leading();
        }
    }
}

/// Shapes that were drawn once, to be laid on frame after frame: the index of each pixel that
/// they touch, and its colour, premultiplied.
pub(crate) struct Stamp(Vec<(usize, [u8; 4])>);

#[derive(Clone)]
pub(crate) struct Canvas(Pixmap);

impl Canvas {
    /// A white sheet.
    pub fn new(width: usize, height: usize) -> Self {
        let size = tiny_skia::IntSize::from_wh(width as u32, height as u32);
        let pixmap = size.and_then(|size| Pixmap::from_vec(vec![255; width * height * 4], size));
        Self(pixmap.expect("a figure has a modest size, and some pixels"))
    }

    pub fn width(&self) -> usize {
        self.0.width() as usize
    }

    pub fn height(&self) -> usize {
        self.0.height() as usize
    }

    /// Red, green, blue and 255, in reading order.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.0.data().as_chunks().0
    }

    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        self.0.data_mut().as_chunks_mut().0
    }

    /// The lines and symbols that `draw` would put on this canvas.
    pub fn record(&self, draw: impl FnOnce(&mut Self)) -> Stamp {
        let mut clear = self.clone();
        clear.pixels_mut().fill([0; 4]);
        draw(&mut clear);
        Stamp(clear.pixels().iter().copied().enumerate().filter(|(_, it)| it[3] > 0).collect())
    }

    pub fn stamp(&mut self, stamp: &Stamp) {
        let pixels = self.pixels_mut();
        for &(index, over) in &stamp.0 {
            let left = u16::from(255 - over[3]);
            for (under, over) in pixels[index].iter_mut().zip(over) {
                *under = over.saturating_add(((u16::from(*under) * left + 127) / 255) as u8);
            }
        }
    }

    /// Replaces the colour of each pixel of `area` that is on the canvas.
    pub fn recolour(&mut self, area: Area, change: impl Fn(Rgb) -> Rgb) {
        let width = self.width();
        for row in self.pixels_mut().chunks_exact_mut(width).skip(area.y).take(area.height) {
            for [red, green, blue, _] in row.iter_mut().skip(area.x).take(area.width) {
                [*red, *green, *blue] = change([*red, *green, *blue]);
            }
        }
    }

    pub fn fill(&mut self, area: Area, colour: Rgb) {
        self.recolour(area, |_| colour);
    }

    /// A line one pixel wide, just outside `area`.
    pub fn frame(&mut self, Area { x, y, width, height }: Area, colour: Rgb) {
        for y in [y - 1, y + height] {
            self.fill(Area::new(x - 1, y, width + 2, 1), colour);
        }
        for x in [x - 1, x + width] {
            self.fill(Area::new(x, y, 1, height), colour);
        }
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, width: f32, colour: Rgb) {
        let mut path = PathBuilder::new();
        for (x, y) in points {
            if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
        }
        self.stroke(path.finish(), width, colour);
    }

    pub fn symbol(&mut self, symbol: Symbol, centre: Point, radius: f32, colour: Rgb) {
        if let Some(path) = outline(symbol, centre, radius) {
            self.0.fill_path(&path, &paint(colour), FillRule::Winding, Transform::identity(), None);
        }
    }

    pub fn ring(&mut self, symbol: Symbol, centre: Point, radius: f32, width: f32, colour: Rgb) {
        self.stroke(outline(symbol, centre, radius), width, colour);
    }

    fn stroke(&mut self, path: Option<Path>, width: f32, colour: Rgb) {
        let stroke = Stroke {
            width,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        if let Some(path) = path {
            self.0.stroke_path(&path, &paint(colour), &stroke, Transform::identity(), None);
        }
    }

    /// Writes `text` from `x` rightward, with the middle of its digits at `y`.
    pub fn text(&mut self, text: &str, (mut x, y): Point, style: Type) {
        let font = FONT.as_scaled(PxScale::from(style.size));
        let baseline = (y + style.size * 0.31).round();
        for letter in text.chars() {
            let mut glyph = font.scaled_glyph(letter);
            glyph.position = ab_glyph::point(x, baseline);
            x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, share| {
                let at = (corner.x as isize + x as isize, corner.y as isize + y as isize);
                self.blend(at, style.colour, share.min(1.0));
            });
        }
    }

    pub fn centred_text(&mut self, text: &str, (x, y): Point, style: Type) {
        self.text(text, (x - style.width(text) / 2.0, y), style);
    }

    fn blend(&mut self, (x, y): (isize, isize), colour: Rgb, share: f32) {
        let (width, height) = (self.width() as isize, self.height() as isize);
        if share > 0.0 && (0..width).contains(&x) && (0..height).contains(&y) {
            let [red, green, blue, _] = &mut self.pixels_mut()[(y * width + x) as usize];
            [*red, *green, *blue] = colours::mixed([*red, *green, *blue], colour, share);
        }
    }
}

fn paint([red, green, blue]: Rgb) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

fn outline(symbol: Symbol, (x, y): Point, radius: f32) -> Option<Path> {
    let (near, far) = (radius * 0.95, radius * 1.2);
    let corners: &[Point] = match symbol {
        Symbol::Disc => return PathBuilder::from_circle(x, y, radius),
        Symbol::Square => &[(-near, -near), (near, -near), (near, near), (-near, near)],
        Symbol::Diamond => &[(0.0, -far), (far, 0.0), (0.0, far), (-far, 0.0)],
        Symbol::Triangle => &[(0.0, -far), (far, far * 0.7), (-far, far * 0.7)],
    };
    let mut path = PathBuilder::new();
    path.move_to(x + corners[0].0, y + corners[0].1);
    for (across, down) in &corners[1..] {
        path.line_to(x + across, y + down);
    }
    path.close();
    path.finish()
}
