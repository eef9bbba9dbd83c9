//! One field's history. The edits are undone one by one, and the field is looked up in each version.

use overprint_yaml::{Item, Node, Pos, deeper};
use overprint_ytt::{Action, Edit};

use super::Printer;
use super::printer::{WIDE, inline};
use crate::cli::terminal::{CYAN, GREEN, RED, YELLOW, one_line, paint};
use crate::stamp::{FINISHING, JsonPath, Record, to_json};

/// `[name=app]` is short for `[?(@.name=="app")]`.
pub(super) fn parse_path(text: &str) -> JsonPath {
    let expand = |part: &str| {
        let (inside, rest) = part.split_once(']').filter(|_| !part.starts_with(['?', '\'']))?;
        let (key, value) = inside.split_once('=')?;
        Some(format!("?(@.{key}=={})]{rest}", to_json(&value.into())))
    };
    let parts: Vec<_> = text.split('[').map(|part| expand(part).unwrap_or_else(|| part.into())).collect();
    JsonPath::new(&parts.join("["))
}

/// A step from one version of the field to the next.
struct Change {
    verb: &'static str,
    pos: Pos,
    value: Option<Node>,
}

pub(super) fn print(printer: &Printer<'_>, path: &JsonPath, record: &Record, objects: &[Item]) -> String {
    let mut text = String::new();
    for (place, (document, object)) in record.documents.iter().zip(objects).enumerate() {
        let edits = record.trace.edits.iter().filter(|edit| edit.document == place);
        let changes = changes(path, object, document.clone(), edits);
        if changes.is_empty() {
            continue;
        }
        text += &format!("{}\n", one_line(&(printer.name_of)(&object.value)));
        let places: Vec<_> = changes.iter().map(|change| printer.place(change.pos).unwrap_or_default()).collect();
        let width = places.iter().map(|place| place.chars().count()).max().unwrap_or(0);
        for (Change { verb, value, .. }, place) in changes.iter().zip(places) {
            let style = match *verb {
                "removed" => RED,
                "changed" => YELLOW,
                _ => GREEN,
            };
            let verb = paint(style, format_args!("{verb:8}"));
            text += &match value {
                Some(value) => {
                    format!("  {verb}  {}  {}\n", paint(CYAN, format_args!("{place:width$}")), inline(value, WIDE))
                }
                None => format!("  {verb}  {}\n", paint(CYAN, place)),
            };
        }
    }
    text
}

/// Oldest first.
fn changes<'a>(
    path: &JsonPath,
    finished: &Item,
    mut document: Item,
    edits: impl DoubleEndedIterator<Item = &'a Edit>,
) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut later = field_in(path, finished);
    let mut step_back = |earlier: Option<Item>, pos: Pos, is_written: bool| {
        let verb = match (&earlier, &later) {
            (None, Some(_)) => Some("added"),
            (Some(_), None) => Some("removed"),
            (Some(old), Some(new)) if old.value != new.value => Some("changed"),
            (Some(old), Some(new)) if is_written && old.pos != new.pos => Some("kept"),
            _ => None,
        };
        let value = std::mem::replace(&mut later, earlier).map(|item| item.value);
        changes.extend(verb.map(|verb| Change { verb, pos, value }));
    };
    step_back(field_in(path, &document), FINISHING, false);
    for edit in edits.rev() {
        undo(&mut document, edit);
        step_back(field_in(path, &document), edit.pos, true);
    }
    changes.extend(later.map(|first| Change { verb: "rendered", pos: first.pos, value: Some(first.value) }));
    changes.reverse();
    changes
}

/// The field, with its own position or else the nearest above it.
fn field_in(path: &JsonPath, document: &Item) -> Option<Item> {
    fn position(of: &Node, within: &Item, inherited: Pos) -> Option<Pos> {
        let pos = if within.pos == Pos::default() { inherited } else { within.pos };
        let entries = within.value.as_map().into_iter().flat_map(|map| map.iter()).map(|entry| &entry.item);
        let mut children = entries.chain(within.value.as_seq().into_iter().flat_map(|items| items.iter()));
        if std::ptr::eq(of, &within.value) {
            Some(pos)
        } else {
            deeper(|| children.find_map(|child| position(of, child, pos)))
        }
    }
    let value = path.find(&document.value).ok()?;
    Some(Item::new(value.clone(), position(value, document, Pos::default())?))
}

fn undo(document: &mut Item, edit: &Edit) -> Option<()> {
    let Some((last, parents)) = edit.path.split_last() else {
        *document = edit.old.clone().unwrap_or_default();
        return Some(());
    };
    let parent = parents.iter().try_fold(&mut document.value, |node, step| match node {
        Node::Map(_) => node.as_map_mut().and_then(|map| Some(&mut map.item_mut(map.position(step)?).value)),
        _ => Some(&mut node.as_seq_mut()?.get_mut(index_of(step)?)?.value),
    })?;
    if let Node::Map(_) = parent {
        let map = parent.as_map_mut()?;
        match &edit.old {
            Some(old) => map.set(last.clone(), old.clone()),
            None => map.edit(|entries| entries.retain(|entry| entry.key != *last)),
        }
    } else {
        let (items, index) = (parent.as_seq_mut()?, index_of(last)?);
        let end = Some(index + usize::from(edit.action != Action::Remove)).filter(|end| *end <= items.len())?;
        items.edit(|items| _ = items.splice(index..end, edit.old.clone()));
    }
    Some(())
}

fn index_of(step: &Node) -> Option<usize> {
    step.as_i64()?.try_into().ok()
}
