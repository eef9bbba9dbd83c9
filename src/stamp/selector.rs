//! Selectors: of owners, for blueprints and options, and of ConfigMaps, for layers.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::core::v1::ConfigMap;
use kube::ResourceExt;
use kube::core::{Expression, Selector, SelectorExt};
use overprint_yaml::Node;

use super::json::is_spelled;
use super::jsonpath::{JsonPath, PathError};
use super::labels::{is_label_key, is_label_value, is_namespace_name};
use super::owner::Owner;
use crate::api::{AdditionalFiles, FieldRequirement, LabelRequirement, Operator, TemplateDefinition};

/// A test of one field, of an owner or of a stamped object.
#[derive(Debug)]
pub(super) struct FieldTest {
    pub path: JsonPath,
    operator: Operator,
    values: Vec<String>,
}

impl FieldTest {
    pub fn new(requirement: &FieldRequirement) -> Self {
        let FieldRequirement { key, operator, values } = requirement;
        Self { path: JsonPath::new(key), operator: *operator, values: values.clone() }
    }

    /// `found` is what the path gives.
    pub fn accepts(&self, found: Option<&Node>) -> bool {
        let is_listed = |value| self.values.iter().any(|listed| is_spelled(value, listed));
        match self.operator {
            Operator::In => found.is_some_and(is_listed),
            Operator::NotIn => found.is_some_and(|value| !is_listed(value)),
            Operator::Exists => found.is_some_and(|value| !value.is_null()),
            Operator::DoesNotExist => found.is_none_or(Node::is_null),
        }
    }

    fn holds_for(&self, owner: &Owner) -> Result<bool, PathError> {
        let found = match (self.path.find_optional(owner.stored())?, self.operator) {
            // A field that could be set and is not is "not in" any list.
            (None, Operator::In | Operator::NotIn) => self.path.find_optional(owner.typed())?,
            (found, _) => found,
        };
        Ok(self.accepts(found))
    }
}

/// The terms of a blueprint's or an option's selector.
#[derive(Debug)]
pub(super) struct OwnerTerms {
    labels: Result<Selector, String>,
    fields: Vec<FieldTest>,
    count: usize,
}

impl OwnerTerms {
    pub fn new(
        labels: &BTreeMap<String, String>,
        expressions: &[LabelRequirement],
        fields: &[FieldRequirement],
    ) -> Self {
        Self {
            labels: label_selector(equalities(labels).chain(expressions.iter().map(expression))),
            fields: fields.iter().map(FieldTest::new).collect(),
            count: labels.len() + expressions.len() + fields.len(),
        }
    }

    /// Why the terms cannot be evaluated for any owner.
    pub fn error(&self) -> Option<String> {
        let bad_path = || self.fields.iter().find_map(|field| field.path.error()).map(PathError::to_string);
        self.labels.as_ref().err().cloned().or_else(bad_path)
    }

    /// The number of terms if all of them hold, else 0. So a selector with no terms never matches.
    pub fn score(&self, owner: &Owner) -> Result<usize, String> {
        if !self.labels.as_ref()?.matches(owner.labels()) {
            return Ok(0);
        }
        for field in &self.fields {
            if !field.holds_for(owner).map_err(|error| error.to_string())? {
                return Ok(0);
            }
        }
        Ok(self.count)
    }
}

/// The candidates with the highest score above 0.
pub(super) fn best<T>(scored: Vec<(usize, T)>) -> Vec<T> {
    let top = scored.iter().map(|(score, _)| *score).max().unwrap_or(0).max(1);
    scored.into_iter().filter(|(score, _)| *score == top).map(|(_, candidate)| candidate).collect()
}

/// One entry of `additional_ytt_files`.
#[derive(Clone, Debug)]
pub struct FileSelector {
    pub namespace: String,
    labels: Selector,
}

impl FileSelector {
    pub(super) fn new(files: &AdditionalFiles) -> Result<Self, String> {
        if !is_namespace_name(&files.namespace) {
            return Err(format!("{:?} is not the name of a namespace", files.namespace));
        }
        let selector = &files.selector;
        let shorthand = selector.shorthand.iter().map(|term| match term.split_once('=') {
            Some((key, value)) => Ok(Expression::Equal(key.into(), value.into())),
            None => Ok(Expression::Exists(term.clone())),
        });
        let expressions = selector.match_expressions.iter().map(expression);
        let labels = label_selector(equalities(&selector.match_labels).chain(expressions).chain(shorthand))?;
        if labels.selects_all() {
            return Err("the selector has no terms: give matchLabels, matchExpressions or match_labels".into());
        }
        Ok(Self { namespace: files.namespace.clone(), labels })
    }

    /// As the API server's `labelSelector` takes it.
    pub fn query(&self) -> String {
        self.labels.to_string()
    }

    pub fn selects(&self, config_map: &ConfigMap) -> bool {
        config_map.metadata.namespace.as_ref() == Some(&self.namespace) && self.labels.matches(config_map.labels())
    }
}

/// The selectors of a template that are valid. The others make it not Ready.
pub fn file_selectors(definition: &TemplateDefinition) -> Vec<FileSelector> {
    definition.step.body.additional_ytt_files.iter().filter_map(|files| FileSelector::new(files).ok()).collect()
}

fn equalities(labels: &BTreeMap<String, String>) -> impl Iterator<Item = Result<Expression, String>> {
    labels.iter().map(|(key, value)| Ok(Expression::Equal(key.clone(), value.clone())))
}

fn expression(requirement: &LabelRequirement) -> Result<Expression, String> {
    let LabelRequirement { key, operator, values } = requirement;
    let set = || values.iter().cloned().collect::<BTreeSet<_>>();
    match (operator.as_str(), values.is_empty()) {
        ("In", false) => Ok(Expression::In(key.clone(), set())),
        ("NotIn", false) => Ok(Expression::NotIn(key.clone(), set())),
        ("Exists", true) => Ok(Expression::Exists(key.clone())),
        ("DoesNotExist", true) => Ok(Expression::DoesNotExist(key.clone())),
        ("In" | "NotIn", true) => Err(format!("label {key}: operator {operator} needs values")),
        ("Exists" | "DoesNotExist", false) => Err(format!("label {key}: operator {operator} takes no values")),
        _ => Err(format!("label {key}: operator {operator:?} is not In, NotIn, Exists or DoesNotExist")),
    }
}

/// Checks keys and values, so that none can change the meaning of a query.
fn label_selector(terms: impl Iterator<Item = Result<Expression, String>>) -> Result<Selector, String> {
    let check = |term: Expression| {
        let (key, values): (_, Vec<&String>) = match &term {
            Expression::In(key, values) | Expression::NotIn(key, values) => (key, values.iter().collect()),
            Expression::Equal(key, value) | Expression::NotEqual(key, value) => (key, vec![value]),
            Expression::Exists(key) | Expression::DoesNotExist(key) => (key, Vec::new()),
        };
        match values.iter().find(|value| !is_label_value(value)) {
            _ if !is_label_key(key) => Err(format!("{key:?} is not a valid label key")),
            Some(value) => Err(format!("label {key}: {value:?} is not a valid label value")),
            None => Ok(term),
        }
    };
    terms.map(|term| check(term?)).collect()
}
