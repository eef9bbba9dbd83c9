//! `@ytt:assert`.

use std::rc::Rc;

use overprint_starlark::{Args, Builtin, Error, Object, Result, Thread, Value};
use overprint_yaml::Text;

use super::serialization::encode_yaml;
use super::{Module, only_string};
use crate::convert::to_node;
use crate::validation::Check;

pub(super) static ASSERT: Module = Module {
    name: "assert",
    functions: &[
        Builtin::new("assert.equals", equals),
        Builtin::new("assert.fail", |_, _, args| Err(Error::new(format!("fail: {}", only_string(args)?)))),
        Builtin::new("assert.max", |thread, _, args| assertion(Check::Max(to_node(&thread.budget, only(args)?)?))),
        Builtin::new("assert.max_len", |_, _, args| assertion(Check::MaxLength(Check::length(only(args)?)?))),
        Builtin::new("assert.min", |thread, _, args| assertion(Check::Min(to_node(&thread.budget, only(args)?)?))),
        Builtin::new("assert.min_len", |_, _, args| assertion(Check::MinLength(Check::length(only(args)?)?))),
        Builtin::new("assert.not_null", |thread, _, args| match args.with_optional()? {
            ([], [Some(value)]) => Check::NotNull.run(&thread.budget, value).map(|()| true.into()),
            ([], [None]) => assertion(Check::NotNull),
        }),
        Builtin::new("assert.one_not_null", |thread, _, args| {
            let ([], [keys]) = args.with_optional()?;
            assertion(Check::OneNotNull(keys.map(|keys| Check::sequence(&thread.budget, keys)).transpose()?))
        }),
        Builtin::new("assert.one_of", one_of),
        Builtin::new("assert.try_to", try_to),
    ],
    values: &[],
};

fn only(args: Args<'_>) -> Result<&Value> {
    args.exactly().map(|[value]| value)
}

fn assertion(check: Check) -> Result<Value> {
    Ok(Value::object(Assertion(check)))
}

fn equals(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let [expected, actual] = args.exactly()?;
    let (expected_text, actual_text) = (encode_yaml(&thread.budget, expected)?, encode_yaml(&thread.budget, actual)?);
    if expected_text == actual_text {
        return Ok(Value::None);
    }
    let (expected, actual) = (expected.type_name(), actual.type_name());
    let sides = format!("\n(expected type: {expected})\n{expected_text}\n\n(was type: {actual})\n{actual_text}");
    Err(Error::new("Not equal").with_subject(sides))
}

fn one_of(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    args.keywords([])?;
    let allowed = match args.positional {
        [] => return Err(Error::new("got 0 arguments, want at least 1")),
        [sequence] if sequence.is_iterable() => sequence.clone(),
        several => Value::list(several.to_vec()),
    };
    assertion(Check::OneOf(Check::sequence(&thread.budget, &allowed)?))
}

fn try_to(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let outcome = match thread.call(only(args)?.expect_callable()?, Args::default()) {
        Ok(value) => [value, Value::None],
        Err(error) if error.is_limit() => return Err(error),
        Err(error) => {
            // Building an error, with its suggestions, is far more work than the call that fails.
            let message = error.to_string();
            thread.budget.spend(4000 + message.len() + 64 * (error.stack.len() + error.siblings.len()))?;
            [Value::None, message.into()]
        }
    };
    Ok(Value::tuple(outcome.to_vec()))
}

struct Assertion(Check);

impl Object for Assertion {
    fn type_name(&self) -> &'static str {
        "@ytt:assert.assertion"
    }

    fn describe(&self) -> String {
        "struct(...)".into()
    }

    fn attribute(self: Rc<Self>, name: &[u8]) -> Option<Value> {
        (name == b"check").then(|| Value::object(CheckFunction(self)))
    }

    fn attribute_names(&self) -> Vec<Text> {
        vec!["check".into()]
    }
}

/// Not a builtin, whose name would start its messages.
struct CheckFunction(Rc<Assertion>);

impl Object for CheckFunction {
    fn type_name(&self) -> &'static str {
        "function"
    }

    fn describe(&self) -> String {
        "<function lambda>".into()
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, thread: &mut Thread, args: Args<'_>) -> Result<Value> {
        self.0.0.run(&thread.budget, only(args).map_err(|error| error.raised_by("check"))?).map(|()| true.into())
    }
}
