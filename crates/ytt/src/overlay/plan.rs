//! What the annotations on one node of an overlay ask for.

use overprint_starlark::{Error, ErrorKind, Result, Value};
use overprint_yaml::Pos;

use super::Matcher;
use super::count::Count;
use crate::annotation::{Annotation, Annotations, Name};
use crate::template::Role;

#[derive(Default)]
pub(super) struct Plan {
    pub operation: Operation,
    /// Absent for a map item that matches by its key.
    pub matcher: Option<Matcher>,
    /// Unknown if there is no `@overlay/match`.
    pub match_pos: Pos,
    pub count: Count,
    pub child_count: Count,
}

#[derive(Default)]
pub(super) enum Operation {
    #[default]
    Merge,
    Remove,
    Replace {
        via: Option<Value>,
        or_add: bool,
    },
    Insert {
        via: Option<Value>,
        before: bool,
        after: bool,
    },
    Append,
    Assert {
        via: Option<Value>,
    },
}

fn refusal(message: &str) -> Error {
    Error::of_kind(ErrorKind::Overlay, message)
}

impl Plan {
    pub fn of(annotations: &Annotations) -> Result<Self> {
        let (mut plan, mut operation) = (Self::default(), None::<&Annotation>);
        for annotation in annotations.iter().filter(|annotation| annotation.name.is_overlay()) {
            if !matches!(annotation.name, Name::Match | Name::MatchChildDefaults)
                && let Some(other) = operation.replace(annotation).filter(|other| other.name != annotation.name)
            {
                let error = refusal("a node can have only one overlay operation").at(annotation.pos);
                return Err(error.with_label(other.pos, "this is the other"));
            }
            plan.read(annotation).map_err(|error| annotation.blame(ErrorKind::Overlay, error))?;
        }
        Ok(plan)
    }

    fn read(&mut self, annotation: &Annotation) -> Result<()> {
        let args = annotation.args();
        let flag = |value: Option<&Value>| value.map_or(Ok(false), Value::expect_bool);
        let function = |value: Option<&Value>| value.map(|value| value.expect_callable().cloned()).transpose();
        match annotation.name {
            Name::Match => {
                let [by, expects, missing_ok, when] = args.keywords(["by", "expects", "missing_ok", "when"])?;
                self.matcher = by.map(Matcher::of).transpose()?;
                (self.match_pos, self.count) = (annotation.pos, Count::new(expects, missing_ok, when)?);
            }
            Name::MatchChildDefaults => {
                let [expects, missing_ok, when] = args.keywords(["expects", "missing_ok", "when"])?;
                self.child_count = Count::new(expects, missing_ok, when)?;
            }
            Name::Replace => {
                let [via, or_add] = args.keywords(["via", "or_add"])?;
                self.operation = Operation::Replace { via: function(via)?, or_add: flag(or_add)? };
            }
            Name::Insert => {
                let [via, before, after] = args.keywords(["via", "before", "after"])?;
                if args.named.is_empty() {
                    return Err(Error::new("needs before=True or after=True"));
                }
                self.operation = Operation::Insert { via: function(via)?, before: flag(before)?, after: flag(after)? };
            }
            Name::Assert => self.operation = Operation::Assert { via: function(args.keywords(["via"])?[0])? },
            Name::Remove => self.operation = Operation::Remove,
            Name::Append => self.operation = Operation::Append,
            _ => {}
        }
        Ok(())
    }

    /// Applies the defaults of a kind of node, and refuses what that kind cannot do.
    pub fn settle(&mut self, role: Role) -> Result<()> {
        match (role, &self.operation) {
            (Role::MapItem, Operation::Insert { .. } | Operation::Append) => {
                Err(refusal("@overlay/insert and @overlay/append only work on array items and documents")
                    .with_help("to add a key, annotate it with `#@overlay/match missing_ok=True`"))
            }
            (Role::MapItem, _) | (_, Operation::Append) => Ok(()),
            _ if self.matcher.is_some() => Ok(()),
            (Role::ArrayItem, Operation::Merge) if !self.match_pos.is_known() => {
                self.operation = Operation::Append;
                Ok(())
            }
            (Role::ArrayItem, _) => Err(refusal("this array item needs `#@overlay/match by=...` to say which item it means")
                .with_help("`by=\"name\"` matches by a key, and `by=overlay.index(0)` by position; to add an item, leave out the annotations")),
            (Role::Document, _) => Err(refusal("this document needs `#@overlay/match by=...` to say which document it means")
                .with_help("as in `by=overlay.subset({\"kind\": \"Deployment\"})`")),
        }
    }
}
