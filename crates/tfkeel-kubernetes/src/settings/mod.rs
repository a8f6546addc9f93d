//! The provider block, and how it resolves to one cluster and one way to sign in.

mod kubeconfig;
mod target;

use regex::Regex;
use tfkeel_sdk::prelude::*;

pub(crate) use self::target::{ClientIdentity, SignIn, Target};

static PATTERN: Format = Format::new("a regular expression", |text| Regex::new(text).is_ok(), &["^one/", "^two/"]);

pub(crate) fn declaration() -> Block {
    Block::new([
        string("host").env(&["KUBE_HOST"]).doc("The URL of the API server."),
        string("token").sensitive().env(&["KUBE_TOKEN"]).doc("A bearer token, such as a service account's."),
        string("username").env(&["KUBE_USER", "KUBE_USERNAME"]).doc("The user for HTTP basic authentication."),
        string("password").sensitive().env(&["KUBE_PASSWORD"]).doc("The password for HTTP basic authentication."),
        string("client_certificate").env(&["KUBE_CLIENT_CERT_DATA"]).doc("The certificate to sign in with, in PEM."),
        string("client_key").sensitive().env(&["KUBE_CLIENT_KEY_DATA"]).doc("That certificate's key, in PEM."),
        string("cluster_ca_certificate")
            .env(&["KUBE_CLUSTER_CA_CERT_DATA"])
            .doc("The authorities that the server's certificate must come from, in PEM."),
        boolean("insecure").env(&["KUBE_INSECURE"]).doc("Whether to accept any certificate from the server."),
        string("tls_server_name")
            .env(&["KUBE_TLS_SERVER_NAME"])
            .doc("The name that the server's certificate must have, if not the host's."),
        string("proxy_url").env(&["KUBE_PROXY_URL"]).doc("An `http`, `https` or `socks5` proxy for every request."),
        string("config_path")
            .conflicts_with(&["config_paths"])
            .doc("A kubeconfig file; by default `KUBE_CONFIG_PATH`. Neither `KUBECONFIG` nor `~/.kube/config` is read unasked."),
        string_list("config_paths")
            .doc("Kubeconfig files, of which the first to define a name wins; by default `KUBE_CONFIG_PATHS`."),
        string("config_context").env(&["KUBE_CTX"]).doc("The kubeconfig's context to use, if not its current one."),
        string("config_context_auth_info").env(&["KUBE_CTX_AUTH_INFO"]).doc("The user to use, if not the context's."),
        string("config_context_cluster").env(&["KUBE_CTX_CLUSTER"]).doc("The cluster to use, if not the context's."),
        block("exec", exec()).doc("A command that prints credentials. It runs again when they expire or are refused."),
        string_list("ignore_annotations")
            .format(&PATTERN)
            .doc("Regular expressions for the keys of annotations that others manage, and that plans leave out."),
        string_list("ignore_labels")
            .format(&PATTERN)
            .doc("Regular expressions for the keys of labels that others manage, and that plans leave out."),
        block("experiments", experiments()).doc("Switches that no longer do anything."),
    ])
}

fn exec() -> Block {
    Block::new([
        string("api_version")
            .required()
            .doc("The version of `ExecCredential`, such as `client.authentication.k8s.io/v1`."),
        string("command").required().doc("The program."),
        string_list("args").doc("Its arguments."),
        string_map("env").doc("Variables to add to its environment."),
    ])
    .rule(|exec, report| {
        if exec.text("api_version") == Some("client.authentication.k8s.io/v1alpha1") {
            report.warning("api_version", "is v1alpha1, which current plugins no longer speak. Use v1beta1 or v1.");
        }
    })
}

fn experiments() -> Block {
    Block::new([boolean("manifest_resource")
        .deprecated("`kubernetes_manifest` is always available. Remove the `experiments` block.")
        .doc("Has no effect.")])
}

/// The regular expressions in the setting `name`.
pub(crate) fn patterns(settings: &Value, name: &str) -> Result<Vec<Regex>> {
    let invalid = |cause| Error::new(format!("Invalid {name}"), format!("{cause}"));
    settings.texts(name).map(|pattern| Regex::new(pattern).map_err(invalid)).collect()
}
