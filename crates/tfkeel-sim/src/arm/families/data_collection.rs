//! Data collection endpoints and rules, and their associations with what they monitor.

use serde_json::{Value, json};

use crate::arm::kind::{Kind, Placement, is_name};
use crate::arm::rule::Rule::{OneOf, ReadOnly, Reference, Required};
use crate::arm::write::Write;
use crate::generate;
use crate::json::{Json, each};
use crate::reply::{Refusal, ensure};

pub(super) const KINDS: &[Kind] = &[ENDPOINT, RULE, ASSOCIATION];

const VERSIONS: &[&str] = &["2021-04-01", "2022-06-01", "2023-03-11", "2024-03-11"];

const ENDPOINT: Kind = Kind {
    name: "Microsoft.Insights/dataCollectionEndpoints",
    versions: VERSIONS,
    valid_name: |name| is_name(name, 3..=44, "-") && !name.starts_with('-') && !name.ends_with('-'),
    rules: &[
        OneOf("/kind", "Linux Windows"),
        OneOf("networkAcls.publicNetworkAccess", "Enabled Disabled SecuredByPerimeter"),
        ReadOnly("immutableId"),
        ReadOnly("configurationAccess"),
        ReadOnly("logsIngestion"),
        ReadOnly("metricsIngestion"),
    ],
    accept: accept_endpoint,
    ..Kind::PLAIN
};

const RULE: Kind = Kind {
    name: "Microsoft.Insights/dataCollectionRules",
    versions: VERSIONS,
    valid_name: |name| is_name(name, 1..=64, "-_."),
    rules: &[
        Required("dataSources.extensions.*.extensionName"),
        Required("dataSources.logFiles.*.streams"),
        Required("dataSources.logFiles.*.filePatterns"),
        Required("dataSources.logFiles.*.format"),
        Required("dataSources.logFiles.*.settings.text.recordStartTimestampFormat"),
        Required("dataSources.iisLogs.*.streams"),
        Required("dataSources.windowsFirewallLogs.*.streams"),
        Required("dataSources.platformTelemetry.*.streams"),
        OneOf("dataSources.logFiles.*.format", "json text"),
        OneOf("streamDeclarations.*.columns.*.type", "string int long real boolean datetime dynamic"),
        Reference("dataCollectionEndpointId"),
        Reference("destinations.logAnalytics.*.workspaceResourceId"),
        Reference("destinations.monitoringAccounts.*.accountResourceId"),
        Reference("destinations.*.*.storageAccountResourceId"),
        ReadOnly("immutableId"),
    ],
    accept: accept_rule,
    ..Kind::PLAIN
};

const ASSOCIATION: Kind = Kind {
    name: "Microsoft.Insights/dataCollectionRuleAssociations",
    versions: VERSIONS,
    placement: Placement::Extension,
    rules: &[Reference("dataCollectionRuleId"), Reference("dataCollectionEndpointId")],
    accept: accept_association,
    ..Kind::PLAIN
};

fn accept_endpoint(write: &mut Write) -> Result<(), Refusal> {
    let host = format!("https://{}-{}.{}-1", write.name.to_lowercase(), generate::hex(4), write.body.text("location"));
    write.fill(json!({
        "immutableId": format!("dce-{}", generate::hex(32)),
        "configurationAccess": {"endpoint": format!("{host}.handler.control.monitor.azure.com")},
        "logsIngestion": {"endpoint": format!("{host}.ingest.monitor.azure.com")},
        "metricsIngestion": {"endpoint": format!("{host}.metrics.ingest.monitor.azure.com")},
        "networkAcls": {"publicNetworkAccess": "Enabled"},
    }));
    Ok(())
}

fn accept_rule(write: &mut Write) -> Result<(), Refusal> {
    let keeps_kind = !write.earlier.has("kind") || write.earlier.is("kind", write.body.text("kind"));
    ensure(keeps_kind, 400, "InvalidPayload", "The kind of a rule cannot be changed.")?;
    let rule = write.properties();
    let names: Vec<&Value> = [each(rule, "destinations.*.*.name"), each(rule, "destinations.*.name")].concat();
    for used in each(rule, "dataFlows.*.destinations.*") {
        let is_defined = names.contains(&used) || !write.settings.check_references;
        ensure(is_defined, 400, "InvalidPayload", format!("The destination {used} is not defined."))?;
    }

    for workspace in write.body.items_mut("properties.destinations.logAnalytics") {
        let found = write.store.get(workspace.text("workspaceResourceId"));
        workspace.unset("workspaceId");
        workspace.merge(json!({"workspaceId": found.map(|found| found.copy("properties.customerId"))}));
    }
    write.fill(json!({"immutableId": format!("dcr-{}", generate::hex(32))}));
    Ok(())
}

fn accept_association(write: &mut Write) -> Result<(), Refusal> {
    let [of_rule, of_endpoint] =
        ["dataCollectionRuleId", "dataCollectionEndpointId"].map(|at| write.properties().has(at));
    ensure(of_rule != of_endpoint, 400, "InvalidPayload", "An association is with either a rule or an endpoint.")?;
    write.set("provisioningState", "Succeeded");
    Ok(())
}
