//! Styles, and messages for people. Streams from `anstream` drop the styles for a pipe and for NO_COLOR.

use std::fmt::Display;
use std::io::Write;

use anstyle::{AnsiColor, Style};

use crate::offline::{Manifests, Severity};

pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn severity(severity: Severity) -> String {
    paint(if severity == Severity::Error { RED } else { YELLOW }.bold(), format_args!("{severity}:"))
}

pub fn error(message: impl Display) {
    say(&severity(Severity::Error), message);
}

pub fn warning(message: impl Display) {
    say(&severity(Severity::Warning), message);
}

pub fn note(message: impl Display) {
    say(&paint(CYAN.bold(), "note:"), message);
}

fn say(label: &str, message: impl Display) {
    // With standard error closed there is nobody to tell.
    let _ = writeln!(anstream::stderr(), "{label} {message}");
}

/// Fails with the errors in the manifests, after showing the warnings.
pub fn check(manifests: &Manifests) -> anyhow::Result<()> {
    manifests.problems.iter().filter(|problem| !problem.is_error()).for_each(warning);
    manifests.check()
}

/// Users' text, kept to one line so that it cannot leave a comment or pose as another message.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
            true => line.extend(character.escape_default()),
            false => line.push(character),
        }
    }
    line
}

/// `1 error`, `2 errors`
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `Workload team/shop and 2 others`
pub fn and_others(names: &[String]) -> String {
    match names {
        [first, others @ ..] if !others.is_empty() => format!("{first} and {}", count(others.len(), "other")),
        _ => names.concat(),
    }
}
