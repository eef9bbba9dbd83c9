//! Runs: objects that are created once for each rendering and never updated.
//!
//! Which run is current follows from the cluster alone. A run carries its number and the digest of its rendering from
//! the moment that it exists, and its name is derived from them, so no crash or race can make a second one.

use std::cmp::Reverse;

use overprint_yaml::{Map, Node};
use sha2::{Digest, Sha256};

use super::{Again, Failure, takeover};
use crate::api::{ConditionStatus, CurrentRun, Lifecycle, RetentionPolicy, StampedRef, keys, reason};
use crate::stamp::cluster::{Account, ApiError, ApiErrorKind, Listing, Query, Stored, Write};
use crate::stamp::json::{sha256, text_at, to_json};
use crate::stamp::labels::{MAX_VALUE_LENGTH, go_map, run_selector};
use crate::stamp::owner::Owner;
use crate::stamp::template::Template;

/// Runs that never finish would otherwise pile up for ever.
const MAX_UNFINISHED_RUNS: i64 = 100;

/// The runs of one step, or of a Runnable.
pub(super) struct Runs<'a> {
    owner: &'a Owner,
    template: &'a Template,
    object: &'a Node,
    digest: String,
    query: Query,
    recorded_name: Option<&'a str>,
    recorded: Option<&'a CurrentRun>,
}

pub(super) struct Settled {
    pub current: Stored,
    pub record: CurrentRun,
    pub newest_success: Option<Stored>,
    /// Whether an old run is still to be deleted.
    pub again: Again,
}

pub(super) enum RunError {
    List(Failure),
    Create { name: String, error: ApiError },
}

/// The runs that a query finds for an owner. Another owner's may carry the same labels, since templates copy them.
pub(super) async fn list(
    owner: &Owner,
    account: &impl Account,
    query: &Query,
    source: Listing,
) -> Result<Vec<Stored>, ApiError> {
    let mut runs = account.list(query, source).await?;
    runs.retain(|run| is_run(run) && run.controller_uid().is_none_or(|uid| uid == owner.uid()));
    Ok(runs)
}

pub(super) fn is_run(object: &Stored) -> bool {
    let lifecycle = object.label(keys::TEMPLATE_LIFECYCLE);
    object.label(keys::RUN_TEMPLATE_NAME).is_some()
        || lifecycle.is_some_and(|label| label != Lifecycle::Mutable.as_str())
}

/// 0 for a run that Cartographer made.
fn number_of(run: &Stored) -> i64 {
    run.annotation(keys::RUN_NUMBER).and_then(|number| number.parse().ok()).unwrap_or(0)
}

fn created(run: &Stored) -> &str {
    text_at(&run.object, &["metadata", "creationTimestamp"])
}

/// The owner's UID is left out, so that a restore from a backup runs nothing again.
fn digest_of(object: &Node) -> String {
    let mut object = object.clone();
    object.get_mut("metadata").and_then(Node::as_map_mut).map(|metadata| metadata.remove("ownerReferences"));
    sha256(to_json(&object))
}

impl<'a> Runs<'a> {
    /// The last argument is what the previous status says of the current run.
    pub fn new(
        owner: &'a Owner,
        step: &str,
        template: &'a Template,
        object: &'a Node,
        (reference, recorded): (Option<&'a StampedRef>, Option<&'a CurrentRun>),
    ) -> Self {
        let query = Query {
            api_version: text_at(object, &["apiVersion"]).into(),
            kind: text_at(object, &["kind"]).into(),
            namespace: owner.namespace().into(),
            labels: run_selector(owner, step),
        };
        let recorded_name = reference.map(|reference| reference.object.name.as_str());
        Self { owner, template, object, digest: digest_of(object), query, recorded_name, recorded }
    }

    /// Finds or creates the current run, and deletes those that the policy does not keep.
    pub async fn settle(&self, account: &impl Account, policy: RetentionPolicy) -> Result<Settled, RunError> {
        let mut runs = self.newest_first(account, Listing::Cached).await?;
        let mut current = self.recognise(&runs).cloned();
        if current.is_none() {
            runs = self.newest_first(account, Listing::Live).await?;
            current = self.recognise(&runs).cloned();
        }
        if current.is_none() {
            current = self.adopt(account, &runs).await?;
        }
        let current = match current {
            Some(current) => current,
            None => self.create(account, &runs).await?,
        };
        runs.retain(|run| run.name() != current.name());
        runs.insert(0, current.clone());

        let is_success = |run: &&Stored| self.template.health.of_run(&run.object) == ConditionStatus::True;
        let newest_success = runs.iter().filter(|run| self.is_from_template(run)).find(is_success).cloned();
        let again = self.retain(account, &runs, policy).await;
        let record = CurrentRun { digest: self.digest.clone(), number: number_of(&current) };
        Ok(Settled { current, record, newest_success, again })
    }

    async fn newest_first(&self, account: &impl Account, source: Listing) -> Result<Vec<Stored>, RunError> {
        let mut runs = list(self.owner, account, &self.query, source).await.map_err(|error| {
            // An unknown kind or a missing right shows here first, and is the template's or the account's fault.
            if self.recorded_name.is_none() || error.kind == ApiErrorKind::Forbidden {
                return self.cannot_create(error);
            }
            let (namespace, labels) = (&self.query.namespace, go_map(self.query.labels.clone()));
            let message = format!("unable to list objects in namespace [{namespace}] with labels [{labels}]: {error}");
            RunError::List(Failure::new(reason::FAILED_TO_LIST_CREATED_OBJECTS, message).again(&error))
        })?;
        // A creation time has whole seconds, and a restore from a backup resets it. Only Cartographer's runs need it.
        runs.sort_by_cached_key(|run| {
            Reverse((
                number_of(run),
                created(run).to_owned(),
                Some(run.name()) == self.recorded_name,
                run.name().to_owned(),
            ))
        });
        Ok(runs)
    }

