//! Model-written cases; the expected text was recorded from ytt 0.52.0.
#![cfg(test)]

use overprint_yaml::{Excess, FileId, Node, Stream, measure, parse, to_json, to_yaml};

fn read(source: &str) -> Node {
    parse(source.as_bytes(), FileId(1)).unwrap().remove(0).value
}

fn refusal(source: &str) -> String {
    parse(source.as_bytes(), FileId(1)).unwrap_err().to_string()
}

#[test]
fn plain_scalars_resolve_as_yaml_1_1() {
    let node = read("[on, N, ~, 0x1F, 017, 089, 1_000, .5, 1e3, 1e400, 1:30, 2024-03-01, 18446744073709551615]");
    let expected = r#"[true,false,null,31,15,89,1000,0.5,1000,"1e400","1:30","2024-03-01",18446744073709551615]"#;
    assert_eq!(to_json(&node).unwrap(), expected);
}

#[test]
fn strings_get_the_quotes_that_ytt_gives_them() {
    for (text, expected) in [
        ("plain text", "plain text\n"),
        ("yes", "\"yes\"\n"),
        ("22:22", "\"22:22\"\n"),
        ("8080:80", "8080:80\n"),
        ("2023-02-29", "2023-02-29\n"),
        ("2024-02-29", "\"2024-02-29\"\n"),
        ("a: b", "'a: b'\n"),
        ("*", "'*'\n"),
        ("tab\t😀", "\"tab\\t\\U0001F600\"\n"),
        ("a\nb", "|-\n  a\n  b\n"),
        (" a\n\n", "|2+\n   a\n\n"),
    ] {
        assert_eq!(to_yaml(&text.into()), expected);
    }
}

#[test]
fn any_string_reads_back_as_written() {
    let pieces = ["a", " ", "\n", ":", "#", "-", "'", "\"", "1", ".", "é", "\t", "<<", "null", "|", "\\", "\r", "?"];
    let mut state = 7_u64;
    for _ in 0..5000 {
        let mut next = || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize
        };
        let text: String = (0..next() % 6).map(|_| pieces[next() % pieces.len()]).collect();
        let node = Node::map([(text.as_str(), Node::seq([text.as_str()]))]);
        assert_eq!(read(&to_yaml(&node)), node, "{text:?}");
    }
}

#[test]
fn a_bom_and_any_line_ending_read_as_a_clean_file() {
    let clean = "a:\n- b: |\n    one\n    two\n  c: [d: 1]\n";
    for saved in [format!("\u{feff}{clean}"), clean.replace('\n', "\r\n"), clean.replace('\n', "\r")] {
        assert_eq!(read(&saved), read(clean));
    }
    assert_eq!(read(clean).get("a").unwrap().as_seq().unwrap()[0].value.get("c"), Some(&read("- d: 1")));
}

#[test]
fn an_item_is_placed_at_its_dash() {
    let node = read("-\n  # remark\n  a: 1\n");
    let item = &node.as_seq().unwrap()[0];
    assert_eq!((item.pos.line, item.value.as_map().unwrap()[0].item.pos.line), (1, 3));
}

#[test]
fn a_comment_after_a_block_indicator_is_told_apart() {
    let stream = Stream::parse(b"a: |- #@ one\n  # text\nb: x | #@ two\nc: >\n  d\n", FileId(1), false).unwrap();
    let comments: Vec<_> = stream.comments.iter().map(|c| (c.text, c.pos.line, c.in_block_header)).collect();
    assert_eq!(comments, [("@ one", 1, true), ("@ two", 3, false)]);
}

#[test]
fn merges_splice_in_place_and_the_first_of_a_list_wins() {
    let node = read("a: &a {x: 1}\nb: &b {x: 2, z: 3}\nc: {w: 0, <<: [*a, *b]}\n");
    assert_eq!(to_yaml(node.get("c").unwrap()), "w: 0\nx: 1\nz: 3\n");
}

#[test]
fn a_large_map_finds_its_keys_after_edits() {
    let mut node = Node::map((0..100_i64).map(|n| (format!("key-{n}"), n)));
    let map = node.as_map_mut().unwrap();
    assert_eq!(map.remove("key-3"), Some(3_i64.into()));
    map.insert("last", true);
    assert_eq!(
        (map.get("key-3"), map.get("key-99"), map.get("last")),
        (None, Some(&99_i64.into()), Some(&true.into()))
    );
}

#[test]
fn runaway_input_is_refused() {
    assert!(refusal(&"[".repeat(100_000)).contains("nesting is deeper"));
    let mut bomb = String::from("a0: &a0 [x]\n");
    (1..40).for_each(|n| bomb += &format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    assert!(refusal(&bomb).contains("aliases expand"));
    assert_eq!(refusal("a: &a [*a]"), "line 1, column 8: anchor 'a' contains itself");
}

#[test]
fn a_very_deep_tree_is_measured_and_dropped() {
    let node = (0..200_000).fold(Node::Null, |inner, _| Node::seq([inner]));
    assert_eq!(measure(&node, usize::MAX, 100), Err(Excess::Depth));
}

#[test]
fn a_non_breaking_space_is_refused_only_where_it_stands_for_syntax() {
    for pasted in ["a:\n\u{a0}\u{a0}b: 1\n", "a:\u{a0}1\n", "a:\n  -\u{a0}b\n"] {
        assert!(refusal(pasted).contains("non-breaking space"), "{pasted}");
    }
    assert_eq!(read("a: see:\u{a0}this\nb\u{a0}c: \u{a0}\n").as_map().unwrap().len(), 2);
}
