//! The rules as a user names them.

use gridspread::blast::{Items, MAX_TICKS, NO_LIMIT, Order, Rules};

use crate::{Error, Result};

/// The names that an option takes, each with its value.
pub type Choices<T> = &'static [(&'static str, T)];

/// Whether a ray ends at a crate, or at a bomb.
pub const STOPS: Choices<bool> = &[("stop", true), ("pass", false)];
pub const ITEMS: Choices<Items> =
    &[("stop", Items::Stop), ("pass", Items::Pass), ("survive", Items::Survive)];
pub const ORDERS: Choices<Order> =
    &[("move-first", Order::MoveFirst), ("blast-first", Order::BlastFirst)];

/// A game, any of its parameters set alone, and the bombs' defaults.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RuleOptions {
    /// One of [`Rules::NAMED`].
    pub rules: Option<String>,
    pub flame_ticks: Option<u64>,
    /// One of [`STOPS`].
    pub crate_rule: Option<String>,
    /// One of [`STOPS`].
    pub bomb_rule: Option<String>,
    /// One of [`ITEMS`].
    pub item_rule: Option<String>,
    pub chains: Option<bool>,
    /// One of [`ORDERS`].
    pub order: Option<String>,
    /// Of each bomb that has none of its own.
    pub fuse: Option<u64>,
    /// Of each bomb that has none of its own.
    pub reach: Option<u64>,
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
        let mut rules = choose("--rules", Rules::NAMED, &self.rules)?.unwrap_or_default();
        if let Some(count) = self.flame_ticks {
            rules.flame_ticks = ticks("--flame-ticks", 1, count)?;
        }
        rules.crates_stop =
            choose("--crate-rule", STOPS, &self.crate_rule)?.unwrap_or(rules.crates_stop);
        rules.bombs_stop =
            choose("--bomb-rule", STOPS, &self.bomb_rule)?.unwrap_or(rules.bombs_stop);
        rules.items = choose("--item-rule", ITEMS, &self.item_rule)?.unwrap_or(rules.items);
        rules.chains = self.chains.unwrap_or(rules.chains);
        rules.order = choose("--order", ORDERS, &self.order)?.unwrap_or(rules.order);
        let fuse = ticks("--fuse", 0, self.fuse.unwrap_or(0))?;
        Ok(Game { rules, fuse, reach: self.reach.map_or(NO_LIMIT, saturate) })
    }
}

/// The value that `name` stands for, in either case and with `_` for `-`.
pub(super) fn choose<T: Copy>(
    option: &str,
    choices: Choices<T>,
    name: &Option<String>,
) -> Result<Option<T>> {
    let Some(name) = name else { return Ok(None) };
    match choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name.replace('_', "-"))) {
        Some(&(_, value)) => Ok(Some(value)),
        None => {
            let known: Vec<_> = choices.iter().map(|&(known, _)| known).collect();
            Err(Error::usage(format!("`{option}` is one of {}, not {name:?}", known.join(", "))))
        }
    }
}

pub(super) fn ticks(option: &str, least: u32, count: u64) -> Result<u32> {
    let allowed = u32::try_from(count).ok().filter(|count| (least..=MAX_TICKS).contains(count));
    allowed.ok_or_else(|| {
        Error::usage(format!("`{option}` is from {least} to {MAX_TICKS} ticks, not {count}"))
    })
}

/// No board is as wide, and no timeline as long, as the greatest `u32`.
pub(super) fn saturate(count: u64) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}
