//! Seeded inputs through the replacements engine and the real `kustomize build`: `make compare-kustomize`.
//!
//! Where kustomize gives a result, the data must be the same but for the faults that `docs/replacements.md` lists.
//! Some of those are counted here, and the inputs steer clear of the others.

use std::fs;
use std::process::Command;

use fastrand::Rng;
use overprint_replacements::{Limits, Replacements, Run};
use overprint_yaml::{Item, Node};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::path_with_tools;

const CASES: u64 = 4000;
/// Inputs that are expected to succeed share a run of kustomize. Each has an API group of its own.
const BATCH: usize = 25;

/// None of these holds another, as kustomize's look-ups match substrings.
const WORDS: [&str; 6] = ["web", "log", "db.main", "cache", "proxy", "a-b"];
const KEYS: [&str; 6] = ["alpha", "beta", "x.io/key", "gamma", "with space", "delta"];
const TEXTS: [&str; 9] = ["plain", "repo/web:1.2", "a:b:c", "8443", "true", "two words", "é \"q\"", "x\nz\n", ""];

struct Case {
    seed: u64,
    objects: Vec<Value>,
    replacements: Vec<Value>,
}

struct Generator(Rng);

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, chances: usize) -> bool {
        self.0.usize(..chances) == 0
    }

    fn value(&mut self, depth: usize) -> Value {
        match self.0.usize(..if depth == 0 { 10 } else { 20 }) {
            0 => self.0.u16(..).into(),
            1 => self.pick(&[json!(true), json!(2.5)]),
            2..10 => self.pick(&TEXTS[..8]).into(),
            10..12 => (0..self.0.usize(1..4)).map(|_| self.pick(&WORDS)).collect(),
            12..16 => (0..self.0.usize(1..4))
                .map(|_| json!({"name": self.pick(&WORDS), self.pick(&KEYS[..2]): self.value(depth - 1)}))
                .collect(),
            _ => self.map(depth - 1),
        }
    }

    fn map(&mut self, depth: usize) -> Value {
        (0..self.0.usize(1..4)).map(|_| (self.pick(&KEYS), self.value(depth))).collect()
    }

    fn object(&mut self, group: &str, name: &str) -> Value {
        let mut labels = || json!({"tier": self.pick(&WORDS), self.pick(&["rank", "zone"]): self.pick(&["1", "2"])});
        let mut metadata = json!({"name": name, "labels": labels(), "annotations": labels()});
        if let Some(namespace) = self.pick(&[None, Some("default"), Some("prod")]) {
            metadata["namespace"] = namespace.into();
        }
        json!({
            "apiVersion": format!("{group}/{}", self.pick(&["v1", "v2"])),
            "kind": self.pick(&["Thing", "Things", "Gadget"]),
            "metadata": metadata,
            "spec": self.map(2),
            "json": self.map(1).to_string(),
            "yaml": yaml_serde::to_string(&self.map(1)).unwrap(),
        })
    }

    /// A path that mostly follows the data, in any of the forms that name each step.
    fn path(&mut self, mut path: String, mut node: &Value, is_target: bool) -> String {
        while (node.is_object() || node.is_array()) && !self.one_in(12) {
            let step;
            (step, node) = match node {
                Value::Object(map) => {
                    let present = self.pick(&map.keys().map(String::as_str).collect::<Vec<_>>());
                    let key = if is_target && self.one_in(8) { self.pick(&KEYS) } else { present };
                    let bracketed = key.contains('.') && self.0.bool();
                    (if bracketed { format!("[{key}]") } else { key.replace('.', "\\.") }, &node[key])
                }
                _ => self.list_step(node, is_target),
            };
            path = format!("{path}.{step}");
        }
        let suffix = self.pick(&["", "", ".fresh", ".0", ".[name=new].value", ".[=new]", ".[port=80].a.b"]);
        if node.is_null() && !path.ends_with("[=absent]") { path + suffix } else { path }
    }

    fn list_step<'v>(&mut self, list: &'v Value, is_target: bool) -> (String, &'v Value) {
        let items = list.as_array().unwrap();
        let index = self.0.usize(..items.len());
        let (key, word) =
            items[index].as_str().map_or(("name", items[index]["name"].as_str().unwrap_or("")), |word| ("", word));
        match self.0.usize(..if is_target { 9 } else { 5 }) {
            0..2 => (index.to_string(), &items[index]),
            2..4 => (format!("[{key}={word}]"), &items[index]),
            4 if !is_target => ("-".into(), &items[items.len() - 1]),
            4..6 => ("*".into(), &items[index]),
            6 => (format!("[{key}=^({word}|log)$]"), &items[index]),
            7 => (format!("[{key}=absent]"), &Value::Null),
            _ => ((items.len() + self.pick(&[0, 0, 0, 1])).to_string(), &Value::Null),
        }
    }

    fn selector(&mut self, like: &Value) -> Value {
        let terms = [
            ("name", like["metadata"]["name"].as_str().unwrap()),
            ("name", self.pick(&["web.*", "one|web.two", "eb", "[a-o]+"])),
            ("kind", like["kind"].as_str().unwrap()),
            ("kind", self.pick(&["Things?", "G.*"])),
            ("version", self.pick(&["v1", "v[12]"])),
            ("namespace", self.pick(&["default", "prod", "p.*", ".*"])),
            ("labelSelector", self.pick(&["rank", "!rank", "rank=1", "rank!=1", "tier in (web, log),zone", "rank>1"])),
            ("annotationSelector", self.pick(&["zone==2", "tier notin (web,cache)", "zone<2"])),
        ];
        (0..self.0.usize(1..3)).map(|_| self.pick(&terms)).collect()
    }

    fn options(&mut self, may_create: bool, may_delimit: bool) -> Value {
        let mut options = json!({"create": may_create && self.0.bool()});
        if may_delimit && self.one_in(6) {
            options["delimiter"] = self.pick(&[":", "/", " "]).into();
            options["index"] = self.pick(&[0, 0, 1, 1, 2, -1, 7]).into();
        }
        options
    }

    fn target(&mut self, group: &str, objects: &[Value]) -> Value {
        let like = &self.pick(objects);
        let (mut select, path) = match self.0.usize(..10) {
            0..3 => (self.selector(like), self.pick(&["metadata.annotations.tier", "metadata.labels.tier"]).to_owned()),
            choice => {
                let field = ["json", "yaml"].get(choice - 3).unwrap_or(&"spec");
                let data = like[field].as_str().map_or(like[field].clone(), |text| yaml_serde::from_str(text).unwrap());
                (json!({"name": like["metadata"]["name"]}), self.path((*field).into(), &data, true))
            }
        };
        select["group"] = group.into();
        let reject: Vec<_> = (0..self.pick(&[0, 0, 0, 1, 2])).map(|_| self.selector(like)).collect();
        // Kustomize never ends when it creates an item that its own pattern does not match.
        let options = self.options(!path.contains('^'), !path.starts_with("json.") && !path.starts_with("yaml."));
        json!({"select": select, "reject": reject, "options": options, "fieldPaths": [path]})
    }

    fn case(seed: u64) -> Case {
        let (mut this, group) = (Self(Rng::with_seed(seed)), format!("g{seed}"));
        let objects = ["one", "web", "web.two"].map(|name| this.object(&group, name)).to_vec();
        let replacement = |_| {
            let mut others = objects.clone();
            let object = others.remove(this.0.usize(..others.len()));
            let targets: Vec<_> = (0..this.pick(&[1, 1, 2])).map(|_| this.target(&group, &others)).collect();
            if this.one_in(4) {
                return json!({"sourceValue": this.pick(&TEXTS), "targets": targets});
            }
            let mut source =
                json!({"group": group, "name": object["metadata"]["name"], "options": this.options(false, true)});
            match this.0.usize(..10) {
                0 => source["namespace"] = "default".into(),
                1 => (source["kind"], source["name"]) = (object["kind"].clone(), "".into()),
                _ => source["fieldPath"] = this.path("spec".into(), &object["spec"], false).into(),
            }
            json!({"source": source, "targets": targets})
        };
        let replacements = (0..1 + usize::from(seed.is_multiple_of(4))).map(replacement).collect();
        Case { seed, objects, replacements }
    }
}

