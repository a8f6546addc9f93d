//! A binding of a role, in a namespace or in the whole cluster.

use tfkeel_sdk::prelude::*;

use super::{API_VERSION, declare};
use crate::{Client, shared::reference, typed::Kind};

const GROUP: &str = "rbac.authorization.k8s.io";

pub fn namespaced() -> Resource<Client> {
    declare(Kind::namespaced(API_VERSION, "RoleBinding", "rolebindings"), "Grants a role in a namespace.", fields())
}

pub fn cluster_wide() -> Resource<Client> {
    let kind = Kind::cluster_wide(API_VERSION, "ClusterRoleBinding", "clusterrolebindings");
    declare(kind, "Grants a cluster role in the whole cluster.", fields())
}

fn fields() -> [Field; 2] {
    let role = Block::new([
        string("api_group").required().one_of(&[GROUP]).doc("The role's API group."),
        string("kind").required().one_of(&["ClusterRole", "Role"]).doc("Its kind."),
        string("name").required().doc("Its name."),
    ]);
    let subject = Block::new([
        string("kind").required().example("User").example("ServiceAccount").doc("`User`, `Group` or `ServiceAccount`."),
        string("name").required().doc("Its name."),
        reference("namespace").default("default").read_by(namespace).doc("The namespace of a service account."),
        string("api_group").optional_computed().example(GROUP).doc("Its API group, which follows from `kind`."),
    ]);
    [
        block("role_ref", role).required().replaces().doc("The role."),
        blocks("subject", subject).at("subjects").required().doc("Who gets it."),
    ]
}

/// A service account without one is in the binding's namespace, not in `default`. For other subjects it means nothing.
fn namespace(subject: &Json, _held: &Value) -> Option<Json> {
    subject.get("namespace").cloned().or((subject.text("kind") == Some("ServiceAccount")).then(|| "".into()))
}
