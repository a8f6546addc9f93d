//! What a persistent volume claim asks for.

use tfkeel_sdk::prelude::*;

use super::{amounts, reference, selector};

/// The spec of a claim, as a template has it.
pub fn spec() -> Block {
    let resources = Block::new([
        amounts("limits")
            .example(json!({"storage": "4Gi"}))
            .example(json!({"storage": "8Gi"}))
            .doc("The most storage."),
        amounts("requests")
            .needed()
            .example(json!({"storage": "1Gi"}))
            .example(json!({"storage": "2Gi"}))
            .doc("The least storage."),
    ]);
    Block::new([
        string_set("access_modes")
            .required()
            .one_of(&["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"])
            .doc("How the volume must be mountable."),
        block("resources", resources).required().doc("The size of the volume."),
        selector::labels("selector").doc("The volumes that qualify."),
        reference("storage_class_name").optional_computed().doc("The storage class."),
        string("volume_mode")
            .optional_computed()
            .one_of(&["Block", "Filesystem"])
            .doc("A raw device or a file system."),
        reference("volume_name").optional_computed().doc("The one volume to bind."),
    ])
}
