//! Choosing and writing the style of a string.

use std::io::Write;

use crate::scalar::looks_like_another_type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    Plain,
    Single,
    Double,
    Literal,
}

/// The style that go-yaml gives a string in block context.
#[inline]
pub fn quoting_of(text: &str) -> Quoting {
    let is_ordinary = |byte: u8| matches!(byte, b'!'..=b'~') & (byte != b':');
    // Folding instead of stopping early lets the compiler check many bytes at once.
    if !text.bytes().fold(true, |all, byte| all & is_ordinary(byte)) {
        return quoting_of_unusual(text);
    }
    if looks_like_another_type(text) {
        Quoting::Double
    } else if starts_with_indicator(text) {
        Quoting::Single
    } else {
        Quoting::Plain
    }
}

fn quoting_of_unusual(text: &str) -> Quoting {
    let is_simple = |byte: u8| matches!(byte, b' '..=b'~' | b'\n');
    let mut has_rare_break = false;
    if !text.bytes().fold(true, |all, byte| all & is_simple(byte)) {
        if !text.chars().all(is_printable) || text.contains(" \u{2028}") || text.contains(" \u{2029}") {
            return Quoting::Double;
        }
        has_rare_break = text.contains(is_break);
    }
    if text.contains('\n') {
        return if text.ends_with(' ') || text.contains(" \n") { Quoting::Double } else { Quoting::Literal };
    }
    if looks_like_another_type(text) || (has_rare_break && (text.contains("\u{2028} ") || text.contains("\u{2029} "))) {
        return Quoting::Double;
    }
    let is_unsafe_plain = has_rare_break
        || starts_with_indicator(text)
        || text.ends_with([' ', ':'])
        || text.as_bytes().windows(2).any(|pair| pair == b": " || pair == b" #");
    if is_unsafe_plain { Quoting::Single } else { Quoting::Plain }
}

fn starts_with_indicator(text: &str) -> bool {
    match text.as_bytes() {
        [b'-' | b'?'] | [b'-' | b'?', b' ', ..] | [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] => true,
        [first, ..] => !first.is_ascii_alphanumeric() && b" #,[]{}&*!|>'\"%@`".contains(first),
        [] => false,
    }
}

fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && c != '\u{feff}'
}

/// The line breaks of YAML 1.1.
pub(super) fn is_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

pub fn write_double_quoted(out: &mut Vec<u8>, text: &str) {
    // go-yaml escapes every character of a string that starts with a byte-order mark.
    let escape_all = text.starts_with('\u{feff}');
    out.push(b'"');
    for c in text.chars() {
        if is_printable(c) && !is_break(c) && c != '"' && c != '\\' && !escape_all {
            out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
            continue;
        }
        let _ = match (named_escape(c), u32::from(c)) {
            (Some(name), _) => out.write_all(&[b'\\', name]),
            (None, code @ ..=0xff) => write!(out, "\\x{code:02X}"),
            (None, code @ ..=0xffff) => write!(out, "\\u{code:04X}"),
            (None, code) => write!(out, "\\U{code:08X}"),
        };
    }
    out.push(b'"');
}

fn named_escape(c: char) -> Option<u8> {
    Some(match c {
        '\0' => b'0',
        '\x07' => b'a',
        '\x08' => b'b',
        '\t' => b't',
        '\n' => b'n',
        '\x0b' => b'v',
        '\x0c' => b'f',
        '\r' => b'r',
        '\x1b' => b'e',
        '"' => b'"',
        '\\' => b'\\',
        '\u{85}' => b'N',
        '\u{a0}' => b'_',
        '\u{2028}' => b'L',
        '\u{2029}' => b'P',
        _ => return None,
    })
}

pub(super) fn write_single_quoted(out: &mut Vec<u8>, text: &str, indent: usize) {
    out.push(b'\'');
    write_lines(out, &text.replace('\'', "''"), indent, false);
    out.push(b'\'');
}

/// Writes a literal block, and tells whether it ended its last line.
pub(super) fn write_literal(out: &mut Vec<u8>, text: &str, indent: usize) -> bool {
    out.push(b'|');
    if text.starts_with(|c| c == ' ' || is_break(c)) {
        out.push(b'2');
    }
    let without_last_break = text.strip_suffix(is_break);
    match without_last_break {
        None => out.push(b'-'),
        Some(rest) if rest.is_empty() || rest.ends_with(is_break) => out.push(b'+'),
        Some(_) => {}
    }
    out.push(b'\n');
    write_lines(out, text, indent, true);
    without_last_break.is_some()
}

/// Copies a text, indenting each line that is not empty.
fn write_lines(out: &mut Vec<u8>, text: &str, indent: usize, indent_first: bool) {
    let mut indent_next = indent_first;
    let mut write_line = |line: &str| {
        if std::mem::replace(&mut indent_next, true) && !line.starts_with(is_break) {
            out.resize(out.len() + indent, b' ');
        }
        out.extend_from_slice(line.as_bytes());
    };
    if text.is_ascii() {
        text.split_inclusive('\n').for_each(&mut write_line);
    } else {
        text.split_inclusive(is_break).for_each(&mut write_line);
    }
}
