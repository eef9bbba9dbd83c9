//! Statements. Blocks close with `end`.

use overprint_yaml::{Pos, Text, deeper};

use super::ast::{Arguments, BinaryOp, Definition, Expr, ExprKind, Parameter, Signature, Stmt, StmtKind};
use super::lexer::Lexer;
use super::token::{Symbol, Token};
use super::{Operands, Source};
use crate::budget::exceeded;
use crate::{Error, Result};

/// Of blocks, brackets and chained calls. It bounds the stack that dropping a tree can use.
const MAX_NESTING: usize = 200;

pub(super) fn parse(source: &Source, tokens_left: &mut u32) -> Result<Vec<Stmt>> {
    let mut lexer = Lexer::new(source);
    let (token, pos) = lexer.next_token()?;
    let mut parser = Parser { lexer, token, pos, tokens_read: 0, max_tokens: *tokens_left, depth: 0 };
    let body = parser.statements()?;
    *tokens_left -= parser.tokens_read;
    match parser.token {
        Token::EndOfFile => Ok(body),
        _ => Err(Error::syntax(format!("unexpected {}: no block is open here", parser.token.describe()), parser.pos)),
    }
}

pub(super) struct Parser<'a> {
    lexer: Lexer<'a>,
    pub token: Token,
    pub pos: Pos,
    pub tokens_read: u32,
    max_tokens: u32,
    pub depth: usize,
}

