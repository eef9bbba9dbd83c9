//! JSON, YAML and TOML held in strings.
//!
//! A document is parsed into nodes and a parallel layout of byte ranges. Changes become splices of the text,
//! which is then parsed again: an edit that does not read back as planned is never kept.

mod editor;
mod json;
mod layout;
mod nested;
mod toml;
mod yaml;

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use overprint_yaml::{Item, Node, Pos, Text};

pub(crate) use self::editor::Splice;
use self::editor::{Care, Editor, Place};
use self::layout::Parsed;
use crate::budget::{Budget, MAX_DEPTH};
use crate::change::Change;
use crate::error::Problem;
use crate::path::{Path, StepKind};
use crate::select::TextField;

const BOM: &str = "\u{feff}";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Json,
    Yaml,
    Toml,
}

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "json" => Some(Self::Json),
            "yaml" | "yml" => Some(Self::Yaml),
            "toml" => Some(Self::Toml),
            _ => None,
        }
    }

    pub fn of_file(name: &str) -> Option<Self> {
        Self::named(name.rsplit_once('.')?.1)
    }

    /// The formats to try, in order. JSON goes before YAML, of which it is a subset, so that it stays JSON.
    fn candidates(stated: Option<Self>, text: &str) -> Vec<Self> {
        let mut formats = Vec::new();
        if matches!(stated, None | Some(Self::Yaml)) && text.trim_start().starts_with(['{', '[']) {
            formats.push(Self::Json);
        }
        if stated.is_none() && text.contains(['=', '[']) {
            formats.push(Self::Toml);
        }
        formats.push(stated.unwrap_or(Self::Yaml));
        formats
    }

    /// An upper bound on the values in a text, known before parsing: each needs one of these marks.
    pub fn most_values(self, text: &str) -> usize {
        let is_mark = |pair: &&[u8]| match (self, pair[0]) {
            (_, b',' | b'[' | b'{') | (Self::Toml, b'=' | b'.') => true,
            (Self::Yaml, b'-' | b'?' | b':') => pair[1].is_ascii_whitespace(),
            _ => false,
        };
        text.as_bytes().windows(2).filter(is_mark).count() + 2
    }

    fn parse(self, text: &str) -> Result<Parsed, SyntaxError> {
        match self {
            Self::Json => json::parse(text),
            Self::Yaml => yaml::parse(text),
            Self::Toml => toml::parse(text),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Json => "json",
            Self::Yaml => "yaml",
            Self::Toml => "toml",
        })
    }
}

#[derive(Debug)]
pub(crate) struct SyntaxError {
    line: usize,
    column: usize,
    /// The parser's words, which may quote the text.
    detail: Option<String>,
}

impl SyntaxError {
    fn new(text: &str, offset: usize, detail: impl fmt::Display) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let column = before.chars().rev().take_while(|character| *character != '\n').count() + 1;
        Self { line: before.matches('\n').count() + 1, column, detail: Some(detail.to_string()) }
    }

    fn check_depth(text: &str, offset: usize, depth: usize) -> Result<(), Self> {
        if depth > MAX_DEPTH {
            return Err(Self::new(text, offset, format_args!("it nests more than {MAX_DEPTH} levels deep")));
        }
        Ok(())
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)?;
        self.detail.as_ref().map_or(Ok(()), |detail| write!(f, ": {detail}"))
    }
}

pub(crate) struct Document {
    bom: &'static str,
    text: String,
    format: Format,
    base64: bool,
    parsed: Parsed,
    /// The first step of the path that applies inside the document.
    pub first_step: usize,
}

impl Document {
    /// Parses the string that a path has reached after `step` steps.
    pub fn open(string: &Text, path: &Path, step: usize, field: TextField, budget: &Budget) -> Result<Self, Problem> {
        let at = || path.name_of(step);
        let base64 = field.base64 && field.steps == Some(step);
        let mut bytes = string.to_vec();
        if base64 {
            bytes.retain(|byte| !byte.is_ascii_whitespace());
            bytes = BASE64_STANDARD.decode(bytes).map_err(|_| Problem::NotBase64 { at: at() })?;
        }
        let mut text = String::from_utf8(bytes).map_err(|_| Problem::NotUtf8)?;
        let bom = if text.starts_with(BOM) { BOM } else { "" };
        text.drain(..bom.len());

        let (stated, first_step) = match path.steps[step].kind {
            StepKind::Document(format) => (format.or(path.format_hint(step)), step + 1),
            _ => (path.format_hint(step), step),
        };
        if stated.is_none() && text.trim().is_empty() {
            return Err(Problem::UnknownFormat { at: at() });
        }
        let mut complaints = Vec::new();
        for format in Format::candidates(stated, &text) {
            budget.parse(&text, format)?;
            match format.parse(&text) {
                Ok(parsed) if parsed.node.is_collection() || (parsed.node.is_null() && stated.is_some()) => {
                    return Ok(Self { bom, text, format, base64, parsed, first_step });
                }
                Ok(_) => return Err(Problem::NotADocument { at: at() }),
                Err(error) => complaints.push((format, error)),
            }
        }
        // Broken JSON is also broken YAML. Otherwise the parser that got furthest knows best what was meant.
        let likeliest = complaints.into_iter().max_by_key(|(format, error)| {
            (
                Some(*format) == stated,
                *format == Format::Json && text.trim_start().starts_with('{'),
                error.line,
                error.column,
            )
        });
        let (format, error) = likeliest.ok_or_else(|| Problem::NotADocument { at: at() })?;
        let error = SyntaxError { detail: error.detail.filter(|_| !field.secret), ..error };
        Err(Problem::Syntax { at: at(), format, error })
    }

    pub fn root(&self) -> &Node {
        &self.parsed.node
    }

    /// The text of the scalar at these places.
    pub fn spelling(&self, places: &[usize]) -> Option<&str> {
        let layout = places.iter().try_fold(&self.parsed.layout, |layout, place| layout.children.get(*place))?;
        self.text.get(layout.range.clone()).filter(|_| !layout.is_alias())
    }

    /// The string after the changes and, unless it is base64, the splices that lead to it from the old one.
    pub fn edited(&self, changes: &[Change], budget: &Budget) -> Result<(Node, Option<Vec<Splice>>), Problem> {
        let mut expected = Item::from(self.root().clone());
        changes.iter().for_each(|change| change.apply(&mut expected, Pos::default()));
        for care in [Care::KeepStyle, Care::QuoteEverything] {
            let mut editor = Editor::new(&self.text, self.format, care, budget);
            for change in changes {
                editor.edit(&Place::find(&self.parsed, &change.at).ok_or(Problem::ThroughAlias)?, &change.action)?;
            }
            let Some((mut text, splices)) = editor.finish() else { continue };
            budget.parse(&text, self.format)?;
            if !self.format.parse(&text).is_ok_and(|parsed| parsed.holds(&expected.value)) {
                continue;
            }
            text.insert_str(0, self.bom);
            if self.base64 {
                return Ok((BASE64_STANDARD.encode(text).into(), None));
            }
            return Ok((text.into(), Some(splices.into_iter().map(|splice| splice.moved(self.bom.len())).collect())));
        }
        Err(Problem::Unwritable(self.format))
    }
}
