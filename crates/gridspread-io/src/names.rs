//! Names of columns, properties and units, which match however they were typed.

fn letters(text: &str) -> impl Iterator<Item = char> {
    let kept = text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
    kept.map(|c| if c == '²' { '2' } else { c })
}

/// Text without its case, spaces and punctuation.
pub(crate) fn squeezed(text: &str) -> String {
    letters(text).collect()
}

/// Whether two names differ only in case, spaces, punctuation or a unit in brackets after them.
pub(crate) fn same_name(one: &str, other: &str) -> bool {
    let bare = |name| letters(str::split(name, ['(', '[']).next().unwrap_or(name));
    bare(one).eq(bare(other))
}
