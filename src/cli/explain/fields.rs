//! Objects as YAML, with a comment beside each field that says where it was last set.

use overprint_yaml::{Item, Node, deeper, to_yaml};
use overprint_ytt::{Action, Trace};

use super::Printer;
use crate::cli::terminal::{CYAN, DIM, one_line, paint};

/// One long line does not push all the comments out of sight.
const MAX_COMMENT_COLUMN: usize = 64;

pub(super) fn print(printer: &Printer<'_>, trace: &Trace, objects: &[Item]) -> String {
    let mut text = String::new();
    for object in objects {
        let mut lines = Lines { printer, lines: Vec::new() };
        let origin = printer.place(object.pos).unwrap_or_default();
        if is_leaf(&object.value) {
            lines.push(String::new(), "", &to_yaml(&object.value), Some(&origin));
        }
        lines.children(&object.value, String::new(), "", &origin);
        let width = |(line, _): &(String, Option<String>)| line.chars().count();
        let column = lines.lines.iter().map(width).filter(|width| *width <= MAX_COMMENT_COLUMN).max().unwrap_or(0);
        text += "---\n";
        for (line, comment) in lines.lines {
            text += &match comment {
                Some(comment) => format!("{line:column$}  {}\n", paint(CYAN, format_args!("# {comment}"))),
                None => line + "\n",
            };
        }
    }
    for edit in trace.edits.iter().filter(|edit| edit.action == Action::Remove && edit.path.is_empty()) {
        let name = edit.old.as_ref().map(|old| one_line(&(printer.name_of)(&old.value))).unwrap_or_default();
        text += &paint(DIM, format_args!("# {name} was removed by {}", printer.place(edit.pos).unwrap_or_default()));
        text += "\n";
    }
    text
}

fn is_leaf(node: &Node) -> bool {
    node.as_map().is_none_or(|map| map.is_empty()) && node.as_seq().is_none_or(|items| items.is_empty())
}

struct Lines<'a> {
    printer: &'a Printer<'a>,
    /// Each with its comment.
    lines: Vec<(String, Option<String>)>,
}

impl Lines<'_> {
    /// `lead` starts the first line, where it may hold the dashes of enclosing lists, and `indent` the others.
    fn children(&mut self, node: &Node, mut lead: String, indent: &str, inherited: &str) {
        let entries = node.as_map().into_iter().flat_map(|map| map.iter()).map(|entry| (Some(&entry.key), &entry.item));
        let items = node.as_seq().into_iter().flat_map(|items| items.iter()).map(|item| (None, item));
        let inner = format!("{indent}  ");
        for (key, Item { value, pos, .. }) in entries.chain(items) {
            // What code computed has no position of its own.
            let origin = self.printer.place(*pos).unwrap_or_else(|| inherited.into());
            let lead = std::mem::replace(&mut lead, indent.into());
            // The writer spells each line, so that quoting is as in the output.
            let holding = |value: Node| {
                to_yaml(
                    &key.map_or_else(|| Node::seq([value.clone()]), |key| Node::map([(key.clone(), value.clone())])),
                )
            };
            if is_leaf(value) {
                self.push(lead, indent, &holding(value.clone()), Some(&origin));
            } else if key.is_none() {
                deeper(|| self.children(value, lead + "- ", &inner, &origin));
            } else {
                self.push(lead, indent, holding(Node::Null).trim_end_matches(" null\n"), None);
                let indent = if value.as_seq().is_some() { indent } else { &inner };
                deeper(|| self.children(value, indent.into(), indent, &origin));
            }
        }
    }

    fn push(&mut self, lead: String, indent: &str, yaml: &str, comment: Option<&str>) {
        let mut lines = yaml.lines();
        self.lines.push((lead + lines.next().unwrap_or_default(), comment.map(String::from)));
        self.lines
            .extend(lines.map(|line| (if line.is_empty() { String::new() } else { format!("{indent}{line}") }, None)));
    }
}
