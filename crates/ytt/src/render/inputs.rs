//! Data values and schemas from outside a library's own files, and how they are addressed.

use std::cell::Cell;
use std::rc::Rc;

use overprint_starlark::{Error, ErrorKind, Result};
use overprint_yaml::{FileId, Item, Node, Pos, Stream, Text};

use super::Values;
use crate::Program;
use crate::template::explain_syntax;

#[derive(Clone)]
pub(crate) struct Input {
    /// The libraries that it has yet to pass into; empty once it has arrived.
    pub route: Vec<Reference>,
    pub payload: Payload,
    pub document: Item,
    /// Whether it applies after `with_data_values`.
    pub is_late: bool,
    pub is_used: Rc<Cell<bool>>,
}

#[derive(Clone)]
pub(crate) enum Payload {
    Schema,
    /// Values that follow the rules of overlays.
    Overlay,
    /// Values whose maps merge and whose other values replace.
    Plain,
    /// The value at one path.
    Key(Vec<String>),
}

/// `@name`, `@~alias` or `@name~alias`.
#[derive(Clone)]
pub(crate) struct Reference {
    name: String,
    alias: String,
}

impl Input {
    pub fn new(payload: Payload, document: Item) -> Self {
        Self { route: Vec::new(), payload, document, is_late: false, is_used: Rc::default() }
    }

    pub fn addressed_to(self, address: &str) -> Result<Self> {
        let invalid = || {
            Error::of_kind(ErrorKind::Input, format!("'{address}' does not name a library"))
                .with_help("write `@name`, `@~alias` or `@outer@inner`")
        };
        let reference = |text: &str| {
            let (name, alias) = text.split_once('~').unwrap_or((text, ""));
            let is_valid = !text.is_empty() && !text.ends_with('~') && !alias.contains('~');
            is_valid.then(|| Reference { name: name.into(), alias: alias.into() }).ok_or_else(invalid)
        };
        let route = address.strip_prefix('@').ok_or_else(invalid)?.split('@').map(reference).collect::<Result<_>>()?;
        Ok(Self { route, ..self })
    }

    /// This input one step further on, if its next stop is that library.
    pub fn entering(&self, name: &str, alias: &str) -> Option<Self> {
        let (next, rest) = self.route.split_first()?;
        let is_next = (next.name.is_empty() || next.name == name) && (next.alias.is_empty() || next.alias == alias);
        is_next.then(|| Self { route: rest.to_vec(), ..self.clone() })
    }

    pub fn unused_error(&self) -> Error {
        let address = self
            .route
            .iter()
            .map(|Reference { name, alias }| format!("@{name}{}{alias}", if alias.is_empty() { "" } else { "~" }));
        let what = if matches!(self.payload, Payload::Schema) { "a schema" } else { "data values" };
        Error::of_kind(
            ErrorKind::DataValues,
            format!("no library used {what} addressed to '{}'", address.collect::<String>()),
        )
        .at(self.document.pos)
        .with_help("check the name or alias against `library.get`, and that the library is evaluated")
    }
}

pub(super) fn from_request(program: &Program, values: &[Values]) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for source in values {
        let (library, payload, documents) = match source {
            Values::Documents { library, file } => {
                let documents = plain_documents(program, *file, true)?;
                (library, Payload::Plain, documents.into_iter().filter(|document| !document.value.is_null()).collect())
            }
            Values::Key { library, path, file, is_yaml } => {
                (library, Payload::Key(path.clone()), vec![key_value(program, *file, *is_yaml)?])
            }
        };
        for document in documents {
            let input = Input::new(payload.clone(), document);
            inputs.push(if library.is_empty() { input } else { input.addressed_to(library)? });
        }
    }
    Ok(inputs)
}

fn key_value(program: &Program, file: FileId, is_yaml: bool) -> Result<Item> {
    let value = if is_yaml {
        plain_documents(program, file, false)?.into_iter().next().unwrap_or_default().value
    } else {
        Node::Str(Text::new(program.known_file(file)?.content()?))
    };
    Ok(Item::new(value, Pos { file, line: 1, column: 1 }))
}

fn plain_documents(program: &Program, id: FileId, refuses_code: bool) -> Result<Vec<Item>> {
    let file = program.known_file(id)?;
    let stream =
        Stream::parse(file.content()?, id, program.options().strict).map_err(|error| explain_syntax(file, error))?;
    match stream
        .comments
        .iter()
        .find(|comment| refuses_code && comment.text.starts_with('@') && !comment.in_block_header)
    {
        Some(comment) => {
            Err(Error::syntax("a file of data values must be plain YAML, with no `#@` comments", comment.pos)
                .with_help("remove them, or pass the file with -f"))
        }
        None => Ok(stream.into_documents()),
    }
}
