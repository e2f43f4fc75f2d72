//! What stands over the map: the title, the answer and, for a state, the clock.

use super::Subject;
use super::canvas::{Area, Canvas, Paragraphs, Type};
use crate::clock::Clock;
use crate::colours::{FAINT_INK, INK, RULE};
use crate::view_plan::ViewPlan;
use crate::{Fact, Scene, words};

const TOP: usize = 13;
const TITLE: Type = Type::new(25.0, INK);
const ANSWER: Type = Type::new(18.0, INK);
const NOTE: Type = Type::new(16.0, FAINT_INK);
/// The room between the last line and the map, which holds an animation's line of progress.
const GAP: usize = 14;

pub(super) struct Heading {
    left: usize,
    width: usize,
    fixed: Paragraphs,
    /// How many lines change with the time.
    changing: usize,
}

impl Heading {
    pub fn new(scene: &Scene, subject: Subject, left: usize, width: usize) -> Self {
        let mut fixed = Paragraphs::default();
        fixed.add(&scene.title, TITLE, width, 2);
        if subject == Subject::Arrivals {
            fixed.add(&scene.answer, ANSWER, width, 3);
        }
        scene.notes.iter().for_each(|note| fixed.add(note, NOTE, width, 3));
        let changing = if subject == Subject::State { 2 } else { 0 };
        Self { left, width, fixed, changing }
    }

    pub fn bottom(&self) -> usize {
        TOP + self.fixed.height() + self.changing * ANSWER.leading() + GAP
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        self.fixed.draw(canvas, self.left, TOP);
    }

    pub fn draw_moment<C: Clock>(
        &self,
        canvas: &mut Canvas,
        plan: &ViewPlan<C>,
        time: C,
        headline: &[Fact],
    ) {
        let mut clock = plan.clock(time);
        clock.extend(plan.scene.walker.iter().map(|it| format!(" · {}", it.deed(time.to_f64()))));
        for (line, text) in [clock, Fact::sentence(headline)].iter().enumerate() {
            let y = TOP + self.fixed.height() + line * ANSWER.leading() + ANSWER.leading() / 2;
            let text = words::printable(text);
            canvas.text(
                &text,
                (self.left as f32, y as f32),
                ANSWER.fitted(&text, self.width as f32),
            );
        }
    }

    pub fn draw_progress(&self, canvas: &mut Canvas, share: f64) {
        let line = |width| Area::new(self.left, self.bottom() - GAP + 3, width, 3);
        canvas.fill(line(self.width), RULE);
        canvas.fill(line((self.width as f64 * share) as usize), INK);
    }
}
