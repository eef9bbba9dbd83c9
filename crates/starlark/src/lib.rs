//! The Starlark dialect of ytt, with budgets.
//!
//! ```text
//!                       compiler                                vm
//! Source ─> lexer ─> parser ─> resolve ─> lower ─> Module ─> Thread ─> Instance (globals)
//!   ^                                                         │  │
//!   └── directives ······································> Host  └─> value, builtins ─> Budget
//! ```
//!
//! A [`Module`] is compiled once and shared between threads. Everything that a run creates belongs to one
//! [`Thread`], is paid for from its [`Budget`], and is freed with it, cycles included.
//!
//! A template engine interleaves *directives* with the code of a [`Source`]. They are statements that call the
//! [`Host`], which is how YAML nodes come to stand inside `if`, `for` and `def`.

mod budget;
mod builtins;
mod compiler;
mod error;
mod value;
mod vm;

pub use budget::{Budget, Limits};
pub use compiler::{Module, Operands, Source, is_identifier};
pub use error::{CallSite, Error, ErrorData, ErrorKind, Label, Result, closest};
pub use value::{Builtin, Comparison, Dict, Function, Iter, List, Object, Struct, Table, Value};
pub use vm::{Args, Host, Instance, Thread};
