//! Statements, loops and assignment.

use super::{Label, Lowering};
use crate::compiler::ast::{BinaryOp, Expr, ExprKind, Stmt, StmtKind};
use crate::compiler::code::{Op, Operand, Register};

/// The fuel for taking an item in a `for` statement.
const ITEM_COST: u32 = 4;

impl Lowering {
    pub(super) fn block(&mut self, statements: Vec<Stmt>) {
        for Stmt { kind, pos, cost } in statements {
            self.at(pos, |this| this.with_temporaries(|this| this.statement(kind, cost)));
        }
    }

    fn statement(&mut self, kind: StmtKind, cost: u32) {
        self.spend(cost);
        match kind {
            StmtKind::Expr(value) => _ = self.value(value),
            StmtKind::Assign { target, value } => match self.register_of(&target) {
                Some(variable) => {
                    self.evaluate(value, variable);
                    self.assign(target, variable);
                }
                None => {
                    let value = self.value(value);
                    self.assign(target, value);
                }
            },
            StmtKind::Update { target, op, value } => self.update(target, op, value),
            StmtKind::If { branches, otherwise } => self.branches(branches, otherwise),
            StmtKind::For { target, iterable, body } => self.for_each(target, iterable, ITEM_COST, |this, labels| {
                this.loop_body(body, labels);
            }),
            StmtKind::While { condition, body } => {
                let [start, again, end] = [self.label(), self.label(), self.label()];
                self.emit(Op::Jump { to: again });
                self.place(start);
                self.spend(cost.saturating_add(2));
                self.perhaps(|this| this.loop_body(body, [again, end]));
                self.place(again);
                self.jump_if(true, condition, start);
                self.place(end);
            }
            StmtKind::Return(value) => {
                let value = value.map(|value| self.value(value));
                self.emit(Op::Return { value });
            }
            StmtKind::Continue | StmtKind::Break => {
                if let Some(labels) = self.loops.last() {
                    self.emit(Op::Jump { to: labels[usize::from(matches!(kind, StmtKind::Break))] });
                }
            }
            StmtKind::Load { path, names } => {
                let into = self.temporary();
                for (target, name) in names {
                    self.emit(Op::Load { into, what: Box::new([path.clone(), name]) });
                    self.assign(target, into);
                }
            }
            StmtKind::Directive { id, arguments } => {
                let arguments = self.arguments(arguments);
                self.emit(Op::Directive { id, arguments });
            }
        }
    }

    fn branches(&mut self, branches: Vec<(Expr, Vec<Stmt>)>, otherwise: Vec<Stmt>) {
        let (end, count) = (self.label(), branches.len());
        for (place, (condition, body)) in branches.into_iter().enumerate() {
            let next = self.label();
            self.jump_if(false, condition, next);
            self.perhaps(|this| this.block(body));
            if place + 1 < count || !otherwise.is_empty() {
                self.emit(Op::Jump { to: end });
            }
            self.place(next);
        }
        self.perhaps(|this| this.block(otherwise));
        self.place(end);
    }

    fn loop_body(&mut self, body: Vec<Stmt>, labels: [Label; 2]) {
        self.loops.push(labels);
        self.block(body);
        self.loops.pop();
    }

    /// A loop that pays `cost` for each item. `body` is told where `continue` and `break` go.
    pub(super) fn for_each(
        &mut self,
        target: Expr,
        iterable: Expr,
        cost: u32,
        body: impl FnOnce(&mut Self, [Label; 2]),
    ) {
        let [start, again, end] = [self.label(), self.label(), self.label()];
        self.with_temporaries(|this| {
            let (pos, iterable) = (iterable.pos, this.value(iterable));
            this.emit_at(pos, Op::BeginLoop { iterable });
        });
        let item = self.register_of(&target).unwrap_or_else(|| self.temporary());
        self.emit(Op::Jump { to: again });
        self.place(start);
        self.spend(cost);
        self.perhaps(|this| {
            this.assign(target, item);
            body(this, [again, end]);
        });
        self.place(again);
        self.emit(Op::Next { into: item, to: start });
        self.place(end);
        self.emit(Op::EndLoop);
    }

    /// The register of a variable that lives in one.
    pub(super) fn register_of(&self, expr: &Expr) -> Option<Register> {
        match expr.kind {
            ExprKind::Local(slot, _) if !self.cells.contains_key(&slot) => Some(slot as Register),
            _ => None,
        }
    }

    fn assign(&mut self, Expr { kind, pos }: Expr, from: Register) {
        let lower = |this: &mut Self| match kind {
            ExprKind::Local(slot, _) if let Some(&cell) = this.cells.get(&slot) => {
                this.emit(Op::SetCell { cell, from })
            }
            ExprKind::Local(slot, _) => {
                this.copy(from, slot as Register);
                this.note_assigned(slot);
            }
            ExprKind::Global(slot) => this.emit(Op::SetGlobal { slot: slot as u32, from }),
            ExprKind::Index(operands) => {
                let [container, key] = operands.map(|operand| this.value(operand));
                this.emit(Op::SetIndex { container, key, value: from });
            }
            ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                let into = this.temporaries(targets.len());
                this.emit(Op::Unpack { from, into });
                targets.into_iter().zip(into.first..).for_each(|(target, item)| this.assign(target, item));
            }
            ExprKind::Attribute(object, name) => {
                let object = this.value(*object);
                this.emit(Op::SetAttribute { object, name });
            }
            // The resolver lets no other target pass.
            _ => {}
        };
        self.at(pos, |this| this.with_temporaries(lower));
    }

    fn update(&mut self, target: Expr, op: BinaryOp, operand: Expr) {
        let combine = |this: &mut Self, value: Register| {
            let right = this.operand(operand);
            this.emit(Op::Binary { op, is_update: true, into: value, left: value, right });
        };
        let pos = target.pos;
        let variable = |kind| Expr { kind, pos };
        match target.kind {
            ExprKind::Index(operands) => {
                let [container, key] = operands.map(|operand| self.value(operand));
                let value = self.temporary();
                self.emit_at(pos, Op::Index { into: value, container, key: Operand::Register(key) });
                combine(self, value);
                self.emit(Op::SetIndex { container, key, value });
            }
            ExprKind::Attribute(object, name) => {
                let (object, value) = (self.value(*object), self.temporary());
                self.emit_at(pos, Op::Attribute { into: value, object, name: name.clone() });
                combine(self, value);
                self.emit_at(pos, Op::SetAttribute { object, name });
            }
            ExprKind::Local(slot, name) => {
                let value = self.value(variable(ExprKind::Local(slot, name.clone())));
                combine(self, value);
                self.assign(variable(ExprKind::Local(slot, name)), value);
            }
            ExprKind::Global(slot) => {
                let value = self.value(variable(ExprKind::Global(slot)));
                combine(self, value);
                self.assign(variable(ExprKind::Global(slot)), value);
            }
            _ => {}
        }
    }
}
