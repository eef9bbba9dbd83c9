//! `-o pos`: each node beside the file and line that it came from.

use std::io::Write;

use overprint_yaml::{Item, Node, Pos, deeper, to_yaml};
use overprint_ytt::Program;

/// The room that the column of locations gets when one does not fit.
const SLACK: usize = 10;

pub(super) fn write<'a>(out: &mut Vec<u8>, program: &Program, documents: impl Iterator<Item = &'a Item>) {
    let mut printer = Printer { out, program, width: 0 };
    for document in documents {
        printer.line(document.pos, 0, "[doc]");
        printer.value(&document.value, 1);
    }
}

struct Printer<'a> {
    out: &'a mut Vec<u8>,
    program: &'a Program,
    width: usize,
}

impl Printer<'_> {
    fn line(&mut self, pos: Pos, depth: usize, text: &str) {
        let location = self.program.locate(pos).map(|location| location.to_string()).unwrap_or_default();
        if location.len() > self.width {
            self.width = location.len() + SLACK;
        }
        let (margin, indent) = (" ".repeat(self.width - location.len()), "  ".repeat(depth));
        let _ = writeln!(self.out, "{margin}{location} | {indent}{text}");
    }

    fn value(&mut self, node: &Node, depth: usize) {
        if !node.is_collection() {
            return self.line(Pos::default(), depth, &scalar(node));
        }
        for (place, item) in node.children().enumerate() {
            let head = match node.as_map().map(|map| &map[place].key) {
                Some(Node::Str(key)) => format!("{key}:"),
                Some(key) => format!("{}:", scalar(key)),
                None => format!("[{place}]"),
            };
            match Some(&item.value).filter(|value| !value.is_collection()).map(scalar) {
                Some(text) if !text.contains('\n') => self.line(item.pos, depth, &format!("{head} {text}")),
                _ => {
                    self.line(item.pos, depth, &head);
                    deeper(|| self.value(&item.value, depth + 1));
                }
            }
        }
    }
}

fn scalar(node: &Node) -> String {
    let mut text = to_yaml(node);
    text.pop();
    text
}
