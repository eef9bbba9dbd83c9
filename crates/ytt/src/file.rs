//! Input files.

use std::sync::Arc;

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

#[derive(Clone, Debug)]
pub struct File {
    /// Its place in the tree that `load` sees, with `/` between folders. Empty for a file outside that tree.
    pub path: String,
    pub content: Arc<Vec<u8>>,
    pub kind: FileKind,
    /// What messages call it, if not by its path.
    pub label: Option<String>,
    /// Overrides the default, which is that templates and plain files have output and others have none.
    pub for_output: Option<bool>,
}

impl File {
    pub fn new(path: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        let path = path.into();
        Self { kind: FileKind::of(&path), path, content: Arc::new(content.into()), label: None, for_output: None }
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

    /// The content without a byte-order mark.
    pub(crate) fn source(&self) -> &[u8] {
        self.content.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&self.content)
    }
}
