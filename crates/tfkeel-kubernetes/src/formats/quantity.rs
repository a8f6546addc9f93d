//! Quantities such as `500m` and `1.5Gi`, which the server stores in a spelling of its own.

use tfkeel_sdk::format::Format;

const NANO: i64 = 9;
const MILLI: i64 = 3;

/// A quantity, compared by value.
pub static QUANTITY: Format =
    Format::new("a quantity, such as 250m, 2 or 1.5Gi", |text| scaled(text, NANO).is_some(), &["64Mi", "1Gi"])
        .same_if(|a, b| same(a, b, NANO));

/// A quantity in a list of resources, which the server rounds up to thousandths.
pub static AMOUNT: Format = QUANTITY.same_if(|a, b| same(a, b, MILLI));

/// Whether both are quantities, and `a` is the smaller.
pub fn is_less(a: &str, b: &str) -> bool {
    scaled(a, MILLI).zip(scaled(b, MILLI)).is_some_and(|(a, b)| a < b)
}

fn same(a: &str, b: &str, decimals: i64) -> bool {
    scaled(a, decimals).is_some_and(|value| scaled(b, decimals) == Some(value))
}

/// The value times 10^`decimals`, rounded away from zero. Like the server's, it is capped at 2^63 - 1 whole units.
fn scaled(text: &str, decimals: i64) -> Option<i128> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let end = unsigned.find(|letter: char| !letter.is_ascii_digit() && letter != '.').unwrap_or(unsigned.len());
    let (number, suffix) = unsigned.split_at_checked(end)?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let mut digits: Vec<u128> =
        whole.chars().chain(fraction.chars()).map(|digit| digit.to_digit(10).map(u128::from)).collect::<Option<_>>()?;
    let (twos, tens) = powers(suffix).filter(|_| !digits.is_empty())?;

    // Long multiplication, so that no digit is lost before the rounding.
    let mut carry = 0;
    for digit in digits.iter_mut().rev() {
        let product = (*digit << twos) + carry;
        (*digit, carry) = (product % 10, product / 10);
    }
    let shift = tens + decimals - i64::try_from(fraction.len()).ok()?;
    let cut = usize::try_from(-shift).unwrap_or(0);
    let (kept, dropped) = digits.split_at(digits.len().saturating_sub(cut));
    let power = |exponent: usize| 10_u128.saturating_pow(u32::try_from(exponent).unwrap_or(u32::MAX));
    let carry_unit = power(cut - dropped.len());
    let is_inexact = carry % carry_unit != 0 || dropped.iter().any(|digit| *digit != 0);
    let truncated = kept.iter().fold(carry / carry_unit, |sum, digit| sum.saturating_mul(10).saturating_add(*digit));
    let size = truncated.saturating_mul(power(usize::try_from(shift).unwrap_or(0))).saturating_add(is_inexact.into());

    let cap = u128::from(i64::MAX.unsigned_abs()) * power(usize::try_from(decimals).ok()?);
    let size = i128::try_from(size.min(cap)).ok()?;
    Some(if text.starts_with('-') { -size } else { size })
}

/// The powers of two and of ten that a suffix stands for.
fn powers(suffix: &str) -> Option<(u32, i64)> {
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].into_iter().zip(1..).map(|(name, step)| (name, (10 * step, 0)));
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]
        .into_iter()
        .zip(-3..)
        .map(|(name, step)| (name, (0, 3 * step)));
    let named = binary.chain(decimal).find(|(name, _)| *name == suffix).map(|(_, powers)| powers);
    named.or_else(|| Some((0, suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_value_are_the_same() {
        let pairs = [
            ("0.5", "500m"),
            (".5Gi", "512Mi"),
            ("1e3", "1k"),
            ("1E", "1e18"),
            ("0.1Gi", "107374182400m"),
            ("+1.", "1000m"),
            ("-0", "0Ki"),
            ("0.0000000001", "1n"),
            ("1e-2147483648", "1n"),
            ("1.0000000000000000000000000000000000000000000Ki", "1024"),
            ("9Ei", "9223372036854775807"),
        ];
        pairs.iter().for_each(|(a, b)| assert!((QUANTITY.same)(a, b), "{a} is {b}"));
        for (a, b) in
            [("1M", "1Mi"), ("1m", "1M"), ("-1", "1"), ("500u", "1m"), ("9007199254740993", "9007199254740992")]
        {
            assert!(!(QUANTITY.same)(a, b), "{a} is not {b}");
        }
    }

    #[test]
    fn amounts_round_up_to_thousandths() {
        assert!((AMOUNT.same)("0.0001", "1m"));
        assert!(!(AMOUNT.same)("1001u", "1m"));
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", ".", "Mi", "1K", "1 Gi", "1GB", "1.2.3", "1e", "1e1.5", "--1", "１"] {
            assert!(!(QUANTITY.accepts)(text), "{text:?}");
        }
    }
}
