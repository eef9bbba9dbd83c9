//! What each overlay matcher saw, and what it decided.

use overprint_yaml::Node;
use overprint_ytt::{Candidate, Search, Trace};

use super::Printer;
use super::printer::{WIDE, inline};
use crate::cli::terminal::{CYAN, DIM, GREEN, RED, one_line, paint};
use crate::stamp::plain_text;

const NARROW: usize = 88;

pub(super) fn print(printer: &Printer<'_>, trace: &Trace) -> String {
    let limit = if printer.view.wide { WIDE } else { NARROW };
    let mut text = String::new();
    for search @ Search { matcher, path, right, candidates, .. } in trace.searches.iter() {
        let Some(matcher) = matcher else { continue };
        let place = paint(CYAN, printer.place(*matcher).unwrap_or_default());
        let among = path.as_deref().map_or("the documents".into(), path_text);
        let (accepted, seen) = (search.accepted(), candidates.len());
        text += &format!("{place} matched {accepted} of {seen} in {among}\n  right: {}\n", inline(right, limit));
        for Candidate { index, left, verdict } in candidates.iter() {
            let verdict = match verdict {
                Some(true) => paint(GREEN, "yes"),
                Some(false) => paint(DIM, "no "),
                None => paint(RED, "err"),
            };
            text += &format!("  {verdict}  index: {}  left: {}\n", inline(index, limit), inline(&left.value, limit));
        }
    }
    text
}

fn path_text(path: &[Node]) -> String {
    let step = |step: &Node| match step {
        Node::Int(index) => format!("[{index}]"),
        key => format!(".{}", plain_text(key).replace('.', "\\.")),
    };
    match path {
        [] => "the document".into(),
        _ => one_line(path.iter().map(step).collect::<String>().trim_start_matches('.')),
    }
}
