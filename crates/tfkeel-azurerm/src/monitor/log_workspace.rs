//! `azurerm_log_analytics_workspace`, and its data source.

use tfkeel_sdk::{prelude::*, transport::http::Method, wait::Backoff};

use crate::{
    Client,
    arm::{
        self, Arm, Steps,
        fields::{self, Identities},
        id, ids,
    },
};

static ARM: Arm = Arm::new(&ids::LOG_ANALYTICS_WORKSPACE, "2023-09-01");

const PER_GB: &str = "PerGB2018";
const RESERVED: &str = "CapacityReservation";
/// The SKU that Azure gives a workspace while it is linked to a dedicated cluster.
const LINKED: &str = "LACluster";
const RETIRED: [&str; 3] = ["Free", "Premium", "Standard"];
const RESERVATION: &str = "reservation_capacity_in_gb_per_day";
const RESERVATION_LEVELS: [i64; 11] = [100, 200, 300, 400, 500, 1000, 2000, 5000, 10_000, 25_000, 50_000];

const SKU: &str = "properties.sku.name";
const DEFAULT_RULE: &str = "properties.defaultDataCollectionRuleResourceId";
const RESOURCE_PERMISSIONS: &str = "properties.features.enableLogAccessUsingOnlyResourcePermissions";

/// The argument `argument`, which holds a workspace's name.
pub(super) fn name(argument: &'static str) -> Field {
    fields::id_part(argument).matches(
        "^[A-Za-z0-9][-A-Za-z0-9]{2,61}[A-Za-z0-9]$",
        "4 to 63 letters, digits and hyphens, with no hyphen at either end",
    )
}

fn pricing() -> [Field; 4] {
    [
        string("sku")
            .optional_computed()
            .one_of(&[PER_GB, "PerNode", "Standalone", RESERVED, LINKED, "Free", "Premium", "Standard", "Unlimited"])
            .replaces_when(|prior, planned| {
                let change = (prior.text("sku"), planned.text("sku"));
                !matches!(change, (None | Some(LINKED), _) | (Some(PER_GB | RESERVED), Some(PER_GB | RESERVED)))
            })
            .at("sku.name")
            .exempt(Law::Specification, "`Unlimited` has left it, but old workspaces have it.")
            .doc("The pricing tier; by default `PerGB2018`. That and `CapacityReservation` can become each other."),
        integer(RESERVATION)
            .check(|level| match level.as_i64().is_some_and(|level| RESERVATION_LEVELS.contains(&level)) {
                true => Ok(()),
                false => Err(format!("one of {RESERVATION_LEVELS:?}")),
            })
            .only_when("sku", &[RESERVED])
            .required_when("sku", &[RESERVED])
            .at("sku.capacityReservationLevel")
            .example(100)
            .example(200)
            .doc("The daily volume that is paid for in advance."),
        integer("retention_in_days")
            .optional_computed()
            .check(|days| match days.as_i64() {
                Some(7 | 30..=730) => Ok(()),
                _ => Err("between 30 and 730, or 7 for the SKU `Free`".to_owned()),
            })
            .example(60)
            .example(90)
            .doc("For how long logs are kept: 30 to 730 days."),
        float("daily_quota_gb")
            .default(-1)
            .between(-1, i64::MAX)
            .at("workspaceCapping.dailyQuotaGb")
            .doc("The volume after which a day's logs are dropped; -1 for no limit."),
    ]
}

fn access() -> [Field; 6] {
    let public = |name, at: &'static str| fields::enabled(name).default(true).at(at);
    [
        public("internet_ingestion_enabled", "publicNetworkAccessForIngestion")
            .doc("Whether logs are taken in other than by a private link."),
        public("internet_query_enabled", "publicNetworkAccessForQuery")
            .doc("Whether it can be queried other than by a private link."),
        boolean("allow_resource_only_permissions")
            .default(true)
            .at("features.enableLogAccessUsingOnlyResourcePermissions")
            .doc("Whether those who may read a resource may also read its logs."),
        boolean("local_authentication_enabled")
            .default(true)
            .at("features.disableLocalAuth")
            .sent_as(codec::negated())
            .doc("Whether its shared keys are accepted."),
        boolean("local_authentication_disabled")
            .at("features.disableLocalAuth")
            .absent_means(false)
            .stands_for("local_authentication_enabled", |disabled| (disabled.as_bool() != Some(true)).into())
            .doc("Whether its shared keys are refused."),
        boolean("cmk_for_query_forced")
            .at("forceCmkForQuery")
            .when_removed(false)
            .doc("Whether saved queries must be kept in storage of your own."),
    ]
}

fn declaration() -> Block {
    let contents = [
        string("workspace_id").computed().at("customerId").doc("The GUID by which agents and queries name it."),
        string("data_collection_rule_id")
            .format(ids::DATA_COLLECTION_RULE.format())
            .at("defaultDataCollectionRuleResourceId")
            .when_removed("")
            .doc("The rule that transforms logs which no other rule has collected."),
        boolean("immediate_data_purge_on_30_days_enabled")
            .at("features.immediatePurgeDataOn30Days")
            .when_removed(false)
            .doc("Whether a retention of 30 days is kept to the day."),
    ];
    let keys = [
        string("primary_shared_key").computed().sensitive().doc("The first key."),
        string("secondary_shared_key").computed().sensitive().doc("The second key."),
    ];
    fields::located(name("name").doc("The name."))
        .and([fields::identity(Identities::SystemOrUser)])
        .and(under("properties", pricing().into_iter().chain(access()).chain(contents)))
        .and(under("keys", keys))
}

