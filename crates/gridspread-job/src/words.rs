//! Numbers in summaries and messages.

use std::fmt;

/// `1 cell`, `2 cells`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A number to six significant digits, or to the nearest whole one if it is longer.
pub fn rounded(value: f64) -> String {
    let size = value.abs();
    if value != 0.0 && !(1e-5..1e16).contains(&size) {
        return format!("{value:.5e}");
    }
    let decimals = (5.0 - size.log10().floor()).clamp(0.0, 10.0) as usize;
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

/// A share from 0 to 1, as a percentage that says 0% or 100% only when that is exact.
pub fn percent(share: f64) -> String {
    let shown = if share > 0.0 && share < 1.0 { share.clamp(0.001, 0.999) } else { share };
    format!("{:.1}%", 100.0 * shown)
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
    fn rounds_to_what_a_reader_wants() {
        let shown = [0.0, 100.0, 8f64.sqrt(), 0.00125, 1234567.8, 1e300].map(rounded);
        assert_eq!(shown, ["0", "100", "2.82843", "0.00125", "1234568", "1.00000e300"]);
        assert_eq!([0.0, 0.99999, 1.0].map(percent), ["0.0%", "99.9%", "100.0%"]);
    }
}
