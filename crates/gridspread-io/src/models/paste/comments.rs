//! Comments after `//` or `#`. Since `#` is also a wall, its neighbours decide.

use std::collections::HashSet;

use super::{erase, has_words, lines};

/// Blanks every comment, and gives what stood before each on its line, where anything did.
pub(super) fn blank(text: &mut String) -> Vec<String> {
    let bare_lines = || text.lines().filter(|line| start(line).is_none());
    let mut widths: Option<HashSet<_>> = None;
    let found = lines(text).filter_map(|(place, line)| {
        let at = start(line)?;
        // `#.X.#` among rows of five is a row with a bad cell, which the reader must see.
        if at == 0
            && line.trim_start().starts_with('#')
            && let Some(own) = width(line)
            && widths.get_or_insert_with(|| bare_lines().filter_map(width).collect()).contains(&own)
        {
            return None;
        }
        Some((place.start + at..place.end, line[..at].trim().to_owned()))
    });
    let (places, mut remarked): (Vec<_>, Vec<_>) = found.unzip();
    places.into_iter().for_each(|place| erase(text, place));
    remarked.retain(|before| !before.is_empty());
    remarked
}

/// The number of cells in a line and whether they are separated, if it could be a row.
fn width(line: &str) -> Option<(usize, bool)> {
    let fields = || line.split([' ', '\t', ',', ';', '|']).filter(|field| !field.is_empty());
    if fields().nth(1).is_none() {
        return Some((fields().next()?.chars().count(), false));
    }
    let is_word =
        |field: &str| field.matches(char::is_alphabetic).nth(1).is_some() && has_words(field);
    (!fields().any(is_word)).then(|| (fields().count(), true))
}

/// Where the line's comment starts.
pub(super) fn start(line: &str) -> Option<usize> {
    let mut quote = None;
    for (at, character) in line.char_indices() {
        let (before, after) = line.split_at(at);
        match character {
            _ if quote == Some(character) => quote = None,
            _ if quote.is_some() => {}
            '"' | '\'' => quote = Some(character),
            '/' if after.starts_with("//") => return Some(at),
            '#' if !after[1..].trim_start().starts_with([',', ']', '}']) => {
                let follows_a_row =
                    before.trim_end_matches([' ', '\t', ',']).ends_with([']', '}', '"', '\'']);
                // In `E # E # the first row`, all but the last are walls.
                let words = after[1..].split('#').next().unwrap_or("").trim_end();
                // `11#1x1` is a row with a bad cell.
                let is_within_row = before.ends_with(|c: char| c.is_alphanumeric() || c == '.')
                    && !words.contains(' ');
                if follows_a_row || !is_within_row && has_words(words) {
                    let hashes = before.trim_end_matches('#');
                    return Some(if hashes.trim().is_empty() { 0 } else { at });
                }
            }
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::blank;

    #[test]
    fn a_walled_row_with_a_bad_cell_is_no_comment() {
        for (text, is_kept) in [
            ("#####\n#.P.#\n#.B.#", true),
            ("1111\n#1x1", true),
            ("# # #\n# P #", true),
            ("11#1x1", true),
            ("11# the top", false),
            ("1 2 3\n# row 0", false),
            ("111\n#top", false),
            ("1 1\n# N M K", false),
        ] {
            let mut rest = text.to_owned();
            blank(&mut rest);
            assert_eq!(rest == text, is_kept, "{text}");
        }
    }
}
