//! `overprint completion`

use std::io::{self, Write};
use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(overprint completion bash)
  overprint completion zsh > \"${fpath[1]}/_overprint\"")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    print(args.shell, super::Cli::command(), "overprint").map(|()| ExitCode::SUCCESS)
}

pub fn print(shell: Shell, mut command: clap::Command, name: &str) -> anyhow::Result<()> {
    // The generator panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, name, &mut script);
    Ok(io::stdout().write_all(&script)?)
}
