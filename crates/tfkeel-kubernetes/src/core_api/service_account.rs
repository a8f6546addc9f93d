//! A service account.

use std::time::Duration;

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    client::{ApiPath, Progress},
    shared::reference,
    typed::{Conduct, Kind},
};

pub const KIND: Kind = Kind::namespaced("v1", "ServiceAccount", "serviceaccounts");

/// From this minor version on, the cluster makes no token secret for a new account.
const FIRST_WITHOUT_TOKENS: u32 = 24;

pub fn resource() -> Resource<Client> {
    let secrets = |name| {
        block_set(name, Block::new([reference("name").doc("The secret. An empty name is left out.")]))
            .left_out_if_empty()
    };
    let fields = KIND.with([
        secrets("secret").at("secrets").doc("Secrets that its pods may use."),
        secrets("image_pull_secret")
            .at("imagePullSecrets")
            .doc("Credentials for registries, which its pods are given."),
        boolean("automount_service_account_token").default(true).doc("Whether its pods have its token mounted."),
        string("default_secret_name")
            .computed()
            .unmapped()
            .deprecated(
                "It is empty from Kubernetes 1.24 on. Make a secret of type kubernetes.io/service-account-token.",
            )
            .doc("The token secret that a cluster before 1.24 made for it."),
    ]);
    KIND.resource("An identity for pods and other programs.", fields, ServiceAccount)
        .timeouts(Timeouts { create: Duration::from_secs(30), ..Timeouts::default() })
}

struct ServiceAccount;

#[async_trait]
impl Conduct for ServiceAccount {
    async fn settle(&self, client: &Client, call: &Call, path: &ApiPath, account: Json) -> Result<Json> {
        if !call.prior().is_null() || !makes_tokens(client).await {
            return Ok(account);
        }
        let has_token = |account: Option<&Json>| {
            Ok(match account.filter(|account| generated_token(call, account).is_some()) {
                Some(account) => Progress::Done(account.clone()),
                None => Progress::Waiting("it lists none yet".to_owned()),
            })
        };
        client.wait_until(path, &format!("the token secret of {path}"), has_token).await
    }

    fn conceal(&self, call: &mut Call, account: &mut Json) {
        if call.is_import() || call.values().get("default_secret_name").is_unknown() {
            call.set("default_secret_name", generated_token(call, account).unwrap_or_default());
        }
        if let (Some(token), Some(Json::Array(secrets))) = (call.text("default_secret_name"), account.at_mut("secrets"))
        {
            secrets.retain(|secret| secret.text("name") != Some(token));
        }
    }
}

async fn makes_tokens(client: &Client) -> bool {
    let version = client.get_route("/version").await.unwrap_or_default();
    let minor = version.text("minor").and_then(|minor| minor.trim_end_matches('+').parse::<u32>().ok());
    version.text("major") == Some("1") && minor.is_some_and(|minor| minor < FIRST_WITHOUT_TOKENS)
}

/// The listed secret that is not configured, and has a name such as the cluster gives a token.
fn generated_token<'a>(call: &Call, account: &'a Json) -> Option<&'a str> {
    let prefix = format!("{}-token-", account.text("metadata.name")?);
    let is_configured = |name| call.values().get("secret").items().iter().any(|held| held.text("name") == Some(name));
    let mut names = account.items("secrets").iter().filter_map(|secret| secret.text("name"));
    names.find(|name| name.strip_prefix(&prefix).is_some_and(|suffix| suffix.len() == 5) && !is_configured(*name))
}
