//! Expressions.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use overprint_yaml::meter::MeteredVec;
use overprint_yaml::{Text, deeper};

use super::{Clear, Frame, Slot, Thread, Variable};
use crate::compiler::ast::{Clause, Code, Comprehension, Expr, ExprKind, Link, UnaryOp};
use crate::value::{self, Function};
use crate::{Budget, Error, Result, Table, Value};

/// What a comprehension has gathered so far.
enum Gathered {
    List(MeteredVec<Value>),
    Dict(Table),
}

impl Thread {
    /// Evaluates the commonest leaves without a call.
    #[inline(always)]
    pub(super) fn eval(&mut self, expr: &Expr, frame: &Frame<'_>) -> Result<Value> {
        match &expr.kind {
            ExprKind::Str(text) => Ok(Value::Str(text.clone())),
            ExprKind::Local(slot, _) if let Slot::Own(value) = &self.stack[frame.base + slot] => Ok(value.clone()),
            _ => self.eval_any(expr, frame),
        }
    }

    /// The value of plain arithmetic on integer variables, which stays in registers. Anything else gives nothing,
    /// and has had no effect.
    #[inline(always)]
    pub(super) fn small_int(&self, expr: &Expr, frame: &Frame<'_>) -> Option<i64> {
        match &expr.kind {
            ExprKind::Int(number) => Some(*number),
            ExprKind::Local(slot, _) if let Slot::Own(Value::Int(number)) = self.stack[frame.base + slot] => {
                Some(number)
            }
            ExprKind::Global(slot) if let Some(Value::Int(number)) = frame.instance.globals.borrow()[*slot] => {
                Some(number)
            }
            ExprKind::Chain(first, links) => self.small_chain(first, links, frame),
            _ => None,
        }
    }

    fn small_chain(&self, first: &Expr, links: &[Link], frame: &Frame<'_>) -> Option<i64> {
        let step = |left, link: &Link| value::small(link.op, left, self.small_int(&link.operand, frame)?);
        links.iter().try_fold(self.small_int(first, frame)?, step)
    }

