//! Compiles a file into a Starlark module whose directives build its output.

mod comment;
mod output;
mod text;
mod warnings;
mod yaml;

use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, OnceLock};

use overprint_starlark::{Module, Operands, Result, Source};
use overprint_yaml::{FileId, Item, Node, ParseError, Pos, Stream, Text};

pub(crate) use output::{Output, Produced};
pub(crate) use warnings::warnings;

use crate::annotation::Name;
use crate::{File, FileKind};

#[derive(Debug)]
pub(crate) struct Template {
    pub body: Body,
    /// The annotation that makes this a file of data values or of schema.
    pub role: Option<Name>,
    /// The first `#` comment that is neither `#@` nor `#!`.
    pub unknown_comment: Option<Pos>,
    /// The lines of each `@yaml/text-templated-strings` string that holds code, and the node that it belongs to.
    pub templated_strings: Vec<(RangeInclusive<u32>, Pos)>,
    /// Whether the file keeps to the strict subset of YAML, once someone has asked.
    pub strictness: OnceLock<Result<(), ParseError>>,
}

#[derive(Debug)]
pub(crate) enum Body {
    Documents(Vec<Item>),
    Text(Text),
    Code { module: Arc<Module>, steps: Vec<Step> },
}

/// What a directive does.
#[derive(Debug)]
pub(crate) enum Step {
    Open(Box<NodeStep>),
    /// Gives the open node the directive's operand as its value.
    SetValue,
    /// Keeps the operands for the next node. An unknown annotation has no name.
    Annotate(Option<Name>, Pos),
    StartText,
    Literal(Text),
    Print,
    /// Ends the text, which becomes the key of the next node.
    TextAsKey,
    TextAsValue,
}

#[derive(Debug)]
pub(crate) struct NodeStep {
    pub role: Role,
    pub key: Node,
    /// The whole value if nothing in it is code, and otherwise null.
    pub item: Item,
    /// What its children are and how many, if directives add them.
    pub children: Option<(Role, usize)>,
    /// Nodes are numbered in the order written. These are the numbers of this one and its descendants.
    pub span: Range<u32>,
    pub parent_span: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Document,
    MapItem,
    ArrayItem,
}

/// Gathers the code and the directives of one file.
#[derive(Default)]
struct Assembler {
    source: Source,
    steps: Vec<Step>,
    templated_strings: Vec<(RangeInclusive<u32>, Pos)>,
}

impl Assembler {
    fn step(&mut self, step: Step, pos: Pos) {
        self.step_with(step, Operands::Arguments, b"", pos);
    }

    fn step_with(&mut self, step: Step, operands: Operands, code: &[u8], pos: Pos) {
        self.source.directive(self.steps.len() as u32, operands, code, pos);
        self.steps.push(step);
    }

    fn finish(&mut self, tokens_left: &mut u32) -> Result<Body> {
        let module = Module::compile(&self.source, tokens_left).map_err(crate::modules::suggest_load)?;
        Ok(Body::Code { module: Arc::new(module), steps: std::mem::take(&mut self.steps) })
    }
}

pub(crate) fn compile(file: &File, id: FileId, predeclare_data: bool, tokens_left: &mut u32) -> Result<Template> {
    let (content, start) = (file.content()?, Pos { file: id, line: 1, column: 1 });
    let mut assembler = Assembler::default();
    if predeclare_data {
        assembler.source.code(br#"load("@ytt:data", "data")"#, start);
    }
    let (mut role, mut unknown_comment) = (None, None);
    let body = match file.kind {
        FileKind::TextPlain | FileKind::Data => Body::Text(Text::new(content)),
        FileKind::Starlark => {
            assembler.source.code(file.source(), start);
            assembler.finish(tokens_left)?
        }
        FileKind::TextTemplate | FileKind::TextModule => {
            assembler.step(Step::StartText, start);
            text::assemble(&mut assembler, content, start)?;
            assembler.finish(tokens_left)?
        }
        FileKind::YamlTemplate | FileKind::YamlModule | FileKind::YamlPlain => {
            let stream = Stream::parse(content, id, false).map_err(|error| explain_syntax(file, error))?;
            if file.kind == FileKind::YamlPlain || !stream.comments.iter().any(comment::is_template_comment) {
                Body::Documents(stream.into_documents())
            } else {
                (role, unknown_comment) = yaml::assemble(&mut assembler, &stream, file)?;
                assembler.finish(tokens_left)?
            }
        }
    };
    Ok(Template {
        body,
        role,
        unknown_comment,
        templated_strings: assembler.templated_strings,
        strictness: OnceLock::new(),
    })
}

/// Names the cause where YAML was pasted from a page or a chat.
pub(crate) fn explain_syntax(file: &File, error: ParseError) -> overprint_starlark::Error {
    let source = String::from_utf8_lossy(file.source());
    let line = crate::diagnostic::lines(&source).nth((error.pos.line as usize).saturating_sub(1)).unwrap_or_default();
    let error = overprint_starlark::Error::from(error);
    if line.starts_with("```") {
        error.with_help("this line is a Markdown fence: remove it")
    } else if line.contains('\u{a0}') {
        error.with_help("this line holds a non-breaking space (U+00A0): type a plain one")
    } else {
        error
    }
}
