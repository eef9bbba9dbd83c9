//! `--file-mark`.

use anyhow::{Context, bail};
use overprint_ytt::{File, FileKind};
use regex::Regex;

struct Marked {
    file: File,
    original_path: String,
    is_typed: bool,
    is_exclusive: bool,
}

pub(super) fn apply(files: Vec<File>, marks: &[String]) -> anyhow::Result<Vec<File>> {
    if marks.is_empty() {
        return Ok(files);
    }
    let unmarked = |file: File| Marked { original_path: file.path.clone(), file, is_typed: false, is_exclusive: false };
    let mut files: Vec<_> = files.into_iter().map(unmarked).collect();
    for mark in marks {
        apply_one(&mut files, mark).with_context(|| format!("cannot apply the file mark '{mark}'"))?;
    }
    let has_exclusive = files.iter().any(|marked| marked.is_exclusive);
    let finish = |Marked { mut file, is_exclusive, .. }| {
        if has_exclusive {
            file.for_output = Some(is_exclusive);
        }
        file
    };
    Ok(files.into_iter().map(finish).collect())
}

fn apply_one(files: &mut Vec<Marked>, mark: &str) -> anyhow::Result<()> {
    let (pattern, setting) = mark.split_once(':').context("write it as PATTERN:KEY=VALUE")?;
    let (key, value) = setting.split_once('=').context("write it as PATTERN:KEY=VALUE")?;
    let pattern =
        Regex::new(&format!("^{}$", regex::escape(pattern).replace(r"\*\*/\*", ".+").replace(r"\*", "[^/]+")))?;
    let is_selected = |marked: &Marked| pattern.is_match(&marked.original_path);
    if !files.iter().any(is_selected) {
        bail!("it matches no file; paths are relative to each -f folder, as --files-inspect shows");
    }
    if (key, value) == ("exclude", "true") {
        files.retain(|marked| !is_selected(marked));
    }
    for marked in files.iter_mut().filter(|marked| is_selected(marked)) {
        let file = &mut marked.file;
        match (key, value) {
            ("path", path) => {
                file.path = path.into();
                if !marked.is_typed {
                    file.kind = FileKind::of(path);
                }
            }
            ("type", name) => {
                let kind = kind_named(name)?;
                // A module stays loadable.
                let is_module = matches!(
                    (kind, FileKind::of(&file.path)),
                    (FileKind::YamlTemplate, FileKind::YamlModule) | (FileKind::TextTemplate, FileKind::TextModule)
                );
                file.kind = if is_module { FileKind::of(&file.path) } else { kind };
                file.for_output = file.for_output.or(is_module.then_some(true));
                marked.is_typed = true;
            }
            ("for-output", "true") => file.for_output = Some(true),
            ("exclusive-for-output", "true") => marked.is_exclusive = true,
            ("exclude" | "for-output" | "exclusive-for-output", _) => bail!("the value of {key} must be true"),
            _ => bail!("the key must be path, type, exclude, for-output or exclusive-for-output"),
        }
    }
    Ok(())
}

fn kind_named(name: &str) -> anyhow::Result<FileKind> {
    Ok(match name {
        "yaml-template" => FileKind::YamlTemplate,
        "yaml-plain" => FileKind::YamlPlain,
        "text-template" => FileKind::TextTemplate,
        "text-plain" => FileKind::TextPlain,
        "starlark" => FileKind::Starlark,
        "data" => FileKind::Data,
        _ => bail!("the type must be yaml-template, yaml-plain, text-template, text-plain, starlark or data"),
    })
}
