//! The command line: one file per command, each with an `Args` and a `run`.
//!
//! Nothing is set up here. A command that needs a runtime or logging starts its own, so the others start at once.

mod completion;
mod connection;
mod controller;
mod crds;
mod diff;
mod explain;
mod limits;
mod lint;
mod render;
mod replace;
mod selection;
mod terminal;
mod test;
mod tree;
mod yaml_diff;
mod ytt;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// Stamps Kubernetes objects from layered supply-chain templates.
#[derive(Parser)]
#[command(name = "overprint", version)]
#[command(after_help = "Examples:
  overprint render -f platform/ -f teams/shop/    what would be stamped, with no cluster
  overprint diff -f platform/overlay.yaml         what an overlay would change in the cluster
  overprint explain shop -n retail                which layer set each field")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Controller(controller::Args),
    Render(render::Args),
    Explain(explain::Args),
    Diff(diff::Args),
    Lint(lint::Args),
    Test(test::Args),
    Tree(tree::Args),
    Crds(crds::Args),
    Completion(completion::Args),
    Replace(replace::Args),
    Ytt(Box<ytt::Args>),
}

pub fn main() -> ExitCode {
    let mut arguments = std::env::args_os().peekable();
    let program = std::path::PathBuf::from(arguments.next().unwrap_or_default());
    let program = program.file_stem().unwrap_or_default();
    let outcome = if program == "ytt" {
        ytt::main("ytt", arguments)
    } else if arguments.next_if_eq("ytt").is_some() {
        ytt::main("overprint ytt", arguments)
    } else {
        run(parse_arguments(program == "kubectl-overprint").command)
    };
    outcome.unwrap_or_else(|error| report(&error, ExitCode::FAILURE))
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Controller(args) => controller::run(args),
        Command::Render(args) => render::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Tree(args) => tree::run(args),
        Command::Lint(args) => lint::run(args),
        Command::Test(args) => test::run(args),
        Command::Completion(args) => completion::run(args),
        Command::Crds(args) => crds::run(args),
        Command::Replace(args) => replace::run(args),
        Command::Ytt(args) => ytt::run(*args),
    }
}

/// Through a link named `kubectl-overprint` it is a kubectl plugin, and its help says so.
fn parse_arguments(is_plugin: bool) -> Cli {
    let command = if is_plugin { Cli::command().bin_name("kubectl overprint") } else { Cli::command() };
    Cli::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
}

/// Prints an error and gives the exit code. A reader that has seen enough, such as `head`, is no failure.
fn report(error: &anyhow::Error, failure: ExitCode) -> ExitCode {
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    if io_errors.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    terminal::error(format_args!("{error:#}"));
    failure
}
