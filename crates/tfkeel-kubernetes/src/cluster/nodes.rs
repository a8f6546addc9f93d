//! The cluster's nodes.

use tfkeel_sdk::{codec::Codec, prelude::*};

use super::facts;
use crate::{Client, client::ApiPath, shared::metadata};

pub fn data_source() -> DataSource<Client> {
    let filter = metadata::labels_and_annotations()
        .without(&["annotations"])
        .adjust("labels", |labels| labels.required().doc("Labels that a node must all have."));
    let identity = metadata::looked_up(false).map_block(|metadata| metadata.without(&["generate_name"]));
    let node =
        facts([identity, block("spec", spec()).doc("Its settings."), block("status", status()).doc("Its state.")]);
    let fields = Block::new([
        block("metadata", filter).unmapped().doc("Which nodes; all if unset."),
        blocks("nodes", node).computed().doc("The nodes."),
    ]);
    DataSource::new("The nodes of the cluster.", fields, Nodes)
}

fn facts(fields: impl IntoIterator<Item = Field>) -> Block {
    Block::new(fields).map_fields(Field::computed)
}

fn spec() -> Block {
    let taint =
        facts([string("key").doc("Its key."), string("value").doc("Its value."), string("effect").doc("Its effect.")]);
    facts([
        string("pod_cidr").at("podCIDR").doc("The range of its pods' addresses."),
        string_list("pod_cidrs").at("podCIDRs").doc("That range for each IP family."),
        string("provider_id").at("providerID").doc("The cloud's name for it."),
        boolean("unschedulable").doc("Whether it is cordoned."),
        blocks("taints", taint).doc("Its taints."),
    ])
}

fn status() -> Block {
    let address = facts([string("type").doc("Such as `InternalIP`."), string("address").doc("The address.")]);
    let system = facts([
        string("architecture").doc("Its architecture."),
        string("boot_id").at("bootID").doc("The ID of this boot."),
        string("container_runtime_version").doc("Its container runtime."),
        string("kernel_version").doc("The version of its kernel."),
        string("kube_proxy_version").doc("The version of its proxy, which newer clusters leave empty."),
        string("kubelet_version").doc("The version of its kubelet."),
        string("machine_id").at("machineID").doc("The ID of its system."),
        string("operating_system").doc("Its operating system."),
        string("os_image").doc("Its distribution."),
        string("system_uuid").at("systemUUID").doc("The ID of its hardware."),
    ]);
    let condition = facts([
        string("type").doc("Such as `Ready`."),
        string("status").doc("`True`, `False` or `Unknown`."),
        string("reason").doc("Why, in a word."),
        string("message").doc("Why, in a sentence."),
        string("last_heartbeat_time").sent_as(spaced_time()).doc("When it was last reported."),
        string("last_transition_time").sent_as(spaced_time()).doc("When it last changed."),
    ]);
    facts([
        blocks("addresses", address).doc("Its addresses."),
        string_map("allocatable").doc("What it has for pods."),
        string_map("capacity").doc("What it has in all."),
        block("node_info", system).doc("Its system."),
        blocks("conditions", condition).doc("Its conditions."),
    ])
}

/// A time as upstream spells it: `2030-01-02 15:04:05 +0000 UTC`.
fn spaced_time() -> Codec {
    Codec::new(Ok, |sent| {
        let time: jiff::Timestamp = sent.as_str()?.parse().ok()?;
        Some(time.strftime("%Y-%m-%d %H:%M:%S +0000 UTC").to_string().into())
    })
}

struct Nodes;

#[async_trait]
impl Lookup<Client> for Nodes {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let labels = call.values().at("metadata.labels").entries();
        let terms: Vec<_> = labels.filter_map(|(key, value)| Some(format!("{key}={}", value.as_str()?))).collect();
        let nodes = client.list(&ApiPath::new("v1", "nodes").query("labelSelector", terms.join(","))).await?;
        call.set("id", facts::id_of_listing(&nodes));
        Ok(json!({"nodes": nodes}))
    }
}
