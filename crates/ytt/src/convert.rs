//! Between Starlark values and nodes.

use overprint_starlark::{Budget, Error, Result, Struct, Table, Value};
use overprint_yaml::{Item, Map, Node, Seq, deeper};

use crate::fragment::Fragment;

/// The node for a value, within the limits of size and depth.
#[inline]
pub(crate) fn to_node(budget: &Budget, value: &Value) -> Result<Node> {
    let node = convert(budget, value, 0)?;
    if node.is_collection() {
        budget.admit(&node)?;
    }
    Ok(node)
}

#[inline]
fn convert(budget: &Budget, value: &Value, depth: usize) -> Result<Node> {
    value.to_scalar().map_or_else(|| deeper(|| convert_collection(budget, value, depth + 1)), Ok)
}

fn convert_collection(budget: &Budget, value: &Value, depth: usize) -> Result<Node> {
    budget.check_depth(depth)?;
    match value {
        Value::List(_) | Value::Tuple(_) | Value::Set(_) => {
            let values = value.iter(budget)?;
            budget.allocate_items::<Item>(values.len() + 4)?;
            let mut items = Seq::with_capacity(values.len());
            for value in values {
                items.push(convert(budget, &value, depth)?.into());
            }
            Ok(items.into())
        }
        Value::Dict(dict) => {
            let table = dict.borrow();
            budget.allocate_items::<[Item; 2]>(table.len() + 2)?;
            let mut map = Map::with_capacity(table.len());
            for (key, value) in table.iter() {
                map.push(convert(budget, key, depth)?, convert(budget, value, depth)?.into());
            }
            Ok(map.into())
        }
        Value::Struct(fields) => convert_struct(budget, fields, depth),
        _ => match value.downcast::<Fragment>() {
            Some(fragment) if fragment.holds_documents() => {
                Err(Error::new("a document set cannot stand inside a value")
                    .with_help("splice it with `--- #@ template.replace(...)`, or pick one document, as in `[0]`"))
            }
            Some(fragment) => Ok(fragment.node()),
            None => Err(unrepresentable(value)),
        },
    }
}

/// Shares the data that a struct wraps, except where a field that was read could have been changed.
fn convert_struct(budget: &Budget, fields: &Struct, depth: usize) -> Result<Node> {
    budget.allocate_items::<Item>(fields.len() + 2)?;
    let mut node = Node::Map(fields.source().clone());
    for (place, entry) in fields.source().iter().enumerate() {
        let Some(value) = fields.evaluated_at(place) else { continue };
        let converted = convert(budget, value, depth)?;
        let old = &entry.item.value;
        let is_unchanged = if converted.is_collection() { converted.is_shared_with(old) } else { converted == *old };
        if !is_unchanged && let Some(item) = node.child_mut(place) {
            item.value = converted;
        }
    }
    Ok(node)
}

fn unrepresentable(value: &Value) -> Error {
    let error = Error::new(format!("a value of type {} cannot be written as YAML", value.type_name()));
    match value {
        Value::BigInt(_) => Error::new("an integer beyond 64 bits cannot be written as YAML"),
        _ if value.is_callable() => error.with_help("call it, with `(...)`"),
        _ if value.is_iterable() => error.with_help("convert it with `list(...)`"),
        _ if value.attribute_names().iter().any(|name| name == "string") => {
            error.with_help("convert it with `.string()`")
        }
        _ => error,
    }
}

/// A node as dicts and lists.
pub(crate) fn to_plain(budget: &Budget, node: &Node) -> Result<Value> {
    match node {
        Node::Map(map) => deeper(|| {
            budget.spend(12)?;
            let mut table = Table::with_capacity(map.len());
            for entry in map.iter() {
                let key = match to_plain(budget, &entry.key)? {
                    list @ Value::List(_) => Value::tuple(list.to_vec(budget)?),
                    key => key,
                };
                table.insert(budget, key, to_plain(budget, &entry.item.value)?)?;
            }
            Ok(Value::dict(table))
        }),
        Node::Seq(items) => deeper(|| {
            budget.allocate_items::<[Value; 2]>(items.len() + 4)?;
            items.iter().map(|item| to_plain(budget, &item.value)).collect::<Result<Vec<_>>>().map(Value::list)
        }),
        scalar => Ok(Value::from_scalar(scalar)),
    }
}

/// The documents of a document set, or else the value as one document.
pub(crate) fn to_documents(budget: &Budget, value: &Value) -> Result<Vec<Item>> {
    match value.downcast::<Fragment>().filter(|fragment| fragment.holds_documents()) {
        Some(fragment) => {
            let documents = fragment.node();
            budget.admit(&documents)?;
            Ok(documents.children().cloned().collect())
        }
        None => Ok(vec![to_node(budget, value)?.into()]),
    }
}
