//! A GIF of the whole run.

use std::collections::HashMap;
use std::io;

use color_quant::NeuQuant;
use gridspread::Monitor;

use crate::clock::Clock;
use crate::colours::{self, Rgb};
use crate::figure::{Area, Canvas, Figure, Subject};
use crate::phase_counts::phase_counts;
use crate::view_plan::ViewPlan;
use crate::viewable::DynTimeline;
use crate::{Error, Scene};

/// The most pixels along a side of the map.
const SIDE: usize = 1024;
const MOST_STEPS: usize = 100;
/// In hundredths of a second, as are the other delays.
const WHOLE_RUN: usize = 600;
const LAST_FRAME: u16 = 200;
/// The index of a pixel that stays as it was in the frame before.
const UNCHANGED: u8 = 255;

/// A GIF file.
#[derive(Clone, Debug)]
pub struct Animation<C> {
    pub bytes: Vec<u8>,
    /// Where the cells are in it.
    pub map: Area,
    /// The time of each frame.
    pub times: Vec<C>,
}

/// Draws the state at up to about a hundred round times, with a clock.
pub fn animation<C: Clock>(
    timeline: &dyn DynTimeline<C>,
    scene: &Scene,
    monitor: Monitor,
) -> Result<Animation<C>, Error> {
    let plan = ViewPlan::new(timeline, scene, None);
    let stops = plan.stops(MOST_STEPS);
    let headlines = plan.headlines(&stops.times, &phase_counts(&plan, &stops, monitor)?);
    let figure = Figure::new(&plan, Subject::State, SIDE);
    let (sheet, last) = (figure.sheet(), stops.times.len() - 1);
    let share = |stop: usize| if last == 0 { 1.0 } else { stop as f64 / last as f64 };
    let draw = |canvas: &mut Canvas, stop: usize| {
        canvas.pixels_mut().copy_from_slice(sheet.pixels());
        figure.draw(canvas, Some((stops.times[stop], &headlines[stop])));
        figure.draw_progress(canvas, share(stop));
    };

    let mut canvas = sheet.clone();
    let mut seen = Vec::new();
    for stop in [0, last / 3, last * 2 / 3, last] {
        draw(&mut canvas, stop);
        seen.extend(canvas.pixels().iter().step_by(7));
    }
    let mut film = Film::new(&sheet, Palette::new(seen))?;
    let delay = (WHOLE_RUN / (last + 1)).clamp(6, 70) as u16;
    for stop in 0..=last {
        monitor.report(share(stop))?;
        draw(&mut canvas, stop);
        film.add(&canvas, if stop == last { LAST_FRAME } else { delay })?;
    }
    let bytes = film.encoder.into_inner().map_err(io::Error::other)?;
    Ok(Animation { bytes, map: figure.map_area(), times: stops.times })
}

/// The colours of phases and ground exactly, and the best fit to all the others.
struct Palette {
    colours: Vec<Rgb>,
    found: HashMap<Rgb, u8>,
}

impl Palette {
    fn new(mut seen: Vec<[u8; 4]>) -> Self {
        use colours::*;
        let mut exact =
            vec![PAPER, INK, FAINT_INK, RULE, BARRIER, WAITING, HOT, EMBER, SPENT, ROUTE];
        exact.extend([WALKER, WARNING, SAFE]);
        exact.extend(TONES);
        // The edges of letters are few pixels, but the eye goes to them.
        exact.extend((1..8).map(|step| mixed(PAPER, INK, step as f32 / 8.0)));
        seen.retain(|&[red, green, blue, _]| !exact.contains(&[red, green, blue]));
        let room = usize::from(UNCHANGED) - exact.len();
        let mut distinct = seen.clone();
        distinct.sort_unstable();
        distinct.dedup();
        if distinct.len() <= room {
            exact.extend(distinct.iter().map(|&[red, green, blue, _]| [red, green, blue]));
        } else {
            let one_in = (seen.len() / 30_000).clamp(1, 30) as i32;
            let fitted = NeuQuant::new(one_in, room, seen.as_flattened()).color_map_rgb();
            exact.extend(fitted.as_chunks::<3>().0);
        }
        Self { colours: exact, found: HashMap::new() }
    }

    fn index(&mut self, colour: Rgb) -> u8 {
        *self.found.entry(colour).or_insert_with(|| {
            let distance = |other: &Rgb| colours::distance(colour, *other);
            let nearest = self.colours.iter().enumerate().min_by_key(|(_, other)| distance(other));
            nearest.map_or(0, |(index, _)| index as u8)
        })
    }
}

/// Writes each frame as its difference from the one before.
struct Film {
    encoder: gif::Encoder<Vec<u8>>,
    palette: Palette,
    before: Vec<[u8; 4]>,
}

impl Film {
    fn new(sheet: &Canvas, palette: Palette) -> io::Result<Self> {
        let mut table = palette.colours.clone();
        table.resize(256, colours::PAPER);
        let (width, height) = (sheet.width() as u16, sheet.height() as u16);
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, table.as_flattened())
            .map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        // No pixel of a canvas is transparent, so all of the first frame differs from this.
        Ok(Self { encoder, palette, before: vec![[0; 4]; sheet.pixels().len()] })
    }

    fn add(&mut self, canvas: &Canvas, delay: u16) -> io::Result<()> {
        let indices = canvas.pixels().iter().zip(&mut self.before).map(|(&pixel, before)| {
            let [red, green, blue, _] = pixel;
            let is_same = std::mem::replace(before, pixel) == pixel;
            if is_same { UNCHANGED } else { self.palette.index([red, green, blue]) }
        });
        let frame = gif::Frame {
            width: canvas.width() as u16,
            height: canvas.height() as u16,
            delay,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: indices.collect::<Vec<u8>>().into(),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }
}
