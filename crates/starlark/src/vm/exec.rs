//! The loop that runs instructions.

use std::rc::Rc;

use overprint_yaml::meter::MeteredVec;
use overprint_yaml::{Pos, Text};

use super::frame::{self, Frame, Registers, is_assigned};
use super::{Instance, Thread};
use crate::compiler::ast::BinaryOp;
use crate::compiler::code::{Body, Op, Register, Span};
use crate::value::{self, Function, extend_list};
use crate::{Error, Result, Table, Value};

impl Thread {
    /// Gives an unassigned value unless a `return` has one.
    pub(super) fn execute(&mut self, body: &Body, instance: &Rc<Instance>, frame: &mut Frame) -> Result<Value> {
        let Frame { registers, cells, loops } = frame;
        let mut registers = Registers { values: registers, first_temporary: body.variable_count };
        let (ops, mut next) = (body.ops.as_slice(), 0);
        loop {
            let place = next;
            next += 1;
            let pos = || body.positions[place];
            // Like `?`, and tells the error where it happened.
            macro_rules! attempt {
                ($result:expr) => {
                    match $result {
                        Ok(value) => value,
                        Err(error) => return Err(Error::passing(error, pos())),
                    }
                };
            }
            match ops[place] {
                Op::Spend { fuel } => attempt!(self.budget.spend(fuel as usize)),

                Op::None { into } => registers.set(into, Value::None),
                Op::Bool { into, flag } => registers.set(into, Value::Bool(flag)),
                Op::Int { into, number } => registers.set(into, Value::Int(number)),
                Op::BigInt { into, ref number } => registers.set(into, (**number).clone().into()),
                Op::Float { into, number } => registers.set(into, Value::Float(number)),
                Op::Str { into, ref text } => registers.set(into, Value::Str(text.clone())),
                Op::Builtin { into, builtin } => registers.set(into, Value::Builtin(builtin)),

                Op::Copy { into, from } => {
                    let value = registers.take(from);
                    registers.set(into, value);
                }
                Op::Check { variable, ref name } => {
                    attempt!(
                        is_assigned(registers.get(variable)).then_some(()).ok_or_else(|| unassigned("local", name))
                    );
                }
                Op::GetGlobal { into, slot } => {
                    let value = instance.globals.borrow()[slot as usize].clone();
                    let name = || &instance.module.globals[slot as usize].name;
                    registers.set(into, attempt!(value.ok_or_else(|| unassigned("global", name()))));
                }
                Op::SetGlobal { slot, from } => {
                    instance.globals.borrow_mut()[slot as usize] = Some(registers.take(from))
                }
                Op::GetCell { into, cell, ref name } => {
                    let value = cells[cell as usize].borrow().clone();
                    registers.set(into, attempt!(value.ok_or_else(|| unassigned("local", name))));
                }
                Op::SetCell { cell, from } => drop(cells[cell as usize].replace(Some(registers.take(from)))),
                Op::Load { into, ref what } => {
                    registers.set(into, attempt!(self.host.clone().load(self, instance.context, &what[0], &what[1])));
                }

                Op::List { into, capacity } => {
                    attempt!(self.budget.spend(8));
                    registers.set(into, Value::list(MeteredVec::with_capacity(capacity as usize)));
                }
                Op::Append { list, item } => {
                    let item = registers.take(item);
                    if let Value::List(list) = registers.get(list) {
                        list.unfinished().push(item);
                    }
                }
                Op::Dict { into, capacity } => {
                    attempt!(self.budget.spend(8));
                    registers.set(into, Value::dict(Table::with_capacity(capacity as usize)));
                }
                Op::Insert { must_be_new, dict, key, value } => {
                    let value = registers.take(value);
                    attempt!(self.insert(registers.get(dict), registers.get(key), value, must_be_new));
                }
                Op::Tuple { into, items } => {
                    attempt!(self.budget.spend(8));
                    let items = registers.take_all(items);
                    registers.set(into, Value::tuple(items));
                }
                Op::Unpack { from, into } => attempt!(self.unpack(&mut registers, from, into)),
                Op::Closure { into, defaults, ref code } => {
                    attempt!(self.budget.spend(8 + code.captures.len()));
                    let captured = code.captures.iter().map(|cell| cells[*cell as usize].clone()).collect();
                    let function =
                        Function::new(code.clone(), instance.clone(), registers.take_all(defaults), captured);
                    registers.set(into, Value::Function(Rc::new(function)));
                }

                Op::Unary { op, into, operand } => {
                    registers.set(into, attempt!(value::unary(&self.budget, op, registers.get(operand))));
                }
                Op::Binary { op, is_update, into, left, right } => {
                    let small = match (registers.get(left), registers.int(right)) {
                        (Value::Int(left), Some(right)) => value::small(op, *left, right),
                        _ => None,
                    };
                    match small {
                        Some(number) => registers.set(into, Value::Int(number)),
                        None => {
                            let result =
                                registers.with(right, |it| self.binary(op, is_update, registers.get(left), it));
                            registers.set(into, attempt!(result));
                        }
                    }
                }
                Op::Attribute { into, object, ref name } => {
                    registers.set(into, attempt!(registers.get(object).required_attribute(&self.budget, name)));
                }
                Op::SetAttribute { object, ref name } => return Err(read_only(registers.get(object), name, pos())),
                Op::Index { into, container, key } => {
                    let item = registers.with(key, |key| registers.get(container).index(&self.budget, key));
                    registers.set(into, attempt!(item));
                }
                Op::SetIndex { container, key, value } => {
                    let value = registers.take(value);
                    attempt!(registers.get(container).set_index(self, registers.get(key), value));
                }
                Op::Slice { into, sequence, bounds } => {
                    let bounds = [0, 1, 2].map(|offset| registers.get(bounds + offset));
                    registers.set(into, attempt!(registers.get(sequence).slice(&self.budget, bounds)));
                }

                Op::Call { into, callee, ref arguments } => {
                    self.call_pos = pos();
                    let callee = registers.get(callee);
                    let result = self.with_arguments(arguments, &registers, |this, args| this.call(callee, args));
                    registers.set(into, attempt!(result));
                }
                Op::CallBuiltin { into, builtin, ref arguments } => {
                    let result = self.with_arguments(arguments, &registers, |this, args| {
                        this.call_builtin(builtin, &Value::None, args)
                    });
                    registers.set(into, attempt!(result));
                }
                Op::CallMethod { into, receiver, ref site, ref arguments } => {
                    self.call_pos = pos();
                    let receiver = registers.get(receiver);
                    let result =
                        self.with_arguments(arguments, &registers, |this, args| this.call_method(receiver, site, args));
                    registers.set(into, attempt!(result));
                }
                Op::Directive { id, ref arguments } => {
                    attempt!(self.with_arguments(arguments, &registers, |this, args| {
                        this.host.directive(&this.budget, instance.context, id, args)
                    }));
                }

                Op::Jump { to } => next = to as usize,
                Op::JumpIf { truth, value, to } => {
                    if registers.get(value).truth() == truth {
                        next = to as usize;
                    }
                }
                Op::JumpIfCompares { truth, comparison, left, right, to } => {
                    let holds =
                        registers.with(right, |right| registers.get(left).compare(&self.budget, comparison, right));
                    if attempt!(holds) == truth {
                        next = to as usize;
                    }
                }
                Op::JumpIfIn { truth, item, container, to } => {
                    if attempt!(registers.get(container).contains(&self.budget, registers.get(item))) == truth {
                        next = to as usize;
                    }
                }

                Op::BeginLoop { iterable } => loops.push(attempt!(registers.get(iterable).iter(&self.budget))),
                Op::Next { into, to } => {
                    if let Some(item) = loops.last_mut().and_then(Iterator::next) {
                        registers.set(into, item);
                        next = to as usize;
                    }
                }
                Op::EndLoop => drop(loops.pop()),
                Op::Return { value: None } => return Ok(frame::unassigned()),
                Op::Return { value: Some(value) } => return Ok(registers.take(value)),
            }
        }
    }

