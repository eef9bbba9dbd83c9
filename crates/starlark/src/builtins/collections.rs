//! The methods of lists, dicts and sets.

use std::rc::Rc;

use super::functions::pay_for_tuples;
use crate::value::{clamp_bound, extend_list, resolve_index};
use crate::{Args, Budget, Builtin, Dict, Error, List, Result, Table, Thread, Value};

pub(super) static LIST_METHODS: &[Builtin] = &[
    Builtin::new("append", |thread, this, args| {
        let [item] = args.exactly()?;
        list(this)?.change(thread)?.push(item.clone());
        Ok(Value::None)
    }),
    Builtin::new("clear", |thread, this, args| {
        let [] = args.exactly()?;
        list(this)?.change(thread)?.edit(Vec::clear);
        Ok(Value::None)
    }),
    Builtin::new("extend", |thread, this, args| {
        extend_list(thread, list(this)?, &args.exactly::<1>()?[0]).map(|()| Value::None)
    }),
    Builtin::new("index", list_index),
    Builtin::new("insert", list_insert),
    Builtin::new("pop", |thread, this, args| {
        let ([], [index]) = args.with_optional()?;
        let place = resolve_index(index.unwrap_or(&Value::Int(-1)), this.length().unwrap_or(0), "list")?;
        remove_at(thread, list(this)?, place)
    }),
    Builtin::new("remove", |thread, this, args| {
        let [item] = args.exactly()?;
        let place = item.position_in(&thread.budget, &list(this)?.borrow())?;
        remove_at(thread, list(this)?, place.ok_or_else(|| Error::new("element not found"))?).map(|_| Value::None)
    }),
];

pub(super) static DICT_METHODS: &[Builtin] = &[
    Builtin::new("clear", |thread, this, args| {
        let [] = args.exactly()?;
        *dict(this)?.change(thread)? = Table::default();
        Ok(Value::None)
    }),
    Builtin::new("get", |thread, this, args| {
        let ([key], [default]) = args.with_optional()?;
        Ok(dict(this)?.borrow().get(&thread.budget, key)?.or(default).cloned().unwrap_or_default())
    }),
    Builtin::new("items", |thread, this, args| {
        pay_for_tuples(&thread.budget, this.length().unwrap_or(0), 2)?;
        listed(thread, this, args, |key, value| Value::tuple(vec![key.clone(), value.clone()]))
    }),
    Builtin::new("keys", |thread, this, args| listed(thread, this, args, |key, _| key.clone())),
    Builtin::new("pop", |thread, this, args| {
        let ([key], [default]) = args.with_optional()?;
        let removed = dict(this)?.change(thread)?.remove(&thread.budget, key)?;
        removed.or_else(|| default.cloned()).ok_or_else(|| Error::new("missing key"))
    }),
    Builtin::new("popitem", |thread, this, args| {
        let [] = args.exactly()?;
        let mut table = dict(this)?.change(thread)?;
        let key = table.iter().next().ok_or_else(|| Error::new("empty dict"))?.0.clone();
        let value = table.remove(&thread.budget, &key)?.unwrap_or_default();
        Ok(Value::tuple(vec![key, value]))
    }),
    Builtin::new("setdefault", setdefault),
    Builtin::new("update", |thread, this, args| {
        let updates = updates(&thread.budget, args)?;
        let mut table = dict(this)?.change(thread)?;
        update_table(&thread.budget, &mut table, updates).map(|()| Value::None)
    }),
    Builtin::new("values", |thread, this, args| listed(thread, this, args, |_, value| value.clone())),
];

pub(super) static SET_METHODS: &[Builtin] = &[Builtin::new("union", |thread, this, args| {
    let ([], [other]) = args.with_optional()?;
    let mut table = Table::default();
    [this].into_iter().chain(other).try_for_each(|items| add_all(&thread.budget, &mut table, items))?;
    Ok(Value::set(table))
})];

fn list(receiver: &Value) -> Result<&Rc<List>> {
    if let Value::List(list) = receiver { Ok(list) } else { Err(receiver.is_not("a list")) }
}

