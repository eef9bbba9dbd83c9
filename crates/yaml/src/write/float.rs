//! Floats as Go prints them.

use std::io::Write;
use std::ops::Range;

/// The shortest digits that read back as the same finite number; in decimal form within the given powers of ten.
pub fn write_shortest(out: &mut Vec<u8>, number: f64, decimal_exponents: Range<i32>, min_exponent_digits: usize) {
    let scientific = format!("{number:e}");
    let exponent = scientific.rsplit('e').next().and_then(|digits| digits.parse().ok()).unwrap_or(0);
    if decimal_exponents.contains(&exponent) {
        let _ = write!(out, "{number}");
    } else {
        write_exponential(out, &scientific, min_exponent_digits);
    }
}

/// Rewrites Rust's `1.5e6` as `1.5e+06`.
pub fn write_exponential(out: &mut Vec<u8>, scientific: &str, min_exponent_digits: usize) {
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((scientific, "0"));
    let (sign, digits) = exponent.strip_prefix('-').map_or(('+', exponent), |digits| ('-', digits));
    let _ = write!(out, "{mantissa}e{sign}{digits:0>min_exponent_digits$}");
}
