//! AKS clusters. Pools, network, versions, credentials and maintenance have files of their own.

use serde_json::{Value, json};

use super::agent_pools::AGENT_POOL;
use super::cluster_versions::{self, Version};
use super::{cluster_credentials, cluster_network};
use crate::account::TENANT_ID;
use crate::arm::groups::{self, GROUP};
use crate::arm::kind::{Action, Kind, is_name, lower_case_group_word};
use crate::arm::rule::Rule::{Fixed, Hidden, Kept, OneOf, ReadOnly, Reference, Required};
use crate::arm::target::group_of;
use crate::arm::write::{self, Write};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::store::Store;

pub(super) const KINDS: &[Kind] = &[CLUSTER];

/// What the types of `Microsoft.ContainerService` have in common.
pub(super) const CONTAINER_SERVICE: Kind = Kind {
    versions: &["2024-05-01", "2024-09-01", "2025-02-01", "2025-05-01", "2025-07-01", "2025-09-01", "2025-10-01"],
    busy: "OperationNotAllowed",
    present: lower_case_group_word,
    ..Kind::LONG_RUNNING
};

pub(super) const CLUSTER: Kind = Kind {
    name: "Microsoft.ContainerService/managedClusters",
    valid_name: |name| is_name(name, 1..=63, "-_") && name.trim_matches(['-', '_']) == name,
    exclusive: true,
    rules: &[
        Required("azureMonitorProfile.metrics.enabled"),
        Required("linuxProfile.adminUsername"),
        Required("linuxProfile.ssh"),
        Required("linuxProfile.ssh.publicKeys.*.keyData"),
        Required("serviceMeshProfile.mode"),
        Required("servicePrincipalProfile.clientId"),
        Required("windowsProfile.adminUsername"),
        Required("workloadAutoScalerProfile.*.enabled"),
        OneOf("/identity.type", "SystemAssigned UserAssigned None"),
        OneOf("/sku.name", "Base Automatic"),
        OneOf("/sku.tier", "Free Standard Premium"),
        OneOf("autoScalerProfile.expander", "least-waste most-pods priority random"),
        OneOf("autoUpgradeProfile.nodeOSUpgradeChannel", "None Unmanaged NodeImage SecurityPatch"),
        OneOf("autoUpgradeProfile.upgradeChannel", "rapid stable patch node-image none"),
        OneOf("bootstrapProfile.artifactSource", "Cache Direct"),
        OneOf(
            "ingressProfile.webAppRouting.nginx.defaultIngressControllerType",
            "AnnotationControlled External Internal None",
        ),
        OneOf("nodeProvisioningProfile.defaultNodePools", "None Auto"),
        OneOf("nodeProvisioningProfile.mode", "Manual Auto"),
        OneOf("publicNetworkAccess", "Enabled Disabled"),
        OneOf("securityProfile.azureKeyVaultKms.keyVaultNetworkAccess", "Public Private"),
        OneOf("serviceMeshProfile.mode", "Istio Disabled"),
        OneOf("supportPlan", "KubernetesOfficial AKSLongTermSupport"),
        OneOf("windowsProfile.licenseType", "None Windows_Server"),
        Reference("apiServerAccessProfile.subnetId"),
        Reference("bootstrapProfile.containerRegistryId"),
        Reference("identityProfile.kubeletidentity.resourceId"),
        Reference("securityProfile.azureKeyVaultKms.keyVaultResourceId"),
        Fixed("diskEncryptionSetID"),
        Fixed("dnsPrefix"),
        Fixed("enableRBAC"),
        Fixed("fqdnSubdomain"),
        Fixed("nodeResourceGroup"),
        Kept("autoScalerProfile"),
        Kept("identityProfile"),
        Kept("linuxProfile"),
        Kept("oidcIssuerProfile"),
        Kept("servicePrincipalProfile"),
        Kept("windowsProfile"),
        Hidden("aadProfile.serverAppSecret"),
        Hidden("servicePrincipalProfile.secret"),
        Hidden("windowsProfile.adminPassword"),
        ReadOnly("azurePortalFQDN"),
        ReadOnly("powerState"),
        ReadOnly("resourceUID"),
    ],
    accept,
    present,
    removed: remove_node_group,
    actions: &[
        ("GET availableAgentPoolVersions", cluster_versions::available_for_pools),
        ("GET upgradeProfiles/default", cluster_versions::upgrade_profile),
        ("POST listClusterAdminCredential", cluster_credentials::admin),
        ("POST listClusterUserCredential", cluster_credentials::user),
        ("POST resetAADProfile", |action| reset(action, "properties.aadProfile")),
        ("POST resetServicePrincipalProfile", |action| reset(action, "properties.servicePrincipalProfile")),
    ],
    ..CONTAINER_SERVICE
};

