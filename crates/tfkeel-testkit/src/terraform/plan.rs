//! A saved plan, as the client's `show -json` describes it.

use serde::Deserialize;
use serde_json::Value;

use super::Run;

/// What an apply would do.
#[derive(Debug)]
pub struct Plan {
    /// What `plan` printed.
    pub run: Run,
    /// The whole plan, with its sensitive values.
    pub json: Value,
    resources: Vec<ResourceChange>,
}

/// What is planned for one resource.
#[derive(Debug, Deserialize)]
pub struct Change {
    /// `create`, `read`, `update`, `delete` or `no-op`; a replacement has two.
    pub actions: Vec<String>,
    /// The attributes that are known.
    #[serde(default)]
    pub after: Value,
    /// The same shape, with `true` for each value that is not known yet.
    #[serde(default)]
    pub after_unknown: Value,
}

#[derive(Debug, Deserialize)]
struct ResourceChange {
    address: String,
    change: Change,
}

impl Plan {
    pub(super) fn new(run: Run, json: Value) -> serde_json::Result<Self> {
        let resources = json.get("resource_changes").map(Vec::deserialize).transpose()?.unwrap_or_default();
        Ok(Self { run, json, resources })
    }

    /// What is planned for the resource at `address`.
    pub fn change(&self, address: &str) -> Option<&Change> {
        self.resources.iter().find(|resource| resource.address == address).map(|resource| &resource.change)
    }

    /// The addresses of the resources and outputs that something is planned for.
    pub fn changed(&self) -> Vec<String> {
        let resources = self.resources.iter().filter(|resource| resource.change.actions != ["no-op"]);
        let outputs = self.json.get("output_changes").and_then(Value::as_object).into_iter().flatten();
        let outputs = outputs.filter(|(_, change)| change.pointer("/actions/0").is_some_and(|first| first != "no-op"));
        resources
            .map(|resource| resource.address.clone())
            .chain(outputs.map(|(name, _)| format!("output.{name}")))
            .collect()
    }
}
