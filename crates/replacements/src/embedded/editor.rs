//! Turns changes into splices of a document's text: the part that all three formats share.

use std::ops::Range;

use overprint_yaml::Node;

use super::layout::{Layout, Parsed, Style};
use super::{Format, json, toml, yaml};
use crate::budget::Budget;
use crate::change::{Action, child};
use crate::error::Problem;
use crate::value::text_of;

/// Text to put in the place of a range of bytes.
pub(crate) struct Splice {
    pub(super) range: Range<usize>,
    pub(super) text: String,
}

impl Splice {
    pub(super) fn moved(self, offset: usize) -> Self {
        Self { range: self.range.start + offset..self.range.end + offset, ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Care {
    /// Write as the neighbouring text is written.
    KeepStyle,
    /// Write only what means the same in any surroundings.
    QuoteEverything,
}

/// A node of the document, and its ancestors.
pub(super) struct Place<'a> {
    pub node: &'a Node,
    pub layout: &'a Layout,
    /// The node's key, if its parent is a map.
    pub key: Option<&'a Node>,
    pub parent: Option<Box<Place<'a>>>,
}

impl<'a> Place<'a> {
    pub fn and_ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |place| place.parent.as_deref())
    }

    /// None if the way leads into an alias.
    pub fn find(document: &'a Parsed, at: &[usize]) -> Option<Self> {
        let root = Self { node: &document.node, layout: &document.layout, key: None, parent: None };
        at.iter().try_fold(root, |parent, place| {
            Some(Self {
                node: child(parent.node, *place)?,
                layout: parent.layout.children.get(*place)?,
                key: parent.node.as_map().map(|map| &map[*place].key),
                parent: Some(Box::new(parent)),
            })
        })
    }
}

pub(super) struct Editor<'a> {
    pub text: &'a str,
    pub newline: &'static str,
    pub care: Care,
    pub format: Format,
    /// What follows a comma or a colon: nothing in minified JSON.
    space: &'static str,
    budget: &'a Budget,
    splices: Vec<Splice>,
}

impl<'a> Editor<'a> {
    pub fn new(text: &'a str, format: Format, care: Care, budget: &'a Budget) -> Self {
        let is_minified = format == Format::Json && text.contains("\":") && !text.contains("\": ");
        let (newline, space) = (if text.contains("\r\n") { "\r\n" } else { "\n" }, if is_minified { "" } else { " " });
        Self { text, newline, care, format, space, budget, splices: Vec::new() }
    }

    pub fn edit(&mut self, place: &Place, action: &Action) -> Result<(), Problem> {
        let (key, value) = match action {
            Action::Set(value) if !value.is_collection() && value == place.node => return Ok(()),
            Action::Rewrite { splices: Some(splices), .. } if self.splice_string(place, splices)? => return Ok(()),
            Action::Set(value) | Action::Rewrite { text: value, .. } => {
                return match self.format {
                    Format::Json => self.splice(place.layout.range.clone(), self.inline(value)?),
                    Format::Yaml => yaml::set(self, place, value),
                    Format::Toml => toml::set(self, place, value),
                };
            }
            Action::Insert { key, value } => (Some(key.as_str()), value),
            Action::Append(value) => (None, value),
        };
        match place.layout.style {
            Style::Alias => Err(Problem::ThroughAlias),
            Style::Flow => self.add_to_flow(place.layout, &self.entry(key, value)?),
            Style::Block { indent } => yaml::add(self, place.layout, indent, key, value),
            _ => toml::add(self, place, key, value),
        }
    }

    pub fn splice(&mut self, range: Range<usize>, text: String) -> Result<(), Problem> {
        self.budget.write(text.len())?;
        self.splices.push(Splice { range, text });
        Ok(())
    }

    /// Adds text at the end of the line that holds `offset`, after any comment.
    pub fn add_after_line(&mut self, offset: usize, text: String) -> Result<(), Problem> {
        let end = self.line_end(offset);
        self.splice(end..end, text)
    }

    /// The new text and the splices in order, unless some overlap or are not safe to write.
    pub fn finish(mut self) -> Option<(String, Vec<Splice>)> {
        if self.splices.iter().any(|splice| splice.text.contains(is_treacherous)) {
            return None;
        }
        self.splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        let mut text = String::with_capacity(self.text.len());
        let mut copied = 0;
        for splice in &self.splices {
            text.extend([self.text.get(copied..splice.range.start)?, &splice.text]);
            copied = splice.range.end;
        }
        text.push_str(self.text.get(copied..)?);
        Some((text, self.splices))
    }

