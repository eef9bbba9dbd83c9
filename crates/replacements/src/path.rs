//! Field paths in kustomize's syntax, and the JSON Pointers that may continue them.

use overprint_yaml::{Map, Node, Pos, Seq, resolve_plain};

use crate::budget::{Budget, MAX_DEPTH};
use crate::embedded::Format;
use crate::error::Problem;
use crate::pattern::{Pattern, Patterns, has_operators};
use crate::value::{kind_of, text_of};

#[derive(Clone, Debug)]
pub(crate) struct Path {
    pub steps: Vec<Step>,
    pub pos: Pos,
    /// The path as it was written.
    pub text: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub kind: StepKind,
    /// The key that the step names in a map.
    pub key: String,
    /// Where the step ends in the path's text.
    end: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum StepKind {
    Key,
    Index(usize),
    /// `-`: the last item of a source, a new item of a target.
    Dash,
    Wildcard,
    Lookup(Lookup),
    /// Between `fieldPath` and `formatPath`: the string here is a document.
    Document(Option<Format>),
}

/// `[key=value]`, or `[=value]` with an empty key.
#[derive(Clone, Debug)]
pub(crate) struct Lookup {
    pub key: String,
    pub value: String,
    /// None where the value is plain text, or is no valid expression, as `*.example.com` is not.
    pattern: Option<Pattern>,
}

impl Path {
    pub fn parse(text: &str, pos: Pos, patterns: &mut Patterns) -> Result<Self, String> {
        let mut path = Self { steps: Vec::new(), pos, text: text.to_owned() };
        let mut start = 0;
        while start < text.len() {
            let rest = &text[start..];
            let length = part_length(rest).ok_or("a `[` is not closed")?;
            if length > 0 {
                let (kind, key) = parse_part(rest[..length].replace("\\.", "."), patterns);
                path.push(kind, key, start + length)?;
            }
            start += length + 1;
        }
        if path.steps.is_empty() { Err("the path is empty".into()) } else { Ok(path) }
    }

    /// Continues the path into the string at its end, along a JSON Pointer.
    pub fn continue_into(&mut self, format: Option<Format>, pointer: &str) -> Result<(), String> {
        if !pointer.is_empty() && !pointer.starts_with('/') {
            return Err(format!("formatPath `{pointer}` is a JSON Pointer, and must start with `/`"));
        }
        self.push(StepKind::Document(format), String::new(), self.text.len())?;
        for token in pointer.split('/').skip(1) {
            if token.split('~').skip(1).any(|escaped| !escaped.starts_with(['0', '1'])) {
                return Err(format!("formatPath `{pointer}` has a `~` that is not `~0` or `~1`"));
            }
            self.text.extend(["/", token]);
            let key = token.replace("~1", "/").replace("~0", "~");
            self.push(bare_kind(&key), key, self.text.len())?;
        }
        Ok(())
    }

    fn push(&mut self, kind: StepKind, key: String, end: usize) -> Result<(), String> {
        if self.steps.len() == MAX_DEPTH {
            return Err(format!("the path has more than {MAX_DEPTH} parts"));
        }
        self.steps.push(Step { kind, key, end });
        Ok(())
    }

    fn end_of(&self, steps: usize) -> usize {
        self.steps[..steps].last().map_or(0, |step| step.end)
    }

    /// Names, for a message, the node that the first `steps` steps lead to.
    pub fn name_of(&self, steps: usize) -> String {
        if steps == 0 { "the object".into() } else { format!("`{}`", &self.text[..self.end_of(steps)]) }
    }

    /// The text of the path after its first `steps` steps.
    pub fn after(&self, steps: usize) -> &str {
        self.text[self.end_of(steps)..].trim_start_matches('.')
    }

    /// The format that the key before a step suggests, as `app.json` does.
    pub fn format_hint(&self, step: usize) -> Option<Format> {
        Format::of_file(&self.steps[..step].last()?.key)
    }

