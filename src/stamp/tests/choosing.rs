use super::world::*;
use crate::api::{BlueprintSpec, ClusterSupplyChain, SupplyChainSpec};
use crate::stamp::Blueprint;

const THING: &str = "template: {apiVersion: v1, kind: Thing, metadata: {name: thing}}";

fn chain(name: &str, terms: &str) -> String {
    format!("{{kind: ClusterSupplyChain, metadata: {{name: {name}}}, spec: {{resources: [], {terms}}}}}")
}

fn chosen(world: &mut World) -> String {
    world.pass();
    at(&world.status, "supplyChainRef.name")
}

/// Whether a Workload with this spec passes one field term.
fn passes(spec: &str, term: &str) -> bool {
    let mut world = World::new(&[&chain("only", &format!("selectorMatchFields: [{{{term}}}]"))]);
    world.put_owner("Workload", "", spec);
    chosen(&mut world) == "only"
}

#[test]
fn the_blueprint_with_the_most_terms_wins_and_a_tie_is_refused() {
    let mut world = World::with_template(THING);
    let terms = "selector: {type: web}, selectorMatchExpressions: [{key: tier, operator: DoesNotExist}]";
    world.put(&chain("closer", terms));
    assert_eq!(chosen(&mut world), "closer");
    world.put(&chain("rival", terms));
    world.pass();
    assert_eq!(
        world.ready(),
        "False MultipleSupplyChainMatches: workload may only match a single supply chain's selector"
    );
}

#[test]
fn an_owner_that_nothing_selects_keeps_its_objects() {
    let mut world = World::with_template(THING);
    world.pass();
    world.put_owner("Workload", "labels: {b: '2', a: '1'}", "{}");
    assert_eq!(world.pass(), NO_WRITES);
    assert_contains(
        world.ready(),
        "SupplyChainNotFound: no supply chain found where full selector is satisfied by labels: map[a:1 b:2]",
    );
    assert_eq!(at(&world.status, "resources[0].stampedRef.name"), "thing");
    world.put_owner("Workload", "", "{}");
    world.pass();
    assert_contains(world.ready(), "False WorkloadLabelsMissing");
}

#[test]
fn an_owner_without_labels_can_match_by_fields() {
    assert!(passes("{image: nginx}", "key: spec.image, operator: In, values: [nginx]"));
}

#[test]
fn a_field_exists_only_if_it_is_set() {
    for key in ["spec.serviceAccountName", "spec.build", "spec.source.git"] {
        assert!(!passes("{}", &format!("key: {key}, operator: Exists")), "{key}");
        assert!(passes("{}", &format!("key: {key}, operator: DoesNotExist")), "{key}");
    }
    assert!(passes("{build: {env: [{name: A}]}}", "key: spec.build, operator: Exists"));
}

#[test]
fn not_in_holds_for_an_unset_field_but_not_below_one() {
    assert!(passes("{}", "key: spec.image, operator: NotIn, values: [nginx]"));
    assert!(!passes("{}", "key: spec.source.image, operator: NotIn, values: [nginx]"));
}

#[test]
fn in_matches_numbers_and_booleans_by_their_spelling() {
    let term = r#"key: 'spec.params[?(@.name=="a")].value', operator: In, values: ["true", "3"]"#;
    assert!(passes("{params: [{name: a, value: true}]}", term));
    assert!(passes("{params: [{name: a, value: 3}]}", term));
    assert!(!passes("{params: [{name: a, value: 4}]}", term));
    assert!(!passes("{}", term));
}

#[test]
fn an_invalid_selector_harms_no_other_blueprint_and_loses_no_owner() {
    let invalid = "selectorMatchExpressions: [{key: type, operator: Is}]";
    let mut world = World::with_template(THING);
    world.put(&chain("invalid", invalid));
    assert_eq!(chosen(&mut world), "chain");

    world.put(&chain("fallback", "selector: {type: web}"));
    world.put(&chain("chain", invalid));
    assert_eq!(world.pass(), NO_WRITES);
    assert_contains(world.ready(), "False SelectorInvalid: cannot evaluate the selector of supply chain [chain]");
}

