//! The blueprints, templates and ConfigMaps that owners are stamped from.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use k8s_openapi::api::core::v1::ConfigMap;
use kube::ResourceExt;

use super::Resource;
use crate::api::{OwnerKind, TemplateDefinition, TemplateKind};
use crate::stamp::{Blueprint, Template};

/// A template is compiled when it is first asked for.
#[derive(Default)]
pub struct Catalog {
    blueprints: BTreeMap<(OwnerKind, String), Arc<Blueprint>>,
    templates: BTreeMap<(TemplateKind, String), Entry>,
    config_maps: BTreeMap<(String, String), Arc<ConfigMap>>,
}

struct Entry {
    definition: Arc<TemplateDefinition>,
    compiled: OnceLock<Arc<Template>>,
}

impl Catalog {
    /// Of two resources with one name, the later stays.
    pub fn new<'a>(resources: impl IntoIterator<Item = &'a Resource>) -> Self {
        let mut catalog = Self::default();
        for resource in resources {
            match resource.clone() {
                Resource::Blueprint(blueprint) => {
                    catalog.blueprints.insert((blueprint.owner_kind(), blueprint.name().into()), blueprint);
                }
                Resource::Template(definition) => {
                    let key = (definition.kind(), definition.name.clone());
                    catalog.templates.insert(key, Entry { definition, compiled: OnceLock::new() });
                }
                Resource::ConfigMap(config_map) => {
                    let key = (config_map.namespace().unwrap_or_default(), config_map.name_any());
                    catalog.config_maps.insert(key, config_map);
                }
                Resource::Owner(_) | Resource::Other => {}
            }
        }
        catalog
    }

    pub fn blueprints(&self, kind: OwnerKind) -> Vec<Arc<Blueprint>> {
        self.blueprints.values().filter(|blueprint| blueprint.owner_kind() == kind).cloned().collect()
    }

    pub fn has_template(&self, kind: TemplateKind, name: &str) -> bool {
        self.templates.contains_key(&(kind, name.into()))
    }

    pub fn templates(&self) -> impl Iterator<Item = Arc<Template>> {
        self.templates.keys().filter_map(|(kind, name)| self.template(*kind, name))
    }

    pub fn template(&self, kind: TemplateKind, name: &str) -> Option<Arc<Template>> {
        let Entry { definition, compiled } = self.templates.get(&(kind, name.into()))?;
        let compile = || {
            let config_maps: Vec<_> = self.config_maps.values().map(Arc::as_ref).collect();
            Arc::new(Template::compile(TemplateDefinition::clone(definition), &config_maps))
        };
        Some(compiled.get_or_init(compile).clone())
    }
}
