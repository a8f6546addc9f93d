//! What Azure installs in a cluster on request.

use tfkeel_sdk::prelude::*;

use super::formats;
use crate::arm::ids;

pub fn fields() -> impl Iterator<Item = Field> {
    under("addonProfiles", addon_profiles()).chain([
        switch("ai_toolchain_operator_enabled", "aiToolchainOperatorProfile.enabled")
            .default(false)
            .doc("Whether the AI toolchain operator is installed."),
        boolean("cost_analysis_enabled")
            .at("metricsProfile.costAnalysis.enabled")
            .default(false)
            .only_when("sku_tier", &["Standard", "Premium"])
            .doc("Whether costs are broken down by namespace."),
        block("monitor_metrics", monitor_metrics())
            .at("azureMonitorProfile.metrics")
            .switched_by("enabled")
            .doc("Sends metrics to Azure's managed Prometheus."),
        block("service_mesh_profile", service_mesh())
            .zero_differs()
            .when_removed(json!({"mode": "Disabled"}))
            .exempt(Law::Settles, "A mesh that was removed stays at Azure as `Disabled`.")
            .doc("A managed service mesh."),
        storage_profile(),
        block("web_app_routing", web_app_routing())
            .at("ingressProfile.webAppRouting")
            .switched_by("enabled")
            .doc("A managed NGINX ingress controller."),
    ])
}

/// A feature that Azure hears of only once it has been on, since not every cloud knows each.
pub fn switch(name: &'static str, at: &'static str) -> Field {
    boolean(name).at(at).omitted_at_default().when_removed(false)
}

fn identity(name: &'static str) -> Field {
    let identity = Block::new([
        string("client_id").computed().doc("Its client ID."),
        string("object_id").computed().doc("Its object ID."),
        string("user_assigned_identity_id").at("resourceId").computed().doc("Its resource ID."),
    ]);
    block(name, identity).at("identity").computed().follows(&["/service_principal"]).doc("The add-on's identity.")
}

fn addon_profiles() -> [Field; 9] {
    let addon = |name, key: &'static str, fields| block(name, fields).at(key).switched_by("enabled");
    let virtual_nodes = Block::new([
        string("subnet_name").at("config.SubnetName").required().not_empty().doc("The subnet of the virtual nodes."),
        identity("connector_identity"),
    ]);
    let enclaves = Block::new([boolean("sgx_quote_helper_enabled")
        .at("config.ACCSGXQuoteHelperEnabled")
        .sent_as(codec::text())
        .required()
        .doc("Whether the helper for attestation runs.")]);
    [
        addon("aci_connector_linux", "aciConnectorLinux", virtual_nodes).doc("Virtual nodes on Container Instances."),
        addon("confidential_computing", "ACCSGXDevicePlugin", enclaves).doc("The device plugin for Intel SGX."),
        addon("ingress_application_gateway", "ingressApplicationGateway", application_gateway())
            .doc("An ingress controller for Application Gateway."),
        addon("key_vault_secrets_provider", "azureKeyvaultSecretsProvider", secrets_provider())
            .doc("A CSI driver that mounts secrets from Key Vault."),
        addon("oms_agent", "omsagent", container_insights()).doc("Sends logs to Azure Monitor."),
        boolean("azure_policy_enabled")
            .at("azurepolicy.enabled")
            .default(false)
            .doc("Whether Azure Policy is enforced in the cluster."),
        switch("http_application_routing_enabled", "httpApplicationRouting.enabled")
            .doc("Whether the older HTTP application routing is installed."),
        string("http_application_routing_zone_name")
            .at("httpApplicationRouting.config.HTTPApplicationRoutingZoneName")
            .computed()
            .follows(&["http_application_routing_enabled"])
            .doc("The DNS zone of HTTP application routing."),
        switch("open_service_mesh_enabled", "openServiceMesh.enabled").doc("Whether Open Service Mesh is installed."),
    ]
}

fn application_gateway() -> Block {
    const GATEWAY: &[&str] = &["gateway_id", "gateway_name", "subnet_cidr", "subnet_id"];
    let config = [
        string("gateway_id")
            .at("applicationGatewayId")
            .format(ids::APPLICATION_GATEWAY.format())
            .doc("A gateway to use."),
        string("gateway_name").at("applicationGatewayName").doc("The name of a gateway to make."),
        string("subnet_cidr").at("subnetCIDR").format(&format::CIDR).doc("The range of a new subnet for it."),
        string("subnet_id").format(ids::SUBNET.format()).doc("An existing subnet for it."),
        string("effective_gateway_id")
            .at("effectiveApplicationGatewayId")
            .computed()
            .follows(GATEWAY)
            .doc("The gateway in use."),
    ];
    Block::new(under("config", config)).and([identity("ingress_application_gateway_identity")]).exactly_one_of(&[
        "gateway_id",
        "subnet_cidr",
        "subnet_id",
    ])
}

