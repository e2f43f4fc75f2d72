//! Standard output, warnings, the progress bar and the exit status.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use gridspread::Monitor;
use gridspread::stop::Stop;
use gridspread_job::options::{flag, spell};
use gridspread_job::{Error, Summary};
use indicatif::{ProgressBar, ProgressStyle};

/// Work that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);
const BAR_STEPS: f64 = 1000.0;
/// The status that shells give a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

/// Whether work is running that must clear up after itself, and whether a signal has told it to.
static MUST_CLEAR_UP: AtomicBool = AtomicBool::new(false);
static SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The result of a subcommand.
pub type Result<T> = std::result::Result<T, Failure>;

/// Why a subcommand stopped.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The job failed.
    #[error(transparent)]
    Job(#[from] Error),
    /// Standard output could not be written.
    #[error("standard output: {0}")]
    Print(#[from] io::Error),
    /// Memory ran out.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The program that was checked is at fault, as the report has said.
    #[error("the check failed")]
    Verdict,
}

/// Where a subcommand speaks. Writing to it goes to standard output.
pub struct Console {
    out: BufWriter<Stdout>,
}

impl Console {
    pub(crate) fn open() -> Self {
        // This fails only if the handler is already set, by an earlier run in the same process.
        let _ = ctrlc::set_handler(|| {
            if MUST_CLEAR_UP.load(SeqCst) {
                return SIGNALLED.store(true, SeqCst);
            }
            gridspread_job::product::discard_unfinished();
            gridspread_job::views::restore_terminal();
            std::process::exit(INTERRUPTED.into());
        });
        Self { out: BufWriter::with_capacity(1 << 16, io::stdout()) }
    }

    /// Prints a summary as text, or as one JSON object on a line.
    pub fn summary(&mut self, summary: &dyn Summary, json: bool) -> Result<()> {
        if !json {
            return Ok(self.out.write_all(spell(&summary.to_string(), flag).as_bytes())?);
        }
        summary.write_json(&mut self.out)?;
        Ok(writeln!(self.out)?)
    }

    /// Prints each on a line of its own.
    pub fn lines(&mut self, lines: impl IntoIterator<Item = impl Display>) -> Result<()> {
        Ok(lines.into_iter().try_for_each(|line| writeln!(self.out, "{line}"))?)
    }

    /// Prints each warning on standard error.
    pub fn warn(&self, warnings: impl IntoIterator<Item = impl Display>) {
        warnings.into_iter().for_each(|warning| say("warning", warning));
    }

    /// Says so if the answer that was pasted with the input is right. A wrong one is a warning.
    pub fn confirm(&self, matches: Option<bool>) {
        if matches == Some(true) {
            say("note", "the pasted answer matches");
        }
    }

    /// As [`Self::with_progress`], but from now on a signal to end cancels through the monitor, so
    /// that `work` can stop the programs that it has started.
    pub fn with_clean_exit<T>(&self, label: &'static str, work: impl FnOnce(Monitor) -> T) -> T {
        catch_signals();
        self.with_progress(label, |bar| {
            let listen = |share| match SIGNALLED.load(SeqCst) || bar.report(share).is_err() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            };
            work(Monitor::new(&listen))
        })
    }

    /// Prints a line at once, and waits for a signal to end.
    pub fn announce_and_wait(&mut self, line: impl Display) -> Result<()> {
        catch_signals();
        writeln!(self.out, "{line}")?;
        self.out.flush()?;
        say("note", "open this address in a browser; Ctrl-C ends the server");
        while !SIGNALLED.load(SeqCst) {
            std::thread::sleep(Duration::from_millis(50));
        }
        Ok(())
    }

    /// Runs `work` with a monitor that draws a bar, if it takes long and this is a terminal.
    pub fn with_progress<T>(&self, label: &'static str, work: impl FnOnce(Monitor) -> T) -> T {
        if !io::stderr().is_terminal() {
            return work(Monitor::default());
        }
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}% {elapsed}")
            .expect("the template is well formed");
        let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style).with_prefix(label);
        let started = Instant::now();
        let draw = |share: f64| {
            if started.elapsed() > PATIENCE {
                bar.set_position((share * BAR_STEPS) as u64);
            }
            ControlFlow::Continue(())
        };
        let result = work(Monitor::new(&draw));
        bar.finish_and_clear();
        result
    }

    /// Flushes, reports a failure, and gives the exit status.
    pub(crate) fn close(mut self, outcome: Result<()>) -> u8 {
        let flushed = self.flush().map_err(Failure::from);
        let Err(failure) = outcome.and(flushed) else { return 0 };
        let status = match &failure {
            // The reader has all that it wanted, as with `| head`.
            Failure::Print(cause) if cause.kind() == ErrorKind::BrokenPipe => return 0,
            Failure::Verdict => return 1,
            Failure::Job(Error::Usage(_)) => 2,
            Failure::Job(Error::Cancelled) => INTERRUPTED,
            _ => 1,
        };
        say("error", failure);
        status
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// From now on, a signal to end only sets `SIGNALLED`.
fn catch_signals() {
    MUST_CLEAR_UP.store(true, SeqCst);
    #[cfg(unix)]
    for signal in
        [signal_hook::consts::SIGHUP, signal_hook::consts::SIGQUIT, signal_hook::consts::SIGTERM]
    {
        signal_hook::flag::register(signal, Arc::clone(&SIGNALLED)).expect("these can be caught");
    }
}

fn say(level: &str, message: impl Display) {
    // Unlike `eprintln!`, this does not panic when standard error is closed.
    let _ = writeln!(io::stderr(), "{level}: {}", spell(&message.to_string(), flag));
}
