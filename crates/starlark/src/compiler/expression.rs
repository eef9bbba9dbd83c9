//! Expressions, from the loosest binding to the tightest.

use overprint_yaml::Pos;

use super::ast::{
    Arguments, BinaryOp, Clause, Comprehension, Expr, ExprKind, Link, MethodCall, Stmt, StmtKind, UnaryOp,
};
use super::parser::Parser;
use super::token::{Symbol, Token};
use crate::{Comparison, Error, Result};

impl Parser<'_> {
    /// One value, or several that make a tuple without parentheses.
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.bare_tuple(Self::test)
    }

    /// The variables of a loop, and the `in` after them.
    pub(super) fn loop_target(&mut self) -> Result<Expr> {
        let target = self.bare_tuple(Self::unary)?;
        self.expect(Symbol::In).map(|()| target)
    }

    fn bare_tuple(&mut self, item: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let pos = self.pos;
        let first = item(self)?;
        if !self.is_at(Symbol::Comma) {
            return Ok(first);
        }
        let mut items = vec![first];
        while self.accept(Symbol::Comma)? {
            items.push(item(self)?);
        }
        Ok(Expr { kind: ExprKind::Tuple(items), pos })
    }

    /// What stands between parentheses, up to and including `end`.
    pub(super) fn group(&mut self, end: &Token) -> Result<Expr> {
        let pos = self.pos;
        let mut items = Vec::new();
        if self.token != *end {
            let first = self.test()?;
            if self.token == *end {
                return self.advance().map(|_| first);
            }
            items.push(first);
        }
        self.further_items(&mut items, end, Self::test)?;
        Ok(Expr { kind: ExprKind::Tuple(items), pos })
    }

    /// Reads what follows the first item of a list, up to and including `end`.
    fn further_items<T>(&mut self, items: &mut Vec<T>, end: &Token, item: fn(&mut Self) -> Result<T>) -> Result<()> {
        while self.accept(Symbol::Comma)? && self.token != *end {
            items.push(item(self)?);
        }
        self.close(end)
    }

    fn close(&mut self, end: &Token) -> Result<()> {
        if self.token == *end { self.advance().map(drop) } else { Err(self.expected(&end.describe())) }
    }

    pub(super) fn test(&mut self) -> Result<Expr> {
        self.nested(|parser| {
            if parser.is_at(Symbol::Lambda) {
                return parser.lambda(Self::test);
            }
            let value = parser.disjunction()?;
            let pos = parser.pos;
            if !parser.accept(Symbol::If)? {
                return Ok(value);
            }
            let condition = parser.disjunction()?;
            parser.expect(Symbol::Else)?;
            Ok(Expr { kind: ExprKind::Conditional(Box::new([condition, value, parser.test()?])), pos })
        })
    }

    fn lambda(&mut self, body: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let (pos, start) = (self.pos, self.tokens_read);
        self.advance()?;
        let mut definition = self.parameters("lambda".into(), pos, Symbol::Colon)?;
        self.expect(Symbol::Colon)?;
        let kind = StmtKind::Return(Some(body(self)?));
        definition.body = vec![Stmt { kind, pos, cost: self.tokens_read - start }];
        Ok(Expr { kind: ExprKind::Function(definition), pos })
    }

    fn disjunction(&mut self) -> Result<Expr> {
        self.joined(Symbol::Or, ExprKind::Or, |parser| parser.joined(Symbol::And, ExprKind::And, Self::negation))
    }

    fn joined(
        &mut self,
        keyword: Symbol,
        kind: fn(Vec<Expr>) -> ExprKind,
        operand: impl Fn(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let first = operand(self)?;
        if !self.is_at(keyword) {
            return Ok(first);
        }
        let (pos, mut operands) = (self.pos, vec![first]);
        while self.accept(keyword)? {
            operands.push(operand(self)?);
        }
        Ok(Expr { kind: kind(operands), pos })
    }

    fn negation(&mut self) -> Result<Expr> {
        let pos = self.pos;
        if self.accept(Symbol::Not)? {
            return Ok(Expr { kind: ExprKind::Unary(UnaryOp::Not, Box::new(self.nested(Self::negation)?)), pos });
        }
        let left = self.arithmetic(0)?;
        let pos = self.pos;
        let negated = self.accept(Symbol::Not)?;
        let kind = if negated || self.is_at(Symbol::In) {
            self.expect(Symbol::In)?;
            ExprKind::In { negated, operands: Box::new([left, self.arithmetic(0)?]) }
        } else if let Some(comparison) = self.comparison() {
            self.advance()?;
            ExprKind::Compare(comparison, Box::new([left, self.arithmetic(0)?]))
        } else {
            return Ok(left);
        };
        if self.comparison().is_some() {
            return Err(Error::syntax("comparisons cannot be chained", self.pos).with_help("join them with `and`"));
        }
        Ok(Expr { kind, pos })
    }

    fn comparison(&self) -> Option<Comparison> {
        let Token::Symbol(symbol) = self.token else { return None };
        Some(match symbol {
            Symbol::Equal => Comparison::Equal,
            Symbol::NotEqual => Comparison::NotEqual,
            Symbol::Less => Comparison::Less,
            Symbol::LessOrEqual => Comparison::LessOrEqual,
            Symbol::Greater => Comparison::Greater,
            Symbol::GreaterOrEqual => Comparison::GreaterOrEqual,
            _ => return None,
        })
    }

    fn arithmetic(&mut self, min_precedence: u8) -> Result<Expr> {
        let first = self.unary()?;
        let mut links = Vec::new();
        while let Token::Operator(op) = self.token
            && op.precedence() >= min_precedence
        {
            let pos = self.pos;
            self.advance()?;
            links.push(Link { op, pos, operand: self.nested(|parser| parser.arithmetic(op.precedence() + 1))? });
        }
        let pos = first.pos;
        Ok(if links.is_empty() { first } else { Expr { kind: ExprKind::Chain(Box::new(first), links), pos } })
    }

    fn unary(&mut self) -> Result<Expr> {
        let pos = self.pos;
        let op = match self.token {
            Token::Operator(BinaryOp::Subtract) => UnaryOp::Negate,
            Token::Operator(BinaryOp::Add) => UnaryOp::Plus,
            Token::Symbol(Symbol::Tilde) => UnaryOp::Invert,
            _ => return self.suffixed(),
        };
        self.advance()?;
        Ok(Expr { kind: ExprKind::Unary(op, Box::new(self.nested(Self::unary)?)), pos })
    }

    fn suffixed(&mut self) -> Result<Expr> {
        let outer_depth = self.depth;
        let mut expr = self.primary()?;
        loop {
            let pos = self.pos;
            expr = if self.accept(Symbol::Dot)? {
                self.attribute(expr)?
            } else if self.accept(Symbol::OpenBracket)? {
                Expr { kind: self.subscript(expr)?, pos }
            } else if self.accept(Symbol::OpenParen)? {
                let arguments = self.arguments(&Token::Symbol(Symbol::CloseParen))?;
                Expr { pos: expr.pos, kind: call(expr, arguments) }
            } else {
                self.depth = outer_depth;
                return Ok(expr);
            };
            self.descend()?;
        }
    }

    fn attribute(&mut self, object: Expr) -> Result<Expr> {
        let pos = self.pos;
        let name = self.name().map_err(|error| match &self.token {
            Token::Symbol(keyword) if keyword.spelling().starts_with(char::is_alphabetic) => error.with_help(format!(
                "to read a field that is named like a keyword, write `[\"{}\"]`",
                keyword.spelling()
            )),
            _ => error,
        })?;
        Ok(Expr { kind: ExprKind::Attribute(Box::new(object), name), pos })
    }

    fn subscript(&mut self, object: Expr) -> Result<ExprKind> {
        let start = if self.is_at(Symbol::Colon) { self.omitted() } else { self.expression()? };
        if !self.accept(Symbol::Colon)? {
            self.expect(Symbol::CloseBracket)?;
            return Ok(ExprKind::Index(Box::new([object, start])));
        }
        let bound = |parser: &mut Self| match parser.token {
            Token::Symbol(Symbol::Colon | Symbol::CloseBracket) => Ok(parser.omitted()),
            _ => parser.test(),
        };
        let stop = bound(self)?;
        let step = if self.accept(Symbol::Colon)? { bound(self)? } else { self.omitted() };
        self.expect(Symbol::CloseBracket)?;
        Ok(ExprKind::Slice(Box::new([object, start, stop, step])))
    }

    fn omitted(&self) -> Expr {
        Expr { kind: ExprKind::None, pos: self.pos }
    }

    /// The arguments of a call, up to and including `end`.
    pub(super) fn arguments(&mut self, end: &Token) -> Result<Arguments> {
        let mut arguments = Arguments::default();
        while self.token != *end {
            let pos = self.pos;
            if arguments.spread_named.is_some() {
                return Err(Error::syntax("no argument may follow `**`", pos));
            } else if self.accept(Symbol::StarStar)? {
                arguments.spread_named = Some(Box::new(self.test()?));
            } else if self.token == Token::Operator(BinaryOp::Multiply) && arguments.spread.is_none() {
                self.advance()?;
                arguments.spread = Some(Box::new(self.test()?));
            } else {
                self.plain_argument(&mut arguments, pos)?;
            }
            if !self.accept(Symbol::Comma)? {
                break;
            }
        }
        self.close(end).map(|()| arguments)
    }

    fn plain_argument(&mut self, arguments: &mut Arguments, pos: Pos) -> Result<()> {
        match self.test()? {
            Expr { kind: ExprKind::Name(name), .. } if self.is_at(Symbol::Assign) => {
                self.advance()?;
                arguments.named.push((name, self.test()?));
            }
            _ if !arguments.named.is_empty() || arguments.spread.is_some() => {
                return Err(Error::syntax("a positional argument may not follow a named one or `*`", pos));
            }
            value => arguments.positional.push(value),
        }
        Ok(())
    }

    fn primary(&mut self) -> Result<Expr> {
        let (pos, start) = (self.pos, self.tokens_read);
        use Symbol::{OpenBrace, OpenBracket, OpenParen};
        if !matches!(
            self.token,
            Token::Name(_)
                | Token::Int(_)
                | Token::BigInt(_)
                | Token::Float(_)
                | Token::Str(_)
                | Token::Symbol(OpenParen | OpenBracket | OpenBrace)
        ) {
            return Err(self.expected("a value"));
        }
        let kind = match self.advance()? {
            Token::Name(name) => ExprKind::Name(name),
            Token::Int(number) => ExprKind::Int(number),
            Token::BigInt(number) => ExprKind::BigInt(number),
            Token::Float(number) => ExprKind::Float(number),
            Token::Str(text) => ExprKind::Str(text),
            Token::Symbol(OpenBracket) => self.list(start)?,
            Token::Symbol(OpenBrace) => self.dict(start)?,
            _ => return self.group(&Token::Symbol(Symbol::CloseParen)),
        };
        Ok(Expr { kind, pos })
    }

    fn list(&mut self, start: u32) -> Result<ExprKind> {
        if self.accept(Symbol::CloseBracket)? {
            return Ok(ExprKind::List(Vec::new()));
        }
        let first = self.test()?;
        if self.is_at(Symbol::For) {
            return self.comprehension(None, first, start, Symbol::CloseBracket);
        }
        let mut items = vec![first];
        self.further_items(&mut items, &Token::Symbol(Symbol::CloseBracket), Self::test)?;
        Ok(ExprKind::List(items))
    }

    fn dict(&mut self, start: u32) -> Result<ExprKind> {
        if self.accept(Symbol::CloseBrace)? {
            return Ok(ExprKind::Dict(Vec::new()));
        }
        let (key, value) = self.pair()?;
        if self.is_at(Symbol::For) {
            return self.comprehension(Some(key), value, start, Symbol::CloseBrace);
        }
        let mut pairs = vec![(key, value)];
        self.further_items(&mut pairs, &Token::Symbol(Symbol::CloseBrace), Self::pair)?;
        Ok(ExprKind::Dict(pairs))
    }

    fn pair(&mut self) -> Result<(Expr, Expr)> {
        let key = self.test()?;
        self.expect(Symbol::Colon)?;
        Ok((key, self.test()?))
    }

    fn comprehension(&mut self, key: Option<Expr>, value: Expr, start: u32, end: Symbol) -> Result<ExprKind> {
        let outer_depth = self.depth;
        let mut clauses = Vec::new();
        while !self.accept(end)? {
            self.descend()?;
            clauses.push(if self.accept(Symbol::For)? {
                Clause::For { target: self.loop_target()?, iterable: self.nested(Self::disjunction)? }
            } else if self.accept(Symbol::If)? {
                Clause::If(self.nested(Self::disjunction)?)
            } else {
                return Err(self.expected(&format!("`for`, `if` or `{}`", end.spelling())));
            });
        }
        self.depth = outer_depth;
        Ok(ExprKind::Comprehension(Box::new(Comprehension { key, value, clauses, cost: self.tokens_read - start })))
    }
}

fn call(callee: Expr, arguments: Arguments) -> ExprKind {
    match callee.kind {
        ExprKind::Attribute(receiver, name) => {
            ExprKind::MethodCall(Box::new(MethodCall { receiver: *receiver, name, arguments }))
        }
        _ => ExprKind::Call(Box::new(callee), Box::new(arguments)),
    }
}