impl Parser<'_> {
    /// Moves on by one token, and returns the one passed.
    pub fn advance(&mut self) -> Result<Token> {
        if self.tokens_read == self.max_tokens {
            return Err(exceeded("the files hold more tokens of code than their limit".into()).at(self.pos));
        }
        let (next, pos) = self.lexer.next_token()?;
        self.pos = pos;
        self.tokens_read += 1;
        Ok(std::mem::replace(&mut self.token, next))
    }

    pub fn is_at(&self, symbol: Symbol) -> bool {
        matches!(self.token, Token::Symbol(found) if found == symbol)
    }

    pub fn accept(&mut self, symbol: Symbol) -> Result<bool> {
        if self.is_at(symbol) { self.advance().map(|_| true) } else { Ok(false) }
    }

    pub fn expect(&mut self, symbol: Symbol) -> Result<()> {
        if self.accept(symbol)? { Ok(()) } else { Err(self.expected(&format!("`{}`", symbol.spelling()))) }
    }

    pub fn expected(&self, what: &str) -> Error {
        let error = Error::syntax(format!("expected {what}, but found {}", self.token.describe()), self.pos);
        match self.token {
            Token::Symbol(Symbol::StarStar) => error.with_help("there is no power operator; @ytt:math has `pow`"),
            Token::Symbol(Symbol::Assign) => error.with_help("to compare, write `==`"),
            Token::Operator(BinaryOp::And) => error.with_help("for a logical and, write `and`"),
            Token::Operator(BinaryOp::Or) => error.with_help("for a logical or, write `or`"),
            _ => error,
        }
    }

    pub fn name(&mut self) -> Result<Text> {
        let Token::Name(name) = &self.token else { return Err(self.expected("a name")) };
        let name = name.clone();
        self.advance().map(|_| name)
    }

    pub fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(Error::syntax(
                format!("code is nested deeper than the limit of {MAX_NESTING} levels"),
                self.pos,
            ));
        }
        Ok(())
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.descend()?;
        let result = deeper(|| parse(self));
        self.depth -= 1;
        result
    }

    /// Statements up to the end of the enclosing block.
    fn statements(&mut self) -> Result<Vec<Stmt>> {
        let mut body = Vec::new();
        loop {
            let (pos, start) = (self.pos, self.tokens_read);
            let (kind, cost) = match self.token {
                Token::Newline => {
                    self.advance()?;
                    continue;
                }
                Token::EndOfFile | Token::Symbol(Symbol::End | Symbol::Else | Symbol::Elif) => return Ok(body),
                Token::Directive(id, operands) => (self.directive(id, operands)?, self.tokens_read - start),
                Token::Symbol(Symbol::If) => self.if_statement()?,
                Token::Symbol(Symbol::For | Symbol::While) => self.loop_statement()?,
                Token::Symbol(Symbol::Def) => self.def()?,
                _ => {
                    self.simple_statements(&mut body)?;
                    continue;
                }
            };
            body.push(Stmt { kind, pos, cost });
        }
    }

    fn directive(&mut self, id: u32, operands: Operands) -> Result<StmtKind> {
        self.advance()?;
        let arguments = match operands {
            Operands::Arguments => self.arguments(&Token::Newline)?,
            Operands::Value => Arguments { positional: vec![self.group(&Token::Newline)?], ..Arguments::default() },
        };
        Ok(StmtKind::Directive { id, arguments })
    }

    /// Reads a colon and what it governs: the rest of the line, or else a block, whose end is left unread.
    fn suite(&mut self) -> Result<(Vec<Stmt>, bool)> {
        self.expect(Symbol::Colon)?;
        if self.token == Token::Newline {
            return Ok((self.nested(Self::statements)?, true));
        }
        let mut body = Vec::new();
        self.simple_statements(&mut body)?;
        Ok((body, false))
    }

    fn closed_suite(&mut self, opener: Pos) -> Result<Vec<Stmt>> {
        let (body, is_block) = self.suite()?;
        if is_block {
            self.end_of_block(opener)?;
        }
        Ok(body)
    }

    fn end_of_block(&mut self, opener: Pos) -> Result<()> {
        if self.token == Token::EndOfFile {
            return Err(Error::syntax("this block has no `end`", opener)
                .with_help("indentation does not close a block here: add a line with `end`"));
        }
        self.expect(Symbol::End).map_err(|error| error.with_label(opener, "this block is still open"))
    }

    fn if_statement(&mut self) -> Result<(StmtKind, u32)> {
        let opener = self.pos;
        let (mut branches, mut otherwise, mut cost) = (Vec::new(), Vec::new(), 0);
        loop {
            let start = self.tokens_read;
            self.advance()?;
            let condition = self.test()?;
            cost += self.tokens_read - start;
            let (body, is_block) = self.suite()?;
            branches.push((condition, body));
            if is_block && self.is_at(Symbol::Elif) {
                continue;
            }
            if is_block && self.accept(Symbol::Else)? {
                if self.is_at(Symbol::If) {
                    return Err(self.expected("`:`").with_help("write `elif` instead of `else if`"));
                }
                otherwise = self.closed_suite(opener)?;
            } else if is_block {
                self.end_of_block(opener)?;
            }
            return Ok((StmtKind::If { branches, otherwise }, cost));
        }
    }

    fn loop_statement(&mut self) -> Result<(StmtKind, u32)> {
        let (opener, start) = (self.pos, self.tokens_read);
        let target = if self.advance()? == Token::Symbol(Symbol::For) { Some(self.loop_target()?) } else { None };
        let subject = if target.is_some() { self.expression()? } else { self.test()? };
        let cost = self.tokens_read - start;
        let body = self.closed_suite(opener)?;
        let kind = match target {
            Some(target) => StmtKind::For { target, iterable: subject, body },
            None => StmtKind::While { condition: subject, body },
        };
        Ok((kind, cost))
    }

    fn def(&mut self) -> Result<(StmtKind, u32)> {
        let (pos, start) = (self.pos, self.tokens_read);
        self.advance()?;
        let name_pos = self.pos;
        let name = self.name()?;
        self.expect(Symbol::OpenParen)?;
        let mut definition = self.parameters(name.clone(), pos, Symbol::CloseParen)?;
        self.expect(Symbol::CloseParen)?;
        let cost = self.tokens_read - start;
        definition.body = self.closed_suite(pos)?;
        let target = Expr { kind: ExprKind::Name(name), pos: name_pos };
        Ok((StmtKind::Assign { target, value: Expr { kind: ExprKind::Function(definition), pos } }, cost))
    }

    /// Gives a function without its body.
    pub fn parameters(&mut self, name: Text, pos: Pos, end: Symbol) -> Result<Box<Definition>> {
        let mut signature = Signature { name, pos, ..Signature::default() };
        let (mut defaults, mut only_named) = (Vec::new(), false);
        while !self.is_at(end) {
            let pos = self.pos;
            if signature.named_rest.is_some() {
                return Err(Error::syntax("no parameter may follow `**`", pos));
            } else if self.accept(Symbol::StarStar)? {
                signature.named_rest = Some(self.name()?);
            } else if self.token == Token::Operator(BinaryOp::Multiply) && !only_named {
                self.advance()?;
                only_named = true;
                signature.rest = if self.is_at(Symbol::Comma) { None } else { Some(self.name()?) };
            } else {
                let name = self.name()?;
                let default = self.accept(Symbol::Assign)?.then_some(defaults.len());
                if default.is_some() {
                    defaults.push(self.test()?);
                } else if !only_named && !defaults.is_empty() {
                    return Err(Error::syntax(format!("required parameter `{name}` follows an optional one"), pos));
                }
                signature.parameters.push(Parameter { name, default });
                signature.positional_count += usize::from(!only_named);
            }
            if !self.accept(Symbol::Comma)? {
                break;
            }
        }
        Ok(Box::new(Definition { signature, defaults, ..Definition::default() }))
    }

    /// The statements of one line.
    fn simple_statements(&mut self, body: &mut Vec<Stmt>) -> Result<()> {
        loop {
            let (pos, start) = (self.pos, self.tokens_read);
            let kind = self.simple_statement()?;
            body.push(Stmt { kind, pos, cost: self.tokens_read - start });
            let is_separated = self.accept(Symbol::Semicolon)?;
            match self.token {
                Token::Newline | Token::EndOfFile => return Ok(()),
                _ if is_separated => {}
                _ => return Err(self.expected("the end of the line")),
            }
        }
    }

    fn simple_statement(&mut self) -> Result<StmtKind> {
        match self.token {
            Token::Symbol(Symbol::Break) => self.advance().map(|_| StmtKind::Break),
            Token::Symbol(Symbol::Continue) => self.advance().map(|_| StmtKind::Continue),
            Token::Symbol(Symbol::Load) => self.load(),
            Token::Symbol(Symbol::Pass) => {
                Err(Error::syntax("`pass` is not allowed", self.pos).with_help("remove it: a block may be empty"))
            }
            Token::Symbol(Symbol::Return) => {
                self.advance()?;
                let is_bare = matches!(self.token, Token::Newline | Token::Symbol(Symbol::Semicolon));
                Ok(StmtKind::Return(if is_bare { None } else { Some(self.expression()?) }))
            }
            _ => {
                let target = self.expression()?;
                if let Token::Update(op) = self.token {
                    self.advance()?;
                    Ok(StmtKind::Update { target, op, value: self.expression()? })
                } else if self.accept(Symbol::Assign)? {
                    Ok(StmtKind::Assign { target, value: self.expression()? })
                } else {
                    Ok(StmtKind::Expr(target))
                }
            }
        }
    }

    fn load(&mut self) -> Result<StmtKind> {
        self.advance()?;
        self.expect(Symbol::OpenParen)?;
        let path = self.string()?;
        let mut names = Vec::new();
        while self.accept(Symbol::Comma)? && !self.is_at(Symbol::CloseParen) {
            let pos = self.pos;
            let mut alias = None;
            if matches!(self.token, Token::Name(_)) {
                alias = Some(self.name()?);
                self.expect(Symbol::Assign).map_err(|error| error.with_help("put quotes around the name to load"))?;
            }
            let name = self.string()?;
            if name.starts_with(b"_") {
                return Err(Error::syntax(format!("`{name}` is private to its module: it starts with `_`"), pos));
            }
            names.push((Expr { kind: ExprKind::Name(alias.unwrap_or_else(|| name.clone())), pos }, name));
        }
        if names.is_empty() {
            return Err(self.expected("a name to load").with_help("as in `load(\"@ytt:data\", \"data\")`"));
        }
        self.expect(Symbol::CloseParen)?;
        Ok(StmtKind::Load { path, names })
    }

    fn string(&mut self) -> Result<Text> {
        let Token::Str(text) = &self.token else { return Err(self.expected("a quoted string")) };
        let text = text.clone();
        self.advance().map(|_| text)
    }
}
