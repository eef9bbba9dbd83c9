//! Errors and warnings, as data with two renderings.

mod short;
mod terminal;

use std::fmt;

use overprint_starlark::{Error, ErrorData, ErrorKind};
use overprint_yaml::{Node, to_yaml};

use crate::{File, Program, Trace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// Displays in its [`short`](Self::short) form.
#[derive(Clone)]
pub struct Diagnostic {
    program: Program,
    severity: Severity,
    error: Error,
    pub(crate) trace: Option<Box<Trace>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Location<'a> {
    pub file: &'a File,
    pub line: u32,
    pub column: u32,
}

impl Diagnostic {
    pub(crate) fn new(program: Program, severity: Severity, error: Error) -> Self {
        Self { program, severity, error, trace: None }
    }

    pub fn severity(&self) -> Severity {
        self.severity
    }

    pub fn kind(&self) -> ErrorKind {
        self.error.kind
    }

    pub fn location(&self) -> Option<Location<'_>> {
        self.program.locate(self.error.pos)
    }

    /// The message, labels, notes, help and call stack. [`Program::locate`] resolves their positions.
    pub fn data(&self) -> &ErrorData {
        &self.error
    }

    /// What overlays had done before the render failed, if it was traced.
    pub fn trace(&self) -> Option<&Trace> {
        self.trace.as_deref()
    }

    /// One line for a condition, an Event or a log. It quotes no source and no data, apart from keys and the text
    /// that a template gave to `fail`, so the values of a Secret stay out of it.
    pub fn short(&self) -> String {
        short::render(&self.program, &self.error)
    }

    /// The full form, with source excerpts and data, ending in a newline.
    pub fn terminal(&self, colour: bool) -> String {
        terminal::render(&self.program, self.severity, &self.error, colour)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.short())
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.label(), self.line)
    }
}

/// Lines as YAML counts them: LF, CRLF and a bare CR all end one.
pub(crate) fn lines(source: &str) -> impl Iterator<Item = &str> {
    source.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}

pub(crate) fn key_text(key: &Node) -> String {
    key.as_text().map_or_else(|| excerpt(key), |text| format!("{text:.200}"))
}

/// The start of a node in flow style, on one line.
pub(crate) fn excerpt(node: &Node) -> String {
    const LENGTH: usize = 160;
    fn write(out: &mut String, node: &Node) {
        let children: Vec<(Option<&Node>, &Node)> = match node {
            _ if out.len() > LENGTH => return,
            Node::Str(text) => return out.push_str(&format!("{:?}", format!("{text:.LENGTH$}"))),
            Node::Map(map) => map.iter().take(LENGTH).map(|entry| (Some(&entry.key), &entry.item.value)).collect(),
            Node::Seq(items) => items.iter().take(LENGTH).map(|item| (None, &item.value)).collect(),
            scalar => return out.push_str(to_yaml(scalar).trim_end()),
        };
        out.push(if node.as_map().is_some() { '{' } else { '[' });
        for (place, (key, value)) in children.into_iter().enumerate() {
            out.push_str(if place > 0 { ", " } else { "" });
            out.extend(key.filter(|key| !key.is_collection()).map(|key| key_text(key) + ": "));
            write(out, value);
        }
        out.push(if node.as_map().is_some() { '}' } else { ']' });
    }
    let mut out = String::new();
    write(&mut out, node);
    if out.len() > LENGTH {
        out.truncate(out.floor_char_boundary(LENGTH));
        out.push_str("...");
    }
    out
}

/// The way from a document's root to a node, kept on the stack of the walk that follows it.
#[derive(Clone, Copy)]
pub(crate) enum Path<'a> {
    Root,
    Key(&'a Path<'a>, &'a Node),
    Index(&'a Path<'a>, usize),
}

impl Path<'_> {
    pub fn steps(&self) -> Vec<Node> {
        let (mut steps, mut path) = (Vec::new(), self);
        while let Some((parent, step)) = path.split() {
            steps.push(step);
            path = parent;
        }
        steps.reverse();
        steps
    }

    fn split(&self) -> Option<(&Self, Node)> {
        match *self {
            Self::Root => None,
            Self::Key(parent, key) => Some((parent, key.clone())),
            Self::Index(parent, index) => Some((parent, Node::Int(index as i64))),
        }
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = self.steps();
        if steps.is_empty() {
            return f.write_str("(document)");
        }
        steps.iter().enumerate().try_for_each(|(place, step)| match step {
            Node::Int(index) => write!(f, "[{index}]"),
            key => write!(f, "{}{}", if place > 0 { "." } else { "" }, key_text(key)),
        })
    }
}

/// The most errors that one check gathers.
pub(crate) const MAX_VIOLATIONS: usize = 1000;

/// Several errors from one check, as one.
pub(crate) fn all_or_ok(mut errors: Vec<Error>) -> overprint_starlark::Result<()> {
    if errors.is_empty() {
        return Ok(());
    }
    let mut first = errors.remove(0);
    first.siblings = errors;
    Err(first)
}
