//! Logging, metrics, CORS and the static website of a service.

use serde_json::{Value, json};

use super::xml;
use crate::call::Call;
use crate::json::Json;
use crate::reply::{Refusal, Reply};

const ROOT: &str = "StorageServiceProperties";

/// The sections that have the same shape here as in Resource Manager.
const SECTIONS: &[&str] = &["logging", "hourMetrics", "minuteMetrics", "deleteRetentionPolicy", "staticWebsite"];

/// The fields of a CORS rule that are lists there, and are joined by commas here.
const LISTS: [&str; 4] = ["allowedHeaders", "allowedMethods", "allowedOrigins", "exposedHeaders"];

pub(super) fn read(service: &Value) -> Reply {
    let mut rules = service.items("properties.cors.corsRules").to_vec();
    for rule in &mut rules {
        for list in LISTS {
            rule.set(list, Vec::from_iter(rule.items(list).iter().map(|item| item.text(""))).join(","));
        }
    }
    let mut content = json!({"cors": {"corsRule": rules}});
    content.inherit(&service.copy("properties"), SECTIONS);
    xml::reply(200, ROOT, &content)
}

/// The request as the body of a write to Resource Manager.
pub(super) fn parse(call: &Call) -> Result<Value, Refusal> {
    let content = xml::parse(call, ROOT)?;
    let mut properties = json!({});
    properties.inherit(&content, SECTIONS);
    // The service forgets the settings of what is switched off.
    for switched in
        ["staticWebsite", "logging.retentionPolicy", "hourMetrics.retentionPolicy", "minuteMetrics.retentionPolicy"]
    {
        if let Some(section) = properties.at_mut(switched).filter(|section| !section.flag("enabled")) {
            *section = json!({"enabled": false});
        }
    }
    if content.has("cors") {
        let mut rules = content.items("cors.corsRule").to_vec();
        for rule in &mut rules {
            for list in LISTS {
                rule.set(list, Value::from_iter(rule.text(list).split(',')));
            }
        }
        properties.set("cors.corsRules", rules);
    }
    Ok(json!({"properties": properties}))
}
