//! Parses the first document of embedded YAML, noting where each node is written.

use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, StrInput, StructureStyle};
use overprint_yaml::Node;

use crate::embedded::SyntaxError;
use crate::embedded::editor::{line_end, line_start};
use crate::embedded::layout::{Parsed, Style};
use crate::value::resolve_1_2;

pub(in crate::embedded) fn parse(text: &str) -> Result<Parsed, SyntaxError> {
    let options = granit_parser::options! {
        emit_comments: false,
        block_scalar_eof_without_line_feed: true,
        bom_inside_document_as_content: true,
    };
    let parser = Parser::new_from_str_with_options(text, options);
    let mut reader = Reader { text, parser, anchors: HashMap::new(), cursor: 0 };
    reader.next()?;
    let start = reader.next()?;
    if !matches!(start.event, Event::DocumentStart { .. }) {
        return Ok(Parsed::new(Node::Null, Style::Scalar, text.len()..text.len()));
    }
    if !start.range.is_empty() && text[start.range.clone()].ends_with("---") {
        reader.cursor = start.range.end;
    }
    let first = reader.next()?;
    let root = reader.node(&first, 0)?;
    while !matches!(reader.next()?.event, Event::StreamEnd { .. }) {}
    Ok(root)
}

struct Spanned<'a> {
    event: Event<'a>,
    range: Range<usize>,
    column: usize,
}

struct Reader<'a> {
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Node>,
    /// The end of what has been read. Events leave out indicators, anchors and tags, so they are found from here.
    cursor: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<Spanned<'a>, SyntaxError> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                Ok(Spanned { event, range: span.byte_range().unwrap_or_default(), column: span.start.col() })
            }
            Some(Err(error)) => {
                Err(SyntaxError::new(self.text, error.marker().byte_offset().unwrap_or(0), error.info()))
            }
            None => Err(SyntaxError::new(self.text, self.text.len(), "the text ends too soon")),
        }
    }

    /// The offset of the next token: the cursor, past blanks and comments.
    fn next_token(&self) -> usize {
        let mut rest = &self.text[self.cursor..];
        loop {
            rest = rest.trim_start_matches([' ', '\t', '\r', '\n']);
            if !rest.starts_with('#') {
                return self.text.len() - rest.len();
            }
            rest = &rest[line_end(rest, 0)..];
        }
    }

    fn pass(&mut self, indicator: char) {
        let token = self.next_token();
        if self.text[token..].starts_with(indicator) {
            self.cursor = token + 1;
        }
    }

    fn pass_property(&mut self) {
        let token = self.next_token();
        let length = self.text[token..].find([' ', '\t', '\r', '\n', ',', '[', ']', '{', '}']);
        self.cursor = length.map_or(self.text.len(), |length| token + length);
    }

    fn node(&mut self, first: &Spanned<'a>, depth: usize) -> Result<Parsed, SyntaxError> {
        let Spanned { event, range, .. } = first;
        SyntaxError::check_depth(self.text, range.start, depth)?;
        let entry = self.next_token();
        for _ in 0..usize::from(event.anchor_id().is_some()) + usize::from(event.tag().is_some()) {
            self.pass_property();
        }
        let lead = self.cursor;
        let mut parsed = match event {
            Event::Scalar { value, style, .. } => self.scalar(value, *style, first),
            Event::SequenceStart { style, .. } => self.list(*style, range, depth)?,
            Event::MappingStart { style, .. } => self.map(*style, range, depth)?,
            _ => {
                let anchored = event.alias_id().and_then(|id| self.anchors.get(&id));
                let anchored =
                    anchored.ok_or_else(|| SyntaxError::new(self.text, range.start, "an alias holds itself"))?;
                Parsed::new(anchored.clone(), Style::Alias, range.clone())
            }
        };
        (parsed.layout.entry, parsed.layout.lead, self.cursor) = (entry, lead, parsed.layout.range.end);
        if let Some(id) = event.anchor_id() {
            self.anchors.insert(id, parsed.node.clone());
        }
        Ok(parsed)
    }

    fn scalar(&self, value: &str, style: ScalarStyle, Spanned { event, range, column }: &Spanned) -> Parsed {
        let is_string = event.tag().is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
        match style {
            ScalarStyle::Plain { .. } if range.is_empty() => {
                Parsed::new(if is_string { "".into() } else { Node::Null }, Style::Scalar, self.cursor..self.cursor)
            }
            ScalarStyle::Plain { .. } if !is_string => Parsed::new(resolve_1_2(value), Style::Scalar, range.clone()),
            ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => {
                let header = self.next_token();
                let written = self.text[..range.end].trim_end_matches(' ');
                let keeps_blank_lines = value.ends_with("\n\n") || value == "\n";
                let last_line = match written.strip_suffix('\n') {
                    _ if value.is_empty() => header,
                    Some(lines) if keeps_blank_lines => lines.trim_end_matches('\r').len(),
                    _ => written.trim_end_matches([' ', '\r', '\n']).len(),
                };
                let end = line_end(self.text, last_line.max(header));
                Parsed::new(value.into(), Style::BlockScalar { indent: *column }, header..end)
            }
            _ => Parsed::new(value.into(), Style::Scalar, range.clone()),
        }
    }

    fn list(&mut self, style: StructureStyle, opening: &Range<usize>, depth: usize) -> Result<Parsed, SyntaxError> {
        let (style, start) = self.open(style, opening);
        let mut items = Vec::new();
        loop {
            let next = self.next()?;
            if matches!(next.event, Event::SequenceEnd { .. }) {
                return Ok(Parsed::list(items, style, start..self.close(&next.range)));
            }
            self.pass(if style == Style::Flow { ',' } else { '-' });
            items.push(self.node(&next, depth + 1)?);
        }
    }

    fn map(&mut self, style: StructureStyle, opening: &Range<usize>, depth: usize) -> Result<Parsed, SyntaxError> {
        let (style, start) = self.open(style, opening);
        let mut entries = Vec::new();
        loop {
            let next = self.next()?;
            if matches!(next.event, Event::MappingEnd { .. }) {
                return Ok(Parsed::map(entries, style, start..self.close(&next.range)));
            }
            self.pass(',');
            let key = self.node(&next, depth + 1)?;
            if key.node.is_collection() {
                return Err(SyntaxError::new(self.text, key.layout.range.start, "a key is a map or a list"));
            }
            self.pass(':');
            let next = self.next()?;
            entries.push((key.node, self.node(&next, depth + 1)?.after_key_at(key.layout.entry)));
        }
    }

    /// The style and start of a collection.
    fn open(&mut self, style: StructureStyle, opening: &Range<usize>) -> (Style, usize) {
        if matches!(style, StructureStyle::Flow) {
            self.cursor = opening.end;
            return (Style::Flow, opening.start);
        }
        let start = self.next_token();
        (Style::Block { indent: start - line_start(self.text, start) }, start)
    }

    /// The end of a collection: its bracket, or else its last node.
    fn close(&self, closing: &Range<usize>) -> usize {
        if closing.is_empty() { self.cursor } else { closing.end }
    }
}
