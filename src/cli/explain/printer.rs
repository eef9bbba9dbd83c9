//! The three views of a traced rendering, which `explain` and `ytt --explain` share.

use overprint_yaml::{Item, Node, Pos};
use overprint_ytt::Trace;

use super::{fields, history, matches};
use crate::cli::terminal::one_line;
use crate::stamp::Record;

#[derive(clap::Args)]
pub struct View {
    /// Show this field's whole history: a JSONPath, in which [name=app] also selects an item
    #[arg(long, value_name = "PATH")]
    pub field: Option<String>,
    /// Show each index, left and right that an overlay's matcher saw, and its verdict
    #[arg(long, conflicts_with = "field")]
    pub matches: bool,
    /// Do not shorten the values that --matches shows
    #[arg(long, requires = "matches")]
    pub wide: bool,
}

impl View {
    pub fn check(&self) -> anyhow::Result<()> {
        match self.field.as_deref().map(history::parse_path).as_ref().and_then(|path| path.error()) {
            Some(error) => anyhow::bail!("--field: {error}"),
            None => Ok(()),
        }
    }

    pub fn nothing_to_show(&self) -> String {
        match &self.field {
            Some(path) => format!("no object has, or had, exactly one field at {path}"),
            None if self.matches => "no overlay has a matcher".into(),
            None => "nothing was rendered".into(),
        }
    }
}

pub struct Printer<'a> {
    pub view: &'a View,
    /// The layer and line of a position, if it has one.
    pub label: &'a dyn Fn(Pos) -> Option<String>,
    pub name_of: &'a dyn Fn(&Node) -> String,
}

impl Printer<'_> {
    /// `objects` are the documents of the record after any last changes. Empty if there is nothing to show.
    pub fn rendering(&self, record: &Record, objects: &[Item]) -> String {
        match &self.view.field {
            Some(path) => history::print(self, &history::parse_path(path), record, objects),
            None if self.view.matches => matches::print(self, &record.trace),
            None => fields::print(self, &record.trace, objects),
        }
    }

    /// After a failure there are only the matchers' calls to show.
    pub fn failure(&self, trace: &Trace) -> String {
        if self.view.matches { matches::print(self, trace) } else { String::new() }
    }

    pub(super) fn place(&self, pos: Pos) -> Option<String> {
        (self.label)(pos).map(|label| one_line(&label))
    }
}

/// JSON on one line, with its keys in their order, cut at about `limit` bytes.
pub(super) fn inline(value: &Node, limit: usize) -> String {
    let mut buffer = vec![0; limit];
    let mut rest = &mut buffer[..];
    let is_whole = serde_json::to_writer(&mut rest, value).is_ok();
    let length = limit - rest.len();
    let text = buffer[..length].utf8_chunks().next().map_or("", |chunk| chunk.valid());
    one_line(text) + if is_whole { "" } else { "..." }
}

/// No value worth reading is longer.
pub(super) const WIDE: usize = 1 << 16;
