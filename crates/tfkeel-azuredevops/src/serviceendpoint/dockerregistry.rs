//! `azuredevops_serviceendpoint_dockerregistry`, and its data source.

use std::time::Duration;

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASIC, Endpoint, data, lookup, parameter, password, username};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        parameter(string("docker_registry"), "registry")
            .default("https://index.docker.io/v1/")
            .env(&["AZDO_DOCKERREGISTRY_SERVICE_CONNECTION_REGISTRY"])
            .doc("The registry's URL."),
        username("docker_username").env(&["AZDO_DOCKERREGISTRY_SERVICE_CONNECTION_USERNAME"]),
        password("docker_password").env(&["AZDO_DOCKERREGISTRY_SERVICE_CONNECTION_PASSWORD"]),
        parameter(string("docker_email"), "email")
            .env(&["AZDO_DOCKERREGISTRY_SERVICE_CONNECTION_EMAIL"])
            .doc("The account's address."),
        data(string("registry_type"), "registrytype")
            .default("DockerHub")
            .one_of(&["DockerHub", "Others"])
            .replaces()
            .env(&["AZDO_DOCKERREGISTRY_SERVICE_CONNECTION_REGISTRY_TYPE"])
            .doc("The kind of registry."),
    ])
    .map_fields(Field::always_sent);
    Endpoint::of_type("dockerregistry")
        .url("https://hub.docker.com/")
        .scheme(BASIC)
        .resource("A service connection to a Docker registry.", fields)
}

pub(super) fn data_source() -> DataSource<Client> {
    let mut shown =
        lookup::picked(&resource().block, &["docker_registry", "docker_username", "docker_email", "registry_type"]);
    shown.push(string("docker_password").unmapped().doc("Always empty: the service never returns it."));
    lookup::data_source(
        "Finds a service connection to a Docker registry.",
        "azuredevops_serviceendpoint_dockerregistry",
        shown,
    )
    .timeout(Duration::from_mins(1))
}