    /// Evaluates for truth alone.
    pub(super) fn test(&mut self, expr: &Expr, frame: &Frame<'_>) -> Result<bool> {
        let verdict = match &expr.kind {
            ExprKind::Compare(comparison, operands) => {
                if let Some(left) = self.small_int(&operands[0], frame)
                    && let Some(right) = self.small_int(&operands[1], frame)
                {
                    return Ok(comparison.accepts(Some(left.cmp(&right))));
                }
                self.with_pair(operands, frame, |budget, left, right| left.compare(budget, *comparison, right))
            }
            ExprKind::In { negated, operands } => self.with_pair(operands, frame, |budget, item, container| {
                Ok(container.contains(budget, item)? != *negated)
            }),
            ExprKind::Unary(UnaryOp::Not, operand) => self.test(operand, frame).map(|truth| !truth),
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                let decisive = matches!(expr.kind, ExprKind::Or(_));
                for operand in operands {
                    if self.test(operand, frame)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            _ => self.eval_any(expr, frame).map(|value| value.truth()),
        };
        verdict.map_err(|error| error.passing(expr.pos))
    }

    #[inline(never)]
    fn with_pair<T>(
        &mut self,
        [left, right]: &[Expr; 2],
        frame: &Frame<'_>,
        work: impl FnOnce(&Budget, &Value, &Value) -> Result<T>,
    ) -> Result<T> {
        let left = self.eval(left, frame)?;
        let right = self.eval(right, frame)?;
        work(&self.budget, &left, &right)
    }

    /// Only dispatches, so that its own stack frame stays small.
    fn eval_any(&mut self, expr: &Expr, frame: &Frame<'_>) -> Result<Value> {
        let mut result = match &expr.kind {
            ExprKind::None => return Ok(Value::None),
            ExprKind::Bool(flag) => return Ok(Value::Bool(*flag)),
            ExprKind::Int(number) => return Ok(Value::Int(*number)),
            ExprKind::BigInt(number) => return Ok(Value::from((**number).clone())),
            ExprKind::Float(number) => return Ok(Value::Float(*number)),
            ExprKind::Str(text) => return Ok(Value::Str(text.clone())),
            ExprKind::Builtin(builtin) => return Ok(Value::Builtin(builtin)),
            ExprKind::Name(name) => Err(unassigned("local", name)),
            ExprKind::Local(slot, name) => match &self.stack[frame.base + slot] {
                Slot::Own(value) => return Ok(value.clone()),
                Slot::Shared(variable) if let Some(value) = &*variable.borrow() => return Ok(value.clone()),
                _ => Err(unassigned("local", name)),
            },
            ExprKind::Global(slot) => match &frame.instance.globals.borrow()[*slot] {
                Some(value) => return Ok(value.clone()),
                None => Err(unassigned("global", &frame.instance.module.globals[*slot].name)),
            },
            ExprKind::Compare(..) | ExprKind::In { .. } | ExprKind::Unary(UnaryOp::Not, _) => {
                return self.test(expr, frame).map(Value::Bool);
            }
            ExprKind::Conditional(parts) => {
                let chosen = if self.test(&parts[0], frame)? { &parts[1] } else { &parts[2] };
                return self.eval_any(chosen, frame);
            }
            ExprKind::Deep(inner) => return deeper(|| self.eval_any(inner, frame)),
            ExprKind::Chain(first, links) => match self.small_chain(first, links, frame) {
                Some(number) => return Ok(Value::Int(number)),
                None => self.chain(first, links, frame),
            },
            ExprKind::List(items) => self.eval_all(items, frame).map(Value::list),
            ExprKind::Tuple(items) => self.eval_all(items, frame).map(Value::tuple),
            ExprKind::Dict(pairs) => self.dict(pairs, frame),
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension, frame),
            ExprKind::Unary(op, operand) => self.unary(*op, operand, frame),
            ExprKind::And(operands) => self.first_with_truth(false, operands, frame),
            ExprKind::Or(operands) => self.first_with_truth(true, operands, frame),
            ExprKind::Attribute(object, name) => self.attribute(object, name, frame),
            ExprKind::Index(operands) => {
                self.with_pair(operands, frame, |budget, container, key| container.index(budget, key))
            }
            ExprKind::Slice(parts) => self.slice(parts, frame),
            ExprKind::Call(callee, arguments) => self.call_expr(callee, arguments, expr.pos, frame),
            ExprKind::MethodCall(call) => self.call_method(call, expr.pos, frame),
            ExprKind::Function(code, defaults) => self.closure(code, defaults, frame),
        };
        if let Err(error) = &mut result {
            error.pass(expr.pos);
        }
        result
    }

    #[inline(never)]
    fn unary(&mut self, op: UnaryOp, operand: &Expr, frame: &Frame<'_>) -> Result<Value> {
        let operand = self.eval(operand, frame)?;
        value::unary(&self.budget, op, &operand)
    }

    #[inline(never)]
    fn attribute(&mut self, object: &Expr, name: &Text, frame: &Frame<'_>) -> Result<Value> {
        self.eval(object, frame)?.required_attribute(&self.budget, name)
    }

