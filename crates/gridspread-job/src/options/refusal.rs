//! Options that cannot be given where they were.

use crate::error::{Error, Result};

/// Refuses the first of these options that is given, with the words that follow its name.
pub(crate) fn refuse_any(options: &[(&str, bool)], why: &str) -> Result<()> {
    let given = options.iter().find(|(_, is_given)| *is_given);
    given.map_or(Ok(()), |(option, _)| Err(Error::usage(format!("`${option}` {why}"))))
}
