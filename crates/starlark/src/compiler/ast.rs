//! The tree that the parser builds and the resolver completes.

use num_bigint::BigInt;
use overprint_yaml::{Pos, Text};

use crate::{Builtin, Comparison};

#[derive(Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub pos: Pos,
    /// The fuel for running it once: its tokens, without those of its blocks.
    pub cost: u32,
}

#[derive(Debug)]
pub(crate) enum StmtKind {
    Expr(Expr),
    Assign {
        target: Expr,
        value: Expr,
    },
    Update {
        target: Expr,
        op: BinaryOp,
        value: Expr,
    },
    If {
        branches: Vec<(Expr, Vec<Stmt>)>,
        otherwise: Vec<Stmt>,
    },
    For {
        target: Expr,
        iterable: Expr,
        body: Vec<Stmt>,
    },
    While {
        condition: Expr,
        body: Vec<Stmt>,
    },
    Return(Option<Expr>),
    Break,
    Continue,
    /// Pairs of a variable and the name that it has in the loaded module.
    Load {
        path: Text,
        names: Vec<(Expr, Text)>,
    },
    Directive {
        id: u32,
        arguments: Arguments,
    },
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub pos: Pos,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    None,
    Bool(bool),
    Int(i64),
    BigInt(Box<BigInt>),
    Float(f64),
    Str(Text),
    /// Replaced by one of the next three when names are resolved.
    Name(Text),
    Local(usize, Text),
    Global(usize),
    Builtin(&'static Builtin),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Dict(Vec<(Expr, Expr)>),
    Comprehension(Box<Comprehension>),
    Unary(UnaryOp, Box<Expr>),
    /// Operators of one precedence, applied from the left. Flat, so that a long sum does not nest.
    Chain(Box<Expr>, Vec<Link>),
    Compare(Comparison, Box<[Expr; 2]>),
    In {
        negated: bool,
        operands: Box<[Expr; 2]>,
    },
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// The condition, the value if it holds and the value if not.
    Conditional(Box<[Expr; 3]>),
    Attribute(Box<Expr>, Text),
    Index(Box<[Expr; 2]>),
    /// The sequence, start, stop and step; `None` stands for one left out.
    Slice(Box<[Expr; 4]>),
    Call(Box<Expr>, Box<Arguments>),
    MethodCall(Box<MethodCall>),
    Function(Box<Definition>),
}

#[derive(Debug)]
pub(crate) struct Link {
    pub op: BinaryOp,
    pub pos: Pos,
    pub operand: Expr,
}

#[derive(Debug)]
pub(crate) struct MethodCall {
    pub receiver: Expr,
    pub name: Text,
    pub arguments: Arguments,
}

#[derive(Debug, Default)]
pub(crate) struct Arguments {
    pub positional: Vec<Expr>,
    pub named: Vec<(Text, Expr)>,
    pub spread: Option<Box<Expr>>,
    pub spread_named: Option<Box<Expr>>,
}

#[derive(Debug)]
pub(crate) struct Comprehension {
    /// Present if it builds a dict.
    pub key: Option<Expr>,
    pub value: Expr,
    pub clauses: Vec<Clause>,
    pub cost: u32,
}

#[derive(Debug)]
pub(crate) enum Clause {
    For { target: Expr, iterable: Expr },
    If(Expr),
}

/// A `def` or a `lambda`.
#[derive(Debug, Default)]
pub(crate) struct Definition {
    pub signature: Signature,
    pub defaults: Vec<Expr>,
    pub body: Vec<Stmt>,
    pub scope: Scope,
}

#[derive(Debug, Default)]
pub(crate) struct Signature {
    pub name: Text,
    pub pos: Pos,
    pub parameters: Vec<Parameter>,
    /// How many of the parameters may be given by position.
    pub positional_count: usize,
    pub rest: Option<Text>,
    pub named_rest: Option<Text>,
}

impl Signature {
    /// Counts `*args` and `**kwargs` as one each.
    #[inline]
    pub fn slot_count(&self) -> usize {
        self.parameters.len() + usize::from(self.rest.is_some()) + usize::from(self.named_rest.is_some())
    }
}

/// What the resolver finds out about a function, or about the top level, whose variables are its comprehensions'.
#[derive(Debug, Default)]
pub(crate) struct Scope {
    /// The slots are the parameters, `*args`, `**kwargs`, and then the other variables.
    pub variable_count: usize,
    pub captures: Vec<Capture>,
    /// The slots that inner functions capture, each as often as it is.
    pub shared: Vec<usize>,
    pub has_directives: bool,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub name: Text,
    /// The place of its default among the function's.
    pub default: Option<usize>,
}

/// A variable of the enclosing function, and the slot that this function sees it in.
#[derive(Debug)]
pub(crate) struct Capture {
    pub outer: usize,
    pub inner: usize,
}

#[derive(Debug)]
pub(crate) struct Global {
    pub name: Text,
    pub is_exported: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Not,
    Negate,
    Plus,
    Invert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Or,
    Xor,
    And,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
}

impl BinaryOp {
    const ALL: [Self; 11] = {
        use BinaryOp::*;
        [Add, Subtract, Multiply, Divide, FloorDivide, Modulo, Or, Xor, And, ShiftLeft, ShiftRight]
    };

    pub fn spelled(text: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|op| op.spelling().as_bytes() == text)
    }

    pub fn spelling(self) -> &'static str {
        match self {
            Self::Or => "|",
            Self::Xor => "^",
            Self::And => "&",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::FloorDivide => "//",
            Self::Modulo => "%",
        }
    }

    /// A higher number binds tighter.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Or => 0,
            Self::Xor => 1,
            Self::And => 2,
            Self::ShiftLeft | Self::ShiftRight => 3,
            Self::Add | Self::Subtract => 4,
            Self::Multiply | Self::Divide | Self::FloorDivide | Self::Modulo => 5,
        }
    }
}
