//! Things that can be called, and types that the host adds.

use std::any::Any;
use std::cell::Cell;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use overprint_yaml::Text;
use overprint_yaml::meter::MeteredVec;

use crate::compiler::code::Code;
use crate::vm::Variable;
use crate::{Args, Budget, Error, Instance, Result, Thread, Value};

/// A function written in Rust. Its second parameter is the receiver of a method, and otherwise `None`.
pub struct Builtin {
    /// Starts the messages of its errors.
    pub name: &'static str,
    pub call: fn(&mut Thread, &Value, Args<'_>) -> Result<Value>,
}

impl Builtin {
    pub const fn new(name: &'static str, call: fn(&mut Thread, &Value, Args<'_>) -> Result<Value>) -> Self {
        Self { name, call }
    }
}

impl fmt::Debug for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

pub struct Method {
    pub(crate) receiver: Value,
    pub(crate) builtin: &'static Builtin,
}

/// A `def` or `lambda` with what it closed over.
pub struct Function {
    pub(crate) code: Arc<Code>,
    pub(crate) instance: Rc<Instance>,
    pub(crate) defaults: MeteredVec<Value>,
    pub(crate) captured: MeteredVec<Rc<Variable>>,
    pub(super) is_frozen: Cell<bool>,
}

impl Function {
    pub(crate) fn new(
        code: Arc<Code>,
        instance: Rc<Instance>,
        defaults: MeteredVec<Value>,
        captured: MeteredVec<Rc<Variable>>,
    ) -> Self {
        Self { code, instance, defaults, captured, is_frozen: Cell::new(false) }
    }

    pub fn name(&self) -> &Text {
        &self.code.signature.name
    }

    /// Counts `*args` and `**kwargs` as one each.
    pub fn parameter_count(&self) -> usize {
        self.code.signature.slot_count()
    }
}

/// A type that the host defines. Each default says that the operation is not supported.
///
/// An object that holds values should keep them in a `MeteredVec`, so that a long chain of them can be dropped.
pub trait Object: Any {
    fn type_name(&self) -> &'static str;

    /// What `str` and `repr` give.
    fn describe(&self) -> String;

    fn attribute(self: Rc<Self>, _name: &[u8]) -> Option<Value> {
        None
    }

    fn attribute_names(&self) -> Vec<Text> {
        Vec::new()
    }

    fn is_callable(&self) -> bool {
        false
    }

    fn call(&self, _thread: &mut Thread, _args: Args<'_>) -> Result<Value> {
        Err(Error::new("not callable"))
    }

    fn length(&self) -> Option<usize> {
        None
    }

    fn is_iterable(&self) -> bool {
        false
    }

    /// What a loop over it visits.
    fn items(self: Rc<Self>, _budget: &Budget) -> Result<Vec<Value>> {
        Ok(Vec::new())
    }

    /// Its keys and values, if it is a mapping.
    fn entries(self: Rc<Self>, _budget: &Budget) -> Result<Option<Vec<(Value, Value)>>> {
        Ok(None)
    }

    fn index(self: Rc<Self>, _budget: &Budget, key: &Value) -> Result<Value> {
        Err(Error::new(format!("unhandled index operation {}[{}]", self.type_name(), key.type_name())))
    }

    fn contains(self: Rc<Self>, _budget: &Budget, item: &Value) -> Result<bool> {
        Err(Error::new(format!("unknown binary op: {} in {}", item.type_name(), self.type_name())))
    }

    /// The error for `==` between two of this type, if identity would be a misleading answer.
    fn refuse_equality(&self) -> Option<Error> {
        None
    }

    /// Advice for a template that asked for an attribute which is not there.
    fn attribute_help(&self, _name: &Text) -> Option<String> {
        None
    }
}
