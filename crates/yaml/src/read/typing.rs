//! The type of a scalar, from its style and its tag.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::scalar::{is_timestamp, resolve_non_string, resolve_plain};
use crate::{Node, Text};

/// `core_tag` is the name after `!!`, or empty for a tag of another family.
pub(super) fn tagged(core_tag: &str, text: &str) -> Result<Node, String> {
    let value = match (core_tag, resolve_plain(text)) {
        ("int", value @ (Node::Int(_) | Node::UInt(_)))
        | ("float", value @ Node::Float(_))
        | ("bool", value @ Node::Bool(_))
        | ("null", value @ Node::Null) => Some(value),
        ("float", Node::Int(number)) => Some(Node::Float(number as f64)),
        ("int" | "float" | "bool" | "null", _) => None,
        ("timestamp", _) => is_timestamp(text).then(|| text.into()),
        ("binary", _) => {
            BASE64_STANDARD.decode(text.replace(['\n', '\r'], "")).ok().map(|data| Text::from(data).into())
        }
        _ => Some(text.into()),
    };
    value.ok_or_else(|| format!("this value cannot be read as !!{core_tag}"))
}

/// Refuses a plain scalar that is outside ytt's strict subset.
pub(super) fn check_strict(text: &str) -> Result<(), String> {
    let objection = match resolve_non_string(text) {
        Some(_) if matches!(text, "" | "true" | "false") || is_json_number(text) => return Ok(()),
        Some(value) => format!("could be a string or a {}", value.type_name()),
        None if is_timestamp(text) => "could be a string or a timestamp".into(),
        None if text.contains(char::is_whitespace) => "holds white space".into(),
        None if text.contains(':') => "holds a colon".into(),
        None if text.contains("---") => "holds `---`".into(),
        None => return Ok(()),
    };
    Err(format!("strict parsing needs quotes around '{text}', which {objection}"))
}

/// Whether a text that reads as a YAML number is also spelled as JSON would.
fn is_json_number(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    [whole, fraction, exponent.trim_start_matches(['+', '-'])].into_iter().all(is_digits)
        && (whole == "0" || !whole.starts_with('0'))
}
