//! Whatever is read can be written and formatted, and then reads back the same.
#![no_main]

use overprint_fuzz as _;
use overprint_yaml::{FileId, Item, measure, parse, to_yaml};
use overprint_ytt::{File, Options, Program, format};

/// As text, since NaN is not equal to itself.
fn written(documents: &[Item]) -> Vec<String> {
    documents.iter().filter(|document| !document.value.is_null()).map(|document| to_yaml(&document.value)).collect()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(documents) = parse(input, FileId(1)) else { return };
    if documents.iter().any(|document| measure(&document.value, 1 << 16, 100).is_err()) {
        return;
    }
    // ytt writes these two in ways that do not read back: `-0`, and the breaks that only YAML 1.1 has.
    let expected = written(&documents);
    if expected.iter().any(|text| text.contains("-0") || text.contains(['\u{2028}', '\u{2029}'])) {
        return;
    }
    let reread = |text: &str| written(&parse(text.as_bytes(), FileId(1)).expect(text));
    assert_eq!(reread(&expected.join("---\n")), expected);
    if let Ok(formatted) = format(&Program::new(vec![File::new("input.yml", input)], Options::default())) {
        assert_eq!(reread(&formatted), expected, "{formatted}");
    }
});
