//! The usual spelling of the fixed words in IDs, for the services that are most used.

/// Namespaces, each with its type words.
#[rustfmt::skip]
const NAMESPACES: &[(&str, &str)] = &[
    ("", "resourceGroups subscriptions tagNames tagValues"),
    ("Microsoft.AlertsManagement", "actionRules prometheusRuleGroups smartDetectorAlertRules"),
    ("Microsoft.ApiManagement", "apis apiVersionSets backends certificates diagnostics gateways groups \
        hostnameConfigurations loggers namedValues operations policies products schemas service subscriptions tags \
        users workspaces"),
    ("Microsoft.App", "certificates containerApps daprComponents jobs managedCertificates managedEnvironments \
        storages"),
    ("Microsoft.AppConfiguration", "configurationStores replicas"),
    ("Microsoft.AppPlatform", "apps spring"),
    ("Microsoft.Authorization", "locks policyAssignments policyDefinitions policyExemptions policySetDefinitions \
        roleAssignments roleAssignmentScheduleInstances roleAssignmentScheduleRequests roleAssignmentSchedules \
        roleDefinitions roleEligibilityScheduleInstances roleEligibilityScheduleRequests roleEligibilitySchedules \
        roleManagementPolicies roleManagementPolicyAssignments"),
    ("Microsoft.Automation", "automationAccounts credentials modules runbooks schedules variables"),
    ("Microsoft.Batch", "applications batchAccounts pools"),
    ("Microsoft.BotService", "botServices channels"),
    ("Microsoft.Cache", "databases firewallRules linkedServers redis redisEnterprise"),
    ("Microsoft.Cdn", "afdEndpoints customDomains endpoints originGroups origins profiles routes rules ruleSets \
        secrets securityPolicies"),
    ("Microsoft.Chaos", "capabilities experiments targets"),
    ("Microsoft.CognitiveServices", "accounts deployments projects"),
    ("Microsoft.Compute", "applications availabilitySets capacityReservationGroups capacityReservations diskAccesses \
        diskEncryptionSets disks extensions galleries hostGroups hosts images ipConfigurations networkInterfaces \
        proximityPlacementGroups publicIPAddresses runCommands snapshots sshPublicKeys versions virtualMachines \
        virtualMachineScaleSets"),
    ("Microsoft.Consumption", "budgets"),
    ("Microsoft.ContainerInstance", "containerGroups"),
    ("Microsoft.ContainerRegistry", "agentPools cacheRules connectedRegistries credentialSets \
        privateEndpointConnections registries replications scopeMaps tasks tokens webHooks"),
    ("Microsoft.ContainerService", "agentPools fleets maintenanceConfigurations managedClusters members snapshots \
        trustedAccessRoleBindings updateRuns updateStrategies"),
    ("Microsoft.Dashboard", "grafana managedPrivateEndpoints"),
    ("Microsoft.Databricks", "accessConnectors workspaces"),
    ("Microsoft.DataFactory", "datasets factories integrationRuntimes pipelines triggers"),
    ("Microsoft.DataProtection", "backupInstances backupPolicies backupVaults"),
    ("Microsoft.DBforMySQL", "configurations databases firewallRules flexibleServers"),
    ("Microsoft.DBforPostgreSQL", "administrators configurations databases firewallRules flexibleServers servers"),
    ("Microsoft.DevCenter", "devCenters projects"),
    ("Microsoft.Devices", "provisioningServices"),
    ("Microsoft.DocumentDB", "collections containers databaseAccounts mongodbDatabases sqlDatabases \
        sqlRoleAssignments sqlRoleDefinitions"),
    ("Microsoft.EventGrid", "domains eventSubscriptions namespaces systemTopics topics"),
    ("Microsoft.EventHub", "authorizationRules clusters consumerGroups eventhubs namespaces"),
    ("Microsoft.HDInsight", "clusters"),
    ("Microsoft.Insights", "actionGroups activityLogAlerts autoScaleSettings components dataCollectionEndpoints \
        dataCollectionRuleAssociations dataCollectionRules diagnosticSettings metricAlerts privateLinkScopes \
        scheduledQueryRules scopedResources webTests workbooks"),
    ("Microsoft.KeyVault", "deletedVaults keys locations managedHSMs privateEndpointConnections secrets vaults \
        versions"),
    ("Microsoft.Kubernetes", "connectedClusters"),
    ("Microsoft.KubernetesConfiguration", "extensions fluxConfigurations"),
    ("Microsoft.Kusto", "clusters databases"),
    ("Microsoft.Logic", "integrationAccounts workflows"),
    ("Microsoft.MachineLearningServices", "computes workspaces"),
    ("Microsoft.Maintenance", "configurationAssignments maintenanceConfigurations"),
    ("Microsoft.ManagedIdentity", "federatedIdentityCredentials userAssignedIdentities"),
    ("Microsoft.Management", "managementGroups subscriptions"),
    ("Microsoft.Monitor", "accounts"),
    ("Microsoft.NetApp", "capacityPools netAppAccounts volumes"),
    ("Microsoft.Network", "A AAAA applicationGateways applicationGatewayWebApplicationFirewallPolicies \
        applicationSecurityGroups azureFirewalls backendAddressPools bastionHosts bgpConnections CAA CNAME \
        connectionMonitors connections connectivityConfigurations customIPPrefixes ddosProtectionPlans \
        dnsForwardingRulesets dnsResolvers dnsZones expressRouteCircuits expressRouteConnections expressRouteGateways \
        expressRoutePorts firewallPolicies flowLogs forwardingRules frontendIPConfigurations hubRouteTables \
        hubVirtualNetworkConnections inboundEndpoints inboundNatRules ipamPools ipConfigurations ipGroups \
        loadBalancers loadBalancingRules localNetworkGateways MX natGateways natRules networkGroups networkInterfaces \
        networkManagers networkProfiles networkSecurityGroups networkSecurityPerimeters networkWatchers NS \
        outboundEndpoints outboundRules p2sVpnGateways peerings privateDnsZoneGroups privateDnsZones \
        privateEndpointConnections privateEndpoints privateLinkServices probes PTR publicIPAddresses publicIPPrefixes \
        routeFilters routeMaps routes routeTables routingIntent ruleCollectionGroups ruleCollections \
        securityAdminConfigurations securityRules serviceEndpointPolicies SOA SRV staticMembers subnets \
        trafficManagerProfiles TXT virtualHubs virtualNetworkGateways virtualNetworkLinks virtualNetworkPeerings \
        virtualNetworks virtualWans vpnConnections vpnGateways vpnServerConfigurations vpnSites"),
    ("Microsoft.OperationalInsights", "clusters dataExports dataSources linkedServices queryPacks savedSearches \
        storageInsightConfigs tables workspaces"),
    ("Microsoft.OperationsManagement", "solutions"),
    ("Microsoft.RecoveryServices", "backupPolicies vaults"),
    ("Microsoft.Resources", "deployments deploymentScripts templateSpecs versions"),
    ("Microsoft.Search", "searchServices"),
    ("Microsoft.ServiceBus", "authorizationRules namespaces queues rules subscriptions topics"),
    ("Microsoft.ServiceNetworking", "associations frontends trafficControllers"),
    ("Microsoft.SignalRService", "signalR webPubSub"),
    ("Microsoft.Sql", "databases elasticPools failoverGroups firewallRules managedInstances servers \
        virtualNetworkRules"),
    ("Microsoft.Storage", "blobServices containers encryptionScopes fileServices localUsers objectReplicationPolicies \
        privateEndpointConnections queues queueServices shares storageAccounts tables tableServices"),
    ("Microsoft.StorageSync", "cloudEndpoints serverEndpoints storageSyncServices syncGroups"),
    ("Microsoft.Synapse", "bigDataPools sqlPools workspaces"),
    ("Microsoft.Web", "certificates connections functions hostingEnvironments hostNameBindings serverFarms sites \
        slots staticSites"),
];

/// The types that are attached to any scope, so that a group before them is their scope and not their group.
#[rustfmt::skip]
const EXTENSIONS: &[(&str, &str)] = &[
    ("Microsoft.Authorization", "policyAssignments policyExemptions roleAssignments roleAssignmentScheduleInstances \
        roleAssignmentScheduleRequests roleAssignmentSchedules roleDefinitions roleEligibilityScheduleInstances \
        roleEligibilityScheduleRequests roleEligibilitySchedules roleManagementPolicies \
        roleManagementPolicyAssignments"),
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
