//! The calls that make up a cluster, and their order.

use tfkeel_sdk::prelude::*;

use super::{access::ENTRA, credentials, default_pool, formats, maintenance, network, security::MANAGED_IDENTITY};
use crate::{
    Client,
    arm::{Arm, Steps, id, ids},
    client::Progress,
    containers::{VERSION, pool},
    vault,
};

static ARM: Arm = Arm::new(&ids::KUBERNETES_CLUSTER, VERSION).with_children(maintenance::WINDOWS);

const KUBERNETES_VERSION: &str = "properties.kubernetesVersion";
const PRINCIPAL: &str = "properties.servicePrincipalProfile";
const ENTRA_PROFILE: &str = "properties.aadProfile";

pub struct Cluster;

#[async_trait]
impl Steps for Cluster {
    fn arm(&self) -> &Arm {
        &ARM
    }

    async fn fetch(&self, client: &Client, call: &Call, id: &str) -> Result<Option<Json>> {
        let Some(mut cluster) = ARM.fetch(client, id).await? else { return Ok(None) };
        let listed = default_pool::find(&default_pool::all_of(&cluster), call.values()).cloned();
        let pool = match (listed, call.text("default_node_pool.name")) {
            (None, Some(name)) => client.get(&id::child(id, "agentPools", name)?, VERSION).await?,
            (listed, _) => listed,
        };
        cluster.put(default_pool::AT, pool);
        Ok(Some(cluster))
    }

