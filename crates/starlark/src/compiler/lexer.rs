//! Splits source into tokens. Indentation means nothing in this dialect.

use bstr::ByteSlice;
use overprint_yaml::{Pos, Text};

use super::ast::BinaryOp;
use super::literal;
use super::source::{Piece, Source};
use super::token::{Symbol, Token, is_reserved};
use crate::{Error, Result};

pub(super) struct Lexer<'a> {
    text: &'a [u8],
    /// The pieces that have not begun yet.
    pieces: &'a [Piece],
    offset: usize,
    /// The position of `offset`.
    pos: Pos,
    open_brackets: Vec<Pos>,
}

/// Whether a field of this name can follow a dot.
pub fn is_identifier(word: &[u8]) -> bool {
    !word.is_empty()
        && word_length(word) == word.len()
        && !word[0].is_ascii_digit()
        && Symbol::spelled(word).is_none()
        && !is_reserved(word)
}

fn word_length(text: &[u8]) -> usize {
    let ascii = text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
    if text.get(ascii).is_none_or(u8::is_ascii) {
        return ascii;
    }
    let is_word = |c: char| c.is_alphabetic() || c.is_ascii_digit() || c == '_';
    text.char_indices().find(|(_, _, c)| !is_word(*c)).map_or(text.len(), |(start, ..)| start)
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { text: &source.text, pieces: &source.pieces, offset: 0, pos: Pos::default(), open_brackets: Vec::new() }
    }

    pub fn next_token(&mut self) -> Result<(Token, Pos)> {
        loop {
            if let Some((id, operands)) = self.enter_piece() {
                self.refuse_open_bracket()?;
                return Ok((Token::Directive(id, operands), self.pos));
            }
            let pos = self.pos;
            let rest = &self.text[self.offset..];
            match rest {
                [] => return self.refuse_open_bracket().map(|()| (Token::EndOfFile, pos)),
                [b' ' | b'\t', ..] => self.skip(rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()),
                [b'#', ..] => self.skip(rest.find_byte(b'\n').unwrap_or(rest.len())),
                [b'\\', b'\n', ..] => self.skip_line(2),
                [b'\n', ..] => {
                    self.skip_line(1);
                    if self.open_brackets.is_empty() {
                        return Ok((Token::Newline, pos));
                    }
                }
                _ => return self.token(rest).map(|token| (token, pos)).map_err(|error| error.at(pos)),
            }
        }
    }

    /// Takes on the position of a piece that starts here, and gives its directive.
    fn enter_piece(&mut self) -> Option<(u32, super::Operands)> {
        let (piece, later) = self.pieces.split_first().filter(|(piece, _)| piece.offset == self.offset)?;
        self.pieces = later;
        self.pos = piece.pos;
        piece.directive
    }

    fn refuse_open_bracket(&self) -> Result<()> {
        self.open_brackets.last().map_or(Ok(()), |pos| Err(Error::syntax("this bracket is never closed", *pos)))
    }

    fn skip(&mut self, bytes: usize) {
        let passed = &self.text[self.offset..self.offset + bytes];
        self.pos.column += passed.iter().filter(|byte| **byte & 0xc0 != 0x80).count() as u32;
        self.offset += bytes;
    }

    fn skip_line(&mut self, bytes: usize) {
        self.offset += bytes;
        // The last line's end stays on that line, so that an error at the end of the file has text to show.
        if self.offset < self.text.len() {
            self.pos = Pos { line: self.pos.line + 1, column: 1, ..self.pos };
        }
    }

    fn token(&mut self, rest: &'a [u8]) -> Result<Token> {
        let (token, length) = match rest {
            [b'"' | b'\'', ..] | [b'r', b'"' | b'\'', ..] => return self.string(rest),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => literal::number(rest)?,
            _ => match word_length(rest) {
                0 => punctuation(rest)?,
                length => (word(&rest[..length])?, length),
            },
        };
        match token {
            Token::Symbol(Symbol::OpenParen | Symbol::OpenBracket | Symbol::OpenBrace) => {
                self.open_brackets.push(self.pos);
            }
            Token::Symbol(Symbol::CloseParen | Symbol::CloseBracket | Symbol::CloseBrace) => {
                self.open_brackets.pop();
            }
            _ => {}
        }
        self.skip(length);
        Ok(token)
    }

    fn string(&mut self, rest: &'a [u8]) -> Result<Token> {
        let (text, length) = literal::string(rest)?;
        for line in rest[..length].split_inclusive(|byte| *byte == b'\n') {
            if self.enter_piece().is_some() {
                return Err(literal::unclosed_string());
            }
            if line.ends_with(b"\n") { self.skip_line(line.len()) } else { self.skip(line.len()) }
        }
        Ok(Token::Str(text))
    }
}

fn word(text: &[u8]) -> Result<Token> {
    if is_reserved(text) {
        let name = text.as_bstr();
        let help = match text {
            b"is" => "compare with `==` or `!=`".into(),
            _ => format!("to read a field of that name, write `[\"{name}\"]`"),
        };
        return Err(Error::syntax(format!("`{name}` is a reserved word"), Pos::default()).with_help(help));
    }
    Ok(Symbol::spelled(text).map_or_else(|| Token::Name(Text::new(text)), Token::Symbol))
}

fn punctuation(rest: &[u8]) -> Result<(Token, usize)> {
    for length in [2, 1] {
        let Some(text) = rest.get(..length) else { continue };
        if let Some(symbol) = Symbol::spelled(text) {
            return Ok((Token::Symbol(symbol), length));
        }
        match (BinaryOp::spelled(text), rest.get(length)) {
            (Some(op), Some(b'=')) => return Ok((Token::Update(op), length + 1)),
            (Some(op), _) => return Ok((Token::Operator(op), length)),
            (None, _) => {}
        }
    }
    let found = rest.chars().next().unwrap_or_default();
    let error = Error::syntax(format!("unexpected character {found:?}"), Pos::default());
    Err(match found {
        '!' => error.with_help("write `not` to negate"),
        '“' | '”' | '‘' | '’' => error.with_help("replace typographic quotes with straight ones"),
        _ if found.is_whitespace() => {
            error.with_help("this is a non-breaking or other special space: type a plain one")
        }
        _ => error,
    })
}
