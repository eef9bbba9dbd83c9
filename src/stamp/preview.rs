//! The preview and the digest of an output.
//!
//! Both are taken from the value as go-yaml v3.0.1 writes it, quirks included. Cartographer used that library, and any
//! other spelling would show every output as changed at a takeover.

use std::cmp::Ordering;
use std::ops::Range;

use overprint_yaml::{Node, Quoting, quoting_of, write_double_quoted, write_shortest};

use super::json::{plain_text, sha256};

const PREVIEW_BYTES: usize = 1024;
const DECIMAL_EXPONENTS: Range<i32> = -4..6;
const INDENT: usize = 4;
const MAX_SIMPLE_KEY_BYTES: usize = 128;

pub(super) fn preview_and_digest(value: &Node) -> (String, String) {
    let mut document = document(value);
    let digest = sha256(&document);
    document.truncate(document.floor_char_boundary(PREVIEW_BYTES));
    (document, digest)
}

fn document(value: &Node) -> String {
    let mut out = Vec::new();
    write_node(&mut out, value, 0, INDENT);
    end_line(&mut out);
    String::from_utf8(out).unwrap_or_default()
}

fn end_line(out: &mut Vec<u8>) {
    if !out.ends_with(b"\n") {
        out.push(b'\n');
    }
}

fn new_line(out: &mut Vec<u8>, indent: usize) {
    end_line(out);
    out.extend(std::iter::repeat_n(b' ', indent));
}

/// Writes from the present column. A collection's further lines start at `indent`, a string's at `text_indent`.
fn write_node(out: &mut Vec<u8>, node: &Node, indent: usize, text_indent: usize) {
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
                out.extend(b"- ");
                write_node(out, &item.value, indent + 2, indent + 2);
            }
        }
        Node::Str(text) => write_string(out, &text.to_str_lossy(), text_indent),
        Node::Int(number) => write_shortest(out, *number as f64, DECIMAL_EXPONENTS, 2),
        Node::UInt(number) => write_shortest(out, *number as f64, DECIMAL_EXPONENTS, 2),
        Node::Float(number) => write_shortest(out, *number, DECIMAL_EXPONENTS, 2),
        _ => out.extend(plain_text(node).bytes()),
    }
}

fn write_entry(out: &mut Vec<u8>, key: &str, value: &Node, indent: usize) {
    let deeper = (indent / INDENT + 1) * INDENT;
    if key.len() > MAX_SIMPLE_KEY_BYTES || key.contains(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']) {
        out.extend(b"? ");
        write_string(out, key, deeper);
        new_line(out, indent);
        out.extend(b": ");
        if is_block(value) {
            out.extend(std::iter::repeat_n(b' ', deeper - indent - 2));
        }
    } else {
        write_string(out, key, deeper);
        out.push(b':');
        if is_block(value) { new_line(out, deeper) } else { out.push(b' ') }
    }
    write_node(out, value, deeper, deeper);
}

fn is_block(node: &Node) -> bool {
    node.as_map().is_some_and(|map| !map.is_empty()) || node.as_seq().is_some_and(|items| !items.is_empty())
}

fn write_string(out: &mut Vec<u8>, text: &str, indent: usize) {
    // This version of go-yaml, unlike ytt's, allows tabs in a literal block.
    let allows_tabs = text.contains('\n') && text.contains('\t');
    match if allows_tabs { quoting_of(&text.replace('\t', "x")) } else { quoting_of(text) } {
        Quoting::Plain => out.extend(text.bytes()),
        Quoting::Single => out.extend(format!("'{}'", text.replace('\'', "''")).bytes()),
        Quoting::Double => write_double_quoted(out, text),
        Quoting::Literal => write_literal(out, text, indent),
    }
}

fn write_literal(out: &mut Vec<u8>, text: &str, indent: usize) {
    out.extend(if text.starts_with([' ', '\n']) { "|4" } else { "|" }.bytes());
    match text.strip_suffix('\n') {
        None => out.push(b'-'),
        Some(rest) if rest.is_empty() || rest.ends_with('\n') => out.push(b'+'),
        Some(_) => {}
    }
    // A leading newline ends the header's line, and is lost.
    for line in text.split_inclusive('\n') {
        if line != "\n" {
            new_line(out, indent);
        }
        out.extend(line.bytes());
    }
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

    #[test]
    fn the_digest_is_cartographers() {
        let digest = "sha256:f6936912184481f5edd4c304ce27c5a1a827804fc7f329f43d273b8621870776";
        assert_eq!(preview_and_digest(&"three".into()), ("three\n".into(), digest.into()));
    }

    #[test]
    fn values_are_written_as_go_yaml_writes_them() {
        // Each line is a generated value and what go-yaml v3.0.1 made of it.
        for line in include_str!("../../tests/data/go-yaml.jsonl").lines() {
            let (value, expected): (Node, String) = serde_json::from_str(line).unwrap();
            assert_eq!(document(&value), expected, "{line}");
        }
    }

    #[test]
    fn a_preview_is_never_cut_inside_a_character() {
        let (preview, _) = preview_and_digest(&format!("a{}", "é".repeat(600)).into());
        assert_eq!(preview.len(), 1023);
    }
}
