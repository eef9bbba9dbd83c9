//! Edits of a document that is held in a string of another.

use std::ops::Range;

use super::Format;
use super::editor::{Care, Editor, Place, Splice};
use super::layout::{Layout, Style};
use crate::error::Problem;

/// How a string's content is written in a document.
struct Quoted {
    /// The content, without its quotes.
    range: Range<usize>,
    escapes: Escapes,
}

#[derive(Clone, Copy)]
enum Escapes {
    Backslash,
    /// Backslashes, but line breaks stand for themselves.
    BackslashWithinLines,
    DoubledQuote,
    /// None, and lines are indented by this much.
    Indented(usize),
}

impl Editor<'_> {
    /// Carries the splices of a document nested in a string over to the string as it is written here, so that its
    /// other escapes and line breaks stay. False if that cannot be done.
    pub fn splice_string(&mut self, place: &Place, splices: &[Splice]) -> Result<bool, Problem> {
        let (Some(content), Some(Quoted { range, escapes })) = (place.node.as_str(), self.quoted(place.layout)) else {
            return Ok(false);
        };
        let mut cursor = Cursor { written: &self.text[range.clone()], content, escapes, consumed: 0 };
        let mut locate = |splice: &Splice| {
            let start = cursor.advance_to(splice.range.start, !splice.range.is_empty())?;
            Some(range.end - start..range.end - cursor.advance_to(splice.range.end, false)?)
        };
        let Some(ranges) = splices.iter().map(&mut locate).collect::<Option<Vec<_>>>() else { return Ok(false) };
        for (range, Splice { text, .. }) in ranges.into_iter().zip(splices) {
            let escape = |text: &str| {
                let quoted = self.double_quoted(text);
                quoted[1..quoted.len() - 1].to_owned()
            };
            let escaped = match escapes {
                Escapes::Backslash => escape(text),
                Escapes::BackslashWithinLines => text.split('\n').map(escape).collect::<Vec<_>>().join(self.newline),
                Escapes::DoubledQuote => text.replace('\'', "''"),
                Escapes::Indented(indent) => self.indented(text, indent)?,
            };
            self.splice(range, escaped)?;
        }
        Ok(true)
    }

    fn quoted(&self, layout: &Layout) -> Option<Quoted> {
        let Range { start, end } = layout.range;
        let written = &self.text[start..end];
        let is_toml = self.format == Format::Toml;
        let (quote, escapes) = match layout.style {
            _ if self.care == Care::QuoteEverything => return None,
            Style::BlockScalar { indent } => {
                let body = start + written.find('\n')? + 1;
                return Some(Quoted { range: body..end, escapes: Escapes::Indented(indent) });
            }
            Style::Scalar if is_toml && written.starts_with("\"\"\"") => (3, Escapes::BackslashWithinLines),
            Style::Scalar if is_toml && written.starts_with("'''") => (3, Escapes::Indented(0)),
            Style::Scalar if is_toml && written.starts_with('\'') => (1, Escapes::Indented(0)),
            Style::Scalar if written.starts_with('\'') => (1, Escapes::DoubledQuote),
            Style::Scalar if written.starts_with('"') => (1, Escapes::Backslash),
            Style::Scalar => (0, Escapes::Indented(0)),
            _ => return None,
        };
        Some(Quoted { range: start + quote..end - quote, escapes })
    }
}

/// Walks a string's content and its written form side by side.
struct Cursor<'a> {
    /// What is left of each.
    written: &'a str,
    content: &'a str,
    escapes: Escapes,
    consumed: usize,
}

impl Cursor<'_> {
    /// Moves to an offset of the content, and gives the length of the written form that is left.
    fn advance_to(&mut self, offset: usize, skip_indentation: bool) -> Option<usize> {
        while self.consumed < offset {
            let wanted = self.content.chars().next()?;
            let (length, is_content) = self.next_written(wanted)?;
            self.written = self.written.get(length..)?;
            if is_content {
                self.content = &self.content[wanted.len_utf8()..];
                self.consumed += wanted.len_utf8();
            }
        }
        if skip_indentation && !self.content.starts_with(char::is_whitespace) {
            self.written = self.written.trim_start();
        }
        Some(self.written.len())
    }

    /// The length of the next written unit, and whether it stands for `wanted` or is only layout.
    fn next_written(&self, wanted: char) -> Option<(usize, bool)> {
        let next = self.written.chars().next()?;
        Some(match (self.escapes, next) {
            (Escapes::Backslash | Escapes::BackslashWithinLines, '\\') => match self.written.as_bytes().get(1)? {
                b'\r' | b'\n' => (self.written.len() - self.written[1..].trim_start().len(), false),
                b'u' => (6 * wanted.len_utf16(), true),
                b'U' => (10, true),
                b'x' => (4, true),
                _ => (2, true),
            },
            (Escapes::DoubledQuote, '\'') => (2, true),
            _ if next == wanted => (next.len_utf8(), true),
            (_, '\n') if wanted == ' ' => (1, true),
            (_, ' ' | '\t' | '\r' | '\n') => (1, false),
            _ => return None,
        })
    }
}
