//! The mutable containers, and the rules on when they may change.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::{Rc, Weak};

use overprint_yaml::meter::MeteredVec;

use crate::vm::Clear;
use crate::{Budget, Error, Result, Table, Thread, Value};

pub type List = Mutable<MeteredVec<Value>>;
pub type Dict = Mutable<Table>;

pub struct Mutable<T> {
    content: RefCell<T>,
    pub(super) iterators: Cell<u32>,
    is_frozen: Cell<bool>,
    is_tracked: Cell<bool>,
}

impl<T: Default + 'static> Mutable<T> {
    pub(super) fn new(content: T) -> Self {
        Self {
            content: RefCell::new(content),
            iterators: Cell::new(0),
            is_frozen: Cell::new(false),
            is_tracked: Cell::new(false),
        }
    }

    /// No Starlark code may run while the borrow lasts.
    #[inline]
    pub fn borrow(&self) -> Ref<'_, T> {
        self.content.borrow()
    }

    /// For filling a container that no code can reach yet.
    #[inline]
    pub(crate) fn unfinished(&self) -> RefMut<'_, T> {
        self.content.borrow_mut()
    }

    /// Nothing may read the container while the borrow lasts.
    #[inline]
    pub(crate) fn change(self: &Rc<Self>, thread: &mut Thread) -> Result<RefMut<'_, T>> {
        if self.is_frozen.get() || self.iterators.get() > 0 {
            return Err(unchangeable(self.is_frozen.get()));
        }
        if !self.is_tracked.replace(true) {
            thread.track(Rc::downgrade(self) as Weak<dyn Clear>);
        }
        Ok(self.content.borrow_mut())
    }
}

#[cold]
fn unchangeable(is_frozen: bool) -> Error {
    match is_frozen {
        true => Error::new("cannot change a frozen value")
            .with_help("what a module defines is frozen once it is loaded; `list(...)` or `dict(...)` gives a copy"),
        false => Error::new("cannot change a collection during iteration over it")
            .with_help("loop over a copy, as `list(...)` gives"),
    }
}

impl<T: Default> Clear for Mutable<T> {
    fn clear(&self) {
        self.content.take();
    }
}

pub(crate) fn extend_list(thread: &mut Thread, list: &Rc<List>, iterable: &Value) -> Result<()> {
    let added = iterable.to_vec(&thread.budget)?;
    list.change(thread)?.edit(|items| items.extend(added));
    thread.budget.check_memory(0)
}

/// Freezes these values and all that they reach.
pub(crate) fn freeze(mut pending: Vec<Value>, budget: &Budget) -> Result<()> {
    while let Some(value) = pending.pop() {
        budget.spend(2)?;
        match &value {
            Value::List(list) if !list.is_frozen.replace(true) => pending.extend_from_slice(&list.borrow()),
            Value::Dict(dict) if !dict.is_frozen.replace(true) => {
                pending.extend(dict.borrow().iter().map(|(_, value)| value.clone()));
            }
            Value::Function(function) if !function.is_frozen.replace(true) => {
                pending.extend_from_slice(&function.defaults);
                pending.extend(function.captured.iter().filter_map(|variable| variable.borrow().clone()));
            }
            Value::Tuple(items) => pending.extend_from_slice(items),
            Value::Struct(fields) => pending.extend(fields.evaluated().cloned()),
            Value::Method(method) => pending.push(method.receiver.clone()),
            _ => {}
        }
    }
    Ok(())
}
