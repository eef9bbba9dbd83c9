//! An owner as Cartographer's `$(...)$` tags and selectors saw it: a Go struct, in which an unset field still has a
//! value. Real templates rely on that: `env: $(workload.spec.build.env)$` must give null, not fail.

use overprint_yaml::Node;

use super::quantity;
use crate::api::OwnerKind;

pub(super) enum Shape {
    /// Unset, it is "".
    Text,
    /// Unset, it is null. The same goes for all below.
    Other,
    Quantity,
    Fields(&'static [(&'static str, Shape)]),
    ListOf(&'static Shape),
    MapOf(&'static Shape),
}

use Shape::{Fields, ListOf, MapOf, Other, Quantity, Text};

const METADATA: Shape = Fields(&[
    ("generateName", Text),
    ("namespace", Text),
    ("uid", Text),
    ("resourceVersion", Text),
    ("creationTimestamp", Other),
    ("deletionTimestamp", Other),
    ("labels", Other),
    ("annotations", Other),
    ("ownerReferences", Other),
    ("finalizers", Other),
]);
const STATUS: Shape = Fields(&[("conditions", Other), ("resources", Other)]);
const GIT_REF: Shape = Fields(&[("branch", Other), ("tag", Other), ("commit", Other)]);
const SOURCE: Shape =
    Fields(&[("git", Fields(&[("url", Other), ("ref", GIT_REF)])), ("image", Other), ("subPath", Other)]);
const KEY_REF: Shape = Fields(&[("name", Text), ("optional", Other)]);
const VALUE_FROM: Shape = Fields(&[
    ("configMapKeyRef", KEY_REF),
    ("secretKeyRef", KEY_REF),
    ("fieldRef", Fields(&[("apiVersion", Text)])),
    ("resourceFieldRef", Fields(&[("containerName", Text), ("divisor", Quantity)])),
]);
const ENV: Shape = ListOf(&Fields(&[("value", Text), ("valueFrom", VALUE_FROM)]));
const WORKLOAD_SPEC: Shape = Fields(&[
    ("params", Other),
    ("source", SOURCE),
    ("image", Other),
    ("build", Fields(&[("env", ENV)])),
    ("env", ENV),
    ("resources", Fields(&[("limits", MapOf(&Quantity)), ("requests", MapOf(&Quantity)), ("claims", Other)])),
    ("serviceAccountName", Text),
    ("serviceClaims", ListOf(&Fields(&[("ref", Other)]))),
]);
const DELIVERABLE_SPEC: Shape = Fields(&[("params", Other), ("source", SOURCE), ("serviceAccountName", Text)]);
const RUNNABLE_SPEC: Shape = Fields(&[
    ("runTemplateRef", Fields(&[("kind", Text)])),
    ("inputs", Other),
    ("selector", Other),
    ("serviceAccountName", Text),
]);

impl Shape {
    pub fn of(kind: OwnerKind) -> Self {
        match kind {
            OwnerKind::Workload => Fields(&[("metadata", METADATA), ("spec", WORKLOAD_SPEC), ("status", STATUS)]),
            OwnerKind::Deliverable => Fields(&[("metadata", METADATA), ("spec", DELIVERABLE_SPEC), ("status", STATUS)]),
            OwnerKind::Runnable => Fields(&[("metadata", METADATA), ("spec", RUNNABLE_SPEC), ("status", STATUS)]),
        }
    }

    /// Gives each unset field its empty value.
    pub fn fill_unset(&self, node: &mut Node) {
        self.visit(node, &|shape, node| {
            if let (Fields(fields), Some(map)) = (shape, node.as_map_mut()) {
                for (name, field) in *fields {
                    if map.get(name).is_none() {
                        map.insert(*name, if matches!(field, Text) { "".into() } else { Node::Null });
                    }
                }
            }
        });
    }

    pub fn respell_quantities(&self, node: &mut Node) {
        self.visit(node, &|shape, node| {
            if matches!(shape, Quantity) {
                *node = quantity::canonical(node);
            }
        });
    }

    fn visit(&self, node: &mut Node, action: &impl Fn(&Self, &mut Node)) {
        action(self, node);
        match self {
            Fields(fields) => {
                for (name, shape) in *fields {
                    node.get_mut(name).into_iter().for_each(|field| shape.visit(field, action));
                }
            }
            ListOf(shape) => {
                let items = node.as_seq_mut().into_iter().flat_map(|items| items.iter_mut());
                items.for_each(|item| shape.visit(&mut item.value, action));
            }
            MapOf(shape) => {
                let entries = node.as_map_mut().into_iter().flat_map(|map| map.entries_mut());
                entries.for_each(|(_, item)| shape.visit(&mut item.value, action));
            }
            Text | Other | Quantity => {}
        }
    }
}
