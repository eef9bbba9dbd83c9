//! `overprint render`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use overprint_yaml::{Item, Node, write_yaml};

use super::limits::LimitArgs;
use super::selection::{Selection, Troubles};
use super::terminal;
use crate::offline::{Catalog, Manifests, Preview};
use crate::stamp::{reference_to, text_at};

/// Print what the controller would stamp, with no cluster
#[derive(clap::Args)]
#[command(after_help = "Examples:
  overprint render -f platform/ -f teams/shop/workload.yaml
  kustomize build . | overprint render -f - --workload shop --resource build \\
      --set-output source.url=https://example.com/shop.tgz --set-output source.revision=main")]
pub struct Args {
    /// A file or folder of manifests, or - for standard input
    #[arg(short = 'f', long = "filename", value_name = "PATH", required = true, num_args = 1..)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// How to print the objects
    #[arg(short, long, value_enum, default_value = "yaml")]
    output: Format,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Yaml,
    Json,
    Name,
}

pub fn run(Args { paths, selection, output, limits }: Args) -> anyhow::Result<ExitCode> {
    let assumptions = selection.assumptions()?;
    let manifests = Manifests::load(&paths, selection.default_namespace())?;
    terminal::check(&manifests)?;
    let catalog = Catalog::new(manifests.resources());
    let options = limits.render_options();
    let preview = Preview { catalog: &catalog, manifests: &manifests, assumptions: &assumptions, options: &options };

    let mut troubles = Troubles::new(&selection, &manifests);
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let (mut text, mut listed) = (Vec::new(), Vec::new());
    for subject in selection.owners(&manifests)? {
        let pass = preview.pass(subject);
        troubles.add(&subject.owner, &pass);
        for step in pass.steps.iter().filter(|step| step.is_complete && selection.shows(step)) {
            for Item { value: object, .. } in step.objects() {
                match output {
                    Format::Yaml => {
                        writeln!(text, "---\n# {}, step {}", subject.owner, terminal::one_line(&step.name))?;
                        write_yaml(&mut text, object);
                    }
                    Format::Name => writeln!(text, "{}", terminal::one_line(&name_of(object)))?,
                    Format::Json => listed.push(object.clone()),
                }
            }
        }
        out.write_all(&text)?;
        text.clear();
    }
    if output == Format::Json {
        let list = Node::map([("apiVersion", "v1".into()), ("kind", "List".into()), ("items", Node::seq(listed))]);
        serde_json::to_writer_pretty(&mut out, &list).map_err(io::Error::from)?;
        writeln!(out)?;
    }
    out.flush()?;
    Ok(if troubles.report(&assumptions) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// As `kubectl -o name` has it. A run has only the start of its name.
pub(super) fn name_of(object: &Node) -> String {
    let reference = reference_to(object);
    let kind = [&reference.kind.to_lowercase(), reference.group()].join(".");
    let name = if reference.name.is_empty() { text_at(object, &["metadata", "generateName"]) } else { &reference.name };
    format!("{}/{name}", kind.trim_end_matches('.'))
}
