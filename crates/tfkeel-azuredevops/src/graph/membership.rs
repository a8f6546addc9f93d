//! `azuredevops_group_membership`.

use std::time::Duration;

use tfkeel_sdk::prelude::*;

use super::{
    roster::{self, Listing, Roster},
    subject::not_found,
};
use crate::Client;

fn group(name: &'static str) -> Field {
    string(name)
        .required()
        .not_empty()
        .unmapped()
        .refers_to("azuredevops_group", "descriptor")
        .doc("The group's descriptor.")
}

pub(super) fn resource() -> Resource<Client> {
    let members = roster::field("members").required().doc("The descriptors of users, groups and service principals.");
    Listing { field: "members", roster: |call| Ok(Roster::Group { descriptor: call.required("group")? }) }
        .resource("Members of a group.", Block::new([group("group").replaces(), members]))
        .timeouts(Timeouts::minutes(30, 5, 30, 30))
}

pub(super) fn data_source() -> DataSource<Client> {
    let members = string_list("members").computed().doc("The descriptors of its direct members.");
    DataSource::new("The members of a group.", Block::new([group("group_descriptor"), members]), Members)
        .timeout(Duration::from_mins(5))
}

struct Members;

#[async_trait]
impl Lookup<Client> for Members {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let descriptor = call.required("group_descriptor")?.to_owned();
        let members = roster::members_of(client, &descriptor).await?;
        let members = members.ok_or_else(|| not_found("group", &descriptor).at("group_descriptor"))?;
        call.set("id", descriptor);
        Ok(json!({"members": members}))
    }
}
