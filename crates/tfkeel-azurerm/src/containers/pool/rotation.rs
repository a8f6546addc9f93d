//! Changing a pool: in place, or by rotation where Azure needs new nodes.
//!
//! A rotation makes a stand-in, deletes the pool, makes it again and deletes the stand-in. The stand-in has a tag that
//! names its pool, so that a later apply can finish a rotation that was cut short, and deletes no one else's pool.

use tfkeel_sdk::prelude::*;

use crate::{Client, arm::id, client::Progress, containers::VERSION};

const STAND_IN_TAG: &str = "properties.tags.tfkeel-stands-in-for";
const STAND_IN_NAME: &str = "temporary_name_for_rotation";

/// The arguments that Azure cannot change on existing nodes, and where it holds them.
const NEED_NEW_NODES: &[(&str, &str)] = &[
    ("fips_enabled", "enableFIPS"),
    ("host_encryption_enabled", "enableEncryptionAtHost"),
    ("kubelet_config", "kubeletConfig"),
    ("kubelet_disk_type", "kubeletDiskType"),
    ("linux_os_config", "linuxOSConfig"),
    ("max_pods", "maxPods"),
    ("node_public_ip_enabled", "enableNodePublicIP"),
    ("only_critical_addons_enabled", "nodeTaints"),
    ("os_disk_size_gb", "osDiskSizeGB"),
    ("os_disk_type", "osDiskType"),
    ("os_sku", "osSKU"),
    ("pod_subnet_id", "podSubnetID"),
    ("snapshot_id", "creationData"),
    ("ultra_ssd_enabled", "enableUltraSSD"),
    ("vm_size", "vmSize"),
    ("vnet_subnet_id", "vnetSubnetID"),
    ("zones", "availabilityZones"),
];

/// What describes the old nodes, and would be refused or misleading for new ones.
const OF_OLD_NODES: &[&str] = &["currentOrchestratorVersion", "eTag", "nodeImageVersion", "provisioningState"];

/// Whether Azure can move nodes from one `os_sku` to the other in place.
pub fn is_linux_migration(old: &Value, new: &Value) -> bool {
    let migrates = |sku: &str| sku.starts_with("Ubuntu") || sku.starts_with("AzureLinux");
    old.as_str().is_none_or(|old| old.is_empty() || migrates(old)) && new.as_str().is_some_and(migrates)
}

/// The first argument that needs new nodes, of those that the `planned` pool has and that `differs`.
fn cause(prior: &Value, planned: &Value, differs: impl Fn(&str, &str) -> bool) -> Option<&'static str> {
    let needs_nodes = |name: &str| match name {
        "os_sku" => !is_linux_migration(prior.at(name), planned.at(name)),
        _ => planned.entries().any(|(own, _)| own == name),
    };
    NEED_NEW_NODES.iter().find(|(name, at)| needs_nodes(name) && differs(name, at)).map(|found| found.0)
}

/// Says in a plan that the pool's nodes will be replaced. It cannot be an error, which would also stop a `-replace`.
pub fn warn_of_rotation(prior: &Value, planned: &Value) -> Option<Diagnostic> {
    let argument = cause(prior, planned, |name, _| {
        let (old, new) = (prior.at(name), planned.at(name));
        old != new && !(old.is_zero() && new.is_zero())
    })?;
    let pool = prior.text("name")?;
    Some(if planned.at(STAND_IN_NAME).is_empty() {
        Diagnostic::warning("A node pool cannot be rotated", lacks_stand_in(pool, argument))
    } else {
        let detail =
            format!("A change of `{argument}` needs new nodes, so every pod of the pool {pool} will move twice.");
        Diagnostic::warning("A node pool will be rotated", detail)
    })
}

fn lacks_stand_in(pool: &str, argument: &str) -> String {
    format!("A change of `{argument}` needs new nodes for the pool {pool}. Set `{STAND_IN_NAME}` to an unused name.")
}

