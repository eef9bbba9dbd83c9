//! `@ytt:toml`.

mod write;

use overprint_starlark::{Args, Builtin, Error, Result, Thread, Value};
use overprint_yaml::Node;
use toml_edit::{Document, Item, TableLike};

use super::serialization::{indentation, pay_for_parsing};
use super::{Module, only_string};
use crate::convert::{to_node, to_plain};

pub(super) static TOML: Module = Module {
    name: "toml",
    functions: &[Builtin::new("toml.decode", decode), Builtin::new("toml.encode", encode)],
    values: &[],
};

/// What the parser keeps for each token, key and value.
const BYTES_PER_MARK: usize = 384;

fn encode(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let [value] = args.required()?;
    let [indent] = args.keywords(["indent"])?;
    let indent = Some(indentation(indent, 0)?).filter(|indent| *indent > 0).unwrap_or(2);
    let node = to_node(&thread.budget, value)?;
    write::document(&thread.budget, node.as_map().ok_or_else(|| value.is_not("a map"))?, indent).map(Value::from)
}

fn decode(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let text = only_string(args)?;
    pay_for_parsing(&thread.budget, text)?;
    let marks = text.iter().filter(|byte| b"=.,[]{}\n \t\"'#".contains(byte)).count();
    thread.budget.allocate(marks * BYTES_PER_MARK)?;
    let document =
        Document::parse(text.as_str().ok_or_else(|| Error::new("the text is not UTF-8"))?).map_err(|error| {
            let line = memchr::memchr_iter(b'\n', &text[..error.span().map_or(0, |span| span.start)]).count() + 1;
            Error::new(format!("the text is not TOML at its line {line}")).with_subject(error.message())
        })?;
    to_plain(&thread.budget, &from_table(document.as_table())?)
}

fn from_table(table: &dyn TableLike) -> Result<Node> {
    let mut entries = table.iter().map(|(key, item)| Ok((key, from_item(item)?))).collect::<Result<Vec<_>>>()?;
    entries.sort_by_key(|(key, _)| *key);
    Ok(Node::map(entries))
}

fn from_item(item: &Item) -> Result<Node> {
    overprint_yaml::deeper(|| match item {
        Item::None => Ok(Node::Null),
        Item::Value(value) => from_value(value),
        Item::Table(table) => from_table(table),
        Item::ArrayOfTables(tables) => {
            tables.iter().map(|table| from_table(table)).collect::<Result<Vec<_>>>().map(Node::seq)
        }
    })
}

fn from_value(value: &toml_edit::Value) -> Result<Node> {
    use toml_edit::Value::*;
    match value {
        String(text) => Ok(text.value().as_str().into()),
        Integer(number) => Ok((*number.value()).into()),
        Float(number) => Ok((*number.value()).into()),
        Boolean(flag) => Ok((*flag.value()).into()),
        Datetime(_) => Err(Error::new("dates and times cannot be decoded").with_help("put the value in quotes")),
        Array(items) => items.iter().map(from_value).collect::<Result<Vec<_>>>().map(Node::seq),
        InlineTable(table) => from_table(table),
    }
}
