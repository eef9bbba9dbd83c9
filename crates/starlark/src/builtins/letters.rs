//! Code points and their classes. Each invalid byte counts as one U+FFFD, and case maps one code point to one.

use unicode_general_category::{GeneralCategory, get_general_category};

/// Each code point with its bytes.
pub(super) fn code_points(text: &[u8]) -> impl Iterator<Item = (&[u8], char)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let (c, width) = match bstr::decode_utf8(rest) {
            (_, 0) => return None,
            (Some(c), width) => (c, width),
            (None, _) => (char::REPLACEMENT_CHARACTER, 1),
        };
        let (bytes, later) = rest.split_at(width);
        rest = later;
        Some((bytes, c))
    })
}

pub(super) fn is_letter(c: char) -> bool {
    use GeneralCategory::{LowercaseLetter, ModifierLetter, OtherLetter, TitlecaseLetter, UppercaseLetter};
    matches!(
        get_general_category(c),
        UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter
    )
}

pub(super) fn is_digit(c: char) -> bool {
    get_general_category(c) == GeneralCategory::DecimalNumber
}

pub(super) fn is_cased(c: char) -> bool {
    c == 'ß' || to_lower(c) != c || to_upper(c) != c
}

pub(super) fn to_lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

pub(super) fn to_upper(c: char) -> char {
    let mut mapped = c.to_uppercase();
    if mapped.len() == 1 { mapped.next().unwrap_or(c) } else { c }
}

pub(super) fn to_title(c: char) -> char {
    match c {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        _ => to_upper(c),
    }
}

pub(super) fn map_chars(text: &[u8], mut map: impl FnMut(char) -> char) -> String {
    code_points(text).map(|(_, c)| map(c)).collect()
}

pub(super) fn title(text: &[u8]) -> String {
    let mut follows_cased = false;
    map_chars(text, |c| {
        let mapped = if follows_cased { to_lower(c) } else { to_title(c) };
        follows_cased = is_cased(mapped);
        mapped
    })
}

pub(super) fn capitalize(text: &[u8]) -> String {
    let mut is_first = true;
    map_chars(text, |c| if std::mem::take(&mut is_first) { to_title(c) } else { to_lower(c) })
}
