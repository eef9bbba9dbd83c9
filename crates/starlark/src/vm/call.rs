//! Calls, and the binding of arguments to parameters.

use overprint_yaml::{Pos, Text, deeper};
use smallvec::SmallVec;

use super::exec::Flow;
use super::{Args, Frame, Slot, Thread};
use crate::compiler::ast::{Arguments, Code, Expr, MethodCall};
use crate::{Builtin, Error, Function, Result, Table, Value};

impl Thread {
    pub fn call(&mut self, callee: &Value, args: Args<'_>) -> Result<Value> {
        match callee {
            Value::Function(function) => {
                let base = self.stack.len();
                self.stack.extend(args.positional.iter().cloned().map(Slot::Own));
                self.invoke(function, base, args.named)
            }
            Value::Builtin(builtin) => self.call_builtin(builtin, &Value::None, args),
            Value::Method(method) => self.call_builtin(method.builtin, &method.receiver, args),
            Value::Object(object) if object.is_callable() => {
                // Objects can wrap one another to any depth.
                self.budget.spend(8)?;
                self.budget.check_depth(self.call_depth)?;
                self.call_depth += 1;
                let result = deeper(|| object.call(self, args));
                self.call_depth -= 1;
                result
            }
            _ => Err(Error::new(format!("invalid call of non-function ({})", callee.type_name()))),
        }
    }

    #[inline]
    fn call_builtin(&mut self, builtin: &Builtin, receiver: &Value, args: Args<'_>) -> Result<Value> {
        self.budget.spend(6)?;
        (builtin.call)(self, receiver, args).map_err(|error| error.raised_by(builtin.name))
    }

    #[inline(never)]
    pub(super) fn call_expr(
        &mut self,
        callee: &Expr,
        arguments: &Arguments,
        pos: Pos,
        frame: &Frame<'_>,
    ) -> Result<Value> {
        let callee = self.eval(callee, frame)?;
        self.call_with(&callee, arguments, pos, frame)
    }

    #[inline]
    fn call_with(&mut self, callee: &Value, arguments: &Arguments, pos: Pos, frame: &Frame<'_>) -> Result<Value> {
        if let Value::Function(function) = callee
            && arguments.named.is_empty()
            && arguments.spread.is_none()
            && arguments.spread_named.is_none()
        {
            // The arguments are evaluated straight into the callee's slots.
            let base = self.stack.len();
            for argument in &arguments.positional {
                let value = self.eval(argument, frame).inspect_err(|_| self.stack.truncate(base))?;
                self.stack.push(Slot::Own(value));
            }
            return self.invoke(function, base, &[]);
        }
        self.with_arguments(arguments, frame, |thread, args| {
            thread.call_pos = pos;
            thread.call(callee, args)
        })
    }

    #[inline(never)]
    pub(super) fn call_method(&mut self, call: &MethodCall, pos: Pos, frame: &Frame<'_>) -> Result<Value> {
        let receiver = self.eval(&call.receiver, frame)?;
        match call.builtins.of(&receiver) {
            Some(builtin) => self
                .with_arguments(&call.arguments, frame, |thread, args| thread.call_builtin(builtin, &receiver, args)),
            None => {
                self.call_with(&receiver.required_attribute(&self.budget, &call.name)?, &call.arguments, pos, frame)
            }
        }
    }

