//! Checks values against their types, and fills in defaults.

use std::sync::Arc;

use overprint_starlark::{Budget, Error, Result};
use overprint_yaml::{Item, Map, Node, Pos, deeper};

use super::{Shape, Type, invalid};
use crate::diagnostic::{MAX_VIOLATIONS, Path, all_or_ok, key_text};

impl Type {
    /// Reports every violation, and fills in the defaults even so. `given_at` places values that have no position.
    pub fn complete(&self, budget: &Budget, item: &mut Item, given_at: Pos) -> Result<()> {
        let mut check = Check { budget, violations: Vec::new() };
        check.item(self, item, given_at, &Path::Root)?;
        all_or_ok(check.violations)
    }

    fn name(&self) -> &'static str {
        match self.shape {
            Shape::Any => "any",
            Shape::Scalar(name) => name,
            Shape::Map(..) => "map",
            Shape::Array(_) => "array",
        }
    }
}

struct Check<'a> {
    budget: &'a Budget,
    violations: Vec<Error>,
}

impl Check<'_> {
    fn item(&mut self, expected: &Type, item: &mut Item, around: Pos, path: &Path<'_>) -> Result<()> {
        self.budget.spend(6)?;
        // A value that is still the schema's own was last set by whatever is being checked.
        let pos = if item.pos == expected.pos { around } else { item.pos.or(around) };
        match (&expected.shape, &mut item.value) {
            (Shape::Any, _) | (Shape::Scalar("float"), Node::Int(_) | Node::UInt(_)) => {}
            (_, Node::Null) if expected.is_nullable => {}
            (Shape::Map(defaults, _), Node::Map(map)) if Arc::ptr_eq(defaults, map) => {}
            (Shape::Map(defaults, _), Node::Map(map)) => {
                deeper(|| self.map(expected, defaults, Arc::make_mut(map), pos, path))?
            }
            (Shape::Array(inner), Node::Seq(items)) => {
                for (place, item) in Arc::make_mut(items).iter_mut().enumerate() {
                    deeper(|| self.item(inner, item, pos, &Path::Index(path, place)))?;
                }
            }
            (Shape::Scalar(name), value) if *name == value.type_name() => {}
            (_, value) => self.report(|| wrong_type(expected, value, pos, path))?,
        }
        Ok(())
    }

    fn map(&mut self, expected: &Type, defaults: &Map, map: &mut Map, pos: Pos, path: &Path<'_>) -> Result<()> {
        for (key, item) in map.entries_mut() {
            let path = Path::Key(path, key);
            match expected.child(key) {
                Some(field) => self.item(field, item, pos, &path)?,
                None => self.report(|| {
                    invalid(format!("data value '{path}' is not declared in the schema"), item.pos.or(pos))
                        .with_label(expected.pos, "the schema declares the keys here")
                        .suggesting(&key_text(key), defaults.iter().map(|entry| key_text(&entry.key)))
                })?,
            }
        }
        self.budget.spend(4 * defaults.len())?;
        for entry in defaults.iter() {
            if map.position(&entry.key).is_none() {
                map.push(entry.key.clone(), entry.item.clone());
            }
        }
        Ok(())
    }

    fn report(&mut self, violation: impl FnOnce() -> Error) -> Result<()> {
        if self.violations.len() < MAX_VIOLATIONS {
            self.budget.spend(1000)?;
            self.violations.push(violation());
        }
        Ok(())
    }
}

fn wrong_type(expected: &Type, value: &Node, pos: Pos, path: &Path<'_>) -> Error {
    let (wanted, found) = (expected.name(), value.type_name());
    let what = if matches!(path, Path::Root) { "the value".into() } else { format!("data value '{path}'") };
    let error = invalid(format!("{what} is of type {found}, but must be of type {wanted}"), pos)
        .with_label(expected.pos, format!("declared as {wanted} here"));
    match value {
        Node::Null => error.with_help("to allow null, annotate the declaration with `#@schema/nullable`"),
        Node::Str(text)
            if text.as_str().is_some_and(|text| overprint_yaml::resolve_plain(text).type_name() == wanted) =>
        {
            error.with_help("leave out the quotes; on the command line, use --data-value-yaml instead of -v")
        }
        _ if wanted == "string" && !value.is_collection() => error.with_help("put quotes around it"),
        _ => error,
    }
}
