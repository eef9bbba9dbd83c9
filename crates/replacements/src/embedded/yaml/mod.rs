//! Writes values into embedded YAML, in the style of the text around them.

mod read;

use std::ops::Range;

use overprint_yaml::{Node, Quoting, quoting_of, to_yaml, write_double_quoted};

pub(super) use self::read::parse;
use super::editor::{Care, Editor, Place};
use super::layout::{Layout, Style};
use crate::error::Problem;
use crate::value::text_of;

const INDENT: usize = 2;

fn is_plain(text: &str) -> bool {
    // Readers of YAML 1.1 give these two a meaning of their own.
    matches!(quoting_of(text), Quoting::Plain) && text != "<<" && text != "="
}

pub(super) fn is_plain_in_flow(text: &str) -> bool {
    is_plain(text) && !text.contains([',', '[', ']', '{', '}', ':', '?'])
}

pub(super) fn double_quoted(text: &str) -> String {
    let mut out = Vec::new();
    write_double_quoted(&mut out, text);
    String::from_utf8_lossy(&out).into_owned()
}

pub(super) fn scalar(value: &Node) -> String {
    // The writer would turn 1.0 into the integer 1.
    let decimal = text_of(value).filter(|text| text.ends_with(".0"));
    decimal.map_or_else(|| block(value), Into::into)
}

/// A value in block style, without its last line break.
fn block(value: &Node) -> String {
    let mut text = to_yaml(value);
    text.pop();
    text
}

pub(super) fn set(editor: &mut Editor, place: &Place, value: &Node) -> Result<(), Problem> {
    let layout = place.layout;
    let parent_style = place.parent.as_ref().map(|parent| parent.layout.style);
    let keeps_style = editor.care == Care::KeepStyle;
    let has_entries =
        value.as_map().is_some_and(|map| !map.is_empty()) || value.as_seq().is_some_and(|items| !items.is_empty());
    let was_flow = layout.style == Style::Flow && !layout.children.is_empty();
    if keeps_style && has_entries && parent_style != Some(Style::Flow) && !was_flow {
        return set_block(editor, place, value);
    }
    if let (Style::BlockScalar { indent }, Some(text), true) = (layout.style, value.as_str(), keeps_style)
        && fits_literal_block(text)
        && place.node.as_str().is_some_and(|old| !old.trim().is_empty())
    {
        let header = if text.ends_with('\n') { "|" } else { "|-" };
        let body = editor.indented(&format!("\n{}", text.trim_end_matches('\n')), indent)?;
        return replace_block_scalar(editor, &layout.range, header.into(), body);
    }
    let written = match value.as_str() {
        Some(text) if keeps_style => like_the_old(editor, place, text, parent_style == Some(Style::Flow)),
        _ => editor.inline(value)?,
    };
    match layout.style {
        Style::BlockScalar { .. } => replace_block_scalar(editor, &layout.range, written, String::new()),
        Style::Block { .. } | Style::Scalar if is_on_own_lines_or_absent(layout) => {
            let gap = if place.parent.is_none() { gap_before_root(editor, layout) } else { " " };
            editor.splice(layout.lead..layout.range.end, format!("{gap}{written}"))
        }
        _ => editor.splice(layout.range.clone(), written),
    }
}

fn is_on_own_lines_or_absent(layout: &Layout) -> bool {
    layout.range.is_empty() || matches!(layout.style, Style::Block { .. })
}

fn gap_before_root(editor: &Editor, root: &Layout) -> &'static str {
    if root.lead == 0 || editor.text[..root.lead].ends_with('\n') { "" } else { editor.newline }
}

/// A string in the quotes that the old value had, where they can hold it.
fn like_the_old(editor: &Editor, place: &Place, text: &str, in_flow: bool) -> String {
    let is_one_printable_line = matches!(quoting_of(text), Quoting::Plain | Quoting::Single)
        || text.chars().all(|character| character.is_ascii_graphic());
    match editor.text[place.layout.range.clone()].chars().next().filter(|_| place.layout.style == Style::Scalar) {
        Some('\'') if is_one_printable_line => format!("'{}'", text.replace('\'', "''")),
        Some('"' | '\'') => double_quoted(text),
        _ if is_plain_in_flow(text) || (is_plain(text) && !in_flow) => text.to_owned(),
        _ => double_quoted(text),
    }
}

/// Whether `|` or `|-` holds the text, with no indentation indicator.
fn fits_literal_block(text: &str) -> bool {
    matches!(quoting_of(text), Quoting::Literal) && !text.starts_with([' ', '\t', '\n']) && !text.ends_with("\n\n")
}

/// Replaces the indicator and the lines of a block scalar, and keeps a comment between them.
fn replace_block_scalar(editor: &mut Editor, range: &Range<usize>, head: String, body: String) -> Result<(), Problem> {
    let indicator =
        editor.text[range.clone()].find(char::is_whitespace).map_or(range.end, |length| range.start + length);
    editor.splice(range.start..indicator, head)?;
    editor.splice(editor.line_end(indicator)..range.end, body)
}

fn set_block(editor: &mut Editor, place: &Place, value: &Node) -> Result<(), Problem> {
    let (layout, lines) = (place.layout, block(value));
    if let Style::Block { indent } = layout.style
        && place.node.as_map().is_some() == value.as_map().is_some()
    {
        return editor.splice(layout.range.clone(), editor.indented(&lines, indent)?);
    }
    let written = match place.parent.as_ref().map(|parent| parent.layout.style) {
        Some(Style::Block { indent }) if place.key.is_none() => {
            editor.indented(&format!(" {lines}"), indent + INDENT)?
        }
        Some(Style::Block { indent }) => {
            let lines = editor.indented(&format!("\n{lines}"), indent + INDENT)?;
            if !editor.text[layout.lead..layout.range.end].contains('\n') {
                // A comment after the old value stays on the line of its key.
                editor.splice(layout.lead..layout.range.end, String::new())?;
                return editor.add_after_line(layout.range.end, lines);
            }
            lines
        }
        _ if layout.range.is_empty() => {
            [gap_before_root(editor, layout), &editor.indented(&lines, 0)?, editor.newline].concat()
        }
        _ => return editor.splice(layout.range.clone(), editor.indented(&lines, 0)?),
    };
    editor.splice(layout.lead..layout.range.end, written)
}

/// Adds an entry or, without a key, an item to a block collection.
pub(super) fn add(
    editor: &mut Editor,
    collection: &Layout,
    indent: usize,
    key: Option<&str>,
    value: &Node,
) -> Result<(), Problem> {
    let lines = match (key, editor.care == Care::KeepStyle && !matches!(value, Node::Float(_))) {
        (Some(key), true) => block(&Node::map([(key, value.clone())])),
        (None, true) => block(&Node::seq([value.clone()])),
        (Some(_), false) => editor.entry(key, value)?,
        (None, false) => format!("- {}", editor.inline(value)?),
    };
    editor.add_after_line(collection.range.end, editor.indented(&format!("\n{lines}"), indent)?)
}
