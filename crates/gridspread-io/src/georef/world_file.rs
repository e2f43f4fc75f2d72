//! The six numbers beside a plain TIFF or PNG that place it on the map.

use crate::error::quoted;
use crate::{Input, Result, Text, Transform, parse_number};

/// The transform in the first file beside `input` that has one of these extensions.
pub(crate) fn beside(input: &Input, extensions: [&str; 3]) -> Result<Option<Transform>> {
    let path = extensions.into_iter().find_map(|extension| input.sidecar(extension));
    path.map(|path| Transform::from_world_file(&Input::open(&path)?.text()?)).transpose()
}

impl Transform {
    /// Reads a world file, such as a `.tfw`.
    pub fn from_world_file(text: &Text) -> Result<Self> {
        let number = |word| {
            parse_number(word)
                .ok_or_else(|| text.error_at(word, format!("{} is not a number", quoted(word))))
        };
        let numbers = text.as_str().split_whitespace().map(number).collect::<Result<Vec<_>>>()?;
        let [across_x, across_y, down_x, down_y, x, y] = numbers[..] else {
            return Err(text.error(format!("a world file has six numbers, not {}", numbers.len())));
        };
        let centred = Self::new([x, across_x, down_x, y, across_y, down_y]);
        Ok(centred.ok_or_else(|| text.error("these cells have no area"))?.starting_at(-0.5, -0.5))
    }
}
