//! The first half of the pipeline: from schemas and data values documents to the final values.

use std::rc::Rc;
use std::sync::Arc;

use overprint_starlark::{Budget, Error, ErrorKind, Result, Thread, Value};
use overprint_yaml::{Item, Map, Node, Pos, deeper};

use super::documents::is_empty_document;
use super::{Input, Payload, Render, Run};
use crate::annotation::{Annotations, Name, strip_notes};
use crate::diagnostic::Path;
use crate::library::Library;
use crate::overlay::{Overlay, Purpose};
use crate::schema::Type;
use crate::template::Produced;
use crate::{Options, validation};

/// A library on its way to having data values.
pub(crate) struct Evaluation {
    pub render: Rc<Render>,
    /// Files of schemas and values run with no data values.
    without_values: Rc<Run>,
    incoming: Vec<Input>,
    outgoing: Vec<Input>,
}

impl Evaluation {
    pub fn new(render: Rc<Render>, library: Arc<Library>, options: Options, mut incoming: Vec<Input>) -> Self {
        incoming.sort_by_key(|input| input.is_late && input.route.is_empty());
        Self {
            render,
            without_values: Run::new(library, options, Node::Null, Vec::new()),
            incoming,
            outgoing: Vec::new(),
        }
    }

    pub fn resolve_schema(&mut self, thread: &mut Thread) -> Result<Option<Rc<Type>>> {
        let mut merged: Option<Item> = None;
        let documents = self.gather(thread, Name::DataValuesSchema)?;
        for Input { document, .. } in &documents {
            let own_type = Type::of_document(thread, &self.render.notes, document)?;
            match &mut merged {
                None if documents.len() == 1 => return Ok(Some(Rc::new(own_type))),
                None => merged = Some(document.clone()),
                Some(merged) => Overlay::new(thread, &self.render, Purpose::Schema).apply_document(merged, document)?,
            }
        }
        merged.map(|merged| Type::of_document(thread, &self.render.notes, &merged).map(Rc::new)).transpose()
    }

    pub fn resolve_values(mut self, thread: &mut Thread, context: Option<&Node>) -> Result<Rc<Run>> {
        let schema = self.resolve_schema(thread)?;
        let mut values = schema.as_ref().map(|schema| schema.default_item());
        for input in self.gather(thread, Name::DataValues)? {
            let current = self.apply(thread, values.take(), &input)?;
            let current = values.insert(current);
            schema.iter().try_for_each(|schema| schema.complete(&thread.budget, current, input.document.pos))?;
        }
        let Run { library, options, .. } = &*self.without_values;
        let values = match values {
            None => context.cloned().unwrap_or_default(),
            Some(mut values) => {
                if let Some(context) = context {
                    lay_context(&thread.budget, &mut values, context, schema.as_deref())?;
                }
                thread.budget.admit(&values.value).map_err(|error| error.at(values.pos))?;
                if !options.skip_validation {
                    validation::run(thread, &self.render.notes, &values, schema.as_deref())?;
                }
                strip_notes(&mut values.value);
                values.value
            }
        };
        // From here on it is this library's `eval` that must find a use for what passes through.
        for input in self.incoming.into_iter().filter(|input| !input.route.is_empty()) {
            input.is_used.set(true);
            self.outgoing.push(Input { is_used: Rc::default(), ..input });
        }
        Ok(Run::new(library.clone(), *options, values, self.outgoing))
    }

    /// The library's own documents with this annotation, and then those that were sent to it.
    fn gather(&mut self, thread: &mut Thread, role: Name) -> Result<Vec<Input>> {
        let (render, run) = (&self.render, &self.without_values);
        let mut gathered = Vec::new();
        for id in &run.library.files {
            let is_yaml = render.program.known_file(*id)?.kind.is_yaml();
            if !is_yaml || render.program.template(*id, run.options)?.role != Some(role) {
                continue;
            }
            let (_, Produced::Documents(documents)) = render.execute(thread, run, &run.library, *id)? else { continue };
            for document in documents.into_vec() {
                let annotations = render.notes.of(&document);
                if annotations.get(role).is_some() {
                    let input = own_input(document, role, &annotations)?;
                    if input.route.is_empty() { &mut gathered } else { &mut self.outgoing }.push(input);
                } else if !is_empty_document(&document.value) {
                    let message = format!("a file with @{} documents may hold no others", role.spelling());
                    let error = Error::of_kind(ErrorKind::DataValues, message).at(document.pos);
                    return Err(error.with_help("move this document to a file of its own"));
                }
            }
        }
        let is_wanted = |input: &&Input| matches!(input.payload, Payload::Schema) == (role == Name::DataValuesSchema);
        for input in self.incoming.iter().filter(|input| input.route.is_empty()).filter(is_wanted) {
            input.is_used.set(true);
            gathered.push(input.clone());
        }
        Ok(gathered)
    }

