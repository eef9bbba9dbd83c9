//! A JSONPath on a fixed object. The module is compiled in here, which spares a build of the Kubernetes client.
#![no_main]

use overprint_fuzz as _;
use overprint_yaml::{FileId, parse};

#[allow(dead_code)]
#[path = "../../src/stamp/jsonpath/mod.rs"]
mod jsonpath;

mod stamp {
    pub mod json {
        use overprint_yaml::Node;

        pub fn entries(node: Option<&Node>) -> impl Iterator<Item = (&Node, &Node)> {
            node.and_then(Node::as_map).into_iter().flat_map(|map| map.iter().map(|e| (&e.key, &e.item.value)))
        }

        pub fn items(node: Option<&Node>) -> std::vec::IntoIter<&Node> {
            let items = node.and_then(Node::as_seq).into_iter().flat_map(|items| items.iter().map(|item| &item.value));
            items.collect::<Vec<_>>().into_iter()
        }
    }
}

const OBJECT: &[u8] = b"
metadata: {name: web, labels: {a.io/b: c}}
spec: {replicas: 3, ratio: 0.5, paused: false, none: null, empty: [], grid: [[1, 2], [[3, [4]]]]}
status: {conditions: [{type: Ready, status: 'True', n: 1}, {type: Built, status: 'False', n: 2.5}, x]}
";

libfuzzer_sys::fuzz_target!(|input: &str| {
    let object = &parse(OBJECT, FileId(1)).unwrap()[0].value;
    let path = jsonpath::JsonPath::new(input);
    assert!(path.find(object).err().is_none_or(|error| !error.to_string().is_empty()));
    let _ = path.find_optional(object);
});