    #[inline]
    pub(super) fn with_arguments<T>(
        &mut self,
        arguments: &Arguments,
        frame: &Frame<'_>,
        call: impl FnOnce(&mut Self, Args<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut positional = SmallVec::<[Value; 3]>::new();
        for argument in &arguments.positional {
            positional.push(self.eval(argument, frame)?);
        }
        let mut named = Vec::new();
        for (name, argument) in &arguments.named {
            named.push((name.clone(), self.eval(argument, frame)?));
        }
        if let Some(spread) = &arguments.spread {
            positional.extend(self.eval(spread, frame)?.to_vec(&self.budget)?);
        }
        if let Some(spread) = &arguments.spread_named {
            let mapping = self.eval(spread, frame)?;
            self.spread_named(&mapping, &mut named)?;
        }
        call(self, Args { positional: &positional, named: &named })
    }

    #[cold]
    fn spread_named(&self, mapping: &Value, named: &mut Vec<(Text, Value)>) -> Result<()> {
        let refusal = || Error::new(format!("argument after ** must be a mapping, not {}", mapping.type_name()));
        for (key, value) in mapping.entries(&self.budget)?.ok_or_else(refusal)? {
            let Value::Str(name) = key else {
                return Err(Error::new(format!("keywords must be strings, not {}", key.type_name())));
            };
            named.push((name, value));
        }
        Ok(())
    }

    /// Runs a function whose positional arguments are on the stack from `base`.
    fn invoke(&mut self, function: &Function, base: usize, named: &[(Text, Value)]) -> Result<Value> {
        let result = self.bind(function, base, named).and_then(|()| self.run_body(function, base));
        self.stack.truncate(base);
        result
    }

    fn run_body(&mut self, function: &Function, base: usize) -> Result<Value> {
        let code = &*function.code;
        if code.has_directives {
            self.host.begin_output();
        }
        let flow = self.enter(&code.body, &Frame { base, instance: &function.instance });
        let output = if code.has_directives { self.host.end_output() } else { Value::None };
        match flow {
            Ok(Flow::Return(value)) => Ok(value),
            Ok(_) => Ok(output),
            Err(error) => Err(error.leaving(&code.name.to_str_lossy())),
        }
    }

    #[inline]
    fn bind(&mut self, function: &Function, base: usize, named: &[(Text, Value)]) -> Result<()> {
        let code = &*function.code;
        self.budget.spend(8 + code.local_count)?;
        let given = self.stack.len() - base;
        let is_complete = given == code.parameters.len() && given == code.positional_count && named.is_empty();
        if is_complete && code.rest.is_none() && code.named_rest.is_none() {
            self.stack.resize_with(base + code.local_count, || Slot::Unset);
        } else {
            self.bind_irregular(function, base, named).map_err(|error| error.with_label(code.pos, "defined here"))?;
        }
        for (capture, variable) in code.captures.iter().zip(function.captured.iter()) {
            self.stack[base + capture.inner] = Slot::Shared(variable.clone());
        }
        Ok(())
    }

    fn bind_irregular(&mut self, function: &Function, base: usize, named: &[(Text, Value)]) -> Result<()> {
        let code = &*function.code;
        let given = self.stack.len() - base;
        if given > code.positional_count && code.rest.is_none() {
            return Err(too_many(code, given));
        }
        let surplus = self.stack.drain(base + given.min(code.positional_count)..);
        let surplus: Vec<_> =
            surplus.filter_map(|slot| if let Slot::Own(value) = slot { Some(value) } else { None }).collect();
        self.stack.resize_with(base + code.local_count, || Slot::Unset);
        let (parameters, others) = self.stack[base..].split_at_mut(code.parameters.len());

        let mut unknown = code.named_rest.as_ref().map(|_| Table::default());
        self.budget.spend(named.len() * parameters.len())?;
        for (name, value) in named {
            let was_given = match (code.parameters.iter().position(|parameter| parameter.name == *name), &mut unknown) {
                (Some(place), _) => {
                    !matches!(std::mem::replace(&mut parameters[place], Slot::Own(value.clone())), Slot::Unset)
                }
                (None, Some(table)) => table.insert(&self.budget, Value::Str(name.clone()), value.clone())?.is_some(),
                (None, None) => {
                    let message = format!("function {} got an unexpected keyword argument \"{name}\"", code.name);
                    let known = code.parameters.iter().map(|parameter| parameter.name.to_str_lossy());
                    return Err(Error::new(message).suggesting(&name.to_str_lossy(), known));
                }
            };
            if was_given {
                return Err(Error::new(format!("function {} got multiple values for parameter \"{name}\"", code.name)));
            }
        }

        let mut missing = Vec::new();
        for (parameter, slot) in code.parameters.iter().zip(parameters).filter(|(_, slot)| matches!(slot, Slot::Unset))
        {
            match parameter.default {
                Some(place) => *slot = Slot::Own(function.defaults[place].clone()),
                None => missing.push(parameter.name.to_str_lossy()),
            }
        }
        if !missing.is_empty() {
            let (count, names) = (count_of(missing.len(), "argument"), missing.join(", "));
            return Err(Error::new(format!("function {} missing {count} ({names})", code.name)));
        }

        let collected = code.rest.as_ref().map(|_| Value::tuple(surplus)).into_iter().chain(unknown.map(Value::dict));
        others.iter_mut().zip(collected).for_each(|(slot, value)| *slot = Slot::Own(value));
        Ok(())
    }
}

#[cold]
fn too_many(code: &Code, given: usize) -> Error {
    let has_optional = code.parameters.iter().take(code.positional_count).any(|parameter| parameter.default.is_some());
    let accepted = match code.positional_count {
        0 if code.parameters.is_empty() => "no arguments".into(),
        count if has_optional => format!("at most {}", count_of(count, "positional argument")),
        count => count_of(count, "positional argument"),
    };
    Error::new(format!("function {} accepts {accepted} ({given} given)", code.name))
}

fn count_of(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
