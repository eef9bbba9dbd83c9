//! `@ytt:overlay`.

use std::rc::Rc;

use overprint_starlark::{Args, Builtin, Error, Result, Thread, Value};
use overprint_yaml::meter::MeteredVec;
use overprint_yaml::{FileId, Node, Seq};

use super::{Module, only_string};
use crate::Document;
use crate::convert::{to_documents, to_node};
use crate::fragment::Fragment;
use crate::overlay::{Matcher, Overlay, Purpose};
use crate::render::Render;

pub(super) static OVERLAY: Module = Module {
    name: "overlay",
    functions: &[
        Builtin::new("overlay.subset", |thread, _, args| {
            let pattern = to_node(&thread.budget, &args.exactly::<1>()?[0])?;
            let cost = thread.budget.admit(&pattern)? / 8;
            Ok(Value::object(Matcher::Subset(pattern, cost)))
        }),
        Builtin::new("overlay.apply", apply),
        Builtin::new("overlay.index", |_, _, args| {
            Ok(Value::object(Matcher::Index(args.exactly::<1>()?[0].expect_int()?)))
        }),
        Builtin::new("overlay.map_key", |_, _, args| Ok(Value::object(Matcher::MapKey(only_string(args)?.clone())))),
        Builtin::new("overlay.and_op", |_, _, args| operands(args).map(|all| Value::object(Matcher::And(all)))),
        Builtin::new("overlay.or_op", |_, _, args| operands(args).map(|all| Value::object(Matcher::Or(all)))),
        Builtin::new("overlay.not_op", |_, _, args| {
            args.exactly::<1>().and_then(|_| operands(args)).map(|one| Value::object(Matcher::Not(one)))
        }),
    ],
    values: &[("all", |_| Value::object(Matcher::All))],
};

fn operands(args: Args<'_>) -> Result<Rc<MeteredVec<Matcher>>> {
    args.keywords([])?;
    if args.positional.is_empty() {
        return Err(Error::new("expected at least one matcher"));
    }
    args.positional.iter().map(Matcher::of).collect::<Result<_>>().map(Rc::new)
}

fn holds_documents(value: &Value) -> bool {
    value.downcast::<Fragment>().is_some_and(Fragment::holds_documents)
}

fn apply(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    args.keywords([])?;
    let (left, rights) = args.positional.split_first().ok_or_else(|| Error::new("expected at least one argument"))?;
    let render = Render::of(thread)?;
    if let Some(odd) = rights.iter().find(|right| !right.is_none() && holds_documents(right) != holds_documents(left)) {
        let (wanted, help) =
            if holds_documents(odd) { ("a map or an array", "left") } else { ("a document set", "right") };
        return Err(Error::new(format!("expected {wanted}, as the left side is"))
            .with_help(format!("start the {help} side with `---` too, or neither")));
    }
    let mut result = if holds_documents(left) {
        apply_to_documents(thread, &render, left, rights)?
    } else {
        apply_to_value(thread, &render, left, rights)?
    };
    thread.budget.admit(&result)?;
    render.notes.retire_overlays(&mut result);
    match left.downcast::<Fragment>() {
        Some(fragment) => {
            if fragment.is_from_module() {
                render.forget_modules();
            }
            fragment.overwrite(result);
            Ok(left.clone())
        }
        None if result.is_collection() => Ok(render.fragment(result, false, true)),
        None => Ok(Value::from_scalar(&result)),
    }
}

fn apply_to_value(thread: &mut Thread, render: &Render, left: &Value, rights: &[Value]) -> Result<Node> {
    let (mut result, pos) = (to_node(&thread.budget, left)?, thread.call_pos());
    for right in rights {
        let right = to_node(&thread.budget, right)?;
        Overlay::new(thread, render, Purpose::Other).apply_value(&mut result, &right, pos)?;
    }
    Ok(result)
}

fn apply_to_documents(thread: &mut Thread, render: &Render, left: &Value, rights: &[Value]) -> Result<Node> {
    let numbered = to_documents(&thread.budget, left)?.into_iter().enumerate();
    let mut documents = numbered.map(|(id, item)| Document { item, file: FileId::default(), id }).collect();
    for right in rights.iter().filter(|right| !right.is_none()) {
        let right = to_documents(&thread.budget, right)?;
        Overlay::new(thread, render, Purpose::Other).apply_documents(&mut documents, &right)?;
    }
    Ok(documents.into_iter().map(|document| document.item).collect::<Seq>().into())
}