    /// The complaint for a node that a step cannot be taken from.
    pub fn wrong_kind(&self, step: usize, node: &Node) -> Problem {
        let wanted = match self.steps[step].kind {
            StepKind::Key => "a map",
            StepKind::Document(_) => "a string",
            _ => "a list",
        };
        Problem::WrongKind { at: self.name_of(step), found: kind_of(node), wanted }
    }
}

/// The length of the first part: up to a dot that is neither escaped nor inside leading brackets.
fn part_length(text: &str) -> Option<usize> {
    if text.starts_with('[') {
        return text.find("].").map(|close| close + 1).or(text.ends_with(']').then_some(text.len()));
    }
    Some(text.match_indices('.').map(|(dot, _)| dot).find(|dot| !text[..*dot].ends_with('\\')).unwrap_or(text.len()))
}

fn parse_part(part: String, patterns: &mut Patterns) -> (StepKind, String) {
    let Some(inside) = part.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return (if part == "*" { StepKind::Wildcard } else { bare_kind(&part) }, part);
    };
    let Some((key, value)) = inside.split_once('=') else {
        return (StepKind::Key, inside.to_owned());
    };
    let pattern = has_operators(value).then(|| patterns.compile(value).ok()).flatten();
    (StepKind::Lookup(Lookup { key: key.to_owned(), value: value.to_owned(), pattern }), String::new())
}

fn bare_kind(part: &str) -> StepKind {
    match part.parse() {
        Ok(index) if !part.starts_with('+') => StepKind::Index(index),
        _ if part == "-" => StepKind::Dash,
        _ => StepKind::Key,
    }
}

/// Whether `word` stands in `text` without running into a longer name.
fn has_word(text: &str, word: &str) -> bool {
    let in_name = |character: char| character.is_alphanumeric() || "-_.".contains(character);
    let stands_alone = |(start, _): (usize, &str)| {
        let runs_back = word.starts_with(in_name) && text[..start].ends_with(in_name);
        let runs_on = word.ends_with(in_name) && text[start + word.len()..].starts_with(in_name);
        !runs_back && !runs_on
    };
    !word.is_empty() && text.match_indices(word).any(stands_alone)
}

/// The place of a key in a map, where YAML may have read it as a number or a boolean.
pub(crate) fn place_of(key: &str, map: &Map) -> Option<usize> {
    map.position_of(key.as_bytes()).or_else(|| map.position(&resolve_plain(key)))
}

impl Lookup {
    /// The places of the items whose text equals the value.
    pub fn equal_in(&self, items: &Seq, budget: &Budget) -> Result<Vec<usize>, Problem> {
        self.filter(items, budget, |text| Ok(text == self.value))
    }

    /// The places of the items to change: the equal ones, or else those in which the value is found.
    ///
    /// Plain text that may create an item is found only as a whole word, lest `[name=HOST]` overwrite `DB_HOST`.
    pub fn targets_in(&self, items: &Seq, create: bool, budget: &Budget) -> Result<Vec<usize>, Problem> {
        let equal = self.equal_in(items, budget)?;
        match &self.pattern {
            _ if !equal.is_empty() => Ok(equal),
            Some(pattern) => self.filter(items, budget, |text| pattern.is_found_in(text, budget)),
            None if create => self.filter(items, budget, |text| Ok(has_word(text, &self.value))),
            None => self.filter(items, budget, |text| Ok(text.contains(&self.value))),
        }
    }

    fn filter(
        &self,
        items: &Seq,
        budget: &Budget,
        accepts: impl Fn(&str) -> Result<bool, Problem>,
    ) -> Result<Vec<usize>, Problem> {
        let mut places = Vec::new();
        for (place, item) in items.iter().enumerate() {
            let text = self.compared_in(&item.value).and_then(text_of);
            budget.work(1 + self.key.len() + text.as_ref().map_or(0, |text| text.len()))?;
            if text.map_or(Ok(false), |text| accepts(&text))? {
                places.push(place);
            }
        }
        Ok(places)
    }

    fn compared_in<'n>(&self, item: &'n Node) -> Option<&'n Node> {
        if self.key.is_empty() {
            return Some(item);
        }
        let map = item.as_map()?;
        Some(&map[place_of(&self.key, map)?].item.value)
    }

    /// The value as a created item holds it: `[port=80]` gives a number, `[name=1.10]` a string.
    pub fn created_value(&self) -> Node {
        match resolve_plain(&self.value) {
            typed @ (Node::Int(_) | Node::Bool(_)) if text_of(&typed).is_some_and(|text| text == self.value) => typed,
            _ => self.value.as_str().into(),
        }
    }
}
