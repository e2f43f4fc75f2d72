//! Keeps the words on a map inside it, off one another and off its markers.

use super::canvas::{Area, Canvas, Point, Type};
use crate::colours::{PAPER, mixed};

/// A rectangle, as its centre and half its size.
#[derive(Clone, Copy, Debug)]
struct Patch(Point, Point);

impl Patch {
    fn overlaps(self, Self(at, half): Self) -> bool {
        (self.0.0 - at.0).abs() < self.1.0 + half.0 && (self.0.1 - at.1).abs() < self.1.1 + half.1
    }

    /// What is whitened beneath its words, so that they read on any colour.
    fn ground(self) -> Area {
        let Self((x, y), (across, down)) = self;
        let [width, height] = [across, down].map(|half| (2.0 * half) as usize - 2);
        Area::new((x - across) as usize + 1, (y - down) as usize + 1, width, height)
    }

    fn is_within(self, area: Area) -> bool {
        let (Self((x, y), half), middle) = (self, area.centre());
        (x - middle.0).abs() + half.0 <= area.width as f32 / 2.0
            && (y - middle.1).abs() + half.1 <= area.height as f32 / 2.0
    }
}

pub(super) struct Labels<'a> {
    within: Area,
    taken: Vec<Patch>,
    /// Points that words cover only if they must, such as those of routes.
    avoided: &'a [Point],
}

impl<'a> Labels<'a> {
    pub fn new(within: Area, avoided: &'a [Point]) -> Self {
        Self { within, taken: Vec::new(), avoided }
    }

    pub fn keep_clear(&mut self, at: Point, radius: f32) {
        self.taken.push(Patch(at, (radius, radius)));
    }

    /// Centres `text` on the first of `places` where it fits, if there is one, and gives that.
    pub fn write(
        &mut self,
        canvas: &mut Canvas,
        text: &str,
        places: impl IntoIterator<Item = Point>,
        style: Type,
    ) -> Option<Point> {
        let half = half_size(text, style);
        let patch = places.into_iter().map(|at| Patch(at, half)).find(|patch| {
            patch.is_within(self.within) && !self.taken.iter().any(|it| it.overlaps(*patch))
        })?;
        canvas.recolour(patch.ground(), |colour| mixed(colour, PAPER, 0.8));
        canvas.centred_text(text, patch.0, style);
        self.taken.push(patch);
        Some(patch.0)
    }

    /// Writes `text` next to a marker of some radius.
    pub fn write_beside(
        &mut self,
        canvas: &mut Canvas,
        text: &str,
        ((x, y), radius): (Point, f32),
        style: Type,
    ) -> Option<Point> {
        let half = half_size(text, style);
        let (across, down) = (half.0 + radius + 1.0, half.1 + radius + 1.0);
        // Above and below, it slides along to stay on the map.
        let (left, right) = (self.within.x as f32, (self.within.x + self.within.width) as f32);
        let slid = x.max(left + half.0 + 1.0).min(right - half.0 - 1.0);
        let mut sides = vec![(x + across, y), (x - across, y), (slid, y - down), (slid, y + down)];
        for (across, down) in [(across, -down), (across, down), (-across, -down), (-across, down)] {
            sides.push((x + across - radius.copysign(across), y + down * 0.8));
        }
        self.write_clear(canvas, text, sides, style)
    }

    /// As [`Self::write`], but it prefers the places where it hides the least.
    pub fn write_clear(
        &mut self,
        canvas: &mut Canvas,
        text: &str,
        mut places: Vec<Point>,
        style: Type,
    ) -> Option<Point> {
        let half = half_size(text, style);
        let hides = |at, point| Patch(at, half).overlaps(Patch(point, (0.0, 0.0)));
        places.sort_by_cached_key(|&at| self.avoided.iter().filter(|&&it| hides(at, it)).count());
        self.write(canvas, text, places, style)
    }
}

fn half_size(text: &str, style: Type) -> Point {
    (style.width(text) / 2.0 + 4.0, style.size / 2.0 + 2.5)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::colours::INK;

    #[test]
    fn no_word_covers_another_or_a_marker_or_leaves_the_map() {
        let (area, style) = (Area::new(20, 20, 300, 200), Type::new(17.0, INK));
        let (mut random, mut labels) = (fastrand::Rng::with_seed(1), Labels::new(area, &[]));
        let mut inked = vec![false; 340 * 240];
        let corners = [(20.0, 20.0), (320.0, 20.0), (20.0, 220.0), (320.0, 220.0)];
        let scattered = (0..30).map(|_| (20.0 + 300.0 * random.f32(), 20.0 + 200.0 * random.f32()));
        let markers: Vec<Point> = corners.into_iter().chain(scattered).collect();
        for &(x, y) in &markers {
            labels.keep_clear((x, y), 5.0);
            inked[y as usize * 340 + x as usize] = true;
        }
        let mut written = 0;
        for &at in &markers {
            let mut canvas = Canvas::new(340, 240);
            written +=
                labels.write_beside(&mut canvas, "Quay Åsgj", (at, 5.0), style).iter().count();
            for (index, _) in canvas.pixels().iter().enumerate().filter(|(_, it)| it[..3] != PAPER)
            {
                assert!((20..320).contains(&(index % 340)) && (20..220).contains(&(index / 340)));
                assert!(!std::mem::replace(&mut inked[index], true));
            }
        }
        assert!((8..markers.len()).contains(&written), "{written}");
    }
}
