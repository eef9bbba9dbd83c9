//! The functions and methods that every file has.

mod collections;
mod conversion;
mod format;
mod functions;
mod letters;
mod string;

pub(crate) use format::interpolate;

use crate::{Builtin, Value};

pub(crate) fn global(name: &[u8]) -> Option<&'static Builtin> {
    find(functions::FUNCTIONS, name)
}

pub(crate) fn global_names<'a>() -> impl Iterator<Item = &'a str> {
    functions::FUNCTIONS.iter().map(|function| function.name)
}

/// Each table is sorted by name.
fn find(table: &'static [Builtin], name: &[u8]) -> Option<&'static Builtin> {
    table.binary_search_by(|builtin| builtin.name.as_bytes().cmp(name)).ok().map(|place| &table[place])
}

/// The methods that one name stands for, by type of receiver. Looked up once per call site.
#[derive(Debug)]
pub(crate) struct Methods([Option<&'static Builtin>; 4]);

static METHOD_TABLES: [&[Builtin]; 4] =
    [string::METHODS, collections::LIST_METHODS, collections::DICT_METHODS, collections::SET_METHODS];

impl Methods {
    pub fn named(name: &[u8]) -> Self {
        Self(METHOD_TABLES.map(|table| find(table, name)))
    }

    #[inline]
    pub fn of(&self, receiver: &Value) -> Option<&'static Builtin> {
        self.0[table_of(receiver)?]
    }

    pub fn all_of(receiver: &Value) -> &'static [Builtin] {
        table_of(receiver).map_or(&[], |place| METHOD_TABLES[place])
    }
}

#[inline]
fn table_of(receiver: &Value) -> Option<usize> {
    match receiver {
        Value::Str(_) => Some(0),
        Value::List(_) => Some(1),
        Value::Dict(_) => Some(2),
        Value::Set(_) => Some(3),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_table_is_sorted_for_binary_search() {
        for table in METHOD_TABLES.into_iter().chain([functions::FUNCTIONS]) {
            assert!(table.is_sorted_by_key(|builtin| builtin.name), "{table:?}");
        }
    }
}
