//! The scanner's tokens with one of look-ahead, and comments set aside.
//!
//! Tokens are read rather than events because comments attach to the line of an item's dash, which no event gives.

use granit_parser::{ErrorKind, Marker, ScalarStyle, ScanError, Scanner, StrInput, TokenType};

use super::{Comment, ParseError, Step};
use crate::{FileId, MAX_DEPTH, Pos};

pub(super) struct Tokens<'a> {
    source: &'a str,
    file: FileId,
    scanner: Scanner<'a, StrInput<'a>>,
    pub next: TokenType<'a>,
    pub pos: Pos,
    pub comments: Vec<Comment<'a>>,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str, file: FileId) -> Self {
        let options = granit_parser::options! {
            block_scalar_eof_without_line_feed: true,
            block_scalar_indent_at_least_one: true,
            bom_inside_document_as_content: true,
            max_buffered_comment_events: usize::MAX,
            flow_nesting_limit: MAX_DEPTH,
            block_nesting_limit: MAX_DEPTH,
        };
        Self {
            source,
            file,
            scanner: Scanner::with_options(StrInput::new(source), options),
            next: TokenType::stream_start(),
            pos: Pos::default(),
            comments: Vec::new(),
        }
    }

    /// Moves on by one token, and returns the one passed.
    pub fn advance(&mut self) -> Step<TokenType<'a>> {
        loop {
            let (span, token) = match self.scanner.next() {
                Some(Ok(token)) => token.into_parts(),
                Some(Err(error)) => return Err(self.explain(&error)),
                None => return Ok(std::mem::replace(&mut self.next, TokenType::stream_end())),
            };
            match &token {
                TokenType::StreamStart { .. } => continue,
                TokenType::Comment { comment, .. } => {
                    let start = span.start.byte_offset().unwrap_or_default();
                    let text = self.source.get(start + 1..start + 1 + comment.text().len()).unwrap_or_default();
                    let in_block_header = self.is_in_block_header(start);
                    self.comments.push(Comment { text, pos: self.locate(&span.start), in_block_header });
                    continue;
                }
                _ => {}
            }
            self.pos = self.locate(&span.start);
            return Ok(std::mem::replace(&mut self.next, token));
        }
    }

    /// The scanner gives such a comment just after its scalar.
    fn is_in_block_header(&self, offset: usize) -> bool {
        use ScalarStyle::{Folded, Literal};
        if !matches!(self.next, TokenType::Scalar { style: Literal { .. } | Folded { .. }, .. }) {
            return false;
        }
        let before = self.source.get(..offset).unwrap_or_default().trim_end_matches([' ', '\t']);
        before.trim_end_matches(|c: char| c == '+' || c == '-' || c.is_ascii_digit()).ends_with(['|', '>'])
    }

    fn locate(&self, marker: &Marker) -> Pos {
        Pos { file: self.file, line: marker.line() as u32, column: marker.col() as u32 + 1 }
    }

    fn explain(&self, error: &ScanError) -> Box<ParseError> {
        let help = match error.kind() {
            ErrorKind::RecursionLimitExceeded => return too_deep(self.locate(error.marker())),
            ErrorKind::CommentNotSeparated | ErrorKind::InvalidBlockScalarHeader => {
                Some("a comment needs a space before its `#`")
            }
            ErrorKind::PlainScalarStartsWithDashFlowIndicator => Some("put quotes around the dash"),
            ErrorKind::UnknownQuotedScalarEscape => {
                Some("double the backslash to keep it; a single quote needs none inside double quotes")
            }
            ErrorKind::TabNotAllowed | ErrorKind::TabInBlockIndentation | ErrorKind::TabInIndentation => {
                Some("indent with spaces")
            }
            _ => None,
        };
        Box::new(ParseError { message: error.info(), pos: self.locate(error.marker()), help })
    }
}

pub(super) fn too_deep(pos: Pos) -> Box<ParseError> {
    ParseError::new(format!("nesting is deeper than the limit of {MAX_DEPTH} levels"), pos)
}
