//! What a comment means in a template.

use overprint_starlark::{Error, Result};
use overprint_yaml::{Comment, Pos};

use crate::annotation::Name;

#[derive(Clone, Copy)]
pub(super) enum Meaning<'a> {
    /// `#@ ...`: code on a line of its own, and a value after a node.
    Unnamed,
    Code,
    Value,
    Annotation(&'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Instruction<'a> {
    pub meaning: Meaning<'a>,
    /// The `#`.
    pub pos: Pos,
    pub code: &'a str,
    pub code_pos: Pos,
}

pub(super) fn is_template_comment(comment: &Comment<'_>) -> bool {
    comment.text.starts_with('@') && !comment.in_block_header
}

pub(super) fn is_unknown_comment(comment: &Comment<'_>) -> bool {
    !comment.text.starts_with(['@', '!']) && !comment.in_block_header
}

impl<'a> Instruction<'a> {
    pub fn of(comment: &Comment<'a>) -> Result<Self> {
        let text = comment.text.get(1..).unwrap_or_default();
        let (name, code) = text.split_once([' ', '\t']).unwrap_or((text, ""));
        if name.contains(char::is_whitespace) {
            return Err(Error::syntax("this comment holds a non-breaking or other special space", comment.pos)
                .with_help("type a plain space after `#@` or the annotation's name"));
        }
        let meaning = match Name::spelled(name) {
            _ if name.is_empty() => Meaning::Unnamed,
            Some(Name::Code) => Meaning::Code,
            Some(Name::Value) => Meaning::Value,
            _ => Meaning::Annotation(name),
        };
        let code = if Name::spelled(name) == Some(Name::Comment) { "" } else { code };
        let code_pos = Pos { column: comment.pos.column + ("#@ ".len() + name.len()) as u32, ..comment.pos };
        Ok(Self { meaning, pos: comment.pos, code, code_pos })
    }

    pub fn annotation(&self) -> Option<Name> {
        if let Meaning::Annotation(name) = self.meaning { Name::spelled(name) } else { None }
    }

    /// For `if/end` and its kin, the code with that `/end` blanked.
    pub fn without_end_suffix(&self) -> Option<String> {
        let (keyword, rest) = self.code.split_once('/')?;
        let rest =
            rest.strip_prefix("end").filter(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))?;
        matches!(keyword.trim_start(), "if" | "elif" | "else" | "for" | "while" | "def")
            .then(|| format!("{keyword}    {rest}"))
    }
}