fn accept(write: &mut Write) -> Result<(), Refusal> {
    write.body.fill(json!({"sku": {"name": "Base", "tier": "Free"}, "secrets": cluster_credentials::generate()}));
    write.fill(json!({
        "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"},
        "bootstrapProfile": {"artifactSource": "Direct"},
        "disableLocalAccounts": false,
        "enableRBAC": true,
        "maxAgentPools": 100,
        "metricsProfile": {"costAnalysis": {"enabled": false}},
        "nodeProvisioningProfile": {"mode": "Manual", "defaultNodePools": "Auto"},
        "oidcIssuerProfile": {"enabled": false},
        "powerState": {"code": "Running"},
        "resourceUID": generate::hex(24),
        "securityProfile": {},
        "storageProfile": {
            "diskCSIDriver": {"enabled": true}, "fileCSIDriver": {"enabled": true}, "snapshotController": {"enabled": true},
        },
        "supportPlan": "KubernetesOfficial",
        "workloadAutoScalerProfile": {},
    }));
    accept_version(write)?;
    accept_node_group(write)?;
    accept_hosts(write)?;
    accept_identities(write)?;
    accept_oidc_issuer(write)?;
    accept_key_vault(write)?;
    cluster_network::accept(write)?;
    accept_pools(write)
}

fn present(store: &Store, cluster: &mut Value) {
    let as_profile = |pool: &Value| {
        let mut profile = pool.copy("properties");
        profile.set("name", pool.copy("name"));
        profile
    };
    let pools = Vec::from_iter(store.list(&AGENT_POOL.collection(cluster.text("id"))).map(as_profile));
    cluster.set("properties.agentPoolProfiles", pools);
    cluster.set("type", "Microsoft.ContainerService/ManagedClusters");
    lower_case_group_word(store, cluster);
}

fn reset(action: &mut Action, profile: &str) -> Answer {
    action.resource.set(profile, action.call.json_object()?);
    Ok(Reply::ok(json!({})))
}

fn accept_version(write: &mut Write) -> Result<(), Refusal> {
    let given = [write.properties().text("kubernetesVersion"), write.earlier.text("properties.kubernetesVersion")];
    let asked = given.into_iter().find(|version| !version.is_empty()).unwrap_or(cluster_versions::DEFAULT).to_owned();
    let version = Version::parse(&asked)?;
    if let Ok(earlier) = Version::parse(write.earlier.text("properties.currentKubernetesVersion")) {
        let message = format!("A cluster cannot go back from {earlier} to {version}.");
        ensure(version.minor >= earlier.minor, 400, "OperationNotAllowed", message)?;
    }
    write.set("kubernetesVersion", asked);
    write.set("currentKubernetesVersion", version.to_string());
    Ok(())
}

/// A cluster makes a group for its nodes, which must not exist yet.
fn accept_node_group(write: &mut Write) -> Result<(), Refusal> {
    if !write.is_new() {
        return Ok(());
    }
    let location = write.body.copy("location");
    write
        .fill(json!({"nodeResourceGroup": format!("MC_{}_{}_{}", group_of(&write.id), write.name, location.text(""))}));
    let name = write.properties().text("nodeResourceGroup");
    let id = groups::id(name);
    // One that is left over from this cluster, deleted behind the service's back, is taken again.
    let free = !name.contains('/') && write.store.get(&id).is_none_or(|group| group.is("managedBy", &write.id));
    ensure(free, 400, "NodeResourceGroupAlreadyExists", format!("The node resource group {name} cannot be made."))?;
    let group = json!({
        "id": id, "name": name, "type": GROUP.name, "location": location, "managedBy": write.id,
        "properties": {"provisioningState": "Succeeded"},
    });
    write.effects.stored.push(group);
    Ok(())
}

fn remove_node_group(store: &mut Store, cluster: &Value) {
    let id = groups::id(cluster.text("properties.nodeResourceGroup"));
    if store.get(&id).is_some_and(|group| group.is("managedBy", cluster.text("id"))) {
        write::remove(store, &id);
    }
}

fn accept_hosts(write: &mut Write) -> Result<(), Refusal> {
    let properties = write.properties().clone();
    let prefix = format!("{}{}", properties.text("dnsPrefix"), properties.text("fqdnSubdomain"));
    let one = properties.has("dnsPrefix") != properties.has("fqdnSubdomain");
    ensure(one, 400, "InvalidParameter", "Exactly one of dnsPrefix and fqdnSubdomain is required.")?;

    let label = format!("{prefix}-{}", String::from_iter(properties.text("resourceUID").chars().take(8)));
    let host = |zone: &str| format!("{label}.{zone}.{}.aks.tfkeel.test", write.body.text("location"));
    let private = properties.flag("apiServerAccessProfile.enablePrivateCluster");
    let public = !private || properties.flag("apiServerAccessProfile.enablePrivateClusterPublicFQDN");
    let hosts = json!({
        "fqdn": public.then(|| host("hcp")),
        "privateFQDN": private.then(|| host("privatelink")),
        "azurePortalFQDN": host("portal.hcp"),
    });
    write.body.merge(json!({"properties": hosts}));
    if private {
        write.fill(json!({"apiServerAccessProfile": {"privateDNSZone": "system"}}));
    }
    Ok(())
}

