//! `int` and `float`.

use bstr::ByteSlice;
use num_bigint::BigInt;

use crate::value::float_to_int;
use crate::{Args, Budget, Error, Result, Thread, Value};

pub(super) fn int(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    match args.parameters(["x", "base"])? {
        [None, _] => Err(Error::new("missing argument for x")),
        [Some(Value::Str(text)), base] => parse_int(&thread.budget, text, base.map_or(Ok(10), Value::expect_int)?),
        [_, Some(_)] => Err(Error::new("can't convert non-string with explicit base")),
        [Some(Value::Bool(flag)), _] => Ok(Value::Int((*flag).into())),
        [Some(Value::Float(number)), _] => float_to_int(*number),
        [Some(number @ (Value::Int(_) | Value::BigInt(_))), _] => Ok(number.clone()),
        [Some(other), _] => Err(Error::new(format!("cannot convert {} to int", other.type_name()))),
    }
}

fn parse_int(budget: &Budget, text: &[u8], base: i64) -> Result<Value> {
    if base != 0 && !(2..=36).contains(&base) {
        return Err(Error::new("base must be an integer >= 2 && <= 36"));
    }
    let invalid = || {
        Error::new(format!("invalid literal with base {base}")).with_subject(text[..text.len().min(200)].to_str_lossy())
    };
    let unsigned = text.strip_prefix(b"-").or_else(|| text.strip_prefix(b"+")).unwrap_or(text);
    let (radix, digits) = match (unsigned, base) {
        ([b'0', b'x' | b'X', digits @ ..], 0 | 16) => (16, digits),
        ([b'0', b'o' | b'O', digits @ ..], 0 | 8) => (8, digits),
        ([b'0', b'b' | b'B', digits @ ..], 0 | 2) => (2, digits),
        ([b'0', ..], 0) if unsigned.iter().any(|digit| *digit != b'0') => return Err(invalid()),
        (digits, 0) => (10, digits),
        (digits, _) => (base as u32, digits),
    };
    budget.spend(digits.len().saturating_mul(1 + digits.len() / 128))?;
    if !digits.iter().all(u8::is_ascii_alphanumeric) {
        return Err(invalid());
    }
    let sign = if text.starts_with(b"-") { -1 } else { 1 };
    match i64::from_str_radix(&digits.to_str_lossy(), radix) {
        Ok(magnitude) => Ok(Value::Int(sign * magnitude)),
        Err(_) => BigInt::parse_bytes(digits, radix).map(|magnitude| (magnitude * sign).into()).ok_or_else(invalid),
    }
}

pub(super) fn float(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let number = match args.with_optional()? {
        ([], [None]) => 0.0,
        ([], [Some(Value::Bool(flag))]) => f64::from(*flag),
        ([], [Some(Value::Str(text))]) => {
            thread.budget.spend(16 + text.len())?;
            let invalid = || Error::new("invalid float literal").with_subject(format!("{text:.200}"));
            float_from_text(&text.to_str_lossy()).ok_or_else(invalid)?
        }
        ([], [Some(other)]) => other.to_float().ok_or_else(|| other.is_not("a number or a string"))?,
    };
    Ok(Value::Float(number))
}

/// Reads a decimal float as Go does: underscores may part digits, and an overflow is an error.
fn float_from_text(text: &str) -> Option<f64> {
    let is_digit = |c: char| c.is_ascii_digit();
    if !text.match_indices('_').all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit)) {
        return None;
    }
    text.replace('_', "").parse().ok().filter(|number: &f64| number.is_finite() || !text.contains(is_digit))
}
