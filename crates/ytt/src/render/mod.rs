//! One render: what is asked for, what comes of it, and the pipeline between.

mod documents;
mod host;
mod inputs;
mod load;
mod values;

use std::rc::Rc;

use overprint_starlark::{Limits, Result, Thread};
use overprint_yaml::{FileId, Item, Node, Text};

pub(crate) use host::{Render, Run, Scope};
pub(crate) use inputs::{Input, Payload};
pub(crate) use values::Evaluation;

use crate::{Diagnostic, Program, Trace, schema};

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// A map of data values that are accepted whatever the files declare. Each replaces the value of its key.
    pub context: Option<Node>,
    /// Data values that are checked as ytt's flags are, in order.
    pub values: Vec<Values>,
    /// Documents that come before those of the files, as data.
    pub base: Vec<Item>,
    pub limits: Limits,
    pub trace: bool,
    /// Gets each line that a template prints, and the warning that `@ytt:math` gives.
    pub print: Option<fn(&[u8])>,
}

/// Data values from a [detached](crate::File::detached) file. `library` is empty, or as in `@outer@inner~alias`.
#[derive(Clone, Debug)]
pub enum Values {
    /// Plain YAML documents, whose maps merge and whose other values replace.
    Documents { library: String, file: FileId },
    /// The value at one path: the file as a string, or parsed as YAML.
    Key { library: String, path: Vec<String>, file: FileId, is_yaml: bool },
}

#[derive(Clone, Debug, Default)]
pub struct Rendering {
    /// In order, without empty ones.
    pub documents: Vec<Document>,
    /// The output of each text template.
    pub texts: Vec<(FileId, Text)>,
    pub trace: Option<Trace>,
    pub fuel_spent: u64,
}

#[derive(Clone, Debug)]
pub struct Document {
    pub item: Item,
    /// The file whose output it is part of; the default id for a base document.
    pub file: FileId,
    /// Tells it apart in a [`Trace`].
    pub id: usize,
}

impl Rendering {
    pub fn documents(&self) -> impl Iterator<Item = &Item> {
        self.documents.iter().map(|document| &document.item)
    }
}

impl Program {
    pub fn render(&self, request: &Request) -> Result<Rendering, Diagnostic> {
        self.with_root(request, |thread, evaluation| {
            let render = evaluation.render.clone();
            let run = evaluation.resolve_values(thread, request.context.as_ref())?;
            let mut rendering = documents::render(thread, &render, &run, &request.base)?;
            let mut size = rendering.texts.iter().map(|(_, text)| text.len()).sum::<usize>();
            for document in rendering.documents() {
                size += thread.budget.admit(&document.value).map_err(|error| error.at(document.pos))?;
                thread.budget.check_output(size).map_err(|error| error.at(document.pos))?;
            }
            rendering.trace = render.trace.as_ref().map(|trace| trace.take());
            rendering.fuel_spent = thread.budget.fuel_spent();
            Ok(rendering)
        })
    }

    /// The final data values; null if there are none.
    pub fn data_values(&self, request: &Request) -> Result<Node, Diagnostic> {
        self.with_root(request, |thread, evaluation| {
            let values = evaluation.resolve_values(thread, request.context.as_ref())?.values.clone();
            thread.budget.admit(&values).map(|_| values)
        })
    }

    /// The schema of the data values, as an OpenAPI v3 document.
    pub fn openapi(&self, request: &Request) -> Result<Node, Diagnostic> {
        self.with_root(request, |thread, mut evaluation| {
            let document = schema::openapi(evaluation.resolve_schema(thread)?.as_deref());
            thread.budget.admit(&document).map(|_| document)
        })
    }

    fn with_root<T>(
        &self,
        request: &Request,
        work: impl FnOnce(&mut Thread, Evaluation) -> Result<T>,
    ) -> Result<T, Diagnostic> {
        let render = Rc::new(Render::new(self.clone(), request));
        let mut thread = Thread::new(render.clone(), request.limits);
        let outcome = inputs::from_request(self, &request.values).and_then(|inputs| {
            work(&mut thread, Evaluation::new(render.clone(), self.root().clone(), self.options(), inputs))
        });
        outcome.map_err(|error| {
            let mut diagnostic = self.diagnose(error);
            diagnostic.trace = render.trace.as_ref().map(|trace| Box::new(trace.take()));
            diagnostic
        })
    }
}

/// The documents of a library, as `eval` gives them.
pub(crate) fn library_documents(thread: &mut Thread, render: &Rc<Render>, run: &Rc<Run>) -> Result<Vec<Document>> {
    Ok(documents::render(thread, render, run, &[])?.documents)
}
