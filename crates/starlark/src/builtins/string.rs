//! The methods of strings, which count in bytes.

use std::rc::Rc;

use bstr::ByteSlice;
use overprint_yaml::Text;
use overprint_yaml::meter::MeteredVec;

use super::format::format;
use super::letters::{self, code_points};
use crate::value::clamp_bound;
use crate::{Args, Budget, Builtin, Error, Object, Result, Thread, Value};

pub(super) static METHODS: &[Builtin] = &[
    Builtin::new("capitalize", |thread, this, args| whole(thread, this, args, letters::capitalize)),
    Builtin::new("codepoint_ords", |_, this, args| elements(this, args, "codepoint_ords")),
    Builtin::new("codepoints", |_, this, args| elements(this, args, "codepoints")),
    Builtin::new("count", count),
    Builtin::new("elem_ords", |_, this, args| elements(this, args, "elem_ords")),
    Builtin::new("elems", |_, this, args| elements(this, args, "elems")),
    Builtin::new("endswith", |thread, this, args| has_affix(thread, this, args, <[u8]>::ends_with)),
    Builtin::new("find", |thread, this, args| Ok(find(thread, this, args, Side::Left)?.unwrap_or(Value::Int(-1)))),
    Builtin::new("format", |thread, this, args| format(&thread.budget, this.expect_str()?, args)),
    Builtin::new("index", |thread, this, args| find(thread, this, args, Side::Left)?.ok_or_else(not_found)),
    Builtin::new("isalnum", |thread, this, args| {
        consists_of(thread, this, args, |c| letters::is_letter(c) || letters::is_digit(c))
    }),
    Builtin::new("isalpha", |thread, this, args| consists_of(thread, this, args, letters::is_letter)),
    Builtin::new("isdigit", |thread, this, args| consists_of(thread, this, args, letters::is_digit)),
    Builtin::new("islower", |thread, this, args| is_in_case(thread, this, args, lower)),
    Builtin::new("isspace", |thread, this, args| consists_of(thread, this, args, char::is_whitespace)),
    Builtin::new("istitle", |thread, this, args| is_in_case(thread, this, args, letters::title)),
    Builtin::new("isupper", |thread, this, args| is_in_case(thread, this, args, upper)),
    Builtin::new("join", join),
    Builtin::new("lower", |thread, this, args| whole(thread, this, args, lower)),
    Builtin::new("lstrip", |thread, this, args| strip(thread, this, args, &[Side::Left])),
    Builtin::new("partition", |thread, this, args| partition(thread, this, args, Side::Left)),
    Builtin::new("replace", replace),
    Builtin::new("rfind", |thread, this, args| Ok(find(thread, this, args, Side::Right)?.unwrap_or(Value::Int(-1)))),
    Builtin::new("rindex", |thread, this, args| find(thread, this, args, Side::Right)?.ok_or_else(not_found)),
    Builtin::new("rpartition", |thread, this, args| partition(thread, this, args, Side::Right)),
    Builtin::new("rsplit", |thread, this, args| split(thread, this, args, Side::Right)),
    Builtin::new("rstrip", |thread, this, args| strip(thread, this, args, &[Side::Right])),
    Builtin::new("split", |thread, this, args| split(thread, this, args, Side::Left)),
    Builtin::new("splitlines", splitlines),
    Builtin::new("startswith", |thread, this, args| has_affix(thread, this, args, <[u8]>::starts_with)),
    Builtin::new("strip", |thread, this, args| strip(thread, this, args, &[Side::Left, Side::Right])),
    Builtin::new("title", |thread, this, args| whole(thread, this, args, letters::title)),
    Builtin::new("upper", |thread, this, args| whole(thread, this, args, upper)),
];

/// The end of a string that a method works from.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
}

impl Side {
    fn find(self, text: &[u8], part: &[u8]) -> Option<usize> {
        match (self, part) {
            (Self::Left, [byte]) => text.find_byte(*byte),
            (Self::Left, _) => text.find(part),
            (Self::Right, _) => text.rfind(part),
        }
    }
}

/// The receiver, with one pass over its code points paid for.
fn scanned<'a>(budget: &Budget, this: &'a Value) -> Result<&'a Text> {
    let text = this.expect_str()?;
    budget.check_memory(3 * text.len())?;
    budget.spend(if text.is_ascii() { text.len() } else { 8 * text.len() })?;
    Ok(text)
}

fn whole<T: Into<Value>>(
    thread: &mut Thread,
    this: &Value,
    args: Args<'_>,
    method: impl Fn(&[u8]) -> T,
) -> Result<Value> {
    let [] = args.exactly()?;
    Ok(method(scanned(&thread.budget, this)?).into())
}

fn lower(text: &[u8]) -> String {
    if text.is_ascii() { text.to_str_lossy().to_ascii_lowercase() } else { letters::map_chars(text, letters::to_lower) }
}

fn upper(text: &[u8]) -> String {
    if text.is_ascii() { text.to_str_lossy().to_ascii_uppercase() } else { letters::map_chars(text, letters::to_upper) }
}

