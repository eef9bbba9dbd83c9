//! `overprint crds`

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use crate::api;

/// Print the CustomResourceDefinitions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  overprint crds | kubectl apply --server-side -f -")]
pub struct Args {
    /// Write one file per kind into this folder instead
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    for crd in api::crds() {
        let document = format!("---\n{}", yaml_serde::to_string(&crd)?);
        match &args.output_dir {
            Some(folder) => {
                let path = folder.join(api::crd_file_name(&crd));
                let written = fs::create_dir_all(folder).and_then(|()| fs::write(&path, document));
                written.with_context(|| format!("cannot write {}", path.display()))?;
            }
            None => io::stdout().write_all(document.as_bytes())?,
        }
    }
    Ok(ExitCode::SUCCESS)
}
