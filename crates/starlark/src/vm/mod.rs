//! The interpreter: a walk over the resolved tree.

mod args;
mod call;
mod eval;
mod exec;

use std::any::Any;
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use overprint_yaml::meter::MeteredVec;
use overprint_yaml::{Pos, Text};

pub use args::Args;

use crate::{Budget, Limits, Module, Result, Value};

/// What the interpreter asks of the program that embeds it. `context` is the number given to [`Thread::run`].
pub trait Host: Any {
    /// The value of a name in another module.
    fn load(self: Rc<Self>, thread: &mut Thread, context: usize, path: &Text, name: &Text) -> Result<Value>;

    fn directive(&self, budget: &Budget, context: usize, id: u32, args: Args<'_>) -> Result<()>;

    /// Called before a function that holds directives runs.
    fn begin_output(&self);

    /// Called after it, even if it failed. The result is its value unless it returned one.
    fn end_output(&self) -> Value;

    fn print(&self, line: &[u8]);
}

/// The state of one run.
pub struct Thread {
    pub budget: Budget,
    host: Rc<dyn Host>,
    /// The variables of every call in progress.
    stack: Vec<Slot>,
    call_depth: usize,
    call_pos: Pos,
    /// Everything that could be part of a reference cycle.
    mutated: Vec<Weak<dyn Clear>>,
}

#[derive(Clone)]
enum Slot {
    Unset,
    Own(Value),
    /// A variable moves to the heap when a closure first captures it.
    Shared(Rc<Variable>),
}

pub(crate) type Variable = RefCell<Option<Value>>;

/// A module that has run, or is running.
pub struct Instance {
    module: Arc<Module>,
    globals: RefCell<MeteredVec<Option<Value>>>,
    context: usize,
}

/// Where the running code finds its variables.
struct Frame<'a> {
    base: usize,
    instance: &'a Rc<Instance>,
}

/// Lets go of all values held, which breaks any cycle through them.
pub(crate) trait Clear {
    fn clear(&self);
}

impl Clear for Variable {
    fn clear(&self) {
        self.take();
    }
}

impl Clear for Instance {
    fn clear(&self) {
        self.globals.take();
    }
}

impl Instance {
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The value of a global that other modules may load.
    pub fn export(&self, name: &[u8]) -> Option<Value> {
        let slot = self.module.globals.iter().position(|global| global.is_exported && *global.name == *name)?;
        self.globals.borrow().get(slot)?.clone()
    }

    /// Makes everything that the globals can reach read-only.
    pub fn freeze(&self, budget: &Budget) -> Result<()> {
        crate::value::freeze(self.globals.borrow().iter().flatten().cloned().collect(), budget)
    }
}

impl Thread {
    pub fn new(host: Rc<dyn Host>, limits: Limits) -> Self {
        Self {
            budget: Budget::new(limits),
            host,
            stack: Vec::new(),
            call_depth: 0,
            call_pos: Pos::default(),
            mutated: Vec::new(),
        }
    }

    /// The host, if it is of this type.
    pub fn host<H: Host>(&self) -> Option<Rc<H>> {
        let host: Rc<dyn Any> = self.host.clone();
        host.downcast().ok()
    }

    /// Where the builtin that is running was called, until it calls other code.
    pub fn call_pos(&self) -> Pos {
        self.call_pos
    }

    /// Runs a module's top level.
    pub fn run(&mut self, module: &Arc<Module>, context: usize) -> Result<Rc<Instance>> {
        self.budget.allocate_items::<Value>(module.globals.len() + module.local_count)?;
        let globals = RefCell::new(vec![None; module.globals.len()].into());
        let instance = Rc::new(Instance { module: module.clone(), globals, context });
        self.track(Rc::downgrade(&instance) as Weak<dyn Clear>);
        let base = self.stack.len();
        self.stack.resize(base + module.local_count, Slot::Unset);
        let outcome = self.enter(&module.body, &Frame { base, instance: &instance });
        self.stack.truncate(base);
        outcome.map_err(|error| error.leaving("<top level>"))?;
        Ok(instance)
    }

    pub(crate) fn print(&self, line: &[u8]) {
        self.host.print(line);
    }

    pub(crate) fn track(&mut self, container: Weak<dyn Clear>) {
        if self.mutated.len() == self.mutated.capacity() && self.mutated.len() >= 64 {
            self.mutated.retain(|container| container.strong_count() > 0);
            self.mutated.reserve(self.mutated.len());
        }
        self.mutated.push(container);
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.mutated.iter().filter_map(Weak::upgrade).for_each(|container| container.clear());
    }
}