    /// The newest run, if it stands for this rendering and no newer one is on record.
    fn recognise<'r>(&self, runs: &'r [Stored]) -> Option<&'r Stored> {
        let newest = runs.first()?;
        let is_last = |run: &&Stored| number_of(newest) == 0 || created(newest) < created(run);
        let adopted = runs.iter().find(|run| Some(run.name()) == self.recorded_name).filter(is_last);
        match self.recorded {
            Some(CurrentRun { digest, number: 0 }) if adopted.is_some() => adopted.filter(|_| *digest == self.digest),
            Some(recorded) if recorded.number > number_of(newest) => None,
            _ => Some(newest).filter(|run| run.annotation(keys::RUN_DIGEST) == Some(&self.digest)),
        }
    }

    /// The run that Cartographer made from this rendering, if it was the last to act.
    async fn adopt(&self, account: &impl Account, runs: &[Stored]) -> Result<Option<Stored>, RunError> {
        let Some(newest) = runs.iter().map(created).max().filter(|_| self.recorded.is_none()) else { return Ok(None) };
        let is_candidate = |run: &&Stored| created(run) == newest || Some(run.name()) == self.recorded_name;
        let candidates = runs.iter().filter(|run| number_of(run) == 0).filter(is_candidate).collect::<Vec<_>>();
        takeover::find_run(self.object, &candidates, account).await.map_err(|error| self.cannot_create(error))
    }

    async fn create(&self, account: &impl Account, runs: &[Stored]) -> Result<Stored, RunError> {
        let numbers = runs.iter().map(number_of).chain(self.recorded.map(|recorded| recorded.number));
        let number = numbers.max().unwrap_or(0).saturating_add(1);
        let mut run = self.object.clone();
        annotate(&mut run, [(keys::RUN_DIGEST, self.digest.clone()), (keys::RUN_NUMBER, number.to_string())]);
        let Some(named) = self.named(&run, number) else {
            return account.create(&run, Write::Real).await.map_err(|error| self.cannot_create(error));
        };
        let created = match account.create(&named, Write::Real).await {
            Err(error) if error.kind == ApiErrorKind::AlreadyExists => {
                match self.recognise(&self.newest_first(account, Listing::Live).await?) {
                    Some(ours) => Ok(ours.clone()),
                    // The name is taken by chance, so let the server choose one.
                    None => account.create(&run, Write::Real).await,
                }
            }
            created => created,
        };
        created.map_err(|error| self.cannot_create(error))
    }

    /// The run with a name like those that the server generates, but the same on each attempt.
    fn named(&self, run: &Node, number: i64) -> Option<Node> {
        const ALPHABET: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";
        const SUFFIX_LENGTH: usize = 5;
        let prefix = text_at(run, &["metadata", "generateName"]);
        if prefix.is_empty() || !text_at(run, &["metadata", "name"]).is_empty() {
            return None;
        }
        let hash = Sha256::digest(format!("{} {} {number}", self.owner.uid(), self.digest));
        let suffix =
            hash.iter().take(SUFFIX_LENGTH).map(|byte| char::from(ALPHABET[usize::from(*byte) % ALPHABET.len()]));
        let name: String = prefix.chars().take(MAX_VALUE_LENGTH - SUFFIX_LENGTH).chain(suffix).collect();
        let mut named = run.clone();
        named.get_mut("metadata")?.as_map_mut()?.insert("name", name);
        Some(named)
    }

    fn cannot_create(&self, error: ApiError) -> RunError {
        let names = ["name", "generateName"].map(|field| text_at(self.object, &["metadata", field]));
        RunError::Create { name: names.into_iter().find(|name| !name.is_empty()).unwrap_or_default().into(), error }
    }

    /// Another template's run may have other things at the paths of the outputs.
    fn is_from_template(&self, run: &Stored) -> bool {
        [keys::TEMPLATE_KIND, keys::TEMPLATE_NAME, keys::RUN_TEMPLATE_NAME].into_iter().all(|key| {
            let (ours, theirs) =
                (text_at(self.object, &["metadata", "labels", key]), run.label(key).unwrap_or_default());
            ours == theirs || ours.is_empty() || theirs.is_empty()
        })
    }

    async fn retain(&self, account: &impl Account, runs: &[Stored], policy: RetentionPolicy) -> Again {
        let (mut successes, mut failures, mut unfinished) =
            (policy.max_successful_runs.max(1), policy.max_failed_runs.max(1), MAX_UNFINISHED_RUNS);
        let mut again = Again::OnChange;
        for run in runs.iter().filter(|run| !run.is_being_deleted()) {
            let room = match self.template.health.of_run(&run.object) {
                ConditionStatus::True => &mut successes,
                ConditionStatus::False => &mut failures,
                ConditionStatus::Unknown => &mut unfinished,
            };
            *room -= 1;
            if *room < 0
                && run.controller_uid().is_some()
                && let Err(error) = account.delete(run).await
            {
                again = Again::from(&error);
                break;
            }
        }
        again
    }
}

fn annotate(object: &mut Node, annotations: [(&str, String); 2]) {
    let Some(metadata) = object.get_mut("metadata").and_then(Node::as_map_mut) else { return };
    let mut all = metadata.get("annotations").and_then(Node::as_map).map_or_else(Map::default, Map::clone);
    annotations.into_iter().for_each(|(key, value)| all.insert(key, value));
    metadata.insert("annotations", all);
}
