//! A set of files, compiled once and rendered many times.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use overprint_starlark::{Error, Result};
use overprint_yaml::{FileId, Pos, Stream};

use crate::library::{Library, PRIVATE_FOLDER};
use crate::template::{self, Template};
use crate::{Diagnostic, File, FileKind, Location, Severity};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Lets templates use `data` without loading it.
    pub predeclare_data: bool,
    /// Lets a file use a library from the `_ytt_lib` of any folder above it, not only from the one beside it.
    pub inherit_libraries: bool,
    pub ignore_unknown_comments: bool,
    pub implicit_map_key_overrides: bool,
    pub strict: bool,
    pub skip_validation: bool,
    /// How many tokens of code all files together may hold.
    pub max_tokens: Option<u32>,
}

/// Cheap to clone. The file at place `n` of the list has the id `FileId(n + 1)`.
#[derive(Clone, Debug)]
pub struct Program(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    files: Vec<File>,
    templates: Vec<OnceLock<Result<Arc<Template>>>>,
    options: Options,
    tokens_left: Mutex<u32>,
    root: Arc<Library>,
    private_libraries: Mutex<HashMap<String, Arc<Library>>>,
}

fn numbered(files: &[File]) -> impl Iterator<Item = (FileId, &File)> {
    (1..).map(FileId).zip(files)
}

impl Program {
    /// Each file is compiled when it is first needed, as a library that is never used may be broken.
    pub fn new(files: Vec<File>, options: Options) -> Self {
        Self(Arc::new(Shared {
            templates: files.iter().map(|_| OnceLock::new()).collect(),
            root: Arc::new(Library::new("", numbered(&files))),
            tokens_left: Mutex::new(options.max_tokens.unwrap_or(u32::MAX)),
            files,
            options,
            private_libraries: Mutex::default(),
        }))
    }

    /// Compiles every file now.
    pub fn check(&self) -> Result<(), Diagnostic> {
        for (id, _) in self.files().filter(|(_, file)| file.kind != FileKind::Data) {
            // Whoever gets a private library chooses how its comments are treated.
            let is_private = self.0.root.files.binary_search(&id).is_err();
            let options = if is_private {
                Options { ignore_unknown_comments: true, ..Options::default() }
            } else {
                self.0.options
            };
            self.template(id, options).map_err(|error| self.diagnose(error))?;
        }
        Ok(())
    }

    /// What compiles, but probably does not do what its author meant.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let templates =
            self.files().filter(|(_, file)| matches!(file.kind, FileKind::YamlTemplate | FileKind::YamlModule));
        let warnings = templates.flat_map(|(id, file)| template::warnings(file, id));
        warnings.map(|warning| Diagnostic::new(self.clone(), Severity::Warning, warning)).collect()
    }

    pub fn files(&self) -> impl Iterator<Item = (FileId, &File)> {
        numbered(&self.0.files)
    }

    /// The files that are in the tree, but in no private library.
    pub fn root_files(&self) -> impl Iterator<Item = &File> {
        self.0.root.files.iter().filter_map(|id| self.file(*id))
    }

    pub fn file(&self, id: FileId) -> Option<&File> {
        self.0.files.get((id.0 as usize).checked_sub(1)?)
    }

    /// What messages call a file; empty if the id is not one of this program's.
    pub fn label(&self, id: FileId) -> &str {
        self.file(id).map_or("", File::label)
    }

    pub fn locate(&self, pos: Pos) -> Option<Location<'_>> {
        let file = self.file(pos.file).filter(|_| pos.is_known())?;
        Some(Location { file, line: pos.line, column: pos.column })
    }

    pub(crate) fn diagnose(&self, mut error: Error) -> Diagnostic {
        let Pos { file, line, .. } = error.pos;
        let template =
            self.0.templates.get((file.0 as usize).wrapping_sub(1)).and_then(|slot| slot.get()?.as_ref().ok());
        let strings = template.iter().flat_map(|template| &template.templated_strings);
        for (_, node) in strings.filter(|(lines, node)| lines.contains(&line) && node.line != line) {
            error = error.with_label(*node, "in this templated string");
        }
        Diagnostic::new(self.clone(), Severity::Error, error)
    }

    pub(crate) fn options(&self) -> Options {
        self.0.options
    }

    pub(crate) fn root(&self) -> &Arc<Library> {
        &self.0.root
    }

    pub(crate) fn known_file(&self, id: FileId) -> Result<&File> {
        self.file(id).ok_or_else(|| Error::new(format!("there is no file number {}", id.0)))
    }

    pub(crate) fn template(&self, id: FileId, options: Options) -> Result<&Arc<Template>> {
        let file = self.known_file(id)?;
        let compile = || {
            let mut tokens_left = self.0.tokens_left.lock().unwrap_or_else(PoisonError::into_inner);
            template::compile(file, id, self.0.options.predeclare_data, &mut tokens_left).map(Arc::new)
        };
        let template = self.0.templates[id.0 as usize - 1].get_or_init(compile).as_ref().map_err(Error::clone)?;
        if let Some(pos) = template.unknown_comment.filter(|_| !options.ignore_unknown_comments) {
            return Err(Error::syntax("a comment in a template must start with `#!`", pos)
                .with_help("write `#!` for a remark, `#@ ` for code, or `#@name` for an annotation"));
        }
        if options.strict && file.kind.is_yaml() {
            template.strictness.get_or_init(|| Stream::parse(file.source(), id, true).map(drop)).clone()?;
        }
        Ok(template)
    }

    /// The library called `name` in the `_ytt_lib` folder beside a file.
    pub(crate) fn private_library(&self, beside: &File, name: &str) -> Result<Arc<Library>> {
        let mut known = self.0.private_libraries.lock().unwrap_or_else(PoisonError::into_inner);
        let above = beside.folder().rmatch_indices('/').map(|(slash, _)| &beside.path[..=slash]).chain([""]);
        for parent in above.take(if self.0.options.inherit_libraries { usize::MAX } else { 1 }) {
            let folder = format!("{parent}{PRIVATE_FOLDER}/{name}/");
            if let Some(library) = known.get(&folder) {
                return Ok(library.clone());
            }
            if self.files().any(|(_, file)| file.path.starts_with(&folder)) {
                let library = Arc::new(Library::new(&folder, self.files()));
                known.insert(folder, library.clone());
                return Ok(library);
            }
        }
        let parent = if self.0.options.inherit_libraries { "" } else { beside.folder() };
        let container = format!("{parent}{PRIVATE_FOLDER}/");
        let inner_paths = self.files().filter_map(|(_, file)| file.path.strip_prefix(&container));
        let folders = inner_paths.flat_map(|path| path.match_indices('/').map(|(slash, _)| &path[..slash]));
        Err(Error::new(format!("there is no library '{name}'"))
            .suggesting(name, folders)
            .with_help(format!("its files must be in '{container}{name}'")))
    }
}
