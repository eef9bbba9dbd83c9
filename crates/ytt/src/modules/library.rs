//! `@ytt:library`.

use std::rc::Rc;
use std::sync::Arc;

use overprint_starlark::{Args, Builtin, Error, Object, Result, Thread, Value};
use overprint_yaml::meter::MeteredVec;
use overprint_yaml::{Item, Seq, Text};

use super::{Loaded, Module, data, flag, method, method_names, receiver};
use crate::Options;
use crate::convert::to_documents;
use crate::library::Library;
use crate::render::{Evaluation, Input, Payload, Render, Run, library_documents};

pub(super) static LIBRARY: Module =
    Module { name: "library", functions: &[Builtin::new("library.get", get)], values: &[] };

static METHODS: &[Builtin] = &[
    Builtin::new("library.data_values", |thread, this, args| {
        let [] = args.exactly()?;
        let run = receiver::<Instance>(this)?.start(thread)?;
        data::values(&thread.budget, &run.values)
    }),
    Builtin::new("library.eval", eval),
    Builtin::new("library.export", export),
    Builtin::new("library.with_data_values", |thread, this, args| {
        let [plain] = args.keywords(["plain"])?;
        let payload = if flag(plain, false)? { Payload::Plain } else { Payload::Overlay };
        receiver::<Instance>(this)?.with(thread, &payload, &args.required::<1>()?[0])
    }),
    Builtin::new("library.with_data_values_schema", |thread, this, args| {
        receiver::<Instance>(this)?.with(thread, &Payload::Schema, &args.exactly::<1>()?[0])
    }),
];

#[derive(Clone)]
struct Instance {
    library: Arc<Library>,
    options: Options,
    inputs: MeteredVec<Input>,
}

fn get(thread: &mut Thread, this: &Value, args: Args<'_>) -> Result<Value> {
    let (render, scope) = (Render::of(thread)?, &receiver::<Loaded>(this)?.scope);
    let name = args.required::<1>()?[0].expect_str()?.to_str_lossy();
    let [alias, comments, overrides, strict, skip_validation] = args.keywords([
        "alias",
        "ignore_unknown_comments",
        "implicit_map_key_overrides",
        "strict",
        "dangerous_data_values_disable_validation",
    ])?;
    let alias = alias.map(Value::expect_str).transpose()?.map(Text::to_str_lossy).unwrap_or_default();
    if let Some(bare) = name.strip_prefix('@') {
        return Err(Error::new("the name of a library has no `@` here").with_help(format!("write `{bare:.200}`")));
    }
    let inherited = scope.run.options;
    let options = Options {
        ignore_unknown_comments: flag(comments, inherited.ignore_unknown_comments)?,
        implicit_map_key_overrides: flag(overrides, inherited.implicit_map_key_overrides)?,
        strict: flag(strict, inherited.strict)?,
        skip_validation: flag(skip_validation, false)? || inherited.skip_validation,
        ..inherited
    };
    thread.budget.spend(64 + name.len() + 16 * scope.run.outgoing.len())?;
    let library = render.program.private_library(render.program.known_file(scope.file)?, &name)?;
    let inputs = scope.run.outgoing.iter().filter_map(|input| input.entering(&name, &alias)).collect();
    Ok(Value::object(Instance { library, options, inputs }))
}

impl Instance {
    fn with(&self, thread: &Thread, payload: &Payload, given: &Value) -> Result<Value> {
        thread.budget.allocate_items::<Input>(self.inputs.len() + 1)?;
        let mut extended = self.clone();
        for document in to_documents(&thread.budget, given)? {
            let document = Item { pos: document.pos.or(thread.call_pos()), ..document };
            extended.inputs.push(Input::new(payload.clone(), document));
        }
        Ok(Value::object(extended))
    }

    fn start(&self, thread: &mut Thread) -> Result<Rc<Run>> {
        thread.budget.spend(128 + 16 * (self.library.files.len() + self.inputs.len()))?;
        let evaluation = Evaluation::new(Render::of(thread)?, self.library.clone(), self.options, self.inputs.to_vec());
        evaluation.resolve_values(thread, None)
    }
}

fn eval(thread: &mut Thread, this: &Value, args: Args<'_>) -> Result<Value> {
    let [] = args.exactly()?;
    let (render, run) = (Render::of(thread)?, receiver::<Instance>(this)?.start(thread)?);
    let documents = library_documents(thread, &render, &run)?.into_iter().map(|document| document.item);
    Ok(render.fragment(documents.collect::<Seq>().into(), true, false))
}

fn export(thread: &mut Thread, this: &Value, args: Args<'_>) -> Result<Value> {
    let name = args.required::<1>()?[0].expect_str()?;
    let path = args.keywords(["path"])?[0].map(Value::expect_str).transpose()?.map(Text::to_str_lossy);
    if name.starts_with(b"_") {
        return Err(Error::new(format!("`{name}` is private to the library: it starts with `_`")));
    }
    let (render, run) = (Render::of(thread)?, receiver::<Instance>(this)?.start(thread)?);
    let (mut found, mut others) = (Vec::new(), Vec::new());
    for id in &run.library.files {
        let file = render.program.known_file(*id)?;
        let inner_path = &file.path[run.library.folder.len()..];
        if file.kind.is_module()
            && path.as_ref().is_none_or(|path| path == inner_path)
            && let Some(instance) = render.module(thread, &run, &run.library, *id)?
        {
            found.extend(instance.export(name).map(|value| (inner_path, value)));
            others.push(instance);
        }
    }
    match &found[..] {
        [(_, value)] => Ok(value.clone()),
        [] => {
            let exports = others.iter().flat_map(|instance| instance.module().exports()).map(Text::to_str_lossy);
            Err(Error::new(format!("no module of the library exports `{name}`"))
                .suggesting(&name.to_str_lossy(), exports))
        }
        several => {
            let paths: Vec<_> = several.iter().map(|(path, _)| *path).collect();
            Err(Error::new(format!("`{name}` is exported by several modules: {}", paths.join(", ")))
                .with_help(format!("choose one, as in `path=\"{}\"`", paths[0])))
        }
    }
}

impl Object for Instance {
    fn type_name(&self) -> &'static str {
        "module"
    }

    fn describe(&self) -> String {
        "<module \"library\">".into()
    }

    fn attribute(self: Rc<Self>, name: &[u8]) -> Option<Value> {
        method(METHODS, self, name)
    }

    fn attribute_names(&self) -> Vec<Text> {
        method_names(METHODS)
    }
}
