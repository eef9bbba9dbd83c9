//! Conditions, and how several add up to one.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reason;

/// The types of condition.
pub mod condition_type {
    pub const READY: &str = "Ready";
    pub const TEMPLATES_READY: &str = "TemplatesReady";
    pub const SUPPLY_CHAIN_READY: &str = "SupplyChainReady";
    pub const DELIVERY_READY: &str = "DeliveryReady";
    pub const RESOURCES_SUBMITTED: &str = "ResourcesSubmitted";
    pub const RESOURCES_HEALTHY: &str = "ResourcesHealthy";
    pub const RESOURCE_SUBMITTED: &str = "ResourceSubmitted";
    pub const HEALTHY: &str = "Healthy";
    pub const RUN_TEMPLATE_READY: &str = "RunTemplateReady";
    pub const STAMPED_OBJECT_CONDITION: &str = "StampedObjectCondition";
    pub const SUSPENDED: &str = "Suspended";
}

const MAX_MESSAGE_BYTES: usize = 32768;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ConditionStatus {
    True,
    False,
    #[default]
    Unknown,
}

impl fmt::Display for ConditionStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// One aspect of an object's state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    /// The aspect, such as Ready.
    #[serde(rename = "type")]
    pub type_: String,
    /// Whether the condition holds.
    pub status: ConditionStatus,
    /// Why, as one word for programs.
    pub reason: String,
    /// Why, as a sentence for people. It may be empty.
    pub message: String,
    /// When the status last changed.
    #[schemars(extend("format" = "date-time"))]
    pub last_transition_time: String,
    /// The generation of the object that the condition was worked out for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
}

impl Condition {
    /// A condition with no time yet: see `settle`.
    pub fn new(type_: &str, status: ConditionStatus, reason: &str, message: impl Into<String>) -> Self {
        let mut message = message.into();
        message.truncate(message.floor_char_boundary(MAX_MESSAGE_BYTES));
        Self { type_: type_.into(), status, reason: reason.into(), message, ..Self::default() }
    }

    pub fn is_true(&self) -> bool {
        self.status == ConditionStatus::True
    }

    pub fn find<'a>(conditions: &'a [Self], type_: &str) -> Option<&'a Self> {
        conditions.iter().find(|condition| condition.type_ == type_)
    }

    /// Sums conditions up: the last False one speaks, else the first Unknown one.
    pub fn summary<'a>(type_: &str, conditions: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let with_status = |status| conditions.clone().filter(move |condition| condition.status == status);
        match with_status(ConditionStatus::False).last().or_else(|| with_status(ConditionStatus::Unknown).next()) {
            Some(worst) => Self::new(type_, worst.status, &worst.reason, worst.message.as_str()),
            None if conditions.count() == 0 => Self::new(type_, ConditionStatus::Unknown, reason::UNKNOWN, ""),
            None => Self::new(type_, ConditionStatus::True, reason::READY, ""),
        }
    }

    /// The conditions, followed by the Ready condition that sums them up.
    pub fn with_ready(mut conditions: Vec<Self>) -> Vec<Self> {
        conditions.push(Self::summary(condition_type::READY, conditions.iter()));
        conditions
    }

    /// Dates conditions. One whose status is as before keeps its time.
    pub fn settle(mut conditions: Vec<Self>, previous: &[Self], generation: Option<i64>, now: &str) -> Vec<Self> {
        for condition in &mut conditions {
            let before = Self::find(previous, &condition.type_).filter(|before| before.status == condition.status);
            condition.last_transition_time = before.map_or(now, |before| &before.last_transition_time).into();
            condition.observed_generation = generation;
        }
        conditions
    }
}

/// The present time, as statuses record it.
pub fn now() -> String {
    format!("{:.0}", k8s_openapi::jiff::Timestamp::now())
}
