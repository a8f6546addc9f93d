//! `azurerm_resource_group`, and its data source.

use std::time::Duration;

use tfkeel_sdk::{prelude::*, wait::Backoff};

use crate::{
    Client,
    arm::{self, Arm, Steps, fields, id, ids},
    client::Progress,
};

static ARM: Arm = Arm::new(&ids::RESOURCE_GROUP, "2023-07-01").patched();

/// How long a group's listing may go on showing what has been deleted.
const LISTING_LAG: Duration = Duration::from_mins(10);
const MAX_NAMED: usize = 20;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        fields::name().format(&fields::GROUP_NAME),
        fields::location(),
        fields::tags(),
        string("managed_by").when_removed("").doc("The ID of the resource or application that manages the group."),
    ]);
    arm::resource("A resource group.", fields, Group)
        .timeouts(Timeouts::minutes(90, 5, 90, 90))
        .identity(ARM.kind.identity())
}

pub(super) fn data_source() -> DataSource<Client> {
    let fields = Block::new([
        fields::name().format(&fields::GROUP_NAME).refers_to("azurerm_resource_group", "name"),
        fields::location().computed(),
        fields::tags().computed(),
        string("managed_by").computed().doc("The ID of the resource or application that manages the group."),
    ]);
    arm::data_source("An existing resource group.", fields, ARM)
}

struct Group;

#[async_trait]
impl Steps for Group {
    fn arm(&self) -> &Arm {
        &ARM
    }

    async fn delete(&self, client: &Client, _call: &mut Call, id: &str) -> Result<()> {
        if client.feature("resource_group.prevent_deletion_if_contains_resources") {
            refuse_unless_empty(client, id).await?;
        }
        ARM.delete(client, id).await
    }
}

async fn refuse_unless_empty(client: &Client, group: &str) -> Result<()> {
    let mut backoff = Backoff::default();
    loop {
        let Some(listed) = client.list_unless_gone(&format!("{group}/resources"), ARM.version).await? else {
            return Ok(());
        };
        let mut is_empty = true;
        for item in &listed {
            match look_at(client, group, item).await {
                Some(None) => {}
                Some(Some(object)) if Progress::of(&object) != Progress::Running => {
                    return Err(not_empty(group, &listed));
                }
                _ if backoff.elapsed() > LISTING_LAG => return Err(not_empty(group, &listed)),
                _ => is_empty = false,
            }
        }
        if is_empty {
            return Ok(());
        }
        backoff.pause(&format!("{group} to be empty")).await?;
    }
}

/// What a listed resource's own service says of it, which does not lag; `None` if that cannot be found out.
async fn look_at(client: &Client, group: &str, item: &Json) -> Option<Option<Json>> {
    let (namespace, kind) = item.text("type")?.split_once('/')?;
    let provider =
        client.existing(&id::child(id::parent(group), "providers", namespace).ok()?, ARM.version).await.ok()?;
    let is_it = |offered: &&Json| offered.text("resourceType").is_some_and(|name| name.eq_ignore_ascii_case(kind));
    let versions = provider.items("resourceTypes").iter().find(is_it)?.items("apiVersions");
    // The newest that is no preview, if there is one.
    let version = versions.iter().filter_map(Json::as_str).max_by_key(|version| (version.len() == 10, *version))?;
    client.get(item.text("id")?, version).await.ok()
}

fn not_empty(group: &str, listed: &[Json]) -> Error {
    let names: Vec<&str> = listed.iter().filter_map(|item| item.text("id")).take(MAX_NAMED).collect();
    let detail = format!(
        "Deleting {group} would delete what it still holds ({} in all):\n{}\nRemove those first, or set \
         prevent_deletion_if_contains_resources = false in the provider's features.resource_group block.",
        listed.len(),
        names.join("\n"),
    );
    Error::new("The resource group is not empty", detail)
}
