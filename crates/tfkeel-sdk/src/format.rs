//! Kinds of text: what is valid, and which spellings mean the same.

use std::{
    net::{IpAddr, Ipv4Addr},
    time::Duration,
};

use base64::{Engine, engine::general_purpose::STANDARD};

use crate::Json;

/// A kind of text, for [`Field::format`](crate::Field::format). Declare one as a `static`.
#[derive(Clone, Copy)]
#[non_exhaustive]
#[must_use]
pub struct Format {
    /// Completes "It must be ...".
    pub expects: &'static str,
    /// Whether a text is valid.
    pub accepts: fn(&str) -> bool,
    /// Valid texts that all mean something different, for generated tests.
    pub examples: &'static [&'static str],
    /// Whether two spellings mean the same.
    pub same: fn(&str, &str) -> bool,
    /// The spelling in which a reply is stored.
    pub tidy: Option<fn(&str) -> String>,
    /// Whether the configured text is planned in that spelling too.
    pub tidy_plans: bool,
}

impl Format {
    /// Text that `accepts` allows, in which every spelling means something else.
    pub const fn new(expects: &'static str, accepts: fn(&str) -> bool, examples: &'static [&'static str]) -> Self {
        Self { expects, accepts, examples, same: |a, b| a == b, tidy: None, tidy_plans: false }
    }

    /// Spellings for which `same` holds are no change, and the state keeps the one that it has.
    pub const fn same_if(self, same: fn(&str, &str) -> bool) -> Self {
        Self { same, ..self }
    }

    /// A change of case is no change.
    pub const fn any_case(self) -> Self {
        self.same_if(|a, b| a.eq_ignore_ascii_case(b) || !a.is_ascii() && a.to_lowercase() == b.to_lowercase())
    }

    /// New text from a reply is stored as `tidy` spells it.
    pub const fn read_as(self, tidy: fn(&str) -> String) -> Self {
        Self { tidy: Some(tidy), ..self }
    }

    /// Both replies and configured text are stored, and so sent, as `tidy` spells them.
    pub const fn stored_as(self, tidy: fn(&str) -> String) -> Self {
        Self { tidy_plans: true, ..self.read_as(tidy) }
    }
}

/// Any text, in which case means nothing.
pub static ANY_CASE: Format = Format::new("text", |_| true, &[]).any_case();

/// Text that is more than white space.
pub static NOT_BLANK: Format = Format::new("more than white space", |text| !text.trim().is_empty(), &[]);

/// A whole number in a string.
pub static INTEGER: Format = Format::new("a whole number", |text| text.parse::<i64>().is_ok(), &["2", "3"])
    .same_if(|a, b| a.parse::<i64>().is_ok_and(|number| b.parse() == Ok(number)));

/// A UUID with hyphens, in any case.
pub static UUID: Format = Format::new(
    "a UUID, such as 00000000-0000-0000-0000-000000000000",
    |text| text.len() == 36 && uuid::Uuid::try_parse(text).is_ok(),
    &["3f6c1d52-8a47-4b90-9e21-5d7a0c4b8e13", "b81e9a07-2c35-4f68-a1d4-6e90f3c72a5b"],
)
.any_case();

/// An IPv4 or IPv6 address.
pub static IP_ADDRESS: Format =
    Format::new("an IP address", |text| text.parse::<IpAddr>().is_ok(), &["192.0.2.10", "192.0.2.20"])
        .same_if(|a, b| a.parse::<IpAddr>().is_ok_and(|address| b.parse() == Ok(address)));

/// An IPv4 address.
pub static IPV4_ADDRESS: Format =
    Format::new("an IPv4 address", |text| text.parse::<Ipv4Addr>().is_ok(), IP_ADDRESS.examples);

/// An IPv4 or IPv6 range.
pub static CIDR: Format = Format::new(
    "an address range, such as 10.0.0.0/16",
    |text| text.parse::<ipnet::IpNet>().is_ok(),
    &["192.0.2.0/24", "198.51.100.0/24"],
)
.any_case();

/// An `http` or `https` URL.
pub static HTTP_URL: Format = Format::new(
    "a URL that starts with http:// or https://",
    |text| url::Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https")),
    &["https://one.example.test", "https://two.example.test"],
);

/// A length of time as Go spells it.
pub static DURATION: Format =
    Format::new("a duration, such as 90s or 1h30m", |text| duration(text).is_some(), &["10m", "20m"])
        .same_if(|a, b| duration(a).is_some_and(|length| duration(b) == Some(length)));

/// A moment in RFC 3339.
pub static TIMESTAMP: Format = Format::new(
    "a time in RFC 3339, such as 2030-01-02T15:04:05Z",
    |text| text.parse::<jiff::Timestamp>().is_ok(),
    &["2090-01-02T00:00:00Z", "2090-03-04T00:00:00Z"],
)
.same_if(|a, b| {
    a.parse::<jiff::Timestamp>().is_ok_and(|time| b.parse::<jiff::Timestamp>().is_ok_and(|other| other == time))
});

/// Standard base64, with padding.
pub static BASE64: Format = Format::new("base64", |text| STANDARD.decode(text).is_ok(), &["b25l", "dHdv"]);

/// JSON, in which spacing and the order of keys mean nothing.
pub static JSON_TEXT: Format = Format::new("JSON", |text| text.parse::<Json>().is_ok(), &[r#"{"a":1}"#, r#"{"a":2}"#])
    .same_if(|a, b| a.parse::<Json>().is_ok_and(|json| b.parse::<Json>().is_ok_and(|other| other == json)));

/// Reads a length of time as Go spells it: numbers with the units `h`, `m`, `s`, `ms`, `us` or `ns`, or a bare `0`.
pub fn duration(text: &str) -> Option<Duration> {
    let is_digit = |letter: char| letter.is_ascii_digit() || letter == '.';
    let mut rest = Some(text).filter(|text| !text.is_empty()).map(|text| if text == "0" { "0s" } else { text })?;
    let mut total = Duration::ZERO;
    while !rest.is_empty() {
        let (number, after) = rest.split_at_checked(rest.find(|letter| !is_digit(letter))?)?;
        let (unit, after) = after.split_at_checked(after.find(is_digit).unwrap_or(after.len()))?;
        let units = [("h", 3600.0), ("m", 60.0), ("s", 1.0), ("ms", 1e-3), ("us", 1e-6), ("µs", 1e-6), ("ns", 1e-9)];
        let seconds = number.parse::<f64>().ok()? * units.iter().find(|known| known.0 == unit)?.1;
        total = total.checked_add(Duration::try_from_secs_f64(seconds).ok()?)?;
        rest = after;
    }
    Some(total)
}
