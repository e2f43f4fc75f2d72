//! Work done without the interpreter lock, and ways to hand back what it finds.

use std::fmt::Display;
use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use gridspread::Monitor;
use gridspread_job::{Error, Result};
use pyo3::prelude::*;
use serde::Serialize;

use crate::errors::raise;

/// Taking the lock back can wait 5 ms for another thread, so signals are not looked for oftener.
const SIGNAL_PERIOD: Duration = Duration::from_millis(50);

/// Runs `job` with the lock released. A signal handler that raises, as Ctrl-C's does, stops it.
pub fn work<T: Send>(py: Python<'_>, job: impl FnOnce(Monitor) -> Result<T> + Send) -> PyResult<T> {
    let (last_look, raised) = (Mutex::new(Instant::now()), OnceLock::new());
    let listen = |_| {
        let mut last_look = last_look.lock().unwrap_or_else(PoisonError::into_inner);
        if last_look.elapsed() >= SIGNAL_PERIOD {
            if let Some(Err(error)) = Python::try_attach(|py| py.check_signals()) {
                raised.get_or_init(|| error);
            }
            *last_look = Instant::now();
        }
        raised.get().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    };
    let result = py.detach(|| job(Monitor::new(&listen)));
    raised.into_inner().map_or_else(|| result.map_err(raise), Err)
}

pub fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::input)
}

/// A summary as the command prints it, with `--json` or without.
pub fn report(summary: &(impl Serialize + Display), json: bool) -> Result<String> {
    if json { to_json(summary) } else { Ok(crate::errors::reword(&summary.to_string())) }
}