/// Gives the kubelet, and each add-on that calls Azure, an identity in the node group.
fn accept_identities(write: &mut Write) -> Result<(), Refusal> {
    let managed = write.body.has("identity") && !write.body.is("identity.type", "None");
    let has_principal = !matches!(write.properties().text("servicePrincipalProfile.clientId"), "" | "msi");
    ensure(managed || has_principal, 400, "InvalidParameter", "A cluster needs an identity or a service principal.")?;
    if write.properties().has("aadProfile") {
        write.fill(json!({"aadProfile": {"tenantID": TENANT_ID}}));
    }
    if !managed {
        return Ok(());
    }
    write.set("servicePrincipalProfile", json!({"clientId": "msi"}));

    let mut owners = vec![("identityProfile.kubeletidentity".to_owned(), "agentpool".to_owned())];
    for (name, addon) in write.properties().fields("addonProfiles") {
        if addon.flag("enabled") {
            owners.push((format!("addonProfiles.{name}.identity"), name.to_lowercase()));
        }
    }
    if write.properties().flag("ingressProfile.webAppRouting.enabled") {
        owners.push(("ingressProfile.webAppRouting.identity".to_owned(), "webapprouting".to_owned()));
    }
    let group = groups::id(write.properties().text("nodeResourceGroup"));
    for (path, owner) in owners {
        let path = format!("properties.{path}");
        let id = format!("{group}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/{}-{owner}", write.name);
        write.body.inherit(&write.earlier, &[&path]);
        write
            .body
            .set_default(&path, json!({"resourceId": id, "clientId": generate::guid(), "objectId": generate::guid()}));
    }
    Ok(())
}

fn accept_oidc_issuer(write: &mut Write) -> Result<(), Refusal> {
    if write.properties().flag("oidcIssuerProfile.enabled") {
        let (location, uid) = (write.body.text("location"), write.properties().text("resourceUID"));
        write.set("oidcIssuerProfile.issuerURL", format!("https://{location}.oic.aks.tfkeel.test/{TENANT_ID}/{uid}/"));
        return Ok(());
    }
    let was_enabled = write.earlier.flag("properties.oidcIssuerProfile.enabled");
    ensure(!was_enabled, 400, "OIDCIssuerFeatureCannotBeDisabled", "The OIDC issuer cannot be switched off.")?;
    let needed = write.properties().flag("securityProfile.workloadIdentity.enabled");
    ensure(!needed, 400, "WorkloadIdentityRequiresOIDCIssuer", "Workload identity needs the OIDC issuer.")
}

/// The specification wants the vault's ID if access is `Private`, and none otherwise.
fn accept_key_vault(write: &Write) -> Result<(), Refusal> {
    let kms = write.properties().copy("securityProfile.azureKeyVaultKms");
    let agrees = kms.is("keyVaultNetworkAccess", "Private") != kms.text("keyVaultResourceId").is_empty();
    let message = "keyVaultResourceId is required for Private access, and must be empty for Public access.";
    ensure(agrees || !kms.flag("enabled"), 400, "InvalidParameter", message)
}

/// A cluster's write makes its first pools and updates those that it lists; it adds and deletes none.
fn accept_pools(write: &mut Write) -> Result<(), Refusal> {
    let profiles = write.unset("agentPoolProfiles").unwrap_or_default();
    for profile in profiles.items("") {
        let mut properties = profile.clone();
        let name = properties.unset("name").unwrap_or_default();
        let known = write.is_new() || write.store.get(&AGENT_POOL.child_id(&write.id, name.text(""))).is_some();
        ensure(known, 400, "BadRequest", format!("Add the pool {name} through the agent pool API."))?;
        write.put_child(&AGENT_POOL, name.text(""), json!({"properties": properties}))?;
    }
    let has_system_pool = profiles.items("").iter().any(|profile| profile.is("mode", "System"));
    ensure(
        has_system_pool || !write.is_new(),
        400,
        "MustDefineAtLeastOneSystemPool",
        "A cluster needs a system pool.",
    )?;

    if write.properties().has("autoScalerProfile")
        || profiles.items("").iter().any(|pool| pool.flag("enableAutoScaling"))
    {
        write.fill(json!({"autoScalerProfile": {
            "balance-similar-node-groups": "false",
            "daemonset-eviction-for-empty-nodes": false,
            "daemonset-eviction-for-occupied-nodes": true,
            "expander": "random",
            "ignore-daemonsets-utilization": false,
            "max-empty-bulk-delete": "10",
            "max-graceful-termination-sec": "600",
            "max-node-provision-time": "15m",
            "max-total-unready-percentage": "45",
            "new-pod-scale-up-delay": "0s",
            "ok-total-unready-count": "3",
            "scale-down-delay-after-add": "10m",
            "scale-down-delay-after-delete": "10s",
            "scale-down-delay-after-failure": "3m",
            "scale-down-unneeded-time": "10m",
            "scale-down-unready-time": "20m",
            "scale-down-utilization-threshold": "0.5",
            "scan-interval": "10s",
            "skip-nodes-with-local-storage": "false",
            "skip-nodes-with-system-pods": "true",
        }}));
    }
    Ok(())
}
