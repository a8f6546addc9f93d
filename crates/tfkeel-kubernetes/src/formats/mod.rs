//! The kinds of text that the Kubernetes API has: names, quantities, file modes and bytes.

mod names;
mod quantity;
mod schedule;

use base64::{Engine, engine::general_purpose::STANDARD};
pub use names::{DNS_LABEL, DNS_SUBDOMAIN, LABEL_VALUE, NAME_PREFIX, PORT, PORT_NAME, is_qualified_name};
pub use quantity::{AMOUNT, QUANTITY, is_less};
pub use schedule::SCHEDULE;
use tfkeel_sdk::{codec::Codec, prelude::*};

/// Permission bits in octal. Pair it with [`file_mode`].
pub static FILE_MODE: Format = Format::new(
    "an octal mode from \"0\" to \"0777\", such as \"0644\"",
    |text| bits(text).is_some(),
    &["0400", "0755"],
)
.same_if(|a, b| bits(a).is_some_and(|mode| bits(b) == Some(mode)));

/// A path that stays inside its volume.
pub static RELATIVE_PATH: Format = Format::new(
    "a relative path without `..`",
    |text| !text.starts_with('/') && !text.starts_with("..") && text.split('/').all(|part| part != ".."),
    &["one.txt", "two/three.txt"],
);

/// Base64, which may be wrapped over several lines, as `base64` prints it.
pub static BYTES: Format = Format::new("base64", |text| bytes(text).is_some(), &["AAEC/w==", "/v8="])
    .same_if(|a, b| bytes(a).is_some_and(|own| bytes(b) == Some(own)));

/// Octal text in Terraform, a number in the cluster.
pub fn file_mode() -> Codec {
    Codec::new(
        |plain| plain.as_str().and_then(bits).map(Json::from).ok_or_else(|| FILE_MODE.expects.to_owned()),
        |sent| sent.as_u64().map(|mode| format!("0{mode:o}").into()),
    )
}

fn bits(text: &str) -> Option<u16> {
    u16::from_str_radix(text, 8).ok().filter(|mode| text.starts_with('0') && *mode <= 0o777)
}

fn bytes(text: &str) -> Option<Vec<u8>> {
    STANDARD.decode(text.replace(['\r', '\n'], "")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modes_are_octal() {
        assert_eq!(file_mode().encode(json!("0644")), Ok(json!(420)));
        assert_eq!(file_mode().decode(&json!(256)), Some(json!("0400")));
        assert!((FILE_MODE.same)("0", "0000"));
        for refused in ["644", "01000", "08", "", "+0644", "0x1"] {
            assert!(!(FILE_MODE.accepts)(refused), "{refused}");
        }
    }

    #[test]
    fn wrapped_base64_is_the_same_bytes() {
        assert!((BYTES.same)("AAEC\r\n/w==\n", "AAEC/w=="));
        assert!(!(BYTES.accepts)("not base64"));
    }
}
