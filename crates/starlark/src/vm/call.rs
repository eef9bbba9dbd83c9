//! Calls.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use overprint_yaml::{Text, deeper};

use super::bind::bind;
use super::frame::{Frame, Registers, is_assigned, store, unassigned};
use super::{Args, Clear, Instance, Thread};
use crate::budget::exceeded;
use crate::compiler::code::{Body, MethodSite, OtherArguments, Passed, Register};
use crate::{Builtin, Error, Function, Result, Value};

impl Thread {
    pub fn call(&mut self, callee: &Value, args: Args<'_>) -> Result<Value> {
        match callee {
            Value::Function(function) => {
                self.with_frame(&function.code.body, |thread, frame| thread.invoke(function, args, frame))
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
    pub(super) fn call_builtin(&mut self, builtin: &Builtin, receiver: &Value, args: Args<'_>) -> Result<Value> {
        self.budget.spend(6)?;
        (builtin.call)(self, receiver, args).map_err(|error| error.raised_by(builtin.name))
    }

    #[inline]
    pub(super) fn call_method(&mut self, receiver: &Value, site: &MethodSite, args: Args<'_>) -> Result<Value> {
        match site.builtins.of(receiver) {
            Some(builtin) => self.call_builtin(builtin, receiver, args),
            None => self.call(&receiver.required_attribute(&self.budget, &site.name)?, args),
        }
    }

    #[inline(always)]
    pub(super) fn with_arguments<T>(
        &mut self,
        passed: &Passed,
        registers: &Registers<'_>,
        call: impl Fn(&mut Self, Args<'_>) -> Result<T>,
    ) -> Result<T> {
        let range = passed.positional.range();
        match &passed.others {
            None => call(self, Args::of(&registers.values[range])),
            Some(others) => {
                self.with_other_arguments(others, registers.values[range.start..].split_at(range.len()), &call)
            }
        }
    }

    #[inline(never)]
    fn with_other_arguments<T>(
        &mut self,
        others: &OtherArguments,
        (positional, following): (&[Value], &[Value]),
        call: &dyn Fn(&mut Self, Args<'_>) -> Result<T>,
    ) -> Result<T> {
        let (values, spreads) = following.split_at(others.names.len());
        let mut named: Vec<_> = others.names.iter().cloned().zip(values.iter().cloned()).collect();
        let mut all = Vec::new();
        if others.has_spread {
            all = spreads[0].to_vec(&self.budget)?;
            all.splice(..0, positional.iter().cloned());
        }
        if others.has_named_spread {
            self.spread_named(&spreads[usize::from(others.has_spread)], &mut named)?;
        }
        call(self, Args { positional: if others.has_spread { &all } else { positional }, named: &named })
    }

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

    #[inline(always)]
    pub(super) fn with_frame(
        &mut self,
        body: &Body,
        run: impl FnOnce(&mut Self, &mut Frame) -> Result<Value>,
    ) -> Result<Value> {
        self.budget.spend(8 + body.register_count as usize + 8 * body.shared.len())?;
        let (mut frame, register_count) = (self.spare_frames.pop().unwrap_or_default(), body.register_count as usize);
        if frame.registers.len() < register_count {
            frame.grow(register_count);
        }
        let result = run(self, &mut frame);
        frame.release(register_count);
        self.spare_frames.push(frame);
        result
    }

    #[inline(always)]
    fn invoke(&mut self, function: &Function, args: Args<'_>, frame: &mut Frame) -> Result<Value> {
        let code = &*function.code;
        bind(&self.budget, function, args, &mut frame.registers)?;
        function.captured.iter().for_each(|cell| frame.cells.push(cell.clone()));
        if code.has_directives {
            self.host.begin_output();
        }
        let mut result = self.enter(&code.body, &function.instance, frame);
        let output = code.has_directives.then(|| self.host.end_output());
        match &mut result {
            Ok(value) if !is_assigned(value) => *value = output.unwrap_or_default(),
            Ok(_) => {}
            Err(error) => error.leave(&code.signature.name.to_str_lossy()),
        }
        result
    }

    /// Runs the body of a function or module, as one more call in progress. `frame` has its arguments and captures.
    #[inline(always)]
    pub(super) fn enter(&mut self, body: &Body, instance: &Rc<Instance>, frame: &mut Frame) -> Result<Value> {
        if self.call_depth >= self.budget.limits().depth {
            return Err(too_deep(self.call_depth));
        }
        body.checked.iter().for_each(|variable| store(&mut frame.registers, *variable as usize, unassigned()));
        body.shared.iter().for_each(|variable| self.share(*variable, frame));
        self.call_depth += 1;
        let returned = deeper(|| self.execute(body, instance, frame));
        self.call_depth -= 1;
        returned
    }

    #[inline(never)]
    fn share(&mut self, variable: Register, frame: &mut Frame) {
        let value = std::mem::take(&mut frame.registers[variable as usize]);
        let cell = Rc::new(RefCell::new(Some(value).filter(is_assigned)));
        self.track(Rc::downgrade(&cell) as Weak<dyn Clear>);
        frame.cells.push(cell);
    }
}

#[cold]
fn too_deep(limit: usize) -> Error {
    exceeded(format!("calls are nested deeper than the limit of {limit}"))
        .with_help("look for a function that calls itself without end")
}
