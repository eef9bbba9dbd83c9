//! Equality and order.

use std::cmp::Ordering;
use std::rc::Rc;

use overprint_yaml::deeper;

use super::integer::compare_with_float;
use crate::{Budget, Error, Result, Table, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    /// `None` is the order of NaN.
    #[inline]
    pub(crate) fn accepts(self, order: Option<Ordering>) -> bool {
        let Some(order) = order else { return self == Self::NotEqual };
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }

    fn spelling(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
        }
    }
}

impl Value {
    #[inline(always)]
    pub fn equals(&self, budget: &Budget, other: &Self) -> Result<bool> {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => Ok(left == right),
            (Self::Str(left), Self::Str(right)) => {
                Ok(left.len() == right.len() && budget.scan(left.len()).map(|()| left == right)?)
            }
            _ => equal(budget, self, other, 0),
        }
    }

    #[inline]
    pub fn compare(&self, budget: &Budget, comparison: Comparison, other: &Self) -> Result<bool> {
        match (self, other, comparison) {
            (Self::Int(left), Self::Int(right), _) => Ok(comparison.accepts(Some(left.cmp(right)))),
            (_, _, Comparison::Equal) => self.equals(budget, other),
            (_, _, Comparison::NotEqual) => self.equals(budget, other).map(|equal| !equal),
            _ => order(budget, comparison, self, other, 0).map(|order| comparison.accepts(order)),
        }
    }
}

fn equal(budget: &Budget, left: &Value, right: &Value, depth: usize) -> Result<bool> {
    let sequences = |left: &[Value], right: &[Value]| {
        Ok(left.len() == right.len() && first_difference(budget, left, right, depth)?.is_none())
    };
    match (left, right) {
        (Value::None, Value::None) => Ok(true),
        (Value::Bool(left), Value::Bool(right)) => Ok(left == right),
        (Value::Str(_), Value::Str(_)) => left.equals(budget, right),
        (Value::List(left), Value::List(right)) => sequences(&left.borrow(), &right.borrow()),
        (Value::Tuple(left), Value::Tuple(right)) => sequences(left, right),
        (Value::Dict(left), Value::Dict(right)) | (Value::Set(left), Value::Set(right)) => {
            deeper(|| equal_tables(budget, &left.borrow(), &right.borrow(), depth))
        }
        (Value::Range(left), Value::Range(right)) => Ok(left.len == right.len
            && (left.len == 0 || left.start == right.start)
            && (left.len <= 1 || left.step == right.step)),
        (Value::Struct(left), Value::Struct(right)) => Ok(Rc::ptr_eq(left, right)),
        (Value::Function(left), Value::Function(right)) => Ok(Rc::ptr_eq(left, right)),
        (Value::Builtin(left), Value::Builtin(right)) => Ok(std::ptr::eq(*left, *right)),
        (Value::Method(left), Value::Method(right)) => Ok(Rc::ptr_eq(left, right)),
        (Value::Object(left), Value::Object(right)) if left.type_name() == right.type_name() => {
            left.refuse_equality().map_or(Ok(Rc::ptr_eq(left, right)), Err)
        }
        _ => Ok(order_of_numbers(budget, left, right)? == Some(Some(Ordering::Equal))),
    }
}

fn equal_tables(budget: &Budget, left: &Table, right: &Table, depth: usize) -> Result<bool> {
    budget.check_depth(depth)?;
    if left.len() != right.len() {
        return Ok(false);
    }
    for (key, value) in left.iter() {
        budget.spend(6)?;
        match right.get(budget, key)? {
            Some(other) if equal(budget, value, other, depth + 1)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

fn first_difference(budget: &Budget, left: &[Value], right: &[Value], depth: usize) -> Result<Option<usize>> {
    budget.check_depth(depth)?;
    deeper(|| {
        for (place, (left, right)) in left.iter().zip(right).enumerate() {
            budget.spend(3)?;
            if !equal(budget, left, right, depth + 1)? {
                return Ok(Some(place));
            }
        }
        Ok(None)
    })
}

fn order(budget: &Budget, asked: Comparison, left: &Value, right: &Value, depth: usize) -> Result<Option<Ordering>> {
    let sequences = |left: &[Value], right: &[Value]| match first_difference(budget, left, right, depth)? {
        Some(place) => deeper(|| order(budget, asked, &left[place], &right[place], depth + 1)),
        None => Ok(Some(left.len().cmp(&right.len()))),
    };
    match (left, right) {
        (Value::Str(left), Value::Str(right)) => {
            budget.scan(left.len().min(right.len())).map(|()| Some(left.cmp(right)))
        }
        (Value::None, Value::None) => Ok(Some(Ordering::Equal)),
        (Value::Bool(left), Value::Bool(right)) => Ok(Some(left.cmp(right))),
        (Value::List(left), Value::List(right)) => sequences(&left.borrow(), &right.borrow()),
        (Value::Tuple(left), Value::Tuple(right)) => sequences(left, right),
        _ => order_of_numbers(budget, left, right)?.ok_or_else(|| {
            Error::new(format!("{} {} {} not implemented", left.type_name(), asked.spelling(), right.type_name()))
        }),
    }
}

/// Gives nothing unless both are numbers.
fn order_of_numbers(budget: &Budget, left: &Value, right: &Value) -> Result<Option<Option<Ordering>>> {
    use Value::{BigInt, Float, Int};
    Ok(Some(match (left, right) {
        (Int(left), Int(right)) => Some(left.cmp(right)),
        (Float(left), Float(right)) => left.partial_cmp(right),
        (Int(_) | BigInt(_), Float(right)) => compare_with_float(left, *right),
        // ytt orders an infinity on the left of an integer the wrong way round, and templates must render alike.
        (Float(left), Int(_) | BigInt(_)) if left.is_infinite() => compare_with_float(right, *left),
        (Float(left), Int(_) | BigInt(_)) => compare_with_float(right, *left).map(Ordering::reverse),
        (Int(_) | BigInt(_), Int(_) | BigInt(_)) => {
            budget.spend(left.words().min(right.words()))?;
            left.to_big().partial_cmp(&right.to_big())
        }
        _ => return Ok(None),
    }))
}
