//! What stands over the map: the title, the answer and, for a state, the clock.

use super::Subject;
use super::canvas::{Area, Canvas, Paragraphs, Type};
use crate::Scene;
use crate::colours::{FAINT_INK, INK, RULE};

const TOP: usize = 13;
const TITLE: Type = Type::new(25.0, INK);
const ANSWER: Type = Type::new(18.0, INK);
const NOTE: Type = Type::new(16.0, FAINT_INK);
/// The room between the last line and the map, which holds an animation's line of progress.
const GAP: usize = 14;

pub(super) struct Heading {
    left: usize,
    width: usize,
    title: Paragraphs,
    /// The room under the title for what changes with the time.
    changing: usize,
    remarks: Paragraphs,
}

impl Heading {
    pub fn new(scene: &Scene, subject: Subject, left: usize, width: usize) -> Self {
        let (mut title, mut remarks) = (Paragraphs::default(), Paragraphs::default());
        title.add(&scene.title, TITLE, width, 2);
        let (changing, answer) = match subject {
            Subject::Arrivals => (0, scene.answer.as_str()),
            Subject::State => (2 * ANSWER.leading(), ""),
        };
        remarks.add(answer, ANSWER, width, 3);
        for note in scene.notes.iter().filter(|&note| note != answer) {
            remarks.add(note, NOTE, width, 3);
        }
        Self { left, width, title, changing, remarks }
    }

    pub fn bottom(&self) -> usize {
        TOP + self.title.height() + self.changing + self.remarks.height() + GAP
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        self.title.draw(canvas, self.left, TOP);
        self.remarks.draw(canvas, self.left, TOP + self.title.height() + self.changing);
    }

    pub fn draw_moment(&self, canvas: &mut Canvas, lines: &[String; 2]) {
        for (line, text) in lines.iter().enumerate() {
            let y = TOP + self.title.height() + line * ANSWER.leading() + ANSWER.leading() / 2;
            canvas.text(text, (self.left as f32, y as f32), ANSWER.fitted(text, self.width as f32));
        }
    }

    pub fn draw_progress(&self, canvas: &mut Canvas, share: f64) {
        let line = |width| Area::new(self.left, self.bottom() - GAP + 3, width, 3);
        canvas.fill(line(self.width), RULE);
        canvas.fill(line((self.width as f64 * share) as usize), INK);
    }
}
