//! The IDs of logs and metrics.

use crate::arm::IdType;

pub static LOG_ANALYTICS_WORKSPACE: IdType = IdType::new(
    "Log Analytics workspace",
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.OperationalInsights/workspaces/{name}",
    |id| LOG_ANALYTICS_WORKSPACE.matches(id),
);

pub(super) static ALL: &[&IdType] = &[&LOG_ANALYTICS_WORKSPACE];
