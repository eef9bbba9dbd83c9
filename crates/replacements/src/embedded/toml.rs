//! Embedded TOML. The library parses; its own writer would normalise line breaks and reorder dotted keys.

use overprint_yaml::{Map, Node};
use toml_edit::{Datetime, Item, TableLike, Value};
use toml_writer::{ToTomlKey, ToTomlValue, TomlKeyBuilder, TomlStringBuilder};

use super::editor::{Care, Editor, Place, line_start};
use super::layout::{Layout, Parsed, Style};
use super::{Format, SyntaxError};
use crate::error::Problem;

pub(super) fn parse(text: &str) -> Result<Parsed, SyntaxError> {
    let document = toml_edit::Document::parse(text)
        .map_err(|error| SyntaxError::new(text, error.span().map_or(0, |span| span.start), error.message()))?;
    Reader { text }.table(document.as_table(), Style::Section, None, 0)
}

struct Reader<'a> {
    text: &'a str,
}

impl Reader<'_> {
    fn table(
        &self,
        table: &dyn TableLike,
        style: Style,
        span: Option<std::ops::Range<usize>>,
        depth: usize,
    ) -> Result<Parsed, SyntaxError> {
        let range = span.filter(|_| style != Style::Implied).unwrap_or_default();
        SyntaxError::check_depth(self.text, range.start, depth)?;
        let entries = table.iter().map(|(key, item)| {
            let start = table.key(key).and_then(toml_edit::Key::span).map_or(0, |span| span.start);
            Ok((key.into(), self.item(item, depth + 1)?.after_key_at(start)))
        });
        Ok(Parsed::map(entries.collect::<Result<_, _>>()?, style, range))
    }

    fn item(&self, item: &Item, depth: usize) -> Result<Parsed, SyntaxError> {
        match item {
            Item::Table(table) if table.is_dotted() || table.is_implicit() => {
                self.table(table, Style::Implied, None, depth)
            }
            Item::Table(table) => self.table(table, Style::Section, table.span(), depth),
            Item::ArrayOfTables(tables) => {
                let items = tables.iter().map(|table| self.table(table, Style::Section, table.span(), depth + 1));
                Ok(Parsed::list(items.collect::<Result<_, _>>()?, Style::Sections, 0..0))
            }
            Item::Value(value) => self.value(value, depth),
            Item::None => Ok(Parsed::new(Node::Null, Style::Implied, 0..0)),
        }
    }

    fn value(&self, value: &Value, depth: usize) -> Result<Parsed, SyntaxError> {
        let range = value.span().unwrap_or_default();
        let scalar = match value {
            Value::InlineTable(table) => {
                return self.table(
                    table,
                    if table.is_dotted() { Style::Implied } else { Style::Flow },
                    Some(range),
                    depth,
                );
            }
            Value::Array(items) => {
                SyntaxError::check_depth(self.text, range.start, depth)?;
                let items = items.iter().map(|item| self.value(item, depth + 1));
                return Ok(Parsed::list(items.collect::<Result<_, _>>()?, Style::Flow, range));
            }
            Value::String(string) => string.value().as_str().into(),
            Value::Integer(number) => Node::Int(*number.value()),
            Value::Float(number) => Node::Float(*number.value()),
            Value::Boolean(flag) => Node::Bool(*flag.value()),
            Value::Datetime(_) => self.text[range.clone()].into(),
        };
        Ok(Parsed::new(scalar, Style::Scalar, range))
    }
}

pub(super) fn key(editor: &Editor, text: &str) -> String {
    TomlKeyBuilder::new(text).as_unquoted().map_or_else(|| editor.double_quoted(text), |key| key.to_toml_key())
}

