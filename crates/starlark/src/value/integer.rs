//! Integers beyond 64 bits, and conversions between integers and floats.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};
use overprint_yaml::meter::Charge;

use crate::{Budget, Error, Result, Value};

pub struct Big {
    pub(crate) value: BigInt,
    _charge: Charge,
}

impl Big {
    pub(crate) fn words(&self) -> usize {
        self.value.bits() as usize / 64 + 1
    }
}

impl From<BigInt> for Value {
    fn from(value: BigInt) -> Self {
        match value.to_i64() {
            Some(small) => Self::Int(small),
            None => Self::BigInt(Rc::new(Big { _charge: Charge::new(value.bits() as usize / 8 + 80), value })),
        }
    }
}

impl Value {
    pub(crate) fn to_big(&self) -> Option<Cow<'_, BigInt>> {
        match self {
            Self::Int(number) => Some(Cow::Owned((*number).into())),
            Self::BigInt(number) => Some(Cow::Borrowed(&number.value)),
            _ => None,
        }
    }

    /// The size of an integer, in 64-bit words.
    pub(crate) fn words(&self) -> usize {
        if let Self::BigInt(number) = self { number.words() } else { 1 }
    }

    /// The value of an int or a float.
    #[inline]
    pub fn to_float(&self) -> Option<f64> {
        match self {
            Self::Float(number) => Some(*number),
            Self::Int(number) => Some(*number as f64),
            Self::BigInt(number) => number.value.to_f64(),
            _ => None,
        }
    }

    /// The integer that a float's whole part is.
    pub fn truncated(number: f64) -> Result<Self> {
        float_to_int(number)
    }

    pub(crate) fn digits(&self, budget: &Budget, radix: u32) -> Result<String> {
        budget.spend(self.words().saturating_mul(self.words() + 32))?;
        Ok(self.to_big().ok_or_else(|| self.is_not("an int"))?.to_str_radix(radix))
    }
}

pub(crate) fn float_to_int(number: f64) -> Result<Value> {
    let whole = number.to_i64().map(Value::Int).or_else(|| BigInt::from_f64(number).map(Value::from));
    whole.ok_or_else(|| {
        Error::new(format!("cannot convert float {} to integer", if number.is_nan() { "NaN" } else { "infinity" }))
    })
}

/// Compares exactly, which converting the integer to a float would not.
pub(super) fn compare_with_float(integer: &Value, float: f64) -> Option<Ordering> {
    let Ok(whole) = float_to_int(float) else { return 0.0.partial_cmp(&float) };
    let wholes = match (integer, &whole) {
        (Value::Int(left), Value::Int(right)) => left.cmp(right),
        _ => integer.to_big()?.cmp(&whole.to_big()?),
    };
    Some(wholes.then(0.0.partial_cmp(&float.fract())?))
}
