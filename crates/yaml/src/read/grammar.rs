//! Builds the tree from tokens, by recursive descent.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use foldhash::HashMap;
use granit_parser::{ScalarStyle, TokenType as Token};

use super::tokens::{ALIAS_KEY_HELP, Tokens, too_deep};
use super::{ParseError, Step, Stream, typing};
use crate::scalar::resolve_plain;
use crate::{Entry, Excess, FileId, Item, MAX_DEPTH, Map, Node, Pos, Seq, deeper, measure};

/// The most that all aliases of a file may expand to, in printed bytes.
const MAX_ALIAS_EXPANSION: usize = 32 << 20;
/// An alias shares its node, but `<<` copies entries, which takes memory.
const MAX_MERGED_ENTRIES: usize = 250_000;

pub(super) fn read(source: &str, file: FileId, strict: bool) -> Step<Stream<'_>> {
    let mut reader = Reader {
        tokens: Tokens::new(source, file),
        strict,
        anchors: HashMap::default(),
        alias_allowance: MAX_ALIAS_EXPANSION,
        merged_entries: 0,
        depth: 0,
        open_entries: Vec::new(),
        open_items: Vec::new(),
        stream: Stream::default(),
    };
    reader.documents()?;
    Ok(Stream { comments: reader.tokens.comments, ..reader.stream })
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    strict: bool,
    /// `None` while the anchored node is still being read.
    anchors: HashMap<Cow<'a, str>, Option<(Node, RangeInclusive<u32>)>>,
    alias_allowance: usize,
    merged_entries: usize,
    depth: usize,
    /// The children of all unfinished collections, so that each collection is allocated once, at its final size.
    open_entries: Vec<Entry>,
    open_items: Vec<Item>,
    stream: Stream<'a>,
}

