//! `ytt fmt`: YAML in one layout, with its comments.
//!
//! ytt's own drops some `---`, writes `{}` and `[]` as null and leaves keys unquoted. This one keeps the meaning.

use foldhash::HashMap;
use overprint_starlark::{Error, Result};
use overprint_yaml::{Comment, FileId, Item, Node, Stream, deeper, to_yaml};

use crate::template::explain_syntax;
use crate::{Diagnostic, Program};

const INDENT: usize = 2;

/// Every YAML file of a program, formatted, one after another.
pub fn format(program: &Program) -> Result<String, Diagnostic> {
    let yaml_files = program.files().filter(|(_, file)| file.kind.is_yaml());
    yaml_files.map(|(id, _)| format_file(program, id).map_err(|error| program.diagnose(error))).collect()
}

fn format_file(program: &Program, id: FileId) -> Result<String> {
    let file = program.known_file(id)?;
    let content = file.content()?;
    let stream = Stream::parse(content, id, program.options().strict).map_err(|error| explain_syntax(file, error))?;
    let mut printer = Printer { unread: &stream.comments, ..Printer::default() };
    stream.documents.iter().for_each(|document| printer.note_columns(document));
    for (place, document) in stream.documents.iter().enumerate() {
        printer.document(document, place == 0, place == 0 && stream.starts_implicitly)?;
    }
    if printer.comments_above(u32::MAX, 0, true) {
        printer.out.push_str("---\n");
    }
    Ok(printer.out)
}

#[derive(Default)]
struct Printer<'a> {
    out: String,
    unread: &'a [Comment<'a>],
    /// Where the last node of each line starts. That node gets the line's comment.
    last_columns: HashMap<u32, u32>,
    /// A node that has comments above it stands between blank lines.
    owes_blank_line: bool,
    /// Whether the output ends with a `|+` block, to which a blank line would add.
    follows_kept_lines: bool,
    /// Whether the output ends with a `-`, after which a first child may follow.
    follows_dash: bool,
}

impl<'a> Printer<'a> {
    fn note_columns(&mut self, item: &Item) {
        let last = self.last_columns.entry(item.pos.line).or_default();
        *last = item.pos.column.max(*last);
        deeper(|| item.value.children().for_each(|child| self.note_columns(child)));
    }

    fn document(&mut self, item: &Item, is_first: bool, is_implicit: bool) -> Result<()> {
        let has_comments = !is_implicit && self.comments_above(item.pos.line, 0, true);
        let comment = if is_implicit { None } else { self.comment_beside(item) };
        let is_scalar = item.value.children().next().is_none() && !item.value.is_null();
        if has_comments || comment.is_some() || !is_first {
            self.start_line(0);
            self.out.push_str("---");
            self.end_line(comment);
        }
        if is_scalar {
            let text = to_yaml(&item.value);
            self.out.push_str(&text);
            self.follows_kept_lines = keeps_lines(&text);
        }
        self.children(&item.value, 0)?;
        self.owes_blank_line |= has_comments;
        Ok(())
    }

    fn children(&mut self, node: &Node, indent: usize) -> Result<()> {
        for (place, item) in node.children().enumerate() {
            let has_comments = self.comments_above(item.pos.line, indent, place > 0);
            self.start_line(indent);
            match node.as_map() {
                Some(map) => self.key(&map[place].key, item)?,
                None => self.out.push('-'),
            }
            let comment = self.comment_beside(item);
            if item.value.children().next().is_none() {
                self.scalar(&item.value, comment, indent);
            } else {
                self.follows_dash = node.as_seq().is_some() && comment.is_none();
                if !self.follows_dash {
                    self.end_line(comment);
                }
                deeper(|| self.children(&item.value, indent + INDENT))?;
            }
            self.owes_blank_line |= has_comments;
        }
        Ok(())
    }

    fn key(&mut self, key: &Node, item: &Item) -> Result<()> {
        let entry = to_yaml(&Node::map([(key.clone(), Node::Null)]));
        let written = entry.strip_suffix(" null\n").filter(|written| !written.contains('\n'));
        let refusal = || Error::syntax("a key that is a collection or spans lines cannot be formatted", item.pos);
        self.out.push_str(written.ok_or_else(refusal)?);
        Ok(())
    }

    fn scalar(&mut self, value: &Node, mut comment: Option<&Comment<'_>>, indent: usize) {
        if value.is_null() && comment.is_some() {
            return self.end_line(comment);
        }
        let text = to_yaml(value);
        let mut lines = text.lines();
        let first = lines.next().unwrap_or_default();
        if text.len() > first.len() + 1 && comment.is_some_and(|comment| !comment.in_block_header) {
            self.end_line(comment.take());
            self.start_line(indent + INDENT);
        } else {
            self.out.push(' ');
        }
        self.out.push_str(first);
        self.end_line(comment);
        for line in lines {
            self.start_line(indent);
            self.out.extend([line, "\n"]);
        }
        self.follows_kept_lines = keeps_lines(&text);
    }

    /// Writes the comments that come before a line, and tells whether there were any.
    fn comments_above(&mut self, line: u32, indent: usize, is_set_apart: bool) -> bool {
        let (above, rest) = self.unread.split_at(self.unread.partition_point(|comment| comment.pos.line < line));
        self.unread = rest;
        if above.is_empty() {
            return false;
        }
        if std::mem::take(&mut self.follows_dash) {
            self.out.push('\n');
        }
        self.owes_blank_line |= is_set_apart;
        for comment in above {
            self.start_line(indent);
            self.out.extend(["#", comment.text, "\n"]);
        }
        true
    }

    fn comment_beside(&mut self, item: &Item) -> Option<&'a Comment<'a>> {
        let (comment, rest) = self.unread.split_first()?;
        let is_last_on_line = self.last_columns.get(&item.pos.line) == Some(&item.pos.column)
            && item.value.children().next().is_none_or(|child| child.pos != item.pos);
        let is_own = comment.pos.line == item.pos.line && is_last_on_line;
        is_own.then(|| {
            self.unread = rest;
            comment
        })
    }

    fn start_line(&mut self, indent: usize) {
        if std::mem::take(&mut self.follows_dash) {
            return self.out.push(' ');
        }
        let is_set_apart = std::mem::take(&mut self.owes_blank_line) & !std::mem::take(&mut self.follows_kept_lines);
        self.out.extend(is_set_apart.then_some('\n'));
        self.out.extend(std::iter::repeat_n(' ', indent));
    }

    fn end_line(&mut self, comment: Option<&Comment<'_>>) {
        self.out.extend(comment.into_iter().flat_map(|comment| [" #", comment.text]));
        self.out.push('\n');
    }
}

fn keeps_lines(scalar: &str) -> bool {
    scalar.lines().next().is_some_and(|header| header.starts_with('|') && header.ends_with('+'))
}
