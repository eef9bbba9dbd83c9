//! `ytt fmt`.

fn format(text: &str) -> String {
    overprint_ytt::format(&crate::program(text)).unwrap()
}

#[test]
fn comments_stay_with_their_nodes() {
    let formatted = "a:\n  - b: #@ 1\n\n  #@ if/end x:\n  - # c\n    |-\n    d\n    e\n\nf: 1\n";
    assert_eq!(format("a:\n- b:    #@ 1\n#@ if/end x:\n- \"d\\ne\" # c\nf: 1\n"), formatted);
}

#[test]
fn what_ytt_would_lose_is_kept() {
    let text = "a: {}\n\"on\": []\n---\nb: 1\n";
    assert_eq!(format(text), text);
}

#[test]
fn no_blank_line_joins_a_block_that_keeps_its_own() {
    let text = "a: |+\n  x\n\n#! c\nb: 1\n";
    assert_eq!(format(text).replace("  \n", "\n"), text);
}