fn overprint(case: &Case) -> Result<Vec<Value>, String> {
    let item = |value: &Value| Item::from(Node::deserialize(value).unwrap());
    let replacements = Replacements::compile(&item(&json!(case.replacements))).map_err(|error| error.to_string())?;
    let mut objects: Vec<_> = case.objects.iter().map(item).collect();
    Run::new(Limits::CLI).apply(&replacements, &mut objects).map_err(|error| error.to_string())?;
    Ok(objects.iter().map(|object| json!(object.value)).collect())
}

/// The objects of each case, or None where kustomize fails.
fn kustomize(cases: &[&Case]) -> Vec<Option<Vec<Value>>> {
    let folder = tempfile::tempdir().unwrap();
    let objects = cases.iter().flat_map(|case| &case.objects);
    let objects: String = objects.map(|object| format!("---\n{}", yaml_serde::to_string(object).unwrap())).collect();
    let replacements: Vec<_> = cases.iter().flat_map(|case| &case.replacements).collect();
    let kustomization =
        json!({"resources": ["objects.yaml"], "sortOptions": {"order": "fifo"}, "replacements": replacements});
    fs::write(folder.path().join("objects.yaml"), objects).unwrap();
    fs::write(folder.path().join("kustomization.yaml"), kustomization.to_string()).unwrap();
    let output =
        Command::new("kustomize").arg("build").arg(folder.path()).env("PATH", path_with_tools()).output().unwrap();
    match cases {
        _ if output.status.success() => {
            let mut objects =
                yaml_serde::Deserializer::from_slice(&output.stdout).map(|text| Value::deserialize(text).unwrap());
            cases.iter().map(|case| Some(objects.by_ref().take(case.objects.len()).collect())).collect()
        }
        [_] => vec![None],
        _ => cases.chunks(cases.len().div_ceil(5)).flat_map(kustomize).collect(),
    }
}

