//! Expressions, for their value or for their truth.

use std::sync::Arc;

use super::{Label, Lowering, lower};
use crate::builtins::Methods;
use crate::compiler::ast::{Arguments, Clause, Comprehension, Definition, Expr, ExprKind, Link, MethodCall, UnaryOp};
use crate::compiler::code::{Code, MethodSite, Op, Operand, OtherArguments, Passed, Register, Span};

impl Lowering {
    /// A register that holds the value: the variable itself, or a new temporary.
    pub(super) fn value(&mut self, expr: Expr) -> Register {
        let into = self.register_of(&expr).unwrap_or_else(|| self.temporary());
        self.evaluate(expr, into);
        into
    }

    pub(super) fn operand(&mut self, expr: Expr) -> Operand {
        match expr.kind {
            ExprKind::Int(number) if let Ok(number) = number.try_into() => Operand::Int(number),
            _ => Operand::Register(self.value(expr)),
        }
    }

    pub(super) fn copy(&mut self, from: Register, into: Register) {
        if from != into {
            self.emit(Op::Copy { into, from });
        }
    }

    /// `into` may be a variable that the expression reads.
    pub(super) fn evaluate(&mut self, Expr { kind, pos }: Expr, into: Register) {
        self.at(pos, |this| this.with_temporaries(|this| this.expression(kind, into)));
    }

    fn expression(&mut self, kind: ExprKind, into: Register) {
        let op = match kind {
            // The resolver leaves no bare name.
            ExprKind::None | ExprKind::Name(_) => Op::None { into },
            ExprKind::Bool(flag) => Op::Bool { into, flag },
            ExprKind::Int(number) => Op::Int { into, number },
            ExprKind::BigInt(number) => Op::BigInt { into, number },
            ExprKind::Float(number) => Op::Float { into, number },
            ExprKind::Str(text) => Op::Str { into, text },
            ExprKind::Builtin(builtin) => Op::Builtin { into, builtin },
            ExprKind::Global(slot) => Op::GetGlobal { into, slot: slot as u32 },
            ExprKind::Local(slot, name) if let Some(&cell) = self.cells.get(&slot) => Op::GetCell { into, cell, name },
            ExprKind::Local(slot, name) => {
                if !self.is_assigned[slot] {
                    self.body.checked.push(slot as Register);
                    self.emit(Op::Check { variable: slot as Register, name });
                }
                return self.copy(slot as Register, into);
            }
            ExprKind::Tuple(items) => Op::Tuple { into, items: self.in_a_row(items) },
            ExprKind::List(items) => return self.in_steps(into, |this, list| this.list(items, list)),
            ExprKind::Dict(pairs) => return self.in_steps(into, |this, dict| this.dict(pairs, dict)),
            ExprKind::Comprehension(it) => return self.in_steps(into, |this, result| this.comprehension(*it, result)),
            ExprKind::And(operands) => return self.in_steps(into, |this, it| this.first_that_is(false, operands, it)),
            ExprKind::Or(operands) => return self.in_steps(into, |this, it| this.first_that_is(true, operands, it)),
            ExprKind::Chain(first, links) => return self.chain(*first, links, into),
            ExprKind::Conditional(parts) => return self.choose(*parts, into),
            ExprKind::Compare(..) | ExprKind::In { .. } | ExprKind::Unary(UnaryOp::Not, _) => {
                let parts = [kind, ExprKind::Bool(true), ExprKind::Bool(false)];
                return self.choose(parts.map(|kind| Expr { kind, pos: self.pos }), into);
            }
            ExprKind::Unary(UnaryOp::Negate, operand) if let ExprKind::Int(number @ 0..) = operand.kind => {
                Op::Int { into, number: -number }
            }
            ExprKind::Unary(op, operand) => Op::Unary { op, into, operand: self.value(*operand) },
            ExprKind::Attribute(object, name) => Op::Attribute { into, object: self.value(*object), name },
            ExprKind::Index(operands) => {
                let [container, key] = *operands;
                Op::Index { into, container: self.value(container), key: self.operand(key) }
            }
            ExprKind::Slice(parts) => {
                let [sequence, bounds @ ..] = *parts;
                Op::Slice { into, sequence: self.value(sequence), bounds: self.in_a_row(bounds).first }
            }
            ExprKind::Call(callee, arguments) => match callee.kind {
                ExprKind::Builtin(builtin) => Op::CallBuiltin { into, builtin, arguments: self.arguments(*arguments) },
                _ => Op::Call { into, callee: self.value(*callee), arguments: self.arguments(*arguments) },
            },
            ExprKind::MethodCall(call) => {
                let MethodCall { receiver, name, arguments } = *call;
                let site = Box::new(MethodSite { builtins: Methods::named(&name), name });
                Op::CallMethod { into, receiver: self.value(receiver), site, arguments: self.arguments(arguments) }
            }
            ExprKind::Function(definition) => self.closure(*definition, into),
        };
        self.emit(op);
    }

