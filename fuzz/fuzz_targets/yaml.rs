//! Whatever is read can be written and formatted, and then reads back the same.
#![no_main]

use overprint_fuzz as _;
use overprint_yaml::{FileId, Item, Node, measure, parse, to_yaml};
use overprint_ytt::{File, Options, Program, format};

/// As text, since NaN is not equal to itself.
fn written(documents: &[Item]) -> Vec<String> {
    documents.iter().filter(|document| !document.value.is_null()).map(|document| to_yaml(&document.value)).collect()
}

fn has_float_key(node: &Node) -> bool {
    node.as_map()
        .is_some_and(|map| map.iter().any(|entry| matches!(entry.key, Node::Float(_)) || has_float_key(&entry.key)))
        || node.children().any(|child| has_float_key(&child.value))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(documents) = parse(input, FileId(1)) else { return };
    if documents.iter().any(|document| measure(&document.value, 1 << 16, 100).is_err()) {
        return;
    }
    // ytt writes these in ways that do not read back: `-0`, `1.0` as a key beside `1`, the breaks that only YAML 1.1
    // has, and a non-breaking space where it could be taken for a plain one.
    let has_odd_space = |text: &str| text.contains(['\u{a0}', '\u{2028}', '\u{2029}']);
    let expected = written(&documents);
    if has_odd_space(&String::from_utf8_lossy(input))
        || expected.iter().any(|text| text.contains("-0") || has_odd_space(text))
        || documents.iter().any(|document| has_float_key(&document.value))
    {
        return;
    }
    let reread = |text: &str| written(&parse(text.as_bytes(), FileId(1)).expect(text));
    assert_eq!(reread(&expected.join("---\n")), expected);
    if let Ok(formatted) = format(&Program::new(vec![File::new("input.yml", input)], Options::default())) {
        assert_eq!(reread(&formatted), expected, "{formatted}");
    }
});
