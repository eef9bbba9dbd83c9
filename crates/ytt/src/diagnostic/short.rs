//! The one-line form.

use overprint_starlark::Error;
use overprint_yaml::Pos;

use crate::Program;

const MAX_LENGTH: usize = 1000;
const MAX_LABELS: usize = 3;
const MAX_ERRORS: usize = 5;

pub(super) fn render(program: &Program, error: &Error) -> String {
    let all = std::iter::once(error).chain(&error.siblings);
    let mut parts: Vec<_> = all.take(MAX_ERRORS).map(|error| one(program, error)).collect();
    if error.siblings.len() >= MAX_ERRORS {
        parts.push(format!("and {} more", error.siblings.len() + 1 - MAX_ERRORS));
    }
    parts.join("; ")
}

fn one(program: &Program, error: &Error) -> String {
    let placed = |pos: Pos, text: &str| match program.locate(pos) {
        Some(location) => format!("{location}: {text}"),
        None => text.into(),
    };
    let mut details: Vec<_> =
        error.labels.iter().take(MAX_LABELS).map(|label| placed(label.pos, &label.text)).collect();
    let outermost =
        error.stack.last().filter(|call| (call.pos.file, call.pos.line) != (error.pos.file, error.pos.line));
    details
        .extend(outermost.and_then(|call| program.locate(call.pos)).map(|location| format!("called from {location}")));
    details.extend(error.help.first().cloned());

    let mut text = placed(error.pos, &format!("{:.MAX_LENGTH$}", error.message));
    if !details.is_empty() {
        text += &format!(" ({:.MAX_LENGTH$})", details.join("; "));
    }
    text.split(char::is_control).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}
