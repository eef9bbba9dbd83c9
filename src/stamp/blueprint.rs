//! A ClusterSupplyChain or ClusterDelivery: which owners it takes, and which template each step uses for them.

use std::sync::Arc;

use super::labels::go_map;
use super::owner::Owner;
use super::selector::{OwnerTerms, best};
use crate::api::ConditionStatus::{False, True};
use crate::api::{
    BlueprintResource, BlueprintSpec, BlueprintStatus, Condition, OwnerKind, Step, TemplateKind, TemplateOption,
    condition_type, reason,
};

/// Its selectors are parsed once.
#[derive(Debug)]
pub struct Blueprint {
    name: String,
    generation: Option<i64>,
    owner_kind: OwnerKind,
    spec: BlueprintSpec,
    terms: OwnerTerms,
    /// By step, then by option.
    option_terms: Vec<Vec<OwnerTerms>>,
}

/// The names that differ between supply chains and deliveries.
pub(super) struct Vocabulary {
    pub kind: &'static str,
    pub noun: &'static str,
    pub ready_type: &'static str,
    owner_noun: &'static str,
    labels_missing: &'static str,
    not_found: &'static str,
    several_found: &'static str,
}

impl Vocabulary {
    pub fn of(owner_kind: OwnerKind) -> Self {
        match owner_kind {
            OwnerKind::Deliverable => Self {
                kind: "ClusterDelivery",
                noun: "delivery",
                ready_type: condition_type::DELIVERY_READY,
                owner_noun: "deliverable",
                labels_missing: reason::DELIVERABLE_LABELS_MISSING,
                not_found: reason::DELIVERY_NOT_FOUND,
                several_found: reason::MULTIPLE_DELIVERY_MATCHES,
            },
            _ => Self {
                kind: "ClusterSupplyChain",
                noun: "supply chain",
                ready_type: condition_type::SUPPLY_CHAIN_READY,
                owner_noun: "workload",
                labels_missing: reason::WORKLOAD_LABELS_MISSING,
                not_found: reason::SUPPLY_CHAIN_NOT_FOUND,
                several_found: reason::MULTIPLE_SUPPLY_CHAIN_MATCHES,
            },
        }
    }
}

