//! Percent-encoding, with the characters that Go leaves alone in each part of a URL.

use overprint_starlark::{Error, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode, percent_encode};

const fn keeping(mut marks: &[u8]) -> AsciiSet {
    let mut escaped = NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    while let [mark, rest @ ..] = marks {
        escaped = escaped.remove(*mark);
        marks = rest;
    }
    escaped
}

pub(super) static SEGMENT: AsciiSet = keeping(b"$&+=:@");
pub(super) static USER: AsciiSet = keeping(b"$&+,;=");
pub(super) static HOST: AsciiSet = keeping(b"!$&'()*+,;=:[]<>\"");
pub(super) static PATH: AsciiSet = keeping(b"$&+,/:;=@");
pub(super) static FRAGMENT: AsciiSet = keeping(b"$&+,/:;=@?!()*");
static QUERY: AsciiSet = keeping(b" ");

pub(super) fn encode(text: &[u8], part: &'static AsciiSet) -> String {
    percent_encode(text, part).collect()
}

pub(super) fn decode(text: &[u8]) -> Result<Vec<u8>> {
    let is_broken = |escape: &&[u8]| !escape.get(1..3).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
    match memchr::memchr_iter(b'%', text).map(|start| &text[start..]).find(is_broken) {
        Some(escape) => {
            Err(Error::new("invalid URL escape").with_subject(String::from_utf8_lossy(&escape[..escape.len().min(3)])))
        }
        None => Ok(percent_decode(text).collect()),
    }
}

pub(super) fn encode_query(text: &[u8]) -> String {
    encode(text, &QUERY).replace(' ', "+")
}

pub(super) fn decode_query(text: &[u8]) -> Result<Vec<u8>> {
    decode(&text.iter().map(|&byte| if byte == b'+' { b' ' } else { byte }).collect::<Vec<_>>())
}

/// Whether a text is made of letters, digits, `-._~` and these marks.
pub(super) fn has_only(text: &[u8], marks: &[u8]) -> bool {
    text.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-._~".contains(byte) || marks.contains(byte))
}
