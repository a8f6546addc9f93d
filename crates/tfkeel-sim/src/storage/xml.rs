//! The data plane's XML as JSON, and back. `<HourMetrics>` is the field `hourMetrics`; an element
//! that may be repeated is a list; and the few numbers and flags are known by name.

use roxmltree::{Document, Node};
use serde_json::{Value, json};

use crate::call::Call;
use crate::json::Json;
use crate::reply::{Refusal, Reply, ensure};

const REPEATED: &[&str] = &["corsRule", "signedIdentifier"];
const NUMBERS: &[&str] = &["days", "maxAgeInSeconds"];
const FLAGS: &[&str] = &["allowPermanentDelete", "delete", "enabled", "includeAPIs", "read", "write"];

/// Far more than a valid body has. The parser recurses, and this bounds how deep.
const TAG_LIMIT: usize = 400;

/// The content of the request's root element, which must be called `root`.
pub(super) fn parse(call: &Call, root: &str) -> Result<Value, Refusal> {
    let text = String::from_utf8_lossy(&call.body);
    ensure(text.matches('<').count() <= TAG_LIMIT, 400, "InvalidXmlDocument", "The XML has too many elements.")?;
    let document =
        Document::parse(&text).map_err(|error| Refusal::new(400, "InvalidXmlDocument", error.to_string()))?;
    let element = document.root_element();
    ensure(element.has_tag_name(root), 400, "InvalidXmlDocument", format!("The root element must be {root}."))?;
    fields(element)
}

pub(super) fn reply(status: u16, root: &str, content: &Value) -> Reply {
    Reply::text(
        status,
        "application/xml",
        format!(r#"<?xml version="1.0" encoding="utf-8"?>{}"#, element(root, content)),
    )
}

fn fields(parent: Node) -> Result<Value, Refusal> {
    let mut object = json!({});
    for child in parent.children().filter(Node::is_element) {
        let name = with_first_letter(child.tag_name().name(), char::to_ascii_lowercase);
        let value = if child.children().any(|node| node.is_element()) { fields(child)? } else { leaf(&name, child)? };
        if REPEATED.contains(&name.as_str()) {
            object.set(&name, [object.items(&name), &[value]].concat());
        } else {
            object.set(&name, value);
        }
    }
    Ok(object)
}

fn leaf(name: &str, node: Node) -> Result<Value, Refusal> {
    let text = node.text().unwrap_or_default();
    let value = if NUMBERS.contains(&name) {
        text.parse::<i64>().ok().map(Value::from)
    } else if FLAGS.contains(&name) {
        text.parse::<bool>().ok().map(Value::from)
    } else {
        Some(text.into())
    };
    value.ok_or_else(|| Refusal::new(400, "InvalidXmlNodeValue", format!("The value of {name} is not valid.")))
}

fn element(name: &str, value: &Value) -> String {
    let content = match value {
        Value::Null => return String::new(),
        Value::Array(items) => return items.iter().map(|item| element(name, item)).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| element(name, field)).collect(),
        Value::String(text) => text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
        other => other.to_string(),
    };
    let tag = with_first_letter(name, char::to_ascii_uppercase);
    format!("<{tag}>{content}</{tag}>")
}

fn with_first_letter(name: &str, change: fn(&char) -> char) -> String {
    let mut letters = name.chars();
    letters.next().iter().map(change).chain(letters).collect()
}
