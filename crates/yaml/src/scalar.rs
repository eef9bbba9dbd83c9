//! What an unquoted scalar means in YAML 1.1, as go-yaml reads it.

use crate::Node;

/// The value of a plain scalar.
pub fn resolve_plain(text: &str) -> Node {
    resolve_non_string(text).unwrap_or_else(|| text.into())
}

/// The value of a plain scalar, unless that is a string.
#[inline]
pub fn resolve_non_string(text: &str) -> Option<Node> {
    match text.as_bytes().first() {
        None => Some(Node::Null),
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') => number(text),
        _ if text.len() > "false".len() => None,
        _ => match text {
            "~" | "null" | "Null" | "NULL" => Some(Node::Null),
            "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Some(true.into()),
            "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => Some(false.into()),
            _ => None,
        },
    }
}

/// Whether a string must be quoted so that no YAML reader takes it for something else.
#[inline]
pub fn looks_like_another_type(text: &str) -> bool {
    resolve_non_string(text).is_some()
        || (text.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+')
            && (is_timestamp(text) || is_base_60(text)))
}

fn number(text: &str) -> Option<Node> {
    match text {
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => return Some(f64::INFINITY.into()),
        "-.inf" | "-.Inf" | "-.INF" => return Some(f64::NEG_INFINITY.into()),
        ".nan" | ".NaN" | ".NAN" => return Some(f64::NAN.into()),
        _ => {}
    }
    if !text.contains('_') {
        return integer(text).or_else(|| float(text));
    }
    let between_digits = |(at, _): (usize, &str)| {
        text[..at].ends_with(|c: char| c.is_ascii_digit()) && text[at + 1..].starts_with(|c: char| c.is_ascii_digit())
    };
    if text.starts_with('.') && !text.match_indices('_').all(between_digits) {
        return None;
    }
    let digits = text.replace('_', "");
    integer(&digits).or_else(|| float(&digits))
}

fn integer(text: &str) -> Option<Node> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'b', b'+' | b'-', ..] if unsigned == text => {
            return i64::from_str_radix(&text[2..], 2).ok().map(Node::Int);
        }
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    match text.as_bytes().first() {
        Some(b'-') => 0_i64.checked_sub_unsigned(magnitude).map(Node::Int),
        Some(b'+') => i64::try_from(magnitude).ok().map(Node::Int),
        _ => Some(magnitude.into()),
    }
}

fn float(text: &str) -> Option<Node> {
    // The filter also refuses the words "inf" and "nan", which Rust would read.
    text.parse().ok().filter(|number: &f64| number.is_finite()).map(Node::Float)
}

fn is_base_60(text: &str) -> bool {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let Some((first, rest)) = whole.split_once(':') else { return false };
    first.starts_with(|c: char| c.is_ascii_digit())
        && is_digits(first)
        && is_digits(fraction)
        && rest.split(':').all(|part| matches!(part.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']))
}

/// A valid date; or one with `T`, a time and a zone; or one with a space and a time.
pub(crate) fn is_timestamp(text: &str) -> bool {
    let mut fields = Fields(text);
    let mut read = || {
        let year = fields.number("", 4..=4, 9999)?;
        let month = fields.number("-", 1..=2, 12)?;
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let days = match month {
            2 => 28 + u32::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        fields.number("-", 1..=2, days).filter(|day| *day > 0 && month > 0)?;
        if fields.0.starts_with(' ') {
            fields.0 = fields.0.trim_start_matches(' ');
            fields.time()?;
        } else if !fields.0.is_empty() {
            fields.0 = fields.0.strip_prefix(['T', 't'])?;
            fields.time()?;
            fields.zone()?;
        }
        Some(fields.0.is_empty())
    };
    read().unwrap_or(false)
}

/// The unread end of a timestamp.
struct Fields<'a>(&'a str);

impl Fields<'_> {
    fn number(&mut self, separator: &str, width: std::ops::RangeInclusive<usize>, max: u32) -> Option<u32> {
        let rest = self.0.strip_prefix(separator)?;
        let digits = rest.bytes().take(*width.end()).take_while(u8::is_ascii_digit).count();
        self.0 = &rest[digits..];
        rest[..digits].parse().ok().filter(|number| width.contains(&digits) && *number <= max)
    }

    fn time(&mut self) -> Option<()> {
        self.number("", 1..=2, 23)?;
        self.number(":", 1..=2, 59)?;
        self.number(":", 1..=2, 59)?;
        if let [b'.' | b',', b'0'..=b'9', ..] = self.0.as_bytes() {
            self.0 = self.0[1..].trim_start_matches(|c: char| c.is_ascii_digit());
        }
        Some(())
    }

    fn zone(&mut self) -> Option<()> {
        if let Some(rest) = self.0.strip_prefix('Z') {
            self.0 = rest;
            return Some(());
        }
        self.0 = self.0.strip_prefix(['+', '-'])?;
        self.number("", 2..=2, 24)?;
        self.number(":", 2..=2, 60).map(drop)
    }
}
