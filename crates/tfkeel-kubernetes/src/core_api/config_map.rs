//! A config map.

use tfkeel_sdk::prelude::*;

use crate::{Client, formats, typed::Kind};

const KIND: Kind = Kind::namespaced("v1", "ConfigMap", "configmaps");

pub fn resource() -> Resource<Client> {
    let fields = fields().map(|field| field.replaces_when(|prior, _| prior.flag("immutable")));
    KIND.resource("Settings for pods, as keys and values.", KIND.with(fields), ())
        // So that the types that refer to one are tried outside the default namespace.
        .tried_with("metadata.namespace", "kube-public")
}

pub fn data_source() -> DataSource<Client> {
    let [data, binary_data, immutable] = fields();
    let fields = [data.computed(), binary_data.computed(), immutable.optional_computed()];
    KIND.data_source("An existing config map. If there is none, `data` is null.", fields)
        .tried_with("metadata.name", "kube-root-ca.crt")
}

fn fields() -> [Field; 3] {
    [
        string_map("data").doc("Values as text."),
        string_map("binary_data")
            .format(&formats::BYTES)
            .example(json!({"seed": "AAEC/w=="}))
            .example(json!({"key.der": "/v8="}))
            .doc("Values in base64."),
        boolean("immutable").doc("Whether the data is final, so that a change replaces it."),
    ]
}
