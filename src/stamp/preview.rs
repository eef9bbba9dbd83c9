//! The preview and the digest of an output.
//!
//! Both are taken from the value as go-yaml v3.0.1 writes it, quirks included. Cartographer used that library, and any
//! other spelling would show every output as changed at a takeover.

use std::cmp::Ordering;
use std::fmt::Write;

use overprint_yaml::{Node, looks_like_another_type};

use super::json::{plain_text, sha256};

const PREVIEW_BYTES: usize = 1024;
const INDENT: usize = 4;
const MAX_SIMPLE_KEY_BYTES: usize = 128;

pub(super) fn preview_and_digest(value: &Node) -> (String, String) {
    let mut document = document(value);
    let digest = sha256(&document);
    document.truncate(document.floor_char_boundary(PREVIEW_BYTES));
    (document, digest)
}

fn document(value: &Node) -> String {
    let mut out = String::new();
    write_node(&mut out, value, 0, INDENT);
    end_line(&mut out);
    out
}

fn end_line(out: &mut String) {
    if !out.ends_with('\n') {
        out.push('\n');
    }
}

fn new_line(out: &mut String, indent: usize) {
    end_line(out);
    out.extend(std::iter::repeat_n(' ', indent));
}

/// Writes from the present column. A collection's further lines start at `indent`, a string's at `text_indent`.
fn write_node(out: &mut String, node: &Node, indent: usize, text_indent: usize) {
    match node {
        Node::Map(map) if !map.is_empty() => {
            let mut entries: Vec<_> = map.iter().map(|entry| (plain_text(&entry.key), &entry.item.value)).collect();
            insertion_sort(&mut entries, |a, b| natural_order(&a.0, &b.0));
            for (index, (key, value)) in entries.iter().enumerate() {
                if index > 0 {
                    new_line(out, indent);
                }
                write_entry(out, key, value, indent);
            }
        }
        Node::Seq(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    new_line(out, indent);
                }
                out.push_str("- ");
                write_node(out, &item.value, indent + 2, indent + 2);
            }
        }
        Node::Str(text) => write_string(out, &text.to_str_lossy(), text_indent),
        Node::Int(number) => write_number(out, *number as f64),
        Node::UInt(number) => write_number(out, *number as f64),
        Node::Float(number) => write_number(out, *number),
        _ => out.push_str(&plain_text(node)),
    }
}

fn write_entry(out: &mut String, key: &str, value: &Node, indent: usize) {
    let deeper = (indent / INDENT + 1) * INDENT;
    if key.len() > MAX_SIMPLE_KEY_BYTES || key.contains(is_break) {
        out.push_str("? ");
        write_string(out, key, deeper);
        new_line(out, indent);
        out.push_str(if is_block(value) { ":   "[..deeper - indent].as_ref() } else { ": " });
    } else {
        write_string(out, key, deeper);
        out.push(':');
        if is_block(value) { new_line(out, deeper) } else { out.push(' ') }
    }
    write_node(out, value, deeper, deeper);
}

fn is_block(node: &Node) -> bool {
    node.as_map().is_some_and(|map| !map.is_empty()) || node.as_seq().is_some_and(|items| !items.is_empty())
}

/// Go's shortest `%g`.
fn write_number(out: &mut String, number: f64) {
    let scientific = format!("{number:e}");
    let _ = match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) if !(-4..6).contains(&power) => write!(out, "{digits}e{power:+03}"),
        _ => write!(out, "{number}"),
    };
}

fn write_string(out: &mut String, text: &str, indent: usize) {
    let pairs = || text.chars().zip(text.chars().skip(1));
    let is_special = !text.chars().all(is_printable);
    let space_before_break = pairs().any(|(a, b)| a == ' ' && is_break(b));
    if text.contains('\n') {
        if is_special || space_before_break || text.ends_with(' ') {
            write_double_quoted(out, text);
        } else {
            write_literal(out, text, indent);
        }
    } else if is_special || text.contains(['\t']) || text.contains(is_break) || looks_like_another_type(text) {
        write_double_quoted(out, text);
    } else if needs_quotes(text) {
        let _ = write!(out, "'{}'", text.replace('\'', "''"));
    } else {
        out.push_str(text);
    }
}

fn write_literal(out: &mut String, text: &str, indent: usize) {
    out.push('|');
    if text.starts_with([' ', '\n']) {
        let _ = write!(out, "{INDENT}");
    }
    out.push_str(match text.strip_suffix('\n') {
        None => "-",
        Some(rest) if rest.is_empty() || rest.ends_with('\n') => "+",
        Some(_) => "",
    });
    // A leading newline ends the header's line, and is lost.
    for line in text.split_inclusive('\n') {
        if line != "\n" {
            new_line(out, indent);
        }
        out.push_str(line);
    }
}

