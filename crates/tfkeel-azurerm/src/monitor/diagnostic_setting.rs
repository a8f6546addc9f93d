//! `azurerm_monitor_diagnostic_setting`. Its ID in the state is `TARGET|NAME`.

use tfkeel_sdk::{prelude::*, wait::Backoff};

use super::{diagnostic_categories, target_resource_id};
use crate::{
    Client,
    arm::{Arm, fields, id, ids},
};

static ARM: Arm = Arm::new(&ids::DIAGNOSTIC_SETTING, "2021-05-01-preview");

fn destinations() -> [Field; 6] {
    [
        string("log_analytics_workspace_id")
            .format(ids::LOG_ANALYTICS_WORKSPACE.format())
            .at("workspaceId")
            .doc("A workspace to send to."),
        string("log_analytics_destination_type")
            .optional_computed()
            .one_of(&["Dedicated", "AzureDiagnostics"])
            .doc("Whether the workspace has a table for each category, or one for all."),
        string("storage_account_id").format(ids::STORAGE_ACCOUNT.format()).doc("A storage account to send to."),
        string("eventhub_authorization_rule_id")
            .format(ids::EVENT_HUB_AUTHORIZATION_RULE.format())
            .at("eventHubAuthorizationRuleId")
            .doc("The rule that gives access to an Event Hubs namespace to send to."),
        string("eventhub_name")
            .matches(
                "^[a-zA-Z0-9]([-._a-zA-Z0-9]{0,254}[a-zA-Z0-9])?$",
                "1 to 256 letters, digits, periods, hyphens and underscores, with a letter or digit at each end",
            )
            .at("eventHubName")
            .tried_with(
                "eventhub_authorization_rule_id",
                ids::EVENT_HUB_AUTHORIZATION_RULE.format().examples.first().copied(),
            )
            .doc("The event hub in that namespace; by default one for each category."),
        string("partner_solution_id")
            .format(&id::ANY)
            .at("marketplacePartnerId")
            .doc("A partner's service to send to."),
    ]
}

pub(super) fn resource() -> Resource<Client> {
    let name = fields::name().matches(r"^[^<>*%&:\\?+/]{1,260}$", r"1 to 260 characters, and none of `<>*%&:\?+/`");
    let fields = Block::new([name, target_resource_id()])
        .and(under("properties", destinations()))
        .and(diagnostic_categories::fields())
        .at_least_one_of(&[
            "log_analytics_workspace_id",
            "storage_account_id",
            "eventhub_authorization_rule_id",
            "partner_solution_id",
        ])
        .at_least_one_of(diagnostic_categories::ARGUMENTS)
        .rule(diagnostic_categories::check);
    Resource::new("Sends a resource's logs and metrics to a workspace, storage account or event hub.", fields, Setting)
        .timeouts(Timeouts::minutes(30, 5, 30, 60))
        .import_form("TARGET_RESOURCE_ID|NAME")
}

/// The target and the name in the state's ID, or in Azure's.
fn parts(id: &str) -> Result<(&str, &str)> {
    let in_azure = || ARM.kind.parts(id).and_then(|parts| parts.get("target_resource_id").zip(parts.get("name")));
    in_azure().or_else(|| id.split_once('|')).ok_or_else(|| {
        Error::new("Invalid diagnostic setting ID", format!("{id:?} must have the form TARGET_RESOURCE_ID|NAME."))
    })
}

/// The ID in Azure.
fn address(call: &Call) -> Result<String> {
    let (target, name) = parts(call.id()?)?;
    ARM.kind.build(&[target, name])
}

fn stored_id(call: &Call) -> Result<String> {
    Ok(format!("{}|{}", call.required("target_resource_id")?, call.required("name")?))
}

struct Setting;

#[async_trait]
impl Lifecycle<Client> for Setting {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (id, stored, body) = (ARM.id(client, call)?, stored_id(call)?, call.body()?);
        let held = client.locks.hold(ARM.locks(&id)).await?;
        let made = ARM.create(client, call, &id, body).await;
        drop(held);
        if call.text("id").is_some() {
            call.set("id", stored);
        }
        made?;
        ARM.once_visible(&id, || ARM.fetch(client, &id)).await
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        ARM.fetch(client, &address(call)?).await
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let id = address(call)?;
        let _held = client.locks.hold(ARM.locks(&id)).await?;
        let live = ARM.fetch(client, &id).await?.ok_or_else(|| ARM.missing(&id))?;
        let mut wanted = call.updated(&live)?;
        client.put(&id, ARM.version, &json!({"properties": wanted.take_at("properties")})).await?;
        ARM.once_visible(&id, || ARM.fetch(client, &id)).await
    }

    /// Azure goes on showing a deleted setting for a while, which would make its replacement fail.
    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let id = address(call)?;
        let _held = client.locks.hold(ARM.locks(&id)).await?;
        ARM.delete(client, &id).await?;
        let mut backoff = Backoff::default();
        while ARM.fetch(client, &id).await?.is_some() {
            backoff.pause(&format!("{id} to disappear")).await?;
        }
        Ok(())
    }

    async fn import(&self, _client: &Client, call: &mut Call) -> Result<()> {
        let given = call.id()?.to_owned();
        let (target, name) = parts(&given)?;
        call.set("target_resource_id", target);
        call.set("name", name);
        call.set("id", stored_id(call)?);
        Ok(())
    }
}