pub(super) fn resource() -> Resource<Client> {
    arm::resource("A Log Analytics workspace, which holds logs.", declaration(), Workspace)
        .replacing_loses("all its logs")
        .upgrade(id::respell)
        .upgrade(id::respell)
        .upgrade(id::respell)
}

pub(super) fn data_source() -> DataSource<Client> {
    let settings = ["location", "tags", "sku", "retention_in_days", "daily_quota_gb", "workspace_id"];
    let paths = [&settings[..], &["primary_shared_key", "secondary_shared_key"]].concat();
    let fields = fields::found_by_name("azurerm_log_analytics_workspace", &declaration(), &paths);
    arm::data_source("An existing Log Analytics workspace.", fields, Workspace)
}

struct Workspace;

#[async_trait]
impl Steps for Workspace {
    fn arm(&self) -> &Arm {
        &ARM
    }

    async fn complete(&self, client: &Client, _call: &mut Call, id: &str, workspace: &mut Json) -> Result<()> {
        match client.ask(&format!("{id}/sharedKeys"), ARM.version).await {
            // A reader's role or a read-only lock forbids it, and the stored keys then stay.
            Err(refusal) if matches!(refusal.status, 400 | 401 | 403 | 409) => {}
            keys => workspace.put("keys", keys?),
        }
        Ok(())
    }

    /// A new workspace refuses a default rule, and may ignore the setting for permissions. Both need a second write.
    async fn create(&self, client: &Client, call: &mut Call, id: &str, mut body: Json) -> Result<()> {
        let sku = first_sku(client, id, call.text("sku")).await?;
        if sku == LINKED {
            body.take_at("properties.sku");
        }
        body.put(SKU, sku);
        let mut first = body.clone();
        let has_rule = !first.take_at(DEFAULT_RULE).is_null();
        ARM.create(client, call, id, first).await?;

        let lacks_setting = async || {
            let live = ARM.once_visible(id, || ARM.fetch(client, id)).await?;
            let held = live.at(RESOURCE_PERMISSIONS).as_bool();
            Ok::<_, Error>(held.unwrap_or(true) != body.flag(RESOURCE_PERMISSIONS))
        };
        if has_rule || lacks_setting().await? {
            client.put(id, ARM.version, &body).await?;
            let mut backoff = Backoff::default();
            while lacks_setting().await? {
                backoff.pause("allow_resource_only_permissions to take effect").await?;
            }
        }
        Ok(())
    }

    async fn update(&self, client: &Client, call: &mut Call, id: &str, live: Json, mut wanted: Json) -> Result<()> {
        if is_linked(&live) {
            wanted.put("properties.sku", live.at("properties.sku").clone());
        }
        ARM.update(client, call, id, live, wanted).await
    }

    async fn delete(&self, client: &Client, _call: &mut Call, id: &str) -> Result<()> {
        let is_for_good = client.feature("log_analytics_workspace.permanently_delete_on_destroy");
        let mut request = client.request(Method::DELETE, id, ARM.version)?;
        request.url.query_pairs_mut().append_pair("force", &is_for_good.to_string());
        client.remove(request).await
    }

    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        let prior = planning.prior;
        let decided_by_azure: &[&str] = match prior.text("sku") {
            Some(LINKED) => &["sku", RESERVATION],
            Some("Free") => &["daily_quota_gb"],
            _ => &[],
        };
        for name in decided_by_azure.iter().filter(|name| !planning.config.get(name).is_unknown()) {
            planning.planned.set(name, prior.get(name).clone());
        }
        // The replacement would delete the workspace, and then fail to make the new one.
        if planning.planned.text("sku") == Some(LINKED) && prior.text("sku").is_some_and(|sku| sku != LINKED) {
            return Err(not_linked());
        }
        match planning.planned.text("sku").filter(|sku| RETIRED.contains(sku) && prior.text("sku") != Some(sku)) {
            Some(sku) => {
                let detail = format!("sku is {sku:?}, which only old workspaces can have. Use `{PER_GB}`.");
                Err(Error::new("Invalid sku", detail).at("sku"))
            }
            None => Ok(()),
        }
    }
}

fn not_linked() -> Error {
    let detail = format!("sku is {LINKED:?}, which a workspace gets by being linked to a cluster. Use `{PER_GB}`.");
    Error::new("Invalid sku", detail).at("sku")
}

fn is_linked(workspace: &Json) -> bool {
    workspace.text(SKU).is_some_and(|sku| sku.eq_ignore_ascii_case(LINKED))
}

/// A create brings back a deleted workspace of its name, and one that was linked to a cluster only under that SKU.
async fn first_sku<'a>(client: &Client, id: &str, asked: Option<&'a str>) -> Result<&'a str> {
    let route = format!("{}/providers/Microsoft.OperationalInsights/deletedWorkspaces", id::parent(id));
    let deleted = match client.pages(client.request(Method::GET, &route, ARM.version)?).await {
        // Where the listing is refused, the write will say what is wrong, if anything is.
        Err(refusal) if matches!(refusal.status, 403 | 404 | 409) => return Ok(asked.unwrap_or(PER_GB)),
        listed => listed?,
    };
    let is_namesake = |old: &Json| old.text("name").is_some_and(|name| id::same(name, id::name(id)));
    match asked {
        _ if deleted.iter().any(|old| is_namesake(old) && is_linked(old)) => Ok(LINKED),
        Some(LINKED) => Err(not_linked()),
        _ => Ok(asked.unwrap_or(PER_GB)),
    }
}
