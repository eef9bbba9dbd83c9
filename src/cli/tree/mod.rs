//! `overprint tree`

mod mermaid;
mod model;
mod text;

use std::io::Write;
use std::process::ExitCode;

use futures::future::try_join_all;

use self::model::Tree;
use super::connection::Connection;
use crate::live;

/// Show a live owner's steps, objects, outputs, health and layers, and what it is waiting for
#[derive(clap::Args)]
#[command(after_help = "Examples:
  overprint tree shop -n team
  overprint tree deliverable/shop -o mermaid")]
pub struct Args {
    /// NAME or KIND/NAME; a bare name is a Workload's, or else a Deliverable's or a Runnable's
    #[arg(value_name = "NAME")]
    name: String,
    /// The owner's namespace [default: the context's]
    #[arg(short, long, value_name = "NAME")]
    namespace: Option<String>,
    /// Show the owners of this name in every namespace
    #[arg(short = 'A', long)]
    all_namespaces: bool,
    /// The form of the tree
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = Format::Text)]
    output: Format,
    #[command(flatten)]
    connection: Connection,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    /// A flowchart of the steps
    Mermaid,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let trees = args.connection.read(async |api, context_namespace| {
        let namespace = if args.all_namespaces { "" } else { args.namespace.as_deref().unwrap_or(&context_namespace) };
        let owners = live::find_owners(&api, namespace, &args.name).await?;
        try_join_all(owners.iter().map(|owner| Tree::read(&api, owner))).await
    })?;
    let output = match args.output {
        Format::Text => trees.iter().map(text::draw).collect::<Vec<_>>().join("\n"),
        Format::Mermaid => mermaid::draw(&trees),
    };
    anstream::stdout().write_all(output.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
