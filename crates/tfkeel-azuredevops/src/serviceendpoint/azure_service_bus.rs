//! `azuredevops_serviceendpoint_azure_service_bus`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{Endpoint, data, parameter, secret};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        parameter(secret("connection_string"), "serviceBusConnectionString")
            .required()
            .not_empty()
            .doc("The connection string."),
        data(string("queue_name"), "serviceBusQueueName").required().not_empty().doc("The queue."),
    ]);
    Endpoint::of_type("AzureServiceBus")
        .url("https://management.core.windows.net/")
        .scheme("None")
        .resource("A service connection to an Azure Service Bus queue.", fields)
}