    fn binary(&mut self, op: BinaryOp, is_update: bool, left: &Value, right: &Value) -> Result<Value> {
        match left {
            Value::List(list) if is_update && op == BinaryOp::Add && right.is_iterable() => {
                extend_list(self, list, right).map(|()| left.clone())
            }
            _ => value::binary(&self.budget, op, left, right),
        }
    }

    fn insert(&self, dict: &Value, key: &Value, value: Value, must_be_new: bool) -> Result<()> {
        let Value::Dict(dict) = dict else { return Ok(()) };
        match dict.unfinished().insert(&self.budget, key.clone(), value)? {
            Some(_) if must_be_new => Err(Error::new(format!("duplicate key: {}", key.excerpt()))),
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn unpack(&self, registers: &mut Registers<'_>, from: Register, into: Span) -> Result<()> {
        let (items, want) = (registers.get(from).iter(&self.budget)?, into.count as usize);
        self.budget.spend(want)?;
        if items.len() != want {
            let (got, amount) = (items.len(), if items.len() > want { "many" } else { "few" });
            return Err(Error::new(format!("too {amount} values to unpack (got {got}, want {want})")));
        }
        items.zip(into.first..).for_each(|(item, register)| registers.set(register, item));
        Ok(())
    }
}

#[cold]
fn unassigned(scope: &str, name: &Text) -> Error {
    Error::new(format!("{scope} variable {name} referenced before assignment"))
}

#[cold]
fn read_only(object: &Value, name: &Text, pos: Pos) -> Error {
    Error::new(format!("can't assign to .{name} field of {}", object.type_name()))
        .with_help("fields are read-only; `dict(...)` gives a copy that can be changed")
        .passing(pos)
}
