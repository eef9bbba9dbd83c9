//! Reads replacements in kustomize's syntax, and refuses whatever it does not understand.

use std::fmt::Display;

use overprint_yaml::{Item, Node, Pos};

use crate::embedded::Format;
use crate::error::Error;
use crate::index::Fact;
use crate::labels::LabelSelector;
use crate::path::{Path, StepKind};
use crate::pattern::Patterns;
use crate::select::{ID_FIELDS, Matcher, Selector, SourceId};
use crate::value::{Part, kind_of, text_of};

const DEFAULT_PATH: &str = "metadata.name";

/// YAML aliases can make a small file stand for a vast list, so what is read is counted.
const MAX_BYTES: usize = 16 << 20;
const FIELD_BYTES: usize = 16;

/// A checked list of replacements, ready to be applied any number of times.
#[derive(Clone, Debug, Default)]
pub struct Replacements(pub(crate) Vec<Replacement>);

#[derive(Clone, Debug)]
pub(crate) struct Replacement {
    pub pos: Pos,
    pub source: Source,
    pub targets: Vec<Target>,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Value(Item),
    Field { object: SourceId, path: Path, part: Option<Part> },
}

#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub pos: Pos,
    pub select: Selector,
    /// Those of `select`, hashed once for all runs.
    pub facts: Vec<Fact>,
    pub reject: Vec<Selector>,
    pub paths: Vec<Path>,
    pub part: Option<Part>,
    pub create: bool,
}

impl Replacements {
    /// Reads a list of replacements, a single one, or a map with a `replacements` list. Null is an empty list.
    pub fn compile(document: &Item) -> Result<Self, Error> {
        let mut compiler = Compiler::default();
        let compile = |(index, item): (usize, &Item)| {
            let entry = Field { name: "the replacement", node: &item.value, pos: item.pos.or(document.pos) };
            compiler.replacement(entry).map_err(|error| error.within(format_args!("replacement {}", index + 1)))
        };
        Self::entries(document).iter().enumerate().map(compile).collect::<Result<_, _>>().map(Self)
    }

    /// The entries of a document in any form that [`compile`](Self::compile) takes.
    pub fn entries(document: &Item) -> &[Item] {
        match document.value.get("replacements").unwrap_or(&document.value) {
            Node::Null => &[],
            Node::Seq(items) => items,
            _ => std::slice::from_ref(document),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each `sourceValue`, as written.
    pub fn source_values(&self) -> impl Iterator<Item = &Item> {
        self.0.iter().filter_map(|replacement| match &replacement.source {
            Source::Value(item) => Some(item),
            Source::Field { .. } => None,
        })
    }
}

/// A node of the input, with what a complaint about it needs.
#[derive(Clone, Copy)]
struct Field<'a> {
    name: &'static str,
    node: &'a Node,
    pos: Pos,
}

impl<'a> Field<'a> {
    fn error(self, message: impl Display) -> Error {
        Error::new(self.pos, message)
    }

    fn must_be(self, wanted: &str) -> Error {
        self.error(format_args!("{} must be {wanted}, not {}", self.name, kind_of(self.node)))
    }

    fn invalid(self, complaint: impl Display) -> Error {
        self.error(format_args!("{}: {complaint}", self.name))
    }

    fn allow_only(self, known: &[&[&str]]) -> Result<(), Error> {
        let known = known.concat();
        let map = self.node.as_map().ok_or_else(|| self.must_be("a map"))?;
        let Some(unknown) = map.iter().find(|entry| !entry.key.as_str().is_some_and(|key| known.contains(&key))) else {
            return Ok(());
        };
        let (name, key, known) = (self.name, text_of(&unknown.key).unwrap_or_default(), known.join(", "));
        Err(Error::new(unknown.item.pos.or(self.pos), format_args!("{name} has no field `{key}`; it takes {known}")))
    }

    /// A field that is present and not null.
    fn get(self, name: &'static str) -> Option<Self> {
        let map = self.node.as_map()?;
        let item = &map[map.position_of(name.as_bytes())?].item;
        (!item.value.is_null()).then(|| Self { name, node: &item.value, pos: item.pos.or(self.pos) })
    }

    fn list(self, name: &'static str, item_name: &'static str) -> Result<Vec<Self>, Error> {
        let Some(list) = self.get(name) else { return Ok(Vec::new()) };
        let items = list.node.as_seq().ok_or_else(|| list.must_be("a list"))?;
        Ok(items.iter().map(|item| Self { name: item_name, node: &item.value, pos: item.pos.or(list.pos) }).collect())
    }
}

#[derive(Default)]
struct Options<'a> {
    part: Option<Part>,
    create: bool,
    format: Option<Format>,
    pointer: Option<&'a str>,
}

#[derive(Default)]
struct Compiler {
    patterns: Patterns,
    bytes: usize,
}

impl Compiler {
    fn replacement(&mut self, entry: Field) -> Result<Replacement, Error> {
        if let Some(path) = entry.get("path") {
            return Err(path.error("`path` reads a file, which only the list given to `overprint replace -r` may do"));
        }
        entry.allow_only(&[&["source", "sourceValue", "targets"]])?;
        let source = match (entry.get("source"), entry.get("sourceValue")) {
            (Some(source), None) => self.source(source)?,
            (None, Some(value)) => Source::Value(Item::new(value.node.clone(), value.pos)),
            (None, None) => return Err(entry.error("a source or a sourceValue is required")),
            (Some(_), Some(value)) => return Err(value.error("source and sourceValue exclude each other")),
        };
        let targets = entry.list("targets", "a target")?;
        if targets.is_empty() {
            return Err(entry.error("at least one target is required"));
        }
        let targets = targets.into_iter().map(|target| self.target(target)).collect::<Result<_, _>>()?;
        Ok(Replacement { pos: entry.pos, source, targets })
    }

