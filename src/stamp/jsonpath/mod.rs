//! JSONPath in the dialect of Kubernetes' client-go (`kubectl -o jsonpath`), which is not that of RFC 9535.

mod evaluate;
mod parse;
#[cfg(test)]
mod tests;

use std::fmt;

use overprint_yaml::Node;

/// A parsed path. A malformed one can be held too, and fails wherever it is used.
#[derive(Clone, Debug)]
pub struct JsonPath {
    text: String,
    segments: Result<Vec<Segment>, PathError>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PathError {
    #[error("empty jsonpath not allowed")]
    Empty,
    #[error("evaluate: failed to parse jsonpath '{path}': {cause}")]
    Malformed { path: String, cause: String },
    #[error("evaluate: failed to find results: {0}")]
    Failed(String),
    #[error("jsonpath returned empty list: {0}")]
    NoResult(String),
    #[error("too many results for the query: {0}")]
    SeveralResults(String),
}

#[derive(Clone, Debug)]
enum Segment {
    Field(String),
    Children,
    Descendants,
    Index(i64),
    Slice { start: Option<i64>, end: Option<i64>, step: usize },
    Union(Vec<Vec<Segment>>),
    Filter { left: Operand, test: Option<(Comparison, Operand)> },
}

#[derive(Clone, Debug)]
enum Operand {
    Literal(Node),
    Path(Vec<Segment>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl JsonPath {
    /// `a.b`, `.a.b` and `{.a.b}` are the same path.
    pub fn new(text: &str) -> Self {
        let opening = match text {
            _ if text.starts_with("{.") => "",
            _ if text.starts_with('.') => "{",
            _ => "{.",
        };
        let wrapped = format!("{opening}{text}{}", if text.ends_with('}') { "" } else { "}" });
        let segments = match text {
            "" => Err(PathError::Empty),
            _ => parse::segments(&wrapped[1..wrapped.len() - 1])
                .map_err(|cause| PathError::Malformed { path: wrapped.clone(), cause }),
        };
        Self { text: text.into(), segments }
    }

    /// What is wrong with the path's syntax.
    pub fn error(&self) -> Option<&PathError> {
        self.segments.as_ref().err()
    }

    /// The one value at the path.
    pub fn find<'a>(&self, root: &'a Node) -> Result<&'a Node, PathError> {
        let mut segments = self.segments.as_deref().map_err(Clone::clone)?;
        let no_result = || PathError::NoResult(self.text.clone());
        // Most paths are only names, and need no list of results.
        let mut node = root;
        while let [Segment::Field(name), rest @ ..] = segments {
            (node, segments) = (node.get(name).ok_or_else(no_result)?, rest);
        }
        if segments.is_empty() {
            return Ok(node);
        }
        match evaluate::results(segments, node).map_err(PathError::Failed)?[..] {
            [] => Err(no_result()),
            [value] => Ok(value),
            _ => Err(PathError::SeveralResults(self.text.clone())),
        }
    }

    /// As `find`, where having no result is no error.
    pub fn find_optional<'a>(&self, root: &'a Node) -> Result<Option<&'a Node>, PathError> {
        match self.find(root) {
            Err(PathError::NoResult(_)) => Ok(None),
            found => found.map(Some),
        }
    }
}

impl fmt::Display for JsonPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
