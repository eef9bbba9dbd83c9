//! The modules that `load("@ytt:NAME", "NAME")` gives.

mod assert;
mod data;
mod encoding;
mod ip;
mod library;
mod math;
mod overlay;
mod record;
mod regexp;
mod serialization;
mod structure;
mod toml;
mod url;
mod version;

use std::cell::Cell;
use std::rc::Rc;

use overprint_starlark::{Budget, Builtin, Error, Object, Result, Value};
use overprint_yaml::Text;

use crate::render::{Render, Scope};

/// What the modules remember during one render.
#[derive(Default)]
pub(crate) struct State {
    patterns: regexp::Patterns,
    has_used_math: Cell<bool>,
}

/// Each function is named `module.function`.
struct Module {
    name: &'static str,
    functions: &'static [Builtin],
    values: &'static [(&'static str, ValueOf)],
}

/// Gives a member that is not a function. It may depend on the file that loaded the module.
type ValueOf = fn(&Scope) -> Value;

static MODULES: &[&Module] = &[
    &data::DATA,
    &overlay::OVERLAY,
    &TEMPLATE,
    &assert::ASSERT,
    &encoding::BASE64,
    &encoding::MD5,
    &encoding::SHA256,
    &library::LIBRARY,
    &serialization::JSON,
    &serialization::YAML,
    &structure::MODULE,
    &structure::STRUCT,
    &version::VERSION,
    &ip::IP,
    &math::MATH,
    &regexp::REGEXP,
    &toml::TOML,
    &url::URL,
];

static TEMPLATE: Module = Module {
    name: "template",
    functions: &[Builtin::new("template.replace", |thread, this, args| {
        let ([value], render) = (args.exactly()?, Render::of(thread)?);
        let keys_override = receiver::<Loaded>(this)?.scope.run.options.implicit_map_key_overrides;
        render.output.borrow_mut().splice(&thread.budget, &render.notes, value, keys_override).map(|()| Value::None)
    })],
    values: &[],
};

pub(crate) fn load(budget: &Budget, scope: &Rc<Scope>, module: &str, name: &Text) -> Result<Value> {
    let Some(module) = MODULES.iter().find(|known| known.name == module) else {
        return Err(Error::new(format!("there is no module '@ytt:{module}'")).suggesting(module, names()));
    };
    if name != module.name {
        let help = format!("write `load(\"@ytt:{0}\", \"{0}\")`, and then `{0}.{name}`", module.name);
        return Err(Error::new(format!("'@ytt:{}' does not define `{name}`", module.name)).with_help(help));
    }
    if module.name == data::DATA.name && scope.data_values.get().is_none() {
        let values = data::values(budget, &scope.run.values)?;
        scope.data_values.get_or_init(|| values);
    }
    Ok(Value::object(Loaded { module, scope: scope.clone() }))
}

fn names() -> impl Iterator<Item = &'static str> {
    MODULES.iter().map(|module| module.name)
}

/// Points out the missing `load` when an undefined name is that of a module.
pub(crate) fn suggest_load(mut error: Error) -> Error {
    if let Some(name) = names().find(|name| error.message.strip_prefix("undefined: ") == Some(name)) {
        error.help = vec![format!("load it first, with `load(\"@ytt:{name}\", \"{name}\")`")];
    }
    error
}

/// A module as one file loaded it. Its functions get it as their receiver.
struct Loaded {
    module: &'static Module,
    scope: Rc<Scope>,
}

impl Object for Loaded {
    fn type_name(&self) -> &'static str {
        "module"
    }

    fn describe(&self) -> String {
        format!("<module \"{}\">", self.module.name)
    }

    fn attribute(self: Rc<Self>, name: &[u8]) -> Option<Value> {
        match self.module.values.iter().find(|(known, _)| known.as_bytes() == name) {
            Some((_, value_of)) => Some(value_of(&self.scope)),
            None => method(self.module.functions, self, name),
        }
    }

    fn attribute_names(&self) -> Vec<Text> {
        method_names(self.module.functions)
            .into_iter()
            .chain(self.module.values.iter().map(|(name, _)| (*name).into()))
            .collect()
    }
}

/// The builtin whose name ends in `.name`, bound to an object.
fn method<T: Object>(builtins: &'static [Builtin], object: Rc<T>, name: &[u8]) -> Option<Value> {
    let is_named =
        |builtin: &&Builtin| builtin.name.as_bytes().strip_suffix(name).is_some_and(|owner| owner.ends_with(b"."));
    builtins.iter().find(is_named).map(|builtin| Value::Object(object).bind(builtin))
}

fn method_names(builtins: &[Builtin]) -> Vec<Text> {
    builtins.iter().filter_map(|builtin| builtin.name.rsplit('.').next()).map(Text::from).collect()
}

/// The object that a method was read from.
fn receiver<T: Object>(this: &Value) -> Result<&T> {
    this.downcast().ok_or_else(|| this.is_not("the object that the method belongs to"))
}

/// The only argument, which is a string. As in ytt, named arguments are ignored.
fn only_string<'a>(args: overprint_starlark::Args<'a>) -> Result<&'a Text> {
    args.required::<1>()?[0].expect_str()
}

fn flag(value: Option<&Value>, default: bool) -> Result<bool> {
    value.map_or(Ok(default), Value::expect_bool)
}
