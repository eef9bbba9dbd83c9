//! The interpreter: a machine with registers.

mod args;
mod bind;
mod call;
mod exec;
mod frame;

use std::any::Any;
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use overprint_yaml::meter::MeteredVec;
use overprint_yaml::{Pos, Text};

pub use args::Args;

use self::frame::Frame;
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
    #[expect(clippy::vec_box, reason = "a frame moves out and back with every call")]
    spare_frames: Vec<Box<Frame>>,
    call_depth: usize,
    call_pos: Pos,
    /// Everything that could be part of a reference cycle.
    mutated: Vec<Weak<dyn Clear>>,
}

/// The content of a cell.
pub(crate) type Variable = RefCell<Option<Value>>;

/// A module that has run, or is running.
pub struct Instance {
    module: Arc<Module>,
    globals: RefCell<MeteredVec<Option<Value>>>,
    context: usize,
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
        self.globals.borrow().get(self.module.exported_slot(name)?)?.clone()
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
            spare_frames: Vec::new(),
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
        self.budget.allocate_items::<Value>(module.globals.len())?;
        let globals = RefCell::new(vec![None; module.globals.len()].into());
        let instance = Rc::new(Instance { module: module.clone(), globals, context });
        self.track(Rc::downgrade(&instance) as Weak<dyn Clear>);
        let mut outcome = self.with_frame(&module.body, |thread, frame| thread.enter(&module.body, &instance, frame));
        outcome.as_mut().err().into_iter().for_each(|error| error.leave("<top level>"));
        outcome.map(|_| instance)
    }

    pub(crate) fn print(&self, line: &[u8]) {
        self.host.print(line);
    }

    #[inline(never)]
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
