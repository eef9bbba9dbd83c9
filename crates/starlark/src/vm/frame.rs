//! The state of one call.

use std::mem::{self, ManuallyDrop};
use std::rc::Rc;

use overprint_yaml::meter::MeteredVec;

use super::Variable;
use crate::compiler::code::{Operand, Register, Span};
use crate::{Builtin, Iter, Value};

/// What a variable holds until it is assigned. Code never sees it, because a read that might is checked first.
static UNASSIGNED: Builtin = Builtin::new("unassigned", |_, _, _| Ok(Value::None));

pub(super) fn unassigned() -> Value {
    Value::Builtin(&UNASSIGNED)
}

pub(super) fn is_assigned(value: &Value) -> bool {
    !matches!(value, Value::Builtin(builtin) if std::ptr::eq(*builtin, &UNASSIGNED))
}

/// Drops what a register owns. Most own nothing, and a call to find that out would be much of an instruction's time.
#[inline(always)]
fn release(register: &mut Value) {
    #[inline(never)]
    fn clear(register: &mut Value) {
        *register = Value::None;
    }
    if !matches!(register, Value::None | Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Builtin(_)) {
        clear(register);
    }
}

/// Where nothing could have to drop the value, it is built in place. Built aside, it would be written in words and
/// read back in wider pieces, which stalls the processor.
#[inline(always)]
pub(super) fn store(registers: &mut [Value], place: usize, value: Value) {
    let value = ManuallyDrop::new(value);
    release(&mut registers[place]);
    mem::forget(mem::replace(&mut registers[place], ManuallyDrop::into_inner(value)));
}

/// Used again and again, so that a call allocates nothing. Between calls no register owns anything.
#[derive(Default)]
pub(super) struct Frame {
    pub registers: MeteredVec<Value>,
    pub cells: Vec<Rc<Variable>>,
    /// Those in progress, innermost last.
    pub loops: Vec<Iter>,
}

impl Frame {
    #[cold]
    pub fn grow(&mut self, register_count: usize) {
        self.registers.edit(|registers| registers.resize(register_count, Value::None));
    }

    #[inline(always)]
    pub fn release(&mut self, register_count: usize) {
        self.loops.clear();
        self.cells.clear();
        self.registers[..register_count].iter_mut().for_each(release);
    }
}

pub(super) struct Registers<'a> {
    pub values: &'a mut [Value],
    pub first_temporary: Register,
}

impl Registers<'_> {
    #[inline(always)]
    pub fn get(&self, register: Register) -> &Value {
        &self.values[register as usize]
    }

    #[inline(always)]
    pub fn set(&mut self, register: Register, value: Value) {
        store(self.values, register as usize, value);
    }

    /// The value of a register, for storing elsewhere.
    #[inline(always)]
    pub fn take(&mut self, register: Register) -> Value {
        let slot = &mut self.values[register as usize];
        if register < self.first_temporary { slot.clone() } else { mem::take(slot) }
    }

    pub fn take_all(&mut self, temporaries: Span) -> MeteredVec<Value> {
        self.values[temporaries.range()].iter_mut().map(mem::take).collect()
    }

    #[inline(always)]
    pub fn int(&self, operand: Operand) -> Option<i64> {
        match operand {
            Operand::Int(number) => Some(number.into()),
            Operand::Register(register) if let Value::Int(number) = self.get(register) => Some(*number),
            Operand::Register(_) => None,
        }
    }

    #[inline(always)]
    pub fn with<T>(&self, operand: Operand, work: impl FnOnce(&Value) -> T) -> T {
        let literal;
        work(match operand {
            Operand::Register(register) => self.get(register),
            Operand::Int(number) => {
                literal = ManuallyDrop::new(Value::Int(number.into()));
                &literal
            }
        })
    }
}
