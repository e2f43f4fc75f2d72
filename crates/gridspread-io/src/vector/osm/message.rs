//! The messages of Protocol Buffers, of which every part of a `.pbf` is made.

use protozero::Message;
use protozero::field::FieldValue;

/// Why a block cannot be read.
pub(super) enum Fault {
    Damaged,
    TooLarge,
    Unsupported(String),
}

impl From<protozero::Error> for Fault {
    fn from(_: protozero::Error) -> Self {
        Self::Damaged
    }
}

pub(super) type Parsed<T> = std::result::Result<T, Fault>;

/// Calls `visit` with the number and the value of each field of a message.
pub(super) fn each_field<'a>(
    message: &'a [u8],
    mut visit: impl FnMut(u64, FieldValue<'a>) -> Parsed<()>,
) -> Parsed<()> {
    Message::new(message).fields().try_for_each(|field| {
        let field = field?;
        visit(field.number, field.value)
    })
}
