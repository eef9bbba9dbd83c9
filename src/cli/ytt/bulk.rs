//! `--bulk-in` and `--bulk-out`: files as JSON.

use std::io::{self, Write};

use anyhow::Context;
use overprint_yaml::{Node, Text, to_json};
use overprint_ytt::{Diagnostic, File, Program};

use super::{Outcome, output};

#[derive(serde::Deserialize)]
struct Bulk {
    #[serde(default)]
    files: Vec<BulkFile>,
}

#[derive(serde::Deserialize)]
struct BulkFile {
    name: String,
    #[serde(default)]
    data: String,
}

pub(super) fn files(json: &str) -> anyhow::Result<Vec<File>> {
    let bulk: Bulk = serde_json::from_str(json).context("cannot read --bulk-in")?;
    Ok(bulk.files.into_iter().map(|file| File::new(file.name, file.data)).collect())
}

/// A failure is part of the answer, not an error.
pub(super) fn print(program: &Program, outcome: &Result<Outcome, Diagnostic>) -> anyhow::Result<()> {
    // Go escapes more than serde does, and puts `name` before `data`.
    let quoted = |text: &[u8]| to_json(&Node::Str(Text::new(text)));
    let mut members = Vec::new();
    if let Ok(Outcome::Rendered(rendering)) = outcome {
        for (name, data) in output::files(program, rendering) {
            members.push(format!(r#"{{"name":{},"data":{}}}"#, quoted(name.as_bytes())?, quoted(&data)?));
        }
    }
    let json = match outcome {
        Err(diagnostic) => format!(r#"{{"errors":{}}}"#, quoted(diagnostic.terminal(false).as_bytes())?),
        Ok(_) if members.is_empty() => "{}".into(),
        Ok(_) => format!(r#"{{"files":[{}]}}"#, members.join(",")),
    };
    Ok(io::stdout().write_all(json.as_bytes())?)
}
