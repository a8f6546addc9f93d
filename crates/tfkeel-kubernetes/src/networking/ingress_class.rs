//! An ingress class.

use tfkeel_sdk::prelude::*;

use crate::{Client, shared::reference, typed::Kind};

const KIND: Kind = Kind::cluster_wide("networking.k8s.io/v1", "IngressClass", "ingressclasses");

pub fn resource() -> Resource<Client> {
    let parameters = Block::new([
        string("api_group").example("one.example.test").example("two.example.test").doc("The object's API group."),
        string("kind").required().doc("Its kind."),
        reference("name").required().doc("Its name."),
        string("scope")
            .cleared_when_removed()
            .one_of(&["Cluster", "Namespace"])
            .doc("Whether it is in a namespace; `Cluster` if unset."),
        reference("namespace")
            .only_when("scope", &["Namespace"])
            .required_when("scope", &["Namespace"])
            .doc("Its namespace."),
    ]);
    let spec = Block::new([
        string("controller")
            .needed()
            .replaces()
            .example("example.test/one")
            .example("example.test/two")
            .doc("The controller that serves the class's ingresses."),
        block("parameters", parameters).doc("An object with settings for the controller."),
    ]);
    let fields = KIND.with([block("spec", spec).required().doc("The controller and its settings.")]);
    KIND.resource("Ties ingresses to a controller.", fields, ())
}
