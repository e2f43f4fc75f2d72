use std::ops::ControlFlow;

use gridspread::{Grid, Monitor, Timeline};
use gridspread_render::{Animation, Error, animation};

use crate::support::{Image, Scatter};

/// The frames as a viewer shows them, each laid over the one before.
fn frames(animation: &Animation<f64>) -> Vec<Image> {
    let mut decoder = gif::DecodeOptions::new().read_info(&animation.bytes[..]).unwrap();
    let palette = decoder.global_palette().unwrap().as_chunks::<3>().0.to_vec();
    let pixels = Grid::filled(decoder.height().into(), decoder.width().into(), [1, 2, 3]);
    let (mut image, mut frames) = (Image { pixels, map: animation.map }, Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        for (pixel, &index) in image.pixels.as_mut_slice().iter_mut().zip(frame.buffer.iter()) {
            if Some(index) != frame.transparent {
                *pixel = palette[usize::from(index)];
            }
        }
        frames.push(image.clone());
    }
    frames
}

#[test]
fn every_frame_shows_the_state_at_its_time() {
    let run = Scatter::random(6, 7, 1);
    let animation = animation(&run, &run.scene(), Monitor::default()).unwrap();
    assert_eq!(animation.times, (0..=run.end() as u32).map(f64::from).collect::<Vec<_>>());
    let frames = frames(&animation);
    assert_eq!(frames.len(), animation.times.len());
    for (frame, &time) in frames.iter().zip(&animation.times) {
        for cell in run.cells() {
            assert_eq!(frame.cell((6, 7), cell), run.colour(cell, time), "{cell:?} at {time}");
        }
    }
}

#[test]
fn a_long_run_has_few_frames_and_ends_at_its_end() {
    let run = Scatter::of(1, 2, |_, col| Some(col as f64 * 1.2345e9));
    let times = animation(&run, &run.scene(), Monitor::default()).unwrap().times;
    assert_eq!((times.len(), times[1], times[62]), (63, 2e7, 1.2345e9));
}

#[test]
fn a_monitor_can_stop_it() {
    let run = Scatter::random(3, 3, 1);
    let stopped = animation(&run, &run.scene(), Monitor::new(&|_| ControlFlow::Break(())));
    assert!(matches!(stopped, Err(Error::Cancelled(_))));
}
