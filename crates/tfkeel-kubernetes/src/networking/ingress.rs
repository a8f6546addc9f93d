//! An ingress. The unversioned type has the arguments of an API that is gone, and maps them onto the present one.

use tfkeel_sdk::{codec::Codec, prelude::*};

use super::load_balancer;
use crate::{
    Client,
    client::ApiPath,
    shared::{port, reference},
    typed::{Conduct, Kind},
};

const KIND: Kind = Kind::namespaced("networking.k8s.io/v1", "Ingress", "ingresses");
const ADVICE: &str = "Use kubernetes_ingress_v1.";

pub fn resource() -> Resource<Client> {
    declare(KIND, "Routes HTTP requests from outside the cluster to services.", spec())
}

pub fn former_resource() -> Resource<Client> {
    declare(KIND.without_identity(), "An ingress, with the arguments of the API's beta version.", former_spec())
        .upgrade(load_balancer::drop_former_addresses)
        .deprecated(ADVICE)
}

pub fn data_source() -> DataSource<Client> {
    look_up("An existing ingress. If there is none, `spec` is null.", spec())
}

pub fn former_data_source() -> DataSource<Client> {
    look_up("An existing ingress, with the attributes of the API's beta version.", former_spec()).deprecated(ADVICE)
}

fn declare(kind: Kind, doc: &'static str, spec: Block) -> Resource<Client> {
    let fields = kind.with([
        block("spec", spec).required().doc("Which requests go where."),
        load_balancer::status([]),
        boolean("wait_for_load_balancer").local().doc("Whether a create waits until it has an address."),
    ]);
    kind.resource(doc, fields, Ingress)
}

fn look_up(doc: &'static str, spec: Block) -> DataSource<Client> {
    KIND.data_source(doc, [block("spec", spec).computed().doc("Which requests go where."), load_balancer::status([])])
        .tried_with("metadata.name", "${kubernetes_ingress_v1.metadata.name}")
}

fn spec() -> Block {
    let path_type = string("path_type")
        .default("ImplementationSpecific")
        .one_of(&["Prefix", "Exact", "ImplementationSpecific"])
        .tried_with("path", "/one")
        .doc("How `path` is matched.");
    with_backends("default_backend", backend, Block::new([path_type]))
}

fn former_spec() -> Block {
    with_backends("backend", former_backend, Block::default().constant("pathType", "ImplementationSpecific"))
}

/// `path` is what a path has beside its text and its backend.
fn with_backends(default: &'static str, backend: fn(&'static str) -> Field, path: Block) -> Block {
    let path = path.and([
        string("path").example("/one").example("/two").doc("What the request's path must match."),
        backend("backend").needed().doc("Where matching requests go."),
    ]);
    let http = Block::new([blocks("path", path).at("paths").required().doc("Backends by the request's path.")]);
    let rule = Block::new([
        string("host").example("one.example.test").example("*.example.test").doc("The host; any if unset."),
        block("http", http).doc("Where its requests go."),
    ]);
    let tls = Block::new([
        string_list("hosts").example("one.example.test").example("two.example.test").doc("The certificate's hosts."),
        reference("secret_name").doc("The secret with the certificate and its key."),
    ]);
    Block::new([
        reference("ingress_class_name").optional_computed().doc("Its class; the cluster's default one if unset."),
        backend(default).at("defaultBackend").needed().doc("Where requests go that no rule matches."),
        blocks("rule", rule).at("rules").doc("Backends by the request's host."),
        blocks("tls", tls).doc("Certificates."),
    ])
}

fn backend(name: &'static str) -> Field {
    let port = Block::new([integer("number").between(0, 65535).doc("Its number."), reference("name").doc("Its name.")]);
    let service = Block::new([
        reference("name").required().doc("The service, in the ingress's namespace."),
        block("port", port.exactly_one_of(&["number", "name"])).required().doc("The service's port."),
    ]);
    let resource = Block::new([
        string("api_group").required().example("one.example.test").example("two.example.test").doc("Its API group."),
        string("kind").required().doc("Its kind."),
        reference("name").required().doc("Its name."),
    ]);
    let choices = Block::new([
        block("service", service).doc("A service."),
        block("resource", resource).doc("Another object, such as a storage bucket."),
    ]);
    block(name, choices.exactly_one_of(&["service", "resource"]))
}

fn former_backend(name: &'static str) -> Field {
    let fields = Block::new([
        reference("service_name").at("service.name").needed().doc("The service."),
        port("service_port")
            .at("service.port")
            .optional_computed()
            .needed()
            .sent_as(codec::integer_or_text().then(number_or_name()))
            .doc("The number or name of its port."),
    ]);
    block(name, fields)
}

fn number_or_name() -> Codec {
    Codec::new(
        |port| Ok(if port.is_number() { json!({"number": port}) } else { json!({"name": port}) }),
        |port| port.get("name").or(port.get("number")).cloned(),
    )
}

struct Ingress;

#[async_trait]
impl Conduct for Ingress {
    async fn settle(&self, client: &Client, call: &Call, path: &ApiPath, ingress: Json) -> Result<Json> {
        if call.prior().is_null() && call.flag("wait_for_load_balancer") {
            return load_balancer::wait_for_address(client, path).await;
        }
        Ok(ingress)
    }
}