    fn source(&mut self, source: Field) -> Result<Source, Error> {
        source.allow_only(&[&ID_FIELDS, &["fieldPath", "options"]])?;
        let object = SourceId(self.id(source, |_, text| Ok(text.into()))?);
        let options = self.options(source)?;
        let path =
            self.path(source.get("fieldPath").filter(|path| path.node.as_str() != Some("")), source, &options)?;
        if path.steps.iter().any(|step| matches!(step.kind, StepKind::Wildcard)) {
            return Err(Error::new(
                path.pos,
                format_args!("`{}`: a source is one value, so `*` cannot be used", path.text),
            ));
        }
        Ok(Source::Field { object, path, part: options.part })
    }

    fn target(&mut self, target: Field) -> Result<Target, Error> {
        target.allow_only(&[&["select", "reject", "fieldPaths", "options"]])?;
        let select = target.get("select").ok_or_else(|| target.error("a target needs a select; `{}` selects all"))?;
        let select = self.selector(select)?;
        let reject = target.list("reject", "a reject entry")?;
        let reject = reject.into_iter().map(|entry| self.selector(entry)).collect::<Result<_, _>>()?;
        let options = self.options(target)?;
        let mut paths: Vec<_> = target.list("fieldPaths", "a field path")?.into_iter().map(Some).collect();
        if paths.is_empty() {
            paths.push(None);
        }
        let paths = paths.into_iter().map(|path| self.path(path, target, &options)).collect::<Result<_, _>>()?;
        Ok(Target {
            pos: target.pos,
            facts: select.facts(),
            select,
            reject,
            paths,
            part: options.part,
            create: options.create,
        })
    }

    fn selector(&mut self, selector: Field) -> Result<Selector, Error> {
        selector.allow_only(&[&ID_FIELDS, &["labelSelector", "annotationSelector"]])?;
        self.count(selector, 0)?;
        let id = self.id(selector, |patterns, text| Matcher::new(text, patterns))?;
        let mut terms = |name| match selector.get(name) {
            Some(field) => LabelSelector::parse(self.text(field)?).map_err(|complaint| field.invalid(complaint)),
            None => Ok(LabelSelector::default()),
        };
        Ok(Selector { id, labels: terms("labelSelector")?, annotations: terms("annotationSelector")? })
    }

    /// Those of the [`ID_FIELDS`] that are set.
    fn id<T>(
        &mut self,
        parent: Field,
        convert: impl Fn(&mut Patterns, &str) -> Result<T, String>,
    ) -> Result<Vec<(usize, T)>, Error> {
        let mut id = Vec::new();
        for (index, name) in ID_FIELDS.into_iter().enumerate() {
            let Some(field) = parent.get(name) else { continue };
            let text = self.text(field)?;
            if !text.is_empty() {
                id.push((index, convert(&mut self.patterns, text).map_err(|complaint| field.invalid(complaint))?));
            }
        }
        Ok(id)
    }

    fn options<'a>(&mut self, parent: Field<'a>) -> Result<Options<'a>, Error> {
        let Some(options) = parent.get("options") else { return Ok(Options::default()) };
        // Kustomize accepts `encoding` and does nothing with it.
        options.allow_only(&[&["delimiter", "index", "create", "format", "formatPath", "encoding"]])?;
        let index = options.get("index").map(|index| index.node.as_i64().ok_or_else(|| index.must_be("an integer")));
        let index = index.transpose()?.unwrap_or(0);
        let create = options.get("create").map(|flag| flag.node.as_bool().ok_or_else(|| flag.must_be("a boolean")));
        let mut text = |name| options.get(name).map(|field| self.text(field)).transpose();
        let delimiter = text("delimiter")?.filter(|delimiter| !delimiter.is_empty());
        let format = text("format")?.map(|name| {
            Format::named(name).ok_or_else(|| options.error(format_args!("format `{name}` is not json, yaml or toml")))
        });
        let (format, pointer) = (format.transpose()?, text("formatPath")?);
        if format.is_some() && pointer.is_none() {
            return Err(options.error("format needs a formatPath, such as /server/host"));
        }
        let part = delimiter.map(|delimiter| Part { delimiter: delimiter.to_owned(), index });
        Ok(Options { part, create: create.transpose()?.unwrap_or(false), format, pointer })
    }

    fn path(&mut self, field: Option<Field>, parent: Field, options: &Options) -> Result<Path, Error> {
        let text = field.map_or(Ok(DEFAULT_PATH), |field| self.text(field))?;
        let field = field.unwrap_or(parent);
        let invalid = |complaint| field.error(format_args!("`{text}`: {complaint}"));
        let mut path = Path::parse(text, field.pos, &mut self.patterns).map_err(invalid)?;
        if let Some(pointer) = options.pointer {
            path.continue_into(options.format, pointer).map_err(invalid)?;
        }
        self.count(field, path.text.len() + path.steps.len() * FIELD_BYTES)?;
        Ok(path)
    }

    fn text<'a>(&mut self, field: Field<'a>) -> Result<&'a str, Error> {
        let text = field.node.as_str().ok_or_else(|| field.must_be("a string"))?;
        self.count(field, text.len())?;
        Ok(text)
    }

    fn count(&mut self, field: Field, bytes: usize) -> Result<(), Error> {
        self.bytes += FIELD_BYTES + bytes;
        if self.bytes > MAX_BYTES {
            return Err(field.error(format_args!("the list is larger than the limit of {} MiB", MAX_BYTES >> 20)));
        }
        self.patterns.check_size().map_err(|complaint| field.error(complaint))
    }
}
