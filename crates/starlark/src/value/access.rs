//! Attributes, indexes, slices and `in`.

use bstr::ByteSlice;
use overprint_yaml::Text;

use super::{Range, float_to_int};
use crate::builtins::Methods;
use crate::{Budget, Error, Result, Thread, Value, closest, is_identifier};

impl Value {
    #[inline]
    pub fn attribute(&self, budget: &Budget, name: &[u8]) -> Result<Option<Self>> {
        match self {
            Self::Struct(fields) => fields.get(budget, name),
            Self::Object(object) => Ok(object.clone().attribute(name)),
            _ => Ok(Methods::named(name).of(self).map(|method| self.clone().bind(method))),
        }
    }

    #[inline]
    pub fn required_attribute(&self, budget: &Budget, name: &Text) -> Result<Self> {
        self.attribute(budget, name)?.ok_or_else(|| self.no_attribute(name))
    }

    /// What `dir` gives, unsorted.
    pub fn attribute_names(&self) -> Vec<Text> {
        match self {
            Self::Struct(fields) => fields.names().cloned().collect(),
            Self::Object(object) => object.attribute_names(),
            _ => Methods::all_of(self).iter().map(|method| method.name.into()).collect(),
        }
    }

    #[cold]
    fn no_attribute(&self, name: &Text) -> Error {
        let error = Error::new(format!("{} has no .{name} field or method", self.type_name()));
        let names = self.attribute_names();
        let help = match (closest(&name.to_str_lossy(), names.iter().map(Text::to_str_lossy)), self) {
            (Some(near), _) if is_identifier(near.as_bytes()) => Some(format!("did you mean `.{near}`?")),
            (Some(near), _) => Some(format!("did you mean `[{near:?}]`?")),
            (None, Self::Object(object)) => object.attribute_help(name),
            (None, Self::Dict(_)) => Some(format!("read a dict's entry as `[\"{name}\"]`")),
            (None, Self::Struct(_)) if matches!(name.as_bytes(), b"get" | b"items" | b"keys" | b"values") => {
                Some("a struct has no methods: use `getattr(s, name, default)`, or `dict(s)` to get a dict".into())
            }
            (None, Self::Struct(_)) => Some(list_names("fields", &names)),
            _ => None,
        };
        help.into_iter().fold(error, Error::with_help)
    }

    #[inline]
    pub fn index(&self, budget: &Budget, key: &Self) -> Result<Self> {
        match self {
            Self::List(list) => {
                let items = list.borrow();
                Ok(items[resolve_index(key, items.len(), "list")?].clone())
            }
            Self::Dict(dict) => dict.borrow().get(budget, key)?.cloned().ok_or_else(|| self.no_key(key)),
            Self::Tuple(items) => Ok(items[resolve_index(key, items.len(), "tuple")?].clone()),
            Self::Str(text) => resolve_index(key, text.len(), "string").map(|place| text[place..=place].into()),
            Self::Range(range) => Ok(Self::Int(range.at(resolve_index(key, range.len, "range")? as i64))),
            Self::Struct(fields) => {
                let name = key.expect_str()?;
                budget.scan(name.len())?;
                fields.get(budget, name)?.ok_or_else(|| self.no_key(key))
            }
            Self::Object(object) => object.clone().index(budget, key),
            _ => Err(Error::new(format!("unhandled index operation {}[{}]", self.type_name(), key.type_name()))),
        }
    }

    #[cold]
    fn no_key(&self, key: &Self) -> Error {
        let names = match self {
            Self::Dict(dict) => {
                dict.borrow().iter().take(500).filter_map(|(key, _)| key.expect_str().ok().cloned()).collect()
            }
            _ => self.attribute_names(),
        };
        key.missing_from(self.type_name(), &names)
    }

    /// The error for this key not being among those of a container.
    #[cold]
    pub fn missing_from(&self, container: &str, keys: &[Text]) -> Error {
        let error = Error::new(format!("key {} not in {container}", self.excerpt()));
        let Self::Str(written) = self else { return error };
        let error = error.suggesting(&written.to_str_lossy(), keys.iter().map(Text::to_str_lossy));
        if error.help.is_empty() { error.with_help(list_names("keys", keys)) } else { error }
    }

    pub(crate) fn set_index(&self, thread: &mut Thread, key: &Self, value: Self) -> Result<()> {
        match self {
            Self::List(list) => {
                let mut items = list.change(thread)?;
                let place = resolve_index(key, items.len(), "list")?;
                items[place] = value;
                Ok(())
            }
            Self::Dict(dict) => dict.change(thread)?.insert(&thread.budget, key.clone(), value).map(drop),
            _ => Err(Error::new(format!("{} value does not support item assignment", self.type_name()))),
        }
    }

