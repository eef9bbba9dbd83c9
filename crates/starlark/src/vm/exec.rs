//! Statements and assignment.

use overprint_yaml::{Text, deeper};

use super::{Frame, Slot, Thread};
use crate::budget::exceeded;
use crate::compiler::ast::{Arguments, BinaryOp, Expr, ExprKind, Stmt, StmtKind};
use crate::value::{self, extend_list};
use crate::{Error, Result, Value};

/// How a statement ended.
pub(super) enum Flow {
    Next,
    Break,
    Continue,
    BareReturn,
    Return(Value),
}

impl Thread {
    /// Runs the body of a function or module, as one more call in progress.
    pub(super) fn enter(&mut self, body: &[Stmt], frame: &Frame<'_>) -> Result<Flow> {
        let limit = self.budget.limits().depth;
        if self.call_depth >= limit {
            return Err(exceeded(format!("calls are nested deeper than the limit of {limit}"))
                .with_help("look for a function that calls itself without end"));
        }
        if self.call_depth % 32 == 31 {
            self.budget.check_memory(size_of_val(self.stack.as_slice()))?;
        }
        self.call_depth += 1;
        let flow = deeper(|| self.block(body, frame));
        self.call_depth -= 1;
        flow
    }

    fn block(&mut self, body: &[Stmt], frame: &Frame<'_>) -> Result<Flow> {
        for statement in body {
            match self.statement(statement, frame) {
                Ok(Flow::Next) => {}
                Ok(flow) => return Ok(flow),
                Err(error) => return Err(error.passing(statement.pos)),
            }
        }
        Ok(Flow::Next)
    }