    /// For a value that is built up in its register, which a variable cannot be: later steps may still read it.
    fn in_steps(&mut self, into: Register, build: impl FnOnce(&mut Self, Register)) {
        let scratch = if into < self.body.variable_count { self.temporary() } else { into };
        build(self, scratch);
        self.copy(scratch, into);
    }

    /// Evaluates into new temporaries that follow one another.
    fn in_a_row(&mut self, exprs: impl IntoIterator<Item = Expr>) -> Span {
        let first = self.next_temporary;
        for expr in exprs {
            let into = self.temporary();
            self.evaluate(expr, into);
        }
        Span { first, count: self.next_temporary - first }
    }

    pub(super) fn arguments(&mut self, arguments: Arguments) -> Passed {
        let Arguments { mut positional, named, spread, spread_named } = arguments;
        if named.is_empty() && spread.is_none() && spread_named.is_none() {
            let positional = match positional.len() {
                1 if let Some(only) = positional.pop() => Span { first: self.value(only), count: 1 },
                _ => self.in_a_row(positional),
            };
            return Passed { positional, others: None };
        }
        let (names, values): (_, Vec<_>) = named.into_iter().unzip();
        let others = OtherArguments { names, has_spread: spread.is_some(), has_named_spread: spread_named.is_some() };
        let positional = self.in_a_row(positional);
        self.in_a_row(values.into_iter().chain(spread.into_iter().chain(spread_named).map(|value| *value)));
        Passed { positional, others: Some(Box::new(others)) }
    }

    fn chain(&mut self, first: Expr, links: Vec<Link>, result: Register) {
        let mut left = self.value(first);
        let count = links.len();
        let scratch = if count > 1 && left < self.body.variable_count { self.temporary() } else { left };
        for (place, Link { op, pos, operand }) in links.into_iter().enumerate() {
            let into = if place + 1 == count { result } else { scratch };
            self.with_temporaries(|this| {
                let right = this.operand(operand);
                this.emit_at(pos, Op::Binary { op, is_update: false, into, left, right });
            });
            left = into;
        }
    }

    fn choose(&mut self, [condition, then, otherwise]: [Expr; 3], into: Register) {
        let [other, end] = [self.label(), self.label()];
        self.jump_if(false, condition, other);
        self.evaluate(then, into);
        self.emit(Op::Jump { to: end });
        self.place(other);
        self.evaluate(otherwise, into);
        self.place(end);
    }

    /// The first operand of the given truth, or else the last.
    fn first_that_is(&mut self, truth: bool, operands: Vec<Expr>, into: Register) {
        let end = self.label();
        for (place, operand) in operands.into_iter().enumerate() {
            if place > 0 {
                self.emit(Op::JumpIf { truth, value: into, to: end });
            }
            self.evaluate(operand, into);
        }
        self.place(end);
    }

