//! Pictures, animations, pages and terminal play of any timeline.

use std::borrow::Borrow;
use std::io::{self, IsTerminal};
use std::path::Path;

use gridspread::{Monitor, Values};
pub use gridspread_render::restore_terminal;
use gridspread_render::{self as render, RasterTimeline, Scene, Viewable};

use crate::error::{Error, Result};

/// Where a view is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// The state at the view's time, or else the arrival times.
    Png,
    /// The whole run.
    Gif,
    /// The whole run, opened at the view's time.
    Html,
    /// A page's data alone, for the whole map on at most `side` blocks each way.
    Data { side: usize },
    /// Plays until the user quits, paused at the view's time, and gives no bytes.
    Terminal,
}

impl Medium {
    pub(crate) fn of(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Self::Png,
            Some("gif") => Self::Gif,
            _ => Self::Html,
        }
    }
}

type Show<'r> = Box<dyn FnOnce(Medium, Monitor) -> Result<Vec<u8>, render::Error> + 'r>;

/// A timeline with its scene, ready to be shown.
pub struct View<'r>(Show<'r>);

impl<'r> View<'r> {
    pub(crate) fn new<T: Viewable + 'r>(
        timeline: impl Borrow<T> + 'r,
        scene: Scene<'r>,
        at: Option<T::Time>,
    ) -> Self {
        Self(Box::new(move |medium, monitor| {
            let timeline = timeline.borrow();
            Ok(match medium {
                Medium::Png => render::picture(timeline, &scene, at).bytes,
                Medium::Gif => render::animation(timeline, &scene, monitor)?.bytes,
                Medium::Html => render::page(timeline, &scene, at, monitor)?.into_bytes(),
                Medium::Data { side } => {
                    let scene = Scene { is_uncropped: true, ..scene };
                    render::page_data(timeline, &scene, at, side, monitor)?
                }
                Medium::Terminal => render::play(timeline, &scene, at, monitor).map(|()| vec![])?,
            })
        }))
    }

    /// A quantity in place of times. `kinds` name a cell without a value, and one with a value.
    pub(crate) fn of_values(
        values: Values<'static>,
        kinds: &'static [&'static str; 2],
        scene: Scene<'r>,
        at: Option<f64>,
    ) -> Self {
        Self::new::<RasterTimeline>(RasterTimeline::new(values, kinds), scene, at)
    }

    pub fn show(self, medium: Medium, monitor: Monitor) -> Result<Vec<u8>> {
        if medium == Medium::Terminal {
            check_play()?;
        }
        self.0(medium, monitor).map_err(|error| match error {
            render::Error::Cancelled(cancelled) => cancelled.into(),
            render::Error::Io(cause) => Error::os(Path::new("the view"), &cause),
        })
    }
}

/// Checks, before any work, that there is a terminal to play in.
pub fn check_play() -> Result<()> {
    if !io::stdout().is_terminal() || std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
        return Err(Error::usage("`$play` needs a terminal; write a .gif or .html file instead"));
    }
    Ok(())
}
