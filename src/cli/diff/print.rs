//! A report as text for a terminal, and as Markdown for a pull request.

use super::report::{Group, Report, Verb};
use crate::cli::terminal::{BOLD, GREEN, RED, one_line, paint};

/// How many further owners of a group are named.
const NAMED_OWNERS: usize = 5;

/// GitHub refuses a comment of more than 65,536 characters.
const MARKDOWN_BYTES: usize = 60_000;
const MARKDOWN_WARNINGS: usize = 20;
const MARKDOWN_LINES_PER_GROUP: usize = 200;

/// What happens to the first member, and who else shares it. `quote` sets off each piece of users' text.
fn headings(group: &Group, quote: impl Fn(&str) -> String) -> (String, Option<String>) {
    let Some((first, others)) = group.members.split_first() else { return Default::default() };
    let owner = quote(&first.owner.to_string());
    let place = if group.step.is_empty() { owner } else { format!("step {} of {owner}", quote(&group.step)) };
    let object = quote(&first.object);
    let title = match group.action {
        Verb::Fail => format!("Fail: {place}"),
        Verb::Wait => format!("Wait: {place}"),
        Verb::Delete => format!("Delete {object}: {place}"),
        Verb::Rerun => format!("Re-run {object}: {place}"),
        Verb::Create => format!("Create {object}: {place}"),
        Verb::Change => format!("Change {object}: {place}"),
    };
    // An owner may lose several objects of one step, so deletions name the objects.
    let named = others.iter().take(NAMED_OWNERS).map(|member| match group.action {
        Verb::Delete => format!("{} in {}", quote(&member.object), quote(&member.owner.namespace)),
        _ => quote(&format!("{}/{}", member.owner.namespace, member.owner.name)),
    });
    let named = named.chain((others.len() > NAMED_OWNERS).then(|| "...".into())).collect::<Vec<_>>().join(", ");
    (title, (!others.is_empty()).then(|| format!("Likewise for {} more: {named}", others.len())))
}

pub fn text(report: &Report) -> String {
    let mut out = String::new();
    for group in &report.changes {
        let (title, others) = headings(group, one_line);
        out += &(paint(BOLD, title) + "\n");
        out.extend(others.map(|others| others + "\n"));
        for line in &group.lines {
            out += &match line.chars().next() {
                Some('-' | '!') => paint(RED, one_line(line)),
                Some('+') => paint(GREEN, one_line(line)),
                _ => one_line(line),
            };
            out.push('\n');
        }
        out.push('\n');
    }
    out + &one_line(&report.headline()) + "\n"
}

pub fn markdown(report: &Report) -> String {
    let mut out = format!("**{}**\n", one_line(&report.headline()));
    out.extend(
        report.warnings.iter().take(MARKDOWN_WARNINGS).map(|warning| format!("\nWarning: {}\n", code_span(warning))),
    );
    for (place, group) in report.changes.iter().enumerate() {
        let section = markdown_section(group);
        if out.len() + section.len() > MARKDOWN_BYTES {
            let left = report.changes.len() - place;
            return out + &format!("\n{left} more do not fit in a comment. `overprint diff` prints them all.\n");
        }
        out += &section;
    }
    out
}

fn markdown_section(group: &Group) -> String {
    let (title, others) = headings(group, code_span);
    let mut section = format!("\n#### {title}\n");
    section.extend(others.map(|others| format!("\n{others}\n")));
    if !group.lines.is_empty() {
        let mut body: String =
            group.lines.iter().take(MARKDOWN_LINES_PER_GROUP).map(|line| one_line(line) + "\n").collect();
        if group.lines.len() > MARKDOWN_LINES_PER_GROUP {
            body += &format!("  ... {} more lines\n", group.lines.len() - MARKDOWN_LINES_PER_GROUP);
        }
        let fence = backticks_around(&body, 3);
        section += &format!("\n{fence}diff\n{body}{fence}\n");
    }
    section
}

fn code_span(text: &str) -> String {
    let (text, ticks) = (one_line(text), backticks_around(text, 1));
    let padding = if text.contains('`') { " " } else { "" };
    format!("{ticks}{padding}{text}{padding}{ticks}")
}

/// A run of backticks longer than any in the text.
fn backticks_around(text: &str, at_least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}
