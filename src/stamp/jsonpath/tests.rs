use super::*;
use crate::stamp::json::{to_json, yaml};

fn find(path: &str) -> String {
    let object = yaml(
        "
        metadata: {labels: {app.kubernetes.io/name: shop, a-b: x}}
        none: null
        list: [{name: a, size: 1, on: true}, {name: b), size: 2, deep: {leaf: 7}}, {size: 3}]",
    );
    JsonPath::new(path).find(&object).map_or_else(|error| error.to_string(), to_json)
}

#[test]
fn paths_find_one_value() {
    for (path, expected) in [
        ("metadata.labels.a-b", r#""x""#),
        (".metadata.labels.a-b ", r#""x""#),
        ("{.metadata['labels.a-b']}", r#""x""#),
        (r"metadata.labels.app\.kubernetes\.io/name", r#""shop""#),
        (r"metadata.labels['app\.kubernetes\.io/name']", r#""shop""#),
        ("metadata['absent','labels.a-b']", r#""x""#),
        ("none", "null"),
        ("list[0].size", "1"),
        ("list[-1].size", "3"),
        ("list[1:2].size", "2"),
        ("list[1::2].size", "2"),
        ("list[*].deep.*", "7"),
        ("..leaf", "7"),
        ("list[?(@.on)].size", "1"),
        ("list[?(@.on==true)].size", "1"),
        (r#"list[?(@.name=="b)")].size"#, "2"),
        ("list[?(@.name != 'a')].size", "2"),
        ("list[?(@.size >= 3)].size", "3"),
        ("list[?(@.size < @.deep.leaf)].size", "2"),
    ] {
        assert_eq!(find(path), expected, "{path}");
    }
}

#[test]
fn a_missing_value_is_no_result() {
    for path in ["absent", "$.none", "none.a", "none[0]", "list.name", "list[1:1]", "list[?(@.name=='z')]", "^"] {
        assert_eq!(find(path), format!("jsonpath returned empty list: {path}"));
    }
}

#[test]
fn errors_name_their_cause() {
    for (path, expected) in [
        ("", "empty jsonpath not allowed"),
        ("list[*].size", "too many results for the query: list[*].size"),
        ("list[0,1]", "too many results"),
        ("list[3]", "failed to find results: array index out of bounds: index 3, length 3"),
        ("list[-9223372036854775808]", "out of bounds"),
        ("metadata[0]", "map is not array or slice"),
        ("list[?(@.size==1.0)]", "incompatible types for comparison: integer and float"),
        (" list", "failed to parse jsonpath '{. list}'"),
        (r#"metadata["labels"]"#, "invalid array index"),
        ("list[::0]", "step must be > 0"),
        ("list[?(@.size=1)]", "unrecognized filter operator ="),
        ("list[?(@.name=='a' && @.on)]", "cannot compare with"),
        ("list[?(@.name", "unterminated filter"),
    ] {
        assert!(find(path).contains(expected), "{path}: {}", find(path));
    }
}

#[test]
fn a_path_that_multiplies_its_results_is_stopped() {
    let nested = yaml(&format!("a: {}1{}", "[".repeat(30), "]".repeat(30)));
    let error = JsonPath::new(&format!("a{}", "[0,0,0]".repeat(30))).find(&nested).unwrap_err();
    assert!(error.to_string().contains("visits more than"));
}
