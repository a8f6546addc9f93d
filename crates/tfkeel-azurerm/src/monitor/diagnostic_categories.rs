//! The categories of logs and metrics in a diagnostic setting.
//!
//! Azure keeps one list of each, and adds to it, switched off, the categories that a request did not name. Each list
//! has two arguments: one of the categories that are on, and an earlier one in which each has a switch.

use tfkeel_sdk::prelude::*;

const LOGS: &str = "properties.logs";
const METRICS: &str = "properties.metrics";
pub(super) const ARGUMENTS: &[&str] = &["enabled_log", "enabled_metric", "metric", "log"];

pub(super) fn fields() -> [Field; 4] {
    let log = Block::new([
        category("category_group", ["allLogs", "audit"]).doc("A group of categories, such as `allLogs` or `audit`."),
        category("category", ["kube-audit", "guard"]).doc("One category."),
        retention_policy(),
    ])
    .exactly_one_of(&["category_group", "category"]);
    let metric = Block::new([category("category", ["AllMetrics", "Transaction"])
        .required()
        .not_empty()
        .doc("The category, such as `AllMetrics`.")]);
    let logs = |name, fields| block_set(name, fields).key(&["category", "category_group"]).at(LOGS);
    let metrics = |name, fields| block_set(name, fields).key(&["category"]).at(METRICS).cleared_when_removed();
    let switch = || boolean("enabled").default(true).doc("Whether it is sent.");
    [
        logs("enabled_log", log.clone().marked_by("enabled", true))
            .written_by(|writing, setting| write(setting, LOGS, switched_on(&writing.value)))
            .doc("The logs that are sent."),
        logs("log", log.and([switch().tried_with("/enabled_metric", json!({}))]))
            .stands_for("enabled_log", without_switches)
            .compared_as(without_those_off)
            .doc("The earlier form of `enabled_log`."),
        metrics("enabled_metric", metric.clone().marked_by("enabled", true))
            .follows(&["metric"])
            .conflicts_with(&["metric"])
            .written_by(|writing, setting| match is_left_to(&writing, "metric") {
                true => Ok(()),
                false => write(setting, METRICS, switched_on(&writing.value)),
            })
            .doc("The metrics that are sent."),
        metrics("metric", metric.and([switch(), retention_policy()]))
            .follows(&["enabled_metric"])
            .compared_as(without_those_off)
            .written_by(|writing, setting| match is_left_to(&writing, "enabled_metric") {
                true => Ok(()),
                false => write(setting, METRICS, writing.value.items("").to_vec()),
            })
            .deprecated("Use `enabled_metric` instead.")
            .doc("The earlier form of `enabled_metric`."),
    ]
}

fn category(name: &'static str, examples: [&str; 2]) -> Field {
    examples.into_iter().fold(string(name).format(&format::ANY_CASE), Field::example)
}

fn retention_policy() -> Field {
    let policy = Block::new([
        boolean("enabled").required().doc("Whether it applies."),
        integer("days")
            .between(0, i64::MAX)
            .always_sent()
            .doc("For how many days a storage account keeps them; 0 for ever."),
    ]);
    block("retention_policy", policy)
        .deprecated("Azure has retired it. Use `azurerm_storage_management_policy` instead.")
        .doc("For how long a storage account keeps them.")
}

fn is_off(entry: &Value) -> bool {
    entry.get("enabled").as_bool() == Some(false)
}

fn without_those_off(entries: &Value) -> Value {
    let is_open = |entry: &Value| entry.is_unknown() || entry.get("enabled").is_unknown();
    if entries.is_unknown() || entries.items().iter().any(is_open) {
        return Value::Unknown;
    }
    entries.items().iter().filter(|entry| !is_off(entry)).cloned().collect()
}

fn without_switches(entries: &Value) -> Value {
    let bare = |entry: &Value| {
        Value::object(["category", "category_group", "retention_policy"].map(|name| (name, entry.get(name).clone())))
    };
    without_those_off(entries).items().iter().map(bare).collect()
}

fn switched_on(entries: &Json) -> Vec<Json> {
    entries.items("").iter().filter(|entry| entry.flag("enabled")).cloned().collect()
}

/// Whether this argument is unset, and the `other` one says what is to be sent.
fn is_left_to(writing: &Writing<'_>, other: &str) -> bool {
    writing.value.is_null() && !writing.siblings.get(other).is_unknown()
}

/// Azure refuses categories beside groups even if they are off, so others are named only to switch the last ones off.
fn write(setting: &mut Json, at: &str, mut entries: Vec<Json>) -> Result<(), String> {
    if entries.is_empty() {
        entries = setting.items(at).to_vec();
        entries.iter_mut().for_each(|entry| entry.put("enabled", false));
    }
    setting.put(at, entries);
    Ok(())
}

/// Azure accepts a setting that sends nothing, and does not keep it.
pub(super) fn check(setting: &Value, report: &mut Report<'_>) {
    let sends_nothing = |name: &&str| without_those_off(setting.get(name)) == Value::List(Vec::new());
    if let Some(given) = ARGUMENTS.iter().find(|name| setting.has(name)).filter(|_| ARGUMENTS.iter().all(sends_nothing))
    {
        report.error(given, "has nothing enabled, nor has any other block. Enable a log or a metric.");
    }
}
