//! The chart's admission policies, evaluated without a cluster.
//!
//! The rules are written in `charts/overprint/files/admission.yaml`. What runs here is the same CEL that the
//! API server is given, so the two cannot disagree about a rule or its message.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, OnceLock};

use k8s_openapi::api::admissionregistration::v1::{ValidatingAdmissionPolicySpec, Validation};
use kube::core::cel::KubeCelExt;
use kube::core::cel::cel::{self, Context, ExecutionError, Program};
use kube::core::{ApiResource, GroupVersionKind};
use serde::Deserialize;
use serde_json::Value;

static POLICIES: LazyLock<Result<Vec<Policy>, String>> = LazyLock::new(|| {
    let mut policies = Vec::new();
    for document in yaml_serde::Deserializer::from_str(include_str!("../config/admission.yaml")) {
        let manifest = Manifest::deserialize(document).map_err(|error| error.to_string())?;
        policies.extend(Policy::new(manifest.spec));
    }
    Ok(policies)
});

/// Why the API server would refuse to create `object`: one message for each rule that it breaks.
pub fn violations(object: &Value) -> Vec<String> {
    let (Some("carto.run/v1alpha1"), Some(kind)) = (object["apiVersion"].as_str(), object["kind"].as_str()) else {
        return Vec::new();
    };
    let resource = ApiResource::from_gvk(&GroupVersionKind::gvk("carto.run", "v1alpha1", kind)).plural;
    let mut messages = Vec::new();
    let outcome = POLICIES.as_ref().map_err(String::clone).and_then(|policies| {
        let mut applicable = policies.iter().filter(|policy| policy.resources.contains(&resource));
        applicable.try_for_each(|policy| policy.check(object, &mut messages))
    });
    // The rules take the schema for granted, as the API server checks that first.
    messages.extend(outcome.err().map(|cause| format!("a field is missing or has the wrong type: {cause}")));
    messages
}

#[derive(Deserialize)]
struct Manifest {
    spec: ValidatingAdmissionPolicySpec,
}

struct Policy {
    resources: Vec<String>,
    variables: Vec<(String, Expression)>,
    rules: Vec<Rule>,
}

struct Rule {
    holds: Expression,
    message: Expression,
}

impl Policy {
    /// `None` for a binding, which shares the file but matches nothing itself.
    fn new(spec: ValidatingAdmissionPolicySpec) -> Option<Self> {
        let matches = spec.match_constraints?.resource_rules?;
        let rule = |validation: Validation| Rule {
            holds: Expression::new(validation.expression),
            message: Expression::new(validation.message_expression.unwrap_or_default()),
        };
        Some(Self {
            resources: matches.into_iter().filter_map(|rule| rule.resources).flatten().collect(),
            variables: spec.variables?.into_iter().map(|it| (it.name, Expression::new(it.expression))).collect(),
            rules: spec.validations?.into_iter().map(rule).collect(),
        })
    }

    fn check(&self, object: &Value, messages: &mut Vec<String>) -> Result<(), String> {
        let mut context = context();
        context.add_variable_from_value("object", as_stored(object));
        let mut variables = HashMap::new();
        for (name, expression) in &self.variables {
            variables.insert(name.clone(), expression.evaluate(&context)?);
            context.add_variable_from_value("variables", variables.clone());
        }
        for rule in &self.rules {
            if rule.holds.evaluate(&context)? != cel::Value::Bool(true)
                && let cel::Value::String(message) = rule.message.evaluate(&context)?
            {
                messages.push(message.to_string());
            }
        }
        Ok(())
    }
}

/// Parsed on first use: parsing CEL is slow, and most messages are never needed.
struct Expression {
    source: String,
    program: OnceLock<Result<Program, String>>,
}

impl Expression {
    fn new(source: String) -> Self {
        Self { source, program: OnceLock::new() }
    }

    fn evaluate(&self, context: &Context) -> Result<cel::Value, String> {
        let program = self.program.get_or_init(|| Program::compile(&self.source).map_err(|error| error.to_string()));
        program.as_ref().map_err(String::clone)?.execute(context).map_err(|error| error.to_string())
    }
}

/// Kubernetes' CEL libraries, with the two standard functions that the `cel` crate lacks.
fn context() -> Context<'static> {
    let mut context = Context::default().with_all();
    context.add_function("dyn", |value: cel::Value| Ok::<_, ExecutionError>(value));
    context.add_function("type", |value: cel::Value| Arc::new(value.type_of().to_string()));
    for name in ["string", "list", "map"] {
        context.add_variable_from_value(name, name);
    }
    context
}

/// The object as admission would see it: the API server drops fields that are null.
fn as_stored(value: &Value) -> cel::Value {
    match value {
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(_, value)| !value.is_null());
            kept.map(|(key, value)| (key.clone(), as_stored(value))).collect::<HashMap<_, _>>().into()
        }
        Value::Array(items) => items.iter().map(as_stored).collect::<Vec<_>>().into(),
        scalar => cel::to_value(scalar).unwrap_or(cel::Value::Null),
    }
}
