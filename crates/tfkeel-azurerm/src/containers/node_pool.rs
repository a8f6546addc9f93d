//! `azurerm_kubernetes_cluster_node_pool`.

use tfkeel_sdk::prelude::*;

use super::{VERSION, pool};
use crate::{
    Client,
    arm::{self, Arm, Steps, fields, id, ids},
};

static ARM: Arm = Arm::new(&ids::NODE_POOL, VERSION).child_of("kubernetes_cluster_id", &ids::KUBERNETES_CLUSTER);

const STAND_IN_NAME: &str = "temporary_name_for_rotation";
/// Azure gives every Spot pool this label and this taint.
const SPOT_LABEL: &str = "kubernetes.azure.com/scalesetpriority";
const SPOT_TAINT: &str = "kubernetes.azure.com/scalesetpriority=spot:NoSchedule";

pub fn resource() -> Resource<Client> {
    let fields = pool::shared(0)
        .and([fields::parent_id("kubernetes_cluster_id", &ids::KUBERNETES_CLUSTER)
            .refers_to("azurerm_kubernetes_cluster", "id")
            .doc("The cluster.")])
        .and(under("properties", own_fields().into_iter().chain(spot_fields())))
        .adjust("name", |name| name.replaces().unmapped().without_examples().example("work").example("batch"))
        .adjust("os_sku", |sku| sku.replaces_if(|old, new| !pool::is_linux_migration(old, new)))
        .adjust("linux_os_config", |config| config.only_when("os_type", &["Linux"]))
        .adjust("node_labels", |labels| labels.read_by(read_labels))
        .adjust("workload_runtime", |runtime| {
            runtime.cleared_when_removed().absent_means("").one_of(&["OCIContainer", "WasmWasi"])
        })
        .adjust("upgrade_settings", |settings| settings.map_block(with_unavailable_nodes))
        .constant("properties.type", "VirtualMachineScaleSets")
        .rule(check_upgrade_pace);
    arm::resource("A further pool of nodes in a Kubernetes cluster.", fields, NodePool)
        .timeouts(Timeouts::minutes(60, 5, 60, 60))
        .tried_with(STAND_IN_NAME, "spare")
        .upgrade(|state| {
            id::respell(state);
            let cluster = state.text("kubernetes_cluster_id").map(id::canonical);
            state.put("kubernetes_cluster_id", cluster);
        })
}

fn own_fields() -> [Field; 5] {
    let windows = Block::new([boolean("outbound_nat_enabled")
        .at("disableOutboundNat")
        .sent_as(codec::negated())
        .default(true)
        .doc("Whether pods' outgoing traffic takes their node's address.")]);
    [
        string("mode")
            .default("User")
            .one_of(&["System", "User"])
            .tried_with("node_count", 2)
            .doc("Whether the system's own pods prefer it."),
        string("os_type").default("Linux").one_of(&["Linux", "Windows"]).replaces().doc("The kind of system."),
        string_list("node_taints").read_by(read_taints).doc("Taints for the nodes, each as `key=value:Effect`."),
        string("node_image_version").computed().changes_on_update().doc("The image that the nodes run."),
        block("windows_profile", windows).replaces().doc("Settings of Windows nodes."),
    ]
}

fn spot_fields() -> [Field; 3] {
    [
        string("priority")
            .at("scaleSetPriority")
            .default("Regular")
            .one_of(&["Regular", "Spot"])
            .replaces()
            .doc("`Spot` nodes are cheaper, and can be taken away at any time."),
        string("eviction_policy")
            .at("scaleSetEvictionPolicy")
            .cleared_when_removed()
            .one_of(&["Delete", "Deallocate"])
            .only_when("priority", &["Spot"])
            .replaces()
            .doc("What becomes of a Spot node that is taken away."),
        float("spot_max_price")
            .default(-1)
            .omitted_at_default()
            .check(|price| match price.as_number().map(tfkeel_sdk::Number::as_f64) {
                Some(price) if price != -1.0 && price < 0.00001 => Err("-1, or at least 0.00001".to_owned()),
                _ => Ok(()),
            })
            .only_when("priority", &["Spot"])
            .replaces()
            .example(0.5)
            .example(2)
            .doc("The most to pay for a Spot node, in US dollars an hour; -1 is the regular price."),
    ]
}

fn read_labels(pool: &Json, prior: &Value) -> Option<Json> {
    let mut labels = pool.at("properties.nodeLabels").as_object()?.clone();
    if prior.text("priority") == Some("Spot") && prior.get("node_labels").get(SPOT_LABEL).is_null() {
        labels.remove(SPOT_LABEL);
    }
    Some(labels.into())
}

