//! The full form, with source excerpts.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use overprint_starlark::Error;
use overprint_yaml::Pos;

use super::{Severity, lines};
use crate::Program;

const MAX_CALLS: usize = 12;
const MAX_ERRORS: usize = 100;
/// How much of a very long line is shown on each side of the place.
const CONTEXT: usize = 100;

pub(super) fn render(program: &Program, severity: Severity, error: &Error, colour: bool) -> String {
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() }.term_width(3 * CONTEXT);
    let all = std::iter::once(error).chain(&error.siblings).take(MAX_ERRORS);
    let mut parts: Vec<_> = all.map(|error| renderer.render(&[group(program, severity, error)]) + "\n").collect();
    if error.siblings.len() >= MAX_ERRORS {
        parts.push(format!("and {} more\n", error.siblings.len() + 1 - MAX_ERRORS));
    }
    parts.join("\n")
}

fn group<'a>(program: &'a Program, severity: Severity, error: &'a Error) -> Group<'a> {
    let level = if severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let primary = excerpt(program, error.pos, AnnotationKind::Primary, "");
    let labels =
        error.labels.iter().flat_map(|label| excerpt(program, label.pos, AnnotationKind::Context, &label.text));
    let notes = error.notes.iter().cloned().chain(call_stack(program, error));
    Group::with_title(level.secondary_title(printable(&error.to_string())))
        .elements(primary.into_iter().chain(labels))
        .elements(notes.map(|note| Level::NOTE.message(printable(&note))))
        .elements(error.help.iter().map(|help| Level::HELP.message(printable(help))))
}

/// Keeps a template's text from steering the terminal.
fn printable(text: &str) -> String {
    text.trim_end().replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

fn excerpt<'a>(program: &'a Program, pos: Pos, kind: AnnotationKind, text: &'a str) -> Option<Element<'a>> {
    let location = program.locate(pos)?;
    let source = String::from_utf8_lossy(location.file.source());
    let Some(line) = lines(&source).nth(pos.line as usize - 1) else {
        return Some(Origin::path(location.file.label()).line(pos.line as usize).into());
    };
    let start = line.char_indices().nth((pos.column as usize).saturating_sub(1)).map_or(line.len(), |(at, _)| at);
    let shown_from = line.floor_char_boundary(if line.len() > 3 * CONTEXT { start.saturating_sub(CONTEXT) } else { 0 });
    let shown = &line[shown_from..line.floor_char_boundary(start + 2 * CONTEXT)];
    let start = start - shown_from;
    let annotation =
        kind.span(start..start + token_length(&shown[start..])).label(Some(text).filter(|text| !text.is_empty()));
    let snippet = Snippet::source(shown.to_owned()).line_start(pos.line as usize).path(location.file.label());
    Some(snippet.annotation(annotation).into())
}

/// The length of the name, key or annotation that a text starts with, or else of its first character.
fn token_length(text: &str) -> usize {
    let is_part: fn(char) -> bool = match text.as_bytes() {
        [b'#', ..] | [b'-', b'-', b'-', ..] => |c| !c.is_whitespace(),
        _ => |c| c.is_alphanumeric() || c == '_',
    };
    text.find(|c| !is_part(c)).unwrap_or(text.len()).max(text.chars().next().map_or(0, char::len_utf8))
}

fn call_stack(program: &Program, error: &Error) -> Option<String> {
    let calls =
        error.stack.iter().filter_map(|call| Some(format!("\n  {} in {}", program.locate(call.pos)?, call.function)));
    let mut calls: Vec<_> = calls.collect();
    if calls.len() > MAX_CALLS {
        let omitted = format!("\n  ... {} more calls ...", calls.len() - MAX_CALLS);
        calls.splice(MAX_CALLS / 2..calls.len() - MAX_CALLS / 2, [omitted]);
    }
    // The top level alone says nothing that the excerpt does not.
    let adds_something = calls.len() > 1
        || error.stack.iter().any(|call| (call.pos.file, call.pos.line) != (error.pos.file, error.pos.line));
    adds_something.then(|| format!("call stack, innermost first:{}", calls.concat()))
}
