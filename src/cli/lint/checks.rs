//! The checks that need no owner.

use std::sync::Arc;

use k8s_openapi::api::core::v1::ConfigMap;
use kube::ResourceExt;

use crate::admission;
use crate::api::{self, TemplateKind, keys, reason};
use crate::offline::{Catalog, Manifest, Manifests, Problem, Resource};
use crate::stamp::{Blueprint, FileSelector, LayerKind, Template, file_selectors, items};

pub(super) fn run(manifests: &Manifests, catalog: &Catalog, problems: &mut Vec<Problem>) {
    let selectors: Vec<_> = catalog.templates().flat_map(|template| file_selectors(template.definition())).collect();
    for manifest in &manifests.objects {
        let mut checks = Checks { manifests, catalog, manifest, problems, is_refused: false };
        match &manifest.resource {
            Resource::Template(definition) => {
                checks.admission();
                catalog.template(definition.kind(), &definition.name).inspect(|template| checks.template(template));
            }
            Resource::Blueprint(blueprint) => {
                checks.admission();
                checks.blueprint(blueprint);
            }
            Resource::ConfigMap(config_map) => checks.config_map(config_map, &selectors),
            Resource::Owner(_) | Resource::Other => {}
        }
    }
}

struct Checks<'a> {
    manifests: &'a Manifests,
    catalog: &'a Catalog,
    manifest: &'a Manifest,
    problems: &'a mut Vec<Problem>,
    /// The admission rules cover some of the later checks, and one fault should be told once.
    is_refused: bool,
}

impl Checks<'_> {
    fn error(&mut self, rule: &'static str, line: u32, message: impl std::fmt::Display) {
        self.problems.push(Problem::error(rule, self.manifest.at_line(line), format!("{}: {message}", self.manifest)));
    }

    fn admission(&mut self) {
        for violation in admission::violations(&serde_json::json!(self.manifest.object)) {
            self.error("admission", 0, violation);
            self.is_refused = true;
        }
    }

    fn template(&mut self, template: &Arc<Template>) {
        let locate = |error| self.manifests.locate_error(template, error);
        if let Some(flaw) = template.flaw() {
            let rule = if flaw.reason == reason::REQUIRED_FILES_NOT_FOUND { "reference" } else { "layer" };
            match locate(&flaw.error) {
                Some(location) => self.problems.push(Problem::error(rule, location, flaw.error.to_string())),
                None if self.is_refused => {}
                None => self.error(rule, 0, &flaw.error),
            }
        }
        for warning in template.warnings() {
            let location = self.manifests.locate_error(template, &warning).unwrap_or_else(|| self.manifest.at_line(0));
            self.problems.push(Problem::warning("ytt-quirk", location, warning.to_string()));
        }
        for error in template.paths().filter_map(|path| path.error()) {
            if !self.is_refused {
                self.error("jsonpath", 0, error);
            }
        }
    }

    fn blueprint(&mut self, blueprint: &Blueprint) {
        let written = items(self.manifest.object.at(&["spec", "resources"]));
        for (step, written) in blueprint.spec().resources.iter().zip(written) {
            let line = written.as_map().and_then(|fields| fields.first()).map_or(0, |field| field.item.pos.line);
            let kind = step.template_ref.kind;
            for name in
                step.template_ref.names().filter(|name| !self.manifests.was_read(api::GROUP, kind.as_str(), name))
            {
                let other = TemplateKind::ALL.into_iter().find(|other| self.catalog.has_template(*other, name));
                let hint = other.map(|other| format!(", but there is a {other} of that name")).unwrap_or_default();
                self.error(
                    "reference",
                    line,
                    format!("resource [{}]: the manifests hold no {kind} {name}{hint}", step.name),
                );
            }
        }
        if !self.is_refused {
            blueprint.selector_errors().into_iter().for_each(|error| self.error("selector", 0, error));
        }
    }

    fn config_map(&mut self, config_map: &ConfigMap, selectors: &[FileSelector]) {
        if !looks_like_layers(config_map) || selectors.iter().any(|selector| selector.selects(config_map)) {
            return;
        }
        let selects_elsewhere = |selector: &&FileSelector| {
            let mut moved = ConfigMap { metadata: config_map.metadata.clone(), ..ConfigMap::default() };
            moved.metadata.namespace = Some(selector.namespace.clone());
            selector.selects(&moved)
        };
        let hint = match selectors.iter().find(selects_elsewhere) {
            Some(selector) => format!("; one would if it were in namespace {}", selector.namespace),
            None => String::new(),
        };
        let message = format!("{}: no template in the manifests selects it{hint}", self.manifest);
        self.problems.push(Problem::warning("unselected", self.manifest.at_line(0), message));
    }
}

/// A repository holds many ConfigMaps that have nothing to do with templates.
fn looks_like_layers(config_map: &ConfigMap) -> bool {
    let is_layer = |(key, text): (&String, &String)| {
        text.contains("#@") || matches!(LayerKind::of(key), LayerKind::Replacements | LayerKind::Starlark)
    };
    [keys::YTT_ORDER, keys::YTT_PATH].iter().any(|key| config_map.annotations().contains_key(*key))
        || config_map.data.iter().flatten().any(is_layer)
}
