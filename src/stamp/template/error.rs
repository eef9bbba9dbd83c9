//! Why a template cannot be compiled or rendered.

use std::fmt;

use overprint_ytt::{Diagnostic, ErrorKind, Trace};

use super::{Layer, Origin};

/// It displays as one line, which holds no value from the context or from an object.
#[derive(Clone, Debug)]
pub struct RenderError(Box<Inner>);

#[derive(Clone, Debug, Default)]
struct Inner {
    message: String,
    place: Option<(Origin, u32)>,
    diagnostic: Option<Diagnostic>,
    trace: Option<Trace>,
}

impl RenderError {
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Inner { message: message.into(), ..Inner::default() }))
    }

    pub(super) fn at(layer: &Layer, line: u32, problem: impl fmt::Display) -> Self {
        let mut error = Self::new(format!("{}: {problem}", layer.describe(line)));
        error.0.place = Some((layer.origin.clone(), line));
        error
    }

    /// `layer` is the one that the diagnostic points into.
    pub(super) fn from_ytt(prefix: &str, diagnostic: Diagnostic, layer: Option<&Layer>) -> Self {
        Self(Box::new(Inner {
            message: format!("{prefix}{diagnostic}"),
            place: layer.zip(diagnostic.location()).map(|(layer, location)| (layer.origin.clone(), location.line)),
            trace: diagnostic.trace().cloned(),
            diagnostic: Some(diagnostic),
        }))
    }

    pub(super) fn with_trace(mut self, trace: Option<Trace>) -> Self {
        self.0.trace = self.0.trace.or(trace);
        self
    }

    /// The layer, and the line in it or 0.
    pub fn place(&self) -> Option<&(Origin, u32)> {
        self.0.place.as_ref()
    }

    /// What the layers did before the failure, if it was recorded.
    pub fn trace(&self) -> Option<&Trace> {
        self.0.trace.as_ref()
    }

    /// For a terminal: with the lines concerned, with colour, and perhaps with values.
    pub fn excerpt(&self) -> Option<String> {
        Some(self.0.diagnostic.as_ref()?.terminal(true))
    }

    /// Whether more fuel might have done.
    pub fn is_over_budget(&self) -> bool {
        self.kind() == Some(ErrorKind::OutOfFuel)
    }

    /// Whether an overlay does not fit what it is laid over.
    pub fn is_mismatch(&self) -> bool {
        self.kind() == Some(ErrorKind::Overlay)
    }

    fn kind(&self) -> Option<ErrorKind> {
        self.0.diagnostic.as_ref().map(Diagnostic::kind)
    }
}

impl fmt::Display for RenderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for RenderError {}
