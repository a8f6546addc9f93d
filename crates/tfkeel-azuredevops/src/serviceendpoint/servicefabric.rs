//! `azuredevops_serviceendpoint_servicefabric`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{BASIC, Endpoint, parameter, password, scheme_block, secret, username};
use crate::Client;

const LOOKUP: &str = "server_certificate_lookup";

pub(super) fn resource() -> Resource<Client> {
    let certificate = server_certificate().and([
        parameter(secret("client_certificate"), "certificate")
            .required()
            .not_empty()
            .doc("The client's certificate, in base64."),
        parameter(secret("client_certificate_password"), "certificatepassword").always_sent().doc("Its password."),
    ]);
    let entra = server_certificate()
        .and([username("username"), password("password")].map(|field| field.required().not_empty()));
    let none = Block::new([
        parameter(boolean("unsecured"), "Unsecured").default(false).doc("Whether to do without Windows security."),
        parameter(string("cluster_spn"), "ClusterSpn")
            .length(0, 1024)
            .always_sent()
            .doc("The cluster's service principal name."),
    ]);
    let fields = Block::new([
        string("cluster_endpoint")
            .required()
            .at("url")
            .example("tcp://one.example.test:19000")
            .example("tcp://two.example.test:19000")
            .doc("Where clients connect to the cluster."),
        scheme_block("certificate", "Certificate", certificate).doc("Access by a certificate."),
        scheme_block("azure_active_directory", BASIC, entra).doc("Access as an Entra user."),
        scheme_block("none", "None", none).zero_differs().doc("Access with no credential of its own."),
    ])
    .exactly_one_of(&["certificate", "azure_active_directory", "none"]);
    Endpoint::of_type("servicefabric").resource("A service connection to a Service Fabric cluster.", fields)
}

fn server_certificate() -> Block {
    Block::new([
        parameter(string(LOOKUP), "certLookup")
            .required()
            .one_of(&["Thumbprint", "CommonName"])
            .doc("How the server's certificate is recognized."),
        parameter(string("server_certificate_thumbprint"), "servercertthumbprint")
            .only_when(LOOKUP, &["Thumbprint"])
            .doc("Its thumbprints, with commas between them."),
        parameter(string("server_certificate_common_name"), "servercertcommonname")
            .only_when(LOOKUP, &["CommonName"])
            .doc("Its common names, with commas between them."),
    ])
}
