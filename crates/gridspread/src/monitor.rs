//! Progress and cancellation, for solvers that never print.

use std::fmt;
use std::ops::ControlFlow;

/// A [`Monitor`] stopped the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// Hears how far a long solve has come, and may stop it.
///
/// Solvers call it every few milliseconds at most, and only on the thread that started the solve.
/// The default hears nothing and never stops.
#[derive(Clone, Copy, Default)]
pub struct Monitor<'a>(Option<&'a (dyn Fn(f64) -> ControlFlow<()> + Sync)>);

impl<'a> Monitor<'a> {
    /// `listener` gets an estimate of the share done, from 0 to 1, and breaks to cancel.
    pub fn new(listener: &'a (dyn Fn(f64) -> ControlFlow<()> + Sync)) -> Self {
        Self(Some(listener))
    }

    /// Tells the listener the share done.
    pub fn report(&self, share: f64) -> Result<(), Cancelled> {
        match self.0.map(|listener| listener(share.clamp(0.0, 1.0))) {
            Some(ControlFlow::Break(())) => Err(Cancelled),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Monitor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor").finish_non_exhaustive()
    }
}
