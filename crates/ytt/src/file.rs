//! Input files.

use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use overprint_starlark::{Error, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    YamlTemplate,
    YamlPlain,
    /// A `.lib.yml`: a template that is loaded, not printed.
    YamlModule,
    TextTemplate,
    TextPlain,
    TextModule,
    Starlark,
    /// Only for `data.read`.
    Data,
}

impl FileKind {
    /// The kind that ytt gives a path. Letter case counts.
    pub fn of(path: &str) -> Self {
        let (stem, extension) = path.rsplit_once('.').unwrap_or_default();
        match (extension, stem.ends_with(".lib")) {
            ("yml" | "yaml", false) => Self::YamlTemplate,
            ("yml" | "yaml", true) => Self::YamlModule,
            ("txt", false) => Self::TextTemplate,
            ("txt", true) => Self::TextModule,
            ("star", _) => Self::Starlark,
            _ => Self::Data,
        }
    }

    pub fn is_module(self) -> bool {
        matches!(self, Self::YamlModule | Self::TextModule | Self::Starlark)
    }

    pub fn is_yaml(self) -> bool {
        matches!(self, Self::YamlTemplate | Self::YamlPlain | Self::YamlModule)
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::TextTemplate | Self::TextPlain | Self::TextModule)
    }
}

type Content = LazyLock<Result<Vec<u8>, String>, Box<dyn FnOnce() -> Result<Vec<u8>, String> + Send>>;

#[derive(Clone, Debug)]
pub struct File {
    /// Its place in the tree that `load` sees, with `/` between folders. Empty for a file outside that tree.
    pub path: String,
    content: Arc<Content>,
    pub kind: FileKind,
    /// What messages call it, if not by its path.
    pub label: Option<String>,
    /// Overrides the default, which is that templates and plain files have output and others have none.
    pub for_output: Option<bool>,
}

impl File {
    pub fn new(path: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        let content = content.into();
        Self::deferred(path, || Ok(content))
    }

    /// A file that is read only if a template needs it. The error says why it could not be.
    pub fn deferred(path: impl Into<String>, read: impl FnOnce() -> Result<Vec<u8>, String> + Send + 'static) -> Self {
        let (path, content) = (path.into(), Arc::new(Content::new(Box::new(read))));
        Self { kind: FileKind::of(&path), path, content, label: None, for_output: None }
    }

    /// Text that no template can read, but that [`Values`](crate::Values) and positions can refer to.
    pub fn detached(label: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        Self::new("", content).labelled(label)
    }

    #[must_use]
    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    #[must_use]
    pub fn with_kind(self, kind: FileKind) -> Self {
        Self { kind, ..self }
    }

    pub fn label(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.path)
    }

    pub fn is_for_output(&self) -> bool {
        self.for_output.unwrap_or(!self.kind.is_module() && self.kind != FileKind::Data)
    }

    /// The folder that holds it, with a final `/` unless that is the root.
    pub(crate) fn folder(&self) -> &str {
        &self.path[..self.path.rfind('/').map_or(0, |slash| slash + 1)]
    }

    pub fn content(&self) -> Result<&[u8], Error> {
        self.content.deref().as_deref().map_err(|cause| Error::of_kind(ErrorKind::Input, cause))
    }

    /// The content without a byte-order mark; empty if it cannot be read.
    pub(crate) fn source(&self) -> &[u8] {
        let content = self.content().unwrap_or_default();
        content.strip_prefix(b"\xef\xbb\xbf").unwrap_or(content)
    }
}
