//! A token for a service account.

use tfkeel_sdk::{Ephemeral, Lease, prelude::*};

use crate::{Client, client::ApiPath, shared::metadata};

pub fn resource() -> Resource<Client> {
    let account = metadata::namespaced().map_block(|metadata| {
        let metadata = metadata.map_fields(|field| match field.name {
            "labels" | "annotations" | "generate_name" => field.local().doc("Has no effect on a token."),
            _ => field,
        });
        metadata.adjust("name", |name| name.without_examples().example("default").doc("The service account."))
    });
    let fields = Block::new([
        account.doc("The service account."),
        block("spec", spec(block)).optional_computed().replaces().doc("What the token is good for."),
        token().computed(),
    ]);
    super::issued_once("A token for a service account. It is not renewed when it expires.", fields, Token)
}

pub fn ephemeral() -> Ephemeral<Client> {
    let account = Block::new([
        string("name").required().example("default").doc("The service account."),
        string("namespace").required().example("default").doc("Its namespace."),
    ]);
    let fields = Block::new([
        object("metadata", account).required().doc("The service account."),
        object("spec", spec(object).adjust("bound_object_ref", Field::optional)).doc("What the token is good for."),
        token().optional_computed().not_sent(),
        string("expiration_timestamp")
            .at("status.expirationTimestamp")
            .optional_computed()
            .not_sent()
            .doc("When it expires."),
    ]);
    Ephemeral::new("A token for a service account, which is kept out of the plan and the state.", fields, Token)
}

fn token() -> Field {
    string("token").at("status.token").sensitive().doc("The token.")
}

fn spec(single: fn(&'static str, Block) -> Field) -> Block {
    let bound = Block::new([
        string("api_version").needed().example("v1").doc("The object's API version."),
        string("kind").needed().example("Secret").doc("`Pod`, `Secret` or `Node`."),
        string("name").example("${kubernetes_secret_v1.metadata.name}").needed().doc("Its name."),
        string("uid").example("${kubernetes_secret_v1.metadata.uid}").doc("Its unique ID."),
    ]);
    Block::new([
        string_list("audiences").optional_computed().doc("Who should accept it; the API server if unset."),
        integer("expiration_seconds").optional_computed().between(600, 1 << 32).doc("How long it should last."),
        single("bound_object_ref", bound)
            .optional_computed()
            .tried_with("/metadata.namespace", "${kubernetes_secret_v1.metadata.namespace}")
            .doc("An object whose deletion ends the token."),
    ])
}

async fn request(client: &Client, call: &mut Call) -> Result<Json> {
    let (namespace, name) = (call.text("metadata.namespace").unwrap_or("default"), call.required("metadata.name")?);
    let path = ApiPath::new("v1", "serviceaccounts").within(namespace).named(name).subresource("token");
    let mut body = call.body()?;
    body.put("apiVersion", "authentication.k8s.io/v1");
    body.put("kind", "TokenRequest");
    let reply = client.create(&path, &body).await?;
    if reply.text("status.token").is_none() {
        return Err(Error::new(format!("Cannot create {path}"), "The reply has no token. Apply again."));
    }
    call.created(format!("{namespace}/{name}"));
    Ok(reply)
}

struct Token;

#[async_trait]
impl Lifecycle<Client> for Token {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        request(client, call).await
    }

    async fn read(&self, _client: &Client, _call: &mut Call) -> Result<Option<Json>> {
        Ok(Some(Json::Null))
    }

    /// Every argument that reaches the cluster replaces.
    async fn update(&self, _client: &Client, _call: &mut Call) -> Result<Json> {
        Ok(Json::Null)
    }

    /// A token cannot be revoked.
    async fn delete(&self, _client: &Client, _call: &mut Call) -> Result<()> {
        Ok(())
    }
}

#[async_trait]
impl Lease<Client> for Token {
    async fn open(&self, client: &Client, call: &mut Call, _handle: &mut Json) -> Result<Json> {
        request(client, call).await
    }
}
