//! `@ytt:math`.

mod rounding;

use std::f64::consts::{E, PI};

use overprint_starlark::{Args, Builtin, Host, Result, Thread, Value};

use super::Module;
use crate::render::Render;

const WARNING: &str = "\nWarning: a function from the @ytt:math module is used in this invocation; \
    this module does not guarantee bit-identical results across CPU architectures.";

macro_rules! function {
    ($name:literal, |$($number:ident),+| $result:expr) => {
        Builtin::new(concat!("math.", $name), |thread, _, args| {
            let [$($number),+] = numbers(thread, args)?;
            Ok(Value::Float($result))
        })
    };
}

pub(super) static MATH: Module = Module {
    name: "math",
    functions: &[
        Builtin::new("math.ceil", |thread, _, args| whole(thread, args, f64::ceil)),
        Builtin::new("math.floor", |thread, _, args| whole(thread, args, f64::floor)),
        Builtin::new("math.log", log),
        function!("acos", |x| PI / 2.0 - rounding::asin(x)),
        function!("acosh", |x| libm::acosh(x)),
        function!("asin", |x| rounding::asin(x)),
        function!("asinh", |x| libm::asinh(x)),
        function!("atan", |x| rounding::atan(x)),
        function!("atan2", |y, x| rounding::atan2(y, x)),
        function!("atanh", |x| libm::atanh(x)),
        function!("copysign", |x, sign| x.copysign(sign)),
        function!("cos", |x| rounding::cos(x)),
        function!("cosh", |x| libm::cosh(x)),
        function!("degrees", |x| 360.0 * x / (2.0 * PI)),
        function!("exp", |x| rounding::exp(x)),
        function!("fabs", |x| x.abs()),
        function!("gamma", |x| libm::tgamma(x)),
        function!("hypot", |x, y| rounding::hypot(x, y)),
        function!("mod", |x, y| x % y),
        function!("pow", |x, y| rounding::pow(x, y)),
        function!("radians", |x| 2.0 * PI * x / 360.0),
        function!("remainder", |x, y| libm::remainder(x, y)),
        function!("round", |x| x.round()),
        function!("sin", |x| rounding::sin(x)),
        function!("sinh", |x| libm::sinh(x)),
        function!("sqrt", |x| x.sqrt()),
        function!("tan", |x| rounding::tan(x)),
        function!("tanh", |x| libm::tanh(x)),
    ],
    values: &[("e", |_| Value::Float(E)), ("pi", |_| Value::Float(PI))],
};

fn numbers<const N: usize>(thread: &Thread, args: Args<'_>) -> Result<[f64; N]> {
    let render = Render::of(thread)?;
    if !render.modules.has_used_math.replace(true) {
        render.print(WARNING.as_bytes());
    }
    thread.budget.spend(64)?;
    let mut numbers = [0.0; N];
    for (number, value) in numbers.iter_mut().zip(args.exactly::<N>()?) {
        *number = value.to_float().ok_or_else(|| value.is_not("a float or an int"))?;
    }
    Ok(numbers)
}

fn whole(thread: &Thread, args: Args<'_>, round: fn(f64) -> f64) -> Result<Value> {
    let [number] = numbers(thread, args)?;
    match &args.positional[0] {
        Value::Float(_) => Value::truncated(round(number)),
        integer => Ok(integer.clone()),
    }
}

fn log(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let [x, base] =
        if args.positional.len() == 1 { [numbers::<1>(thread, args)?[0], E] } else { numbers(thread, args)? };
    Ok(Value::Float(rounding::log(x) / rounding::log(base)))
}
