//! The engine through its public interface. `docs/replacements.md` holds the plain cases, and is run by the CLI's tests.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod embedded;
mod limits;
mod property;
mod run;
mod selection;
mod values;

use overprint_replacements::{Limits, Replacements, Run};
use overprint_yaml::{FileId, Item, Node, parse};

fn documents(text: &str) -> Vec<Item> {
    parse(text.as_bytes(), FileId(1)).unwrap()
}

fn node(text: &str) -> Node {
    documents(text).remove(0).value
}

fn apply_to(mut objects: Vec<Item>, replacements: &Item) -> Result<Vec<Node>, String> {
    let replacements = Replacements::compile(replacements).map_err(|error| error.to_string())?;
    Run::new(Limits::CONTROLLER).apply(&replacements, &mut objects).map_err(|error| error.to_string())?;
    Ok(objects.into_iter().map(|object| object.value).collect())
}

fn apply(objects: &str, replacements: &str) -> Result<Vec<Node>, String> {
    apply_to(documents(objects), &documents(replacements)[0])
}

/// Writes a value to a path of one object, with options given in YAML.
fn set(object: Node, path: &str, value: Node, options: &str) -> Result<Node, String> {
    let target =
        [("select", node("{}")), ("fieldPaths", Node::seq([path])), ("options", node(&format!("{{{options}}}")))];
    let replacement = Node::map([("sourceValue", value), ("targets", Node::seq([Node::map(target)]))]);
    Ok(apply_to(vec![object.into()], &replacement.into())?.remove(0))
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T, String>, words: &str) {
    let message = result.unwrap_err();
    assert!(message.contains(words), "`{words}` is not in: {message}");
}
