//! Values that a service makes up: IDs, keys and times.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use uuid::Uuid;

pub(crate) fn guid() -> String {
    Uuid::new_v4().to_string()
}

/// Whether `text` is a GUID in its usual, hyphenated form.
pub(crate) fn is_guid(text: &str) -> bool {
    text.len() == 36 && Uuid::try_parse(text).is_ok()
}

pub(crate) fn hex(digits: usize) -> String {
    random_bytes().flat_map(|byte| char::from_digit(u32::from(byte % 16), 16)).take(digits).collect()
}

/// A random key of `length` bytes, in base64.
pub(crate) fn key(length: usize) -> String {
    STANDARD.encode(random_bytes().take(length).collect::<Vec<_>>())
}

pub(crate) fn password() -> String {
    hex(52)
}

pub(crate) fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}

fn random_bytes() -> impl Iterator<Item = u8> {
    std::iter::repeat_with(Uuid::new_v4).flat_map(Uuid::into_bytes)
}