fn consists_of(thread: &mut Thread, this: &Value, args: Args<'_>, class: fn(char) -> bool) -> Result<Value> {
    whole(thread, this, args, |text| !text.is_empty() && code_points(text).all(|(_, c)| class(c)))
}

fn is_in_case(thread: &mut Thread, this: &Value, args: Args<'_>, convert: fn(&[u8]) -> String) -> Result<Value> {
    whole(thread, this, args, |text| {
        code_points(text).any(|(_, c)| letters::is_cased(c)) && convert(text).as_bytes() == text
    })
}

/// The first argument, the part of the receiver between an optional start and end, and that start.
fn window<'a>(budget: &Budget, this: &'a Value, args: Args<'a>) -> Result<(&'a Value, &'a [u8], usize)> {
    let ([sought], [start, end]) = args.with_optional()?;
    let text = this.expect_str()?;
    let (start, end) = (clamp_bound(start, 0, text.len())?, clamp_bound(end, text.len(), text.len())?);
    budget.scan(sought.length().unwrap_or(0))?;
    Ok((sought, &text[start..end.max(start)], start))
}

fn count(thread: &mut Thread, this: &Value, args: Args<'_>) -> Result<Value> {
    let (part, text, _) = window(&thread.budget, this, args)?;
    let part = part.expect_str()?;
    thread.budget.spend(2 * text.len())?;
    Ok(if part.is_empty() { code_points(text).count() + 1 } else { text.find_iter(part).count() }.into())
}

fn find(thread: &mut Thread, this: &Value, args: Args<'_>, side: Side) -> Result<Option<Value>> {
    let (part, text, start) = window(&thread.budget, this, args)?;
    thread.budget.scan(2 * text.len())?;
    Ok(side.find(text, part.expect_str()?).map(|place| (start + place).into()))
}

fn not_found() -> Error {
    Error::new("substring not found")
}

fn has_affix(thread: &mut Thread, this: &Value, args: Args<'_>, test: fn(&[u8], &[u8]) -> bool) -> Result<Value> {
    let (affix, text, _) = window(&thread.budget, this, args)?;
    let affixes = if let Value::Tuple(several) = affix { several } else { std::slice::from_ref(affix) };
    for affix in affixes {
        let affix = affix.expect_str()?;
        thread.budget.scan(16 + affix.len())?;
        if test(text, affix) {
            return Ok(true.into());
        }
    }
    Ok(false.into())
}

fn join(thread: &mut Thread, this: &Value, args: Args<'_>) -> Result<Value> {
    let [parts] = args.exactly()?;
    let mut out = Vec::with_capacity(64);
    for (place, part) in parts.iter(&thread.budget)?.enumerate() {
        thread.budget.spend(4)?;
        if !matches!(part, Value::Str(_)) {
            return Err(Error::new(format!("in list, want string, got {}", part.type_name())));
        }
        if place > 0 {
            this.write_str(&thread.budget, &mut out)?;
        }
        part.write_str(&thread.budget, &mut out)?;
    }
    Ok(out.into())
}

fn strip(thread: &mut Thread, this: &Value, args: Args<'_>, sides: &[Side]) -> Result<Value> {
    let ([], [unwanted]) = args.with_optional()?;
    let unwanted = unwanted.filter(|value| !value.is_none()).map(Value::expect_str).transpose()?;
    let unwanted = unwanted.map_or(&[][..], |text| text);
    let is_unwanted =
        |c: char| if unwanted.is_empty() { c.is_whitespace() } else { unwanted.chars().any(|other| other == c) };
    let mut text: &[u8] = scanned(&thread.budget, this)?;
    thread.budget.spend(text.len().saturating_mul(unwanted.len() / 4))?;
    for side in sides {
        text = if *side == Side::Left { text.trim_start_with(is_unwanted) } else { text.trim_end_with(is_unwanted) };
    }
    Ok(text.into())
}

fn separator(value: &Value) -> Result<&Text> {
    Some(value.expect_str()?).filter(|text| !text.is_empty()).ok_or_else(|| Error::new("empty separator"))
}

fn partition(thread: &mut Thread, this: &Value, args: Args<'_>, side: Side) -> Result<Value> {
    let separator = separator(&args.exactly::<1>()?[0])?;
    let text = this.expect_str()?;
    thread.budget.allocate(128 + text.len() + separator.len())?;
    let (start, end) = match (side.find(text, separator), side) {
        (Some(start), _) => (start, start + separator.len()),
        (None, Side::Left) => (text.len(), text.len()),
        (None, Side::Right) => (0, 0),
    };
    Ok(Value::tuple(vec![text[..start].into(), text[start..end].into(), text[end..].into()]))
}

/// A count that limits how often something is done; a negative one is no limit.
fn at_most(count: Option<&Value>) -> Result<usize> {
    Ok(usize::try_from(count.map_or(Ok(-1), Value::expect_int)?).unwrap_or(usize::MAX))
}

