//! The usual spelling of the fixed words in IDs, for the services that are most used.

/// Namespaces, each with its type words.
const NAMESPACES: &[(&str, &str)] = &[
    ("", "subscriptions resourceGroups"),
    ("Microsoft.AlertsManagement", "actionRules prometheusRuleGroups smartDetectorAlertRules"),
    (
        "Microsoft.ApiManagement",
        "service apis apiVersionSets backends certificates diagnostics gateways groups \
        hostnameConfigurations loggers namedValues operations policies products schemas subscriptions tags users workspaces",
    ),
    (
        "Microsoft.App",
        "certificates containerApps daprComponents jobs managedCertificates managedEnvironments storages",
    ),
    ("Microsoft.AppConfiguration", "configurationStores replicas"),
    (
        "Microsoft.Authorization",
        "locks policyAssignments policyDefinitions policyExemptions policySetDefinitions \
        roleAssignments roleDefinitions roleManagementPolicies",
    ),
    ("Microsoft.Automation", "automationAccounts credentials modules runbooks schedules variables"),
    ("Microsoft.Batch", "batchAccounts applications pools"),
    ("Microsoft.Cache", "redis redisEnterprise databases firewallRules linkedServers"),
    (
        "Microsoft.Cdn",
        "profiles afdEndpoints customDomains endpoints originGroups origins routes rules ruleSets secrets \
        securityPolicies",
    ),
    ("Microsoft.Chaos", "capabilities experiments targets"),
    ("Microsoft.CognitiveServices", "accounts deployments projects"),
    (
        "Microsoft.Compute",
        "applications availabilitySets capacityReservationGroups capacityReservations diskAccesses \
        diskEncryptionSets disks extensions galleries hostGroups hosts images ipConfigurations networkInterfaces \
        proximityPlacementGroups publicIPAddresses runCommands snapshots sshPublicKeys versions virtualMachines \
        virtualMachineScaleSets",
    ),
    ("Microsoft.Consumption", "budgets"),
    ("Microsoft.ContainerInstance", "containerGroups"),
    (
        "Microsoft.ContainerRegistry",
        "registries agentPools cacheRules credentialSets replications scopeMaps tasks tokens \
        webHooks",
    ),
    (
        "Microsoft.ContainerService",
        "managedClusters agentPools fleets maintenanceConfigurations members snapshots \
        trustedAccessRoleBindings",
    ),
    ("Microsoft.Dashboard", "grafana managedPrivateEndpoints"),
    ("Microsoft.Databricks", "accessConnectors workspaces"),
    ("Microsoft.DataFactory", "factories datasets integrationRuntimes pipelines triggers"),
    ("Microsoft.DataProtection", "backupVaults backupInstances backupPolicies"),
    ("Microsoft.DBforMySQL", "flexibleServers configurations databases firewallRules"),
    ("Microsoft.DBforPostgreSQL", "flexibleServers administrators configurations databases firewallRules servers"),
    (
        "Microsoft.DocumentDB",
        "databaseAccounts collections containers mongodbDatabases sqlDatabases sqlRoleAssignments \
        sqlRoleDefinitions",
    ),
    ("Microsoft.EventGrid", "domains eventSubscriptions namespaces systemTopics topics"),
    ("Microsoft.EventHub", "namespaces authorizationRules clusters consumerGroups eventhubs"),
    (
        "Microsoft.Insights",
        "actionGroups activityLogAlerts autoScaleSettings components dataCollectionEndpoints \
        dataCollectionRuleAssociations dataCollectionRules diagnosticSettings metricAlerts privateLinkScopes \
        scheduledQueryRules scopedResources webTests workbooks",
    ),
    ("Microsoft.KeyVault", "vaults deletedVaults keys locations managedHSMs secrets versions"),
    ("Microsoft.Kubernetes", "connectedClusters"),
    ("Microsoft.KubernetesConfiguration", "extensions fluxConfigurations"),
    ("Microsoft.Kusto", "clusters databases"),
    ("Microsoft.Logic", "integrationAccounts workflows"),
    ("Microsoft.MachineLearningServices", "workspaces computes"),
    ("Microsoft.Maintenance", "configurationAssignments maintenanceConfigurations"),
    ("Microsoft.ManagedIdentity", "userAssignedIdentities federatedIdentityCredentials"),
    ("Microsoft.Management", "managementGroups subscriptions"),
    ("Microsoft.Monitor", "accounts"),
    ("Microsoft.NetApp", "netAppAccounts capacityPools volumes"),
    (
        "Microsoft.Network",
        "applicationGateways applicationGatewayWebApplicationFirewallPolicies applicationSecurityGroups \
        azureFirewalls backendAddressPools bastionHosts connections ddosProtectionPlans dnsForwardingRulesets dnsResolvers \
        dnsZones expressRouteCircuits firewallPolicies flowLogs forwardingRules frontendIPConfigurations inboundEndpoints \
        inboundNatRules ipamPools ipConfigurations ipGroups loadBalancers loadBalancingRules localNetworkGateways \
        natGateways networkInterfaces networkManagers networkSecurityGroups networkWatchers outboundEndpoints outboundRules \
        privateDnsZoneGroups privateDnsZones privateEndpoints privateLinkServices probes publicIPAddresses publicIPPrefixes \
        routes routeTables ruleCollectionGroups securityRules serviceEndpointPolicies subnets trafficManagerProfiles \
        virtualHubs virtualNetworkGateways virtualNetworkLinks virtualNetworkPeerings virtualNetworks virtualWans \
        vpnGateways vpnSites A AAAA CAA CNAME MX NS PTR SOA SRV TXT",
    ),
    ("Microsoft.OperationalInsights", "workspaces clusters dataExports linkedServices queryPacks savedSearches tables"),
    ("Microsoft.OperationsManagement", "solutions"),
    ("Microsoft.RecoveryServices", "vaults backupPolicies"),
    ("Microsoft.Resources", "deployments deploymentScripts templateSpecs versions"),
    ("Microsoft.Search", "searchServices"),
    ("Microsoft.ServiceBus", "namespaces authorizationRules queues rules subscriptions topics"),
    ("Microsoft.ServiceNetworking", "trafficControllers associations frontends"),
    ("Microsoft.SignalRService", "signalR webPubSub"),
    (
        "Microsoft.Sql",
        "servers databases elasticPools failoverGroups firewallRules managedInstances virtualNetworkRules",
    ),
    (
        "Microsoft.Storage",
        "storageAccounts blobServices containers encryptionScopes fileServices localUsers queues \
        queueServices shares tables tableServices",
    ),
    ("Microsoft.Synapse", "workspaces bigDataPools sqlPools"),
    (
        "Microsoft.Web",
        "certificates connections functions hostingEnvironments hostNameBindings serverFarms sites slots \
        staticSites",
    ),
];

