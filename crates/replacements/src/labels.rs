//! Label selectors in kubectl's syntax, which kustomize applies to annotations too.

use std::borrow::Cow;

use overprint_yaml::Node;

use crate::index::Fact;
use crate::value::text_of;

#[derive(Clone, Debug, Default)]
pub(crate) struct LabelSelector {
    terms: Vec<Term>,
    /// The length of the selector's text, which bounds the work of matching it.
    pub length: usize,
}

#[derive(Clone, Debug)]
struct Term {
    key: String,
    test: Test,
}

#[derive(Clone, Debug)]
enum Test {
    Exists,
    Absent,
    In(Vec<String>),
    NotIn(Vec<String>),
    Above(i64),
    Below(i64),
}

impl LabelSelector {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let mut in_set = false;
        let between_terms = |character| {
            in_set = character == '(' || (in_set && character != ')');
            character == ',' && !in_set
        };
        let terms = text.split(between_terms).map(str::trim).map(|term| {
            Term::parse(term).ok_or_else(|| {
                format!("`{term}` is none of key, !key, key=value, key!=value, key in (a,b), key notin (a,b), key>1")
            })
        });
        Ok(Self { terms: terms.collect::<Result<_, _>>()?, length: text.len() })
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// What is true of every object whose labels match.
    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        self.terms.iter().filter_map(|Term { key, test }| match test {
            Test::In(values) if values.len() == 1 => Some(Fact::label(key, &values[0])),
            _ => None,
        })
    }

    pub fn matches(&self, labels: Option<&Node>) -> bool {
        self.terms.iter().all(|Term { key, test }| {
            let value = labels.and_then(|labels| labels.get(key)).map(label_text);
            let is_among = |values: &[String]| value.as_ref().is_some_and(|value| values.iter().any(|v| v == value));
            let number = || value.as_ref()?.parse::<i64>().ok();
            match test {
                Test::Exists => value.is_some(),
                Test::Absent => value.is_none(),
                Test::In(values) => is_among(values),
                Test::NotIn(values) => !is_among(values),
                Test::Above(bound) => number().is_some_and(|number| number > *bound),
                Test::Below(bound) => number().is_some_and(|number| number < *bound),
            }
        })
    }
}

impl Term {
    fn parse(text: &str) -> Option<Self> {
        let (key, test) = match text.strip_prefix('!') {
            Some(key) => (word(key)?, Test::Absent),
            None => {
                let (key, rest) = text.split_at(text.find(is_syntax).unwrap_or(text.len()));
                (key.to_owned(), Test::parse(rest.trim())?)
            }
        };
        (!key.is_empty()).then_some(Self { key, test })
    }
}

impl Test {
    fn parse(text: &str) -> Option<Self> {
        if text.is_empty() {
            return Some(Self::Exists);
        }
        let operator = ["==", "!=", "=", ">", "<", "in", "notin"].into_iter().find(|start| text.starts_with(start))?;
        let operand = text[operator.len()..].trim();
        let set = || operand.strip_prefix('(')?.strip_suffix(')')?.split(',').map(word).collect::<Option<_>>();
        Some(match operator {
            "in" => Self::In(set()?),
            "notin" => Self::NotIn(set()?),
            ">" => Self::Above(operand.parse().ok()?),
            "<" => Self::Below(operand.parse().ok()?),
            "!=" => Self::NotIn(vec![word(operand)?]),
            _ => Self::In(vec![word(operand)?]),
        })
    }
}

pub(crate) fn label_text(value: &Node) -> Cow<'_, str> {
    text_of(value).unwrap_or_default()
}

fn is_syntax(character: char) -> bool {
    character.is_whitespace() || "=!<>(),".contains(character)
}

fn word(text: &str) -> Option<String> {
    Some(text.trim()).filter(|word| !word.contains(is_syntax)).map(str::to_owned)
}
