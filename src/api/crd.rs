//! The CustomResourceDefinitions: derived from the types, then narrowed where two kinds share a type.

use std::sync::OnceLock;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::{
    CustomResourceColumnDefinition, CustomResourceDefinition, JSON, JSONSchemaProps, JSONSchemaPropsOrArray,
    JSONSchemaPropsOrBool,
};
use kube::CustomResourceExt;

use super::TemplateKind::{Config, Deployment, Image, Plain, Source};
use super::*;

type Derive = fn() -> CustomResourceDefinition;

const KINDS: [(&str, Derive); 11] = [
    ("ClusterConfigTemplate", ClusterConfigTemplate::crd),
    ("ClusterDelivery", ClusterDelivery::crd),
    ("ClusterDeploymentTemplate", ClusterDeploymentTemplate::crd),
    ("ClusterImageTemplate", ClusterImageTemplate::crd),
    ("ClusterRunTemplate", ClusterRunTemplate::crd),
    ("ClusterSourceTemplate", ClusterSourceTemplate::crd),
    ("ClusterSupplyChain", ClusterSupplyChain::crd),
    ("ClusterTemplate", ClusterTemplate::crd),
    ("Deliverable", Deliverable::crd),
    ("Runnable", Runnable::crd),
    ("Workload", Workload::crd),
];

/// The `status.observedGeneration` of an object that has no status yet. kstatus would take it for ready otherwise.
pub const NOT_OBSERVED: i64 = -1;

/// All eleven, ordered by name.
pub fn crds() -> Vec<CustomResourceDefinition> {
    KINDS.iter().map(|(_, derive)| with_initial_status(finish(derive()))).collect()
}

/// The schema of a manifest of one of the kinds.
pub fn schema_of(kind: &str) -> Option<&'static JSONSchemaProps> {
    static SCHEMAS: [OnceLock<Option<JSONSchemaProps>>; KINDS.len()] = [const { OnceLock::new() }; KINDS.len()];
    let (schema, (_, derive)) = SCHEMAS.iter().zip(KINDS).find(|(_, (name, _))| *name == kind)?;
    schema.get_or_init(|| finish(derive()).spec.versions.pop()?.schema?.open_api_v3_schema).as_ref()
}

/// The name of a definition's file in `crds/`.
pub fn crd_file_name(crd: &CustomResourceDefinition) -> String {
    format!("{}_{}.yaml", crd.spec.group, crd.spec.names.plural)
}

fn finish(mut crd: CustomResourceDefinition) -> CustomResourceDefinition {
    let names = &mut crd.spec.names;
    names.list_kind = Some(format!("{}List", names.kind));
    names.categories.take_if(|categories| categories.is_empty());
    for version in &mut crd.spec.versions {
        version.additional_printer_columns = Some(columns(&names.kind));
        if let Some(root) = version.schema.as_mut().and_then(|schema| schema.open_api_v3_schema.as_mut()) {
            root.title = None;
            tidy(root);
            narrow(&names.kind, root);
        }
    }
    crd
}

fn with_initial_status(mut crd: CustomResourceDefinition) -> CustomResourceDefinition {
    let roots = crd.spec.versions.iter_mut().filter_map(|version| version.schema.as_mut()?.open_api_v3_schema.as_mut());
    for status in roots.filter_map(|root| field(root, &["status"])) {
        status.default = Some(JSON(serde_json::json!({"observedGeneration": NOT_OBSERVED})));
    }
    crd
}

fn columns(kind: &str) -> Vec<CustomResourceColumnDefinition> {
    let source = column("Source", "string", ".spec.source['git.url','image']");
    let mut columns = match kind {
        "Workload" => vec![source, column("SupplyChain", "string", ".status.supplyChainRef.name")],
        "Deliverable" => vec![source, column("Delivery", "string", ".status.deliveryRef.name")],
        _ => Vec::new(),
    };
    columns.extend([
        column("Ready", "string", ".status.conditions[?(@.type=='Ready')].status"),
        column("Reason", "string", ".status.conditions[?(@.type=='Ready')].reason"),
        column("Age", "date", ".metadata.creationTimestamp"),
    ]);
    columns
}

fn column(name: &str, type_: &str, json_path: &str) -> CustomResourceColumnDefinition {
    CustomResourceColumnDefinition {
        name: name.into(),
        type_: type_.into(),
        json_path: json_path.into(),
        ..Default::default()
    }
}

fn tidy(schema: &mut JSONSchemaProps) {
    // The API server drops a null from a field that is not nullable, and manifests rely on it.
    schema.nullable = None;
    schema.description = schema.description.take().map(|text| text.replace('\n', " "));
    schema.properties.iter_mut().flat_map(|properties| properties.values_mut()).for_each(tidy);
    if let Some(JSONSchemaPropsOrArray::Schema(items)) = &mut schema.items {
        tidy(items);
    }
    if let Some(JSONSchemaPropsOrBool::Schema(values)) = &mut schema.additional_properties {
        tidy(values);
    }
}

fn narrow(kind: &str, root: &mut JSONSchemaProps) {
    let (parent, foreign_field, template_kinds): (&[&str], _, &[TemplateKind]) = match kind {
        "Workload" => (&["status"], "deliveryRef", &[]),
        "Deliverable" => (&["status"], "supplyChainRef", &[]),
        "ClusterSupplyChain" => (&["spec", "resources"], "deployment", &[Source, Image, Plain, Config]),
        "ClusterDelivery" => (&["spec", "resources"], "images", &[Source, Deployment, Plain, Config]),
        _ => return,
    };
    if let Some(properties) = field(root, parent).and_then(|parent| parent.properties.as_mut()) {
        properties.remove(foreign_field);
    }
    if let Some(template_kind) = field(root, &["spec", "resources", "templateRef", "kind"]) {
        template_kind.enum_ = Some(template_kinds.iter().map(|kind| JSON(kind.as_str().into())).collect());
    }
}

/// The schema at a path of field names. A list stands for its items.
fn field<'a>(root: &'a mut JSONSchemaProps, path: &[&str]) -> Option<&'a mut JSONSchemaProps> {
    path.iter().try_fold(root, |schema, name| match schema.properties.as_mut()?.get_mut(*name)? {
        JSONSchemaProps { items: Some(JSONSchemaPropsOrArray::Schema(items)), .. } => Some(&mut **items),
        other => Some(other),
    })
}
