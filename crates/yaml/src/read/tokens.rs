//! The scanner's tokens with one of look-ahead, and comments set aside.
//!
//! Tokens are read rather than events because comments attach to the line of an item's dash, which no event gives.

use granit_parser::{ErrorKind, Marker, ScalarStyle, ScanError, Scanner, StrInput, TokenType};

use super::{Comment, ParseError, Step};
use crate::{FileId, MAX_DEPTH, Pos};

pub(super) const ALIAS_KEY_HELP: &str = "an alias used as a key needs a space before its colon";
const HARD_SPACE: char = '\u{a0}';

pub(super) struct Tokens<'a> {
    source: &'a str,
    file: FileId,
    has_hard_spaces: bool,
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
            has_hard_spaces: source.contains(HARD_SPACE),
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
                TokenType::Scalar { style: ScalarStyle::Plain { .. }, value, .. } if self.has_hard_spaces => {
                    self.refuse_hard_space(value, &span.start)?;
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

    /// YAML pasted from a page may be indented, or have its `: ` or `- `, with non-breaking spaces. It would read as text.
    fn refuse_hard_space(&self, scalar: &str, start: &Marker) -> Step<()> {
        let before =
            self.source.get(..start.byte_offset().unwrap_or_default()).unwrap_or_default().trim_end_matches(' ');
        let starts_line = before.ends_with(['\n', '\r']) || (before.is_empty() && self.source.contains(['\n', '\r']));
        match scalar.split_once(HARD_SPACE) {
            Some((word, _))
                if starts_line && (matches!(word, "" | "-") || (word.ends_with(':') && !word.contains(' '))) =>
            {
                let mut error = ParseError::new(
                    "this line has a non-breaking space (U+00A0) where YAML needs a plain one",
                    self.locate(start),
                );
                error.help = Some("type a plain space; if it is meant as text, put quotes around it");
                Err(error)
            }
            _ => Ok(()),
        }
    }

    fn locate(&self, marker: &Marker) -> Pos {
        Pos { file: self.file, line: marker.line() as u32, column: marker.col() as u32 + 1 }
    }

    fn line_at(&self, marker: &Marker) -> &str {
        self.source.lines().nth(marker.line().saturating_sub(1)).unwrap_or_default().trim_start()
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
            ErrorKind::SimpleKeyExpected if self.line_at(error.marker()).starts_with('*') => Some(ALIAS_KEY_HELP),
            ErrorKind::TabInPlainScalar
            | ErrorKind::TabNotAllowed
            | ErrorKind::TabInBlockIndentation
            | ErrorKind::TabInIndentation => Some("indent with spaces"),
            _ => None,
        };
        Box::new(ParseError { message: error.info(), pos: self.locate(error.marker()), help })
    }
}

pub(super) fn too_deep(pos: Pos) -> Box<ParseError> {
    ParseError::new(format!("nesting is deeper than the limit of {MAX_DEPTH} levels"), pos)
}
