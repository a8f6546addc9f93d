//! `azuredevops_client_config`.

use std::time::Duration;

use tfkeel_sdk::prelude::*;

use super::subject::needed;
use crate::client::{Area, Client, Route};

const ORGANIZATION: Route = Route::new("_apis/Organization/Collections/me", 1).in_area(Area::IDENTITIES);

pub(super) fn data_source() -> DataSource<Client> {
    let fields = Block::new([
        string("name").computed().doc("The organization's name."),
        string("organization_url").computed().doc("Its URL, as the provider was given it."),
        string("owner_id").computed().at("owner").doc("The ID of its owner."),
        string("status").computed().doc("Its status, such as `enabled`."),
        string("tenant_id").computed().doc("The ID of its directory."),
    ]);
    DataSource::new("The organization that the provider works on.", fields, Organization)
        .timeout(Duration::from_mins(5))
}

struct Organization;

#[async_trait]
impl Lookup<Client> for Organization {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let mut organization = client.expect(&ORGANIZATION.fixed()?).await?;
        call.set("id", needed(&organization, "id")?);
        organization.put("organizationUrl", client.configured_url.as_str());
        Ok(organization)
    }
}
