//! The string type of nodes and of Starlark values.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use crate::meter;

const INLINE_CAPACITY: usize = 22;
const SHARED_OVERHEAD: usize = 24;

/// An immutable string that is cheap to clone.
///
/// It holds bytes, as Go's strings do: a template may slice through a character or decode binary data.
#[derive(Clone, PartialEq, Eq)]
pub struct Text(Repr);

/// Short texts are always inline and zero-padded, so derived equality is equality of content.
#[derive(Clone, PartialEq, Eq)]
enum Repr {
    Inline { len: u8, bytes: [u8; INLINE_CAPACITY] },
    Shared(Shared),
}

#[derive(Clone, PartialEq, Eq)]
struct Shared(Arc<[u8]>);

impl Drop for Shared {
    #[inline]
    fn drop(&mut self) {
        if Arc::strong_count(&self.0) == 1 {
            meter::release(self.0.len() + SHARED_OVERHEAD);
        }
    }
}

impl Text {
    pub const EMPTY: Self = Self(Repr::Inline { len: 0, bytes: [0; INLINE_CAPACITY] });

    #[inline]
    pub fn new(content: &[u8]) -> Self {
        let mut bytes = [0; INLINE_CAPACITY];
        if let Some(prefix) = bytes.get_mut(..content.len()) {
            prefix.copy_from_slice(content);
            return Self(Repr::Inline { len: content.len() as u8, bytes });
        }
        meter::acquire(content.len() + SHARED_OVERHEAD);
        Self(Repr::Shared(Shared(content.into())))
    }

    pub fn concat(left: &[u8], right: &[u8]) -> Self {
        let len = left.len() + right.len();
        if len > INLINE_CAPACITY {
            meter::acquire(len + SHARED_OVERHEAD);
            // Collecting the two halves would copy them a byte at a time.
            let mut shared: Arc<[u8]> = std::iter::repeat_n(0, len).collect();
            let (start, end) = Arc::make_mut(&mut shared).split_at_mut(left.len());
            start.copy_from_slice(left);
            end.copy_from_slice(right);
            return Self(Repr::Shared(Shared(shared)));
        }
        let mut bytes = [0; INLINE_CAPACITY];
        bytes[..left.len()].copy_from_slice(left);
        bytes[left.len()..len].copy_from_slice(right);
        Self(Repr::Inline { len: len as u8, bytes })
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        match &self.0 {
            Repr::Inline { len, bytes } => &bytes[..usize::from(*len).min(INLINE_CAPACITY)],
            Repr::Shared(shared) => &shared.0,
        }
    }

    /// The content, unless it is not UTF-8.
    pub fn as_str(&self) -> Option<&str> {
        std::str::from_utf8(self).ok()
    }

    pub fn to_str_lossy(&self) -> Cow<'_, str> {
        self.as_str().map_or_else(|| String::from_utf8_lossy(self), Cow::Borrowed)
    }
}

impl Default for Text {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Deref for Text {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl AsRef<[u8]> for Text {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl std::borrow::Borrow<[u8]> for Text {
    fn borrow(&self) -> &[u8] {
        self
    }
}

impl From<&[u8]> for Text {
    fn from(content: &[u8]) -> Self {
        Self::new(content)
    }
}

impl From<Vec<u8>> for Text {
    fn from(content: Vec<u8>) -> Self {
        Self::new(&content)
    }
}

impl From<&str> for Text {
    fn from(content: &str) -> Self {
        Self::new(content.as_bytes())
    }
}

impl From<String> for Text {
    fn from(content: String) -> Self {
        Self::new(content.as_bytes())
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_bytes().cmp(other)
    }
}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_str_lossy().fmt(f)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_str_lossy(), f)
    }
}
