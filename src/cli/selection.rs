//! What `render` and `explain` share: which owners and steps to show, and what to say of those that fail or wait.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, bail, ensure};
use indexmap::IndexMap;
use overprint_yaml::{FileId, Node};

use super::terminal::{self, and_others};
use crate::api::{OwnerKind, TemplateKind};
use crate::offline::{Assumptions, Manifests, Pass, Subject};
use crate::stamp::{Output, Owner, StepOutcome, conform_to_json};

#[derive(clap::Args)]
pub struct Selection {
    /// Only the owners in this namespace, which is also that of manifests that name none [default: default]
    #[arg(short, long)]
    pub namespace: Option<String>,
    /// The owners of all namespaces, whatever -n says
    #[arg(short = 'A', long)]
    pub all_namespaces: bool,
    /// Only this Workload
    #[arg(long, value_name = "NAME")]
    workload: Vec<String>,
    /// Only this Deliverable
    #[arg(long, value_name = "NAME")]
    deliverable: Vec<String>,
    /// Only this Runnable
    #[arg(long, value_name = "NAME")]
    runnable: Vec<String>,
    /// Only this step of the supply chain or delivery
    #[arg(long, value_name = "STEP")]
    resource: Vec<String>,
    /// The url, revision, image or config that a step would give; @FILE reads a config from a YAML file
    #[arg(long, value_name = "STEP.OUTPUT=VALUE")]
    set_output: Vec<String>,
    /// Make up the outputs that only a cluster would know, such as <build.image>
    #[arg(long)]
    placeholders: bool,
}

impl Selection {
    pub fn default_namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or("default")
    }

    /// The owners that were asked for by name.
    pub fn named(&self) -> impl Iterator<Item = (OwnerKind, &String)> {
        let names = OwnerKind::ALL.into_iter().zip([&self.workload, &self.deliverable, &self.runnable]);
        names.flat_map(|(kind, names)| names.iter().map(move |name| (kind, name)))
    }

    pub fn owners<'a>(&self, manifests: &'a Manifests) -> anyhow::Result<Vec<&'a Subject>> {
        let namespace = self.namespace.as_ref().filter(|_| !self.all_namespaces);
        let in_namespace = |owner: &Owner| namespace.is_none_or(|namespace| namespace == owner.namespace());
        let mut owners: Vec<_> = manifests.owners().filter(|subject| in_namespace(&subject.owner)).collect();
        let place = namespace.map(|namespace| format!(" in namespace {namespace}")).unwrap_or_default();
        ensure!(!owners.is_empty(), "the manifests hold no Workload, Deliverable or Runnable{place}: add one with -f");
        let is = |Subject { owner, .. }: &Subject, (kind, name): (OwnerKind, &String)| {
            owner.kind() == kind && owner.name() == name
        };
        if let Some((kind, name)) = self.named().find(|named| !owners.iter().any(|subject| is(subject, *named))) {
            bail!("the manifests hold no {kind} named {name}{place}");
        }
        owners.retain(|subject| self.named().next().is_none() || self.named().any(|named| is(subject, named)));
        Ok(owners)
    }

    pub fn assumptions(&self) -> anyhow::Result<Assumptions> {
        let mut parts = BTreeMap::<&str, BTreeMap<&str, Node>>::new();
        for setting in &self.set_output {
            let parsed = setting.split_once('=').and_then(|(key, value)| Some((key.rsplit_once('.')?, value)));
            let ((step, part), text) =
                parsed.with_context(|| format!("--set-output {setting}: write STEP.OUTPUT=VALUE"))?;
            let value = if part == "config" { config(text) } else { Ok(text.into()) };
            parts.entry(step).or_default().insert(part, value.with_context(|| format!("--set-output {step}.{part}"))?);
        }
        let output = |(step, parts): (&str, BTreeMap<&str, Node>)| {
            let output = Output::from_parts(&Node::map(parts));
            let wanted = || format!("--set-output: give {step} either url and revision, or image, or config");
            Ok((step.to_owned(), output.with_context(wanted)?))
        };
        let outputs = parts.into_iter().map(output).collect::<anyhow::Result<_>>()?;
        Ok(Assumptions { outputs, placeholders: self.placeholders, ..Assumptions::default() })
    }

    pub fn shows(&self, step: &StepOutcome) -> bool {
        self.resource.is_empty() || self.resource.contains(&step.name)
    }
}

fn config(text: &str) -> anyhow::Result<Node> {
    let content = match text.strip_prefix('@') {
        Some(path) => fs::read(path).with_context(|| format!("cannot read {path}"))?,
        None => text.into(),
    };
    let documents = overprint_yaml::parse(&content, FileId::default())?;
    let mut values = documents.into_iter().map(|document| document.value).filter(|value| !value.is_null());
    let (Some(mut value), None) = (values.next(), values.next()) else { bail!("give exactly one YAML document") };
    conform_to_json(&mut value).map_err(anyhow::Error::msg)?;
    Ok(value)
}

