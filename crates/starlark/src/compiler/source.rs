//! The input of the compiler: pieces of code from anywhere in a file, and directives between them.

use overprint_yaml::Pos;

/// What follows a directive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    /// What may stand between the parentheses of a call.
    Arguments,
    /// What may stand between any other parentheses; the host gets one argument.
    Value,
}

#[derive(Debug, Default)]
pub struct Source {
    pub(super) text: Vec<u8>,
    pub(super) pieces: Vec<Piece>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub offset: usize,
    pub pos: Pos,
    pub directive: Option<(u32, Operands)>,
}

impl Source {
    /// Adds code that starts at `pos`, on a line of its own.
    pub fn code(&mut self, code: &[u8], pos: Pos) {
        self.add(code, pos, None);
    }

    /// Adds a statement that evaluates `code` and passes the result, with `id`, to `Host::directive`.
    pub fn directive(&mut self, id: u32, operands: Operands, code: &[u8], pos: Pos) {
        self.add(code, pos, Some((id, operands)));
    }

    fn add(&mut self, mut code: &[u8], pos: Pos, directive: Option<(u32, Operands)>) {
        self.pieces.push(Piece { offset: self.text.len(), pos, directive });
        while let Some(at) = memchr::memchr(b'\r', code) {
            self.text.extend_from_slice(&code[..at]);
            code = &code[at + 1..];
            if !code.starts_with(b"\n") {
                self.text.push(b'\n');
            }
        }
        self.text.extend_from_slice(code);
        self.text.push(b'\n');
    }
}
