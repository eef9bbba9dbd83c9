//! From source text to instructions.

pub(crate) mod ast;
pub(crate) mod code;
mod expression;
mod lexer;
mod literal;
mod lower;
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
    pub(crate) body: code::Body,
    pub(crate) globals: Vec<ast::Global>,
}

impl Module {
    pub fn compile(source: &Source) -> Result<Self> {
        let mut statements = parser::parse(source)?;
        let (scope, globals) = resolve::resolve(&mut statements)?;
        Ok(Self { body: lower::lower(statements, &scope, 0), globals })
    }

    /// The names that other modules may load.
    pub fn exports(&self) -> impl Iterator<Item = &Text> {
        self.globals.iter().filter(|global| global.is_exported).map(|global| &global.name)
    }
}
