//! Fields and blocks that many kinds have.

pub mod claim;
pub mod metadata;
pub mod ownership;
pub mod selector;
pub mod service_call;

use tfkeel_sdk::prelude::*;

use crate::formats;

/// At most one block, which means something even when it is empty: an empty selector selects everything.
pub fn section(name: &'static str, fields: Block) -> Field {
    block(name, fields).zero_differs()
}

/// A whole number in a string, so that `"0"` differs from unset.
pub fn integer_text(name: &'static str) -> Field {
    string(name).format(&format::INTEGER).sent_as(codec::integer())
}

/// A whole number from `least` that fits the API's 32 bits.
pub fn count(name: &'static str, least: i64) -> Field {
    integer(name).between(least, i32::MAX.into())
}

/// A port's number.
pub fn port_number(name: &'static str) -> Field {
    integer(name).between(1, 65535)
}

/// A port's number or name.
pub fn port(name: &'static str) -> Field {
    string(name).format(&formats::PORT).sent_as(codec::integer_or_text())
}

/// A number of pods, or a share of them such as `25%`.
pub fn pod_count(name: &'static str) -> Field {
    static FORMAT: Format = Format::new(
        "a whole number or a percentage, such as \"2\" or \"25%\"",
        |text| text.strip_suffix('%').unwrap_or(text).parse::<u32>().is_ok(),
        &["2", "50%"],
    )
    .same_if(format::INTEGER.same);
    string(name).format(&FORMAT).sent_as(codec::integer_or_text())
}

/// A quantity, such as `1Gi`.
pub fn quantity(name: &'static str) -> Field {
    string(name).format(&formats::QUANTITY)
}

/// Quantities by the name of their resource.
pub fn amounts(name: &'static str) -> Field {
    string_map(name).format(&formats::AMOUNT)
}

/// The name of another object, or of a part of this one.
pub fn reference(name: &'static str) -> Field {
    string(name).example("first").example("second")
}
