//! The checks that render: each owner in the manifests, and what the overlays match.

use std::collections::BTreeMap;

use crate::api::{self, OwnerKind, TemplateKind, reason};
use crate::cli::terminal::and_others;
use crate::offline::{Assumptions, Catalog, Location, Manifest, Manifests, Pass, Preview, Problem, Resource};
use crate::stamp::RenderOptions;

pub(super) fn run(manifests: &Manifests, catalog: &Catalog, options: RenderOptions, problems: &mut Vec<Problem>) {
    let assumptions = Assumptions::default();
    let preview = Preview { catalog, manifests, assumptions: &assumptions, options: &options };
    let mut failures = Failures::default();
    for manifest in &manifests.objects {
        let Resource::Owner(subject) = &manifest.resource else { continue };
        // A team's repository holds owners alone, and what they use is elsewhere.
        let has_platform = match subject.owner.kind() {
            OwnerKind::Runnable => catalog.templates().any(|template| template.kind() == TemplateKind::Run),
            kind => !catalog.blueprints(kind).is_empty(),
        };
        if has_platform {
            failures.add(manifests, manifest, &preview.pass(subject));
        }
    }
    failures.report(problems);
}

/// One broken layer fails many owners, and is told once.
#[derive(Default)]
struct Failures(BTreeMap<(Location, &'static str, String), Vec<String>>);

impl Failures {
    fn add(&mut self, manifests: &Manifests, owner: &Manifest, pass: &Pass) {
        let mut fail = |location: Option<Location>, rule, message: String| {
            self.0
                .entry((location.unwrap_or_else(|| owner.at_line(0)), rule, message))
                .or_default()
                .push(owner.to_string());
        };
        // An object with an error is missing from the catalog, and a missing template has been reported already.
        if let Some(refusal) = pass.refusal().filter(|refusal| refusal.reason != reason::TEMPLATES_NOT_FOUND) {
            if manifests.is_whole() {
                fail(None, "reference", refusal.message.clone());
            }
            return;
        }
        for step in pass.steps.iter().filter(|step| step.has_failed()) {
            match (&step.template, &step.render_error) {
                (Some(template), _) if template.flaw().is_some() => {}
                (Some(template), Some(error)) => {
                    let manifest = manifests.find(api::GROUP, template.kind().as_str(), "", template.name());
                    let location = manifests.locate_error(template, error).or_else(|| Some(manifest?.at_line(0)));
                    fail(location, "render", error.to_string());
                }
                // The object that a Runnable selects is rarely in the same repository.
                _ if step.submitted.message.starts_with("unable to resolve selector") => {}
                _ => fail(None, "render", step.submitted.message.clone()),
            }
        }
    }

    fn report(self, problems: &mut Vec<Problem>) {
        for ((location, rule, message), owners) in self.0 {
            problems.push(Problem::error(rule, location, format!("{}: {message}", and_others(&owners))));
        }
    }
}