impl Reader<'_> {
    fn documents(&mut self) -> Step<()> {
        self.tokens.advance()?;
        loop {
            let mut pos = self.tokens.pos;
            match self.tokens.next {
                Token::StreamEnd { .. } => return Ok(()),
                Token::DocumentEnd { .. }
                | Token::VersionDirective { .. }
                | Token::TagDirective { .. }
                | Token::ReservedDirective { .. } => {
                    self.tokens.advance()?;
                    continue;
                }
                Token::DocumentStart { .. } => drop(self.tokens.advance()?),
                _ if self.stream.documents.is_empty() => {
                    self.stream.starts_implicitly = true;
                    pos = Pos { line: 1, column: 1, ..pos };
                }
                _ => {}
            }
            self.anchors.clear();
            let value = self.node(false)?;
            self.stream.documents.push(Item::new(value, pos));
            if !matches!(
                self.tokens.next,
                Token::StreamEnd { .. }
                    | Token::DocumentStart { .. }
                    | Token::DocumentEnd { .. }
                    | Token::VersionDirective { .. }
                    | Token::TagDirective { .. }
            ) {
                return Err(self.expected("the end of the document or `---`"));
            }
        }
    }

    /// Reads a node, which is null if none starts here. Below a key, a sequence needs no indentation.
    fn node(&mut self, below_key: bool) -> Step<Node> {
        if !matches!(self.tokens.next, Token::Anchor { .. } | Token::Tag { .. }) {
            return self.content(below_key, None);
        }
        let (mut anchor, mut tag, start) = (None, None, self.tokens.pos);
        loop {
            match &self.tokens.next {
                Token::Anchor { name, .. } if anchor.is_none() => {
                    self.anchors.insert(name.clone(), None);
                    anchor = Some(name.clone());
                }
                Token::Tag { handle, suffix, .. } if tag.is_none() => {
                    let core = if handle == "!!" { Some(&**suffix) } else { suffix.strip_prefix("tag:yaml.org,2002:") };
                    tag = Some(core.unwrap_or_default().to_owned());
                }
                _ => break,
            }
            self.tokens.advance()?;
        }
        let node = self.content(below_key, tag.as_deref())?;
        // An anchor of the same name inside the node is the later one.
        if let Some(name) = anchor.filter(|name| matches!(self.anchors.get(name), Some(None))) {
            let lines = start.line..=Item::new(node.clone(), start).last_line();
            self.anchors.insert(name, Some((node.clone(), lines)));
        }
        Ok(node)
    }

    fn content(&mut self, below_key: bool, tag: Option<&str>) -> Step<Node> {
        let node = match &self.tokens.next {
            Token::Scalar { style, value, .. } => {
                self.scalar(value, matches!(style, ScalarStyle::Plain { .. }), tag)?
            }
            Token::Alias { name, .. } => {
                let name = name.clone();
                self.alias(&name)?
            }
            Token::BlockMappingStart { .. } => return self.nested(Self::block_map),
            Token::FlowMappingStart { .. } => return self.nested(Self::flow_map),
            Token::BlockSequenceStart { .. } => return self.nested(Self::block_seq),
            Token::FlowSequenceStart { .. } => return self.nested(Self::flow_seq),
            Token::BlockEntry { .. } if below_key => return self.nested(Self::dashed_items),
            _ => return self.scalar("", true, tag),
        };
        self.tokens.advance()?;
        Ok(node)
    }

    fn scalar(&self, text: &str, is_plain: bool, tag: Option<&str>) -> Step<Node> {
        let node = match tag {
            Some(tag) => typing::tagged(tag, text),
            None if !is_plain => Ok(text.into()),
            None if self.strict => typing::check_strict(text).map(|()| resolve_plain(text)),
            None => Ok(resolve_plain(text)),
        };
        node.map_err(|message| ParseError::new(message, self.tokens.pos))
    }

    fn alias(&mut self, name: &str) -> Step<Node> {
        let pos = self.tokens.pos;
        let (node, lines) = match self.anchors.get(name) {
            Some(Some(anchored)) => anchored,
            Some(None) => return Err(ParseError::new(format!("anchor '{name}' contains itself"), pos)),
            None => {
                let mut error = ParseError::new(format!("unknown anchor '{name}'"), pos);
                error.help = name.ends_with(':').then_some(ALIAS_KEY_HELP);
                return Err(error);
            }
        };
        match measure(node, self.alias_allowance, MAX_DEPTH - self.depth) {
            Ok(size) => self.alias_allowance -= size,
            Err(Excess::Depth) => return Err(too_deep(pos)),
            Err(Excess::Size) => {
                let limit = MAX_ALIAS_EXPANSION >> 20;
                return Err(ParseError::new(format!("aliases expand to more than the limit of {limit} MiB"), pos));
            }
        }
        self.stream.aliases.push((pos, lines.clone()));
        Ok(node.clone())
    }

    fn nested(&mut self, read: fn(&mut Self) -> Step<Node>) -> Step<Node> {
        if self.depth == MAX_DEPTH {
            return Err(too_deep(self.tokens.pos));
        }
        self.depth += 1;
        let node = deeper(|| read(self));
        self.depth -= 1;
        node
    }

    fn block_map(&mut self) -> Step<Node> {
        let start = self.open_entries.len();
        self.tokens.advance()?;
        while matches!(self.tokens.next, Token::Key { .. } | Token::Value { .. }) {
            self.entry(start, true)?;
        }
        self.end_block("a key")?;
        Ok(self.close_map(start))
    }

    fn flow_map(&mut self) -> Step<Node> {
        let start = self.open_entries.len();
        let is_end = |token: &Token<'_>| matches!(token, Token::FlowMappingEnd { .. });
        self.flow(is_end, "`,` or `}`", |reader| reader.entry(start, false))?;
        Ok(self.close_map(start))
    }

    fn entry(&mut self, map_start: usize, in_block: bool) -> Step<()> {
        let pos = self.tokens.pos;
        if matches!(self.tokens.next, Token::Key { .. }) {
            self.tokens.advance()?;
        }
        let is_merge =
            matches!(&self.tokens.next, Token::Scalar { style: ScalarStyle::Plain { .. }, value, .. } if value == "<<");
        let key = self.node(in_block)?;
        let mut value = Node::Null;
        if matches!(self.tokens.next, Token::Value { .. }) {
            self.tokens.advance()?;
            value = self.node(in_block)?;
        }
        if is_merge {
            return self.merge(&value, map_start, pos);
        }
        self.open_entries.push(Entry { key, item: Item::new(value, pos) });
        Ok(())
    }

    /// Splices the entries of a map in place. In a list of maps, the first to have a key wins.
    fn merge(&mut self, source: &Node, map_start: usize, pos: Pos) -> Step<()> {
        let refusal = || ParseError::new("`<<` needs a map or a list of maps", pos);
        let mut merged = Map::default();
        match source {
            Node::Map(map) => merged = Map::clone(map),
            Node::Seq(items) => {
                for item in items.iter() {
                    for entry in item.value.as_map().ok_or_else(refusal)?.iter() {
                        if merged.position(&entry.key).is_none() {
                            merged.push(entry.key.clone(), entry.item.clone());
                        }
                    }
                }
            }
            _ => return Err(refusal()),
        }
        self.merged_entries += merged.len();
        if self.merged_entries > MAX_MERGED_ENTRIES {
            return Err(ParseError::new(
                format!("`<<` copies more than the limit of {MAX_MERGED_ENTRIES} entries"),
                pos,
            ));
        }
        // Only the nearest keys are searched, which keeps a map of very many merges linear.
        let mut earlier = self.open_entries[map_start..].iter().rev().take(256);
        if let Some(overridden) = earlier.find(|entry| merged.position(&entry.key).is_some()) {
            self.stream.overriding_merges.push((pos, overridden.item.pos));
        }
        self.open_entries.extend_from_slice(&merged);
        Ok(())
    }

    fn close_map(&mut self, start: usize) -> Node {
        let map = Map::from(self.open_entries.drain(start..).collect::<Vec<_>>());
        self.stream.has_repeated_keys = self.stream.has_repeated_keys || map.first_repeat().is_some();
        map.into()
    }

    fn block_seq(&mut self) -> Step<Node> {
        self.tokens.advance()?;
        let items = self.dashed_items()?;
        self.end_block("a `-`")?;
        Ok(items)
    }

    fn dashed_items(&mut self) -> Step<Node> {
        let start = self.open_items.len();
        while matches!(self.tokens.next, Token::BlockEntry { .. }) {
            let pos = self.tokens.pos;
            self.tokens.advance()?;
            let value = self.node(false)?;
            self.open_items.push(Item::new(value, pos));
        }
        Ok(self.open_items.drain(start..).collect::<Seq>().into())
    }

    fn flow_seq(&mut self) -> Step<Node> {
        let start = self.open_items.len();
        let is_end = |token: &Token<'_>| matches!(token, Token::FlowSequenceEnd { .. });
        self.flow(is_end, "`,` or `]`", |reader| {
            let pos = reader.tokens.pos;
            let value = reader.node(false)?;
            reader.open_items.push(Item::new(value, pos));
            Ok(())
        })?;
        Ok(self.open_items.drain(start..).collect::<Seq>().into())
    }

    fn flow(
        &mut self,
        is_end: fn(&Token<'_>) -> bool,
        separators: &str,
        mut child: impl FnMut(&mut Self) -> Step<()>,
    ) -> Step<()> {
        self.tokens.advance()?;
        while !is_end(&self.tokens.next) {
            if matches!(self.tokens.next, Token::FlowEntry { .. }) {
                return Err(self.expected("a value"));
            }
            child(self)?;
            if matches!(self.tokens.next, Token::FlowEntry { .. }) {
                self.tokens.advance()?;
            } else if !is_end(&self.tokens.next) {
                return Err(self.expected(separators));
            }
        }
        self.tokens.advance().map(drop)
    }

    fn end_block(&mut self, child: &str) -> Step<()> {
        if matches!(self.tokens.next, Token::BlockEnd { .. }) {
            return self.tokens.advance().map(drop);
        }
        let mut error = self.expected(child);
        error.help = Some("check the indentation of this line and of those above it");
        Err(error)
    }

    fn expected(&self, what: &str) -> Box<ParseError> {
        ParseError::new(format!("expected {what} here"), self.tokens.pos)
    }
}