pub(super) enum Choice<'a> {
    Template(&'a str),
    PassThrough(&'a str),
}

/// A reason and a message.
pub(super) type Refusal = (&'static str, String);

impl Blueprint {
    pub fn new<B: BlueprintResource>(resource: &B) -> Self {
        let spec = resource.blueprint().clone();
        let option_terms = |TemplateOption { selector, .. }: &TemplateOption| {
            OwnerTerms::new(&selector.match_labels, &selector.match_expressions, &selector.match_fields)
        };
        let step_terms = |step: &Step| step.template_ref.options.iter().map(option_terms).collect();
        Self {
            name: resource.meta().name.clone().unwrap_or_default(),
            generation: resource.meta().generation,
            owner_kind: B::OWNER,
            terms: OwnerTerms::new(&spec.selector, &spec.selector_match_expressions, &spec.selector_match_fields),
            option_terms: spec.resources.iter().map(step_terms).collect(),
            spec,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn kind(&self) -> &'static str {
        Vocabulary::of(self.owner_kind).kind
    }

    pub fn owner_kind(&self) -> OwnerKind {
        self.owner_kind
    }

    pub fn spec(&self) -> &BlueprintSpec {
        &self.spec
    }

    /// Every template that a step or an option names.
    pub fn templates(&self) -> impl Iterator<Item = (TemplateKind, &str)> {
        let references = self.spec.resources.iter().map(|step| &step.template_ref);
        references.flat_map(|reference| reference.names().map(|name| (reference.kind, name)))
    }

    /// Whether all of its terms hold. Another blueprint with more terms may still win.
    pub fn selects(&self, owner: &Owner) -> bool {
        owner.kind() == self.owner_kind && self.terms.score(owner).is_ok_and(|score| score > 0)
    }

    /// What is wrong with its selector and with those of its options.
    pub fn selector_errors(&self) -> Vec<String> {
        let of_steps = self.spec.resources.iter().zip(&self.option_terms).flat_map(|(step, options)| {
            options.iter().filter_map(OwnerTerms::error).map(|error| format!("resource [{}]: {error}", step.name))
        });
        self.terms.error().into_iter().chain(of_steps).collect()
    }

    pub fn status(
        &self,
        has_template: impl Fn(TemplateKind, &str) -> bool,
        previous: Option<&BlueprintStatus>,
        now: &str,
    ) -> BlueprintStatus {
        let mut conditions = Condition::with_ready(vec![self.templates_ready(has_template)]);
        if let (Some(error), Some(ready)) = (self.terms.error(), conditions.last_mut()) {
            *ready = Condition::new(condition_type::READY, False, reason::SELECTOR_INVALID, error);
        }
        let previous = previous.map_or(&[][..], |status| &status.conditions);
        let conditions = Condition::settle(conditions, previous, self.generation, now);
        BlueprintStatus { observed_generation: self.generation, conditions }
    }

    pub(super) fn templates_ready(&self, has_template: impl Fn(TemplateKind, &str) -> bool) -> Condition {
        let mut missing = Vec::new();
        for Step { name, template_ref, .. } in &self.spec.resources {
            let absent = template_ref.names().filter(|template| !has_template(template_ref.kind, template));
            missing.extend(absent.map(|_| name.as_str()));
        }
        if missing.is_empty() {
            return Condition::new(condition_type::TEMPLATES_READY, True, reason::READY, "");
        }
        let message = format!("did not find the template of the resource(s) [{}]", missing.join(", "));
        Condition::new(condition_type::TEMPLATES_READY, False, reason::TEMPLATES_NOT_FOUND, message)
    }

    /// The one blueprint that matches the owner best.
    pub(super) fn select(blueprints: Vec<Arc<Self>>, owner: &Owner) -> Result<Arc<Self>, Refusal> {
        let Vocabulary { noun, owner_noun, labels_missing, not_found, several_found, .. } =
            Vocabulary::of(owner.kind());
        let in_use = owner.status().blueprint_ref().map(|reference| &reference.name);
        let mut scored = Vec::new();
        for blueprint in blueprints {
            match blueprint.terms.score(owner) {
                Ok(score) => scored.push((score, blueprint)),
                // A slip in a selector must not hand its owners to another blueprint, which would delete their objects.
                Err(error) if in_use == Some(&blueprint.name) => {
                    let message = format!("cannot evaluate the selector of {noun} [{}]: {error}", blueprint.name);
                    return Err((reason::SELECTOR_INVALID, message));
                }
                Err(_) => {}
            }
        }
        match &best(scored)[..] {
            [only] => Ok(only.clone()),
            [] if owner.labels().is_empty() => {
                Err((labels_missing, format!("{owner_noun} has no labels to match to {noun}")))
            }
            [] => {
                let labels = go_map(owner.labels());
                Err((not_found, format!("no {noun} found where full selector is satisfied by labels: {labels}")))
            }
            _ => Err((several_found, format!("{owner_noun} may only match a single {noun}'s selector"))),
        }
    }

    /// What the step at this place does for the owner.
    pub(super) fn choose(&self, place: usize, owner: &Owner) -> Result<Choice<'_>, Refusal> {
        let step = &self.spec.resources[place];
        if step.template_ref.options.is_empty() {
            return Ok(Choice::Template(&step.template_ref.name));
        }
        let title = |option: &TemplateOption| match option.name.as_str() {
            "" => "passThrough".to_owned(),
            name => name.to_owned(),
        };
        let mut scored = Vec::new();
        for (option, terms) in step.template_ref.options.iter().zip(&self.option_terms[place]) {
            let score = terms.score(owner).map_err(|error| {
                let (option, place) = (title(option), self.place_of(step));
                let message = format!("error matching against template option [{option}] {place}: {error}");
                (reason::RESOLVE_TEMPLATE_OPTIONS_ERROR, message)
            })?;
            scored.push((score, option));
        }
        match &best(scored)[..] {
            [only] if only.pass_through.is_empty() => Ok(Choice::Template(&only.name)),
            [only] => Ok(Choice::PassThrough(&only.pass_through)),
            matching => {
                let titles: Vec<_> = matching.iter().map(|option| title(option)).collect();
                let list = if titles.is_empty() { String::new() } else { format!(" [{}]", titles.join(", ")) };
                let (count, place) = (titles.len(), self.place_of(step));
                let message =
                    format!("expected exactly 1 option to match, found [{count}] matching options{list} {place}");
                Err((reason::TEMPLATE_OPTIONS_MATCH_ERROR, message))
            }
        }
    }

    /// `supply chain [web]`
    pub(super) fn title(&self) -> String {
        format!("{} [{}]", Vocabulary::of(self.owner_kind).noun, self.name)
    }

    /// `for resource [build] in supply chain [web]`
    pub(super) fn place_of(&self, step: &Step) -> String {
        format!("for resource [{}] in {}", step.name, self.title())
    }
}
