//! The addresses that a load balancer gives a service or an ingress.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    client::{ApiPath, Progress},
};

/// The `status` attribute. Each address has these fields beside `ip` and `hostname`.
pub fn status(more: impl IntoIterator<Item = Field>) -> Field {
    let address = Block::new([string("ip").doc("Its IP address."), string("hostname").doc("Its host name.")]).and(more);
    let addresses = blocks("ingress", address.map_fields(Field::computed)).computed().doc("Its addresses.");
    let balancer = block("load_balancer", Block::new([addresses])).computed().doc("The load balancer.");
    block("status", Block::new([balancer])).computed().doc("What the cluster reports.")
}

pub fn has_address(object: &Json) -> bool {
    !object.items("status.loadBalancer.ingress").is_empty()
}

pub async fn wait_for_address(client: &Client, path: &ApiPath) -> Result<Json> {
    let judge = |object: Option<&Json>| match object {
        Some(object) if has_address(object) => Ok(Progress::Done(object.clone())),
        Some(_) => Ok(Progress::Waiting("it has no address yet".to_owned())),
        None => Err(Error::new(format!("{path} is gone"), "It was deleted before it had an address. Apply again.")),
    };
    client.wait_until(path, &format!("the load balancer of {path}"), judge).await
}

/// The upgrade from version 0, which had the addresses at the top. The next refresh fills in `status`.
pub fn drop_former_addresses(state: &mut Json) {
    state.take_at("load_balancer_ingress");
}
