//! Environment variables, and the facts about a pod that they and files can hold.

use tfkeel_sdk::prelude::*;

use crate::shared::{quantity, reference, section};

pub fn variable() -> Block {
    let key = Block::new([
        reference("name").needed().doc("The object."),
        reference("key").needed().doc("The key."),
        optional(),
    ]);
    let origin = Block::new([
        section("config_map_key_ref", key.clone()).doc("A key of a config map."),
        section("secret_key_ref", key).doc("A key of a secret."),
        field_ref(),
        resource_field_ref(),
    ])
    .exactly_one_of(&["config_map_key_ref", "secret_key_ref", "field_ref", "resource_field_ref"]);
    Block::new([
        reference("name").required().doc("The variable's name."),
        string("value").conflicts_with(&["value_from"]).doc("Its value, with `$(VARIABLE)` expanded."),
        section("value_from", origin).doc("Where its value comes from."),
    ])
}

pub fn source() -> Block {
    let object = Block::new([reference("name").required().doc("The object."), optional()]);
    Block::new([
        section("config_map_ref", object.clone()).doc("A config map."),
        section("secret_ref", object).doc("A secret."),
        reference("prefix").doc("What is put before each key."),
    ])
    .exactly_one_of(&["config_map_ref", "secret_ref"])
}

/// Unset means false to the cluster. It is sent all the same, as upstream does: a template that differed from
/// upstream's would restart the pods at the first update after a switch back.
pub fn optional() -> Field {
    boolean("optional").always_sent().doc("Whether the pod starts even if it is missing.")
}

pub fn field_ref() -> Field {
    let fields = Block::new([
        string("api_version")
            .default("v1")
            .example("v1")
            .exempt(Law::NothingIgnored, "The cluster knows only `v1`.")
            .doc("The version in which the path is written."),
        string("field_path").needed().example("metadata.name").example("metadata.namespace").doc("The field's path."),
    ]);
    section("field_ref", fields).doc("A field of the pod.")
}

pub fn resource_field_ref() -> Field {
    let fields = Block::new([
        reference("container_name").doc("The container."),
        string("resource").required().example("limits.memory").example("requests.memory").doc("The limit or request."),
        quantity("divisor").default("1").example("1Ki").example("1Mi").doc("The unit in which it is given."),
    ]);
    section("resource_field_ref", fields).doc("A limit or request of a container.")
}
