//! The named rules, which `@ytt:assert` also offers as objects.

use overprint_starlark::{Budget, Comparison, Error, Result, Value};
use overprint_yaml::Node;

use crate::convert::{to_node, to_plain};
use crate::diagnostic::{excerpt, key_text};

#[derive(Clone)]
pub(crate) enum Check {
    MinLength(i64),
    MaxLength(i64),
    Min(Node),
    Max(Node),
    NotNull,
    /// Among these keys, or among all.
    OneNotNull(Option<Node>),
    OneOf(Node),
}

impl Check {
    /// A length may be written as a float, whose whole part counts.
    pub fn length(value: &Value) -> Result<i64> {
        if let Value::Float(number) = value { Value::truncated(*number)?.expect_int() } else { value.expect_int() }
    }

    pub fn sequence(budget: &Budget, value: &Value) -> Result<Node> {
        if !value.is_iterable() {
            return Err(value.is_not("a sequence"));
        }
        to_node(budget, &Value::list(value.to_vec(budget)?))
    }

    /// What a value must be.
    pub fn describe(&self) -> String {
        match self {
            Self::MinLength(length) => format!("length >= {length}"),
            Self::MaxLength(length) => format!("length <= {length}"),
            Self::Min(bound) => format!("a value >= {}", excerpt(bound)),
            Self::Max(bound) => format!("a value <= {}", excerpt(bound)),
            Self::NotNull => "not null".into(),
            Self::OneNotNull(None) => "exactly one of all children to be not null".into(),
            Self::OneNotNull(Some(keys)) => format!("exactly one of {} to be not null", excerpt(keys)),
            Self::OneOf(allowed) => format!("one of {}", excerpt(allowed)),
        }
    }

    /// Fails with the message that `assert.try_to` gives.
    pub fn run(&self, budget: &Budget, value: &Value) -> Result<()> {
        let plain = || to_plain(budget, &to_node(budget, value)?);
        let length = || {
            let length = value
                .length()
                .ok_or_else(|| Error::new(format!("len: value of type {} has no len", value.type_name())));
            length.map(|length| length as i64)
        };
        let within = |bound: &Node, comparison, breach: &str| {
            let bound = to_plain(budget, bound)?;
            if plain()?.compare(budget, comparison, &bound)? {
                return Ok(None);
            }
            let mut text = format!("fail: value {breach} ").into_bytes();
            bound.write_str(budget, &mut text).map(|()| Some(String::from_utf8_lossy(&text).into_owned()))
        };
        let complaint = match self {
            Self::MinLength(min) => {
                Some(length()?).filter(|length| length < min).map(|length| format!("fail: length = {length}"))
            }
            Self::MaxLength(max) => {
                Some(length()?).filter(|length| length > max).map(|length| format!("fail: length = {length}"))
            }
            Self::Min(bound) => within(bound, Comparison::GreaterOrEqual, "<")?,
            Self::Max(bound) => within(bound, Comparison::LessOrEqual, ">")?,
            Self::NotNull => value.is_none().then(|| "fail: value is null".into()),
            Self::OneNotNull(keys) => one_not_null(budget, value, keys.as_ref())?,
            Self::OneOf(allowed) => (!to_plain(budget, allowed)?.contains(budget, &plain()?)?)
                .then(|| "fail: not one of allowed values".into()),
        };
        complaint.map_or(Ok(()), |complaint| Err(Error::new(complaint)))
    }
}

fn one_not_null(budget: &Budget, value: &Value, keys: Option<&Node>) -> Result<Option<String>> {
    let node = to_node(budget, value)?;
    let map = node.as_map().ok_or_else(|| value.is_not("a map or dict").raised_by("check"))?;
    let keys: Vec<&Node> = match keys {
        Some(keys) => budget.admit(keys).map(|_| keys.children().map(|key| &key.value).collect())?,
        None => map.iter().map(|entry| &entry.key).collect(),
    };
    let is_set = |key: &&Node| map.position(key).is_some_and(|place| !map[place].item.value.is_null());
    let set: Vec<_> = keys.iter().copied().filter(is_set).map(|key| format!("{:?}", key_text(key))).collect();
    Ok(match set.len() {
        0 if keys.is_empty() => Some("check: value is empty".into()),
        0 => Some("check: all values are null".into()),
        1 => None,
        _ => Some(format!("check: [{}] are not null", set.join(", "))),
    })
}
