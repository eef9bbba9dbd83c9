//! Parameters, from the template up to the owner.

use std::collections::BTreeMap;

use overprint_yaml::Node;

use super::json::sorted;
use super::owner::Owner;
use super::template::Template;
use crate::api::BlueprintParam;

/// Later levels win: the template's defaults, `blueprint` in order, the owner's. The owner cannot override a parameter
/// whose last setting was a `value`.
pub fn merge_params<'a>(
    template: &'a Template,
    blueprint: impl IntoIterator<Item = &'a BlueprintParam>,
    owner: &'a Owner,
) -> Node {
    struct Setting<'a> {
        value: &'a Node,
        locked: bool,
    }
    let mut settings = BTreeMap::new();
    for param in template.params() {
        settings.insert(param.name.as_str(), Setting { value: &param.default, locked: false });
    }
    for param in blueprint {
        if let Some(value) = param.value.as_ref().or(param.default.as_ref()) {
            settings.insert(&param.name, Setting { value, locked: param.value.is_some() });
        }
    }
    for (name, value) in owner.params() {
        if !settings.get(name).is_some_and(|setting| setting.locked) {
            settings.insert(name, Setting { value, locked: false });
        }
    }
    Node::map(settings.into_iter().map(|(name, setting)| (name, sorted(setting.value))))
}
