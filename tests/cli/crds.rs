use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{ROOT, overprint};

fn files(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn our_crds() -> Vec<Value> {
    overprint::api::crds().iter().map(|crd| serde_json::to_value(crd).unwrap()).collect()
}

#[test]
fn the_crds_folder_is_up_to_date() {
    let stored: String =
        files(Path::new(ROOT).join("crds")).iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let run = overprint(&["crds"]);
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    assert!(run.stdout == stored, "crds/ is stale: run `cargo run -- crds --output-dir crds`");
}

#[test]
fn every_field_has_a_description() {
    fn check(path: &str, schema: &Value) {
        let schema = schema.get("items").unwrap_or(schema);
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            assert!(name == "spec" || field["description"].is_string(), "{path}.{name} has no description");
            check(&format!("{path}.{name}"), field);
        }
    }
    for crd in our_crds() {
        check(crd["spec"]["names"]["kind"].as_str().unwrap(), &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]);
    }
}

#[test]
#[ignore = "needs Cartographer's CRDs in the folder CARTOGRAPHER_CRDS; `make conformance` runs it"]
fn each_crd_is_a_superset_of_cartographers() {
    let (ours, paths) = (our_crds(), files(std::env::var("CARTOGRAPHER_CRDS").unwrap()));
    assert_eq!(paths.len(), ours.len());
    for path in paths {
        let theirs: Value = yaml_serde::from_slice(&fs::read(path).unwrap()).unwrap();
        let ours = &ours.iter().find(|crd| crd["metadata"]["name"] == theirs["metadata"]["name"]).unwrap()["spec"];
        let theirs = &theirs["spec"];
        assert_eq!((&ours["names"], &ours["scope"]), (&theirs["names"], &theirs["scope"]));
        let (kind, ours, theirs) = (&ours["names"]["kind"], &ours["versions"][0], &theirs["versions"][0]);
        assert_eq!(ours["name"], theirs["name"]);
        for key in ["additionalPrinterColumns", "subresources"] {
            assert!(theirs[key].is_null() || ours[key] == theirs[key], "{kind}: {key} differ");
        }
        for (part, schema) in theirs["schema"]["openAPIV3Schema"]["properties"].as_object().unwrap() {
            if part == "spec" || part == "status" {
                let path = format!("{kind}.{part}");
                assert_accepts(&path, &ours["schema"]["openAPIV3Schema"]["properties"][part], schema);
            }
        }
    }
}

/// Whatever `theirs` accepts, `ours` accepts, and stores with the same fields and defaults, an initial status apart.
fn assert_accepts(path: &str, ours: &Value, theirs: &Value) {
    assert!(ours.is_object(), "{path} is missing");
    let list = |schema: &Value, key: &str| schema[key].as_array().cloned().unwrap_or_default();
    for (key, limit) in ours.as_object().unwrap() {
        let holds = match key.as_str() {
            "description" | "properties" | "items" | "additionalProperties" => true,
            "x-kubernetes-preserve-unknown-fields" => theirs[key] == true || theirs["type"] == "string",
            "required" => list(ours, key).iter().all(|name| list(theirs, key).contains(name)),
            "enum" => theirs[key].is_array() && list(theirs, key).iter().all(|value| list(ours, key).contains(value)),
            "default" if path.ends_with(".status") => *limit == serde_json::json!({"observedGeneration": -1}),
            "minimum" => limit.as_f64() == theirs[key].as_f64(),
            _ => *limit == theirs[key],
        };
        assert!(holds, "{path}: {key} is {limit}, against {}", theirs[key]);
    }
    for (key, value) in theirs.as_object().unwrap() {
        match key.as_str() {
            "items" | "additionalProperties" => assert_accepts(&format!("{path}[*]"), &ours[key], value),
            "properties" => value.as_object().unwrap().iter().for_each(|(name, field)| {
                assert_accepts(&format!("{path}.{name}"), &ours[key][name], field);
            }),
            _ if key == "default" || key.starts_with("x-kubernetes-") => assert_eq!(ours[key], *value, "{path}: {key}"),
            _ => {}
        }
    }
}