/// The types that are attached to any scope, so that a group before them is their scope and not their group.
const EXTENSIONS: &[(&str, &str)] = &[
    (
        "Microsoft.Authorization",
        "policyAssignments policyExemptions roleAssignments roleDefinitions roleManagementPolicies",
    ),
    ("Microsoft.Chaos", "targets"),
    ("Microsoft.Consumption", "budgets"),
    ("Microsoft.EventGrid", "eventSubscriptions"),
    ("Microsoft.Insights", "dataCollectionRuleAssociations diagnosticSettings"),
];

fn listed(table: &[(&str, &'static str)], namespace: &str, word: &str) -> Option<&'static str> {
    table.iter().find(|row| row.0 == namespace)?.1.split(' ').find(|known| known.eq_ignore_ascii_case(word))
}

/// `given` in its usual case, if that is known.
pub(super) fn namespace(given: &str) -> &str {
    NAMESPACES.iter().map(|row| row.0).find(|known| known.eq_ignore_ascii_case(given)).unwrap_or(given)
}

/// `given` in its usual case within `namespace`, if that is known.
pub(super) fn type_word<'a>(namespace: &str, given: &'a str) -> &'a str {
    listed(NAMESPACES, namespace, given).unwrap_or(given)
}

pub(super) fn is_extension(namespace: &str, word: &str) -> bool {
    listed(EXTENSIONS, namespace, word).is_some()
}

/// Whether `name` is the fixed one of a storage account's service.
pub(super) fn is_singleton(word: &str, name: &str) -> bool {
    ["blobServices", "fileServices", "queueServices", "tableServices"].contains(&word)
        && name.eq_ignore_ascii_case("default")
}