pub(super) fn string(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

pub(super) fn scalar(value: &Node) -> Result<String, Problem> {
    let inexpressible = |what| Err(Problem::Inexpressible { format: Format::Toml, what });
    match value {
        Node::Bool(flag) => Ok(flag.to_toml_value()),
        Node::Int(number) => Ok(number.to_toml_value()),
        Node::Float(number) => Ok(number.to_toml_value()),
        Node::UInt(_) => inexpressible("an integer this large"),
        _ => inexpressible("null"),
    }
}

pub(super) fn set(editor: &mut Editor, place: &Place, value: &Node) -> Result<(), Problem> {
    let layout = place.layout;
    match (layout.style, value, &place.parent) {
        (Style::Scalar | Style::Flow, ..) => {
            let written = like_the_old(editor, place, value).map_or_else(|| editor.inline(value), Ok)?;
            editor.splice(layout.range.clone(), written)
        }
        (Style::Section, Node::Map(map), _) => {
            layout.children.iter().try_for_each(|child| remove(editor, child))?;
            add_lines(editor, layout.range.end, &lines_of(editor, map)?)
        }
        (_, _, Some(parent)) if parent.node.as_map().is_some() && home_of(parent).layout.style == Style::Section => {
            remove(editor, layout)?;
            add(editor, parent, place.key.and_then(Node::as_str), value)
        }
        _ => Err(Problem::Unwritable(Format::Toml)),
    }
}

/// The value written so that a float stays a float, a date a date, and a literal string literal.
fn like_the_old(editor: &Editor, place: &Place, value: &Node) -> Option<String> {
    let old = &editor.text[place.layout.range.clone()];
    match (place.node, value) {
        _ if editor.care == Care::QuoteEverything => None,
        (Node::Float(_), Node::Int(number)) => Some(format!("{number}.0")),
        (Node::Str(_), Node::Str(text)) => {
            let text = text.as_str()?;
            match old.chars().next()? {
                '"' => None,
                '\'' => TomlStringBuilder::new(text).as_literal().map(|literal| literal.to_toml_value()),
                _ => text.parse::<Datetime>().ok().map(|_| text.to_owned()),
            }
        }
        _ => None,
    }
}

/// Adds an entry to a table without braces, or a table to an array of tables.
pub(super) fn add(editor: &mut Editor, place: &Place, key: Option<&str>, value: &Node) -> Result<(), Problem> {
    if key.is_none() {
        let what = "anything but a table in an array of tables";
        let map = value.as_map().ok_or(Problem::Inexpressible { format: Format::Toml, what })?;
        let lines = [String::new(), format!("[[{}]]", dotted(editor, place.and_ancestors()).trim_end_matches('.'))];
        return add_lines(editor, place.layout.end(), &[&lines[..], &lines_of(editor, map)?].concat());
    }
    let home = home_of(place);
    let implied = place.and_ancestors().take_while(|place| place.layout.style == Style::Implied);
    let entry = dotted(editor, implied) + &editor.entry(key, value)?;
    if home.layout.style == Style::Flow {
        return editor.add_to_flow(home.layout, &entry);
    }
    let end = section_end(home.layout);
    let line = &editor.text[line_start(editor.text, end)..];
    let indentation = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
    add_lines(editor, end, &[format!("{indentation}{entry}")])
}

/// The section or inline table in which a table's entries are written.
fn home_of<'p, 'a>(table: &'p Place<'a>) -> &'p Place<'a> {
    table.and_ancestors().find(|place| place.layout.style != Style::Implied).unwrap_or(table)
}

/// The keys of places, which come innermost first, each followed by a dot.
fn dotted<'p, 'a: 'p>(editor: &Editor, places: impl Iterator<Item = &'p Place<'a>>) -> String {
    places
        .filter_map(|place| place.key?.as_str())
        .fold(String::new(), |inner, name| format!("{}.{inner}", key(editor, name)))
}

/// The end of the last entry before the next header.
fn section_end(table: &Layout) -> usize {
    let ends = table.children.iter().map(|child| match child.style {
        Style::Section | Style::Sections => 0,
        Style::Implied => section_end(child),
        _ => child.range.end,
    });
    ends.fold(table.range.end, usize::max)
}

fn lines_of(editor: &Editor, map: &Map) -> Result<Vec<String>, Problem> {
    map.iter().map(|entry| editor.entry(Some(&editor.key_text(&entry.key)?), &entry.item.value)).collect()
}

/// Adds lines after the one that holds `offset` or, if that is zero, at the top.
fn add_lines(editor: &mut Editor, offset: usize, lines: &[String]) -> Result<(), Problem> {
    let newline = editor.newline;
    if offset == 0 {
        return editor.splice(0..0, lines.iter().flat_map(|line| [line, newline]).collect());
    }
    editor.add_after_line(offset, lines.iter().flat_map(|line| [newline, line]).collect())
}

/// Removes the lines of an entry, with the headers and entries of all tables in it.
fn remove(editor: &mut Editor, layout: &Layout) -> Result<(), Problem> {
    if !matches!(layout.style, Style::Scalar | Style::Flow) {
        layout.children.iter().try_for_each(|child| remove(editor, child))?;
    }
    let start = match layout.style {
        Style::Implied | Style::Sections => return Ok(()),
        Style::Section => layout.range.start,
        _ => layout.entry,
    };
    let before = &editor.text[..line_start(editor.text, start)];
    let before = before.strip_suffix("\r\n").or(before.strip_suffix('\n')).unwrap_or(before);
    editor.splice(before.len()..editor.line_end(layout.range.end), String::new())
}