fn read_taints(pool: &Json, prior: &Value) -> Option<Json> {
    let is_azures = prior.text("priority") == Some("Spot") && !prior.texts("node_taints").any(|own| own == SPOT_TAINT);
    let taints = pool.at("properties.nodeTaints").as_array()?.iter();
    Some(taints.filter(|taint| !(is_azures && *taint == SPOT_TAINT)).cloned().collect())
}

/// An upgrade either adds nodes or takes some out of service. Azure has a zero for the way that is not used.
fn with_unavailable_nodes(settings: Block) -> Block {
    let pace = |field: Field| field.only_when("/priority", &["Regular"]).written_by(write_pace);
    settings
        .adjust("max_surge", |surge| {
            pace(surge).read_by(|settings, prior| read_pace(settings.text("maxSurge")?, prior.text("max_surge")))
        })
        .and([pace(string("max_unavailable"))
            .read_by(|settings, prior| read_pace(settings.text("maxUnavailable")?, prior.text("max_unavailable")))
            .conflicts_with(&["max_surge"])
            .example("1")
            .example("20%")
            .doc("How many nodes an upgrade may take out of service, as a number or a percentage.")])
}

fn read_pace(pace: &str, prior: Option<&str>) -> Option<Json> {
    (!matches!(pace, "0" | "0%") || prior == Some(pace)).then(|| pace.into())
}

fn write_pace(writing: Writing<'_>, settings: &mut Json) -> Result<(), String> {
    let (surge, unavailable) = (writing.siblings.text("max_surge"), writing.siblings.text("max_unavailable"));
    if surge.or(unavailable).is_some() {
        settings.put("maxSurge", surge.unwrap_or("0"));
        settings.put("maxUnavailable", unavailable.unwrap_or("0"));
    }
    Ok(())
}

fn check_upgrade_pace(pool: &Value, report: &mut Report<'_>) {
    let lacks = |name| pool.at("upgrade_settings").at(name).is_empty();
    let is_regular = pool.text("priority") == Some("Regular");
    if is_regular && pool.has("upgrade_settings") && lacks("max_surge") && lacks("max_unavailable") {
        report.error("upgrade_settings", "needs `max_surge` or `max_unavailable`, unless the pool is Spot. Set one.");
    }
}

struct NodePool;

impl NodePool {
    async fn remove_stand_in(client: &Client, call: &Call, id: &str) -> Result<()> {
        pool::remove_stand_in(client, id::parent(id), id::name(id), call.text(STAND_IN_NAME)).await
    }
}

#[async_trait]
impl Steps for NodePool {
    fn arm(&self) -> &Arm {
        &ARM
    }

    /// A new pool writes to its subnets, which take one change at a time.
    fn locks(&self, call: &Call, id: &str) -> Vec<String> {
        let is_new = call.text("id").is_none();
        let subnets = ["vnet_subnet_id", "pod_subnet_id"].into_iter().filter_map(|name| call.text(name));
        subnets.filter(|_| is_new).chain([id]).map(str::to_owned).collect()
    }

    async fn complete(&self, client: &Client, call: &mut Call, id: &str, _pool: &mut Json) -> Result<()> {
        if let Some(name) = call.text(STAND_IN_NAME)
            && let Some(other) = client.get(&id::child(id::parent(id), "agentPools", name)?, VERSION).await?
            && pool::stands_in_for(&other, id::name(id))
        {
            call.mark_failed();
        }
        Ok(())
    }

    async fn create(&self, client: &Client, call: &mut Call, id: &str, body: Json) -> Result<()> {
        ARM.create(client, call, id, body).await?;
        Self::remove_stand_in(client, call, id).await
    }

    async fn update(&self, client: &Client, call: &mut Call, id: &str, live: Json, wanted: Json) -> Result<()> {
        let (cluster, prior, planned) = (id::parent(id), call.prior(), call.values());
        pool::Change { cluster, prior, planned, live: &live, wanted: &wanted }.apply(client).await?;
        Self::remove_stand_in(client, call, id).await
    }

    async fn delete(&self, client: &Client, call: &mut Call, id: &str) -> Result<()> {
        ARM.delete(client, id).await?;
        Self::remove_stand_in(client, call, id).await
    }

    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        if planning.requires_replace.is_empty() {
            planning.warnings.extend(pool::warn_of_rotation(planning.prior, &planning.planned));
        }
        Ok(())
    }
}
