//! Compares what a step gave with what its test expects.

use std::fs;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use overprint_yaml::{Map, Node, write_documents};

use super::case::Passed;
use super::info::{CompareOptions, EXPECTED_FILE, Info};
use crate::api::keys;
use crate::cli::yaml_diff;
use crate::offline::{self, Pass};
use crate::stamp::{StepOutcome, entries, plain_text, text_at, to_node};

/// The labels that only a real blueprint gives.
const BLUEPRINT_LABELS: [&str; 4] =
    [keys::SUPPLY_CHAIN_NAME, keys::DELIVERY_NAME, keys::RESOURCE_NAME, keys::TEMPLATE_LIFECYCLE];

pub(super) fn check(
    folder: &Path,
    info: &Info,
    step: &StepOutcome,
    pass: &Pass,
    update: bool,
) -> anyhow::Result<Passed> {
    if let Some(expected) = &info.expected_health {
        check_health(expected, step)?;
    }
    if let Some(expected) = &info.expected_outputs {
        let parts = step.output.iter().flat_map(|output| output.parts()).map(|(name, value)| (name, value.clone()));
        let actual = if pass.outputs.is_null() { Node::map(parts) } else { pass.outputs.clone() };
        let why = if step.submitted.is_true() { String::new() } else { format!(" ({})", step.submitted.message) };
        ensure!(
            *expected == actual,
            "the outputs differ{why}\n{}",
            difference(std::slice::from_ref(expected), &[actual])
        );
    }
    let expects_more = info.expected_health.is_some() || info.expected_outputs.is_some();
    let mut expected = match &info.expected {
        Some(path) if path.exists() || !update => offline::read_documents(path)?,
        None if expects_more => return Ok(Passed::AsExpected),
        None if !update => bail!("nothing is expected: add {EXPECTED_FILE}, or run with --update to write it"),
        _ => Vec::new(),
    };
    let mut actual: Vec<_> = step.objects().iter().map(|object| object.value.clone()).collect();
    for (place, object) in actual.iter_mut().enumerate() {
        as_cartotest_stamps(object, expected.get(place), info);
    }
    expected.iter_mut().chain(&mut actual).for_each(|object| drop_ignored(object, &info.compare_options));
    if expected == actual {
        return Ok(Passed::AsExpected);
    }
    ensure!(update, "the objects differ (- expected, + rendered)\n{}", difference(&expected, &actual));
    // A file in a folder above serves other tests too, so this test gets one of its own.
    let own = info.expected.clone().filter(|path| path.starts_with(folder));
    let path = own.unwrap_or_else(|| folder.join(EXPECTED_FILE));
    let mut text = Vec::new();
    write_documents(&mut text, &actual);
    fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(Passed::Updated(path))
}

/// `expected` is a status, or some of `status`, `reason` and `message`.
fn check_health(expected: &Node, step: &StepOutcome) -> anyhow::Result<()> {
    let actual = step.healthy.clone().unwrap_or_default();
    let fields = to_node(&actual);
    let expected =
        if expected.as_map().is_some() { expected.clone() } else { Node::map([("status", expected.clone())]) };
    for (key, value) in entries(Some(&expected)) {
        let (key, value) = (plain_text(key), plain_text(value));
        let found = text_at(&fields, &[&key]);
        // Unquoted, True is a boolean.
        let holds = if key == "status" { found.eq_ignore_ascii_case(&value) } else { found == value };
        ensure!(
            holds,
            "expected the health's {key} to be {value}, but it is {} {} {}",
            actual.status,
            actual.reason,
            actual.message
        );
    }
    Ok(())
}

fn metadata(object: &mut Node) -> Option<&mut Map> {
    object.get_mut("metadata")?.as_map_mut()
}

/// Keeps expected files that were written for cartotest passing.
fn as_cartotest_stamps(object: &mut Node, expected: Option<&Node>, info: &Info) {
    let expected_label = |key| expected?.at(&["metadata", "labels", key]);
    let Some(metadata) = metadata(object) else { return };
    if metadata.get("namespace") == Some(&"".into()) {
        metadata.remove("namespace");
    }
    let Some(labels) = metadata.get_mut("labels").and_then(Node::as_map_mut) else { return };
    let was_mock = info.inherits_chain && expected.is_some() && expected_label(keys::RESOURCE_NAME).is_none();
    if info.given.supply_chain.is_none() || was_mock {
        BLUEPRINT_LABELS.into_iter().for_each(|key| _ = labels.remove(key));
    } else if expected_label(keys::TEMPLATE_NAME) == Some(&"".into()) {
        labels.insert(keys::TEMPLATE_NAME, "");
    }
}

fn drop_ignored(object: &mut Node, options: &CompareOptions) {
    let flagged = [(options.ignore_owner_refs, "ownerReferences"), (options.ignore_labels, "labels")];
    let flagged = flagged.into_iter().filter_map(|(is_ignored, field)| is_ignored.then_some(field));
    for field in flagged.chain(options.ignore_metadata_fields.iter().map(String::as_str)) {
        metadata(object).map(|metadata| metadata.remove(field));
    }
    for field in ["status"].into_iter().chain(options.ignore_metadata.then_some("metadata")) {
        object.as_map_mut().map(|object| object.remove(field));
    }
}

/// `-` marks what was expected, and `+` what was rendered.
fn difference(expected: &[Node], actual: &[Node]) -> String {
    let count = expected.len().max(actual.len());
    let mut lines = Vec::new();
    for place in 0..count {
        let [expected, actual] = [expected, actual].map(|objects| objects.get(place).unwrap_or(&Node::Null));
        if count > 1 && expected != actual {
            lines.push(format!("object {}:", place + 1));
        }
        lines.extend(yaml_diff::lines(expected, actual));
    }
    lines.join("\n")
}