    async fn complete(&self, client: &Client, call: &mut Call, id: &str, cluster: &mut Json) -> Result<()> {
        let is_half_rotated = default_pool::stand_in(&default_pool::all_of(cluster), call.values()).is_some();
        if is_half_rotated || Progress::of(cluster.at(default_pool::AT)) == Progress::Failed {
            call.mark_failed();
        }
        if cluster.at(PRINCIPAL).text("clientId").is_some_and(|id| id.eq_ignore_ascii_case(MANAGED_IDENTITY)) {
            cluster.take_at(PRINCIPAL);
            call.set("service_principal", Value::List(Vec::new()));
        }
        match credentials::list(client, id, cluster, |_| false).await {
            Ok(kubeconfigs) => cluster.put("credentials.kubeconfigs", kubeconfigs),
            // A cluster that never came up has none, and must still be refreshed to be replaced.
            Err(_) if Progress::of(cluster) != Progress::Succeeded => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    async fn create(&self, client: &Client, call: &mut Call, id: &str, mut body: Json) -> Result<()> {
        default_pool::list_in(&mut body);
        name_private_vault(client, call, &mut body).await?;
        ARM.create(client, call, id, body).await
    }

    /// Windows come first, so that a long upgrade cannot hold them up. Settings come before the version, since they
    /// decide how an upgrade runs; and a pool may not be newer than the control plane.
    async fn update(&self, client: &Client, call: &mut Call, id: &str, live: Json, mut wanted: Json) -> Result<()> {
        default_pool::check_count(call.prior(), call.values())?;
        pool_change(call, id, &live, &wanted).stand_in()?;

        maintenance::leave_out_kept_dates(&live, &mut wanted);
        ARM.write_children(client, id, &live, &wanted).await?;
        reset_sign_in(client, call, id, &wanted).await?;
        update_settings(client, call, id).await?;
        upgrade_control_plane(client, call, id).await?;

        let live = self.fetch(client, call, id).await?.ok_or_else(|| ARM.missing(id))?;
        pool_change(call, id, &live, &call.updated(&live)?).apply(client).await?;
        let pools = default_pool::all_of(&live);
        let left_over = default_pool::stand_in(&pools, call.values()).and_then(|pool| pool.text("name"));
        pool::remove_stand_in(client, id, call.required("default_node_pool.name")?, left_over).await
    }

    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        let (prior, planned) = (planning.prior, &planning.planned);
        if prior.is_null() {
            return network::check_new(planning.config).and(default_pool::check_new(planning.config));
        }
        if planning.requires_replace.is_empty() {
            let refusal = default_pool::check_count(prior, planned).err();
            planning.warnings.extend(refusal.map(|error| Diagnostic::warning(error.summary, error.detail)));
            planning.warnings.extend(pool::warn_of_rotation(pool_of(prior), pool_of(planned)));
        }
        Ok(())
    }
}

fn pool_of(cluster: &Value) -> &Value {
    cluster.at("default_node_pool.0")
}

fn pool_change<'a>(call: &'a Call, cluster: &'a str, live: &'a Json, wanted: &'a Json) -> pool::Change<'a> {
    let (prior, planned) = (pool_of(call.prior()), pool_of(call.values()));
    pool::Change { cluster, prior, planned, live: live.at(default_pool::AT), wanted: wanted.at(default_pool::AT) }
}

/// Azure changes a service principal, and any sign-in but its own kind, only through these actions.
async fn reset_sign_in(client: &Client, call: &Call, id: &str, wanted: &Json) -> Result<()> {
    if call.changed("service_principal") && call.values().has("service_principal") {
        client.post(&format!("{id}/resetServicePrincipalProfile"), VERSION, wanted.at(PRINCIPAL)).await?;
    }
    if call.changed(ENTRA) && !(call.values().has(ENTRA) && call.flag(&format!("{ENTRA}.managed"))) {
        let profile = wanted.at(ENTRA_PROFILE).as_object().cloned().unwrap_or_default();
        client.post(&format!("{id}/resetAADProfile"), VERSION, &profile.into()).await?;
    }
    Ok(())
}

/// Writes all but the version, the pool and the windows. A cluster that has failed is written even if nothing differs.
async fn update_settings(client: &Client, call: &Call, id: &str) -> Result<()> {
    let live = client.existing(id, VERSION).await?;
    let mut wanted = call.updated(&live)?;
    ARM.take_children(&mut wanted);
    wanted.take_at(default_pool::AT);
    wanted.take_at("properties.aadProfile.serverAppSecret");
    wanted.take_at("properties.servicePrincipalProfile.secret");
    if !call.changed("windows_profile") {
        wanted.take_at("properties.windowsProfile.adminPassword");
    }
    if let Some(version) = wanted.at_mut(KUBERNETES_VERSION) {
        *version = live.at(KUBERNETES_VERSION).clone();
    }
    name_private_vault(client, call, &mut wanted).await?;
    if wanted != live || Progress::of(&live) == Progress::Failed {
        put(client, call, id, wanted).await?;
    }
    Ok(())
}

async fn upgrade_control_plane(client: &Client, call: &Call, id: &str) -> Result<()> {
    let Some(version) = call.text("kubernetes_version").filter(|_| call.changed("kubernetes_version")) else {
        return Ok(());
    };
    let mut cluster = client.existing(id, VERSION).await?;
    cluster.put(KUBERNETES_VERSION, version);
    put(client, call, id, cluster).await
}

/// Writes a cluster that was fetched, without what Azure returns but refuses to be sent.
async fn put(client: &Client, call: &Call, id: &str, mut cluster: Json) -> Result<()> {
    const DEFENDER: &str = "properties.securityProfile.defender";
    cluster.take_at("systemData");
    if let Some(Json::Object(identities)) = cluster.at_mut("identity.userAssignedIdentities") {
        identities.values_mut().for_each(|details| *details = json!({}));
    }
    // A subscription without Defender refuses even a profile that is off.
    if !cluster.at(DEFENDER).flag("securityMonitoring.enabled") && !call.changed("microsoft_defender") {
        cluster.take_at(DEFENDER);
    }
    client.put(id, VERSION, &cluster).await
}

/// Azure needs the ID of a vault that it reaches by private link, and a key's URL has only its name.
async fn name_private_vault(client: &Client, call: &Call, cluster: &mut Json) -> Result<()> {
    const VAULT: &str = "properties.securityProfile.azureKeyVaultKms.keyVaultResourceId";
    if !call.changed("key_management_service") {
        return Ok(());
    }
    cluster.take_at(VAULT);
    let settings = call.values().at("key_management_service");
    let name = settings.text("key_vault_key_id").and_then(formats::vault_name);
    let Some(name) = name.filter(|_| settings.text("key_vault_network_access") == Some("Private")) else {
        return Ok(());
    };
    let missing = || {
        let detail =
            format!("The subscription shows no vault {name}. Check key_vault_key_id, and your right to read it.");
        Error::new("No such key vault", detail).at("key_management_service")
    };
    cluster.put(VAULT, vault::search::id_by_name(client, name).await?.ok_or_else(missing)?);
    Ok(())
}
