//! The state of a render, and its side of the interpreter's `Host` contract.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use overprint_starlark::{Args, Budget, Error, Host, Instance, Result, Thread, Value};
use overprint_yaml::meter::{Charge, MeteredVec};
use overprint_yaml::{FileId, Item, Node, Text};

use super::{Input, Request};
use crate::annotation::Notes;
use crate::fragment::{Fragment, Kind};
use crate::library::Library;
use crate::template::{Body, Output, Produced, Template};
use crate::{Options, Program, Trace};

pub(crate) struct Render {
    pub program: Program,
    pub notes: Notes,
    pub modules: crate::modules::State,
    pub output: RefCell<Output>,
    pub trace: Option<RefCell<Trace>>,
    /// The modules that are loading, outermost first.
    pub(super) loading: RefCell<Vec<FileId>>,
    /// Raised when something that a loaded module may hold is changed, after which modules must run again.
    pub(super) module_generation: Cell<u32>,
    /// The interpreter's `context` is a place in this list.
    scopes: RefCell<MeteredVec<Rc<Scope>>>,
    print: Option<fn(&[u8])>,
}

/// One library with one set of data values.
pub(crate) struct Run {
    pub library: Arc<Library>,
    pub options: Options,
    pub values: Node,
    /// Values and schemas on their way to this library's own libraries.
    pub outgoing: Vec<Input>,
    /// ytt runs a module at each load. Its values are frozen, so sharing one run cannot be observed.
    pub(super) modules: RefCell<HashMap<ModuleKey, Rc<Instance>>>,
}

/// The file, the length of the path of the library that it is seen from, and the generation.
pub(super) type ModuleKey = (FileId, usize, u32);

/// One execution of one file.
pub(crate) struct Scope {
    pub file: FileId,
    pub run: Rc<Run>,
    /// Where a path that starts with `/` leads. It differs from the run's after `load("@name:...")`.
    pub library: Arc<Library>,
    /// `data.values`, of which each file has its own copy.
    pub data_values: OnceCell<Value>,
    template: Arc<Template>,
    _charge: Charge,
}

impl Run {
    pub fn new(library: Arc<Library>, options: Options, values: Node, outgoing: Vec<Input>) -> Rc<Self> {
        Rc::new(Self { library, options, values, outgoing, modules: RefCell::default() })
    }
}

impl Render {
    pub(super) fn new(program: Program, request: &Request) -> Self {
        Self {
            program,
            notes: Notes::default(),
            modules: Default::default(),
            output: RefCell::default(),
            trace: request.trace.then(RefCell::default),
            loading: RefCell::default(),
            module_generation: Cell::new(0),
            scopes: RefCell::default(),
            print: request.print,
        }
    }

    pub fn of(thread: &Thread) -> Result<Rc<Self>> {
        thread.host().ok_or_else(|| Error::new("this function is only available in a template"))
    }

    pub fn fragment(&self, node: Node, holds_documents: bool, is_all_yaml: bool) -> Value {
        Fragment::wrap(node, Kind { holds_documents, is_all_yaml, is_from_module: !self.loading.borrow().is_empty() })
    }

    pub fn forget_modules(&self) {
        self.module_generation.set(self.module_generation.get().wrapping_add(1));
    }

    /// Runs a file. It has an instance unless it holds no code.
    pub(super) fn execute(
        &self,
        thread: &mut Thread,
        run: &Rc<Run>,
        library: &Arc<Library>,
        file: FileId,
    ) -> Result<(Option<Rc<Instance>>, Produced)> {
        thread.budget.spend(64)?;
        let template = self.program.template(file, run.options)?;
        let module = match &template.body {
            Body::Text(text) => return Ok((None, Produced::Text(text.clone()))),
            Body::Documents(documents) => {
                thread.budget.allocate_items::<Item>(documents.len())?;
                return Ok((None, Produced::Documents(documents.clone().into())));
            }
            Body::Code { module, .. } => module,
        };
        let context = self.scopes.borrow().len();
        self.scopes.borrow_mut().push(Rc::new(Scope {
            file,
            run: run.clone(),
            library: library.clone(),
            data_values: OnceCell::new(),
            template: template.clone(),
            _charge: Charge::new(size_of::<Scope>() + size_of::<Run>()),
        }));
        self.output.borrow_mut().begin();
        let instance = thread.run(module, context);
        let produced = self.output.borrow_mut().end();
        Ok((Some(instance?), produced))
    }
}

impl Host for Render {
    fn load(self: Rc<Self>, thread: &mut Thread, context: usize, path: &Text, name: &Text) -> Result<Value> {
        let scope = self.scopes.borrow()[context].clone();
        self.load_name(thread, &scope, &path.to_str_lossy(), name)
    }

    fn directive(&self, budget: &Budget, context: usize, id: u32, args: Args<'_>) -> Result<()> {
        let scopes = self.scopes.borrow();
        let scope = &scopes[context];
        let Body::Code { steps, .. } = &scope.template.body else { return Ok(()) };
        let keys_override = scope.run.options.implicit_map_key_overrides;
        self.output.borrow_mut().run(budget, &self.notes, &steps[id as usize], args, keys_override)
    }

    fn begin_output(&self) {
        self.output.borrow_mut().begin();
    }

    fn end_output(&self) -> Value {
        match self.output.borrow_mut().end() {
            Produced::Nothing => self.fragment(Node::Null, false, false),
            Produced::Text(text) => Value::Str(text),
            Produced::Collection(node) => self.fragment(node, false, false),
            Produced::Documents(documents) => self.fragment(documents.into(), true, false),
        }
    }

    fn print(&self, line: &[u8]) {
        self.print.inspect(|print| print(line));
    }
}
