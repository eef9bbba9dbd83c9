//! What a run offers its caller: resolved values, positions, a trace, and all or nothing.

use overprint_replacements::{Edit, Limits, Replacements, Run};
use overprint_yaml::Node;

use crate::{documents, node};

const TWO_WRITES: &str = "\
- sourceValue: first
  targets: [{select: {}, fieldPaths: [text.a]}]
- sourceValue: {b: second}
  targets:
  - select: {}
    fieldPaths: [list.-]
    options: {create: true}
";

fn two_writes() -> Replacements {
    Replacements::compile(&documents(TWO_WRITES)[0]).unwrap()
}

#[test]
fn a_failure_leaves_every_object_as_it_was() {
    let original = documents("{text: 'a: 1.x', list: 5}");
    let mut objects = original.clone();
    let mut run = Run::new(Limits::CLI).traced();
    let error = run.apply(&two_writes(), &mut objects).unwrap_err();
    assert!(error.to_string().starts_with("replacement 2: cannot set `list.-`"), "{error}");
    assert_eq!((error.pos().line, objects, run.edits()), (6, original, &[][..]));
}

#[test]
fn the_trace_and_the_written_items_name_their_replacement() {
    let mut objects = documents("{text: 'a: old', list: [0]}");
    let mut run = Run::new(Limits::CLI).traced();
    run.apply(&two_writes(), &mut objects).unwrap();
    let [first, second] = run.edits() else { panic!("{:?}", run.edits()) };
    let (path, old, new) = (vec!["text".into()], Some("a: old".into()), "a: first".into());
    assert_eq!(*first, Edit { replacement: 1, pos: first.pos, object: 0, path, inner: "a".into(), old, new });
    assert_eq!((&second.path[..], &second.old, second.pos.line), (&["list".into(), Node::Int(1)][..], &None, 3));

    let appended = &objects[0].value.get("list").unwrap().as_seq().unwrap()[1];
    assert_eq!([appended.pos, appended.value.as_map().unwrap()[0].item.pos], [second.pos; 2]);
}

#[test]
fn source_values_pass_through_the_resolver() {
    let mut objects = documents("{text: 'a: old'}");
    Run::new(Limits::CLI).resolving(&|_| Ok("resolved".into())).apply(&two_writes(), &mut objects).unwrap();
    assert_eq!(objects[0].value, node("{text: 'a: resolved', list: [resolved]}"));

    let error = Run::new(Limits::CLI).resolving(&|_| Err("no\ntag".into())).apply(&two_writes(), &mut objects);
    assert_eq!(error.unwrap_err().to_string(), "replacement 1: sourceValue: no\\ntag");
}
