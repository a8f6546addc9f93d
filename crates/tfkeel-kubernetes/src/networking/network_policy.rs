//! A network policy. An empty rule or selector matches everything, so each is sent as it is written.

use tfkeel_sdk::prelude::*;

use super::protocol;
use crate::{
    Client,
    shared::{port, selector},
    typed::Kind,
};

const KIND: Kind = Kind::namespaced("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies");

pub fn resource() -> Resource<Client> {
    let spec = Block::new([
        selector::labels("pod_selector").required().doc("The pods that it applies to; all if it is empty."),
        string_list("policy_types")
            .required()
            .at_least(1)
            .at_most(2)
            .one_of(&["Ingress", "Egress"])
            .doc("The directions that it restricts."),
        blocks("ingress", rule("from")).doc("Traffic that may come in. An empty block allows all."),
        blocks("egress", rule("to")).doc("Traffic that may go out. An empty block allows all."),
    ]);
    let fields = KIND.with([block("spec", spec).required().doc("The pods, and the traffic that they may have.")]);
    KIND.resource("Restricts the traffic of pods.", fields, ())
}

fn rule(peers: &'static str) -> Block {
    let ports = Block::new([
        port("port").doc("The port's number or name; all ports if unset."),
        integer("end_port")
            .between(0, 65535)
            .omitted_at_default()
            .requires(&["port"])
            .example(9000)
            .example(9100)
            .doc("The end of a range that starts at `port`."),
        protocol(),
    ]);
    Block::new([
        blocks("ports", ports).doc("The ports; all if there is no block."),
        blocks(peers, peer()).doc("The other ends; all if there is no block."),
    ])
}

fn peer() -> Block {
    let range = Block::new([
        string("cidr").needed().example("10.0.0.0/8").example("10.0.0.0/9").doc("The range."),
        string_list("except").example("10.1.0.0/16").example("10.2.0.0/16").doc("Parts of it that do not count."),
    ]);
    Block::new([
        block("ip_block", range).conflicts_with(&["namespace_selector", "pod_selector"]).doc("A range of addresses."),
        selector::labels("namespace_selector").doc("The namespaces of the pods; the policy's own if unset."),
        selector::labels("pod_selector").doc("The pods."),
    ])
}
