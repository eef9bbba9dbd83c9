//! The exact bytes of edits to embedded documents.

use base64::prelude::{BASE64_STANDARD, Engine};
use overprint_yaml::Node;

use crate::{apply, assert_fails, node, set};

/// Edits the text of `app.<format>`, creating what is missing. The value is YAML.
fn edit(format: &str, text: &str, path: &str, value: &str) -> Result<String, String> {
    let key = format!("app.{format}");
    let edited = set(Node::map([(key.as_str(), text)]), &format!("[{key}].{path}"), node(value), "create: true")?;
    Ok(edited.get(&key).and_then(Node::as_str).unwrap().to_owned())
}

/// Each case is the text, a path, a value and the text afterwards.
#[track_caller]
fn assert_edits(format: &str, cases: &[[&str; 4]]) {
    let check = |[text, path, value, expected]: &[&str; 4]| {
        let edited = edit(format, text, path, value);
        (edited.as_deref() != Ok(*expected)).then(|| format!("{text:?} at {path}: {edited:?}, not {expected:?}\n"))
    };
    let failures: String = cases.iter().filter_map(check).collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn json_entries_are_added_in_the_manner_of_their_neighbours() {
    assert_edits(
        "json",
        &[
            [r#"{"a":1}"#, "b.c", "x", r#"{"a":1,"b":{"c":"x"}}"#],
            [r#"{"a": 1}"#, "b", "[1, 2.0]", r#"{"a": 1, "b": [1, 2.0]}"#],
            ["{\r\n\t\"a\": 1\r\n}\r\n", "b", "x", "{\r\n\t\"a\": 1,\r\n\t\"b\": \"x\"\r\n}\r\n"],
            ["{\n  \"a\": 1 // one\n}", "b", "x", "{\n  \"a\": 1, // one\n  \"b\": \"x\"\n}"],
            ["{\n  \"a\": 1,\n}", "b", "x", "{\n  \"a\": 1,\n  \"b\": \"x\",\n}"],
            ["[\n 1 /* a\n b */\n]", "-", "2", "[\n 1,\n 2 /* a\n b */\n]"],
            ["[1,2]", "-", "3", "[1,2,3]"],
            ["\u{feff}[]", "-", "'<&>'", "\u{feff}[\"<&>\"]"],
            ["", "a", "x", r#"{"a": "x"}"#],
        ],
    );
}

#[test]
fn a_repeated_json_key_is_edited_where_readers_find_it() {
    assert_edits("json", &[[r#"{"a": 1, "a": 2}"#, "a", "3", r#"{"a": 1, "a": 3}"#]]);
}

#[test]
fn writing_the_value_that_is_there_changes_no_byte() {
    assert_edits("json", &[[r#"{"a": 1.50}"#, "a", "1.5", r#"{"a": 1.50}"#]]);
    assert_edits("yaml", &[["a: >-\n  x\n  z\n", "a", "x z", "a: >-\n  x\n  z\n"]]);
}

#[test]
fn yaml_strings_keep_their_quotes_and_gain_them_where_needed() {
    assert_edits(
        "yaml",
        &[
            ["a: 'old'  # c\n", "a", "it's", "a: 'it''s'  # c\n"],
            ["a: \"old\"\n", "a", "new", "a: \"new\"\n"],
            ["a: old\n", "a", "'no'", "a: \"no\"\n"],
            ["a: old\n", "a", "'x: 1 # z'", "a: \"x: 1 # z\"\n"],
            ["a: old\n", "a", "http://x/a,b", "a: http://x/a,b\n"],
            ["a: [old, b]\n", "a.0", "'x,z'", "a: [\"x,z\", b]\n"],
            ["a: old\nb: 1\n", "a", "\"x\\nb: 2\"", "a: \"x\\nb: 2\"\nb: 1\n"],
            ["on: yes\n", "on", "maybe", "on: maybe\n"],
            ["a: &x !!str old\nb: *x\n", "a", "new", "a: &x !!str new\nb: *x\n"],
            ["a: x\n---\na: x\n", "a", "new", "a: new\n---\na: x\n"],
        ],
    );
}

#[test]
fn yaml_block_scalars_stay_blocks_for_text_of_several_lines() {
    assert_edits(
        "yaml",
        &[
            ["a: |  # c\n    x\n\nb: 1\n", "a", "\"p\\n q\"", "a: |-  # c\n    p\n     q\n\nb: 1\n"],
            ["a: >+\n  x\n\nb: 1\n", "a", "new", "a: new\nb: 1\n"],
            ["a: |\nb: 1\n", "a", "new", "a: new\nb: 1\n"],
            ["a: |+\n  x\n\n", "b", "new", "a: |+\n  x\n\nb: new\n"],
        ],
    );
}

#[test]
fn yaml_collections_are_written_at_the_indentation_of_their_place() {
    assert_edits(
        "yaml",
        &[
            ["a:\n    b: 1  # c\n\n# d\ne: 2\n", "a.f", "x", "a:\n    b: 1  # c\n    f: x\n\n# d\ne: 2\n"],
            ["a:\r\n- b\r\n", "a.-.c", "x", "a:\r\n- b\r\n- c: x\r\n"],
            ["a:  # c\nd: 1", "a.b", "x", "a:  # c\n  b: x\nd: 1"],
            ["a:  # c\nd: 1", "a", "x", "a: x  # c\nd: 1"],
            ["a:\n- b\nc: 1\n", "a", "{d: 1, e: 2}", "a:\n  d: 1\n  e: 2\nc: 1\n"],
            ["a:\n   b: 1\nc: 1\n", "a", "{d: 1, e: 2}", "a:\n   d: 1\n   e: 2\nc: 1\n"],
            ["a:\n   b: 1\nc: 1\n", "a", "x", "a: x\nc: 1\n"],
            ["- a\n- b\n", "0", "{d: 1, e: 2}", "- d: 1\n  e: 2\n- b\n"],
            ["a: {b: 1}\n", "a.c", "[x]", "a: {b: 1, c: [x]}\n"],
            ["# only a comment", "a.b", "x", "# only a comment\na:\n  b: x\n"],
            ["", "a", "x", "a: x\n"],
            ["---\na: 1\n...\n", "b", "1.0", "---\na: 1\nb: 1.0\n...\n"],
        ],
    );
}

#[test]
fn a_path_through_a_yaml_alias_can_be_read_but_not_written() {
    let text = "a: &x {b: 1}\nc: *x\n";
    assert_fails(edit("yaml", text, "c.b", "2"), "alias");
    assert_fails(edit("yaml", text, "c.d", "2"), "alias");
    let copy = "{source: {fieldPath: text.c.b}, targets: [{select: {}, fieldPaths: [out]}]}";
    assert_eq!(apply(&format!("{{text: {text:?}, out: 0}}"), copy).unwrap()[0].get("out"), Some(&Node::Int(1)));
}

#[test]
fn toml_values_keep_their_type_and_quotes() {
    assert_edits(
        "toml",
        &[
            ["a = 'x'  # c\r\n", "a", "new", "a = 'new'  # c\r\n"],
            ["a = 'x'\n", "a", "it's", "a = \"it's\"\n"],
            ["a = 0.5\n", "a", "'2'", "a = 2.0\n"],
            ["a = 1_000\nb = 0x10\n", "a", "'2'", "a = 2\nb = 0x10\n"],
            ["a = 2020-01-01\n", "a", "'2027-02-03'", "a = 2027-02-03\n"],
            [
                "[[s]]\nk = 'a'\nv = 1\n[[s]]\nk = 'b'\nv = 1\n",
                "s.[k=b].v",
                "2",
                "[[s]]\nk = 'a'\nv = 1\n[[s]]\nk = 'b'\nv = 2\n",
            ],
        ],
    );
    assert_fails(edit("toml", "a = 1\n", "b", "[null]"), "toml cannot hold null");
}

#[test]
fn toml_entries_are_added_to_every_kind_of_table() {
    assert_edits(
        "toml",
        &[
            ["[t]\n  a = 1 # c\n\n[u]\n", "t.b", "x", "[t]\n  a = 1 # c\n  b = \"x\"\n\n[u]\n"],
            ["[t]\n", "a.[b c]", "1", "a = { \"b c\" = 1 }\n[t]\n"],
            ["t.a = 1\nu = 2\n", "t.b", "3", "t.a = 1\nu = 2\nt.b = 3\n"],
            ["[t.u]\na = 1\n", "t.b", "2", "t.b = 2\n[t.u]\na = 1\n"],
            ["t = { u.a = 1 }\n", "t.u.b", "2", "t = { u.a = 1, u.b = 2 }\n"],
            ["l = [\n  1, # one\n]\n", "l.-", "2", "l = [\n  1, # one\n  2,\n]\n"],
            [
                "[[t.s]]\na = 1\n[t.s.u]\nb = 1\n[v]\n",
                "t.s.-.a",
                "2",
                "[[t.s]]\na = 1\n[t.s.u]\nb = 1\n\n[[t.s]]\na = 2\n[v]\n",
            ],
            ["", "a", "1", "a = 1\n"],
        ],
    );
}

#[test]
fn a_whole_toml_table_can_be_replaced() {
    assert_edits(
        "toml",
        &[
            ["[t] # c\na = 1\n[t.u]\nb = 1\n[v]\n", "t", "{z: 2}", "[t] # c\nz = 2\n[v]\n"],
            ["a = 1\n[[t]]\nb = 1\n[[t]]\nb = 2\n", "t", "[3]", "a = 1\nt = [3]\n"],
        ],
    );
}

#[test]
fn an_edit_of_nested_text_keeps_the_outer_escapes_and_line_breaks() {
    assert_edits(
        "json",
        &[[
            r#"{"in": "{\"a\": \"\u00e9\/\ud83d\ude00\", \"b\": \"old\"}"}"#,
            "in.b",
            "new",
            r#"{"in": "{\"a\": \"\u00e9\/\ud83d\ude00\", \"b\": \"new\"}"}"#,
        ]],
    );
    assert_edits(
        "yaml",
        &[
            ["in: >\n  {\"a\": 1,\n  \"b\": 2}\nc: 1\n", "in.b", "3", "in: >\n  {\"a\": 1,\n  \"b\": 3}\nc: 1\n"],
            ["in: |\n  a:\n    b: 1\nc: 1\n", "in.a.d", "3", "in: |\n  a:\n    b: 1\n    d: 3\nc: 1\n"],
            ["in: '{\"a\": \"it''s\", \"b\": \"\"}'\n", "in.b", "o'k", "in: '{\"a\": \"it''s\", \"b\": \"o''k\"}'\n"],
        ],
    );
    assert_edits("toml", &[["in = '''\n{\"a\": 1}\n'''\n", "in.a", "2", "in = '''\n{\"a\": 2}\n'''\n"]]);
}

#[test]
fn the_format_is_found_from_the_text_when_the_key_does_not_tell() {
    assert_edits(
        "conf",
        &[
            ["{\"a\": \"x\"}", "b", "v", "{\"a\": \"x\", \"b\": \"v\"}"],
            ["a = \"x: z\"\n", "a", "v", "a = \"v\"\n"],
            ["[t]\na = 'x'\n", "t.a", "v", "[t]\na = 'v'\n"],
            ["a: k=x\n", "a", "v", "a: v\n"],
            ["{a: x}", "a", "v", "{a: v}"],
        ],
    );
    assert_fails(edit("conf", "just words", "a", "v"), "holds no JSON, YAML or TOML");
    assert_fails(edit("conf", "", "a", "v"), "format is unknown");
    assert_fails(edit("json", "{a: x}", "a", "v"), "is not valid json: line 1, column 2");
}

fn secret(content: &str) -> Node {
    node(&format!(
        "{{apiVersion: v1, kind: Secret, metadata: {{name: s}}, data: {{k: '{}'}}}}",
        BASE64_STANDARD.encode(content)
    ))
}

#[test]
fn a_path_into_a_secrets_data_goes_through_base64() {
    assert_eq!(set(secret("a: old # c\n"), "data.k.a", "new".into(), ""), Ok(secret("a: new # c\n")));
    assert_eq!(set(secret("a = 1"), "data.k", Node::Int(2), "format: toml, formatPath: /a"), Ok(secret("a = 2")));
    assert_eq!(set(secret("old"), "data.k", "bmV3".into(), ""), Ok(secret("new")));
}

#[test]
fn errors_never_quote_a_secret() {
    for content in
        ["a: *hunter2", "a: !hunter2! x", "hunter2 = 1\nhunter2 = 2", "{\"a\": hunter2", "hunter2", "a: [hunter2]"]
    {
        let message = set(secret(content), "data.k.a.b", "new".into(), "").unwrap_err();
        assert!(message.contains("Secret s") && !message.contains("hunter2"), "{message}");
    }
}
