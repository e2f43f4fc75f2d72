//! A PNG of the arrival times, or of the state at one time.

use std::io::Write;

use crate::Scene;
use crate::clock::Clock;
use crate::figure::{Area, Canvas, Figure, Subject};
use crate::view_plan::ViewPlan;
use crate::viewable::DynTimeline;

/// The most pixels along a side of the map.
const SIDE: usize = 1280;

/// A PNG file.
#[derive(Clone, Debug)]
pub struct Picture {
    pub bytes: Vec<u8>,
    /// Where the cells are in it.
    pub map: Area,
}

/// Draws the state at time `at`, or else the arrival times. If every cell is reached at the very
/// start, the arrival times would say nothing, and it draws the state then.
pub fn picture<C: Clock>(timeline: &dyn DynTimeline<C>, scene: &Scene, at: Option<C>) -> Picture {
    let plan = ViewPlan::new(timeline, scene, at);
    let at = at.or((plan.ramp.span == 0.0).then_some(plan.start));
    let figure = Figure::new(&plan, at.map_or(Subject::Arrivals, |_| Subject::State), SIDE);
    let headline = at.map(|time| plan.headlines(&[time], &[timeline.counts(time)]).remove(0));
    let (mut canvas, moment) = (figure.sheet(), at.zip(headline.as_deref()));
    figure.draw(&mut canvas, moment);
    let answer = moment.map_or(scene.answer.clone(), |(time, headline)| {
        plan.moment_lines(time, headline).join(": ")
    });
    let notes = scene.notes.iter().filter(|&note| *note != answer).cloned().collect();
    let description = [vec![answer], notes, plan.warnings()].concat().join("\n");
    let words = [("Title", scene.title.as_str()), ("Description", description.trim())];
    let bytes = encode(&canvas, words).expect("writing to memory cannot fail");
    Picture { bytes, map: figure.map_area() }
}

/// `words` go into the file as text too, for search and for readers who cannot see the picture.
fn encode(canvas: &Canvas, words: [(&str, &str); 2]) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, canvas.width() as u32, canvas.height() as u32);
    encoder.set_color(png::ColorType::Rgb);
    // On a large map, tighter compression would take longer than the solve.
    let is_large = canvas.pixels().len() > 1 << 20;
    encoder.set_compression(if is_large {
        png::Compression::Fast
    } else {
        png::Compression::Balanced
    });
    for (keyword, text) in words {
        encoder.add_itxt_chunk(keyword.into(), text.replace('\0', " "))?;
    }
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    let mut line = vec![[0; 3]; canvas.width()];
    for row in canvas.pixels().chunks_exact(canvas.width()) {
        for (out, &[red, green, blue, _]) in line.iter_mut().zip(row) {
            *out = [red, green, blue];
        }
        stream.write_all(line.as_flattened())?;
    }
    stream.finish()?;
    writer.finish()?;
    Ok(bytes)
}
