use std::fmt;

/// Terraform writes numbers without an exponent, so this bounds the text that a short one can expand to.
const MAX_EXPONENT: i64 = 4096;

/// A Terraform number: a 64-bit integer, or else canonical decimal text, so that equal numbers compare equal.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Number(Form);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Form {
    Integer(i64),
    Decimal(Box<str>),
}

impl Number {
    /// Reads decimal text, with an optional sign, fraction and exponent.
    pub fn parse(text: &str) -> Option<Self> {
        if let Ok(integer) = text.parse::<i64>() {
            return Some(integer.into());
        }
        let (sign, unsigned) = match text.strip_prefix('-') {
            Some(rest) => ("-", rest),
            None => ("", text.strip_prefix('+').unwrap_or(text)),
        };
        let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, i64::from(exponent.parse::<i32>().ok()?)),
            None => (unsigned, 0),
        };
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = format!("{whole}{fraction}");
        if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) || exponent.abs() > MAX_EXPONENT {
            return None;
        }
        let point = i64::try_from(whole.len()).ok()? + exponent;
        let padding = "0".repeat(usize::try_from(-point).unwrap_or(0));
        let point = usize::try_from(point).unwrap_or(0);
        let digits = format!("{padding}{digits}{}", "0".repeat(point.saturating_sub(digits.len())));
        let (whole, fraction) = digits.split_at_checked(point)?;
        let text = match (whole.trim_start_matches('0'), fraction.trim_end_matches('0')) {
            ("", "") => "0".to_owned(),
            (whole, "") => format!("{sign}{whole}"),
            ("", fraction) => format!("{sign}0.{fraction}"),
            (whole, fraction) => format!("{sign}{whole}.{fraction}"),
        };
        Some(Self(text.parse().map_or_else(|_| Form::Decimal(text.into()), Form::Integer)))
    }

    /// The number with the shortest text that reads back as `float`; `None` for NaN.
    pub fn from_f64(float: f64) -> Option<Self> {
        match float.is_infinite() {
            true => Some(Self(Form::Decimal(float.to_string().into()))),
            false => Self::parse(&float.to_string()),
        }
    }

    /// The number, if it is whole and fits.
    pub fn as_i64(&self) -> Option<i64> {
        match self.0 {
            Form::Integer(integer) => Some(integer),
            Form::Decimal(_) => None,
        }
    }

    /// The nearest float.
    pub fn as_f64(&self) -> f64 {
        match &self.0 {
            Form::Integer(integer) => *integer as f64,
            Form::Decimal(text) => text.parse().unwrap_or(f64::NAN),
        }
    }

    pub(crate) fn is_infinite(&self) -> bool {
        matches!(&self.0, Form::Decimal(text) if text.ends_with("inf"))
    }
}

impl From<i64> for Number {
    fn from(integer: i64) -> Self {
        Self(Form::Integer(integer))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Form::Integer(integer) => integer.fmt(out),
            Form::Decimal(text) => text.fmt(out),
        }
    }
}
