//! Whatever decodes must encode, and decode to the same again. A dynamic value brings its own type.
#![no_main]

use tfkeel_value::{Type, msgpack};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(value) = msgpack::decode(bytes, &Type::Dynamic) else { return };
    let encoded = msgpack::encode(&value, &Type::Dynamic).expect("a decoded value encodes");
    let again = msgpack::decode(&encoded, &Type::Dynamic).expect("an encoded value decodes");
    assert_eq!(again.to_json(), value.to_json());
});
