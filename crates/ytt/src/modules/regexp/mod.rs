//! `@ytt:regexp`, with the syntax and the matches of Go's regular expressions.

mod pattern;
mod syntax;

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;
use overprint_starlark::{Args, Budget, Builtin, Result, Thread, Value};
use overprint_yaml::meter::{Charge, MeteredVec};

pub(crate) use pattern::Patterns;

use super::Module;
use crate::render::Render;

pub(super) static REGEXP: Module = Module {
    name: "regexp",
    functions: &[Builtin::new("regexp.match", is_match), Builtin::new("regexp.replace", replace)],
    values: &[],
};

fn is_match(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let [pattern, text] = args.required()?;
    let pattern = Render::of(thread)?.modules.patterns.get(&thread.budget, pattern.expect_str()?)?;
    let subject = Subject::new(&thread.budget, text.expect_str()?)?;
    Ok(pattern.end_of_match(&thread.budget, &subject.searched, 0, true)?.is_some().into())
}

fn replace(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let [pattern, text, replacement] = args.required()?;
    let pattern = Render::of(thread)?.modules.patterns.get(&thread.budget, pattern.expect_str()?)?;
    // A function may compile other patterns, and so push this one out of the cache that bounds their memory.
    let _charge = Charge::new(if replacement.is_callable() { pattern.size } else { 0 });
    let template = if replacement.is_callable() { None } else { Some(replacement.expect_str()?) };
    let subject = Subject::new(&thread.budget, text.expect_str()?)?;
    let mut out = MeteredVec::new();
    let (mut start, mut copied) = (0, 0);
    while start <= subject.searched.len()
        && let Some(captures) = pattern.find(&thread.budget, &subject.searched, start)?
        && let Some(found) = captures.get_group(1)
    {
        append(&thread.budget, &mut out, subject.original(copied..found.start))?;
        // An empty match right after another match does not count.
        if found.end > copied || found.start == 0 {
            let group = |number: usize| Some(subject.original(captures.get_group(number + 1)?.range()));
            if let Some(template) = template {
                expand(&thread.budget, &mut out, template, &pattern.groups, group)?;
            } else {
                let result = thread.call(replacement, Args::of(&[subject.original(found.range()).into()]))?;
                append(&thread.budget, &mut out, result.expect_str()?)?;
            }
        }
        copied = found.end;
        start = found.end.max(start + bstr::decode_utf8(&subject.searched[start..]).1.max(1));
    }
    append(&thread.budget, &mut out, subject.original(copied..subject.searched.len()))?;
    thread.budget.allocate(out.len())?;
    Ok(out[..].into())
}

fn append(budget: &Budget, out: &mut MeteredVec<u8>, piece: &[u8]) -> Result<()> {
    budget.allocate(32 + piece.len())?;
    out.edit(|out| out.extend_from_slice(piece));
    Ok(())
}

/// Writes a replacement, with `$1`, `$name` and `${name}` filled in. A `$` that starts none of them stays.
fn expand<'a>(
    budget: &Budget,
    out: &mut MeteredVec<u8>,
    mut template: &[u8],
    names: &[String],
    group: impl Fn(usize) -> Option<&'a [u8]>,
) -> Result<()> {
    while let Some((before, after)) = template.split_once_str("$") {
        append(budget, out, before)?;
        let Some((name, rest)) = reference(budget, after)? else {
            append(budget, out, b"$")?;
            template = after.strip_prefix(b"$").unwrap_or(after);
            continue;
        };
        budget.spend(names.len() * (1 + name.len() / 16))?;
        let number = name.to_str().ok().filter(|name| *name == "0" || !name.starts_with('0'));
        let text = match number.and_then(|digits| digits.parse::<u32>().ok()) {
            Some(number) => group(number as usize),
            None => (1..).zip(names).filter(|(_, known)| known.as_bytes() == name).find_map(|(place, _)| group(place)),
        };
        append(budget, out, text.unwrap_or_default())?;
        template = rest;
    }
    append(budget, out, template)
}

/// The name at the start of a text, with or without braces, and what follows it.
fn reference<'a>(budget: &Budget, text: &'a [u8]) -> Result<Option<(&'a [u8], &'a [u8])>> {
    let braced = text.strip_prefix(b"{");
    let text = braced.unwrap_or(text);
    let end = text.char_indices().find(|(_, _, c)| !c.is_alphanumeric() && *c != '_');
    let (name, rest) = text.split_at(end.map_or(text.len(), |(start, _, _)| start));
    budget.spend(8 + 2 * name.len())?;
    let rest = if braced.is_some() { rest.strip_prefix(b"}") } else { Some(rest) };
    Ok(rest.filter(|_| !name.is_empty()).map(|rest| (name, rest)))
}

/// A text as Go searches it: each byte that is not UTF-8 counts as U+FFFD.
struct Subject<'a> {
    text: &'a [u8],
    searched: Cow<'a, [u8]>,
    /// Where those characters are in what is searched.
    stand_ins: Vec<usize>,
    _charge: Charge,
}

impl<'a> Subject<'a> {
    const STAND_IN: &'static [u8] = "\u{fffd}".as_bytes();

    fn new(budget: &Budget, text: &'a [u8]) -> Result<Self> {
        budget.scan(text.len())?;
        if text.is_utf8() {
            return Ok(Self { text, searched: text.into(), stand_ins: Vec::new(), _charge: Charge::new(0) });
        }
        let size = text.len() * 32;
        budget.allocate(size)?;
        let (mut searched, mut stand_ins) = (Vec::new(), Vec::new());
        for chunk in text.utf8_chunks() {
            searched.extend_from_slice(chunk.valid().as_bytes());
            for _ in chunk.invalid() {
                stand_ins.push(searched.len());
                searched.extend_from_slice(Self::STAND_IN);
            }
        }
        Ok(Self { text, searched: searched.into(), stand_ins, _charge: Charge::new(size) })
    }

    fn original(&self, range: Range<usize>) -> &'a [u8] {
        let place = |at: usize| at - (Self::STAND_IN.len() - 1) * self.stand_ins.partition_point(|start| *start < at);
        self.text.get(place(range.start)..place(range.end)).unwrap_or_default()
    }
}
