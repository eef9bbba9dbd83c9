//! `overprint diff`

mod print;
mod report;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use self::report::Report;
use super::connection::Connection;
use super::limits::LimitArgs;
use super::terminal;
use crate::live::{self, Api, Deletion, DryRun, Proposal, Stage};
use crate::offline::{Manifests, Resource};

const CHANGES: u8 = 1;
const ERROR: u8 = 2;
const FAILURES: u8 = 3;

/// Show what manifests would change across the cluster's owners, without changing anything
///
/// With no -f and no --delete, it shows what Overprint would change now: the check before a takeover.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  overprint diff -f overlay.yaml
  overprint diff -f platform/ -o markdown > comment.md
  overprint diff --delete configmap/platform/hardening

Exit codes: 0 no changes, 1 changes, 2 an error, 3 some owners would fail")]
pub struct Args {
    /// Files or folders of templates, blueprints, ConfigMaps and owners, or - for standard input
    #[arg(short = 'f', long = "filename", value_name = "PATH", num_args = 1..)]
    files: Vec<PathBuf>,
    /// Preview deleting KIND/NAME, KIND/NAMESPACE/NAME or the objects in a file or folder
    #[arg(long, value_name = "OBJECT", num_args = 1..)]
    delete: Vec<String>,
    /// Look only at this namespace's owners, and put manifests that name no namespace in it
    #[arg(short, long, value_name = "NAME")]
    namespace: Option<String>,
    /// Look at every namespace's owners, even with -n; the default without it
    #[arg(short = 'A', long)]
    all_namespaces: bool,
    /// Look only at the owners with these labels
    #[arg(short = 'l', long, value_name = "SELECTOR")]
    selector: Option<String>,
    /// Who works out what each write would store
    #[arg(long, value_enum, value_name = "WHO", default_value_t = DryRun::Server)]
    dry_run: DryRun,
    /// The form of the report
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = Format::Text)]
    output: Format,
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    /// For a comment on a pull request
    Markdown,
    /// With every owner of every change
    Json,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let report = match args.connection.read(async |api, namespace| args.report(api, &namespace).await) {
        Ok(report) => report,
        Err(error) => return Ok(super::report(&error, ERROR.into())),
    };
    report.warnings.iter().for_each(|warning| terminal::warning(terminal::one_line(warning)));
    let text = match args.output {
        Format::Text => print::text(&report),
        Format::Markdown => print::markdown(&report),
        Format::Json => serde_json::to_string_pretty(&report)? + "\n",
    };
    // The verdict stands even if the reader, such as `head`, has seen enough.
    if let Err(error) = anstream::stdout().write_all(text.as_bytes())
        && error.kind() != std::io::ErrorKind::BrokenPipe
    {
        return Ok(super::report(&error.into(), ERROR.into()));
    }
    Ok(match report {
        _ if report.summary.would_fail > 0 => FAILURES.into(),
        _ if !report.changes.is_empty() => CHANGES.into(),
        _ => ExitCode::SUCCESS,
    })
}

impl Args {
    async fn report(&self, api: Arc<Api>, context_namespace: &str) -> anyhow::Result<Report> {
        let proposal = self.proposal(self.namespace.as_deref().unwrap_or(context_namespace))?;
        let only = self.namespace.clone().filter(|_| !self.all_namespaces);
        let namespace = only.as_deref().unwrap_or_default();

        let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        bar.set_style(ProgressStyle::with_template("{spinner} reading the cluster")?);
        bar.enable_steady_tick(std::time::Duration::from_millis(100));
        let ((catalog, unselected), mut proposed, ()) =
            tokio::try_join!(biased; proposal.catalog(&api), proposal.owners(&api), proposal.check_deletions(&api))?;
        proposed.retain(|owner| only.is_none() || *owner.live.object.namespace == *namespace);
        let listed = live::list_owners(&api, namespace, self.selector.as_deref().unwrap_or_default());

        bar.set_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} owners")?);
        let stage = Arc::new(Stage::new(api.clone(), catalog, namespace, self.dry_run, self.limits.render_options()));
        let progress = |done: usize, total: usize| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        };
        let forecasts = live::forecast(&stage, &proposal, proposed, listed, progress).await?;
        bar.finish_and_clear();
        let mut report = Report::new(&forecasts, only, stage.warnings());
        // Where something changes, these are just the other ConfigMaps of a repository.
        if report.changes.is_empty() {
            report.warnings.extend(unselected.iter().map(|config_map| format!("no template selects {config_map}")));
        }
        Ok(report)
    }

    fn proposal(&self, namespace: &str) -> anyhow::Result<Proposal> {
        let mut proposal = Proposal { manifests: load(&self.files, namespace)?, deletions: Vec::new() };
        for object in &self.delete {
            if Path::new(object).exists() {
                proposal.deletions.extend(load(&[object.into()], namespace)?.objects.iter().filter_map(Deletion::of));
            } else {
                proposal.deletions.push(Deletion::parse(object, namespace)?);
            }
        }
        Ok(proposal)
    }
}

/// Files that hold nothing of ours are a mistake, which must not pass for a change that changes nothing.
fn load(paths: &[PathBuf], namespace: &str) -> anyhow::Result<Manifests> {
    let manifests = Manifests::load(paths, namespace)?;
    terminal::check(&manifests)?;
    ensure!(
        paths.is_empty() || manifests.resources().any(|resource| !matches!(resource, Resource::Other)),
        "the files hold no template, blueprint, ConfigMap or owner"
    );
    Ok(manifests)
}
