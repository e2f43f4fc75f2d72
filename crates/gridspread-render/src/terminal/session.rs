//! Takes over the terminal, and gives it back however the play ends.

use std::io::{self, IsTerminal};

use crossterm::{cursor, execute, terminal};

/// Restores the terminal when it is dropped, as it also is on an error or a panic.
pub(super) struct Session(signals::Held);

impl Session {
    pub fn enter() -> io::Result<Self> {
        let session = Self(signals::Held::new()?);
        terminal::enable_raw_mode()?;
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )?;
        Ok(session)
    }

    /// Whether a signal has asked the process to end, or the terminal has hung up.
    pub fn is_over(&self) -> bool {
        self.0.any() || !io::stdout().is_terminal()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        restore_terminal();
    }
}

/// Gives the terminal back if a play holds it. For a signal handler that will end the process.
pub fn restore_terminal() {
    if terminal::is_raw_mode_enabled().unwrap_or(false) {
        // A terminal that has gone away needs no restoring.
        let _ = execute!(
            io::stdout(),
            cursor::Show,
            terminal::EnableLineWrap,
            terminal::LeaveAlternateScreen
        );
        let _ = terminal::disable_raw_mode();
    }
}

#[cfg(unix)]
mod signals {
    use std::io;
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
    use std::sync::{Arc, LazyLock, Once};

    use signal_hook::consts::{SIGHUP, SIGQUIT, SIGTERM};
    use signal_hook::{flag, low_level};

    // A handler cannot be taken out again, so between plays it acts as the default one would.
    static IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
    static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

    /// Holds back the signals that end a process until it is dropped. An interrupt is left to the
    /// caller, whose monitor reports it.
    pub struct Held;

    impl Held {
        pub fn new() -> io::Result<Self> {
            static REGISTER: Once = Once::new();
            let mut outcome = Ok(Self);
            IDLE.store(false, SeqCst);
            REGISTER.call_once(|| {
                let registered = [SIGHUP, SIGQUIT, SIGTERM].into_iter().try_for_each(|signal| {
                    flag::register_conditional_default(signal, IDLE.clone())?;
                    flag::register_usize(signal, CAUGHT.clone(), signal as usize).map(drop)
                });
                if let Err(error) = registered {
                    outcome = Err(error);
                }
            });
            outcome
        }

        pub fn any(&self) -> bool {
            CAUGHT.load(SeqCst) != 0
        }
    }

    impl Drop for Held {
        fn drop(&mut self) {
            IDLE.store(true, SeqCst);
            if self.any() {
                let _ = low_level::emulate_default_handler(CAUGHT.swap(0, SeqCst) as i32);
            }
        }
    }
}

#[cfg(not(unix))]
mod signals {
    pub struct Held;

    impl Held {
        pub fn new() -> std::io::Result<Self> {
            Ok(Self)
        }

        pub fn any(&self) -> bool {
            false
        }
    }
}
