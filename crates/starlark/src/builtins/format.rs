//! `%` and `.format`.

use bstr::ByteSlice;

use super::functions::character;
use super::letters::code_points;
use crate::value::{float_to_int, write_float};
use crate::{Args, Budget, Error, Result, Value};

pub(crate) fn interpolate(budget: &Budget, template: &[u8], operand: &Value) -> Result<Value> {
    budget.spend(16 + template.len() / 2)?;
    let values = if let Value::Tuple(values) = operand { values } else { std::slice::from_ref(operand) };
    let (mut out, mut rest, mut used) = (Vec::with_capacity(template.len() + 32), template, 0);
    while let Some(at) = rest.find_byte(b'%') {
        out.extend_from_slice(&rest[..at]);
        rest = &rest[at + 1..];
        if let Some(after) = rest.strip_prefix(b"%") {
            out.push(b'%');
            rest = after;
            continue;
        }
        let value = match rest.strip_prefix(b"(") {
            Some(keyed) => {
                let (key, after) = keyed.split_once_str(")").ok_or_else(|| Error::new("incomplete format key"))?;
                rest = after;
                operand.index(budget, &key.into())?
            }
            None => values.get(used).cloned().ok_or_else(|| Error::new("not enough arguments for format string"))?,
        };
        let (conversion, after) = rest.split_first().ok_or_else(|| Error::new("incomplete format"))?;
        convert(budget, &mut out, *conversion, &value)?;
        (rest, used) = (after, used + 1);
    }
    if used < values.len() {
        return Err(Error::new("too many arguments for format string"));
    }
    out.extend_from_slice(rest);
    Ok(out.into())
}

fn convert(budget: &Budget, out: &mut Vec<u8>, conversion: u8, value: &Value) -> Result<()> {
    let name = char::from(conversion);
    let needs = |kind| Error::new(format!("%{name} format requires {kind}, not {}", value.type_name()));
    match (conversion, value) {
        (b's', _) => value.write_str(budget, out),
        (b'r', _) | (b'd' | b'i', Value::Int(_) | Value::BigInt(_)) => value.write_repr(budget, out),
        (b'd' | b'i' | b'o' | b'x' | b'X', Value::Float(number)) => {
            convert(budget, out, conversion, &float_to_int(*number)?)
        }
        (b'o' | b'x' | b'X', Value::Int(_) | Value::BigInt(_)) => {
            let digits = value.digits(budget, if conversion == b'o' { 8 } else { 16 })?;
            Value::from(if conversion == b'X' { digits.to_ascii_uppercase() } else { digits }).write_str(budget, out)
        }
        (b'd' | b'i' | b'o' | b'x' | b'X', _) => Err(needs("integer")),
        (b'e' | b'f' | b'g' | b'E' | b'F' | b'G', _) => {
            let start = out.len();
            write_float(out, value.to_float().ok_or_else(|| needs("float"))?, conversion);
            budget.check_memory(3 * out.len())?;
            budget.spend(16 * (out.len() - start))
        }
        (b'c', Value::Int(_)) => character(value)?.write_str(budget, out),
        (b'c', Value::Str(text)) if code_points(text).take(2).count() == 1 => value.write_str(budget, out),
        (b'c', _) => Err(needs("an int or a single character")),
        (b'%', _) => Value::from("%").write_str(budget, out),
        _ => Err(Error::new(format!("unknown conversion %{name}")).with_help("`%` takes no flags, width or precision")),
    }
}

pub(super) fn format(budget: &Budget, template: &[u8], args: Args<'_>) -> Result<Value> {
    budget.spend(16 + template.len() / 2)?;
    let (mut out, mut rest) = (Vec::with_capacity(template.len() + 32), template);
    let mut fields = Fields { args, automatic: 0, is_numbered: false };
    while let Some(at) = memchr::memchr2(b'{', b'}', rest) {
        out.extend_from_slice(&rest[..at]);
        rest = match &rest[at..] {
            [brace, second, after @ ..] if brace == second => {
                out.push(*brace);
                after
            }
            [b'{', after @ ..] => {
                let end = after.find_byte(b'}').ok_or_else(|| Error::new("unmatched '{' in format"))?;
                fields.write(budget, &mut out, &after[..end])?;
                &after[end + 1..]
            }
            _ => return Err(Error::new("single '}' in format").with_help("write `}}` for a brace")),
        };
    }
    out.extend_from_slice(rest);
    Ok(out.into())
}

struct Fields<'a> {
    args: Args<'a>,
    /// How many `{}` have been filled.
    automatic: usize,
    is_numbered: bool,
}

impl<'a> Fields<'a> {
    fn write(&mut self, budget: &Budget, out: &mut Vec<u8>, field: &[u8]) -> Result<()> {
        budget.spend(4 + self.args.named.len())?;
        let field = field.strip_suffix(b":").unwrap_or(field);
        if field.contains(&b':') {
            return Err(Error::new("format specs, as in `{:>5}`, are not supported"));
        }
        let name_length = field.find_byte(b'!').unwrap_or(field.len());
        let value = self.argument(&field[..name_length])?;
        match &field[name_length..] {
            b"" | b"!s" => value.write_str(budget, out),
            b"!r" => value.write_repr(budget, out),
            other => Err(Error::new(format!("unknown conversion {:.20}", other.to_str_lossy()))),
        }
    }

    fn argument(&mut self, name: &[u8]) -> Result<&'a Value> {
        if !name.iter().all(u8::is_ascii_digit) {
            let found = self.args.named.iter().find(|(keyword, _)| **keyword == *name);
            return found.map(|(_, value)| value).ok_or_else(|| {
                Error::new(format!("keyword {:.60} not found", name.to_str_lossy()))
                    .suggesting(&name.to_str_lossy(), self.args.named.iter().map(|(keyword, _)| keyword.to_str_lossy()))
            });
        }
        let place = if name.is_empty() {
            self.automatic += 1;
            self.automatic - 1
        } else {
            self.is_numbered = true;
            name.to_str_lossy().parse().unwrap_or(usize::MAX)
        };
        if self.is_numbered && self.automatic > 0 {
            return Err(Error::new("cannot mix automatic field numbering with manual field specification"));
        }
        self.args.positional.get(place).ok_or_else(|| Error::new("tuple index out of range"))
    }
}
