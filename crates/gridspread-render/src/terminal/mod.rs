//! The run in a terminal, with pause, step, back and quit.

mod player;
mod screen;
mod session;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyEventKind};
use gridspread::Monitor;

use crate::clock::Clock;
use crate::phase_counts::phase_counts;
use crate::view_plan::ViewPlan;
use crate::viewable::DynTimeline;
use crate::{Error, Scene};
use player::Player;
use screen::{Colours, Screen};
use session::Session;
pub use session::restore_terminal;

const MOST_STEPS: usize = 200;
/// How long a signal or a monitor may have to wait.
const PATIENCE: Duration = Duration::from_millis(50);
/// A poll with no time at all would not look at the keyboard.
const GLANCE: Duration = Duration::from_millis(1);

/// Plays the run on standard output until the user quits. With `at`, it starts paused there.
pub fn play<C: Clock>(
    timeline: &dyn DynTimeline<C>,
    scene: &Scene,
    at: Option<C>,
    monitor: Monitor,
) -> Result<(), Error> {
    let plan = ViewPlan::new(timeline, scene, at);
    let mut stops = plan.stops(MOST_STEPS);
    let paused_at = at.map(|time| stops.include(time));
    let headlines = plan.headlines(&stops.times, &phase_counts(&plan, &stops, monitor)?);
    let mut player = Player::new(stops.times.len(), paused_at);
    let colours = Colours::from_environment();

    let session = Session::enter()?;
    let mut screen = Screen::new(&plan, crossterm::terminal::size()?, colours);
    let (mut shown, mut due) = (None, Instant::now());
    while !session.is_over() {
        monitor.report(1.0)?;
        if shown != Some(player) {
            let frame = screen.frame(stops.times[player.stop], &headlines[player.stop], &player);
            let mut out = io::stdout().lock();
            out.write_all(frame.as_bytes())?;
            out.flush()?;
            (shown, due) = (Some(player), Instant::now() + player.delay());
        }
        let wait = due.saturating_duration_since(Instant::now());
        if !event::poll(if player.is_playing { wait.clamp(GLANCE, PATIENCE) } else { PATIENCE })? {
            if player.is_playing && Instant::now() >= due {
                player.advance();
            }
            continue;
        }
        match event::read()? {
            Event::Key(key)
                if key.kind != KeyEventKind::Release && player.press(key).is_break() =>
            {
                break;
            }
            Event::Resize(width, height) => {
                (screen, shown) = (Screen::new(&plan, (width, height), colours), None);
            }
            _ => {}
        }
    }
    Ok(())
}