fn secrets_provider() -> Block {
    Block::new([
        boolean("secret_rotation_enabled")
            .at("config.enableSecretRotation")
            .sent_as(codec::text())
            .default(false)
            .doc("Whether mounted secrets are kept up to date."),
        string("secret_rotation_interval")
            .at("config.rotationPollInterval")
            .default("2m")
            .format(&format::DURATION)
            .doc("How often they are fetched."),
        identity("secret_identity"),
    ])
    .at_least_one_of(&["secret_rotation_enabled", "secret_rotation_interval"])
}

fn container_insights() -> Block {
    Block::new([
        string("log_analytics_workspace_id")
            .at("config.logAnalyticsWorkspaceResourceID")
            .required()
            .format(ids::LOG_ANALYTICS_WORKSPACE.format())
            .doc("The workspace that gets the logs."),
        boolean("msi_auth_for_monitoring_enabled")
            .at("config.useAADAuth")
            .sent_as(codec::text())
            .default(false)
            .doc("Whether the agent signs in with a managed identity."),
        identity("oms_agent_identity"),
    ])
}

fn monitor_metrics() -> Block {
    let lists = [
        string("annotations_allowed").at("metricAnnotationsAllowList").doc("The annotations to export, by resource."),
        string("labels_allowed").at("metricLabelsAllowlist").doc("The labels to export, by resource."),
    ];
    Block::new(under("kubeStateMetrics", lists.map(|list| list.when_removed(""))))
}

fn service_mesh() -> Block {
    let object = |name| string(name).required().not_empty();
    let authority = Block::new([
        string("key_vault_id").required().format(ids::KEY_VAULT.format()).doc("The vault that holds the certificates."),
        object("root_cert_object_name").doc("The name of the root certificate."),
        object("cert_chain_object_name").doc("The name of the chain."),
        object("cert_object_name").doc("The name of the intermediate certificate."),
        object("key_object_name").doc("The name of that certificate's private key."),
    ]);
    let istio = [
        string_list("revisions")
            .required()
            .not_empty()
            .at_least(1)
            .at_most(2)
            .doc("The control plane's revision; two during a canary upgrade."),
        boolean("internal_ingress_gateway_enabled")
            .at("components.ingressGateways[mode=Internal].enabled")
            .default(false)
            .doc("Whether there is a gateway with a private address."),
        boolean("external_ingress_gateway_enabled")
            .at("components.ingressGateways[mode=External].enabled")
            .default(false)
            .doc("Whether there is a gateway with a public address."),
        block("certificate_authority", authority).at("certificateAuthority.plugin").doc("An authority of your own."),
    ];
    Block::new([string("mode").required().one_of(&["Istio"]).doc("The kind of mesh.")])
        .and(under("istio", istio))
        .marked_by("mode", "Istio")
}

fn storage_profile() -> Field {
    const DRIVERS: [(&str, &str, bool, &str); 4] = [
        ("blob_driver_enabled", "blobCSIDriver.enabled", false, "Whether the driver for Blob Storage is installed."),
        ("disk_driver_enabled", "diskCSIDriver.enabled", true, "Whether the driver for disks is installed."),
        ("file_driver_enabled", "fileCSIDriver.enabled", true, "Whether the driver for Azure Files is installed."),
        ("snapshot_controller_enabled", "snapshotController.enabled", true, "Whether volumes can have snapshots."),
    ];
    let mut defaults = Json::Null;
    DRIVERS.iter().for_each(|(_, at, on, _)| defaults.put(at, *on));
    block("storage_profile", Block::new(DRIVERS.map(|(name, at, on, doc)| boolean(name).at(at).default(on).doc(doc))))
        .when_removed(defaults)
        // Upstream never reads it, so users without the block may have switched drivers on by other means.
        .read_by(|cluster, prior| {
            let profile = cluster.at("properties.storageProfile");
            let is_unusual = DRIVERS.iter().any(|(_, at, on, _)| profile.at(at).as_bool() == Some(!on));
            let is_import = prior.get("storage_profile").is_null();
            (prior.has("storage_profile") || is_import && is_unusual).then(|| profile.clone())
        })
        .doc("The storage drivers.")
}

fn web_app_routing() -> Block {
    // Configurations from before the list could be empty spell "no zone" as `[""]`.
    let without_blanks = codec::Codec::new(
        |zones| Ok(zones.items("").iter().filter(|zone| *zone != "").cloned().collect()),
        |zones| Some(zones.clone()),
    );
    Block::new([
        string_list("dns_zone_ids")
            .at("dnsZoneResourceIds")
            .required()
            .format(&formats::DNS_ZONE_OR_BLANK)
            .sent_as(without_blanks)
            .doc("The public or private DNS zones in which records are kept."),
        string("default_nginx_controller")
            .at("nginx.defaultIngressControllerType")
            .default("AnnotationControlled")
            .one_of(&["AnnotationControlled", "External", "Internal", "None"])
            .doc("The kind of load balancer of the default controller."),
        identity("web_app_routing_identity"),
    ])
}
