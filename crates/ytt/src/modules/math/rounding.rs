//! Functions whose last digits depend on the method, by the methods that give ytt's digits on x86-64.
//!
//! A correctly rounded `pow(1.1, 10)` is not ytt's. The approximations are those of Cephes and fdlibm; infinities,
//! zeros and other exact cases are left to `libm`.
#![allow(clippy::excessive_precision, reason = "the coefficients are as published")]

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4, LOG2_E, PI};

fn polynomial(x: f64, coefficients: &[f64]) -> f64 {
    coefficients.iter().fold(0.0, |sum, coefficient| sum * x + coefficient)
}

fn is_ordinary(x: f64) -> bool {
    x.is_finite() && x != 0.0
}

/// The whole part of the exponent by repeated squaring, with the powers of two kept apart.
pub(super) fn pow(x: f64, y: f64) -> f64 {
    if !is_ordinary(x) || !is_ordinary(y) || y.abs() >= i64::MAX as f64 || (x < 0.0 && y.fract() != 0.0) {
        return libm::pow(x, y);
    }
    if y.abs() == 0.5 {
        return if y > 0.0 { x.sqrt() } else { 1.0 / x.sqrt() };
    }
    let whole = y.abs().trunc() + if y.abs().fract() > 0.5 { 1.0 } else { 0.0 };
    let (mut result, mut twos) = (if y.fract() == 0.0 { 1.0 } else { exp((y.abs() - whole) * log(x)) }, 0);
    let (mut square, mut square_twos) = libm::frexp(x);
    let mut bits = whole as u64;
    while bits != 0 {
        if square_twos.abs() > 1 << 12 {
            return libm::pow(x, y);
        }
        if bits & 1 == 1 {
            result *= square;
            twos += square_twos;
        }
        let (fraction, more_twos) = libm::frexp(square * square);
        (square, square_twos, bits) = (fraction, 2 * square_twos + more_twos, bits >> 1);
    }
    if y < 0.0 { libm::ldexp(1.0 / result, -twos) } else { libm::ldexp(result, twos) }
}

/// Taylor's series on a sixteenth of the reduced argument, then squared four times.
pub(super) fn exp(x: f64) -> f64 {
    if !x.is_finite() || x.abs() > 750.0 {
        return libm::exp(x);
    }
    let twos = (x * LOG2_E).round_ties_even();
    let reduced = twos.mul_add(-0.69314718055966295651160180568695068359375, x);
    let reduced = twos.mul_add(-0.28235290563031577122588448175013436025525412068e-12, reduced) / 16.0;
    let factorials = [40320.0, 5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0];
    let series = reduced * factorials.iter().fold(0.0, |sum: f64, factorial| sum.mul_add(reduced, 1.0 / factorial));
    let less_one = (0..3).fold(series, |less_one, _| less_one * (less_one + 2.0));
    libm::ldexp(less_one.mul_add(less_one + 2.0, 1.0), twos as i32)
}

pub(super) fn log(x: f64) -> f64 {
    const ODD: [f64; 4] =
        [1.479819860511658591e-01, 1.818357216161805012e-01, 2.857142874366239149e-01, 6.666666666666735130e-01];
    const EVEN: [f64; 3] = [1.531383769920937332e-01, 2.222219843214978396e-01, 3.999999999940941908e-01];
    if !is_ordinary(x) || x < 0.0 {
        return libm::log(x);
    }
    let (fraction, twos) = libm::frexp(x);
    let (f, k) = if fraction < FRAC_1_SQRT_2 { (2.0 * fraction - 1.0, twos - 1) } else { (fraction - 1.0, twos) };
    let (s, k, half_square) = (f / (2.0 + f), f64::from(k), 0.5 * f * f);
    let (s2, s4) = (s * s, (s * s) * (s * s));
    let rest = s2 * polynomial(s4, &ODD) + s4 * polynomial(s4, &EVEN);
    k * 6.93147180369123816490e-01 - ((half_square - (s * (half_square + rest) + k * 1.90821492927058770002e-10)) - f)
}

pub(super) fn hypot(x: f64, y: f64) -> f64 {
    if !is_ordinary(x) || !is_ordinary(y) {
        return libm::hypot(x, y);
    }
    let (long, short) = (x.abs().max(y.abs()), x.abs().min(y.abs()));
    long * (1.0 + (short / long) * (short / long)).sqrt()
}

