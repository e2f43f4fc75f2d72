//! Text and lists that stay small when there are millions of places.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use gridspread::memory;
use serde::{Serialize, Serializer};

/// The most bytes that a [`CompactText`] holds with no allocation.
const SHORT: usize = 14;

/// An id or a name, in 16 bytes.
#[derive(Clone, PartialEq, Eq)]
pub struct CompactText(Spelling);

#[derive(Clone, PartialEq, Eq)]
enum Spelling {
    Short(u8, [u8; SHORT]),
    Long(Arc<String>),
}

impl CompactText {
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Spelling::Short(length, bytes) => {
                str::from_utf8(&bytes[..usize::from(*length)]).expect("it was copied from text")
            }
            Spelling::Long(text) => text,
        }
    }
}

impl From<String> for CompactText {
    fn from(text: String) -> Self {
        let mut bytes = [0; SHORT];
        let Some(room) = bytes.get_mut(..text.len()) else {
            return Self(Spelling::Long(text.into()));
        };
        room.copy_from_slice(text.as_bytes());
        Self(Spelling::Short(text.len() as u8, bytes))
    }
}

impl Deref for CompactText {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl fmt::Display for CompactText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for CompactText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for CompactText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

/// A list that its clones, such as a summary's, share until one is changed.
#[derive(Clone, Debug)]
pub struct Shared<T>(Arc<Vec<T>>);

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Deref for Shared<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T: Clone> DerefMut for Shared<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        if Arc::strong_count(&self.0) > 1 {
            self.0 = memory::collect(self.0.iter().cloned()).into();
        }
        Arc::make_mut(&mut self.0)
    }
}

impl<T: Clone> Extend<T> for Shared<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        items.into_iter().for_each(|item| memory::push(self, item));
    }
}

impl<'a, T> IntoIterator for &'a Shared<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_slice().serialize(serializer)
    }
}
