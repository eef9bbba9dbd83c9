//! `@ytt:yaml` and `@ytt:json`.

use overprint_starlark::{Args, Budget, Builtin, Error, Result, Thread, Value};
use overprint_yaml::{FileId, JsonStyle, Node, Stream, Text, deeper, write_json, write_yaml};

use super::{Module, flag, only_string};
use crate::convert::{to_documents, to_node, to_plain};

/// The most memory that a byte of text can take once it is parsed, as in `[0,0,0]`.
const PARSED_BYTES_PER_BYTE: usize = 48;

pub(super) static YAML: Module = Module {
    name: "yaml",
    functions: &[
        Builtin::new("yaml.decode", decode_yaml),
        Builtin::new("yaml.encode", |thread, _, args| {
            encode_yaml(&thread.budget, &args.exactly::<1>()?[0]).map(Value::Str)
        }),
    ],
    values: &[],
};

pub(super) static JSON: Module = Module {
    name: "json",
    functions: &[Builtin::new("json.decode", decode_json), Builtin::new("json.encode", encode_json)],
    values: &[],
};

/// Pays for writing a node, whose text may be `inflation` times its measured size, and then for keeping the text.
pub(super) fn encoded(
    budget: &Budget,
    node: &Node,
    inflation: usize,
    write: impl FnOnce(&mut Vec<u8>) -> Result<()>,
) -> Result<Vec<u8>> {
    let size = budget.admit(node)?;
    budget.check_memory(size.saturating_mul(inflation))?;
    let mut out = Vec::with_capacity(size + size / 4);
    write(&mut out)?;
    budget.spend(out.len() / 2)?;
    budget.check_memory(2 * out.len()).map(|()| out)
}

pub(super) fn pay_for_parsing(budget: &Budget, text: &[u8]) -> Result<()> {
    let separators = text
        .iter()
        .filter(|byte| matches!(byte, b',' | b'\n' | b'[' | b'{' | b':' | b'-' | b'?' | b'.' | b'\r'))
        .count();
    budget.check_memory(text.len().saturating_mul(4) + separators.saturating_mul(2 * PARSED_BYTES_PER_BYTE))?;
    budget.spend(128 + 2 * text.len() + 24 * separators)
}

pub(super) fn encode_yaml(budget: &Budget, value: &Value) -> Result<Text> {
    let documents = Node::Seq(std::sync::Arc::new(to_documents(budget, value)?.into()));
    let out = encoded(budget, &documents, 4, |out| {
        for (place, document) in documents.children().filter(|document| !document.value.is_null()).enumerate() {
            out.extend_from_slice(if place > 0 { b"---\n" } else { b"" });
            write_yaml(out, &document.value);
        }
        Ok(())
    });
    out.map(Text::from)
}

fn decode_yaml(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let text = only_string(args)?;
    pay_for_parsing(&thread.budget, text)?;
    let stream = Stream::parse(text, FileId::default(), false).map_err(|error| {
        Error::new(format!("the text is not YAML at its line {}, column {}", error.pos.line, error.pos.column))
            .with_subject(error.message)
    })?;
    stream.documents.iter().try_for_each(|document| thread.budget.admit(&document.value).map(drop))?;
    match &stream.into_documents()[..] {
        [] => Ok(Value::None),
        [document] => to_plain(&thread.budget, &document.value),
        several => Err(Error::new(format!("expected exactly one YAML document, but found {}", several.len()))),
    }
}

fn encode_json(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let [value] = args.required()?;
    let [indent, escape_html] = args.keywords(["indent", "escape_html"])?;
    let style = JsonStyle { indent: indentation(indent, 0)?, escape_html: flag(escape_html, true)? };
    let node = to_node(&thread.budget, value)?;
    let write = |out: &mut Vec<u8>| write_json(out, &node, style).map_err(|error| Error::new(error.problem));
    encoded(&thread.budget, &node, 6 + style.indent, write).map(Value::from)
}

pub(super) fn indentation(value: Option<&Value>, default: usize) -> Result<usize> {
    let indent = value.map_or(Ok(default as i64), Value::expect_int)?;
    usize::try_from(indent)
        .ok()
        .filter(|indent| *indent <= 8)
        .ok_or_else(|| Error::new("indent value must be between 0 and 8"))
}

fn decode_json(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let text = only_string(args)?;
    pay_for_parsing(&thread.budget, text)?;
    let mut node: Node = serde_json::from_slice(&without_lone_surrogates(text)).map_err(|error| {
        Error::new(if error.is_eof() { "unexpected end of JSON input".into() } else { error.to_string() })
    })?;
    as_go_reads_json(&mut node);
    to_plain(&thread.budget, &node)
}

/// Go reads half a surrogate pair as U+FFFD.
fn without_lone_surrogates(text: &[u8]) -> Vec<u8> {
    let mut json = String::from_utf8_lossy(text).into_owned().into_bytes();
    let surrogate = |json: &[u8], at: usize| match json.get(at..at + 6)?.to_ascii_lowercase()[..] {
        [b'\\', b'u', b'd', half @ (b'8'..=b'9' | b'a'..=b'f'), ..] => Some(half < b'c'),
        _ => None,
    };
    let mut start = 0;
    while let Some(at) = json.get(start..).and_then(|rest| memchr::memchr(b'\\', rest)).map(|offset| start + offset) {
        start = at + 2;
        match surrogate(&json, at) {
            Some(true) if surrogate(&json, at + 6) == Some(false) => start = at + 12,
            Some(_) => json[start..at + 6].copy_from_slice(b"fffd"),
            None => {}
        }
    }
    json
}

/// Every number becomes a float, and keys are sorted.
fn as_go_reads_json(node: &mut Node) {
    match node {
        Node::Int(number) => *node = Node::Float(*number as f64),
        Node::UInt(number) => *node = Node::Float(*number as f64),
        Node::Map(map) => std::sync::Arc::make_mut(map).edit(|entries| {
            entries.sort_by(|left, right| left.key.as_text().cmp(&right.key.as_text()));
            entries.iter_mut().for_each(|entry| deeper(|| as_go_reads_json(&mut entry.item.value)));
        }),
        Node::Seq(items) => {
            std::sync::Arc::make_mut(items).iter_mut().for_each(|item| deeper(|| as_go_reads_json(&mut item.value)))
        }
        _ => {}
    }
}
