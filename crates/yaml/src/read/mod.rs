//! Reading YAML into nodes and comments.

mod grammar;
mod tokens;
mod typing;

use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::HashMap;

use crate::{FileId, Item, Map, Node, Pos, Seq, deeper};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {}, column {}: {message}", pos.line, pos.column)]
pub struct ParseError {
    pub message: String,
    pub pos: Pos,
    pub help: Option<&'static str>,
}

impl ParseError {
    fn new(message: impl Into<String>, pos: Pos) -> Box<Self> {
        Box::new(Self { message: message.into(), pos, help: None })
    }
}

/// Boxed inside the parser, so that results stay small.
type Step<T> = Result<T, Box<ParseError>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comment<'a> {
    /// What follows the `#`.
    pub text: &'a str,
    pub pos: Pos,
    /// Whether it follows the `|` or `>` of a block scalar, where ytt does not see it.
    pub in_block_header: bool,
}

/// A file as written: maps may still repeat a key.
#[derive(Clone, Debug, Default)]
pub struct Stream<'a> {
    pub documents: Vec<Item>,
    pub comments: Vec<Comment<'a>>,
    /// Whether the first document has no `---`.
    pub starts_implicitly: bool,
    pub has_repeated_keys: bool,
    /// Each `<<` that overrides a key written before it, and that key.
    pub overriding_merges: Vec<(Pos, Pos)>,
    /// Each alias, and the lines from its anchor to the last node that it copies.
    pub aliases: Vec<(Pos, RangeInclusive<u32>)>,
}

impl<'a> Stream<'a> {
    /// Reads a file. `strict` refuses plain scalars whose type a reader could mistake.
    pub fn parse(source: &'a [u8], file: FileId, strict: bool) -> Result<Self, ParseError> {
        grammar::read(decode(source, file)?, file, strict).map_err(|error| *error)
    }

    /// The documents as plain YAML, in which a repeated key keeps its first place and its last value.
    pub fn into_documents(mut self) -> Vec<Item> {
        if self.has_repeated_keys {
            for document in &mut self.documents {
                document.value = collapsed(&document.value, &mut HashMap::default());
            }
        }
        self.documents
    }
}

/// Reads plain YAML, giving one item per document, empty ones included.
pub fn parse(source: &[u8], file: FileId) -> Result<Vec<Item>, ParseError> {
    Ok(Stream::parse(source, file, false)?.into_documents())
}

fn decode(source: &[u8], file: FileId) -> Result<&str, ParseError> {
    let text = std::str::from_utf8(source).map_err(|error| {
        let before = &source[..error.valid_up_to()];
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        let column = before.len() - memchr::memrchr(b'\n', before).map_or(0, |at| at + 1) + 1;
        ParseError {
            message: "the file is not valid UTF-8".into(),
            pos: Pos { file, line: line as u32, column: column as u32 },
            help: Some("save it as UTF-8; UTF-16 and legacy encodings are not read"),
        }
    })?;
    Ok(text.strip_prefix('\u{feff}').unwrap_or(text))
}

/// `done` has the collections seen so far, so that what aliases share stays shared.
fn collapsed(node: &Node, done: &mut HashMap<*const (), Node>) -> Node {
    let address = match node {
        Node::Map(map) => Arc::as_ptr(map).cast(),
        Node::Seq(items) => Arc::as_ptr(items).cast(),
        scalar => return scalar.clone(),
    };
    if let Some(known) = done.get(&address) {
        return known.clone();
    }
    let items = node.children().map(|child| Item::new(deeper(|| collapsed(&child.value, done)), child.pos));
    let result: Node = match node.as_map() {
        None => items.collect::<Seq>().into(),
        Some(entries) => {
            let mut map = Map::with_capacity(entries.len());
            for (entry, item) in entries.iter().zip(items) {
                match map.position(&entry.key) {
                    Some(place) => map.item_mut(place).value = item.value,
                    None => map.push(entry.key.clone(), item),
                }
            }
            map.into()
        }
    };
    done.insert(address, result.clone());
    result
}