/// Compares the two results for a node that was `old`. Notes kustomize's known faults, and any other difference.
fn compare(old: &Value, ours: &Value, theirs: &Value, notes: &mut Vec<&'static str>) {
    let is_collection = |value: &Value| value.is_object() || value.is_array();
    let parsed = |value: &Value| yaml_serde::from_str::<Value>(value.as_str()?).ok();
    match (ours, theirs) {
        _ if ours == theirs || (ours.is_number() && ours.as_f64() == theirs.as_f64()) => {}
        (Value::Object(map), Value::Object(other)) if map.keys().eq(other.keys()) => {
            map.iter().for_each(|(key, value)| compare(&old[key], value, &other[key], notes));
        }
        (Value::Array(items), Value::Array(other)) if items.len() == other.len() => {
            items.iter().enumerate().for_each(|(index, value)| compare(&old[index], value, &other[index], notes));
        }
        _ if is_collection(ours) && !is_collection(old) && (theirs.is_null() || theirs == "" || theirs == old) => {
            notes.push(LOSES_A_COLLECTION);
        }
        _ if (old.is_null() || is_collection(old)) && parsed(ours).as_ref() == Some(theirs) => {
            notes.push("kustomize retypes a string");
        }
        (Value::String(ours), Value::String(theirs)) if ours.strip_suffix('\n') == Some(theirs) => {
            notes.push("kustomize drops the last line break of embedded YAML");
        }
        (_, Value::String(theirs)) if theirs.contains(": !!") => {
            notes.push("kustomize breaks embedded YAML with a tag")
        }
        _ => match [old, ours, theirs].map(|text| parsed(text).filter(is_collection)) {
            [Some(old), Some(ours), Some(theirs)] => compare(&old, &ours, &theirs, notes),
            _ => notes.push(DIFFERENT),
        },
    }
}

const DIFFERENT: &str = "DIFFERENT";
const LOSES_A_COLLECTION: &str = "kustomize loses a map or list";

fn verdict(case: &Case, ours: &Result<Vec<Value>, String>, theirs: &Option<Vec<Value>>) -> &'static str {
    let mut notes = Vec::new();
    match (ours, theirs) {
        (Ok(ours), Some(theirs)) => compare(&json!(case.objects), &json!(ours), &json!(theirs), &mut notes),
        (Ok(_), None) => return "only Overprint gives a result",
        (Err(_), None) => return "both refuse",
        (Err(error), Some(_))
            if error.contains("the field is a") && (error.contains("`json.") || error.contains("`yaml.")) =>
        {
            return "kustomize ignores a value that does not fit an embedded field";
        }
        (Err(error), Some(_)) if error.contains("delimiter needs a scalar") => return LOSES_A_COLLECTION,
        (Err(_), Some(_)) => return DIFFERENT,
    }
    if notes.contains(&DIFFERENT) { DIFFERENT } else { notes.pop().unwrap_or("the same data") }
}

#[test]
#[ignore = "runs kustomize some thousand times"]
fn seeded_inputs_give_the_same_data_as_kustomize() {
    let results: Vec<_> = (0..CASES).map(Generator::case).map(|case| (overprint(&case), case)).collect();
    let (passing, failing): (Vec<_>, Vec<_>) = results.iter().partition(|(ours, _)| ours.is_ok());
    let mut tally = std::collections::BTreeMap::new();
    for batch in passing.chunks(BATCH).chain(failing.chunks(1)) {
        let cases: Vec<_> = batch.iter().map(|(_, case)| case).collect();
        for ((ours, case), theirs) in batch.iter().zip(kustomize(&cases)) {
            let verdict = verdict(case, ours, &theirs);
            *tally.entry(verdict).or_insert(0) += 1;
            if verdict == DIFFERENT {
                let Case { seed, objects, replacements } = case;
                println!(
                    "{}",
                    json!({"seed": seed, "in": objects, "by": replacements, "ours": ours, "theirs": theirs})
                );
            }
        }
    }
    println!("{tally:#?}");
    assert!(!tally.contains_key(DIFFERENT) && tally["the same data"] > CASES / 2);
}
