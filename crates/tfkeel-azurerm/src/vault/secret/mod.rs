//! `azurerm_key_vault_secret`: the resource, the data source and the ephemeral resource.

mod address;
mod import;
mod lifecycle;
mod lookup;
mod soft_delete;

use jiff::Timestamp;
use tfkeel_sdk::{codec::Codec, prelude::*};

pub(super) use self::lookup::{data_source, ephemeral};
use crate::{
    Client,
    arm::{fields, ids},
};

const VAULT: &str = "key_vault_id";
/// The vault's code for a secret that it does not have.
const ABSENT: &str = "SecretNotFound";
/// A change of either makes a new version.
const VERSIONED: &[&str] = &["value", "value_wo_version"];
const MAX_TAGS: usize = 15;

fn seconds(text: &str) -> Option<i64> {
    text.parse().ok().map(Timestamp::as_second)
}

/// A vault keeps whole seconds.
static MOMENT: Format = format::TIMESTAMP.same_if(|a, b| seconds(a).is_some_and(|own| seconds(b) == Some(own)));

fn name() -> Field {
    fields::name().format(&address::NAME)
}

fn vault() -> Field {
    fields::parent_id(VAULT, &ids::KEY_VAULT).refers_to("azurerm_key_vault", "id").doc("The vault.")
}

fn dates() -> [Field; 2] {
    let since_1970 = Codec::new(
        |plain| plain.as_str().and_then(seconds).map(Json::from).ok_or_else(|| MOMENT.expects.to_owned()),
        |sent| Some(Timestamp::from_second(sent.as_i64()?).ok()?.to_string().into()),
    );
    [
        string("not_before_date").at("attributes.nbf").doc("From when it should be used."),
        string("expiration_date").at("attributes.exp").doc("Until when it should be used."),
    ]
    .map(|date| date.format(&MOMENT).sent_as(since_1970.clone()))
}

/// What is kept with the value.
fn notes() -> Block {
    let content_type = string("content_type").always_sent().doc("What kind of text the value is.");
    Block::new([content_type, fields::tags()]).and(dates())
}

/// The ways to name a secret, which the lifecycle sets.
fn names() -> [Field; 4] {
    [
        string("version").doc("The newest version."),
        string("resource_id").doc("The Resource Manager ID of this version."),
        string("versionless_id").doc("The URL without a version, which always leads to the newest."),
        string("resource_versionless_id").doc("The Resource Manager ID without a version."),
    ]
    .map(|name| name.computed().unmapped())
}

pub(super) fn resource() -> Resource<Client> {
    let value = string("value").sensitive().always_sent().always_returned().needed();
    let why = "An import cannot know that the value is to stay out of the state.";
    let [write_only, version] = value.write_only_form().map(|field| field.exempt(Law::Settles, why));
    let value = value
        .read_by(|secret, held| held.get("value_wo_version").is_zero().then(|| secret.at("value").clone()))
        .doc("The value. A change makes a new version.");
    let id =
        string("id").optional_computed().local().follows(VERSIONED).doc("The URL of the version that was written.");
    let fields = notes()
        .and([id, name(), vault(), value, write_only.conflicts_with(&["value"]), version])
        .and(names())
        .adjust("version", |field| field.follows(VERSIONED))
        .adjust("resource_id", |field| field.follows(VERSIONED))
        .rule(|config, report| {
            if config.get("value").is_null() && config.get("value_wo").is_null() {
                report.error("value", "is not set, and neither is `value_wo`. Set one of them.");
            }
            let tags = config.get("tags").entries().filter(|tag| !tag.1.is_null() && !tag.1.is_unknown()).count();
            if tags > MAX_TAGS {
                report.error("tags", format!("has {tags} entries. A secret takes at most {MAX_TAGS}."));
            }
        });
    Resource::new("A secret in a key vault.", fields, lifecycle::Secret)
        .timeouts(Timeouts::minutes(30, 30, 30, 30))
        .import_form("https://VAULT.vault.azure.net/secrets/NAME/VERSION")
}
