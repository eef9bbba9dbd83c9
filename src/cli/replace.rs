//! `overprint replace`, which is also a KRM function.

use std::cell::OnceCell;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, bail, ensure};
use overprint_replacements::{Limits, Replacements, Run};
use overprint_yaml::{FileId, Item, Node, Pos, Seq, write_documents};

use crate::offline::files;

const STDIN: &str = "-";

/// The annotations by which kustomize and kpt recognise the objects that they hand to a function.
const BOOKKEEPING: [&str; 5] = [
    "internal.config.kubernetes.io/",
    "config.kubernetes.io/index",
    "config.kubernetes.io/path",
    "config.k8s.io/id",
    "kustomize.config.k8s.io/id",
];

/// Apply kustomize-style replacements to plain manifests
///
/// Paths can create lists, and can reach into JSON, YAML and TOML held in strings.
/// Given a ResourceList, it acts as a KRM function and reads the replacements from the functionConfig.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  overprint replace -f objects.yaml -r replacements.yaml
  helm template ./chart | overprint replace -f - -r replacements.yaml")]
pub struct Args {
    /// A file or folder of objects, or - for standard input; may be repeated
    #[arg(short = 'f', long = "filename", value_name = "OBJECTS", default_value = STDIN)]
    objects: Vec<PathBuf>,
    /// A file or folder of replacements, or - for standard input; may be repeated
    #[arg(short, long, value_name = "REPLACEMENTS")]
    replacements: Vec<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let stdin_uses = args.objects.iter().chain(&args.replacements).filter(|path| *path == STDIN).count();
    ensure!(stdin_uses < 2, "standard input can be read only once: give -f or -r a file");
    ensure!(
        stdin_uses == 0 || !args.replacements.is_empty() || !io::stdin().is_terminal(),
        "name the files, as in `overprint replace -f objects.yaml -r replacements.yaml`"
    );
    let mut files = Files::default();
    let mut documents = Vec::new();
    for path in &args.objects {
        documents.append(&mut files.read(path)?);
    }
    let resource_list = match documents.as_slice() {
        [only] if kind_of(only) == "ResourceList" => Some(only.value.clone()),
        _ => None,
    };

    let mut lists = Vec::new();
    if let Some(config) = resource_list.as_ref().and_then(replacements_in_function_config) {
        lists.push(files.compile(&[config], Path::new(""))?);
    }
    for path in &args.replacements {
        let documents = files.read(path)?;
        if documents.is_empty() {
            super::terminal::warning(format_args!("{} holds no replacements", path.display()));
        }
        lists.push(files.compile(&documents, path.parent().filter(|_| !path.is_dir()).unwrap_or(path))?);
    }
    if lists.is_empty() {
        let ways = if resource_list.is_some() { "the functionConfig a `replacements` list" } else { "-r a file" };
        bail!("there are no replacements to apply: give {ways}");
    }

    let mut objects = Vec::new();
    documents.iter().try_for_each(|document| files.collect_objects(document, &mut objects))?;
    let originals = resource_list.as_ref().map(|_| objects.clone()).unwrap_or_default();
    let text_at = |pos| files.text_at(pos);
    let mut run = Run::new(Limits::CLI).spelling_from(&text_at).with_earlier_names();
    for list in &lists {
        run.apply(list, &mut objects).map_err(|error| files.located(error.pos(), error))?;
    }

    let mut output = Vec::new();
    match resource_list {
        Some(mut list) => {
            objects.iter_mut().zip(&originals).for_each(|(new, old)| restore_bookkeeping(&mut new.value, &old.value));
            list.as_map_mut().context("the ResourceList is no map")?.insert("items", Seq::from(objects));
            write_documents(&mut output, [&list]);
        }
        None => write_documents(&mut output, objects.iter().map(|object| &object.value)),
    }
    io::stdout().write_all(&output)?;
    Ok(ExitCode::SUCCESS)
}

fn kind_of(document: &Item) -> &str {
    document.value.get("kind").and_then(Node::as_str).unwrap_or_default()
}

fn replacements_in_function_config(resource_list: &Node) -> Option<Item> {
    let config = resource_list.get("functionConfig")?;
    config.get("replacements").or(config.at(&["spec", "replacements"])).map(|list| list.clone().into())
}

