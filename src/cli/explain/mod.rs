//! `overprint explain`

mod fields;
mod history;
mod matches;
mod printer;

use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use overprint_yaml::Pos;

pub(super) use self::printer::{Printer, View};
use super::connection::Connection;
use super::limits::LimitArgs;
use super::render::name_of;
use super::selection::{Selection, Troubles};
use super::terminal::{self, BOLD, DIM, one_line, paint};
use crate::live::{self, Proposal};
use crate::offline::{Catalog, Manifests, Pass, Preview};
use crate::stamp::{FINISHING, Layer, Owner, RenderError, RenderOptions, StepOutcome, Template};

/// Show which layer and line set each field, and what each overlay matched
///
/// With NAME it reads that owner, its templates and its objects from the cluster, and lays any files over them.
/// With files alone it needs no cluster.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  overprint explain shop -n retail --resource deploy
  overprint explain -f platform/ -f workload.yaml --field 'spec.template.spec.containers[name=app].image'
  overprint explain -f platform/ -f workload.yaml --matches")]
pub struct Args {
    /// An owner in the cluster: NAME, or KIND/NAME such as deliverable/shop
    #[arg(required_unless_present = "paths", conflicts_with_all = ["workload", "deliverable", "runnable", "set_output", "placeholders"])]
    name: Option<String>,
    /// A file or folder of manifests, or - for standard input
    #[arg(short = 'f', long = "filename", value_name = "PATH", num_args = 1..)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    view: View,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(Args { name, paths, view, selection, connection, limits }: Args) -> anyhow::Result<ExitCode> {
    view.check()?;
    let assumptions = selection.assumptions()?;
    let options = RenderOptions { trace: true, ..limits.render_options() };
    let load = |namespace: &str| {
        let manifests = Manifests::load(&paths, namespace)?;
        terminal::check(&manifests).map(|()| manifests)
    };
    let mut out = BufWriter::new(anstream::stdout().lock());
    let mut has_shown = false;
    let mut show = |owner: &Owner, pass: &Pass, manifests: &Manifests| {
        for step in pass.steps.iter().filter(|step| selection.shows(step)) {
            has_shown |= explain(&mut out, &view, owner, step, manifests)?;
        }
        out.flush()
    };
    let is_complete = if let Some(name) = name {
        let (passes, manifests) = connection.read(async |api, own_namespace| {
            let namespace = selection.namespace.clone().unwrap_or(own_namespace);
            let proposal = Proposal { manifests: load(&namespace)?, ..Proposal::default() };
            let mut passes = Vec::new();
            for owner in live::find_owners(&api, if selection.all_namespaces { "" } else { &namespace }, &name).await? {
                let pass = live::preview_owner(api.clone(), &owner, &proposal, options).await?;
                passes.push((live::subject_of(owner.node())?.owner, pass));
            }
            Ok((passes, proposal.manifests))
        })?;
        let mut troubles = Troubles::new(&selection, &manifests).in_a_cluster();
        for (owner, pass) in &passes {
            show(owner, pass, &manifests)?;
            troubles.add(owner, pass);
        }
        troubles.report(&assumptions)
    } else {
        let manifests = load(selection.default_namespace())?;
        let catalog = Catalog::new(manifests.resources());
        let preview =
            Preview { catalog: &catalog, manifests: &manifests, assumptions: &assumptions, options: &options };
        let mut troubles = Troubles::new(&selection, &manifests);
        for subject in selection.owners(&manifests)? {
            let pass = preview.pass(subject);
            show(&subject.owner, &pass, &manifests)?;
            troubles.add(&subject.owner, &pass);
        }
        troubles.report(&assumptions)
    };
    ensure!(has_shown || !is_complete, view.nothing_to_show());
    Ok(if is_complete { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Tells whether there was anything to show.
fn explain(
    out: &mut impl Write,
    view: &View,
    owner: &Owner,
    step: &StepOutcome,
    manifests: &Manifests,
) -> std::io::Result<bool> {
    let Some(template) = &step.template else { return Ok(false) };
    let label = |pos: Pos| match template.layer(pos.file) {
        _ if pos == FINISHING => Some("overprint".into()),
        layer => layer.map(|layer| layer.describe(pos.line)),
    };
    let printer = Printer { view, label: &label, name_of: &name_of };
    let body = match (step.rendered.as_ref().and_then(|rendered| rendered.record.as_ref()), &step.render_error) {
        (Some(record), _) => printer.rendering(record, step.objects()),
        (None, error) => {
            error.as_ref().and_then(RenderError::trace).map(|trace| printer.failure(trace)).unwrap_or_default()
        }
    };
    if !body.is_empty() {
        let title = format!("# {owner}, step {}, {} {}", one_line(&step.name), template.kind(), template.name());
        write!(out, "{}\n{}{body}", paint(BOLD, title), legend(template, manifests))?;
    }
    Ok(!body.is_empty())
}

/// Where in the files each layer starts.
fn legend(template: &Template, manifests: &Manifests) -> String {
    let line = |layer: &Layer| {
        let location = manifests.locate(template.definition(), &layer.origin, 0)?;
        Some(paint(DIM, one_line(&format!("#   {} is at {location}", layer.origin))) + "\n")
    };
    template.layers().iter().filter_map(line).collect()
}
