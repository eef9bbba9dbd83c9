//! Inputs that would take unbounded time, memory or stack are refused.

use overprint_yaml::Node;

use crate::{apply, apply_to, assert_fails, node, set};

fn repeated(replacement: &str, times: usize) -> String {
    format!("- {replacement}\n").repeat(times)
}

#[test]
fn a_value_that_doubles_with_each_replacement_is_stopped() {
    let doubling =
        "{source: {fieldPath: a}, targets: [{select: {}, fieldPaths: [a], options: {delimiter: /, index: -1}}]}";
    assert_fails(apply("a: text", &repeated(doubling, 64)), "write more than the limit");
    let doubling = "{source: {fieldPath: a}, targets: [{select: {}, fieldPaths: [a.l, a.r]}]}";
    assert_fails(apply("a: {l: 1, r: 1}", &repeated(doubling, 64)), "write more than the limit");
}

#[test]
fn a_value_that_deepens_with_each_replacement_is_stopped() {
    let deepening = "{source: {fieldPath: a}, targets: [{select: {}, fieldPaths: [a.b]}]}";
    assert_fails(apply("a: {b: 1}", &repeated(deepening, 200)), "nests more than 128 levels");
}

#[test]
fn a_large_value_is_not_written_to_a_vast_number_of_places() {
    let object = Node::map([("text", format!("[{}\"\"]", "\"\",".repeat(50_000)))]);
    assert_fails(set(object, "text.*", "x".repeat(1 << 20).into(), ""), "write more than the limit");
}

#[test]
fn indentation_cannot_multiply_a_value() {
    let object = Node::map([("text", format!("a:\n{}b: 1", " ".repeat(100_000)))]);
    assert_fails(set(object, "text.a.c", "x\n".repeat(100_000).into(), "create: true"), "write more than the limit");
}

#[test]
fn deep_embedded_text_is_refused_in_every_format() {
    for (format, text) in [
        ("json", "[".repeat(50_000)),
        ("json", "[".repeat(500) + &"]".repeat(500)),
        ("yaml", "- ".repeat(50_000)),
        ("yaml", "- ".repeat(200)),
        ("toml", format!("a = {}", "[".repeat(50_000))),
        ("toml", format!("{}a = 1", "a.".repeat(50_000))),
    ] {
        let options = format!("format: {format}, formatPath: /0");
        assert_fails(set(Node::map([("text", text)]), "text", "x".into(), &options), "is not valid");
    }
}

#[test]
fn embedded_text_of_very_many_values_is_refused_before_it_is_parsed() {
    for (key, line) in [("a.json", "[[1]],"), ("a.yaml", "- - - 1\n"), ("a.toml", "a.a.a=1\n")] {
        let object = Node::map([(key, line.repeat(40_000))]);
        assert_fails(set(object, &format!("[{key}].0"), "x".into(), ""), "limit of 100000 values");
    }
}

#[test]
fn embedded_aliases_cannot_be_expanded_without_bound() {
    let levels = (1..40).map(|level| format!("l{level}: &l{level} [*l{0}, *l{0}]\n", level - 1));
    let object = Node::map([("text", format!("l0: &l0 x\n{}", levels.collect::<String>())), ("out", String::new())]);
    assert!(set(object.clone(), "text.l0", "z".into(), "").is_ok());
    assert_fails(set(object.clone(), &format!("text.l39{}", ".*".repeat(39)), "z".into(), ""), "limit");
    let copy = node("{source: {fieldPath: text.l39}, targets: [{select: {}, fieldPaths: [out]}]}");
    assert_fails(apply_to(vec![object.into()], &copy.into()), "write more than the limit");
}

#[test]
fn parsing_the_same_text_over_and_over_runs_out_of_work() {
    let object = Node::map([("text", format!("{{\"a\": 1, \"b\": \"{}\"}}", "x".repeat(1 << 20)))]);
    let replacements = node(&repeated("{sourceValue: 2, targets: [{select: {}, fieldPaths: [text.a]}]}", 100));
    assert_fails(apply_to(vec![object.into()], &replacements.into()), "units of work");
}

#[test]
fn oversized_paths_texts_and_patterns_are_refused() {
    assert_fails(set(node("{}"), &"a.".repeat(129), "x".into(), "create: true"), "more than 128 parts");
    assert_fails(set(Node::map([("text", "#".repeat(3 << 20))]), "text.a", "x".into(), ""), "limit of 2 MiB");
    let greedy = "{sourceValue: x, targets: [{select: {name: 'a{900}'}}]}";
    assert_fails(apply("{}", &repeated(greedy, 300)), "regular expressions take more than");
}
