//! The global functions.

use bstr::ByteSlice;

use super::collections::{add_all, update_table};
use super::conversion::{float, int};
use super::letters::code_points;
use crate::value::Range;
use crate::{Args, Budget, Builtin, Comparison, Error, Result, Table, Thread, Value};

pub(super) static FUNCTIONS: &[Builtin] = &[
    Builtin::new("all", |thread, _, args| any_with_truth(thread, args, false).map(|found| (!found).into())),
    Builtin::new("any", |thread, _, args| any_with_truth(thread, args, true).map(Value::Bool)),
    Builtin::new("bool", |_, _, args| args.with_optional().map(|([], [value])| value.is_some_and(Value::truth).into())),
    Builtin::new("chr", |_, _, args| character(&args.exactly::<1>()?[0])),
    Builtin::new("dict", dict),
    Builtin::new("dir", dir),
    Builtin::new("enumerate", enumerate),
    Builtin::new("fail", |thread, _, args| Err(Error::new(joined(thread, args)?.to_str_lossy()))),
    Builtin::new("float", float),
    Builtin::new("getattr", getattr),
    Builtin::new("hasattr", hasattr),
    Builtin::new("hash", hash),
    Builtin::new("int", int),
    Builtin::new("len", len),
    Builtin::new("list", |thread, _, args| optional_items(thread, args).map(Value::list)),
    Builtin::new("max", |thread, _, args| extreme(thread, args, Comparison::Greater)),
    Builtin::new("min", |thread, _, args| extreme(thread, args, Comparison::Less)),
    Builtin::new("ord", ord),
    Builtin::new("print", print),
    Builtin::new("range", range),
    Builtin::new("repr", |thread, _, args| text_of(thread, &args.exactly::<1>()?[0])),
    Builtin::new("reversed", reversed),
    Builtin::new("set", set),
    Builtin::new("sorted", sorted),
    Builtin::new("str", |thread, _, args| match args.exactly()? {
        [text @ Value::Str(_)] => Ok(text.clone()),
        [value] => text_of(thread, value),
    }),
    Builtin::new("tuple", |thread, _, args| optional_items(thread, args).map(Value::tuple)),
    Builtin::new("type", |_, _, args| args.exactly().map(|[value]| value.type_name().into())),
    Builtin::new("zip", zip),
];

