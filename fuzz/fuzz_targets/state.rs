//! A state that opens must fit its type.
#![no_main]

use tfkeel_value::{Type, msgpack, state};

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    let scalars = Type::Tuple([Type::Number, Type::Bool, Type::String].into());
    let ty =
        Type::object([("a", Type::Dynamic), ("b", Type::list(scalars)), ("c", Type::map(Type::set(Type::Number)))]);
    if let Ok(value) = state::decode(json, &ty) {
        msgpack::encode(&value, &ty).expect("a state fits its type");
    }
});