fn replace(thread: &mut Thread, this: &Value, args: Args<'_>) -> Result<Value> {
    let ([old, new], [count]) = args.with_optional()?;
    let (text, old, _) = (this.expect_str()?, old.expect_str()?, new.expect_str()?);
    thread.budget.allocate(64 + 2 * text.len() + old.len())?;
    let (mut out, mut copied, mut from) = (Vec::with_capacity(text.len()), 0, 0);
    for _ in 0..at_most(count)? {
        let Some(offset) = text.get(from..).and_then(|rest| Side::Left.find(rest, old)) else { break };
        thread.budget.spend(8)?;
        out.extend_from_slice(&text[copied..from + offset]);
        new.write_str(&thread.budget, &mut out)?;
        copied = from + offset + old.len();
        // The empty string is found once between each two code points.
        let next_width = || code_points(&text[copied..]).next().map_or(1, |(bytes, _)| bytes.len());
        from = copied + if old.is_empty() { next_width() } else { 0 };
    }
    out.extend_from_slice(&text[copied..]);
    Ok(out.into())
}

fn list_of<'a>(budget: &Budget, parts: impl Iterator<Item = &'a [u8]>) -> Result<MeteredVec<Value>> {
    let mut items = MeteredVec::new();
    for part in parts {
        budget.spend(8)?;
        items.push(part.into());
    }
    Ok(items)
}

fn split(thread: &mut Thread, this: &Value, args: Args<'_>, side: Side) -> Result<Value> {
    let ([], [by, limit]) = args.with_optional()?;
    let (budget, limit) = (&thread.budget, at_most(limit)?);
    let text = scanned(budget, this)?;
    let Some(by) = by.filter(|by| !by.is_none()) else {
        let mut words = list_of(budget, words(text, limit, side))?;
        if side == Side::Right {
            words.reverse();
        }
        return Ok(Value::list(words));
    };
    let by = separator(by)?;
    // ytt finds separators from the left even for `rsplit`, which matters when they overlap.
    let skipped = if side == Side::Right { text.find_iter(by).count().saturating_sub(limit) } else { 0 };
    let (mut start, mut from, mut found, mut is_done) = (0, 0, 0, false);
    let parts = std::iter::from_fn(|| {
        while found < skipped.saturating_add(limit)
            && let Some(offset) = Side::Left.find(&text[from..], by)
        {
            (found, from) = (found + 1, from + offset + by.len());
            if found > skipped {
                return Some(&text[std::mem::replace(&mut start, from)..from - by.len()]);
            }
        }
        (!std::mem::replace(&mut is_done, true)).then(|| &text[start..])
    });
    list_of(budget, parts).map(Value::list)
}

/// Words as met from one side. After `limit` of them, the rest is one.
fn words(mut rest: &[u8], mut limit: usize, side: Side) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let is_word = |c: char| !c.is_whitespace();
        rest = if side == Side::Left {
            rest.trim_start_with(char::is_whitespace)
        } else {
            rest.trim_end_with(char::is_whitespace)
        };
        let (word, others) = match side {
            _ if limit == 0 => (rest, &[][..]),
            Side::Left => rest.split_at(rest.len() - rest.trim_start_with(is_word).len()),
            Side::Right => {
                let (others, word) = rest.split_at(rest.trim_end_with(is_word).len());
                (word, others)
            }
        };
        (rest, limit) = (others, limit.saturating_sub(1));
        (!word.is_empty()).then_some(word)
    })
}

fn splitlines(thread: &mut Thread, this: &Value, args: Args<'_>) -> Result<Value> {
    let ([], [keep_ends]) = args.with_optional()?;
    let keep_ends = keep_ends.is_some_and(Value::truth);
    let lines = scanned(&thread.budget, this)?.lines_with_terminator();
    let lines = lines.map(|line| line.strip_suffix(b"\n").filter(|_| !keep_ends).unwrap_or(line));
    list_of(&thread.budget, lines).map(Value::list)
}

fn elements(this: &Value, args: Args<'_>, method: &'static str) -> Result<Value> {
    let [] = args.exactly()?;
    Ok(Value::object(Elements { text: this.expect_str()?.clone(), method }))
}

/// What `elems`, `codepoints` and their `_ords` forms give.
struct Elements {
    text: Text,
    method: &'static str,
}

impl Object for Elements {
    fn type_name(&self) -> &'static str {
        if self.method.starts_with("elem") { "elems" } else { "codepoints" }
    }

    fn describe(&self) -> String {
        format!("{}.{}()", Value::Str(self.text.clone()).excerpt(), self.method)
    }

    fn is_iterable(&self) -> bool {
        true
    }

    fn items(self: Rc<Self>, budget: &Budget) -> Result<Vec<Value>> {
        budget.allocate_items::<[Value; 2]>(self.text.len())?;
        Ok(match self.method {
            "elems" => self.text.chunks(1).map(Value::from).collect(),
            "elem_ords" => self.text.iter().map(|byte| Value::Int((*byte).into())).collect(),
            "codepoints" => code_points(&self.text).map(|(bytes, _)| bytes.into()).collect(),
            _ => code_points(&self.text).map(|(_, c)| Value::Int(u32::from(c).into())).collect(),
        })
    }
}