fn write_double_quoted(out: &mut String, text: &str) {
    const NAMED: &str = "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{a0}\u{2028}\u{2029}";
    const NAMES: &str = "0abtnvfre\"\\N_LP";
    let escape_all = text.starts_with('\u{feff}');
    out.push('"');
    for character in text.chars() {
        if !escape_all && is_printable(character) && !is_break(character) && !"\"\\\t".contains(character) {
            out.push(character);
            continue;
        }
        let _ = match (NAMED.chars().zip(NAMES.chars()).find(|(named, _)| *named == character), u32::from(character)) {
            (Some((_, name)), _) => write!(out, "\\{name}"),
            (_, code @ ..=0xFF) => write!(out, "\\x{code:02X}"),
            (_, code @ ..=0xFFFF) => write!(out, "\\u{code:04X}"),
            (_, code) => write!(out, "\\U{code:08X}"),
        };
    }
    out.push('"');
}

fn is_printable(character: char) -> bool {
    matches!(character, '\t' | '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && character != '\u{feff}'
}

fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn needs_quotes(text: &str) -> bool {
    text.starts_with(|first| " #,[]{}&*!|>'\"%@`".contains(first))
        || ["---", "...", "- ", "? "].iter().any(|prefix| text.starts_with(prefix))
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
        || matches!(text, "-" | "?")
}

/// Runs of digits go by value, so `a2` precedes `a10`.
fn natural_order(a: &str, b: &str) -> Ordering {
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum();
    let (prefix, a, b) = (&a[..shared], &a[shared..], &b[shared..]);
    let (Some(x), Some(y)) = (a.chars().next(), b.chars().next()) else { return a.len().cmp(&b.len()) };
    let shared_digits = &prefix[prefix.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    match (x.is_alphabetic(), y.is_alphabetic()) {
        (true, true) => x.cmp(&y),
        (false, false) => {
            // After other digits, a zero is no leading zero.
            let start = i64::from((x == '0' || y == '0') && shared_digits.contains(|digit| digit != '0'));
            let run = |text: &str| {
                let digits = text.bytes().take_while(u8::is_ascii_digit);
                digits.fold((start, 0), |(value, length), digit| {
                    (value.wrapping_mul(10).wrapping_add((digit - b'0').into()), length + 1)
                })
            };
            (run(a), x).cmp(&(run(b), y))
        }
        (x_is_letter, y_is_letter) if shared_digits.is_empty() => x_is_letter.cmp(&y_is_letter),
        (x_is_letter, y_is_letter) => y_is_letter.cmp(&x_is_letter),
    }
}

/// Natural order is not transitive for some keys, which the standard sorts answer with a panic.
fn insertion_sort<T>(values: &mut [T], order: impl Fn(&T, &T) -> Ordering) {
    for next in 1..values.len() {
        let place = values[..next].partition_point(|earlier| order(earlier, &values[next]).is_le());
        values[place..=next].rotate_right(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(json: &str) -> String {
        document(&serde_json::from_str(json).unwrap())
    }

    #[test]
    fn the_digest_is_cartographers() {
        let digest = "sha256:f6936912184481f5edd4c304ce27c5a1a827804fc7f329f43d273b8621870776";
        assert_eq!(preview_and_digest(&"three".into()), ("three\n".into(), digest.into()));
    }

    #[test]
    fn values_are_written_as_go_yaml_writes_them() {
        for (json, expected) in [
            (r#"{"l":[{"a":{"b":1},"c":["x"]}]}"#, "l:\n    - a:\n        b: 1\n      c:\n        - x\n"),
            ("[[],{},null,true,[1,2]]", "- []\n- {}\n- null\n- true\n- - 1\n  - 2\n"),
            ("[999999,1.5,1000000,1400000,0.00001]", "- 999999\n- 1.5\n- 1e+06\n- 1.4e+06\n- 1e-05\n"),
            (r#""a\n\nb\n""#, "|\n    a\n\n    b\n"),
            (r#"[" a\nb","a\n\n","a \nb"]"#, "- |4-\n   a\n  b\n- |+\n  a\n\n- \"a \\nb\"\n"),
            (
                r#"["","5","1234e56","1_000","n","1:30"]"#,
                "- \"\"\n- \"5\"\n- \"1234e56\"\n- \"1_000\"\n- \"n\"\n- \"1:30\"\n",
            ),
            (
                r#"["2024-01-02","😀","a: b","it's:","1.2.3"]"#,
                "- \"2024-01-02\"\n- \"\\U0001F600\"\n- 'a: b'\n- 'it''s:'\n- 1.2.3\n",
            ),
            (
                r#"{"ab":0,"a10":0,"a2":0,"a-":0,"a":0,"B":0,"1":0,"_":0}"#,
                "_: 0\n\"1\": 0\nB: 0\na: 0\na-: 0\na2: 0\na10: 0\nab: 0\n",
            ),
        ] {
            assert_eq!(written(json), expected, "{json}");
        }
    }

    #[test]
    fn a_preview_is_never_cut_inside_a_character() {
        let (preview, _) = preview_and_digest(&format!("a{}", "é".repeat(600)).into());
        assert_eq!(preview.len(), 1023);
    }
}
