//! `azuredevops_serviceendpoint_openshift`.

use tfkeel_sdk::prelude::*;

use super::endpoint::{
    BASIC, Endpoint, PARAMETERS, SCHEME, TOKEN, parameter, password, scheme_block, unmarked_secret, url, username,
};
use crate::Client;

const UNTRUSTED: (&str, &str) = ("accept_untrusted_certs", "acceptUntrustedCerts");
const AUTHORITY: (&str, &str) = ("certificate_authority_file", "certificateAuthorityFile");

pub(super) fn resource() -> Resource<Client> {
    let basic = [username("username").sensitive(), password("password")]
        .map(|field| field.required().format(&format::NOT_BLANK));
    let bearer =
        parameter(unmarked_secret("token"), "apitoken").required().format(&format::NOT_BLANK).doc("The token.");
    let kubeconfig = parameter(unmarked_secret("kube_config"), "kubeConfig")
        .always_sent()
        .doc("Its text, or its path on the agent.");
    let fields = Block::new([
        url("server_url").optional().always_sent().needed(),
        parameter(boolean(UNTRUSTED.0), UNTRUSTED.1)
            .always_sent()
            .read_by(|endpoint, held| read_trust(endpoint, held, UNTRUSTED))
            .doc("Whether the server's certificate goes unchecked."),
        parameter(string(AUTHORITY.0), AUTHORITY.1)
            .format(&format::NOT_BLANK)
            .read_by(|endpoint, held| read_trust(endpoint, held, AUTHORITY))
            .doc("The path, on the agent, of the certificate of the server's authority."),
        scheme_block("auth_basic", BASIC, Block::new(basic)).doc("Access by a user name and password."),
        scheme_block("auth_token", TOKEN, Block::new([bearer])).doc("Access by a token."),
        scheme_block("auth_none", "None", Block::new([kubeconfig])).zero_differs().doc("Access by a kubeconfig."),
    ]);
    let fields = fields.exactly_one_of(&["auth_basic", "auth_token", "auth_none"]).rule(warn_of_unused_trust);
    Endpoint::of_type("openshift")
        .amending(leave_trust_to_kubeconfig)
        .resource("A service connection to OpenShift.", fields)
}

fn leave_trust_to_kubeconfig(call: &Call, endpoint: &mut Json) {
    if call.values().has("auth_none") {
        for (_, key) in [UNTRUSTED, AUTHORITY] {
            endpoint.take_at(&format!("{PARAMETERS}.{key}"));
        }
    }
}

fn read_trust(endpoint: &Json, held: &Value, (field, key): (&str, &str)) -> Option<Json> {
    Some(match endpoint.text(SCHEME) {
        Some("None") => held.at(field).to_json(),
        _ => endpoint.at(PARAMETERS).at(key).clone(),
    })
}

fn warn_of_unused_trust(resource: &Value, report: &mut Report<'_>) {
    for (field, _) in [UNTRUSTED, AUTHORITY] {
        if resource.has("auth_none") && resource.has(field) && !resource.at(field).is_zero() {
            report.warning(field, "is not sent with `auth_none`. Say it in the kubeconfig.");
        }
    }
}
