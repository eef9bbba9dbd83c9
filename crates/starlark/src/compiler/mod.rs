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
    /// The slots of the exported globals, in the order of their names.
    exported: Vec<usize>,
}

impl Module {
    /// Compiling takes memory for each token, so they are taken from an allowance.
    pub fn compile(source: &Source, tokens_left: &mut u32) -> Result<Self> {
        let mut statements = parser::parse(source, tokens_left)?;
        let (scope, globals) = resolve::resolve(&mut statements)?;
        let mut exported: Vec<_> = (0..globals.len()).filter(|slot| globals[*slot].is_exported).collect();
        exported.sort_unstable_by_key(|slot| &globals[*slot].name);
        Ok(Self { body: lower::lower(statements, &scope, 0), globals, exported })
    }

    pub(crate) fn exported_slot(&self, name: &[u8]) -> Option<usize> {
        let place = self.exported.binary_search_by_key(&name, |slot| &self.globals[*slot].name).ok()?;
        Some(self.exported[place])
    }

    /// The names that other modules may load.
    pub fn exports(&self) -> impl Iterator<Item = &Text> {
        self.globals.iter().filter(|global| global.is_exported).map(|global| &global.name)
    }
}
