//! The labels that every stamped object gets.

use std::borrow::Cow;

use overprint_yaml::Node;

use super::json::sha256;
use super::owner::Owner;
use super::template::Template;
use crate::api::{OwnerKind, keys};

pub(super) const MAX_VALUE_LENGTH: usize = 63;

/// Ordered by key.
#[derive(Clone, Debug, Default)]
pub struct Labels(Node);

impl Labels {
    pub fn new<'a>(pairs: impl IntoIterator<Item = (&'static str, &'a str)>) -> Self {
        let mut pairs: Vec<_> = pairs.into_iter().collect();
        pairs.sort_unstable_by_key(|(key, _)| *key);
        Self(Node::map(pairs.into_iter().map(|(key, value)| (key, Node::from(&*label_value(value))))))
    }

    /// `template_name` is given apart, because Cartographer left it empty for a template chosen through options.
    pub(super) fn of_step(
        owner: &Owner,
        blueprint: &str,
        step: &str,
        template: &Template,
        template_name: &str,
    ) -> Self {
        let [name, namespace, blueprint_name] = owner_keys(owner.kind());
        Self::new([
            (name, owner.name()),
            (namespace, owner.namespace()),
            (blueprint_name, blueprint),
            (keys::RESOURCE_NAME, step),
            (keys::TEMPLATE_KIND, template.kind().as_str()),
            (keys::TEMPLATE_NAME, template_name),
            (keys::TEMPLATE_LIFECYCLE, template.lifecycle().as_str()),
        ])
    }

    pub(super) fn of_run(runnable: &Owner, template: &Template) -> Self {
        Self::new([(keys::RUNNABLE_NAME, runnable.name()), (keys::RUN_TEMPLATE_NAME, template.name())])
    }

    pub(super) fn as_node(&self) -> &Node {
        &self.0
    }
}

fn owner_keys(kind: OwnerKind) -> [&'static str; 3] {
    match kind {
        OwnerKind::Deliverable => [keys::DELIVERABLE_NAME, keys::DELIVERABLE_NAMESPACE, keys::DELIVERY_NAME],
        _ => [keys::WORKLOAD_NAME, keys::WORKLOAD_NAMESPACE, keys::SUPPLY_CHAIN_NAME],
    }
}

/// The labels by which the runs of a Runnable, or of an owner's step, are found.
pub(super) fn run_selector(owner: &Owner, step: &str) -> Vec<(String, String)> {
    let pairs = match owner.kind() {
        OwnerKind::Runnable => vec![(keys::RUNNABLE_NAME, owner.name())],
        kind => vec![(owner_keys(kind)[0], owner.name()), (keys::RESOURCE_NAME, step)],
    };
    pairs.into_iter().map(|(key, value)| (key.into(), label_value(value).into())).collect()
}

/// A name that is no valid label value is cut to what is, and ends in its digest so that names stay apart.
pub(super) fn label_value(name: &str) -> Cow<'_, str> {
    const DIGEST_LENGTH: usize = 8;
    if is_label_value(name) {
        return name.into();
    }
    let kept = name.chars().map(|character| if character.is_ascii_alphanumeric() { character } else { '-' });
    let kept: String = kept.take(MAX_VALUE_LENGTH - DIGEST_LENGTH - 1).collect();
    let digest = sha256(name);
    format!("{kept}-{}", &digest["sha256:".len()..][..DIGEST_LENGTH]).trim_start_matches('-').to_owned().into()
}

pub fn is_label_value(text: &str) -> bool {
    let ends = [text.bytes().next(), text.bytes().next_back()];
    text.len() <= MAX_VALUE_LENGTH
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        && ends.iter().flatten().all(u8::is_ascii_alphanumeric)
}

pub fn is_label_key(text: &str) -> bool {
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    !name.is_empty() && is_label_value(name) && prefix.is_none_or(is_dns_name)
}

/// A valid name for most kinds of object.
pub fn is_dns_name(text: &str) -> bool {
    let is_part = |part: &str| {
        let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
        !part.is_empty() && part.bytes().all(is_allowed) && !part.starts_with('-') && !part.ends_with('-')
    };
    text.len() <= 253 && text.split('.').all(is_part)
}

pub(super) fn is_namespace_name(text: &str) -> bool {
    is_dns_name(text) && text.len() <= MAX_VALUE_LENGTH && !text.contains('.')
}

/// `map[a:1 b:2]`, as Go prints a map and Cartographer's messages have it.
pub(super) fn go_map<K: AsRef<str>, V: AsRef<str>>(labels: impl IntoIterator<Item = (K, V)>) -> String {
    let mut pairs: Vec<_> = labels.into_iter().collect();
    pairs.sort_by(|a, b| a.0.as_ref().cmp(b.0.as_ref()));
    let pairs: Vec<_> = pairs.iter().map(|(key, value)| format!("{}:{}", key.as_ref(), value.as_ref())).collect();
    format!("map[{}]", pairs.join(" "))
}
