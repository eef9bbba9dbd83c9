//! JSON as Go writes it: sorted keys, and HTML characters escaped unless told otherwise.

use std::io::Write;

use super::float::write_shortest;
use crate::{Map, Node, Pos, deeper};

#[derive(Clone, Copy, Debug)]
pub struct JsonStyle {
    /// Spaces per level; zero writes one line.
    pub indent: usize,
    pub escape_html: bool,
}

impl Default for JsonStyle {
    fn default() -> Self {
        Self { indent: 0, escape_html: true }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}")]
pub struct JsonError {
    pub problem: &'static str,
    /// The nearest item that has a position.
    pub pos: Pos,
}

/// Compact JSON.
pub fn to_json(node: &Node) -> Result<String, JsonError> {
    let mut out = Vec::new();
    write_json(&mut out, node, JsonStyle::default())?;
    // The writer replaces anything that is not UTF-8.
    Ok(String::from_utf8(out).unwrap_or_default())
}

pub fn write_json(out: &mut Vec<u8>, node: &Node, style: JsonStyle) -> Result<(), JsonError> {
    Writer { out, style }.node(node, Pos::default(), 0)
}

struct Writer<'a> {
    out: &'a mut Vec<u8>,
    style: JsonStyle,
}

impl Writer<'_> {
    fn node(&mut self, node: &Node, pos: Pos, depth: usize) -> Result<(), JsonError> {
        let mut digits = itoa::Buffer::new();
        match node {
            Node::Null => self.out.extend_from_slice(b"null"),
            Node::Bool(flag) => self.out.extend_from_slice(if *flag { b"true" } else { b"false" }),
            Node::Int(number) => self.out.extend_from_slice(digits.format(*number).as_bytes()),
            Node::UInt(number) => self.out.extend_from_slice(digits.format(*number).as_bytes()),
            Node::Float(number) if number.is_finite() => write_shortest(self.out, *number, -6..21, 1),
            Node::Float(_) => return Err(JsonError { problem: "JSON cannot hold an infinite number or NaN", pos }),
            Node::Str(text) => self.string(text),
            Node::Map(map) => deeper(|| self.map(map, pos, depth))?,
            Node::Seq(items) => deeper(|| {
                self.collection(*b"[]", items, depth, |writer, item| {
                    writer.node(&item.value, item.pos.or(pos), depth + 1)
                })
            })?,
        }
        Ok(())
    }

    fn map(&mut self, map: &Map, pos: Pos, depth: usize) -> Result<(), JsonError> {
        let mut entries = Vec::with_capacity(map.len());
        for entry in map.iter() {
            let pos = entry.item.pos.or(pos);
            let key = entry.key.as_text().ok_or(JsonError { problem: "a JSON key must be a string", pos })?;
            entries.push((key, &entry.item.value, pos));
        }
        entries.sort_by_key(|(key, ..)| *key);
        self.collection(*b"{}", &entries, depth, |writer, (key, value, pos)| {
            writer.string(key);
            writer.out.extend_from_slice(if writer.style.indent > 0 { b": " } else { b":" });
            writer.node(value, *pos, depth + 1)
        })
    }

    fn collection<T>(
        &mut self,
        [open, close]: [u8; 2],
        children: &[T],
        depth: usize,
        write_child: impl Fn(&mut Self, &T) -> Result<(), JsonError>,
    ) -> Result<(), JsonError> {
        self.out.push(open);
        for (place, child) in children.iter().enumerate() {
            if place > 0 {
                self.out.push(b',');
            }
            self.new_line(depth + 1);
            write_child(self, child)?;
        }
        if !children.is_empty() {
            self.new_line(depth);
        }
        self.out.push(close);
        Ok(())
    }

    fn new_line(&mut self, depth: usize) {
        if self.style.indent > 0 {
            self.out.push(b'\n');
            self.out.resize(self.out.len() + depth * self.style.indent, b' ');
        }
    }

    fn string(&mut self, text: &[u8]) {
        self.out.push(b'"');
        for chunk in text.utf8_chunks() {
            self.escaped(chunk.valid());
            chunk.invalid().iter().for_each(|_| self.out.extend_from_slice(b"\\ufffd"));
        }
        self.out.push(b'"');
    }

    fn escaped(&mut self, text: &str) {
        let escape_html = self.style.escape_html;
        let needs_escape = |c: char| match c {
            '<' | '>' | '&' => escape_html,
            _ => matches!(c, '\0'..' ' | '"' | '\\' | '\u{2028}' | '\u{2029}'),
        };
        let mut written = 0;
        for (at, c) in text.char_indices().filter(|(_, c)| needs_escape(*c)) {
            self.out.extend_from_slice(&text.as_bytes()[written..at]);
            written = at + c.len_utf8();
            let _ = match c {
                '"' | '\\' => self.out.write_all(&[b'\\', c as u8]),
                '\x08' => self.out.write_all(b"\\b"),
                '\x0c' => self.out.write_all(b"\\f"),
                '\n' => self.out.write_all(b"\\n"),
                '\r' => self.out.write_all(b"\\r"),
                '\t' => self.out.write_all(b"\\t"),
                _ => write!(self.out, "\\u{:04x}", u32::from(c)),
            };
        }
        self.out.extend_from_slice(&text.as_bytes()[written..]);
    }
}