    pub fn line_end(&self, offset: usize) -> usize {
        line_end(self.text, offset)
    }

    /// Indents each line of `text` but the first, and gives it the document's line breaks.
    pub fn indented(&self, text: &str, indent: usize) -> Result<String, Problem> {
        self.budget.write(text.matches('\n').count().saturating_mul(indent))?;
        let mut lines = text.split('\n');
        let mut indented = lines.next().unwrap_or_default().to_owned();
        for line in lines {
            indented.push_str(self.newline);
            indented.extend(std::iter::repeat_n(' ', if line.is_empty() { 0 } else { indent }));
            indented.push_str(line);
        }
        Ok(indented)
    }

    /// A value on one line.
    pub fn inline(&self, value: &Node) -> Result<String, Problem> {
        let join =
            |entries: Result<Vec<String>, Problem>| entries.map(|entries| entries.join(&format!(",{}", self.space)));
        match value {
            Node::Seq(items) => Ok(format!("[{}]", join(items.iter().map(|item| self.inline(&item.value)).collect())?)),
            Node::Map(map) => {
                let entries = join(
                    map.iter().map(|entry| self.entry(Some(&self.key_text(&entry.key)?), &entry.item.value)).collect(),
                )?;
                let padding = if self.format == Format::Toml && !map.is_empty() { " " } else { "" };
                Ok(format!("{{{padding}{entries}{padding}}}"))
            }
            Node::Str(text) => Ok(self.string(text.as_str().ok_or(Problem::NotUtf8)?)),
            scalar => match self.format {
                Format::Json => json::scalar(scalar),
                Format::Yaml => Ok(yaml::scalar(scalar)),
                Format::Toml => toml::scalar(scalar),
            },
        }
    }

    pub fn key_text(&self, key: &Node) -> Result<String, Problem> {
        let inexpressible = Problem::Inexpressible { format: self.format, what: "this kind of key" };
        text_of(key).map(Into::into).ok_or(inexpressible)
    }

    /// A map's entry or, without a key, a list's item, on one line.
    pub fn entry(&self, key: Option<&str>, value: &Node) -> Result<String, Problem> {
        let value = self.inline(value)?;
        Ok(match (key, self.format) {
            (None, _) => value,
            (Some(key), Format::Toml) => format!("{} = {value}", toml::key(self, key)),
            (Some(key), _) => format!("{}:{}{value}", self.string(key), self.space),
        })
    }

    fn string(&self, text: &str) -> String {
        let is_plain = self.format == Format::Yaml && self.care == Care::KeepStyle && yaml::is_plain_in_flow(text);
        if is_plain { text.to_owned() } else { self.double_quoted(text) }
    }

    pub fn double_quoted(&self, text: &str) -> String {
        let quoted = match self.format {
            Format::Json => json::string(text),
            Format::Yaml => yaml::double_quoted(text),
            Format::Toml => toml::string(text),
        };
        let mut safe = String::with_capacity(quoted.len());
        for character in quoted.chars() {
            if is_treacherous(character) {
                safe += &format!("\\u{:04x}", u32::from(character));
            } else {
                safe.push(character);
            }
        }
        safe
    }

    /// Adds an entry to a collection in brackets, set off as the last one is.
    pub fn add_to_flow(&mut self, collection: &Layout, entry: &str) -> Result<(), Problem> {
        let Some(last) = collection.children.iter().max_by_key(|child| child.end()) else {
            let inside = collection.range.start + 1;
            return self.splice(inside..inside, entry.to_owned());
        };
        let (end, before) = (last.end(), &self.text[..last.entry]);
        let gap = &before[before.trim_end().len()..];
        let Some((_, indentation)) = gap.rsplit_once('\n') else {
            let gap = if collection.children.len() > 1 { gap } else { self.space };
            return self.splice(end..end, format!(",{gap}{entry}"));
        };
        let line = [self.newline, indentation, entry].concat();
        let after = self.text.get(end..collection.range.end).unwrap_or_default();
        if self.care == Care::QuoteEverything || !after.contains('\n') {
            return self.splice(end..end, format!(",{line}"));
        }
        if after.trim_start().starts_with(',') {
            return self.add_after_line(end, line + ",");
        }
        self.splice(end..end, ",".into())?;
        self.add_after_line(end, line)
    }
}

/// Whether readers of YAML 1.1 refuse a character or take it for a line break. The reader here does neither, so
/// reading back would not show the harm, and any document may end up inside YAML.
fn is_treacherous(character: char) -> bool {
    matches!(character, '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

pub(super) fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find(['\r', '\n']).map_or(text.len(), |length| offset + length)
}
