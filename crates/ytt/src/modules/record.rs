//! The values that `@ytt:ip` and `@ytt:url` give: structs that have a type of their own and no YAML form.

use std::rc::Rc;

use overprint_starlark::{Args, Budget, Error, Object, Result, Thread, Value};
use overprint_yaml::Text;
use overprint_yaml::meter::MeteredVec;

pub(super) struct Record {
    type_name: &'static str,
    fields: MeteredVec<(&'static str, Value)>,
}

impl Record {
    pub fn value<const N: usize>(type_name: &'static str, fields: [(&'static str, Value); N]) -> Value {
        Value::object(Self { type_name, fields: Vec::from(fields).into() })
    }
}

/// The body of a method that is bound to its own result.
pub(super) fn getter(_: &mut Thread, result: &Value, args: Args<'_>) -> Result<Value> {
    args.required::<0>().map(|_| result.clone())
}

impl Object for Record {
    fn type_name(&self) -> &'static str {
        self.type_name
    }

    fn describe(&self) -> String {
        "struct(...)".into()
    }

    fn attribute(self: Rc<Self>, name: &[u8]) -> Option<Value> {
        self.fields.iter().find(|(known, _)| known.as_bytes() == name).map(|(_, value)| value.clone())
    }

    fn attribute_names(&self) -> Vec<Text> {
        self.fields.iter().map(|(name, _)| (*name).into()).collect()
    }

    fn length(&self) -> Option<usize> {
        Some(self.fields.len())
    }

    fn is_iterable(&self) -> bool {
        true
    }

    fn items(self: Rc<Self>, _: &Budget) -> Result<Vec<Value>> {
        Ok(self.attribute_names().into_iter().map(Value::Str).collect())
    }

    fn index(self: Rc<Self>, _: &Budget, key: &Value) -> Result<Value> {
        let (name, type_name) = (key.expect_str()?, self.type_name);
        self.attribute(name).ok_or_else(|| Error::new(format!("key {} not in {type_name}", key.excerpt())))
    }

    fn contains(self: Rc<Self>, _: &Budget, item: &Value) -> Result<bool> {
        Ok(item.expect_str().is_ok_and(|name| self.attribute(name).is_some()))
    }
}
