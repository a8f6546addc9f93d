//! A runtime class.

use tfkeel_sdk::prelude::*;

use crate::{Client, formats, typed::Kind};

const KIND: Kind = Kind::cluster_wide("node.k8s.io/v1", "RuntimeClass", "runtimeclasses").without_identity();

pub fn resource() -> Resource<Client> {
    let handler = string("handler").required().format(&formats::DNS_LABEL).replaces();
    let fields = KIND.with([handler.doc("The runtime's name in the nodes' settings, such as `runc`.")]);
    KIND.resource("A container runtime that pods can ask for.", fields, ())
}
