//! A table from class to cost.

use std::collections::BTreeMap;

use crate::SolveError;

/// The widest span of classes that is looked up by position.
const DENSE_SPAN: u64 = 1 << 16;

#[derive(Debug)]
pub(super) struct Classes {
    /// Infinity is a barrier.
    table: BTreeMap<i64, f64>,
    first: i64,
    /// The classes from `first` on, with NaN for a gap.
    dense: Vec<f64>,
    /// [`Self::cost`] of each byte, which is what land cover is stored in.
    pub byte_costs: [f64; 256],
}

impl Classes {
    pub fn new(table: impl IntoIterator<Item = (i64, Option<f64>)>) -> Self {
        let cost = |value: Option<f64>| value.filter(|v| !v.is_nan()).unwrap_or(f64::INFINITY);
        let table: BTreeMap<_, _> = table.into_iter().map(|(k, value)| (k, cost(value))).collect();
        let first = table.keys().next().copied().unwrap_or(0);
        let mut dense = Vec::new();
        for (class, &value) in table.iter().take_while(|(k, _)| k.abs_diff(first) < DENSE_SPAN) {
            dense.resize(class.abs_diff(first) as usize, f64::NAN);
            dense.push(value);
        }
        let classes = Self { table, first, dense, byte_costs: [0.0; 256] };
        Self { byte_costs: std::array::from_fn(|byte| classes.cost(byte as f64)), ..classes }
    }

    /// The value of a class, with infinity for anything that cannot be crossed.
    #[inline]
    pub fn cost(&self, class: f64) -> f64 {
        Some(self.value(class)).filter(|&value| value >= 0.0).unwrap_or(f64::INFINITY)
    }

    /// The value of a class: infinity for a barrier or no-data, NaN if the table lacks it.
    #[inline]
    pub fn value(&self, class: f64) -> f64 {
        let whole = class as i64;
        if whole as f64 != class {
            return if class.is_finite() { f64::NAN } else { f64::INFINITY };
        }
        let near = usize::try_from(whole.wrapping_sub(self.first)).ok();
        let near = near.and_then(|index| self.dense.get(index));
        near.or_else(|| self.table.get(&whole)).copied().unwrap_or(f64::NAN)
    }

    pub fn least_above_zero(&self) -> f64 {
        self.table.values().copied().filter(|&value| value > 0.0).fold(f64::INFINITY, f64::min)
    }

    pub fn check_signs(&self) -> Result<(), SolveError> {
        let negative = self.table.iter().find(|(_, value)| **value < 0.0);
        negative.map_or(Ok(()), |(&class, &value)| Err(SolveError::NegativeClass { class, value }))
    }
}
