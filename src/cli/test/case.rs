//! Runs one test, through the same pass as the controller.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use overprint_yaml::Node;

use super::compare;
use super::info::{Info, MockChain, RealChain};
use crate::admission;
use crate::api::*;
use crate::cli::selection::describe_failure;
use crate::offline::{self, Assumptions, Catalog, Manifests, Pass, Preview, Resource};
use crate::stamp::{Blueprint, Output, RenderOptions, StepOutcome, entries};

/// The step that a mock supply chain stamps.
const MOCK_STEP: &str = "mock";
/// A test's objects get no namespace that they do not name.
const NO_NAMESPACE: &str = "";

pub(super) enum Passed {
    AsExpected,
    Updated(PathBuf),
}

pub(super) fn run(folder: &Path, info: &Info, options: RenderOptions, update: bool) -> anyhow::Result<Passed> {
    let given = &info.given;
    let mut manifests = Manifests::default();
    let template_path =
        given.template.path.as_ref().context("no template: add template.yaml or given.template.path")?;
    load(&mut manifests, template_path, given.template.ytt_path.as_deref())?;
    check(&mut manifests)?;
    let template = only_template(&manifests).with_context(|| template_path.display().to_string())?;

    let owner_path = given.workload.as_ref().context("no owner: add workload.yaml or given.workload")?;
    load(&mut manifests, owner_path, None)?;
    check(&mut manifests)?;
    let owner = manifests.owners().last().cloned();
    let owner =
        owner.with_context(|| format!("{} holds no Workload, Deliverable or Runnable", owner_path.display()))?;
    manifests.add_paths(&given.manifests, NO_NAMESPACE)?;
    for path in given.supply_chain.iter().flat_map(|chain| &chain.paths) {
        load(&mut manifests, path, given.supply_chain.as_ref().and_then(|chain| chain.ytt_path.as_deref()))?;
    }
    check(&mut manifests)?;

    let kind = owner.owner.kind();
    ensure!(
        (kind == OwnerKind::Runnable) == (template.kind() == TemplateKind::Run),
        "a {kind} cannot use a {}",
        template.kind()
    );
    let (resources, outputs): (Vec<_>, _) = match &given.supply_chain {
        Some(chain) => (manifests.resources().cloned().collect(), previous_outputs(chain)?),
        None => {
            let (blueprint, outputs) = mock(given.mock_supply_chain.as_ref(), &template, kind);
            let others = manifests.resources().filter(|resource| !matches!(resource, Resource::Blueprint(_)));
            (others.cloned().chain([Resource::Blueprint(Arc::new(blueprint))]).collect(), outputs)
        }
    };
    let catalog = Catalog::new(&resources);
    let assumptions =
        Assumptions { outputs, status: given.status.clone(), partial_blueprints: true, placeholders: false };
    let pass =
        Preview { catalog: &catalog, manifests: &manifests, assumptions: &assumptions, options: &options }.pass(&owner);

    let target = given.supply_chain.as_ref().and_then(|chain| chain.target_resource_name.as_deref());
    let step = target_step(&pass, &template, target)?;
    match (&info.expected_error, step.is_complete) {
        (None, true) => compare::check(folder, info, step, &pass, update),
        (None, false) if step.is_waiting() => bail!("{}: give it in previousOutputs", step.submitted.message),
        (None, false) => bail!("{}", describe_failure(step, &manifests)),
        (Some(expected), true) => bail!("expected an error with {expected:?}, but the template rendered"),
        (Some(expected), false) if step.submitted.message.contains(expected) => Ok(Passed::AsExpected),
        (Some(expected), false) => bail!("expected an error with {expected:?}, but got: {}", step.submitted.message),
    }
}

/// A test's names and labels never reach a server, and cartotest takes any.
fn check(manifests: &mut Manifests) -> anyhow::Result<()> {
    manifests.problems.retain(|problem| problem.rule != "metadata");
    manifests.check()
}

/// With `values`, each file goes through ytt first.
fn load(manifests: &mut Manifests, path: &Path, values: Option<&Path>) -> anyhow::Result<()> {
    let Some(values) = values else { return manifests.add_paths(&[path.into()], NO_NAMESPACE) };
    for (name, text) in offline::preprocess(path, values)? {
        manifests.add_text(&name, text, NO_NAMESPACE);
    }
    Ok(())
}

fn only_template(manifests: &Manifests) -> anyhow::Result<Arc<TemplateDefinition>> {
    let mut templates = manifests.objects.iter().filter_map(|manifest| match &manifest.resource {
        Resource::Template(definition) => Some((definition, &manifest.object)),
        _ => None,
    });
    let (Some((definition, object)), None) = (templates.next(), templates.next()) else {
        bail!("the file must hold exactly one template");
    };
    let violations = admission::violations(&serde_json::json!(object));
    ensure!(violations.is_empty(), "invalid template: {}", violations.join("; "));
    Ok(definition.clone())
}

