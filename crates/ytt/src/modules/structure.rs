//! `@ytt:struct` and `@ytt:module`.

use std::rc::Rc;

use overprint_starlark::{Args, Budget, Builtin, Error, Object, Result, Struct, Thread, Value};
use overprint_yaml::Text;
use overprint_yaml::meter::MeteredVec;

use super::Module;
use crate::annotation::strip_notes;
use crate::convert::{to_node, to_plain};

pub(super) static STRUCT: Module = Module {
    name: "struct",
    functions: &[
        Builtin::new("struct.bind", |_, _, args| match args.positional {
            [function, _, ..] => {
                function.expect_callable().map(|_| Value::object(Bound(args.positional.to_vec().into())))
            }
            _ => Err(Error::new("expected a function and at least one argument")),
        }),
        Builtin::new("struct.decode", |thread, _, args| {
            to_plain(&thread.budget, &to_node(&thread.budget, &args.exactly::<1>()?[0])?)
        }),
        Builtin::new("struct.encode", |thread, _, args| {
            let mut node = to_node(&thread.budget, &args.exactly::<1>()?[0])?;
            strip_notes(&mut node);
            Value::from_data(&thread.budget, &node)
        }),
        Builtin::new("struct.make", |thread, _, args| {
            let [] = args.required()?;
            fields(&thread.budget, args, Value::clone).map(Value::from)
        }),
        Builtin::new("struct.make_and_bind", |thread, _, args| {
            let [receiver] = args.required()?;
            let bind = |value: &Value| Value::object(Bound(vec![value.clone(), receiver.clone()].into()));
            fields(&thread.budget, args, |value| if value.is_callable() { bind(value) } else { value.clone() })
                .map(Value::from)
        }),
    ],
    values: &[],
};

pub(super) static MODULE: Module = Module {
    name: "module",
    functions: &[Builtin::new("module.make", |thread, _, args| {
        let [name] = args.required()?;
        Ok(Value::object(Made {
            name: name.expect_str()?.clone(),
            members: fields(&thread.budget, args, Value::clone)?,
        }))
    })],
    values: &[],
};

fn fields(budget: &Budget, args: Args<'_>, value_of: impl Fn(&Value) -> Value) -> Result<Struct> {
    budget.spend(16 + 12 * args.named.len())?;
    Ok(Struct::new(args.named.iter().map(|(name, value)| (name.clone(), value_of(value)))))
}

/// A function, and then the arguments that go before those of each call.
struct Bound(MeteredVec<Value>);

impl Object for Bound {
    fn type_name(&self) -> &'static str {
        "builtin_function_or_method"
    }

    fn describe(&self) -> String {
        "<built-in function struct.bind_result>".into()
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, thread: &mut Thread, args: Args<'_>) -> Result<Value> {
        let Some((function, bound)) = self.0.split_first() else { return Ok(Value::None) };
        thread.budget.allocate_items::<Value>(bound.len() + args.positional.len())?;
        let positional = MeteredVec::from([bound, args.positional].concat());
        thread.call(function, Args { positional: &positional, named: args.named })
    }
}

struct Made {
    name: Text,
    members: Struct,
}

impl Object for Made {
    fn type_name(&self) -> &'static str {
        "module"
    }

    fn describe(&self) -> String {
        format!("<module {}>", Value::Str(self.name.clone()).excerpt())
    }

    fn attribute(self: Rc<Self>, name: &[u8]) -> Option<Value> {
        self.members.evaluated_at(self.members.source().position_of(name)?).cloned()
    }

    fn attribute_names(&self) -> Vec<Text> {
        self.members.names().cloned().collect()
    }
}
