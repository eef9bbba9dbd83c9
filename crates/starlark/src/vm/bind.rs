//! The binding of arguments to parameters.

use super::Args;
use super::frame::{is_assigned, store, unassigned};
use crate::compiler::ast::Signature;
use crate::{Budget, Error, Function, Result, Table, Value};

/// Fills the first registers of a call.
#[inline(always)]
pub(super) fn bind(budget: &Budget, function: &Function, args: Args<'_>, registers: &mut [Value]) -> Result<()> {
    let signature = &function.code.signature;
    let given = args.positional.len().min(signature.positional_count);
    args.positional[..given].iter().enumerate().for_each(|(place, value)| store(registers, place, value.clone()));
    if given == signature.slot_count() && given == args.positional.len() && args.named.is_empty() {
        return Ok(());
    }
    bind_others(budget, function, args, given, registers)
        .map_err(|error| error.with_label(signature.pos, "defined here"))
}

/// The first `given` arguments have been bound.
#[inline(never)]
fn bind_others(
    budget: &Budget,
    function: &Function,
    args: Args<'_>,
    given: usize,
    registers: &mut [Value],
) -> Result<()> {
    let signature @ Signature { name: function_name, parameters, .. } = &function.code.signature;
    if given < args.positional.len() && signature.rest.is_none() {
        return Err(too_many(signature, args.positional.len()));
    }
    let (registers, collectors) = registers.split_at_mut(parameters.len());
    (given..parameters.len()).for_each(|place| store(registers, place, unassigned()));

    let mut unknown = signature.named_rest.as_ref().map(|_| Table::default());
    budget.spend(args.named.len() * parameters.len())?;
    for (name, value) in args.named {
        let was_given = match (parameters.iter().position(|parameter| parameter.name == *name), &mut unknown) {
            (Some(place), _) => is_assigned(&std::mem::replace(&mut registers[place], value.clone())),
            (None, Some(table)) => table.insert(budget, Value::Str(name.clone()), value.clone())?.is_some(),
            (None, None) => {
                let message = format!("function {function_name} got an unexpected keyword argument \"{name}\"");
                let known = parameters.iter().map(|parameter| parameter.name.to_str_lossy());
                return Err(Error::new(message).suggesting(&name.to_str_lossy(), known));
            }
        };
        if was_given {
            return Err(Error::new(format!("function {function_name} got multiple values for parameter \"{name}\"")));
        }
    }

    let mut missing = Vec::new();
    for (parameter, slot) in parameters.iter().zip(registers.iter_mut()).filter(|(_, slot)| !is_assigned(slot)) {
        match parameter.default {
            Some(place) => *slot = function.defaults[place].clone(),
            None => missing.push(parameter.name.to_str_lossy()),
        }
    }
    if !missing.is_empty() {
        let (count, names) = (count_of(missing.len(), "argument"), missing.join(", "));
        return Err(Error::new(format!("function {function_name} missing {count} ({names})")));
    }

    let rest = signature.rest.as_ref().map(|_| Value::tuple(args.positional[given..].to_vec()));
    let collected = rest.into_iter().chain(unknown.map(Value::dict));
    collected.enumerate().for_each(|(place, value)| store(collectors, place, value));
    Ok(())
}

#[cold]
fn too_many(signature: &Signature, given: usize) -> Error {
    let has_optional =
        signature.parameters.iter().take(signature.positional_count).any(|parameter| parameter.default.is_some());
    let accepted = match signature.positional_count {
        0 if signature.parameters.is_empty() => "no arguments".into(),
        count if has_optional => format!("at most {}", count_of(count, "positional argument")),
        count => count_of(count, "positional argument"),
    };
    Error::new(format!("function {} accepts {accepted} ({given} given)", signature.name))
}

fn count_of(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
