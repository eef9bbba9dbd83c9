//! Unary and binary operators.

use overprint_yaml::Text;

use super::arithmetic;
use crate::builtins::interpolate;
use crate::compiler::ast::{BinaryOp, UnaryOp};
use crate::{Budget, Error, Result, Table, Value};

pub(crate) fn unary(budget: &Budget, op: UnaryOp, operand: &Value) -> Result<Value> {
    let is_int = matches!(operand, Value::Int(_) | Value::BigInt(_));
    match (op, operand) {
        (UnaryOp::Not, _) => Ok(Value::Bool(!operand.truth())),
        (UnaryOp::Negate, Value::Float(number)) => Ok(Value::Float(-number)),
        (UnaryOp::Plus, Value::Int(_) | Value::BigInt(_) | Value::Float(_)) => Ok(operand.clone()),
        (UnaryOp::Negate, _) if is_int => binary(budget, BinaryOp::Subtract, &Value::Int(0), operand),
        (UnaryOp::Invert, _) if is_int => binary(budget, BinaryOp::Subtract, &Value::Int(-1), operand),
        (UnaryOp::Negate, _) => Err(Error::new(format!("unknown unary op: - {}", operand.type_name()))),
        (UnaryOp::Plus, _) => Err(Error::new(format!("unknown unary op: + {}", operand.type_name()))),
        (UnaryOp::Invert, _) => Err(Error::new(format!("unknown unary op: ~ {}", operand.type_name()))),
    }
}

pub(crate) fn binary(budget: &Budget, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
    use Value::{BigInt, Int, List, Set, Str, Tuple};
    let joined = |left: &[Value], right: &[Value]| {
        budget.allocate_items::<[Value; 2]>(left.len() + right.len() + 4).map(|()| [left, right].concat())
    };
    match (op, left, right) {
        (_, Int(left), Int(right)) if let Some(number) = arithmetic::small(op, *left, *right) => Ok(Int(number)),
        (BinaryOp::Add, Str(left), Str(right)) => {
            budget.allocate(left.len() + right.len() + 64)?;
            Ok(Str(Text::concat(left, right)))
        }
        (BinaryOp::Add, List(left), List(right)) => joined(&left.borrow(), &right.borrow()).map(Value::list),
        (BinaryOp::Add, Tuple(left), Tuple(right)) => joined(left, right).map(Value::tuple),
        (BinaryOp::Modulo, Str(format), _) => interpolate(budget, format, right),
        (BinaryOp::Multiply, sequence @ (Str(_) | List(_) | Tuple(_)), count @ (Int(_) | BigInt(_)))
        | (BinaryOp::Multiply, count @ (Int(_) | BigInt(_)), sequence @ (Str(_) | List(_) | Tuple(_))) => {
            repeat(budget, sequence, count)
        }
        (BinaryOp::Or | BinaryOp::And | BinaryOp::Xor, Set(left), Set(right)) => {
            combine_sets(budget, op, &left.borrow(), &right.borrow()).map(Value::set)
        }
        _ => arithmetic::general(budget, op, left, right)?.ok_or_else(|| unsupported(op, left, right)),
    }
}

fn repeat(budget: &Budget, sequence: &Value, count: &Value) -> Result<Value> {
    let count = match count {
        _ if !sequence.truth() => 0,
        Value::Int(count) if let Ok(count) = i32::try_from(*count) => usize::try_from(count).unwrap_or(0),
        _ => return Err(Error::new(format!("repeat count {} too large", count.excerpt()))),
    };
    let total = sequence.length().unwrap_or(0).saturating_mul(count);
    if let Value::Str(text) = sequence {
        // The bytes exist twice while they move into the shared string.
        budget.allocate(total.saturating_mul(2))?;
        return Ok(text.repeat(count).into());
    }
    budget.allocate_items::<Value>(total)?;
    budget.spend(total)?;
    let mut items = Vec::with_capacity(total);
    items.extend(sequence.to_vec(budget)?.iter().cycle().take(total).cloned());
    Ok(if matches!(sequence, Value::List(_)) { Value::list(items) } else { Value::tuple(items) })
}

fn combine_sets(budget: &Budget, op: BinaryOp, left: &Table, right: &Table) -> Result<Table> {
    // An intersection takes the order of the smaller set.
    let (left, right) = if op == BinaryOp::And && left.len() > right.len() { (right, left) } else { (left, right) };
    let mut result = Table::default();
    let halves = [(left, right), (right, left)];
    for (own, other) in halves.into_iter().take(if op == BinaryOp::And { 1 } else { 2 }) {
        for (item, _) in own.iter() {
            budget.spend(6)?;
            if op == BinaryOp::Or || other.get(budget, item)?.is_some() == (op == BinaryOp::And) {
                result.insert(budget, item.clone(), Value::None)?;
            }
        }
    }
    Ok(result)
}

#[cold]
fn unsupported(op: BinaryOp, left: &Value, right: &Value) -> Error {
    let error = Error::new(format!("unknown binary op: {} {} {}", left.type_name(), op.spelling(), right.type_name()));
    match (op, left, right) {
        (BinaryOp::Add, Value::Str(_), other) | (BinaryOp::Add, other, Value::Str(_)) if !other.is_none() => {
            error.with_help(format!("convert the {} with `str(...)`", other.type_name()))
        }
        (BinaryOp::Add | BinaryOp::Or, Value::Dict(_), Value::Dict(_)) => {
            error.with_help("merge dicts with `.update(...)` or `dict(a, **b)`")
        }
        (BinaryOp::Add, ..) if left.is_iterable() && right.is_iterable() => {
            error.with_help("convert both sides with `list(...)`")
        }
        (BinaryOp::Or, ..) => error.with_help("for a logical or, write `or`"),
        (BinaryOp::And, ..) => error.with_help("for a logical and, write `and`"),
        _ => error,
    }
}
