//! Number and string literals. Each reader gives its value and how many bytes it took.

use bstr::ByteSlice;
use num_bigint::BigInt;
use overprint_yaml::{Pos, Text};

use super::token::Token;
use crate::{Error, Result};

/// Reading digits takes quadratic time, and compiling has no fuel to pay for it.
const MAX_DIGITS: usize = 4096;

fn invalid(message: &str) -> Error {
    Error::syntax(message, Pos::default())
}

pub(super) fn unclosed_string() -> Error {
    invalid("this string is never closed")
}

pub(super) fn number(text: &[u8]) -> Result<(Token, usize)> {
    let digits_end = |from: usize, radix: u32| {
        from + text.iter().skip(from).take_while(|byte| char::from(**byte).is_digit(radix)).count()
    };
    let radix = match text {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => 10,
    };
    if radix != 10 {
        let end = digits_end(2, radix);
        return Ok((integer(&text[2..end], radix)?, end));
    }
    let whole = digits_end(0, 10);
    let mut end = if text.get(whole) == Some(&b'.') { digits_end(whole + 1, 10) } else { whole };
    if matches!(text.get(end), Some(b'e' | b'E')) {
        end = digits_end(end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-'))), 10);
    }
    let literal = &text[..end];
    if end > whole {
        let number = literal.to_str_lossy().parse().ok().filter(|number: &f64| number.is_finite());
        return Ok((Token::Float(number.ok_or_else(|| invalid("invalid float literal"))?), end));
    }
    if literal.starts_with(b"0") && literal.iter().any(|digit| *digit != b'0') {
        return Err(invalid("an integer may not start with 0").with_help("write an octal number as in `0o755`"));
    }
    Ok((integer(literal, 10)?, end))
}

fn integer(digits: &[u8], radix: u32) -> Result<Token> {
    if let Ok(number) = i64::from_str_radix(&digits.to_str_lossy(), radix) {
        return Ok(Token::Int(number));
    }
    if digits.len() > MAX_DIGITS {
        return Err(invalid(&format!("an integer literal is longer than the limit of {MAX_DIGITS} digits")));
    }
    let number = BigInt::parse_bytes(digits, radix).ok_or_else(|| invalid("invalid integer literal"))?;
    Ok(Token::BigInt(Box::new(number)))
}

pub(super) fn string(text: &[u8]) -> Result<(Text, usize)> {
    let is_raw = text.starts_with(b"r");
    let quoted = &text[usize::from(is_raw)..];
    let is_triple = quoted.starts_with(b"\"\"\"") || quoted.starts_with(b"'''");
    let (quote, body) = quoted.split_at(if is_triple { 3 } else { 1 });
    let mut end = 0;
    loop {
        let rest = body.get(end..).unwrap_or_default();
        end += memchr::memchr3(quote[0], b'\\', b'\n', rest).ok_or_else(unclosed_string)?;
        match body[end] {
            b'\\' => end += 2,
            b'\n' if !is_triple => return Err(unclosed_string()),
            _ if body[end..].starts_with(quote) => break,
            _ => end += 1,
        }
    }
    let content = &body[..end];
    let value = if is_raw || !content.contains(&b'\\') { Text::new(content) } else { unescape(content)?.into() };
    Ok((value, usize::from(is_raw) + 2 * quote.len() + end))
}

fn unescape(mut rest: &[u8]) -> Result<Vec<u8>> {
    let mut out = Vec::with_capacity(rest.len());
    while let Some((before, escape)) = rest.split_once_str("\\") {
        out.extend_from_slice(before);
        let numeric = |digits: Option<&[u8]>, radix| {
            let digits = digits.filter(|digits| digits.iter().all(u8::is_ascii_hexdigit));
            let byte = digits.and_then(|digits| u8::from_str_radix(&digits.to_str_lossy(), radix).ok());
            byte.ok_or_else(|| invalid("invalid numeric escape in string"))
        };
        let (byte, length) = match escape.first() {
            Some(b'\n') => (None, 1),
            Some(b'a') => (Some(0x07), 1),
            Some(b'b') => (Some(0x08), 1),
            Some(b'f') => (Some(0x0c), 1),
            Some(b'n') => (Some(b'\n'), 1),
            Some(b'r') => (Some(b'\r'), 1),
            Some(b't') => (Some(b'\t'), 1),
            Some(b'v') => (Some(0x0b), 1),
            Some(literal @ (b'\\' | b'\'' | b'"')) => (Some(*literal), 1),
            Some(b'x') => (Some(numeric(escape.get(1..3), 16)?), 3),
            Some(b'0'..=b'7') => {
                let length = escape.iter().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
                (Some(numeric(escape.get(..length), 8)?), length)
            }
            _ => (Some(b'\\'), 0),
        };
        out.extend(byte);
        rest = &escape[length..];
    }
    out.extend_from_slice(rest);
    Ok(out)
}
