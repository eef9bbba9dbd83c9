//! `overprint lint`

mod checks;
mod overlays;
mod trial;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;

use super::limits::LimitArgs;
use super::terminal::{self, BOLD, DIM, count, one_line, paint};
use crate::offline::{Catalog, Manifests, Problem};

/// Check templates, blueprints, overlays and owners before they are merged
///
/// Runs the admission rules, compiles every layer, checks references and JSONPaths, and renders each owner.
/// Exits with 1 if there is an error; warnings alone exit with 0.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  overprint lint -f platform/ -f teams/
  helm template charts/platform | overprint lint -f - -o github")]
pub struct Args {
    /// A file or folder of manifests, or - for standard input
    #[arg(short = 'f', long = "filename", value_name = "PATH", required = true, num_args = 1..)]
    paths: Vec<PathBuf>,
    /// The namespace of manifests that name none
    #[arg(short, long, default_value = "default")]
    namespace: String,
    /// How to print the problems; github gives annotations for GitHub Actions
    #[arg(short, long, value_enum, default_value = "text")]
    output: Format,
    /// Exit with 1 for warnings too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Github,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let manifests = Manifests::load(&args.paths, &args.namespace)?;
    ensure!(!manifests.objects.is_empty() || !manifests.problems.is_empty(), "found no manifests to check");
    let catalog = Catalog::new(manifests.resources());
    let mut problems = manifests.problems.clone();
    checks::run(&manifests, &catalog, &mut problems);
    trial::run(&manifests, &catalog, args.limits.render_options(), &mut problems);
    overlays::run(&manifests, &catalog, args.limits.render_options(), &mut problems);
    problems.sort();
    problems.dedup();

    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let mut out = anstream::stdout().lock();
    let printed = match args.output {
        Format::Text => text(&mut out, &problems, errors, manifests.objects.len()),
        Format::Json => writeln!(out, "{:#}", serde_json::json!({"problems": problems})),
        Format::Github => problems.iter().try_for_each(|problem| annotation(&mut out, problem)),
    };
    // The verdict stands even if the reader has stopped.
    if errors > 0 || (args.strict && !problems.is_empty()) {
        return Ok(ExitCode::FAILURE);
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

fn text(out: &mut impl Write, problems: &[Problem], errors: usize, objects: usize) -> io::Result<()> {
    for Problem { location, severity, rule, message } in problems {
        let (location, rule) = (paint(BOLD, format_args!("{location}:")), paint(DIM, format_args!("[{rule}]")));
        writeln!(out, "{location} {} {} {rule}", terminal::severity(*severity), one_line(message))?;
    }
    let warnings = problems.len() - errors;
    writeln!(out, "{}, {} in {}", count(errors, "error"), count(warnings, "warning"), count(objects, "object"))
}

fn annotation(out: &mut impl Write, Problem { location, severity, rule, message }: &Problem) -> io::Result<()> {
    let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let file = escape(&location.file).replace(':', "%3A").replace(',', "%2C");
    writeln!(out, "::{severity} file={file},line={},title=overprint {rule}::{}", location.line.max(1), escape(message))
}
