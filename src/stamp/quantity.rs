//! Kubernetes quantities in their canonical spelling, which is the one that templates see.

use overprint_yaml::Node;

use super::json::plain_text;

/// From 10^-9 up, in steps of a thousand.
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/// From 1024^0 up.
const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const NANOS: u128 = 1_000_000_000;

/// `0.5` gives `"500m"` and `1024Mi` gives `"1Gi"`. What is no quantity, or absurdly large, stays as it is.
pub fn canonical(quantity: &Node) -> Node {
    respell(&plain_text(quantity)).map_or_else(|| quantity.clone(), Node::from)
}

fn respell(text: &str) -> Option<String> {
    let (sign, unsigned) = text.strip_prefix('-').map_or(("", text.trim_start_matches('+')), |rest| ("-", rest));
    let suffix = unsigned.trim_start_matches(|character: char| character.is_ascii_digit() || character == '.');
    let number = &unsigned[..unsigned.len() - suffix.len()];
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits: u128 = format!("{whole}{fraction}").parse().ok()?;

    let decimal = DECIMAL.iter().position(|candidate| *candidate == suffix);
    let binary = BINARY.iter().position(|candidate| *candidate == suffix).filter(|power| *power > 0);
    let exponent: i32 = match (decimal, binary) {
        (Some(place), _) => place as i32 * 3 - 9,
        (_, Some(_)) => 0,
        _ => suffix.strip_prefix(['e', 'E'])?.parse::<i16>().ok()?.into(),
    };
    let scaled = digits.checked_mul(1 << (10 * binary.unwrap_or(0)))?;
    let shift = exponent + 9 - i32::try_from(fraction.len()).ok()?;
    let factor = 10u128.checked_pow(shift.unsigned_abs())?;
    let nanos = if shift < 0 { scaled.div_ceil(factor) } else { scaled.checked_mul(factor)? };

    Some(if nanos == 0 {
        "0".into()
    } else if binary.is_some() && nanos >= 1024 * NANOS && nanos.is_multiple_of(NANOS) {
        let (amount, power) = reduce(nanos / NANOS, 1024, BINARY.len());
        format!("{sign}{amount}{}", BINARY[power])
    } else {
        match reduce(nanos, 1000, DECIMAL.len()) {
            (amount, place) if decimal.or(binary).is_none() && place != 3 => {
                format!("{sign}{amount}e{}", place as i32 * 3 - 9)
            }
            (amount, place) => format!("{sign}{amount}{}", DECIMAL[place]),
        }
    })
}

/// Moves factors of `base` from the amount into the unit.
fn reduce(mut amount: u128, base: u128, units: usize) -> (u128, usize) {
    let mut unit = 0;
    while amount.is_multiple_of(base) && unit + 1 < units {
        (amount, unit) = (amount / base, unit + 1);
    }
    (amount, unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_take_their_canonical_spelling() {
        for (given, expected) in [
            ("0.5", "500m"),
            ("2", "2"),
            ("2000m", "2"),
            ("1000", "1k"),
            ("1500M", "1500M"),
            ("1024Mi", "1Gi"),
            ("1.5Gi", "1536Mi"),
            ("0.5Ki", "512"),
            ("0Gi", "0"),
            ("1e4", "10e3"),
            ("0.0000000001", "1n"),
            ("-1.0", "-1"),
            ("1e9999", "1e9999"),
            ("lots", "lots"),
        ] {
            assert_eq!(canonical(&given.into()), expected.into(), "{given}");
        }
        assert_eq!(canonical(&Node::Int(2)), "2".into());
    }
}
