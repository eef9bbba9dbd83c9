//! A step's Healthy condition.

use overprint_yaml::Node;

use super::json::{items, plain_text, text_at};
use super::jsonpath::JsonPath;
use super::selector::FieldTest;
use crate::api::ConditionStatus::{self, False, True, Unknown};
use crate::api::{
    Condition, ConditionRequirement, HealthRule, HealthTerms, Lifecycle, StepTemplate, TemplateKind, condition_type,
    reason,
};

#[derive(Debug)]
pub(super) enum Health {
    /// No rule: healthy once the outputs can be read.
    Outputs,
    Always,
    Condition(String),
    Terms {
        healthy: Terms,
        unhealthy: Terms,
    },
}

#[derive(Debug)]
pub(super) struct Terms {
    conditions: Vec<ConditionRequirement>,
    /// Each with the path of its message.
    fields: Vec<(FieldTest, JsonPath)>,
}

/// A term that holds: its reason and message.
type Match = (&'static str, String);

impl Health {
    pub fn new(kind: TemplateKind, template: &StepTemplate) -> Self {
        match &template.health_rule {
            Some(HealthRule { always_healthy: Some(_), .. }) => Self::Always,
            Some(rule) if !rule.single_condition_type.is_empty() => Self::Condition(rule.single_condition_type.clone()),
            Some(HealthRule { multi_match: Some(rule), .. }) => {
                Self::Terms { healthy: Terms::new(&rule.healthy), unhealthy: Terms::new(&rule.unhealthy) }
            }
            _ if template.lifecycle == Lifecycle::Tekton => Self::Condition("Succeeded".into()),
            _ if kind == TemplateKind::Plain => Self::Always,
            _ => Self::Outputs,
        }
    }

    pub fn paths(&self) -> Vec<&JsonPath> {
        let Self::Terms { healthy, unhealthy } = self else { return Vec::new() };
        let fields = healthy.fields.iter().chain(&unhealthy.fields);
        fields.flat_map(|(test, message)| [&test.path, message]).filter(|path| !path.to_string().is_empty()).collect()
    }

    /// `object` is `None` if nothing was submitted.
    pub fn judge(&self, object: Option<&Node>, has_output: bool) -> Condition {
        let healthy = |status, reason: &str, message| Condition::new(condition_type::HEALTHY, status, reason, message);
        let none = String::new();
        match (self, object) {
            (Self::Outputs, _) if has_output => healthy(True, reason::OUTPUTS_AVAILABLE, none),
            (Self::Outputs, _) => healthy(Unknown, reason::OUTPUT_NOT_AVAILABLE, none),
            (Self::Always, Some(_)) => healthy(True, reason::ALWAYS_HEALTHY, none),
            (Self::Always, None) => healthy(Unknown, reason::NO_STAMPED_OBJECT, none),
            (_, None) => healthy(Unknown, reason::UNKNOWN, none),
            (Self::Condition(type_), Some(object)) => {
                let (status, message) = match condition_of(object, type_) {
                    Some(condition) => (status_of(condition), text_at(condition, &["message"]).into()),
                    None => (Unknown, format!("condition with type [{type_}] not found on resource status")),
                };
                healthy(status, &condition_reason(type_), message)
            }
            (Self::Terms { healthy: all, unhealthy: any }, Some(object)) => {
                if let Some((reason, message)) = any.evaluate(object).flatten().next() {
                    return healthy(False, reason, message);
                }
                match all.evaluate(object).collect::<Option<Vec<_>>>().and_then(|all| all.into_iter().next()) {
                    Some((reason, message)) => healthy(True, reason, message),
                    None => healthy(Unknown, reason::NO_MATCHES_FULFILLED, none),
                }
            }
        }
    }

    /// Whether a run has succeeded or failed. With no rule, every run counts as a success.
    pub fn of_run(&self, run: &Node) -> ConditionStatus {
        self.judge(Some(run), true).status
    }
}

impl Terms {
    fn new(terms: &HealthTerms) -> Self {
        let fields = terms.match_fields.iter();
        Self {
            conditions: terms.match_conditions.clone(),
            fields: fields
                .map(|field| (FieldTest::new(&field.requirement), JsonPath::new(&field.message_path)))
                .collect(),
        }
    }

    /// For each term, whether it holds.
    fn evaluate(&self, object: &Node) -> impl Iterator<Item = Option<Match>> {
        let conditions = self.conditions.iter().map(|ConditionRequirement { type_, status }| {
            let condition = condition_of(object, type_).filter(|found| text_at(found, &["status"]) == status)?;
            let message = text_at(condition, &["message"]);
            Some((reason::MATCHED_CONDITION, format!("condition status: {status}, message: {message}")))
        });
        let fields = self.fields.iter().map(|(test, message_path)| {
            let found = test.path.find_optional(object).ok().filter(|found| test.accepts(*found))?;
            let value = found.map_or("<error retrieving field value>".into(), plain_text);
            let unreadable = |_| format!("unknown, error retrieving message path [{message_path}]").into();
            let message = message_path.find(object).map_or_else(unreadable, plain_text);
            Some((reason::MATCHED_FIELD, format!("field value: {value}, message: {message}")))
        });
        conditions.chain(fields)
    }
}

/// The object's first condition of this type.
pub(super) fn condition_of<'a>(object: &'a Node, type_: &str) -> Option<&'a Node> {
    let is_standard = |condition: &&Node| condition.get("status").is_none_or(|status| status.as_text().is_some());
    items(object.at(&["status", "conditions"])).filter(is_standard).find(|found| text_at(found, &["type"]) == type_)
}

fn status_of(condition: &Node) -> ConditionStatus {
    match text_at(condition, &["status"]) {
        "True" => True,
        "False" => False,
        _ => Unknown,
    }
}

/// `ReadyCondition`. A type may hold characters that a reason may not, as `example.com/Ready` does.
fn condition_reason(type_: &str) -> String {
    let name = type_.rsplit('/').next().unwrap_or_default().trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    name.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').take(316).chain("Condition".chars()).collect()
}
