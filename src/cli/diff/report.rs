//! A forecast as people read it: one entry for each distinct change, with the owners that share it.

use std::collections::HashMap;

use overprint_yaml::Node;
use serde::Serialize;

use crate::api::{Condition, ConditionStatus};
use crate::cli::terminal::count;
use crate::cli::yaml_diff;
use crate::live::{Action, Effect, Failure, OwnerForecast, OwnerName};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Verb {
    Fail,
    Wait,
    Delete,
    Rerun,
    Create,
    Change,
}

#[derive(Serialize)]
pub struct Group {
    pub action: Verb,
    /// Empty for a Runnable, and for a failure before any step.
    pub step: String,
    /// The difference or the message, as it reads for the first member.
    pub lines: Vec<String>,
    pub members: Vec<Member>,
}

#[derive(Serialize)]
pub struct Member {
    pub owner: OwnerName,
    /// As `kubectl get` takes it. Empty for a failure.
    pub object: String,
    #[serde(skip_serializing_if = "Node::is_null")]
    before: Node,
    #[serde(skip_serializing_if = "Node::is_null")]
    after: Node,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    pub owners: usize,
    pub changing: usize,
    pub would_fail: usize,
    pub would_wait: usize,
    pub already_failing: usize,
    pub suspended: usize,
}

#[derive(Serialize)]
pub struct Report {
    pub summary: Counts,
    pub changes: Vec<Group>,
    pub warnings: Vec<String>,
    /// The namespace that the owners were limited to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
}

impl Report {
    pub fn new(forecasts: &[OwnerForecast], namespace: Option<String>, warnings: Vec<String>) -> Self {
        let owners_that = |test: fn(&OwnerForecast) -> bool| forecasts.iter().filter(|forecast| test(forecast)).count();
        let summary = Counts {
            owners: forecasts.len(),
            changing: owners_that(|forecast| !forecast.effects.is_empty()),
            would_fail: owners_that(|forecast| forecast.failures.iter().any(|failure| verb_of(failure) == Verb::Fail)),
            would_wait: owners_that(|forecast| forecast.failures.iter().any(|failure| verb_of(failure) == Verb::Wait)),
            already_failing: owners_that(|forecast| forecast.is_already_failing && forecast.failures.is_empty()),
            suspended: owners_that(|forecast| forecast.is_suspended),
        };
        let mut groups = Groups::default();
        for OwnerForecast { owner, effects, failures, .. } in forecasts {
            for failure @ Failure { step, condition: Condition { reason, message, .. } } in failures {
                let lines = format!("{reason}: {message}").lines().map(|line| format!("! {line}")).collect();
                groups.add(
                    verb_of(failure),
                    step,
                    "",
                    lines,
                    Member { owner: owner.clone(), object: String::new(), before: Node::Null, after: Node::Null },
                );
            }
            for Effect { action, step, resource, name, before, after } in effects {
                let verb = match action {
                    Action::Delete => Verb::Delete,
                    Action::Rerun => Verb::Rerun,
                    Action::Create => Verb::Create,
                    Action::Change => Verb::Change,
                };
                let object = format!("{resource}/{name}");
                let member = Member { owner: owner.clone(), object, before: before.clone(), after: after.clone() };
                groups.add(verb, step, resource, yaml_diff::lines(before, after), member);
            }
        }
        groups.all.sort_by_key(|group| (group.action, std::cmp::Reverse(group.members.len())));
        Self { summary, changes: groups.all, warnings, namespace }
    }

    /// One sentence or a few, with no text of the user's but a namespace's name.
    pub fn headline(&self) -> String {
        let Counts { owners, changing, would_fail, would_wait, already_failing, suspended } = self.summary;
        let scope = self.namespace.as_ref().map(|name| format!(" in namespace {name}")).unwrap_or_default();
        let all = count(owners, "owner") + &scope;
        let objects = [
            (Verb::Change, "object", "changed"),
            (Verb::Create, "object", "created"),
            (Verb::Rerun, "build", "re-run"),
            (Verb::Delete, "object", "deleted"),
        ];
        let objects = objects.into_iter().filter_map(|(verb, noun, done)| {
            let number =
                self.changes.iter().filter(|group| group.action == verb).map(|group| group.members.len()).sum();
            (number > 0).then(|| format!("{} {done}", count(number, noun)))
        });
        let mut text = match changing {
            0 => format!("No objects change for {all}."),
            _ => format!("{changing} of {all} would change: {}.", objects.collect::<Vec<_>>().join(", ")),
        };
        let others = [
            (would_fail, "would fail"),
            (would_wait, "would wait"),
            (already_failing, "already failing"),
            (suspended, "suspended"),
        ];
        for (number, state) in others.into_iter().filter(|(number, _)| *number > 0) {
            text += &format!(" {} {state}.", count(number, "owner"));
        }
        text
    }
}

fn verb_of(failure: &Failure) -> Verb {
    if failure.condition.status == ConditionStatus::False { Verb::Fail } else { Verb::Wait }
}

#[derive(Default)]
struct Groups {
    all: Vec<Group>,
    places: HashMap<(Verb, String, String), usize>,
}

impl Groups {
    /// Two changes are the same if they read the same, as they stand or but for their owners' names.
    fn add(&mut self, action: Verb, step: &str, resource: &str, lines: Vec<String>, member: Member) {
        let literal = lines.join("\n");
        let nameless =
            without_word(&without_word(&literal, &member.owner.name, '\0'), &member.owner.namespace, '\u{1}');
        let keys = [literal, nameless].map(|text| (action, format!("{} {resource} {step}", member.owner.kind), text));
        match keys.iter().find_map(|key| self.places.get(key)) {
            Some(place) => self.all[*place].members.push(member),
            None => {
                self.places.extend(keys.map(|key| (key, self.all.len())));
                self.all.push(Group { action, step: step.into(), lines, members: vec![member] });
            }
        }
    }
}

/// Puts a mark in the place of a word, wherever no letter or digit touches it.
fn without_word(text: &str, word: &str, mark: char) -> String {
    let mut marked = String::new();
    let mut copied = 0;
    for (start, _) in text.match_indices(word) {
        let end = start + word.len();
        if !text[..start].ends_with(char::is_alphanumeric) && !text[end..].starts_with(char::is_alphanumeric) {
            marked.push_str(&text[copied..start]);
            marked.push(mark);
            copied = end;
        }
    }
    marked + &text[copied..]
}
