//! The data source `azurerm_kubernetes_cluster`.

use tfkeel_sdk::{codec::Codec, prelude::*};

use super::{access::ENTRA, credentials, declaration, default_pool};
use crate::{
    Client,
    arm::{
        self, Arm, Steps,
        fields::{self, Identities},
        ids,
    },
    client::Refusal,
    containers::{VERSION, pool},
};

static ARM: Arm = Arm::new(&ids::KUBERNETES_CLUSTER, VERSION);

/// Where the document has the pools, each in the form of an added one.
const POOLS: &str = "pools";

const REPORTED: &str = "\
    location tags dns_prefix fqdn private_fqdn private_cluster_enabled api_server_authorized_ip_ranges \
    kubernetes_version current_kubernetes_version node_resource_group node_resource_group_id disk_encryption_set_id \
    role_based_access_control_enabled azure_active_directory_role_based_access_control oidc_issuer_enabled \
    oidc_issuer_url kubelet_identity service_principal.client_id linux_profile windows_profile.admin_username \
    kube_config kube_config_raw kube_admin_config kube_admin_config_raw key_management_service microsoft_defender \
    aci_connector_linux.subnet_name azure_policy_enabled http_application_routing_enabled \
    http_application_routing_zone_name ingress_application_gateway key_vault_secrets_provider oms_agent \
    open_service_mesh_enabled service_mesh_profile storage_profile bootstrap_profile network_profile.network_plugin \
    network_profile.network_policy network_profile.pod_cidr network_profile.service_cidr \
    network_profile.dns_service_ip network_profile.docker_bridge_cidr network_profile.load_balancer_sku \
    network_profile.outbound_type";

const REPORTED_OF_POOL: &str = "\
    name tags vm_size orchestrator_version auto_scaling_enabled enable_auto_scaling min_count max_count max_pods \
    node_labels node_public_ip_enabled enable_node_public_ip node_public_ip_prefix_id os_disk_size_gb \
    upgrade_settings vnet_subnet_id";

fn agent_pool_profile() -> Field {
    let own = [
        integer("count").doc("The number of nodes."),
        string("type").doc("What holds the nodes."),
        string("os_type").doc("`Linux` or `Windows`."),
        string_list("node_taints").doc("The nodes' Kubernetes taints."),
        string_list("zones").at("availabilityZones").doc("The availability zones."),
    ];
    let unavailable = string("max_unavailable").doc("How many nodes may be away during an upgrade.");
    let pool = pool::shared(0)
        .reported(&Vec::from_iter(REPORTED_OF_POOL.split(' ')))
        .and(under("properties", own))
        .adjust("upgrade_settings", |settings| settings.map_block(|fields| fields.and([unavailable])));
    blocks("agent_pool_profile", pool).at(POOLS).reported().doc("Every node pool.")
}

pub fn data_source() -> DataSource<Client> {
    let paths = Vec::from_iter(REPORTED.split(' '));
    let fields = fields::found_by_name("azurerm_kubernetes_cluster", &declaration(), &paths)
        .and([fields::reported_identity(Identities::SystemOrUser), agent_pool_profile()])
        .adjust(ENTRA, |entra| entra.map_block(|fields| fields.without(&["server_app_secret"])))
        .adjust("network_profile.network_policy", |policy| policy.sent_as(Codec::new(Ok, |word| Some(word.clone()))))
        .adjust("storage_profile", |profile| {
            profile.read_by(|cluster, _| Some(cluster.at("properties.storageProfile").clone()))
        })
        // Upstream has one even for a cluster that has none, and configurations index it.
        .adjust("linux_profile", |profile| {
            profile.read_by(|cluster, _| {
                Some(cluster.at("properties.linuxProfile").as_object().cloned().unwrap_or_default().into())
            })
        })
        .adjust("linux_profile.ssh_key", |key| {
            let fields = key.nested().map(|nested| nested.block.clone()).unwrap_or_default();
            blocks("ssh_key", fields).at("ssh.publicKeys").reported().doc("The account's public keys.")
        })
        .adjust("api_server_authorized_ip_ranges", |_| {
            let at = "properties.apiServerAccessProfile.authorizedIPRanges";
            string_set("api_server_authorized_ip_ranges")
                .at(at)
                .computed()
                .doc("The only public ranges that may connect.")
        });
    arm::data_source("An existing managed Kubernetes cluster (AKS).", fields, Found)
}

struct Found;

#[async_trait]
impl Steps for Found {
    fn arm(&self) -> &Arm {
        &ARM
    }

    /// Someone who may only read the cluster gets all but its kubeconfigs.
    async fn complete(&self, client: &Client, _call: &mut Call, id: &str, cluster: &mut Json) -> Result<()> {
        let kubeconfigs = credentials::list(client, id, cluster, Refusal::is_forbidden).await?;
        cluster.put("credentials.kubeconfigs", kubeconfigs);
        cluster.put(POOLS, default_pool::all_of(cluster));
        Ok(())
    }
}
