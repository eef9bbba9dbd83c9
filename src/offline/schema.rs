//! Does to a manifest what the API server does before it stores one: checks it, prunes it and gives it defaults.

use std::sync::LazyLock;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::{
    JSONSchemaProps, JSONSchemaPropsOrArray, JSONSchemaPropsOrBool,
};
use overprint_yaml::{Item, Map, Node};
use serde_json::json;

use super::Severity;
use crate::stamp::{plain_text, to_node};

pub(super) struct Finding {
    pub severity: Severity,
    pub line: u32,
    pub message: String,
}

/// A ConfigMap's data, and the metadata of any kind. The CRDs leave metadata to the server.
pub(super) static COMMON: LazyLock<JSONSchemaProps> = LazyLock::new(|| {
    let text = json!({"type": "string"});
    let text_map = json!({"type": "object", "additionalProperties": text});
    let metadata = json!({
        "type": "object",
        "x-kubernetes-preserve-unknown-fields": true,
        "required": ["name"],
        "properties": {"name": text, "namespace": text, "labels": text_map, "annotations": text_map},
    });
    let schema = json!({
        "x-kubernetes-preserve-unknown-fields": true,
        "required": ["metadata"],
        "properties": {"metadata": metadata, "data": text_map, "binaryData": text_map},
    });
    serde_json::from_value(schema).unwrap_or_default()
});

pub(super) fn conform(object: &mut Item, schema: &JSONSchemaProps, findings: &mut Vec<Finding>) {
    Walk { path: String::new(), findings }.visit(object, schema);
}

struct Walk<'a> {
    path: String,
    findings: &'a mut Vec<Finding>,
}

impl Walk<'_> {
    fn report(&mut self, severity: Severity, line: u32, problem: &str) {
        let message = format!("{} {problem}", self.path.trim_start_matches('.'));
        self.findings.push(Finding { severity, line, message });
    }

    fn within(&mut self, step: std::fmt::Arguments<'_>, action: impl FnOnce(&mut Self)) {
        let length = self.path.len();
        let _ = std::fmt::Write::write_fmt(&mut self.path, step);
        action(self);
        self.path.truncate(length);
    }

    fn visit(&mut self, item: &mut Item, schema: &JSONSchemaProps) {
        if let Some(problem) = violation(&item.value, schema) {
            return self.report(Severity::Error, item.pos.line, &problem);
        }
        let line = item.pos.line;
        if let (Some(JSONSchemaPropsOrArray::Schema(schema)), Node::Seq(_)) = (&schema.items, &item.value) {
            for (index, item) in item.value.as_seq_mut().into_iter().flat_map(|items| items.iter_mut()).enumerate() {
                self.within(format_args!("[{index}]"), |walk| walk.visit(item, schema));
            }
        } else if schema.properties.is_some() || schema.additional_properties.is_some() {
            item.value.as_map_mut().into_iter().for_each(|map| self.visit_fields(map, line, schema));
        }
    }

    fn visit_fields(&mut self, map: &mut Map, line: u32, schema: &JSONSchemaProps) {
        let schema_of = |key: &str| match &schema.additional_properties {
            Some(JSONSchemaPropsOrBool::Schema(values)) => Some(&**values),
            _ => schema.properties.as_ref()?.get(key),
        };
        let keeps_unknown = schema.x_kubernetes_preserve_unknown_fields == Some(true);
        map.edit(|entries| {
            entries.retain_mut(|entry| {
                let (key, mut is_kept) = (plain_text(&entry.key), !entry.item.value.is_null());
                let is_type_or_metadata = self.path.is_empty() && matches!(&*key, "apiVersion" | "kind" | "metadata");
                self.within(format_args!(".{key}"), |walk| match schema_of(&key) {
                    Some(schema) if is_kept => walk.visit(&mut entry.item, schema),
                    None if is_kept && !keeps_unknown && !is_type_or_metadata => {
                        walk.report(Severity::Warning, entry.item.pos.line, &unknown_field(&key, schema));
                        is_kept = false;
                    }
                    _ => {}
                });
                is_kept
            });
        });
        for (name, field) in schema.properties.iter().flatten() {
            if let (None, Some(default)) = (map.get(name), &field.default) {
                map.insert(name.as_str(), to_node(default));
            }
        }
        for name in schema.required.iter().flatten().filter(|name| map.get(name).is_none()) {
            self.within(format_args!(".{name}"), |walk| walk.report(Severity::Error, line, "is required"));
        }
    }
}

fn violation(value: &Node, schema: &JSONSchemaProps) -> Option<String> {
    let is_below = |limit: Option<i64>, size: usize| limit.is_some_and(|limit| (size as i64) < limit);
    let type_name = match value {
        Node::Map(_) => "object",
        other => other.type_name(),
    };
    let allowed = || schema.enum_.iter().flatten().filter_map(|choice| choice.0.as_str());
    Some(match (schema.type_.as_deref(), value) {
        (Some("string"), Node::Bool(_) | Node::Int(_) | Node::UInt(_) | Node::Float(_)) => {
            format!("must be a string, but YAML reads it as {}: put it in quotes", with_article(type_name))
        }
        (Some(wanted), _) if wanted != type_name => {
            format!("must be {}, not {}", with_article(wanted), with_article(type_name))
        }
        (_, Node::Str(text)) if schema.enum_.is_some() && !allowed().any(|choice| text == choice) => {
            format!("must be one of {}", allowed().collect::<Vec<_>>().join(", "))
        }
        (_, Node::Str(text)) if is_below(schema.min_length, text.len()) => "must not be empty".into(),
        (_, Node::Seq(items)) if is_below(schema.min_items, items.len()) => {
            format!("must have at least {} items", schema.min_items?)
        }
        (_, Node::Int(number)) if (*number as f64) < schema.minimum? => format!("must be at least {}", schema.minimum?),
        (_, Node::Float(_)) if schema.x_kubernetes_int_or_string? => "must be an integer or a quoted string".into(),
        _ => return None,
    })
}

fn with_article(type_name: &str) -> String {
    match type_name {
        "null" => "null".into(),
        "object" => "a map".into(),
        "array" => "a list".into(),
        "integer" => "an integer".into(),
        other => format!("a {other}"),
    }
}

fn unknown_field(name: &str, parent: &JSONSchemaProps) -> String {
    let letters = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    let known = parent.properties.iter().flat_map(|properties| properties.keys());
    let likeness = |known: &String| strsim::jaro(&letters(known), &letters(name));
    match known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|closest| likeness(closest) > 0.8) {
        Some(closest) => format!("is not a field, and is ignored; did you mean {closest}?"),
        None => "is not a field, and is ignored".into(),
    }
}
