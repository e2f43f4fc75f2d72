//! The rules as a user names them.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridspread::blast::{Items, MAX_TICKS, NO_LIMIT, Order, Rules};
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::options::{Choices, ParseTime, chosen, names};

/// Whether a ray ends at a crate, or at a bomb.
const STOPS: Choices<bool> = &[("stop", true), ("pass", false)];
const ITEMS: Choices<Items> =
    &[("stop", Items::Stop), ("pass", Items::Pass), ("survive", Items::Survive)];
const ORDERS: Choices<Order> =
    &[("move-first", Order::MoveFirst), ("blast-first", Order::BlastFirst)];

/// A game, any of its parameters set alone, and the bombs' defaults.
#[derive(clap::Args, Clone, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(default)]
#[command(next_help_heading = "Rules")]
pub struct RuleOptions {
    /// The game whose rules to use; the flags below can override them [default: classic]
    #[arg(long, value_name = "GAME", value_parser = names(Rules::NAMED), ignore_case = true)]
    pub rules: Option<String>,

    /// The tick at which a bomb goes off, unless it has a fuse of its own [default: 0]
    #[arg(long, value_name = "T", value_parser = u64::parse_time, allow_negative_numbers = true)]
    pub fuse: Option<u64>,

    /// The cells that a bomb covers each way, unless it has a reach of its own [default: no limit]
    #[arg(long, value_name = "CELLS", allow_negative_numbers = true)]
    pub reach: Option<u64>,

    /// The ticks that a flame lasts
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub flame_ticks: Option<u64>,

    /// What a ray does at the crate that it burns
    #[arg(long, value_name = "RULE", value_parser = names(STOPS))]
    pub crate_rule: Option<String>,

    /// What a ray does at another bomb
    #[arg(long, value_name = "RULE", value_parser = names(STOPS))]
    pub bomb_rule: Option<String>,

    /// What a ray does at an item; one that is to survive lets it pass and does not burn
    #[arg(long, value_name = "RULE", value_parser = names(ITEMS))]
    pub item_rule: Option<String>,

    /// Whether a bomb in flames goes off at once
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(["on", "off"]).map(|word| word == "on"))]
    pub chains: Option<bool>,

    /// What comes first in a tick, for --escape
    #[arg(long, value_parser = names(ORDERS))]
    pub order: Option<String>,
}

/// [`RuleOptions`], checked.
#[derive(Clone, Copy, Debug)]
pub(super) struct Game {
    pub rules: Rules,
    pub fuse: u32,
    pub reach: u32,
}

impl RuleOptions {
    pub(super) fn resolve(&self) -> Result<Game> {
        let mut rules = chosen("rules", Rules::NAMED, &self.rules)?.unwrap_or_default();
        if let Some(count) = self.flame_ticks {
            rules.flame_ticks = ticks("flame_ticks", 1, count)?;
        }
        rules.crates_stop =
            chosen("crate_rule", STOPS, &self.crate_rule)?.unwrap_or(rules.crates_stop);
        rules.bombs_stop = chosen("bomb_rule", STOPS, &self.bomb_rule)?.unwrap_or(rules.bombs_stop);
        rules.items = chosen("item_rule", ITEMS, &self.item_rule)?.unwrap_or(rules.items);
        rules.chains = self.chains.unwrap_or(rules.chains);
        rules.order = chosen("order", ORDERS, &self.order)?.unwrap_or(rules.order);
        let fuse = ticks("fuse", 0, self.fuse.unwrap_or(0))?;
        Ok(Game { rules, fuse, reach: self.reach.map_or(NO_LIMIT, saturate) })
    }
}

pub(super) fn ticks(option: &str, least: u32, count: u64) -> Result<u32> {
    let allowed = u32::try_from(count).ok().filter(|count| (least..=MAX_TICKS).contains(count));
    allowed.ok_or_else(|| {
        Error::usage(format!("`${option}` is from {least} to {MAX_TICKS} ticks, not {count}"))
    })
}

/// No board is as wide, and no timeline as long, as the greatest `u32`.
pub(super) fn saturate(count: u64) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}
