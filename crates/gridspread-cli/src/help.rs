//! The order of each model's help: its common flags first, in groups, and the rare ones last.
//!
//! The models share their structs of options, so the order of the fields cannot suit them all.

use clap::{Arg, ArgAction, Command};
use gridspread_job::options::OUTPUT;

/// A heading, and the flags that open it.
type Group = (&'static str, &'static str);

const SOURCES: &str = "from from-xy from-lonlat barriers snap";

const FIRE: &[Group] =
    &[(OUTPUT, "at steps play explain output levels until"), ("Ignitions and firebreaks", SOURCES)];
const COST: &[Group] = &[
    ("Places", "from from-xy from-lonlat to to-xy to-lonlat barriers snap"),
    ("Terrain", "reclass speed dem walk toward neighbours"),
    (OUTPUT, "output levels until at nearest paths matrix corridor pairs json live port"),
    ("Counting people", "weights zones table"),
    ("Roads, water and slopes", "roads"),
    ("Planning", "site within candidates capacity sites unserved"),
];
const WILDFIRE: &[Group] = &[
    ("Ignitions and firebreaks", SOURCES),
    ("Weather", "until moisture wind weather"),
    (OUTPUT, "output levels at area flame-length json live port"),
    ("Landscape", "fuel-models treatments"),
    ("Crown fire and spotting", "crown"),
    ("Burn probability", "runs seed scenarios ignition-weights probability sizes save-runs"),
    ("Against a real fire", "observed agreement"),
];
const BLAST: &[Group] = &[
    (OUTPUT, "map at steps play detail explain output until"),
    ("Playing", "escape best-bomb"),
    ("Rules", "rules"),
    ("More bombs and walls", SOURCES),
    ("Methods", "method watch"),
];
const CULTURE: &[Group] = &[(OUTPUT, "at case window map steps play explain output until counts")];

/// A model's groups, and what its `--until` means.
fn layout(model: &str) -> Option<(&'static [Group], &'static str)> {
    Some(match model {
        "fire" => (FIRE, "Stop at minute T"),
        "cost" => (COST, "Reach only the cells that cost T or less"),
        "wildfire" => (WILDFIRE, "The minutes for which the fire burns; a single fire needs it"),
        "blast" => (BLAST, "Stop at tick T"),
        "culture" => (CULTURE, "Stop at hour T"),
        _ => return None,
    })
}

/// Orders a model's flags. Those that no group names come next, under the headings of their
/// structs, and those that have no heading come last.
pub fn arrange(command: Command) -> Command {
    let Some((groups, until)) = layout(command.get_name()) else { return command };
    // Clap's own `--help` would come first, under a heading to itself.
    let help = Arg::new("help").short('h').long("help").action(ArgAction::Help).help("Print help");
    let mut command = command
        .disable_help_flag(true)
        .arg(help.help_heading(None))
        .mut_arg("until", |arg| arg.help(until));

    let mut rest =
        Vec::from_iter(command.get_arguments().filter(|it| !it.is_positional()).cloned());
    let mut flags = Vec::new();
    for &(heading, names) in groups {
        for name in names.split_whitespace() {
            let at = rest.iter().position(|arg| arg.get_long() == Some(name));
            flags.push(rest.remove(at.expect("a group names its own flags")).help_heading(heading));
        }
    }
    let (headed, rare): (Vec<_>, _) =
        rest.into_iter().partition(|it| it.get_help_heading().is_some());
    flags.extend(headed);
    flags.extend(rare.into_iter().map(|arg| arg.help_heading("Other options")));

    // Headings appear in the order of their first flags, and `mut_arg` moves a flag to the end.
    for (order, arg) in flags.into_iter().enumerate() {
        command = command.mut_arg(arg.get_id().clone(), |_| arg.display_order(order));
    }
    command
}
