//! What can go wrong. No message holds a value read from an object: it could be a Secret's.

use std::fmt;

use overprint_yaml::Pos;

use crate::budget::MAX_DEPTH;
use crate::embedded::{Format, SyntaxError};

/// A replacement that is invalid or cannot be applied. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pos: Pos,
    message: String,
}

impl Error {
    pub(crate) fn new(pos: Pos, message: impl fmt::Display) -> Self {
        // Names and paths are users' text, and must not break the line.
        let mut line = String::new();
        for character in message.to_string().chars() {
            if character.is_control() { line.extend(character.escape_default()) } else { line.push(character) }
        }
        Self { pos, message: line }
    }

    /// Names the thing within which the error arose.
    pub(crate) fn within(self, context: impl fmt::Display) -> Self {
        Self::new(self.pos, format_args!("{context}: {}", self.message))
    }

    /// Where the replacement, or the part of it at fault, was written.
    pub fn pos(&self) -> Pos {
        self.pos
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Why a path cannot be followed. `at` is the part of the path that leads to the trouble.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Problem {
    #[error("{at} was not found")]
    SourceNotFound { at: String },
    #[error("{at} was not found; set options.create to add it")]
    TargetNotFound { at: String },
    #[error("{at} is {found}, not {wanted}")]
    WrongKind { at: String, found: &'static str, wanted: &'static str },
    #[error("index {index} is past the end of {at}, whose length is {length}")]
    PastTheEnd { at: String, index: usize, length: usize },
    #[error("`-` appends to {at}, which needs options.create")]
    AppendWithoutCreate { at: String },
    #[error("the value is null")]
    NullSource,
    #[error("the field is {wanted}, and the value does not read as one")]
    WrongType { wanted: &'static str },
    #[error("options.delimiter needs a scalar, not {found}")]
    NotDelimited { found: &'static str },
    #[error("options.index {index} is out of range: the number of parts is {parts}")]
    NoSuchPart { index: i64, parts: usize },
    #[error("{at} is a string that holds no JSON, YAML or TOML map or list")]
    NotADocument { at: String },
    #[error("{at} has no text yet, so its format is unknown; set options.format, or escape the dots of a key")]
    UnknownFormat { at: String },
    #[error("{at} is not valid {format}: {error}")]
    Syntax { at: String, format: Format, error: SyntaxError },
    #[error("{at} is not valid base64")]
    NotBase64 { at: String },
    #[error("the text is not UTF-8")]
    NotUtf8,
    #[error("the path passes through a YAML alias; change the anchored value instead")]
    ThroughAlias,
    #[error("{format} cannot hold {what}")]
    Inexpressible { format: Format, what: &'static str },
    #[error("the value cannot be written at this place in the {0} text without changing other data")]
    Unwritable(Format),
    #[error("the value nests more than {MAX_DEPTH} levels deep")]
    TooDeep,
    #[error("the embedded text is larger than the limit of {0} MiB")]
    TextTooLarge(usize),
    #[error("the embedded text has more than the limit of {0} values")]
    TooManyValues(usize),
    #[error("the replacements write more than the limit of {0} MiB")]
    TooMuchWritten(usize),
    #[error("the replacements take more than the limit of {0} units of work")]
    TooMuchWork(u64),
}
