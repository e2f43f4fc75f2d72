//! Where the play is, and what each key does to it.

use std::ops::ControlFlow;
use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

pub(super) const HELP: &str = "q quit  space pause  ← → step  PgUp PgDn jump  Home End  + - speed";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Player {
    pub stop: usize,
    pub last: usize,
    pub is_playing: bool,
    /// Each step up doubles the speed.
    speed: i32,
}

impl Player {
    pub fn new(stops: usize, paused_at: Option<usize>) -> Self {
        let is_playing = paused_at.is_none() && stops > 1;
        Self { stop: paused_at.unwrap_or(0), last: stops - 1, is_playing, speed: 0 }
    }

    /// How long a frame stays: a run takes about ten seconds, unless it has very few frames.
    pub fn delay(&self) -> Duration {
        Duration::from_secs_f64((10.0 / (self.last + 1) as f64).min(0.7) / 2_f64.powi(self.speed))
    }

    pub fn advance(&mut self) {
        self.stop = (self.stop + 1).min(self.last);
        self.is_playing = self.stop < self.last;
    }

    /// Breaks if the key quits.
    pub fn press(&mut self, key: KeyEvent) -> ControlFlow<()> {
        let jump = (self.last / 10).max(1);
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
        match key.code {
            KeyCode::Char('q' | 'Q') | KeyCode::Esc => return ControlFlow::Break(()),
            KeyCode::Char('c' | 'd') if is_control => return ControlFlow::Break(()),
            KeyCode::Char(' ') | KeyCode::Enter => {
                if self.stop == self.last {
                    self.stop = 0;
                }
                self.is_playing = !self.is_playing;
            }
            KeyCode::Right | KeyCode::Char('l') => self.pause_at(self.stop + 1),
            KeyCode::Left | KeyCode::Char('h') => self.pause_at(self.stop.saturating_sub(1)),
            KeyCode::PageUp => self.pause_at(self.stop + jump),
            KeyCode::PageDown => self.pause_at(self.stop.saturating_sub(jump)),
            KeyCode::Home => self.pause_at(0),
            KeyCode::End => self.pause_at(self.last),
            KeyCode::Char('+' | '=') => self.speed = (self.speed + 1).min(4),
            KeyCode::Char('-') => self.speed = (self.speed - 1).max(-4),
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn pause_at(&mut self, stop: usize) {
        (self.stop, self.is_playing) = (stop.min(self.last), false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_stay_within_the_run_and_space_replays_it() {
        let mut player = Player::new(3, None);
        let keys =
            [KeyCode::Left, KeyCode::Right, KeyCode::End, KeyCode::Right, KeyCode::Char(' ')];
        let states = keys.map(|key| {
            assert!(player.press(key.into()).is_continue());
            (player.stop, player.is_playing)
        });
        assert_eq!(states, [(0, false), (1, false), (2, false), (2, false), (0, true)]);
    }
}