/// Undoes what a replacement of all annotations at once did to the caller's own.
fn restore_bookkeeping(new: &mut Node, old: &Node) {
    let is_bookkeeping =
        |key: &Node| key.as_str().is_some_and(|key| BOOKKEEPING.iter().any(|own| key.starts_with(own)));
    let annotations = |object: &Node| object.at(&["metadata", "annotations"]).and_then(Node::as_map).cloned();
    let (Some(mut after), Some(before)) = (annotations(new), annotations(old)) else { return };
    after.edit(|entries| entries.retain(|entry| !is_bookkeeping(&entry.key) || before.position(&entry.key).is_some()));
    for entry in before.iter().filter(|entry| is_bookkeeping(&entry.key)) {
        after.set(entry.key.clone(), entry.item.clone());
    }
    if let Some(metadata) = new.get_mut("metadata").and_then(Node::as_map_mut) {
        metadata.insert("annotations", after);
    }
}

/// The files read so far. Each one's [`FileId`] is its place here, from 1.
#[derive(Default)]
struct Files(Vec<File>);

struct File {
    name: String,
    text: String,
    /// Found on first use, which most runs never reach.
    line_starts: OnceCell<Vec<usize>>,
}

impl Files {
    /// The documents of a file or folder, without the empty ones.
    fn read(&mut self, path: &Path) -> anyhow::Result<Vec<Item>> {
        let mut documents = Vec::new();
        for file in files::read(&[path.into()])? {
            let parsed = file.documents(FileId(self.0.len() as u32 + 1)).map_err(|error| {
                anyhow!("{}: {error}{}", file.name, error.help.map(|help| format!("; {help}")).unwrap_or_default())
            })?;
            documents.extend(parsed.into_iter().filter(|document| !document.value.is_null()));
            let text = String::from_utf8(file.content).unwrap_or_default();
            self.0.push(File { name: file.name, text, line_starts: OnceCell::new() });
        }
        Ok(documents)
    }

    /// Compiles documents as one list, with each `path` entry replaced by the entries of its file.
    fn compile(&mut self, documents: &[Item], folder: &Path) -> anyhow::Result<Replacements> {
        let mut entries = Seq::new();
        for entry in documents.iter().flat_map(Replacements::entries) {
            let Some(path) = entry.value.get("path") else {
                entries.push(entry.clone());
                continue;
            };
            let path = path.as_str().filter(|_| entry.value.as_map().is_some_and(|map| map.len() == 1));
            let path =
                path.ok_or_else(|| self.located(entry.pos, "`path` must be a string, and alone in its entry"))?;
            let included =
                self.read(&folder.join(path)).map_err(|error| self.located(entry.pos, format!("{error:#}")))?;
            included.iter().flat_map(Replacements::entries).for_each(|entry| entries.push(entry.clone()));
        }
        Replacements::compile(&Node::from(entries).into()).map_err(|error| self.located(error.pos(), error))
    }

    /// Adds a document's object or, as kustomize does, those of a `List`.
    fn collect_objects(&self, document: &Item, objects: &mut Vec<Item>) -> anyhow::Result<()> {
        if document.value.as_map().is_none() {
            return Err(self.located(document.pos, format!("expected an object, found {}", document.value.type_name())));
        }
        match document.value.get("items").and_then(Node::as_seq).filter(|_| kind_of(document).ends_with("List")) {
            Some(items) => items.iter().try_for_each(|item| self.collect_objects(item, objects))?,
            None => objects.push(document.clone()),
        }
        Ok(())
    }

    fn file_of(&self, pos: Pos) -> Option<&File> {
        self.0.get((pos.file.0 as usize).checked_sub(1)?)
    }

    fn text_at(&self, pos: Pos) -> Option<&str> {
        let File { text, line_starts, .. } = self.file_of(pos)?;
        let starts =
            line_starts.get_or_init(|| [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect());
        let line = text[*starts.get((pos.line as usize).checked_sub(1)?)?..].lines().next()?;
        Some(&line[line.char_indices().nth((pos.column as usize).checked_sub(1)?)?.0..])
    }

    fn located(&self, pos: Pos, message: impl std::fmt::Display) -> anyhow::Error {
        match self.file_of(pos) {
            Some(file) => anyhow!("{}:{}: {message}", file.name, pos.line),
            None => anyhow!("{message}"),
        }
    }
}
