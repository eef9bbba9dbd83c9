//! Values, and the operations that the language defines on them.

mod access;
mod arithmetic;
mod compare;
mod container;
mod display;
mod integer;
mod iter;
mod object;
mod operators;
mod structure;
mod table;

use std::any::Any;
use std::rc::Rc;

use overprint_yaml::Text;
use overprint_yaml::meter::MeteredVec;

pub(crate) use access::{clamp_bound, resolve_index};
pub(crate) use arithmetic::small;
pub use compare::Comparison;
pub use container::{Dict, List};
pub(crate) use container::{extend_list, freeze};
pub(crate) use display::write_float;
pub(crate) use integer::{Big, float_to_int};
pub use iter::Iter;
pub(crate) use iter::Range;
pub(crate) use object::Method;
pub use object::{Builtin, Function, Object};
pub(crate) use operators::{binary, unary};
pub use structure::Struct;
pub use table::Table;

use crate::{Error, Result};

/// The tag has a word to itself: packed into a string's spare byte, it would make every move several small ones.
#[derive(Default)]
#[repr(u64)]
pub enum Value {
    #[default]
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Builtin(&'static Builtin),
    /// An integer that does not fit in 64 bits.
    BigInt(Rc<Big>),
    Str(Text),
    List(Rc<List>),
    Tuple(Rc<MeteredVec<Value>>),
    Dict(Rc<Dict>),
    /// A dict whose values are all `None`.
    Set(Rc<Dict>),
    Range(Rc<Range>),
    Struct(Rc<Struct>),
    Function(Rc<Function>),
    Method(Rc<Method>),
    /// A value of a type that the host defines.
    Object(Rc<dyn Object>),
}

/// Written out so that it is inlined, and a copy goes from field to field.
impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Self {
        match self {
            Self::None => Self::None,
            Self::Bool(flag) => Self::Bool(*flag),
            Self::Int(number) => Self::Int(*number),
            Self::Float(number) => Self::Float(*number),
            Self::Builtin(builtin) => Self::Builtin(builtin),
            Self::BigInt(number) => Self::BigInt(number.clone()),
            Self::Str(text) => Self::Str(text.clone()),
            Self::List(list) => Self::List(list.clone()),
            Self::Tuple(items) => Self::Tuple(items.clone()),
            Self::Dict(dict) => Self::Dict(dict.clone()),
            Self::Set(set) => Self::Set(set.clone()),
            Self::Range(range) => Self::Range(range.clone()),
            Self::Struct(fields) => Self::Struct(fields.clone()),
            Self::Function(function) => Self::Function(function.clone()),
            Self::Method(method) => Self::Method(method.clone()),
            Self::Object(object) => Self::Object(object.clone()),
        }
    }
}

impl Value {
    pub fn list(items: impl Into<MeteredVec<Value>>) -> Self {
        Self::List(Rc::new(List::new(items.into())))
    }

    pub fn tuple(items: impl Into<MeteredVec<Value>>) -> Self {
        Self::Tuple(Rc::new(items.into()))
    }

    pub fn dict(table: Table) -> Self {
        Self::Dict(Rc::new(Dict::new(table)))
    }

    pub(crate) fn set(table: Table) -> Self {
        Self::Set(Rc::new(Dict::new(table)))
    }

    pub fn object(object: impl Object) -> Self {
        Self::Object(Rc::new(object))
    }

    /// A builtin that gets this value as its receiver.
    #[must_use]
    pub fn bind(self, builtin: &'static Builtin) -> Self {
        Self::Method(Rc::new(Method { receiver: self, builtin }))
    }

    pub fn downcast<T: Object>(&self) -> Option<&T> {
        let Self::Object(object) = self else { return None };
        (&**object as &dyn Any).downcast_ref()
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::None => "NoneType",
            Self::Bool(_) => "bool",
            Self::Int(_) | Self::BigInt(_) => "int",
            Self::Float(_) => "float",
            Self::Str(_) => "string",
            Self::List(_) => "list",
            Self::Tuple(_) => "tuple",
            Self::Dict(_) => "dict",
            Self::Set(_) => "set",
            Self::Range(_) => "range",
            Self::Struct(_) => "struct",
            Self::Function(_) => "function",
            Self::Builtin(_) | Self::Method(_) => "builtin_function_or_method",
            Self::Object(object) => object.type_name(),
        }
    }

    #[inline]
    pub fn truth(&self) -> bool {
        match self {
            Self::None => false,
            Self::Bool(flag) => *flag,
            Self::Int(number) => *number != 0,
            Self::Float(number) => *number != 0.0,
            _ => self.length() != Some(0),
        }
    }

    /// What `len` gives.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Str(text) => Some(text.len()),
            Self::List(list) => Some(list.borrow().len()),
            Self::Tuple(items) => Some(items.len()),
            Self::Dict(dict) | Self::Set(dict) => Some(dict.borrow().len()),
            Self::Range(range) => Some(range.len),
            Self::Struct(fields) => Some(fields.len()),
            Self::Object(object) => object.length(),
            _ => None,
        }
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    pub fn is_callable(&self) -> bool {
        match self {
            Self::Function(_) | Self::Builtin(_) | Self::Method(_) => true,
            Self::Object(object) => object.is_callable(),
            _ => false,
        }
    }

    #[inline]
    pub fn expect_str(&self) -> Result<&Text> {
        if let Self::Str(text) = self { Ok(text) } else { Err(self.is_not("a string")) }
    }

    pub fn expect_bool(&self) -> Result<bool> {
        if let Self::Bool(flag) = self { Ok(*flag) } else { Err(self.is_not("a bool")) }
    }

    #[inline]
    pub fn expect_int(&self) -> Result<i64> {
        match self {
            Self::Int(number) => Ok(*number),
            Self::BigInt(_) => Err(Error::new("integer out of range")),
            _ => Err(self.is_not("an int")),
        }
    }

    pub fn expect_callable(&self) -> Result<&Self> {
        if self.is_callable() { Ok(self) } else { Err(self.is_not("a function")) }
    }

    #[cold]
    pub fn is_not(&self, expected: &str) -> Error {
        Error::new(format!("expected {expected}, but was {}", self.type_name()))
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Str(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Str(text.into())
    }
}

impl From<&[u8]> for Value {
    fn from(text: &[u8]) -> Self {
        Self::Str(text.into())
    }
}

impl From<Vec<u8>> for Value {
    fn from(text: Vec<u8>) -> Self {
        Self::Str(text.into())
    }
}

impl From<Struct> for Value {
    fn from(fields: Struct) -> Self {
        Self::Struct(Rc::new(fields))
    }
}
