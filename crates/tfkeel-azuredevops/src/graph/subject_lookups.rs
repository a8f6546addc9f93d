//! The data sources for users, service principals, descriptors and storage keys.

use std::time::Duration;

use aws_lc_rs::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use base64::{Engine, engine::general_purpose::URL_SAFE};
use tfkeel_sdk::prelude::*;

use super::{
    identity, identity_lookups,
    subject::{self, SERVICE_PRINCIPALS, USERS, needed, not_found, says},
};
use crate::{Client, fields::NAME};

fn given_descriptor() -> Field {
    string("descriptor").required().not_empty().unmapped().refers_to("azuredevops_user_entitlement", "descriptor")
}

pub(super) fn descriptor() -> DataSource<Client> {
    let fields = Block::new([
        string("storage_key")
            .required()
            .format(&format::UUID)
            .unmapped()
            .refers_to("azuredevops_group", "group_id")
            .doc("The ID of a user, group, service principal or project."),
        string("descriptor").computed().doc("Its descriptor."),
    ]);
    DataSource::new("The descriptor that belongs to an ID.", fields, Descriptor).timeout(Duration::from_mins(2))
}

struct Descriptor;

#[async_trait]
impl Lookup<Client> for Descriptor {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        call.set("id", call.required("storage_key")?.to_owned());
        Ok(json!({"descriptor": subject::descriptor_of(client, call.id()?).await?}))
    }
}

pub(super) fn storage_key() -> DataSource<Client> {
    let fields = Block::new([
        given_descriptor().doc("The descriptor of a user, group or service principal."),
        string("storage_key").computed().doc("Its ID."),
    ]);
    DataSource::new("The ID that belongs to a descriptor.", fields, StorageKey).timeout(Duration::from_mins(2))
}

struct StorageKey;

#[async_trait]
impl Lookup<Client> for StorageKey {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let key = subject::storage_key_of(client, call.required("descriptor")?).await?;
        call.set("id", key.as_str());
        Ok(json!({"storageKey": key}))
    }
}

fn user_fields() -> Block {
    Block::new([
        string("display_name").computed().doc("The user's name."),
        string("principal_name").computed().doc("The name with which the user signs in."),
        string("mail_address").computed().doc("The user's mail address."),
        string("origin").computed().doc("Where the user comes from, such as `aad` or `msa`."),
        string("origin_id").computed().doc("The user's ID there."),
    ])
}

pub(super) fn user() -> DataSource<Client> {
    let fields = user_fields().and([
        given_descriptor().doc("The user's descriptor."),
        string("domain").computed().doc("The tenant or other domain that holds the user."),
        string("subject_kind").computed().doc("Always `user`."),
    ]);
    DataSource::new("A user, by descriptor.", fields, User).timeout(Duration::from_mins(2))
}

struct User;

#[async_trait]
impl Lookup<Client> for User {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let descriptor = call.required("descriptor")?;
        let user = client.find(&USERS.fixed()?.join(descriptor)?).await?;
        let user = user.ok_or_else(|| not_found("user", descriptor).at("descriptor"))?;
        call.set("id", needed(&user, "descriptor")?);
        Ok(user)
    }
}

pub(super) fn users() -> DataSource<Client> {
    let filter = |name| string(name).format(&NAME).unmapped();
    let workers = integer("concurrent_workers").between(1, i64::MAX).doc("Has no effect: IDs are fetched in batches.");
    let user = user_fields().and([
        string("id").computed().doc("The user's storage key."),
        string("descriptor").computed().doc("The user's descriptor."),
    ]);
    let fields = Block::new([
        filter("principal_name").conflicts_with(&["origin", "origin_id"]).doc("Only the user who signs in so."),
        filter("origin").doc("Only users from here, such as `aad`."),
        filter("origin_id").doc("Only the user who has this ID there."),
        string_set("subject_types").unmapped().doc("Only users of these kinds, such as `aad`, `msa` or `svc`."),
        block("features", Block::new([workers])).as_set().local().doc("How the users are fetched."),
        block_set("users", user).computed().as_attribute().doc("The users."),
    ]);
    DataSource::new("The organization's users.", fields, Users).timeout(Duration::from_mins(5))
}

struct Users;

#[async_trait]
impl Lookup<Client> for Users {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (mut address, kinds) = (USERS.fixed()?, call.values().texts("subject_types").collect::<Vec<_>>());
        if !kinds.is_empty() {
            address = address.query("subjectTypes", &kinds.join(","));
        }
        let mut users = client.list(&address).await?;
        for (name, path) in [("principal_name", "principalName"), ("origin", "origin"), ("origin_id", "originId")] {
            users.retain(|user| call.text(name).is_none_or(|wanted| says(user, path, wanted)));
        }
        subject::add_ids(client, &mut users).await?;
        let descriptors = users.iter().filter_map(|user| user.text("descriptor")).collect::<Vec<_>>().join("-");
        call.set("id", format!("users#{}", URL_SAFE.encode(digest(&SHA1_FOR_LEGACY_USE_ONLY, descriptors.as_bytes()))));
        Ok(json!({"users": users}))
    }
}

pub(super) fn service_principal() -> DataSource<Client> {
    let key = |name| {
        string(name).optional_computed().format(&NAME).refers_to("azuredevops_service_principal_entitlement", name)
    };
    let fields = Block::new([
        key("display_name").doc("Its name."),
        key("origin_id").doc("Its object ID in the directory."),
        string("origin").computed().doc("Where it comes from, such as `aad`."),
        string("descriptor").computed().doc("The name by which memberships and permissions refer to it."),
    ]);
    let fields = fields.exactly_one_of(&["display_name", "origin_id"]);
    DataSource::new("A service principal of the organization.", fields, ServicePrincipal)
        .timeout(Duration::from_mins(5))
}

struct ServicePrincipal;

#[async_trait]
impl Lookup<Client> for ServicePrincipal {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let all = SERVICE_PRINCIPALS.fixed()?;
        let principal = if let Some(id) = call.text("origin_id") {
            let found = client.list(&all).await?.into_iter().find(|principal| says(principal, "originId", id));
            found.ok_or_else(|| not_found("service principal with the object ID", id).at("origin_id"))?
        } else {
            let name = call.required("display_name")?;
            let missing = || not_found("service principal called", name).at("display_name");
            let found = identity::search(client, "General", name).await?;
            let found = identity_lookups::closest(&found, "providerDisplayName", name).ok_or_else(missing)?;
            client.find(&all.join(needed(found, "subjectDescriptor")?)?).await?.ok_or_else(missing)?
        };
        call.set("id", needed(&principal, "descriptor")?);
        Ok(principal)
    }
}
