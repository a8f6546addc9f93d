//! The IDs of logs and metrics.

use crate::arm::IdType;

pub static LOG_ANALYTICS_WORKSPACE: IdType = IdType::new(
    "Log Analytics workspace",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.OperationalInsights/workspaces/{name}",
    |id| LOG_ANALYTICS_WORKSPACE.matches(id),
);
pub static LOG_ANALYTICS_SOLUTION: IdType = IdType::new(
    "Log Analytics solution",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.OperationsManagement/solutions/{name}",
    |id| LOG_ANALYTICS_SOLUTION.matches(id),
);
pub static MONITOR_WORKSPACE: IdType = IdType::new(
    "Azure Monitor workspace",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Monitor/accounts/{name}",
    |id| MONITOR_WORKSPACE.matches(id),
);
pub static DIAGNOSTIC_SETTING: IdType = IdType::new(
    "diagnostic setting",
    "{target_resource_id}/providers/Microsoft.Insights/diagnosticSettings/{name}",
    |id| DIAGNOSTIC_SETTING.matches(id),
);
pub static DATA_COLLECTION_ENDPOINT: IdType = IdType::new(
    "data collection endpoint",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Insights/dataCollectionEndpoints/{name}",
    |id| DATA_COLLECTION_ENDPOINT.matches(id),
);
pub static DATA_COLLECTION_RULE: IdType = IdType::new(
    "data collection rule",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Insights/dataCollectionRules/{name}",
    |id| DATA_COLLECTION_RULE.matches(id),
);
pub static DATA_COLLECTION_ASSOCIATION: IdType = IdType::new(
    "data collection rule association",
    "{target_resource_id}/providers/Microsoft.Insights/dataCollectionRuleAssociations/{name}",
    |id| DATA_COLLECTION_ASSOCIATION.matches(id),
);
pub static EVENT_HUB: IdType = IdType::new(
    "event hub",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.EventHub/namespaces/{namespace_name}/eventhubs/{name}",
    |id| EVENT_HUB.matches(id),
);
pub static EVENT_HUB_AUTHORIZATION_RULE: IdType = IdType::new(
    "authorization rule of an Event Hubs namespace",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.EventHub/namespaces/{namespace_name}/authorizationRules/{name}",
    |id| EVENT_HUB_AUTHORIZATION_RULE.matches(id),
);

pub(super) static ALL: &[&IdType] = &[
    &LOG_ANALYTICS_WORKSPACE,
    &LOG_ANALYTICS_SOLUTION,
    &MONITOR_WORKSPACE,
    &DIAGNOSTIC_SETTING,
    &DATA_COLLECTION_ENDPOINT,
    &DATA_COLLECTION_RULE,
    &DATA_COLLECTION_ASSOCIATION,
    &EVENT_HUB,
    &EVENT_HUB_AUTHORIZATION_RULE,
];
