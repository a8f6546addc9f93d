//! A service account.

use std::time::Duration;

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    client::{ApiPath, Progress},
    shared::{metadata, reference},
    typed::{Conduct, Kind},
};

pub const KIND: Kind = Kind::namespaced("v1", "ServiceAccount", "serviceaccounts");

/// From this minor version on, the cluster makes no token secret for a new account.
const FIRST_WITHOUT_TOKENS: u32 = 24;

pub fn resource() -> Resource<Client> {
    declare("An identity for pods and other programs.", fields(), ServiceAccount::<false>)
}

/// The account that the cluster gives every namespace.
pub fn default_resource() -> Resource<Client> {
    // Generated tests keep to a namespace of their own, since they delete its account.
    const NAMESPACE: &str = "${kubernetes_namespace_v1.metadata.name}";
    let name = string("name").default("default").one_of(&["default"]).replaces().doc("Always `default`.");
    let fields = fields()
        .adjust("metadata.name", |_| name.exempt(Law::NothingIgnored, "It can have only one value."))
        .adjust("metadata.namespace", |namespace| namespace.without_examples().example(NAMESPACE))
        .adjust("metadata", |metadata| {
            let own = metadata.nested().map(|nested| nested.block.fields.clone()).unwrap_or_default();
            let fields = Block::new(own).without(&["generate_name"]).rule(metadata::check_keys);
            metadata.map_block(|_| fields).example(json!({"namespace": NAMESPACE}))
        });
    let doc = "Takes over a namespace's default account. What it held and is not configured stays until the next \
               apply. Deleting it resets it.";
    declare(doc, fields, ServiceAccount::<true>)
        .exempt(Law::NothingStolen, "It exists to write into an object that is there already.")
        .tried_with("automount_service_account_token", false)
}

pub fn data_source() -> DataSource<Client> {
    let secrets = |name| blocks(name, Block::new([string("name").computed().doc("The secret.")])).computed();
    let fields = [
        secrets("secret").read_by(|account, _| Some(listed_secrets(account).0)).doc("Secrets that its pods may use."),
        secrets("image_pull_secret").at("imagePullSecrets").doc("Credentials for registries."),
        boolean("automount_service_account_token").computed().doc("Whether it asks for its token to be mounted."),
        string("default_secret_name")
            .computed()
            .read_by(|account, _| listed_secrets(account).1)
            .deprecated("It is empty from Kubernetes 1.24 on.")
            .doc("The token secret that a cluster before 1.24 made for it."),
    ];
    KIND.data_source("An existing service account. If there is none, `secret` is null.", fields)
        .tried_with("metadata.name", "default")
}

fn declare(doc: &'static str, fields: Block, conduct: impl Conduct) -> Resource<Client> {
    KIND.resource(doc, fields, conduct).timeouts(Timeouts { create: Duration::from_secs(30), ..Timeouts::default() })
}

fn fields() -> Block {
    let secrets = |name| {
        block_set(name, Block::new([reference("name").doc("The secret. An empty name is left out.")]))
            .left_out_if_empty()
    };
    KIND.with([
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
    ])
}

struct ServiceAccount<const IS_DEFAULT: bool>;

#[async_trait]
impl<const IS_DEFAULT: bool> Conduct for ServiceAccount<IS_DEFAULT> {
    const IS_PROVIDED: bool = IS_DEFAULT;

    async fn settle(&self, client: &Client, call: &Call, path: &ApiPath, account: Json) -> Result<Json> {
        if !call.prior().is_null() || !makes_tokens(client).await {
            return Ok(account);
        }
        let has_token = |account: Option<&Json>| {
            Ok(match account.filter(|account| generated_token(call.values(), account).is_some()) {
                Some(account) => Progress::Done(account.clone()),
                None => Progress::Waiting("it lists none yet".to_owned()),
            })
        };
        client.wait_until(path, &format!("the token secret of {path}"), has_token).await
    }

    fn conceal(&self, call: &mut Call, account: &mut Json) {
        if call.is_import() || call.values().get("default_secret_name").is_unknown() {
            call.set("default_secret_name", generated_token(call.values(), account).unwrap_or_default());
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

/// The secrets that were given to the account, and the name of the token that the cluster made for it.
fn listed_secrets(account: &Json) -> (Json, Option<Json>) {
    let token = generated_token(&Value::Null, account);
    let given = account.items("secrets").iter().filter(|secret| token.is_none() || secret.text("name") != token);
    (given.cloned().collect(), token.map(Json::from))
}

/// The listed secret that is not configured, and has a name such as the cluster gives a token.
fn generated_token<'a>(state: &Value, account: &'a Json) -> Option<&'a str> {
    let prefix = format!("{}-token-", account.text("metadata.name")?);
    let is_configured = |name| state.get("secret").items().iter().any(|held| held.text("name") == Some(name));
    let mut names = account.items("secrets").iter().filter_map(|secret| secret.text("name"));
    names.find(|name| name.strip_prefix(&prefix).is_some_and(|suffix| suffix.len() == 5) && !is_configured(*name))
}
