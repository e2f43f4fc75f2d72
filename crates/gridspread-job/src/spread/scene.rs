//! What the views of a fire and of a cost surface have in common.

use gridspread::Cell;
use gridspread_render::{Fact, Places, Scene, Symbol};

use super::queries::SpreadRun;
use crate::error::Result;
use crate::levels::in_order;
use crate::options::SpreadQuery;
use crate::scenery;
use crate::setting::Setting;

/// The part of a scene that does not depend on the model.
pub(crate) fn scene<'r>(
    run: &'r impl SpreadRun,
    subject: &str,
    is_barrier: impl Fn(Cell) -> bool + Sync + 'r,
    query: &SpreadQuery,
) -> Result<Scene<'r>> {
    let setting = run.setting();
    Ok(Scene {
        unit: run.unit().unwrap_or_default().into(),
        backdrop: scenery::ground(setting, run.values(), is_barrier),
        cause_names: setting.sources.names(),
        levels: in_order(&query.levels, setting.until)?,
        has_bands: !query.levels.is_empty(),
        parent: scenery::parents(run.timeline()),
        ..scenery::base(setting, subject, &query.title)
    })
}

/// Where a fire starts, and when.
pub(crate) fn ignitions(setting: &Setting) -> Places<'_> {
    let sources = &setting.sources.places;
    Places {
        facts: Box::new(|index| vec![Fact::amount("start", sources[index].start, "minutes")]),
        ..scenery::places("ignition", Symbol::Disc, sources, setting)
    }
}