fn dict(receiver: &Value) -> Result<&Rc<Dict>> {
    if let Value::Dict(dict) = receiver { Ok(dict) } else { Err(receiver.is_not("a dict")) }
}

fn list_index(thread: &mut Thread, this: &Value, args: Args<'_>) -> Result<Value> {
    let ([item], [start, end]) = args.with_optional()?;
    let items = list(this)?.borrow();
    let (start, end) = (clamp_bound(start, 0, items.len())?, clamp_bound(end, items.len(), items.len())?);
    let place = item.position_in(&thread.budget, &items[start..end.max(start)])?;
    place.map(|place| (start + place).into()).ok_or_else(|| Error::new("value not in list"))
}

fn list_insert(thread: &mut Thread, this: &Value, args: Args<'_>) -> Result<Value> {
    let [index, item] = args.exactly()?;
    index.expect_int()?;
    let mut items = list(this)?.change(thread)?;
    let place = clamp_bound(Some(index), 0, items.len())?;
    thread.budget.spend((items.len() - place) / 2)?;
    items.edit(|items| items.insert(place, item.clone()));
    Ok(Value::None)
}

fn remove_at(thread: &mut Thread, list: &Rc<List>, place: usize) -> Result<Value> {
    let mut items = list.change(thread)?;
    thread.budget.spend((items.len() - place) / 2)?;
    Ok(items.edit(|items| items.remove(place)))
}

fn listed(thread: &mut Thread, this: &Value, args: Args<'_>, pick: fn(&Value, &Value) -> Value) -> Result<Value> {
    let [] = args.exactly()?;
    let table = dict(this)?.borrow();
    thread.budget.allocate_items::<[Value; 2]>(table.len())?;
    let mut items = Vec::with_capacity(table.len());
    items.extend(table.iter().map(|(key, value)| pick(key, value)));
    Ok(Value::list(items))
}

fn setdefault(thread: &mut Thread, this: &Value, args: Args<'_>) -> Result<Value> {
    let ([key], [default]) = args.with_optional()?;
    if let Some(value) = dict(this)?.borrow().get(&thread.budget, key)? {
        return Ok(value.clone());
    }
    let default = default.cloned().unwrap_or_default();
    this.set_index(thread, key, default.clone()).map(|()| default)
}

/// The entries that the arguments of `dict` or `update` stand for.
pub(super) fn updates(budget: &Budget, args: Args<'_>) -> Result<Vec<(Value, Value)>> {
    let ([], [source]) = Args::of(args.positional).with_optional()?;
    let mut entries = match source {
        Some(source) => source.entries(budget)?.map_or_else(|| pairs(budget, source), Ok)?,
        None => Vec::new(),
    };
    entries.extend(args.named.iter().map(|(name, value)| (Value::Str(name.clone()), value.clone())));
    Ok(entries)
}

fn pairs(budget: &Budget, iterable: &Value) -> Result<Vec<(Value, Value)>> {
    let pair = |(place, item): (usize, Value)| {
        budget.spend(8)?;
        let mut parts = item.iter(budget)?;
        match (parts.len(), parts.next(), parts.next()) {
            (2, Some(key), Some(value)) => Ok((key, value)),
            (len, ..) => {
                Err(Error::new(format!("dictionary update sequence element #{place} has length {len}, want 2")))
            }
        }
    };
    iterable.iter(budget)?.enumerate().map(pair).collect()
}

pub(super) fn update_table(budget: &Budget, table: &mut Table, entries: Vec<(Value, Value)>) -> Result<()> {
    entries.into_iter().try_for_each(|(key, value)| table.insert(budget, key, value).map(drop))
}

pub(super) fn add_all(budget: &Budget, set: &mut Table, iterable: &Value) -> Result<()> {
    iterable
        .iter(budget)?
        .try_for_each(|item| budget.spend(6).and_then(|()| set.insert(budget, item, Value::None).map(drop)))
}
