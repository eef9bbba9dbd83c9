//! Binary operators on numbers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::compiler::ast::BinaryOp;
use crate::{Budget, Error, Result, Value};

const MAX_SHIFT: usize = 511;

/// Gives nothing if the result needs more than 64 bits, is a float or is an error.
#[inline(always)]
pub(crate) fn small(op: BinaryOp, left: i64, right: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Subtract => left.checked_sub(right),
        BinaryOp::Multiply => left.checked_mul(right),
        BinaryOp::FloorDivide if right > 0 => Some(left.div_euclid(right)),
        BinaryOp::Modulo if right > 0 => Some(left.rem_euclid(right)),
        BinaryOp::And => Some(left & right),
        BinaryOp::Or => Some(left | right),
        BinaryOp::Xor => Some(left ^ right),
        BinaryOp::ShiftLeft if (0..63).contains(&right) => left.checked_mul(1 << right),
        BinaryOp::ShiftRight if (0..64).contains(&right) => Some(left >> right),
        _ => None,
    }
}

/// Gives nothing unless both operands are numbers that the operator takes.
pub(super) fn general(budget: &Budget, op: BinaryOp, left: &Value, right: &Value) -> Result<Option<Value>> {
    if op != BinaryOp::Divide
        && !matches!(left, Value::Float(_))
        && !matches!(right, Value::Float(_))
        && let (Some(big_left), Some(big_right)) = (left.to_big(), right.to_big())
    {
        let (longer, shorter) = (left.words().max(right.words()), left.words().min(right.words()));
        let is_quadratic = matches!(op, BinaryOp::Multiply | BinaryOp::FloorDivide | BinaryOp::Modulo);
        budget.spend(32 + longer.saturating_mul(if is_quadratic { shorter } else { 1 }))?;
        budget.allocate_items::<u64>(longer + shorter)?;
        return big(op, &big_left, &big_right).map(|number| Some(number.into()));
    }
    match (left.to_float(), right.to_float()) {
        (Some(left), Some(right)) => Ok(float(op, left, right)?.map(Value::Float)),
        _ => Ok(None),
    }
}

fn big(op: BinaryOp, left: &BigInt, right: &BigInt) -> Result<BigInt> {
    let shift = || match right.to_usize() {
        _ if right.is_negative() => Err(Error::new("negative shift count")),
        Some(count) if count <= MAX_SHIFT || op == BinaryOp::ShiftRight => Ok(count),
        _ => Err(Error::new("shift count too large")),
    };
    Ok(match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        BinaryOp::Modulo if right.is_zero() => return Err(Error::new("integer modulo by zero")),
        BinaryOp::Modulo => left.mod_floor(right),
        BinaryOp::Divide | BinaryOp::FloorDivide if right.is_zero() => {
            return Err(Error::new("floored division by zero"));
        }
        BinaryOp::Divide | BinaryOp::FloorDivide => left.div_floor(right),
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        BinaryOp::ShiftLeft => left << shift()?,
        BinaryOp::ShiftRight => left >> shift()?,
    })
}

fn float(op: BinaryOp, left: f64, right: f64) -> Result<Option<f64>> {
    let divisor = |action| if right == 0.0 { Err(Error::new(format!("{action} by zero"))) } else { Ok(right) };
    Ok(Some(match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        BinaryOp::Divide => left / divisor("real division")?,
        BinaryOp::FloorDivide => (left / divisor("floored division")?).floor(),
        BinaryOp::Modulo => left % divisor("float modulo")?,
        _ => return Ok(None),
    }))
}
