//! Round trips, and the byte forms that Terraform is known to send.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use tfkeel_value::{MAX_DEPTH, Number, Type, Value, msgpack, state};

#[cfg(test)]
fn number(text: &str) -> Value {
    Value::Number(Number::parse(text).unwrap())
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        Just(Value::Unknown),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(|float| Number::from_f64(float).map_or(Value::Null, Value::Number)),
        ".{0,40}".prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 40, 20, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..20).prop_map(Value::List),
            prop::collection::btree_map("[a-z]{0,4}", inner, 0..20).prop_map(Value::object),
        ]
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn msgpack_round_trips(value in any_value()) {
        for ty in [Type::of(&value), Type::Dynamic] {
            let back = msgpack::decode(&msgpack::encode(&value, &ty).unwrap(), &ty).unwrap();
            prop_assert_eq!(back.untyped(), &value);
        }
    }

    #[test]
    fn a_cut_message_is_refused(value in any_value(), cut in any::<prop::sample::Index>()) {
        let bytes = msgpack::encode(&value, &Type::Dynamic).unwrap();
        prop_assert!(msgpack::decode(&bytes[..cut.index(bytes.len())], &Type::Dynamic).is_err());
    }

    #[test]
    fn types_round_trip(value in any_value()) {
        let ty = Type::map(Type::set(Type::list(Type::of(&value))));
        prop_assert_eq!(Type::from_json(&ty.to_json()).unwrap(), ty);
    }
}

#[test]
fn equal_numbers_have_one_text() {
    for (written, canonical) in [
        ("1.50", "1.5"),
        ("-0.0", "0"),
        ("1e3", "1000"),
        ("12e-4", "0.0012"),
        (".5", "0.5"),
        ("+007", "7"),
        ("-1.5E1", "-15"),
    ] {
        assert_eq!(Number::parse(written).unwrap().to_string(), canonical);
    }
    for refused in ["", "-", "1e", "1.2.3", "0x10", "1e999999", "NaN"] {
        assert_eq!(Number::parse(refused), None, "{refused}");
    }
}

#[test]
fn numbers_arrive_in_every_width() {
    let decode = |bytes: &[u8]| msgpack::decode(bytes, &Type::Number).unwrap();
    assert_eq!(decode(b"\xa30.1"), number("0.1"));
    assert_eq!(decode(b"\xca\x3f\x00\x00\x00"), number("0.5"));
    assert_eq!(decode(b"\xcf\xff\xff\xff\xff\xff\xff\xff\xff"), number("18446744073709551615"));
    let infinity = b"\xcb\xff\xf0\0\0\0\0\0\0";
    assert_eq!(msgpack::encode(&decode(infinity), &Type::Number).unwrap(), infinity);
}

#[test]
fn a_refined_unknown_is_an_unknown() {
    assert_eq!(msgpack::decode(b"\xc7\x03\x0c\x81\x01\xc2", &Type::String).unwrap(), Value::Unknown);
}

#[test]
fn a_claimed_length_allocates_nothing() {
    assert!(msgpack::decode(b"\xdd\xff\xff\xff\xff\xc0", &Type::list(Type::String)).is_err());
}

#[test]
fn depth_is_bounded() {
    let ty = format!("{}\"bool\"{}", "[\"list\",".repeat(100_000), "]".repeat(100_000));
    assert!(Type::from_json(ty.as_bytes()).unwrap_err().problem.contains("levels deep"));
    let wrapped = b"\x92\xc4\x09\"dynamic\"".repeat(MAX_DEPTH + 2);
    assert!(msgpack::decode(&wrapped, &Type::Dynamic).unwrap_err().problem.contains("levels deep"));
}

#[test]
fn an_old_state_opens() {
    let ty =
        Type::object([("port", Type::Number), ("size", Type::String), ("new", Type::Bool), ("any", Type::Dynamic)]);
    let json = br#"{"port":"80","size":3,"gone":{"a":[1]},"any":{"value":[123456789012345678901.5],"type":["list","number"]}}"#;
    let any = Value::typed(Type::list(Type::Number), Value::List(vec![number("123456789012345678901.5")]));
    let expected = Value::object([("port", 80.into()), ("size", "3".into()), ("new", Value::Null), ("any", any)]);
    assert_eq!(state::decode(json, &ty).unwrap(), expected);
}

#[test]
fn a_state_error_has_the_path_and_not_the_value() {
    let ty = Type::object([("keys", Type::list(Type::map(Type::String)))]);
    assert_eq!(state::decode(br#"{"keys":["hunter2"]}"#, &ty).unwrap_err().to_string(), "keys[0]: expected a map");
}

#[test]
fn text_from_a_service_is_normalised() {
    assert_eq!(Value::from_json(&"e\u{301}".into()), Value::String("\u{e9}".into()));
}

#[test]
fn a_path_steps_through_single_blocks() {
    let mut value = Value::Null;
    value.set("metadata.name", "web");
    assert_eq!(value, Value::object([("metadata", Value::List(vec![Value::object([("name", "web".into())])]))]));
    assert_eq!(value.text("metadata.0.name"), value.text("metadata.name"));
    value.set("metadata", Value::Unknown);
    assert!(value.at("metadata.name").is_unknown());
}
