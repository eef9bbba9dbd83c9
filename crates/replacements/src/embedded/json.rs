//! Embedded JSON. Comments and trailing commas are accepted, as many programs' settings files have them.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use overprint_yaml::{JsonStyle, Node, write_json};

use super::layout::{Parsed, Style};
use super::{Format, SyntaxError};
use crate::error::Problem;
use crate::value::text_of;

const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) fn parse(text: &str) -> Result<Parsed, SyntaxError> {
    let tree = parse_to_ast(text, &CollectOptions::default(), &OPTIONS)
        .map_err(|error| SyntaxError::new(text, error.range().start, error.kind()))?;
    match &tree.value {
        Some(value) => convert(text, value, 0),
        None => Ok(Parsed::new(Node::Null, Style::Scalar, text.len()..text.len())),
    }
}

fn convert(text: &str, value: &Value, depth: usize) -> Result<Parsed, SyntaxError> {
    let range = value.start()..value.end();
    SyntaxError::check_depth(text, range.start, depth)?;
    let scalar = match value {
        Value::Object(object) => {
            let entries = object.properties.iter().map(|property| {
                let value = convert(text, &property.value, depth + 1)?;
                Ok((property.name.as_str().into(), value.after_key_at(property.name.start())))
            });
            return Ok(Parsed::map(entries.collect::<Result<_, _>>()?, Style::Flow, range));
        }
        Value::Array(array) => {
            let items = array.elements.iter().map(|item| convert(text, item, depth + 1));
            return Ok(Parsed::list(items.collect::<Result<_, _>>()?, Style::Flow, range));
        }
        Value::StringLit(string) => string.value.as_ref().into(),
        Value::NumberLit(number) => (number.value.parse().map(Node::Int))
            .or_else(|_| number.value.parse().map(Node::UInt))
            .or_else(|_| number.value.parse().map(Node::Float))
            .map_err(|error| SyntaxError::new(text, range.start, error))?,
        Value::BooleanLit(flag) => flag.value.into(),
        Value::NullKeyword(_) => Node::Null,
    };
    Ok(Parsed::new(scalar, Style::Scalar, range))
}

pub(super) fn string(text: &str) -> String {
    let mut out = Vec::new();
    // Only numbers and keys can fail.
    let _ = write_json(&mut out, &text.into(), JsonStyle { indent: 0, escape_html: false });
    String::from_utf8_lossy(&out).into_owned()
}

pub(super) fn scalar(value: &Node) -> Result<String, Problem> {
    match value {
        Node::Float(number) if !number.is_finite() => {
            Err(Problem::Inexpressible { format: Format::Json, what: "an infinite number or NaN" })
        }
        _ => Ok(text_of(value).map_or_else(|| "null".into(), Into::into)),
    }
}
