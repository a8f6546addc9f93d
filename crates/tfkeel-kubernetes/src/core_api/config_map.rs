//! A config map.

use tfkeel_sdk::prelude::*;

use crate::{
    Client, formats,
    typed::{Conduct, Kind},
};

const KIND: Kind = Kind::namespaced("v1", "ConfigMap", "configmaps");

pub fn resource() -> Resource<Client> {
    let fields = fields().map(|field| field.replaces_when(|prior, _| prior.flag("immutable")));
    KIND.resource("Settings for pods, as keys and values.", KIND.with(fields), ConfigMap)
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
        boolean("immutable").always_sent().doc("Whether the data is final, so that a change replaces it."),
    ]
}

struct ConfigMap;

impl Conduct for ConfigMap {
    /// The data of an immutable one cannot have changed, and a gap in a reply must not replace it.
    fn conceal(&self, call: &mut Call, map: &mut Json) {
        if call.flag("immutable") && call.text("metadata.uid") == map.text("metadata.uid") {
            map.put("data", call.values().get("data").to_json());
            map.put("binaryData", call.values().get("binary_data").to_json());
        }
    }
}