    fn apply(&self, thread: &mut Thread, values: Option<Item>, input: &Input) -> Result<Item> {
        let document = &input.document;
        thread.budget.admit(&document.value).map_err(|error| error.at(document.pos))?;
        let is_first = values.is_none();
        let mut values = values.unwrap_or_else(|| Item::new(Node::Null, document.pos));
        match &input.payload {
            Payload::Overlay | Payload::Schema if is_first => values = document.clone(),
            Payload::Overlay | Payload::Schema => {
                let is_library = !self.without_values.library.folder.is_empty();
                Overlay::new(thread, &self.render, Purpose::Values { is_library })
                    .apply_document(&mut values, document)?;
            }
            Payload::Plain => merge_plain(&mut values, document, document.pos, &Path::Root)?,
            Payload::Key(path) => set_key(&mut values, path, document, &Path::Root)?,
        }
        Ok(values)
    }
}

fn own_input(document: Item, role: Name, annotations: &Annotations) -> Result<Input> {
    let mut input =
        Input::new(if role == Name::DataValuesSchema { Payload::Schema } else { Payload::Overlay }, document);
    if let Some(reference) = annotations.get(Name::LibraryRef) {
        let address = reference.args().exactly().and_then(|[address]| address.expect_str());
        let addressed = address.and_then(|address| input.addressed_to(&address.to_str_lossy()));
        input = addressed.map_err(|error| reference.blame(ErrorKind::DataValues, error))?;
    }
    if let Some(annotation) = annotations.get(Name::DataValues) {
        let is_late = annotation.args().keywords(["after_library_module"]).and_then(|[is_late]| {
            match is_late.map_or(Ok(false), Value::expect_bool)? {
                true if input.route.is_empty() => Err(Error::new("after_library_module needs a @library/ref")),
                is_late => Ok(is_late),
            }
        });
        input.is_late = is_late.map_err(|error| annotation.blame(ErrorKind::DataValues, error))?;
    }
    Ok(input)
}

/// The map that values hold, which a null becomes.
fn map_of<'a>(values: &'a mut Item, given_at: Pos, path: &Path<'_>) -> Result<&'a mut Map> {
    if values.value.is_null() {
        values.value = Map::default().into();
    }
    let (found, declared_at) = (values.value.type_name(), values.pos);
    values.value.as_map_mut().ok_or_else(|| {
        Error::of_kind(
            ErrorKind::DataValues,
            format!("data value '{path}' is of type {found}, so a map cannot be merged into it"),
        )
        .at(given_at)
        .with_label(declared_at, "it was set here")
    })
}

fn merge_plain(values: &mut Item, given: &Item, around: Pos, path: &Path<'_>) -> Result<()> {
    let pos = given.pos.or(around);
    let Node::Map(entries) = &given.value else {
        *values = Item::new(given.value.clone(), pos);
        return Ok(());
    };
    let map = map_of(values, pos, path)?;
    for entry in entries.iter() {
        match map.position(&entry.key) {
            Some(place) => deeper(|| merge_plain(map.item_mut(place), &entry.item, pos, &Path::Key(path, &entry.key)))?,
            None => map.push(entry.key.clone(), Item::new(entry.item.value.clone(), entry.item.pos.or(pos))),
        }
    }
    Ok(())
}

fn set_key(values: &mut Item, keys: &[String], given: &Item, path: &Path<'_>) -> Result<()> {
    let Some((key, rest)) = keys.split_first() else {
        *values = given.clone();
        return Ok(());
    };
    let (key, map) = (Node::from(key.as_str()), map_of(values, given.pos, path)?);
    let place = map.position(&key).unwrap_or_else(|| {
        map.push(key.clone(), Item::new(Node::Null, given.pos));
        map.len() - 1
    });
    deeper(|| set_key(map.item_mut(place), rest, given, &Path::Key(path, &key)))
}

/// The context is never refused, but a schema that declares part of it still supplies defaults.
fn lay_context(budget: &Budget, values: &mut Item, context: &Node, schema: Option<&Type>) -> Result<()> {
    let pos = values.pos;
    let map = map_of(values, pos, &Path::Root)?;
    for entry in context.as_map().iter().flat_map(|context| context.iter()) {
        map.set(entry.key.clone(), entry.item.clone());
    }
    match schema.map(|schema| schema.complete(budget, values, pos)) {
        Some(Err(error)) if error.is_limit() => Err(error),
        _ => Ok(()),
    }
}