    #[inline(always)]
    fn statement(&mut self, statement: &Stmt, frame: &Frame<'_>) -> Result<Flow> {
        let cost = statement.cost as usize;
        self.budget.spend(cost)?;
        match &statement.kind {
            StmtKind::Expr(value) => drop(self.eval(value, frame)?),
            StmtKind::Assign { target, value } => {
                let value = self.eval(value, frame)?;
                self.assign(target, value, frame)?;
            }
            StmtKind::Update { target, op, value } => self.update(target, *op, value, frame)?,
            StmtKind::If { branches, otherwise } => {
                let mut chosen = otherwise;
                for (condition, body) in branches {
                    if self.test(condition, frame)? {
                        chosen = body;
                        break;
                    }
                }
                if !chosen.is_empty() {
                    return deeper(|| self.block(chosen, frame));
                }
            }
            StmtKind::For { target, iterable, body } => return deeper(|| self.for_loop(target, iterable, body, frame)),
            StmtKind::While { condition, body } => return deeper(|| self.while_loop(condition, body, cost, frame)),
            StmtKind::Return(None) => return Ok(Flow::BareReturn),
            StmtKind::Return(Some(value)) => return Ok(Flow::Return(self.eval(value, frame)?)),
            StmtKind::Break => return Ok(Flow::Break),
            StmtKind::Continue => return Ok(Flow::Continue),
            StmtKind::Load { path, names } => self.load(path, names, frame)?,
            StmtKind::Directive { id, arguments } => self.directive(*id, arguments, frame)?,
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn load(&mut self, path: &Text, names: &[(Expr, Text)], frame: &Frame<'_>) -> Result<()> {
        names.iter().try_for_each(|(target, name)| {
            let value = self.host.clone().load(self, frame.instance.context, path, name)?;
            self.assign(target, value, frame)
        })
    }

    #[inline(never)]
    fn directive(&mut self, id: u32, arguments: &Arguments, frame: &Frame<'_>) -> Result<()> {
        self.with_arguments(arguments, frame, |thread, args| {
            thread.host.directive(&thread.budget, frame.instance.context, id, args)
        })
    }

    #[inline(never)]
    fn for_loop(&mut self, target: &Expr, iterable: &Expr, body: &[Stmt], frame: &Frame<'_>) -> Result<Flow> {
        let items = self.eval(iterable, frame)?.iter(&self.budget).map_err(|error| error.passing(iterable.pos))?;
        for item in items {
            self.budget.spend(4)?;
            self.assign(target, item, frame)?;
            match self.block(body, frame)? {
                Flow::Next | Flow::Continue => {}
                Flow::Break => break,
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn while_loop(&mut self, condition: &Expr, body: &[Stmt], cost: usize, frame: &Frame<'_>) -> Result<Flow> {
        while self.test(condition, frame)? {
            self.budget.spend(cost + 2)?;
            match self.block(body, frame)? {
                Flow::Next | Flow::Continue => {}
                Flow::Break => break,
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    #[inline(always)]
    pub(super) fn assign(&mut self, target: &Expr, value: Value, frame: &Frame<'_>) -> Result<()> {
        match target.kind {
            ExprKind::Local(slot, _) => match &mut self.stack[frame.base + slot] {
                Slot::Own(Value::Int(old)) if let Value::Int(new) = value => *old = new,
                Slot::Shared(variable) => drop(variable.replace(Some(value))),
                slot => *slot = Slot::Own(value),
            },
            ExprKind::Global(slot) => frame.instance.globals.borrow_mut()[slot] = Some(value),
            _ => return self.assign_compound(target, value, frame).map_err(|error| error.passing(target.pos)),
        }
        Ok(())
    }

    fn assign_compound(&mut self, target: &Expr, value: Value, frame: &Frame<'_>) -> Result<()> {
        match &target.kind {
            ExprKind::Index(operands) => {
                let (container, key) = (self.eval(&operands[0], frame)?, self.eval(&operands[1], frame)?);
                container.set_index(self, key, value)
            }
            ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                self.budget.spend(targets.len())?;
                let (items, want) = (value.iter(&self.budget)?, targets.len());
                let got = items.size_hint().0;
                if got != want {
                    let amount = if got > want { "many" } else { "few" };
                    return Err(Error::new(format!("too {amount} values to unpack (got {got}, want {want})")));
                }
                let items: smallvec::SmallVec<[Value; 4]> = items.collect();
                targets.iter().zip(items).try_for_each(|(target, item)| self.assign(target, item, frame))
            }
            ExprKind::Attribute(object, name) => {
                let type_name = self.eval(object, frame)?.type_name();
                Err(Error::new(format!("can't assign to .{name} field of {type_name}"))
                    .with_help("fields are read-only; `dict(...)` gives a copy that can be changed"))
            }
            _ => Err(Error::new("this cannot be assigned to")),
        }
    }

    #[inline(never)]
    fn update(&mut self, target: &Expr, op: BinaryOp, operand: &Expr, frame: &Frame<'_>) -> Result<()> {
        if let Some(new) =
            self.small_int(target, frame).and_then(|old| value::small(op, old, self.small_int(operand, frame)?))
        {
            return self.assign(target, Value::Int(new), frame);
        }
        if let ExprKind::Index(operands) = &target.kind {
            let (container, key) = (self.eval(&operands[0], frame)?, self.eval(&operands[1], frame)?);
            let old = container.index(&self.budget, &key).map_err(|error| error.passing(target.pos))?;
            let new = self.updated(old, op, operand, frame)?;
            return container.set_index(self, key, new);
        }
        let old = self.eval(target, frame)?;
        let new = self.updated(old, op, operand, frame)?;
        self.assign(target, new, frame)
    }

    #[inline]
    fn updated(&mut self, old: Value, op: BinaryOp, operand: &Expr, frame: &Frame<'_>) -> Result<Value> {
        let operand = self.eval(operand, frame)?;
        match &old {
            Value::List(list) if op == BinaryOp::Add && operand.is_iterable() => {
                extend_list(self, list, &operand).map(|()| old.clone())
            }
            _ => value::binary(&self.budget, op, &old, &operand),
        }
    }
}