    #[inline(never)]
    fn eval_all(&mut self, exprs: &[Expr], frame: &Frame<'_>) -> Result<MeteredVec<Value>> {
        self.budget.spend(8)?;
        let mut values = MeteredVec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.eval(expr, frame)?);
        }
        Ok(values)
    }

    #[inline(never)]
    fn chain(&mut self, first: &Expr, links: &[Link], frame: &Frame<'_>) -> Result<Value> {
        let mut result = self.eval(first, frame)?;
        for link in links {
            let operand = self.eval(&link.operand, frame)?;
            result =
                value::binary(&self.budget, link.op, &result, &operand).map_err(|error| error.passing(link.pos))?;
        }
        Ok(result)
    }

    /// The first operand of the given truth, or else the last.
    #[inline(never)]
    fn first_with_truth(&mut self, truth: bool, operands: &[Expr], frame: &Frame<'_>) -> Result<Value> {
        let mut value = Value::None;
        for operand in operands {
            value = self.eval(operand, frame)?;
            if value.truth() == truth {
                break;
            }
        }
        Ok(value)
    }

    #[inline(never)]
    fn slice(&mut self, [sequence, start, stop, step]: &[Expr; 4], frame: &Frame<'_>) -> Result<Value> {
        let sequence = self.eval(sequence, frame)?;
        let bounds = [self.eval(start, frame)?, self.eval(stop, frame)?, self.eval(step, frame)?];
        sequence.slice(&self.budget, &bounds)
    }

    #[inline(never)]
    fn dict(&mut self, pairs: &[(Expr, Expr)], frame: &Frame<'_>) -> Result<Value> {
        self.budget.spend(8)?;
        let mut table = Table::with_capacity(pairs.len());
        for (key_expr, value) in pairs {
            let (key, value) = (self.eval(key_expr, frame)?, self.eval(value, frame)?);
            if table.insert(&self.budget, key.clone(), value)?.is_some() {
                return Err(Error::new(format!("duplicate key: {}", key.excerpt())).passing(key_expr.pos));
            }
        }
        Ok(Value::dict(table))
    }

    #[inline(never)]
    fn comprehension(&mut self, comprehension: &Comprehension, frame: &Frame<'_>) -> Result<Value> {
        let mut gathered = match comprehension.key {
            Some(_) => Gathered::Dict(Table::default()),
            None => Gathered::List(MeteredVec::new()),
        };
        self.gather(comprehension, &comprehension.clauses, &mut gathered, frame)?;
        Ok(match gathered {
            Gathered::List(items) => Value::list(items),
            Gathered::Dict(table) => Value::dict(table),
        })
    }

    fn gather(
        &mut self,
        whole: &Comprehension,
        clauses: &[Clause],
        into: &mut Gathered,
        frame: &Frame<'_>,
    ) -> Result<()> {
        match (clauses.split_first(), &mut *into, &whole.key) {
            (Some((Clause::For { target, iterable }, rest)), ..) => {
                let items =
                    self.eval(iterable, frame)?.iter(&self.budget).map_err(|error| error.passing(iterable.pos))?;
                deeper(|| {
                    items.into_iter().try_for_each(|item| {
                        self.budget.spend(whole.cost as usize)?;
                        self.assign(target, item, frame)?;
                        self.gather(whole, rest, into, frame)
                    })
                })?;
            }
            (Some((Clause::If(condition), rest)), ..) => {
                if self.test(condition, frame)? {
                    deeper(|| self.gather(whole, rest, into, frame))?;
                }
            }
            (None, Gathered::List(items), _) => items.push(self.eval(&whole.value, frame)?),
            (None, Gathered::Dict(table), Some(key)) => {
                let (key, value) = (self.eval(key, frame)?, self.eval(&whole.value, frame)?);
                table.insert(&self.budget, key, value)?;
            }
            (None, Gathered::Dict(_), None) => {}
        }
        Ok(())
    }

    #[inline(never)]
    fn closure(&mut self, code: &Arc<Code>, defaults: &[Expr], frame: &Frame<'_>) -> Result<Value> {
        let defaults = self.eval_all(defaults, frame)?;
        self.budget.spend(code.captures.len())?;
        let captured = code.captures.iter().map(|capture| self.share(frame.base + capture.outer)).collect();
        Ok(Value::Function(Rc::new(Function::new(code.clone(), frame.instance.clone(), defaults, captured))))
    }

    fn share(&mut self, slot: usize) -> Rc<Variable> {
        let value = match &self.stack[slot] {
            Slot::Shared(variable) => return variable.clone(),
            Slot::Own(value) => Some(value.clone()),
            Slot::Unset => None,
        };
        let variable = Rc::new(RefCell::new(value));
        self.track(Rc::downgrade(&variable) as Weak<dyn Clear>);
        self.stack[slot] = Slot::Shared(variable.clone());
        variable
    }
}

#[cold]
fn unassigned(scope: &str, name: &Text) -> Error {
    Error::new(format!("{scope} variable {name} referenced before assignment"))
}
