//! Azure Monitor workspaces and diagnostic settings.

use serde_json::{Value, json};

use super::log_analytics::lower_case_words;
use crate::arm::groups;
use crate::arm::kind::{Kind, Pace, Placement, is_name};
use crate::arm::rule::Rule::{OneOf, Range, ReadOnly, Reference, Required};
use crate::arm::write::Write;
use crate::generate;
use crate::json::Json;
use crate::reply::{Refusal, ensure};

pub(super) const KINDS: &[Kind] = &[ACCOUNT, DIAGNOSTIC_SETTING];

const DESTINATIONS: [&str; 4] =
    ["workspaceId", "storageAccountId", "eventHubAuthorizationRuleId", "marketplacePartnerId"];

const ACCOUNT: Kind = Kind {
    name: "Microsoft.Monitor/accounts",
    versions: &["2021-06-03-preview", "2023-04-03", "2025-10-03"],
    valid_name: |name| is_name(name, 3..=44, "-") && !name.starts_with('-') && !name.ends_with('-'),
    rules: &[
        OneOf("publicNetworkAccess", "Enabled Disabled"),
        ReadOnly("accountId"),
        ReadOnly("metrics"),
        ReadOnly("defaultIngestionSettings"),
    ],
    accept: accept_account,
    present: lower_case_words,
    delete: Pace::AsyncOperation,
    created: 200,
    ..Kind::PLAIN
};

const DIAGNOSTIC_SETTING: Kind = Kind {
    name: "Microsoft.Insights/diagnosticSettings",
    versions: &["2017-05-01-preview", "2021-05-01-preview"],
    placement: Placement::Extension,
    valid_name: |name| name.len() <= 260 && !name.contains(|letter| r"<>*%&:\?+/".contains(letter)),
    rules: &[
        Required("logs.*.enabled"),
        Required("metrics.*.enabled"),
        Required("logs.*.retentionPolicy.enabled"),
        Required("logs.*.retentionPolicy.days"),
        Required("metrics.*.retentionPolicy.enabled"),
        Required("metrics.*.retentionPolicy.days"),
        Range("logs.*.retentionPolicy.days", 0, i64::MAX),
        Range("metrics.*.retentionPolicy.days", 0, i64::MAX),
        OneOf("logAnalyticsDestinationType", "Dedicated AzureDiagnostics"),
        Reference("workspaceId"),
        Reference("storageAccountId"),
        Reference("eventHubAuthorizationRuleId"),
    ],
    accept: accept_setting,
    created: 200,
    ..Kind::PLAIN
};

fn accept_account(write: &mut Write) -> Result<(), Refusal> {
    let (name, location, account) = (write.name.to_lowercase(), write.body.text("location"), generate::guid());
    let managed = groups::id(&format!("MA_{name}_{location}_managed")) + "/providers/Microsoft.Insights";
    write.fill(json!({
        "accountId": account,
        "publicNetworkAccess": "Enabled",
        "metrics": {
            "prometheusQueryEndpoint": format!("https://{name}-{}.{location}.prometheus.monitor.azure.com", generate::hex(16)),
            "internalId": format!("mac_{account}"),
        },
        "defaultIngestionSettings": {
            "dataCollectionRuleResourceId": format!("{managed}/dataCollectionRules/{name}"),
            "dataCollectionEndpointResourceId": format!("{managed}/dataCollectionEndpoints/{name}"),
        },
    }));
    Ok(())
}

fn accept_setting(write: &mut Write) -> Result<(), Refusal> {
    let setting = write.properties();
    let refuse_unless = |rule, message| ensure(rule, 400, "BadRequest", message);
    let (mut logs, mut metrics) = (setting.items("logs").to_vec(), setting.items("metrics").to_vec());
    let has_categories = logs.iter().any(|log| log.has("category"));
    refuse_unless(DESTINATIONS.iter().any(|at| setting.has(at)), "At least one destination is needed.")?;
    refuse_unless(logs.iter().chain(&metrics).any(|entry| entry.flag("enabled")), "Nothing is enabled.")?;
    refuse_unless(
        !(has_categories && logs.iter().any(|log| log.has("categoryGroup"))),
        "Log categories and category groups cannot be mixed.",
    )?;

    // Every target is taken to offer these.
    complete(&mut logs, "categoryGroup", if has_categories { &[] } else { &["allLogs", "audit"] });
    complete(&mut metrics, "category", &["AllMetrics"]);
    write.set("logs", logs);
    write.set("metrics", metrics);
    if write.properties().text("eventHubName").is_empty() {
        write.unset("eventHubName");
    }
    Ok(())
}

/// Adds, switched off, what is `offered` and was not named.
fn complete(entries: &mut Vec<Value>, key: &str, offered: &[&str]) {
    for name in offered {
        if !entries.iter().any(|entry| entry.is(key, name)) {
            entries.push(json!({key: name, "enabled": false}));
        }
    }
    entries.iter_mut().for_each(|entry| entry.set_default("retentionPolicy", json!({"enabled": false, "days": 0})));
}
