//! The one error type of the interpreter and of the engine built on it.

use std::fmt;
use std::ops::{Deref, DerefMut};

use overprint_yaml::{ParseError, Pos};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A file cannot be read as YAML, as a template or as Starlark.
    Syntax,
    /// Code failed while it ran, or called `fail`.
    Evaluation,
    Overlay,
    /// Data values break their schema or a validation.
    DataValues,
    /// The files and values given do not fit together.
    Input,
    /// The fuel ran out. Like the other limits, this cannot be caught by a template.
    OutOfFuel,
    /// A limit on memory, depth or size was reached.
    LimitExceeded,
}

/// Boxed, so that a `Result` is no larger than its value.
#[derive(Clone, Debug)]
pub struct Error(Box<ErrorData>);

#[derive(Clone, Debug)]
pub struct ErrorData {
    pub kind: ErrorKind,
    /// Names keys, types and the text given to `fail`, but no other data: it may be shown where Secrets may not.
    pub message: String,
    /// The data at fault, which ends the message where data may be shown.
    pub subject: Option<String>,
    pub pos: Pos,
    pub labels: Vec<Label>,
    /// Further facts, which may hold data.
    pub notes: Vec<String>,
    pub help: Vec<String>,
    /// Innermost first.
    pub stack: Vec<CallSite>,
    /// Other errors found by the same check.
    pub siblings: Vec<Error>,
    /// Where the frame that is being unwound had got to.
    unwound_to: Pos,
}

/// Another place that bears on an error. The text holds no data.
#[derive(Clone, Debug)]
pub struct Label {
    pub pos: Pos,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct CallSite {
    pub function: String,
    pub pos: Pos,
}

impl Error {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Evaluation, message)
    }

    #[cold]
    pub fn syntax(message: impl Into<String>, pos: Pos) -> Self {
        Self::of_kind(ErrorKind::Syntax, message).at(pos)
    }

    #[cold]
    pub fn of_kind(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(ErrorData {
            kind,
            message: message.into(),
            subject: None,
            pos: Pos::default(),
            labels: Vec::new(),
            notes: Vec::new(),
            help: Vec::new(),
            stack: Vec::new(),
            siblings: Vec::new(),
            unwound_to: Pos::default(),
        }))
    }

    /// Places the error, unless something nearer to its cause has.
    #[must_use]
    pub fn at(mut self, pos: Pos) -> Self {
        self.pos = self.pos.or(pos);
        self
    }

    #[must_use]
    pub fn with_subject(mut self, subject: impl Into<String>) -> Self {
        self.subject = Some(subject.into());
        self
    }

    #[must_use]
    pub fn with_label(mut self, pos: Pos, text: impl Into<String>) -> Self {
        if pos.is_known() {
            self.labels.push(Label { pos, text: text.into() });
        }
        self
    }

    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help.push(help.into());
        self
    }

    /// Adds a "did you mean" if one of the candidates is close to what was written.
    #[must_use]
    pub fn suggesting<S: AsRef<str>>(self, written: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        match closest(written, candidates) {
            Some(name) => self.with_help(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    /// Names the builtin that failed, unless the error comes from code that it called.
    #[must_use]
    pub fn raised_by(mut self, name: &str) -> Self {
        if !self.pos.is_known() && !self.is_limit() && self.stack.is_empty() {
            self.message = format!("{name}: {}", self.message);
        }
        self
    }

    pub fn is_limit(&self) -> bool {
        matches!(self.kind, ErrorKind::OutOfFuel | ErrorKind::LimitExceeded)
    }

    /// Records how far the current frame had got.
    #[cold]
    pub(crate) fn passing(mut self, pos: Pos) -> Self {
        (self.pos, self.unwound_to) = (self.pos.or(pos), self.unwound_to.or(pos));
        self
    }

    #[cold]
    pub(crate) fn leave(&mut self, function: &str) {
        let pos = std::mem::take(&mut self.unwound_to);
        if pos.is_known() {
            self.stack.push(CallSite { function: function.into(), pos });
        }
    }
}

impl Deref for Error {
    type Target = ErrorData;

    fn deref(&self) -> &ErrorData {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut ErrorData {
        &mut self.0
    }
}

/// The message with its subject.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.subject
            .iter()
            .try_for_each(|subject| write!(f, ":{}{subject}", if subject.starts_with('\n') { "" } else { " " }))
    }
}

impl std::error::Error for Error {}

impl From<ParseError> for Error {
    fn from(error: ParseError) -> Self {
        let mut converted = Self::syntax(error.message, error.pos);
        converted.help.extend(error.help.map(String::from));
        converted
    }
}

/// The candidate that a slip of the hand would most likely have turned into `written`.
pub fn closest<S: AsRef<str>>(written: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    const MAX_LENGTH: usize = 200;
    const MAX_CANDIDATES: usize = 500;
    let tolerance = (written.len() / 3).clamp(1, 4);
    let lowered = written.get(..written.len().min(MAX_LENGTH))?.to_lowercase();
    let comparable = |candidate: &S| candidate.as_ref().len().abs_diff(lowered.len()) <= tolerance;
    let scored = candidates.into_iter().filter(comparable).take(MAX_CANDIDATES).map(|candidate| {
        let distance = strsim::osa_distance(&lowered, &candidate.as_ref().to_lowercase());
        (distance, candidate)
    });
    let plausible = scored
        .filter(|(distance, name)| *distance <= tolerance && *distance < lowered.len() && name.as_ref() != written);
    plausible.min_by_key(|(distance, _)| *distance).map(|(_, name)| name.as_ref().to_owned())
}