    /// Jumps if the expression has this truth.
    pub(super) fn jump_if(&mut self, truth: bool, Expr { kind, pos }: Expr, to: Label) {
        let lower = |this: &mut Self| match kind {
            ExprKind::Unary(UnaryOp::Not, operand) => this.jump_if(!truth, *operand, to),
            ExprKind::And(operands) => this.jump_if_any(false, operands, truth, to),
            ExprKind::Or(operands) => this.jump_if_any(true, operands, truth, to),
            ExprKind::Compare(comparison, operands) => {
                let [left, right] = *operands;
                let (left, right) = (this.value(left), this.operand(right));
                this.emit(Op::JumpIfCompares { truth, comparison, left, right, to });
            }
            ExprKind::In { negated, operands } => {
                let [item, container] = operands.map(|operand| this.value(operand));
                this.emit(Op::JumpIfIn { truth: truth != negated, item, container, to });
            }
            kind => {
                let value = this.value(Expr { kind, pos });
                this.emit(Op::JumpIf { truth, value, to });
            }
        };
        self.at(pos, |this| this.with_temporaries(lower));
    }

    /// The same for `and` and `or`, which have the `decisive` truth if any operand has.
    fn jump_if_any(&mut self, decisive: bool, mut operands: Vec<Expr>, truth: bool, to: Label) {
        let (last, past) = (operands.pop(), self.label());
        operands.into_iter().for_each(|it| self.jump_if(decisive, it, if decisive == truth { to } else { past }));
        last.into_iter().for_each(|last| self.jump_if(truth, last, to));
        self.place(past);
    }

    fn list(&mut self, items: Vec<Expr>, list: Register) {
        self.emit(Op::List { into: list, capacity: items.len() as u32 });
        items.into_iter().for_each(|item| self.append(item, list));
    }

    fn append(&mut self, item: Expr, list: Register) {
        self.with_temporaries(|this| {
            let item = this.value(item);
            this.emit(Op::Append { list, item });
        });
    }

    fn dict(&mut self, pairs: Vec<(Expr, Expr)>, dict: Register) {
        self.emit(Op::Dict { into: dict, capacity: pairs.len() as u32 });
        pairs.into_iter().for_each(|(key, value)| self.insert(key, value, dict, true));
    }

    fn insert(&mut self, key: Expr, value: Expr, dict: Register, must_be_new: bool) {
        self.with_temporaries(|this| {
            let (pos, key, value) = (key.pos, this.value(key), this.value(value));
            this.emit_at(pos, Op::Insert { must_be_new, dict, key, value });
        });
    }

    fn comprehension(&mut self, Comprehension { key, value, clauses, cost }: Comprehension, into: Register) {
        self.emit(if key.is_some() { Op::Dict { into, capacity: 0 } } else { Op::List { into, capacity: 0 } });
        self.clauses(clauses.into_iter(), cost, |this| match key {
            Some(key) => this.insert(key, value, into, false),
            None => this.append(value, into),
        });
    }

    fn clauses(&mut self, mut clauses: std::vec::IntoIter<Clause>, cost: u32, gather: impl FnOnce(&mut Self)) {
        self.with_temporaries(|this| match clauses.next() {
            Some(Clause::For { target, iterable }) => {
                this.for_each(target, iterable, cost, |this, _| this.clauses(clauses, cost, gather));
            }
            Some(Clause::If(condition)) => {
                let skip = this.label();
                this.jump_if(false, condition, skip);
                this.clauses(clauses, cost, gather);
                this.place(skip);
            }
            None => gather(this),
        });
    }

    fn closure(&mut self, Definition { signature, defaults, body, scope }: Definition, into: Register) -> Op {
        let code = Code {
            body: lower(body, &scope, signature.slot_count()),
            captures: scope.captures.iter().filter_map(|capture| self.cells.get(&capture.outer).copied()).collect(),
            has_directives: scope.has_directives,
            signature,
        };
        Op::Closure { into, defaults: self.in_a_row(defaults), code: Arc::new(code) }
    }
}
