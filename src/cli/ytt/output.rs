//! Printing documents, and writing them to a folder.

use std::collections::HashSet;
use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Component, Path};

use anyhow::{Context, anyhow, bail};
use overprint_yaml::{Item, JsonStyle, write_documents, write_json};
use overprint_ytt::{Program, Rendering};

use super::flags::Template;
use super::positions;

/// As ytt has it: rendered files may hold secrets, and may be scripts.
const PRIVATE: u32 = 0o700;

#[derive(Clone, Copy)]
pub(super) enum Format {
    Yaml,
    Json,
    Positions,
}

impl Format {
    pub fn chosen(flags: &Template) -> anyhow::Result<Self> {
        let (mut format, mut wants_schema) = (None, false);
        for name in flags.output.iter().filter(|name| !name.is_empty()) {
            match name.as_str() {
                "yaml" => format = format.or(Some(Self::Yaml)),
                "json" => format = format.or(Some(Self::Json)),
                "pos" => format = format.or(Some(Self::Positions)),
                "openapi-v3" => wants_schema = true,
                _ => bail!("unknown output format '{name}'; use yaml, json, pos or openapi-v3"),
            }
        }
        if wants_schema != flags.data_values_schema_inspect {
            bail!("--data-values-schema-inspect and -o openapi-v3 must be given together");
        }
        Ok(format.unwrap_or(Self::Yaml))
    }

    /// Prints nothing unless all of it can be printed.
    pub fn print<'a>(self, program: &Program, documents: impl Iterator<Item = &'a Item>) -> anyhow::Result<()> {
        let mut out = Vec::new();
        match self {
            Self::Yaml => write_documents(&mut out, documents.map(|document| &document.value)),
            Self::Positions => positions::write(&mut out, program, documents),
            Self::Json => {
                for document in documents {
                    write_json(&mut out, &document.value, JsonStyle::default()).map_err(|error| {
                        let place = program.locate(error.pos.or(document.pos));
                        anyhow!("{}{error}", place.map(|place| format!("{place}: ")).unwrap_or_default())
                    })?;
                }
            }
        }
        let mut stdout = io::stdout().lock();
        Ok(stdout.write_all(&out).and_then(|()| stdout.flush())?)
    }
}

/// The path and content of each output file, text first.
pub(super) fn files<'a>(program: &'a Program, rendering: &Rendering) -> Vec<(&'a str, Vec<u8>)> {
    let texts = rendering.texts.iter().map(|(id, text)| (*id, text.to_vec()));
    let yaml = rendering.documents.chunk_by(|left, right| left.file == right.file).map(|documents| {
        let mut content = Vec::new();
        write_documents(&mut content, documents.iter().map(|document| &document.item.value));
        (documents[0].file, content)
    });
    texts.chain(yaml).filter_map(|(id, content)| Some((program.file(id)?.path.as_str(), content))).collect()
}

pub(super) fn write_folder(files: &[(&str, Vec<u8>)], folder: &Path, empty_first: bool) -> anyhow::Result<()> {
    let mut seen = HashSet::new();
    if let Some((path, _)) = files.iter().find(|(path, _)| !seen.insert(path)) {
        bail!("two templates would both be written to '{path}'; rename one with --file-mark or -f NAME=PATH");
    }
    let escapes = |path: &str| Path::new(path).components().any(|part| part == Component::ParentDir);
    if let Some((path, _)) = files.iter().find(|(path, _)| escapes(path)) {
        bail!("'{path}' would be written outside '{}'", folder.display());
    }
    if empty_first && folder.exists() {
        if std::env::current_dir()?.starts_with(folder.canonicalize()?) {
            bail!("'{}' will not be emptied: it holds the working directory", folder.display());
        }
        fs::remove_dir_all(folder).with_context(|| format!("cannot empty '{}'", folder.display()))?;
    }
    for (name, content) in files {
        let path = folder.join(name.trim_start_matches('/'));
        let write = || {
            DirBuilder::new().recursive(true).mode(PRIVATE).create(path.parent().unwrap_or(folder))?;
            OpenOptions::new().write(true).create(true).truncate(true).mode(PRIVATE).open(&path)?.write_all(content)
        };
        write().with_context(|| format!("cannot write '{}'", path.display()))?;
        let tidy: std::path::PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
        // The files matter more than a reader that has gone away.
        let _ = writeln!(io::stdout(), "creating: {}", tidy.display());
    }
    Ok(())
}
