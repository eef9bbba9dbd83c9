//! A warm stamp, from a new context to finished objects, beside one ytt process per stamp as Cartographer runs it.

use std::fs;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context as _, Result, anyhow, ensure};
use overprint::api::{ClusterTemplate, Deliverable, TemplateResource, Workload, keys};
use overprint::stamp::{Context, Inputs, Labels, Output, Owner, RenderOptions, Template, entries, to_json};
use overprint_yaml::{FileId, Node};
use serde_json::json;

use crate::Case;
use crate::process::{median, run};

const ROUNDS: usize = 15;
const STAMPS_PER_ROUND: u32 = 200;

const OVERLAYS: [&str; 3] = [
    "#@ load('@ytt:data', 'data')\n#@ load('@ytt:overlay', 'overlay')\n#@overlay/match by=overlay.all\n\
     #@overlay/match-child-defaults missing_ok=True\n---\n\
     metadata:\n  labels:\n    example.com/owner: #@ data.values.workload.metadata.name\n",
    "#@ load('@ytt:overlay', 'overlay')\n#@overlay/match by=lambda index, left, right: 'metadata' in left\n---\n\
     metadata:\n  #@overlay/match missing_ok=True\n  annotations:\n    #@overlay/match missing_ok=True\n    example.com/tier: gold\n",
    "#@ load('@ytt:overlay', 'overlay')\n#@overlay/match by=overlay.not_op(overlay.subset({'kind': 'Secret'}))\n---\n\
     metadata:\n  labels:\n    #@overlay/replace via=lambda left, right: left.upper()\n    example.com/owner:\n",
];

pub fn compare(cases: &[Case], ytt: &str) -> Result<()> {
    println!("| Case | ytt | Overprint | Faster | ytt, 3 overlays | Overprint, 3 overlays | Faster |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for case in cases {
        print!("| {} ", case.name);
        for overlays in [&[][..], &OVERLAYS] {
            let (peer, ours) = measure(case, overlays, ytt).with_context(|| case.name.clone())?;
            print!("| {:.1} ms | {:.1} µs | {:.0}x ", peer * 1e3, ours * 1e6, peer / ours);
        }
        println!("|");
    }
    Ok(())
}

/// Seconds of wall time per stamp: the peer's, and ours.
fn measure(case: &Case, overlays: &[&str], ytt: &str) -> Result<(f64, f64)> {
    let base = fs::read_to_string(case.folder.join("stdin"))?;
    let layers: Vec<&str> = [&*base].into_iter().chain(overlays.iter().copied()).collect();
    let definition: ClusterTemplate =
        serde_json::from_value(json!({"metadata": {"name": "bench"}, "spec": {"ytt": layers}}))?;
    let (template, given) = (Template::compile(definition.definition(), &[]), Given::of(case)?);
    let stamp = || template.render(&given.context(), &RenderOptions::default()).map_err(|error| anyhow!("{error}"));

    let folder = tempfile::tempdir()?;
    let mut command = Command::new(ytt);
    for (place, layer) in layers.iter().enumerate() {
        let path = folder.path().join(format!("{place}.yml"));
        fs::write(&path, layer)?;
        command.arg("-f").arg(path);
    }
    for (key, value) in entries(Some(given.context().values())) {
        command.arg("--data-value-yaml").arg(format!("{}={}", key.as_str().unwrap_or_default(), to_json(value)));
    }

    let (mut peer, mut ours) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let mut printed = Vec::new();
        peer.push(run(&mut command, &mut printed)?.wall);
        let start = Instant::now();
        (0..STAMPS_PER_ROUND).try_for_each(|_| stamp().map(|rendered| drop(black_box(rendered))))?;
        ours.push(start.elapsed() / STAMPS_PER_ROUND);
        let [expected, stamped] = [overprint_yaml::parse(&printed, FileId(0))?, stamp()?.objects];
        ensure!(
            expected.iter().map(|item| unfinished(&item.value)).eq(stamped.iter().map(|item| unfinished(&item.value))),
            "the outputs differ"
        );
    }
    Ok((median(peer).as_secs_f64(), median(ours).as_secs_f64()))
}

/// An object without what the controller adds to ytt's output.
fn unfinished(object: &Node) -> Node {
    let mut object = object.clone();
    if let Some(metadata) = object.get_mut("metadata").and_then(Node::as_map_mut) {
        let labels = metadata.remove("labels");
        let own =
            entries(labels.as_ref()).filter(|(key, _)| !key.as_str().is_some_and(|key| key.starts_with("carto.run/")));
        metadata.insert("labels", Node::map(own.map(|(key, value)| (key.clone(), value.clone()))));
        metadata.remove("namespace");
        metadata.remove("ownerReferences");
    }
    object
}

/// What a case's `--data-value-yaml` flags say, as the controller holds it before a stamp.
struct Given {
    values: Node,
    owner: Owner,
    inputs: Inputs,
}

impl Given {
    fn of(case: &Case) -> Result<Self> {
        let pairs = case.arguments.iter().filter_map(|argument| argument.split_once('='));
        let values = Node::map(
            pairs.map(|(key, json)| Ok((key, serde_json::from_str::<Node>(json)?))).collect::<Result<Vec<_>>>()?,
        );
        let owner = to_json(values.get("workload").context("no workload")?);
        let owner = match values.at(&["workload", "kind"]).and_then(Node::as_str) {
            Some("Deliverable") => Owner::from(&serde_json::from_str::<Deliverable>(&owner)?),
            _ => Owner::from(&serde_json::from_str::<Workload>(&owner)?),
        };
        let output = |input: &Node| match ["url", "revision", "image", "config"].map(|key| input.get(key).cloned()) {
            [Some(url), Some(revision), ..] => Some(Output::Source { url, revision }),
            [_, _, image, config] => image.map(Output::Image).or(config.map(Output::Config)),
        };
        let named = ["sources", "images", "configs"].into_iter().flat_map(|kind| entries(values.get(kind)));
        let named = named.filter_map(|(name, input)| Some((name.as_str()?.to_owned(), output(input)?))).collect();
        Ok(Self { inputs: Inputs { named, deployment: values.get("deployment").and_then(output) }, owner, values })
    }

    fn context(&self) -> Context {
        use keys::{
            RESOURCE_NAME, SUPPLY_CHAIN_NAME, TEMPLATE_KIND, TEMPLATE_LIFECYCLE, TEMPLATE_NAME, WORKLOAD_NAME,
            WORKLOAD_NAMESPACE,
        };
        let label = |key| (key, self.values.at(&["labels", key]).and_then(Node::as_str).unwrap_or("bench"));
        let labels = [
            RESOURCE_NAME,
            SUPPLY_CHAIN_NAME,
            TEMPLATE_KIND,
            TEMPLATE_LIFECYCLE,
            TEMPLATE_NAME,
            WORKLOAD_NAME,
            WORKLOAD_NAMESPACE,
        ];
        let params = Node::map(entries(self.values.get("params")).map(|(name, value)| (name.clone(), value.clone())));
        Context::for_step(&self.owner, params, &self.inputs, Labels::new(labels.map(label)))
    }
}