    pub fn contains(&self, budget: &Budget, item: &Self) -> Result<bool> {
        match (self, item) {
            (Self::List(list), _) => Ok(item.position_in(budget, &list.borrow())?.is_some()),
            (Self::Tuple(items), _) => Ok(item.position_in(budget, items)?.is_some()),
            (Self::Dict(dict), _) => match dict.borrow().get(budget, item) {
                Err(error) if error.is_limit() => Err(error),
                found => Ok(matches!(found, Ok(Some(_)))),
            },
            (Self::Set(set), _) => Ok(set.borrow().get(budget, item)?.is_some()),
            (Self::Struct(fields), Self::Str(name)) => budget.scan(name.len()).map(|()| fields.has(name)),
            (Self::Struct(_), _) | (Self::Range(_), Self::BigInt(_)) => Ok(false),
            (Self::Str(text), Self::Str(part)) => {
                budget.scan(text.len() + part.len()).map(|()| text.contains_str(part))
            }
            (Self::Range(range), Self::Int(number)) => Ok(range.holds(*number)),
            (Self::Range(_), Self::Float(number)) => self.contains(budget, &float_to_int(*number)?),
            (Self::Str(_), _) => Err(wrong_left_operand("string", "string", item)),
            (Self::Range(_), _) => Err(wrong_left_operand("range", "integer", item)),
            (Self::Object(object), _) => object.clone().contains(budget, item),
            _ => Err(Error::new(format!("unknown binary op: {} in {}", item.type_name(), self.type_name()))),
        }
    }

    pub fn position_in(&self, budget: &Budget, items: &[Self]) -> Result<Option<usize>> {
        for (place, candidate) in items.iter().enumerate() {
            budget.spend(1)?;
            if candidate.equals(budget, self)? {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    pub(crate) fn slice(&self, budget: &Budget, bounds: [&Self; 3]) -> Result<Self> {
        fn pick<T: Clone>(budget: &Budget, items: &[T], bounds: [&Value; 3]) -> Result<Vec<T>> {
            let places = slice_places(items.len(), bounds)?;
            budget.allocate_items::<T>(places.len)?;
            budget.spend(places.len)?;
            Ok((0..places.len as i64).map(|n| items[places.at(n) as usize].clone()).collect())
        }
        match self {
            Self::Str(text) if bounds[2].is_none() => {
                let places = slice_places(text.len(), bounds)?;
                budget.allocate(places.len)?;
                Ok(text[places.start as usize..][..places.len].into())
            }
            Self::Str(text) => pick(budget, text, bounds).map(Self::from),
            Self::List(list) => pick(budget, &list.borrow(), bounds).map(Self::list),
            Self::Tuple(items) => pick(budget, items, bounds).map(Self::tuple),
            Self::Range(range) => {
                let places = slice_places(range.len, bounds)?;
                let step = range.step.saturating_mul(places.step);
                let sliced =
                    Range { start: range.at(places.start), stop: range.at(places.stop), step, len: places.len };
                Ok(Self::Range(sliced.into()))
            }
            _ => {
                let error = Error::new(format!("invalid slice operand {}", self.type_name()));
                Err(if self.is_iterable() { error.with_help("convert it with `list(...)` first") } else { error })
            }
        }
    }
}

fn wrong_left_operand(container: &str, expected: &str, item: &Value) -> Error {
    Error::new(format!("'in <{container}>' requires {expected} as left operand, not {}", item.type_name()))
}

fn list_names(noun: &str, names: &[Text]) -> String {
    const SHOWN: usize = 12;
    let shown: Vec<_> = names.iter().take(SHOWN).map(|name| format!("{name:.60}")).collect();
    match names.len() {
        0 => format!("it has no {noun}"),
        1..=SHOWN => format!("its {noun} are {}", shown.join(", ")),
        count => format!("its {noun} are {} and {} more", shown.join(", "), count - SHOWN),
    }
}

/// The place that an index means, counting from the end if it is negative.
#[inline(always)]
pub(crate) fn resolve_index(index: &Value, len: usize, container: &str) -> Result<usize> {
    let place = match *index {
        Value::Int(written) => usize::try_from(if written < 0 { written + len as i64 } else { written }).ok(),
        _ => None,
    };
    place.filter(|place| *place < len).ok_or_else(|| bad_index(index, len, container))
}

#[cold]
fn bad_index(index: &Value, len: usize, container: &str) -> Error {
    Error::new(match index {
        Value::Int(written) if len == 0 => format!("index {written} out of range: empty {container}"),
        Value::Int(written) => format!("{container} index {written} out of range [-{len}:{}]", len - 1),
        _ => format!("{container} index: got {}, want int", index.type_name()),
    })
}

/// The place that an optional start or end means, kept within `0..=len`.
pub(crate) fn clamp_bound(bound: Option<&Value>, default: usize, len: usize) -> Result<usize> {
    Ok(place_of(bound.unwrap_or(&Value::None), default as i64, len)?.clamp(0, len as i64) as usize)
}

fn place_of(bound: &Value, default: i64, len: usize) -> Result<i64> {
    if bound.is_none() {
        return Ok(default);
    }
    bound.expect_int().map(|written| if written < 0 { written + len as i64 } else { written })
}

fn slice_places(len: usize, [start, stop, step]: [&Value; 3]) -> Result<Range> {
    match if step.is_none() { 1 } else { step.expect_int()? } {
        0 => Err(Error::new("zero is not a valid slice step")),
        step @ 1.. => {
            let (start, stop) = (clamp_bound(Some(start), 0, len)?, clamp_bound(Some(stop), len, len)?);
            Ok(Range::new(start as i64, stop.max(start) as i64, step))
        }
        step => {
            let last = len as i64 - 1;
            let (start, stop) = (place_of(start, last, len)?.min(last), place_of(stop, -1, len)?.max(-1));
            Ok(Range::new(start.max(stop), stop, step))
        }
    }
}
