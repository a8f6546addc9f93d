//! The data source `azurerm_container_registry`.

use tfkeel_sdk::prelude::*;

use super::container_registry::{ARM, add_credentials, declaration};
use crate::{
    Client,
    arm::{self, Arm, Steps, fields},
};

const REPORTED: &[&str] = &[
    "location",
    "tags",
    "sku",
    "login_server",
    "admin_enabled",
    "admin_username",
    "admin_password",
    "data_endpoint_enabled",
    "data_endpoint_host_names",
];

pub(super) fn data_source() -> DataSource<Client> {
    let fields = fields::found_by_name("azurerm_container_registry", &declaration(), REPORTED);
    arm::data_source("An existing container registry.", fields, Found)
}

struct Found;

#[async_trait]
impl Steps for Found {
    fn arm(&self) -> &Arm {
        &ARM
    }

    async fn complete(&self, client: &Client, call: &mut Call, id: &str, registry: &mut Json) -> Result<()> {
        add_credentials(client, call, id, registry).await
    }
}