#[test]
fn a_blueprint_reports_missing_templates_and_an_invalid_selector() {
    let status = |spec: &str| {
        let blueprint: BlueprintSpec = yaml_serde::from_str(spec).unwrap();
        let blueprint = Blueprint::new(&ClusterSupplyChain::new("chain", SupplyChainSpec { blueprint }));
        blueprint.status(|_, name| name == "present", None, "now").conditions.pop().unwrap()
    };
    let step = "{name: build, templateRef: {kind: ClusterTemplate, options: \
        [{name: a, selector: {}}, {name: present, selector: {}}, {name: b, selector: {}}]}}";
    let missing = status(&format!("resources: [{step}]"));
    assert_eq!(missing.message, "did not find the template of the resource(s) [build, build]");
    assert_eq!(status("{resources: [], selector: {'a b': c}}").reason, "SelectorInvalid");
}

#[test]
fn an_owner_waits_for_the_templates_of_its_blueprint() {
    let mut world = World::new(&[ONE_STEP]);
    world.pass();
    assert_contains(world.condition(None, "SupplyChainReady"), "False TemplatesNotFound");
    assert_eq!(world.condition(None, "ResourcesSubmitted"), "absent");
}

#[test]
fn the_account_is_the_owners_else_the_blueprints_else_default() {
    let mut world = World::new(&[ONE_STEP]);
    for (reference, spec, expected) in [
        ("null", "{}", "team/default"),
        ("{name: shared}", "{}", "team/shared"),
        ("{name: shared, namespace: platform}", "{}", "platform/shared"),
        ("{name: shared, namespace: platform}", "{serviceAccountName: missing}", "team/missing"),
    ] {
        world.put(&chain("chain", &format!("selector: {{type: web}}, serviceAccountRef: {reference}")));
        world.put_owner("Workload", "labels: {type: web}", spec);
        world.pass();
        assert_eq!(world.store.lock().account, expected);
    }
    assert_contains(world.condition(None, "ResourcesSubmitted"), "False ServiceAccountError");
    assert_eq!(world.condition(None, "ResourcesHealthy"), "absent");
}

fn with_options(first: &str, second: &str) -> World {
    let mut world = World::with_template(THING);
    world.put(&format!("{{kind: ClusterTemplate, metadata: {{name: other}}, spec: {{{THING}}}}}"));
    let options = format!("[{{name: only, selector: {first}}}, {{name: other, selector: {second}}}]");
    world.put(&ONE_STEP.replace("name: only", &format!("options: {options}")));
    world.pass();
    world
}

#[test]
fn option_failures_have_reasons_of_their_own() {
    let (web, batch) = ("{matchLabels: {type: web}}", "{matchLabels: {type: batch}}");
    let tie = with_options(web, web);
    assert_eq!(
        tie.ready(),
        "False TemplateOptionsMatchError: expected exactly 1 option to match, found [2] matching options [only, other] \
         for resource [step] in supply chain [chain]"
    );
    assert!(!tie.retry);
    assert_contains(with_options(batch, batch).ready(), "found [0] matching options for resource");
    let malformed = with_options(web, "{matchFields: [{key: 'a[', operator: Exists}]}");
    assert_contains(
        malformed.ready(),
        "False ResolveTemplateOptionsError: error matching against template option [other]",
    );
}

#[test]
fn a_template_chosen_by_an_option_is_named_in_the_labels_unless_cartographer_left_it_out() {
    let label = r"metadata.labels.carto\.run/cluster-template-name";
    let mut world = with_options("{matchLabels: {type: batch}}", "{matchLabels: {type: web}}");
    assert_eq!(world.stamped(0, label), "other");

    let labels = world.stamped(0, "metadata.labels").replace("other", "");
    world.edit(0, "metadata.labels", &labels);
    assert_eq!(world.pass(), NO_WRITES);
    assert_eq!(world.stamped(0, label), "");
}
