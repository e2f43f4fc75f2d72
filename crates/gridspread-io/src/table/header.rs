//! Finds where a table starts, below any titles, and what separates its fields.

use crate::fields::Separator;
use crate::names::same_name;
use crate::number::Reading;

/// In order of preference, where several would do.
const SEPARATORS: [Separator; 5] =
    [Separator::Tab, Separator::Semicolon, Separator::Comma, Separator::Bar, Separator::Spaces];

/// How many of a line's fields hold something.
pub(super) fn filled(line: &str, separator: Separator) -> usize {
    separator.split(line).filter(|field| !field.is_empty()).count()
}

fn has_number(line: &str, separator: Separator) -> bool {
    separator.split(line).any(|field| Reading::of(field).is_some())
}

/// How much a line looks like a header, by the weightiest evidence first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Likeness {
    only_words: bool,
    above_numbers: bool,
    known_names: usize,
    as_wide_as_next: bool,
}

/// The line, and its separator, that is most like a header with some of the `known` names.
pub(super) fn find_header<'a>(lines: &[&'a str], known: &[&str]) -> Option<(&'a str, Separator)> {
    let is_known = |field: &&str| known.iter().any(|name| same_name(field, name));
    let likeness = |index: usize, separator: Separator| {
        let fields = || separator.split(lines[index]);
        let known_names = fields().filter(is_known).count();
        let next =
            lines[index + 1..].iter().find(|next| known_names == 0 || filled(next, separator) > 0);
        let as_wide_as_next =
            next.is_none_or(|next| separator.split(next).count() == fields().count());
        // Any sentence splits at spaces, so a title that uses a column's name would pass.
        let is_sentence =
            separator == Separator::Spaces && !as_wide_as_next && known_names < fields().count();
        (known_names > 0 && !is_sentence).then(|| Likeness {
            only_words: !has_number(lines[index], separator),
            above_numbers: next.is_some_and(|next| has_number(next, separator)),
            known_names,
            as_wide_as_next,
        })
    };
    let choices = (0..lines.len()).flat_map(|index| SEPARATORS.map(|separator| (index, separator)));
    choices
        .filter_map(|(index, separator)| {
            Some((likeness(index, separator)?, (lines[index], separator)))
        })
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, header)| header)
}

/// The first row of a table of `count` columns without a header, and its separator. A row has a
/// number among that many fields, or starts with one.
pub(super) fn find_first_row<'a>(lines: &[&'a str], count: usize) -> Option<(&'a str, Separator)> {
    lines.iter().filter(|_| count > 0).find_map(|&line| {
        let fits = |&separator: &Separator| {
            filled(line, separator) == count && has_number(line, separator)
        };
        let leads =
            |&separator: &Separator| separator.split(line).next().and_then(Reading::of).is_some();
        let widest = || {
            SEPARATORS.into_iter().filter(leads).max_by_key(|&separator| filled(line, separator))
        };
        let is_title = |separator: &Separator| *separator == Separator::Spaces && !leads(separator);
        Some((
            line,
            SEPARATORS.into_iter().find(fits).filter(|found| !is_title(found)).or_else(widest)?,
        ))
    })
}