/// The nearest quarter turn to `|x|`, and the angle from there.
fn quadrant(x: f64) -> Option<(u64, f64)> {
    const QUARTER_PI: [f64; 3] = [7.85398125648498535156e-1, 3.77489470793079817668e-8, 2.69515142907905952645e-15];
    (x != 0.0 && x.abs() < f64::from(1 << 29)).then(|| {
        let eighths = ((x.abs() * (4.0 / PI)) as u64).next_multiple_of(2);
        (eighths / 2, QUARTER_PI.iter().fold(x.abs(), |rest, part| rest - eighths as f64 * part))
    })
}

fn sine_from(quadrant: u64, z: f64) -> f64 {
    #[rustfmt::skip]
    const SINE: [f64; 6] = [
        1.58962301576546568060e-10, -2.50507477628578072866e-8, 2.75573136213857245213e-6,
        -1.98412698295895385996e-4, 8.33333333332211858878e-3, -1.66666666666666307295e-1,
    ];
    #[rustfmt::skip]
    const COSINE: [f64; 6] = [
        -1.13585365213876817300e-11, 2.08757008419747316778e-9, -2.75573141792967388112e-7,
        2.48015872888517045348e-5, -1.38888888888730564116e-3, 4.16666666666665929218e-2,
    ];
    let zz = z * z;
    let size = if quadrant & 1 == 0 {
        z + z * zz * polynomial(zz, &SINE)
    } else {
        1.0 - 0.5 * zz + zz * zz * polynomial(zz, &COSINE)
    };
    if quadrant & 2 == 0 { size } else { -size }
}

pub(super) fn sin(x: f64) -> f64 {
    quadrant(x).map_or_else(|| libm::sin(x), |(quadrant, z)| x.signum() * sine_from(quadrant, z))
}

pub(super) fn cos(x: f64) -> f64 {
    quadrant(x).map_or_else(|| libm::cos(x), |(quadrant, z)| sine_from(quadrant + 1, z))
}

pub(super) fn tan(x: f64) -> f64 {
    const P: [f64; 3] = [-1.30936939181383777646e4, 1.15351664838587416140e6, -1.79565251976484877988e7];
    const Q: [f64; 5] =
        [1.0, 1.36812963470692954678e4, -1.32089234440210967447e6, 2.50083801823357915839e7, -5.38695755929454629881e7];
    let Some((quadrant, z)) = quadrant(x) else { return libm::tan(x) };
    let zz = z * z;
    let near = if zz > 1e-14 { z + z * (zz * polynomial(zz, &P) / polynomial(zz, &Q)) } else { z };
    x.signum() * if quadrant & 1 == 0 { near } else { -1.0 / near }
}

pub(super) fn atan(x: f64) -> f64 {
    #[rustfmt::skip]
    const P: [f64; 5] = [
        -8.750608600031904122785e-01, -1.615753718733365076637e+01, -7.500855792314704667340e+01,
        -1.228866684490136173410e+02, -6.485021904942025371773e+01,
    ];
    #[rustfmt::skip]
    const Q: [f64; 6] = [
        1.0, 2.485846490142306297962e+01, 1.650270098316988542046e+02,
        4.328810604912902668951e+02, 4.853903996359136964868e+02, 1.945506571482613964425e+02,
    ];
    const REST_OF_HALF_PI: f64 = 6.123233995736765886130e-17;
    let near = |x: f64| x * (x * x * polynomial(x * x, &P) / polynomial(x * x, &Q)) + x;
    let angle = match x.abs() {
        size @ ..=0.66 => near(size),
        size @ ..=2.41421356237309504880 => FRAC_PI_4 + near((size - 1.0) / (size + 1.0)) + 0.5 * REST_OF_HALF_PI,
        size => FRAC_PI_2 - near(1.0 / size) + REST_OF_HALF_PI,
    };
    angle.copysign(x)
}

pub(super) fn atan2(y: f64, x: f64) -> f64 {
    if !is_ordinary(x) || !is_ordinary(y) {
        return libm::atan2(y, x);
    }
    let angle = atan(y / x);
    if x > 0.0 { angle } else { angle + PI.copysign(y) }
}

pub(super) fn asin(x: f64) -> f64 {
    let (sine, cosine) = (x.abs(), (1.0 - x * x).sqrt());
    (if sine > 0.7 { FRAC_PI_2 - atan(cosine / sine) } else { atan(sine / cosine) }).copysign(x)
}
