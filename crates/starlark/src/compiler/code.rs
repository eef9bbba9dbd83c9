//! The instructions that the compiler emits and the interpreter runs.
//!
//! A call has its own registers: the parameters, `*args`, `**kwargs`, the other variables, and then temporaries.
//! A variable that a closure captures lives in a cell instead.

use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigInt;
use overprint_yaml::{Pos, Text};

use super::ast::{BinaryOp, Signature, UnaryOp};
use crate::builtins::Methods;
use crate::{Builtin, Comparison};

pub(crate) type Register = u32;

/// The place of an instruction in its body.
pub(crate) type Target = u32;

/// A `def` or a `lambda`.
#[derive(Debug)]
pub(crate) struct Code {
    pub signature: Signature,
    pub body: Body,
    /// The cells of the enclosing function that become its own first cells.
    pub captures: Vec<u32>,
    pub has_directives: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Body {
    pub ops: Vec<Op>,
    /// Where each instruction was written.
    pub positions: Vec<Pos>,
    /// The first temporary. An instruction that stores a temporary's value may take it, rather than copy it.
    pub variable_count: Register,
    pub register_count: Register,
    /// The variables that may be read before they are assigned, and so start out marked.
    pub checked: Vec<Register>,
    /// The variables that move to new cells when a call starts.
    pub shared: Vec<Register>,
}

/// Registers that follow one another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub first: Register,
    pub count: u32,
}

impl Span {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.first as usize..self.first as usize + self.count as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operand {
    Register(Register),
    Int(i32),
}

#[derive(Debug)]
pub(crate) struct Passed {
    pub positional: Span,
    pub others: Option<Box<OtherArguments>>,
}

/// Their values follow the positional arguments, in this order.
#[derive(Debug)]
pub(crate) struct OtherArguments {
    pub names: Vec<Text>,
    pub has_spread: bool,
    pub has_named_spread: bool,
}

#[derive(Debug)]
pub(crate) struct MethodSite {
    pub name: Text,
    pub builtins: Methods,
}

/// Each reads all of its operands before it writes `into`.
#[derive(Debug)]
#[repr(u8)]
#[rustfmt::skip]
pub(crate) enum Op {
    /// Pays for the statements up to the next branch.
    Spend { fuel: u32 },

    None { into: Register },
    Bool { flag: bool, into: Register },
    Int { into: Register, number: i64 },
    BigInt { into: Register, number: Box<BigInt> },
    Float { into: Register, number: f64 },
    Str { into: Register, text: Text },
    Builtin { into: Register, builtin: &'static Builtin },

    Copy { into: Register, from: Register },
    /// Precedes a read of a variable that may not have been assigned.
    Check { variable: Register, name: Text },
    GetGlobal { into: Register, slot: u32 },
    SetGlobal { slot: u32, from: Register },
    GetCell { into: Register, cell: u32, name: Text },
    SetCell { cell: u32, from: Register },
    /// The path of a module, and a name in it.
    Load { into: Register, what: Box<[Text; 2]> },

    List { into: Register, capacity: u32 },
    Append { list: Register, item: Register },
    Dict { into: Register, capacity: u32 },
    Insert { must_be_new: bool, dict: Register, key: Register, value: Register },
    Tuple { into: Register, items: Span },
    Unpack { from: Register, into: Span },
    Closure { into: Register, defaults: Span, code: Arc<Code> },

    Unary { op: UnaryOp, into: Register, operand: Register },
    /// `+=` extends a list, where `+` makes a new one.
    Binary { op: BinaryOp, is_update: bool, into: Register, left: Register, right: Operand },
    Attribute { into: Register, object: Register, name: Text },
    /// Always fails.
    SetAttribute { object: Register, name: Text },
    Index { into: Register, container: Register, key: Operand },
    SetIndex { container: Register, key: Register, value: Register },
    /// `bounds` is the first of start, stop and step.
    Slice { into: Register, sequence: Register, bounds: Register },

    Call { into: Register, callee: Register, arguments: Passed },
    CallBuiltin { into: Register, builtin: &'static Builtin, arguments: Passed },
    CallMethod { into: Register, receiver: Register, site: Box<MethodSite>, arguments: Passed },
    Directive { id: u32, arguments: Passed },

    Jump { to: Target },
    JumpIf { truth: bool, value: Register, to: Target },
    JumpIfCompares { truth: bool, comparison: Comparison, left: Register, right: Operand, to: Target },
    JumpIfIn { truth: bool, item: Register, container: Register, to: Target },

    BeginLoop { iterable: Register },
    /// Jumps if the innermost loop has another item.
    Next { into: Register, to: Target },
    EndLoop,
    Return { value: Option<Register> },
}

impl Op {
    pub fn target_mut(&mut self) -> Option<&mut Target> {
        match self {
            Self::Jump { to }
            | Self::JumpIf { to, .. }
            | Self::JumpIfCompares { to, .. }
            | Self::JumpIfIn { to, .. }
            | Self::Next { to, .. } => Some(to),
            _ => None,
        }
    }
}