fn any_with_truth(thread: &mut Thread, args: Args<'_>, truth: bool) -> Result<bool> {
    let [iterable] = args.exactly()?;
    for item in iterable.iter(&thread.budget)? {
        thread.budget.spend(2)?;
        if item.truth() == truth {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn character(code: &Value) -> Result<Value> {
    let code = u32::try_from(code.expect_int()?).ok().filter(|code| *code <= u32::from(char::MAX));
    let code = code.ok_or_else(|| Error::new("Unicode code point out of range"))?;
    Ok((&*char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf8(&mut [0; 4])).into())
}

fn dict(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let mut table = Table::default();
    update_table(&thread.budget, &mut table, super::collections::updates(&thread.budget, args)?)?;
    Ok(Value::dict(table))
}

fn dir(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let [value] = args.exactly()?;
    let mut names = value.attribute_names();
    thread.budget.spend(32 * names.len())?;
    names.sort_unstable();
    Ok(Value::list(names.into_iter().map(Value::Str).collect::<Vec<_>>()))
}

fn enumerate(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let ([iterable], [start]) = args.with_optional()?;
    let start = start.map_or(Ok(0), int_of_32_bits)?;
    let items = iterable.iter(&thread.budget)?;
    pay_for_tuples(&thread.budget, items.len(), 2)?;
    let numbered = |(place, item)| Value::tuple(vec![Value::Int(start + place as i64), item]);
    Ok(Value::list(items.enumerate().map(numbered).collect::<Vec<_>>()))
}

pub(super) fn pay_for_tuples(budget: &Budget, count: usize, width: usize) -> Result<()> {
    budget.allocate_items::<Value>(count.saturating_mul(width + 5))
}

fn joined(thread: &mut Thread, args: Args<'_>) -> Result<Vec<u8>> {
    let [separator] = args.keywords(["sep"])?;
    let space = Value::from(" ");
    let separator = separator.unwrap_or(&space);
    separator.expect_str()?;
    let mut out = Vec::new();
    for (place, value) in args.positional.iter().enumerate() {
        if place > 0 {
            separator.write_str(&thread.budget, &mut out)?;
        }
        value.write_str(&thread.budget, &mut out)?;
    }
    Ok(out)
}

fn print(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let line = joined(thread, args)?;
    // Printing may cost a system call.
    thread.budget.spend(1000 + 4 * line.len())?;
    thread.print(&line);
    Ok(Value::None)
}

fn getattr(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let ([object, name], [default]) = args.with_optional()?;
    let name = name.expect_str()?;
    thread.budget.scan(name.len())?;
    match default {
        Some(default) => Ok(object.attribute(&thread.budget, name)?.unwrap_or_else(|| default.clone())),
        None => object.required_attribute(&thread.budget, name),
    }
}

fn hasattr(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let [object, name] = args.exactly()?;
    let name = name.expect_str()?;
    thread.budget.scan(name.len())?;
    Ok(Value::Bool(match object {
        Value::Struct(fields) => fields.has(name),
        _ => object.attribute(&thread.budget, name)?.is_some(),
    }))
}

/// Java's string hash, over code points.
fn hash(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let text = args.exactly::<1>()?[0].expect_str()?;
    thread.budget.spend(text.len())?;
    let step = |hash: i32, (_, c): (&[u8], char)| hash.wrapping_mul(31).wrapping_add(c as i32);
    Ok(Value::Int(code_points(text).fold(0, step).into()))
}

fn len(_: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let [value] = args.exactly()?;
    value.length().map(Value::from).ok_or_else(|| Error::new(format!("value of type {} has no len", value.type_name())))
}

fn optional_items(thread: &mut Thread, args: Args<'_>) -> Result<Vec<Value>> {
    let ([], [iterable]) = args.with_optional()?;
    iterable.map_or(Ok(Vec::new()), |iterable| iterable.to_vec(&thread.budget))
}

fn sort_key(thread: &mut Thread, key: Option<&Value>, item: &Value) -> Result<Value> {
    key.map_or_else(|| Ok(item.clone()), |key| thread.call(key, Args::of(std::slice::from_ref(item))))
}

fn extreme(thread: &mut Thread, args: Args<'_>, better: Comparison) -> Result<Value> {
    let [key] = args.keywords(["key"])?;
    let candidates = match args.positional {
        [iterable] => iterable.clone(),
        several => Value::tuple(several.to_vec()),
    };
    let mut best: Option<(Value, Value)> = None;
    for item in candidates.iter(&thread.budget)? {
        thread.budget.spend(6)?;
        let rank = sort_key(thread, key, &item)?;
        if best.as_ref().map_or(Ok(true), |(best_rank, _)| rank.compare(&thread.budget, better, best_rank))? {
            best = Some((rank, item));
        }
    }
    best.map(|(_, item)| item).ok_or_else(|| Error::new("argument is an empty sequence"))
}

fn ord(_: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let mut points = code_points(args.exactly::<1>()?[0].expect_str()?);
    match (points.next(), points.next()) {
        (Some((_, c)), None) => Ok(Value::Int(u32::from(c).into())),
        _ => Err(Error::new("the string must hold exactly one Unicode code point")),
    }
}

fn int_of_32_bits(value: &Value) -> Result<i64> {
    match value.expect_int()? {
        number if i32::try_from(number).is_ok() => Ok(number),
        number => Err(Error::new("argument out of range").with_subject(number.to_string())),
    }
}

fn range(_: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let bound = int_of_32_bits;
    let (start, stop, step) = match args.with_optional()? {
        ([stop], [None, _]) => (0, bound(stop)?, 1),
        ([start], [Some(stop), step]) => (bound(start)?, bound(stop)?, step.map_or(Ok(1), bound)?),
    };
    if step == 0 {
        return Err(Error::new("step argument must not be zero"));
    }
    Ok(Value::Range(Range::new(start, stop, step).into()))
}

fn text_of(thread: &mut Thread, value: &Value) -> Result<Value> {
    if let Value::Int(number) = value {
        return Ok(itoa::Buffer::new().format(*number).into());
    }
    let mut out = Vec::new();
    value.write_repr(&thread.budget, &mut out).map(|()| out.into())
}

fn reversed(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let mut items = args.exactly::<1>()?[0].to_vec(&thread.budget)?;
    items.reverse();
    Ok(Value::list(items))
}

fn set(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let ([], [iterable]) = args.with_optional()?;
    let mut table = Table::default();
    iterable.map_or(Ok(()), |iterable| add_all(&thread.budget, &mut table, iterable))?;
    Ok(Value::set(table))
}

fn sorted(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let [iterable, key, reverse] = args.parameters(["iterable", "key", "reverse"])?;
    let items = iterable.ok_or_else(|| Error::new("missing argument for iterable"))?.to_vec(&thread.budget)?;
    let goes_first = if reverse.is_some_and(Value::truth) { Comparison::Greater } else { Comparison::Less };
    thread.budget.allocate_items::<[Value; 3]>(items.len())?;
    let key = key.filter(|key| !key.is_none());
    let keys = items.iter().map(|item| sort_key(thread, key, item)).collect::<Result<Vec<_>>>()?;
    let order = merge_sort(keys.len(), |later, earlier| {
        thread.budget.spend(4)?;
        keys[later].compare(&thread.budget, goes_first, &keys[earlier])
    })?;
    Ok(Value::list(order.into_iter().map(|place| items[place].clone()).collect::<Vec<_>>()))
}

/// A stable order of `0..len`. The standard sort cannot stop at an error, and may panic when NaN breaks the order.
fn merge_sort(len: usize, overtakes: impl Fn(usize, usize) -> Result<bool>) -> Result<Vec<usize>> {
    let (mut order, mut merged) = ((0..len).collect::<Vec<_>>(), Vec::with_capacity(len));
    let mut width = 1;
    while width < len {
        for pair in order.chunks(2 * width) {
            let (mut left, mut right) = pair.split_at(width.min(pair.len()));
            while let ([earlier, left_rest @ ..], [later, right_rest @ ..]) = (left, right) {
                let (next, rests) = if overtakes(*later, *earlier)? {
                    (later, (left, right_rest))
                } else {
                    (earlier, (left_rest, right))
                };
                merged.push(*next);
                (left, right) = rests;
            }
            merged.extend(left.iter().chain(right));
        }
        std::mem::swap(&mut order, &mut merged);
        merged.clear();
        width *= 2;
    }
    Ok(order)
}

fn zip(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    args.keywords([])?;
    let mut columns =
        args.positional.iter().map(|iterable| iterable.iter(&thread.budget)).collect::<Result<Vec<_>>>()?;
    let rows = columns.iter().map(ExactSizeIterator::len).min().unwrap_or(0);
    pay_for_tuples(&thread.budget, rows, columns.len())?;
    let row = |_| Value::tuple(columns.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>());
    Ok(Value::list((0..rows).map(row).collect::<Vec<_>>()))
}
