//! Finds the files under some paths, and the documents in them.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::Context;
use overprint_yaml::{FileId, Item, Node, ParseError, Stream, measure, write_documents};
use overprint_ytt::{Options, Program, Request};
use walkdir::{DirEntry, WalkDir};

use crate::stamp::{conform_to_json, entries, items, plain_text};

pub struct File {
    pub name: String,
    /// As UTF-8, if it is text at all.
    pub content: Vec<u8>,
    /// Whether it was named, rather than found in a folder.
    pub is_named: bool,
}

/// `-` is standard input. A folder gives its YAML and JSON files at any depth, in the order of their names.
pub fn read(paths: &[PathBuf]) -> anyhow::Result<Vec<File>> {
    let mut files = Vec::new();
    for path in paths {
        if path == Path::new("-") {
            let mut content = Vec::new();
            io::stdin().read_to_end(&mut content).context("cannot read standard input")?;
            files.push(File::new("<stdin>".into(), content, true));
        } else if path.is_dir() {
            let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
            for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry)) {
                match entry {
                    Ok(entry) if entry.file_type().is_file() && is_manifest(entry.path()) => {
                        files.push(File::open(entry.path(), false)?);
                    }
                    Err(error) if error.loop_ancestor().is_none() && !is_dangling_link(&error) => {
                        return Err(error.into());
                    }
                    _ => {}
                }
            }
        } else {
            files.push(File::open(path, true)?);
        }
    }
    Ok(files)
}

/// The documents of one file as they are, but for empty ones.
pub fn read_documents(path: &Path) -> anyhow::Result<Vec<Node>> {
    let read = || {
        let mut documents = Vec::new();
        for Item { mut value, .. } in File::open(path, true)?.documents(FileId::default())? {
            anyhow::ensure!(is_of_sane_size(&value), TOO_LARGE);
            conform_to_json(&mut value).map_err(anyhow::Error::msg)?;
            documents.extend((!value.is_null()).then_some(value));
        }
        Ok(documents)
    };
    read().map_err(|error| if error.is::<io::Error>() { error } else { error.context(path.display().to_string()) })
}

/// What ytt makes of each file at `path`, given a file of data values: its name and its text.
pub fn preprocess(path: &Path, values: &Path) -> anyhow::Result<Vec<(String, Vec<u8>)>> {
    let values = File::open(values, true)?;
    let render = |File { name, content, .. }| {
        let files = [(&name, &content), (&values.name, &values.content)];
        let files = ["template.yaml", "values.yaml"].into_iter().zip(files);
        let files =
            files.map(|(path, (label, content))| overprint_ytt::File::new(path, content.as_slice()).labelled(label));
        let program = Program::new(files.collect(), Options { ignore_unknown_comments: true, ..Options::default() });
        let mut text = Vec::new();
        write_documents(&mut text, program.render(&Request::default())?.documents().map(|document| &document.value));
        Ok((format!("{name} (after ytt)"), text))
    };
    read(&[path.into()])?.into_iter().map(render).collect()
}

pub(super) const TOO_LARGE: &str = "a document is over 1 GiB with its aliases, or over 120 levels deep";

/// Aliases let a small file stand for any amount of data.
pub(super) fn is_of_sane_size(document: &Node) -> bool {
    measure(document, 1 << 30, 120).is_ok()
}

/// Each key that a map of a Kubernetes object repeats, with its line.
pub(super) fn repeated_keys(documents: &[Item]) -> Vec<(u32, String)> {
    let objects = documents.iter().map(|document| &document.value);
    let mut pending: Vec<_> =
        objects.filter(|object| object.get("apiVersion").is_some() && is_of_sane_size(object)).collect();
    let mut repeated = Vec::new();
    while let Some(node) = pending.pop() {
        if let Node::Map(map) = node {
            let again = map.iter().enumerate().filter(|(place, entry)| map.position(&entry.key) != Some(*place));
            repeated.extend(again.map(|(_, entry)| (entry.item.pos.line, plain_text(&entry.key).into_owned())));
        }
        pending.extend(items(Some(node)).chain(entries(Some(node)).map(|(_, value)| value)));
    }
    repeated
}

/// Hidden entries, and the templates of a Helm chart, which are not YAML until Helm has rendered them.
fn is_skipped(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
        || (entry.file_name() == "templates" && entry.path().with_file_name("Chart.yaml").exists())
}

fn is_manifest(path: &Path) -> bool {
    path.extension().is_some_and(|found| ["yaml", "yml", "json"].iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn is_dangling_link(error: &walkdir::Error) -> bool {
    error.path().is_some_and(|path| path.is_symlink() && !path.exists() && !is_manifest(path))
}

impl File {
    pub fn new(name: String, content: Vec<u8>, is_named: bool) -> Self {
        // A byte-order mark may say UTF-16, which PowerShell writes. The parser reports bytes that are no text.
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&content);
        let content = if is_malformed { content.clone() } else { text.into_owned().into_bytes() };
        Self { name, content, is_named }
    }

    fn open(path: &Path, is_named: bool) -> anyhow::Result<Self> {
        let content = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self::new(path.strip_prefix(".").unwrap_or(path).display().to_string(), content, is_named))
    }

    pub fn documents(&self, id: FileId) -> Result<Vec<Item>, ParseError> {
        self.stream(id).map(Stream::into_documents)
    }

    pub(super) fn stream(&self, id: FileId) -> Result<Stream<'_>, ParseError> {
        // JSON is read as YAML where it can be, which gives lines. It cannot be if it is a stream or has tabs.
        Stream::parse(&self.content, id, false).or_else(|error| {
            let values = serde_json::Deserializer::from_slice(&self.content).into_iter::<Node>();
            let documents = values.map(|value| value.map(Item::from)).collect::<Result<_, _>>().map_err(|_| error)?;
            Ok(Stream { documents, ..Stream::default() })
        })
    }

    /// The lines that end in `|`, or in the like of `|-`.
    pub(super) fn literal_blocks(&self) -> Arc<[u32]> {
        let starts_block = |line: &str| {
            let code = line.split_once(" #").map_or(line, |(code, _)| code);
            code.split_whitespace().next_back().is_some_and(|word| word.starts_with('|'))
        };
        let text = String::from_utf8_lossy(&self.content);
        (1..)
            .zip(text.lines())
            .filter(|(_, line)| line.contains('|') && starts_block(line))
            .map(|(number, _)| number)
            .collect()
    }

    /// Whether a file that cannot be parsed may have been meant for us.
    pub fn may_matter(&self) -> bool {
        let text = String::from_utf8_lossy(&self.content);
        self.is_named || text.contains("carto.run") || text.contains("ConfigMap")
    }
}
