//! From source text to a tree whose names are slots.

pub(crate) mod ast;
mod expression;
mod lexer;
mod literal;
mod parser;
mod resolve;
mod source;
mod token;

use overprint_yaml::Text;

pub use lexer::is_identifier;
pub use source::{Operands, Source};

use crate::Result;

/// A compiled file.
#[derive(Debug)]
pub struct Module {
    pub(crate) body: Vec<ast::Stmt>,
    pub(crate) globals: Vec<ast::Global>,
    /// The variables of top-level comprehensions.
    pub(crate) local_count: usize,
}

impl Module {
    pub fn compile(source: &Source) -> Result<Self> {
        resolve::resolve(parser::parse(source)?)
    }

    /// The names that other modules may load.
    pub fn exports(&self) -> impl Iterator<Item = &Text> {
        self.globals.iter().filter(|global| global.is_exported).map(|global| &global.name)
    }
}