fn previous_outputs(chain: &RealChain) -> anyhow::Result<BTreeMap<String, Output>> {
    let output = |(step, given): (&String, &Node)| {
        let type_name = ["source", "image", "config"].into_iter().find(|name| given.get(name).is_some());
        let output = type_name
            .map(|name| output_of(name, if name == "source" { given.get(name).unwrap_or(given) } else { given }));
        Ok((step.clone(), output.with_context(|| format!("previousOutputs.{step} needs source, image or config"))?))
    };
    chain.previous_outputs.iter().map(output).collect()
}

/// A part that is not given is null.
fn output_of(type_name: &str, parts: &Node) -> Output {
    let part = |name| parts.get(name).cloned().unwrap_or_default();
    match type_name {
        "image" => Output::Image(part("image")),
        "config" => Output::Config(part("config")),
        _ => Output::Source { url: part("url"), revision: part("revision") },
    }
}

/// A blueprint that selects any owner. Each input comes from a step with no template, whose output is assumed.
fn mock(
    given: Option<&MockChain>,
    template: &TemplateDefinition,
    owner_kind: OwnerKind,
) -> (Blueprint, BTreeMap<String, Output>) {
    let inputs = given.map_or(&Node::Null, |given| &given.blueprint_inputs);
    let mut outputs = BTreeMap::new();
    let mut provide = |type_name: &str, name: &str, parts: &Node| {
        let provider = format!("{type_name} {name}");
        outputs.insert(provider.clone(), output_of(type_name, parts));
        provider
    };
    let [sources, images, configs] = ["source", "image", "config"].map(|type_name| {
        let named = entries(inputs.get(&format!("{type_name}s")))
            .map(|(name, parts)| (name.as_str().unwrap_or_default(), parts));
        named.map(|(name, parts)| Input { name: name.into(), resource: provide(type_name, name, parts) }).collect()
    });
    let deployment =
        inputs.get("deployment").map(|parts| DeploymentInput { resource: provide("deployment", "", parts) });
    let template_ref = TemplateRef { kind: template.kind(), name: template.name.clone(), options: Vec::new() };
    let step = Step { name: MOCK_STEP.into(), template_ref, sources, images, configs, deployment, params: Vec::new() };
    let providers = outputs.keys().map(|name| Step { name: name.clone(), ..Step::default() });
    let blueprint = BlueprintSpec {
        selector_match_fields: vec![FieldRequirement { key: "metadata".into(), ..FieldRequirement::default() }],
        params: given.map(|given| given.blueprint_params.clone()).unwrap_or_default(),
        resources: providers.chain([step]).collect(),
        ..BlueprintSpec::default()
    };
    let blueprint = match owner_kind {
        OwnerKind::Deliverable => Blueprint::new(&ClusterDelivery::new(MOCK_STEP, DeliverySpec { blueprint })),
        _ => Blueprint::new(&ClusterSupplyChain::new(MOCK_STEP, SupplyChainSpec { blueprint })),
    };
    (blueprint, outputs)
}

/// The named step, else the one that chooses the template.
fn target_step<'a>(
    pass: &'a Pass,
    template: &TemplateDefinition,
    target: Option<&str>,
) -> anyhow::Result<&'a StepOutcome> {
    if let Some(refusal) = pass.refusal() {
        bail!("{}", refusal.message);
    }
    let title = format!("{} {}", template.kind(), template.name);
    let candidates: Vec<_> = pass.steps.iter().filter(|step| target.is_none_or(|target| step.name == target)).collect();
    let uses_template = |step: &&&StepOutcome| step.template.as_ref().is_some_and(|used| used.definition() == template);
    match (&candidates.iter().filter(uses_template).collect::<Vec<_>>()[..], &candidates[..]) {
        ([only], _) => Ok(only),
        ([], []) => bail!("the supply chain has no step named {}", target.unwrap_or_default()),
        ([], [other]) => bail!("step {} does not use {title}: {}", other.name, other_choice(other)),
        ([], _) => bail!("no step of the supply chain uses {title} for this owner"),
        _ => bail!("several steps use {title}: name one in given.supplyChain.targetResourceName"),
    }
}

fn other_choice(step: &StepOutcome) -> String {
    match &step.template {
        Some(template) => format!("it uses {}", template.name()),
        None if step.is_complete => "it passes an input through".into(),
        None => step.submitted.message.clone(),
    }
}