/// Collects what went wrong over many owners, so that one cause is told once.
pub struct Troubles<'a> {
    selection: &'a Selection,
    manifests: &'a Manifests,
    is_live: bool,
    steps_seen: Vec<String>,
    /// Each message with the owners that it concerns.
    errors: IndexMap<String, Vec<String>>,
    notes: IndexMap<String, Vec<String>>,
}

impl<'a> Troubles<'a> {
    pub fn new(selection: &'a Selection, manifests: &'a Manifests) -> Self {
        Self {
            selection,
            manifests,
            is_live: false,
            steps_seen: Vec::new(),
            errors: IndexMap::new(),
            notes: IndexMap::new(),
        }
    }

    /// The outputs are a cluster's own, and cannot be supplied.
    pub fn in_a_cluster(self) -> Self {
        Self { is_live: true, ..self }
    }

    pub fn add(&mut self, owner: &Owner, pass: &Pass) {
        if let Some(refusal) = pass.refusal() {
            return concern(&mut self.errors, refusal.message.clone(), owner);
        }
        let shown = || pass.steps.iter().filter(|step| self.selection.shows(step));
        let waiting: Vec<_> = shown().filter(|step| step.is_waiting()).map(|step| step.name.as_str()).collect();
        for step in &pass.steps {
            if !self.steps_seen.contains(&step.name) {
                self.steps_seen.push(step.name.clone());
            }
            // A step that is not shown may be the one that a shown step waits for.
            if step.has_failed() && (self.selection.shows(step) || !waiting.is_empty()) {
                concern(&mut self.errors, describe_failure(step, self.manifests), owner);
            }
        }
        let flags: Vec<_> = pass.steps.iter().filter_map(flags_for_output).collect();
        if self.is_live {
            shown()
                .filter(|step| step.is_waiting())
                .for_each(|step| concern(&mut self.notes, step.submitted.message.clone(), owner));
        } else if !waiting.is_empty() && !flags.is_empty() {
            let message = format!(
                "not rendered, for want of an output that only a cluster would give: {}\n  \
                 Add {}\n  or make outputs up with --placeholders.",
                waiting.join(", "),
                flags.join(" ")
            );
            concern(
                if self.selection.resource.is_empty() { &mut self.notes } else { &mut self.errors },
                message,
                owner,
            );
        }
    }

    /// Prints it all, and tells whether everything that was asked for was shown.
    pub fn report(self, assumptions: &Assumptions) -> bool {
        self.notes
            .iter()
            .for_each(|(message, owners)| terminal::note(format_args!("{}: {message}", and_others(owners))));
        self.errors
            .iter()
            .for_each(|(message, owners)| terminal::error(format_args!("{}: {message}", and_others(owners))));
        let mut named = self.selection.resource.iter().chain(assumptions.outputs.keys());
        let unknown = named.find(|name| !self.steps_seen.is_empty() && !self.steps_seen.contains(name));
        if let Some(name) = unknown {
            terminal::error(format_args!("no step is named {name}; the steps are {}", self.steps_seen.join(", ")));
        }
        self.errors.is_empty() && unknown.is_none()
    }
}

fn concern(list: &mut IndexMap<String, Vec<String>>, message: String, owner: &Owner) {
    list.entry(message).or_default().push(owner.to_string());
}

/// With the lines of the layer, and where they are in the files.
pub fn describe_failure(step: &StepOutcome, manifests: &Manifests) -> String {
    let (Some(template), Some(error)) = (&step.template, &step.render_error) else {
        return step.submitted.message.clone();
    };
    let location = manifests.locate_error(template, error).map(|location| format!(", at {location}"));
    let title = format!("cannot render step {} from {} {}", step.name, template.kind(), template.name());
    match error.excerpt() {
        Some(excerpt) => format!("{title}{}\n{}", location.unwrap_or_default(), excerpt.trim_end()),
        None => format!("{title}{}: {error}", location.unwrap_or_default()),
    }
}

/// The flags that would supply the output of a step that was stamped and gave none.
fn flags_for_output(step: &StepOutcome) -> Option<String> {
    let template = step.template.as_ref().filter(|_| step.is_complete && step.output.is_none())?;
    let parts: &[&str] = match template.kind() {
        _ if step.submitted.is_true() => return None,
        TemplateKind::Image => &["image=IMAGE"],
        TemplateKind::Config => &["config=@FILE"],
        _ => &["url=URL", "revision=REVISION"],
    };
    Some(parts.iter().map(|part| format!("--set-output {}.{part}", step.name)).collect::<Vec<_>>().join(" "))
}
