//! Numbers in summaries and messages.

use std::fmt;

pub use gridspread_geo::words::rounded;

/// `1 cell`, `2 cells`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A [`rounded`] number, and its unit if it has one.
pub fn with_unit(number: f64, unit: Option<&str>) -> String {
    unit.map_or(rounded(number), |unit| format!("{} {unit}", rounded(number)))
}

/// `part` as a share of `total`, or 0 if that is nothing.
pub fn share_of(part: f64, total: f64) -> f64 {
    if total > 0.0 { part / total } else { 0.0 }
}

/// A share from 0 to 1, as a percentage that says 0% or 100% only when that is exact.
pub fn percent(share: f64) -> String {
    let shown = if share > 0.0 && share < 1.0 { share.clamp(0.001, 0.999) } else { share };
    format!("{:.1}%", 100.0 * shown)
}

/// A part of `total`. People come whole, but small weights, such as shares of a habitat, need their
/// decimals.
pub fn weight(amount: f64, total: f64) -> String {
    if total < 1000.0 { rounded(amount) } else { format!("{amount:.0}") }
}

/// A user's text on one line, with nothing that a terminal would obey.
pub fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Writes rows of equal length in columns: the first to the left, the others to the right.
pub fn write_table(f: &mut fmt::Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let width = |col: usize| rows.iter().map(|row| row[col].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    for row in rows {
        write!(f, "{:1$}", row[0], widths[0])?;
        for (text, width) in row.iter().zip(&widths).skip(1) {
            write!(f, "  {text:>width$}")?;
        }
        writeln!(f)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exact_share_is_all_or_none() {
        assert_eq!([0.0, 0.99999, 1.0].map(percent), ["0.0%", "99.9%", "100.0%"]);
    }
}
