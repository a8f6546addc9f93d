//! Types that manage a part of an object that is someone else's, by server-side apply.

mod env;
mod keys;
mod taint;
mod target;

use tfkeel_sdk::{Provider, prelude::*};

use crate::Client;

pub fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("kubernetes_annotations", keys::annotations)
        .resource("kubernetes_env", env::resource)
        .resource("kubernetes_labels", keys::labels)
        .resource("kubernetes_config_map_v1_data", keys::config_map_data)
        .resource("kubernetes_secret_v1_data", keys::secret_data)
        .resource("kubernetes_node_taint", taint::resource)
}

fn declare(doc: &'static str, fields: Block, lifecycle: impl Lifecycle<Client>) -> Resource<Client> {
    let fields = fields.and([
        string("field_manager")
            .default("Terraform")
            .format(&format::NOT_BLANK)
            .unmapped()
            .doc("The name under which the cluster records these fields. Give each resource of one type its own."),
        boolean("force").local().doc("Whether to overwrite what another manager has set."),
    ]);
    Resource::new(doc, fields, lifecycle)
        .no_import("Add the resource to the configuration instead. Its create changes the existing object.")
        .exempt(Law::NothingStolen, "It exists to write into an object that is there already.")
}

/// The object to write into.
fn metadata(fields: impl IntoIterator<Item = Field>) -> Field {
    block("metadata", Block::new(fields)).required().unmapped().replaces().doc("The object, which must exist.")
}
