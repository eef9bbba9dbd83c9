//! YAML in block style.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::float::write_shortest;
use super::string::{Quoting, is_break, quoting_of, write_double_quoted, write_literal, write_single_quoted};
use crate::{Entry, Item, Node, deeper};

const INDENT: usize = 2;
const MAX_SIMPLE_KEY: usize = 128;
const BINARY_LINE: usize = 70;

/// One document, with a final newline.
pub fn to_yaml(node: &Node) -> String {
    let mut out = Vec::new();
    write_yaml(&mut out, node);
    // The writer turns anything that is not UTF-8 into base64.
    String::from_utf8(out).unwrap_or_default()
}

/// Appends one document, with a final newline.
pub fn write_yaml(out: &mut Vec<u8>, node: &Node) {
    let indent = if node.is_collection() { 0 } else { INDENT };
    Writer { out }.node(node, indent);
}

/// Appends documents, with `---` between them.
pub fn write_documents<'a>(out: &mut Vec<u8>, documents: impl IntoIterator<Item = &'a Node>) {
    for (place, document) in documents.into_iter().enumerate() {
        if place > 0 {
            out.extend_from_slice(b"---\n");
        }
        write_yaml(out, document);
    }
}

struct Writer<'a> {
    out: &'a mut Vec<u8>,
}

impl Writer<'_> {
    /// Writes a node from the current column to the end of its last line. Further lines start at `indent`.
    fn node(&mut self, node: &Node, indent: usize) {
        match node {
            Node::Map(map) if !map.is_empty() => deeper(|| self.map(map, indent)),
            Node::Seq(items) if !items.is_empty() => deeper(|| self.seq(items, indent)),
            _ => {
                if !self.leaf(node, indent) {
                    self.out.push(b'\n');
                }
            }
        }
    }

    fn map(&mut self, entries: &[Entry], indent: usize) {
        for (place, Entry { key, item }) in entries.iter().enumerate() {
            if place > 0 {
                self.pad(indent);
            }
            if !is_simple_key(key) {
                self.marked(b"? ", key, indent);
                self.pad(indent);
                self.marked(b": ", &item.value, indent);
                continue;
            }
            match key {
                // Unquoted, it would be read back as a merge.
                Node::Str(text) if text == "<<" => self.out.extend_from_slice(b"\"<<\""),
                _ => drop(self.leaf(key, indent + INDENT)),
            }
            let (separator, value_indent) = match &item.value {
                Node::Map(map) if !map.is_empty() => (b":\n", indent + INDENT),
                Node::Seq(items) if !items.is_empty() => (b":\n", indent),
                _ => (b": ", indent + INDENT),
            };
            self.out.extend_from_slice(separator);
            if separator == b":\n" {
                self.pad(value_indent);
            }
            self.node(&item.value, value_indent);
        }
    }

    fn seq(&mut self, items: &[Item], indent: usize) {
        for (place, item) in items.iter().enumerate() {
            if place > 0 {
                self.pad(indent);
            }
            self.marked(b"- ", &item.value, indent);
        }
    }

    fn marked(&mut self, mark: &[u8; INDENT], node: &Node, indent: usize) {
        self.out.extend_from_slice(mark);
        self.node(node, indent + INDENT);
    }

    fn pad(&mut self, indent: usize) {
        self.out.resize(self.out.len() + indent, b' ');
    }

    /// Writes a scalar or an empty collection, and tells whether that ended the line.
    fn leaf(&mut self, node: &Node, indent: usize) -> bool {
        let mut digits = itoa::Buffer::new();
        let text = match node {
            Node::Str(text) => {
                return match text.as_str() {
                    Some(text) => self.string(text, indent),
                    None => self.binary(text, indent),
                };
            }
            Node::Null => "null",
            Node::Bool(true) => "true",
            Node::Bool(false) => "false",
            Node::Int(number) => digits.format(*number),
            Node::UInt(number) => digits.format(*number),
            Node::Float(number) if number.is_nan() => ".nan",
            Node::Float(f64::INFINITY) => ".inf",
            Node::Float(f64::NEG_INFINITY) => "-.inf",
            Node::Float(number) => {
                write_shortest(self.out, *number, -4..6, 2);
                return false;
            }
            Node::Map(_) => "{}",
            Node::Seq(_) => "[]",
        };
        self.out.extend_from_slice(text.as_bytes());
        false
    }

    fn string(&mut self, text: &str, indent: usize) -> bool {
        match quoting_of(text) {
            Quoting::Plain => self.out.extend_from_slice(text.as_bytes()),
            Quoting::Single => write_single_quoted(self.out, text, indent),
            Quoting::Double => write_double_quoted(self.out, text),
            Quoting::Literal => return write_literal(self.out, text, indent),
        }
        false
    }

    fn binary(&mut self, data: &[u8], indent: usize) -> bool {
        self.out.extend_from_slice(b"!!binary ");
        let encoded = BASE64_STANDARD.encode(data);
        if encoded.len() < BINARY_LINE {
            self.out.extend_from_slice(encoded.as_bytes());
            return false;
        }
        self.out.extend_from_slice(b"|\n");
        for line in encoded.as_bytes().chunks(BINARY_LINE) {
            self.pad(indent);
            self.out.extend_from_slice(line);
            self.out.push(b'\n');
        }
        true
    }
}

#[inline]
fn is_simple_key(key: &Node) -> bool {
    match key {
        Node::Str(text) if text.len() > MAX_SIMPLE_KEY => false,
        Node::Str(text) if text.iter().fold(true, |all, byte| all & matches!(byte, b' '..=b'~')) => true,
        Node::Str(text) => match text.as_str() {
            Some(text) => !text.contains(is_break),
            None => text.len().div_ceil(3) * 4 < BINARY_LINE,
        },
        Node::Map(map) => map.is_empty(),
        Node::Seq(items) => items.is_empty(),
        _ => true,
    }
}
