//! `overprint test`: cartotest folders, and more.

mod case;
mod compare;
mod info;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::ensure;

use self::report::Verdict;
use super::limits::LimitArgs;

/// Run template tests, with no cluster
///
/// Each folder with no subfolders is one test: a template, an owner and what they should give. The layout is that of
/// Cartographer's cartotest. Exits with 1 if a test fails.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  overprint test tests/
  overprint test tests/ --update
  overprint test tests/ --junit report.xml")]
pub struct Args {
    /// The folder of the tests
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Show the name and the description of each test that fails
    #[arg(short, long)]
    verbose: bool,
    /// Where the objects differ from the expected ones, write them to the test's expected file
    #[arg(long)]
    update: bool,
    /// Also write the results to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    ensure!(args.folder.is_dir(), "{} is not a folder", args.folder.display());
    let mut tests = info::discover(&args.folder)?;
    let has_focus = tests.iter().any(info::Test::is_focused);
    tests.retain(|test| !has_focus || test.is_focused());

    let judge = |test: info::Test| {
        let start = Instant::now();
        let result = match &test.info {
            Ok(info) => case::run(&test.folder, info, args.limits.render_options(), args.update)
                .map_err(|error| format!("{error:#}")),
            Err(problem) => Err(problem.clone()),
        };
        Verdict { test, result, duration: start.elapsed() }
    };
    let verdicts: Vec<_> = tests.into_iter().map(judge).collect();
    if let Some(path) = &args.junit {
        report::write_junit(path, &verdicts)?;
    }
    let has_passed = !has_focus && verdicts.iter().all(|verdict| verdict.result.is_ok());
    // The verdict stands even if the reader has stopped.
    let _ = report::print(&verdicts, args.verbose, has_focus, has_passed);
    Ok(if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