/// Whether `pool` was made by a rotation of the pool `name`.
pub fn stands_in_for(pool: &Json, name: &str) -> bool {
    pool.text(STAND_IN_TAG) == Some(name)
}

/// Deletes the pool `stand_in` of `cluster`, if a rotation of the pool `name` has left it behind.
pub async fn remove_stand_in(client: &Client, cluster: &str, name: &str, stand_in: Option<&str>) -> Result<()> {
    let Some(stand_in) = stand_in else { return Ok(()) };
    let id = id::child(cluster, "agentPools", stand_in)?;
    match client.get(&id, VERSION).await? {
        Some(pool) if stands_in_for(&pool, name) => client.delete(&id, VERSION).await,
        _ => Ok(()),
    }
}

/// The update of one pool.
pub struct Change<'a> {
    /// The ID of its cluster.
    pub cluster: &'a str,
    /// The pool's arguments, as they were and as planned.
    pub prior: &'a Value,
    pub planned: &'a Value,
    /// The pool as Azure has it, or its stand-in if it is gone; and the same with the plan's changes.
    pub live: &'a Json,
    pub wanted: &'a Json,
}

impl Change<'_> {
    fn name(&self) -> &str {
        self.planned.text("name").unwrap_or_default()
    }

    /// The stand-in, if that is all that an earlier rotation has left.
    fn survivor(&self) -> Option<&str> {
        self.live.text("name").filter(|name| !name.eq_ignore_ascii_case(self.name()))
    }

    /// The name of the stand-in, if the change needs one.
    pub fn stand_in(&self) -> Result<Option<&str>> {
        let (live, wanted) = (self.live.at("properties"), self.wanted.at("properties"));
        let named = self.planned.text(STAND_IN_NAME).filter(|name| *name != self.name());
        match (cause(self.prior, self.planned, |_, at| live.at(at) != wanted.at(at)), self.survivor()) {
            (None, None) => Ok(None),
            (Some(argument), None) if named.is_none() => {
                Err(Error::new("A node pool cannot be rotated", lacks_stand_in(self.name(), argument)))
            }
            (_, survivor) => Ok(survivor.or(named)),
        }
    }

    /// Carries it out. A pool that has failed is written again even if nothing differs.
    pub async fn apply(&self, client: &Client) -> Result<()> {
        let id = id::child(self.cluster, "agentPools", self.name())?;
        let mut body = json!({"properties": self.wanted.at("properties")});
        body.take_at(STAND_IN_TAG);
        let Some(stand_in) = self.stand_in()? else {
            let is_due = self.live != self.wanted || Progress::of(self.live) == Progress::Failed;
            return if is_due { client.put(&id, VERSION, &body).await } else { Ok(()) };
        };

        OF_OLD_NODES.iter().for_each(|name| drop(body.take_at(&format!("properties.{name}"))));
        let stand_in = id::child(self.cluster, "agentPools", stand_in)?;
        if self.survivor().is_none() {
            self.provide_stand_in(client, &stand_in, body.clone()).await?;
            client.delete(&id, VERSION).await?;
        }
        client.put(&id, VERSION, &body).await?;
        client.delete(&stand_in, VERSION).await
    }

    /// Returns only once the stand-in is ready for the workloads.
    async fn provide_stand_in(&self, client: &Client, id: &str, mut body: Json) -> Result<()> {
        match client.get(id, VERSION).await? {
            Some(pool) if !stands_in_for(&pool, self.name()) => {
                let detail = format!(
                    "`{STAND_IN_NAME}` names {id}, which exists and would be deleted. Choose another name, or delete \
                     that pool if it is left from an earlier rotation."
                );
                return Err(Error::new("The stand-in's name is taken", detail));
            }
            Some(pool) if Progress::of(&pool) == Progress::Failed => client.delete(id, VERSION).await?,
            Some(_) => return client.provisioned(id, VERSION).await,
            None => {}
        }
        body.put(STAND_IN_TAG, self.name());
        client.put(id, VERSION, &body).await
    }
}
