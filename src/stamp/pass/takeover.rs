//! Recognises a run that Cartographer made. It has no mark of its rendering, so its content has to tell.

use overprint_yaml::Node;

use crate::api::keys;
use crate::stamp::cluster::{Account, ApiError, Stored, Write};

/// The first candidate that `rendered` would have become.
pub(super) async fn find_run(
    rendered: &Node,
    candidates: &[&Stored],
    account: &impl Account,
) -> Result<Option<Stored>, ApiError> {
    let compared = fields_to_compare(rendered);
    let find = |expected: &Node| {
        let run = candidates.iter().find(|run| agree(&compared, Some(expected), Some(&run.object)));
        run.map(|run| (*run).clone())
    };
    if candidates.is_empty() {
        return Ok(None);
    }
    if let Some(run) = find(rendered) {
        return Ok(Some(run));
    }
    // The server drops fields and respells values, and only it can say which. A fixed name would be refused as taken.
    let mut trial = rendered.clone();
    if let Some(metadata) = trial.get_mut("metadata").and_then(Node::as_map_mut)
        && let Some(name) = metadata.remove("name")
    {
        metadata.insert("generateName", name.clone());
    }
    let mut expected = account.create(&trial, Write::DryRun).await?.object;
    if let Some(metadata) = expected.get_mut("metadata").and_then(Node::as_map_mut) {
        for key in ["name", "generateName"] {
            metadata.insert(key, rendered.at(&["metadata", key]).cloned().unwrap_or_default());
        }
    }
    Ok(find(&expected))
}

fn fields_to_compare(rendered: &Node) -> Node {
    let mut fields = rendered.clone();
    fields.as_map_mut().map(|object| object.remove("status"));
    if let Some(metadata) = fields.get_mut("metadata").and_then(Node::as_map_mut) {
        metadata.remove("ownerReferences");
        metadata.get_mut("labels").and_then(Node::as_map_mut).map(|labels| labels.remove(keys::TEMPLATE_NAME));
    }
    fields
}

/// Whether two objects agree on the fields that `shape` has. The others are defaults, or were set later.
fn agree(shape: &Node, expected: Option<&Node>, actual: Option<&Node>) -> bool {
    let [expected, actual] = [expected, actual].map(|value| value.filter(|value| !value.is_null()));
    match (shape, expected, actual) {
        (Node::Null, ..) => true,
        (Node::Map(fields), Some(expected @ Node::Map(_)), Some(actual @ Node::Map(_))) => fields.iter().all(|field| {
            let key = field.key.as_str().unwrap_or_default();
            agree(&field.item.value, expected.get(key), actual.get(key))
        }),
        (Node::Seq(shapes), Some(Node::Seq(expected)), Some(Node::Seq(actual))) => {
            let mut items = shapes.iter().zip(expected.iter().zip(actual.iter()));
            expected.len() == actual.len()
                && items
                    .all(|(shape, (expected, actual))| agree(&shape.value, Some(&expected.value), Some(&actual.value)))
        }
        _ => expected == actual,
    }
}
