//! The parts of `show -json` that a check looks at.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Plan {
    resource_changes: Vec<ResourceChange>,
    output_changes: BTreeMap<String, Change>,
    prior_state: PriorState,
    configuration: Root,
}

#[derive(Deserialize)]
struct ResourceChange {
    address: String,
    deposed: Option<String>,
    change: Change,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Change {
    actions: Vec<String>,
    pub before: Value,
    pub before_sensitive: Value,
    pub after: Value,
    pub after_unknown: Value,
    pub after_sensitive: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PriorState {
    values: Root,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Root {
    root_module: Module,
}

/// Of the state, with `child_modules`, or of the configuration, with `module_calls`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Module {
    resources: Vec<Resource>,
    child_modules: Vec<Module>,
    module_calls: BTreeMap<String, ModuleCall>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ModuleCall {
    module: Module,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Resource {
    mode: String,
    r#type: String,
    schema_version: u64,
    identity_schema_version: u64,
    identity: Option<IgnoredAny>,
}

impl Change {
    /// Such as `update`, or `delete, create`.
    pub fn action(&self) -> String {
        self.actions.join(", ")
    }

    pub fn is_no_op(&self) -> bool {
        self.actions == ["no-op"]
    }
}

impl Module {
    fn all_resources(&self) -> Vec<&Resource> {
        let children = self.child_modules.iter().chain(self.module_calls.values().map(|call| &call.module));
        self.resources.iter().chain(children.flat_map(Self::all_resources)).collect()
    }
}

impl Plan {
    pub fn parse(json: &str) -> Result<Self> {
        // The parser's own message may quote a value.
        serde_json::from_str(json).map_err(|error| {
            anyhow!(
                "`show -json` gave no plan that can be read (line {}, column {}). If the client runs behind a wrapper \
                 that adds to its output, name the real one with --client",
                error.line(),
                error.column()
            )
        })
    }

    /// By address. An output's is `output.NAME`.
    pub fn changes(&self) -> BTreeMap<String, &Change> {
        let resources = self.resource_changes.iter().map(|resource| match &resource.deposed {
            Some(key) => (format!("{} (deposed {key})", resource.address), &resource.change),
            None => (resource.address.clone(), &resource.change),
        });
        resources.chain(self.output_changes.iter().map(|(name, change)| (format!("output.{name}"), change))).collect()
    }

    pub fn count_changes(&self) -> usize {
        self.changes().values().filter(|change| !change.is_no_op()).count()
    }

    /// The mode and type of everything in the configuration or the state.
    pub fn types(&self) -> BTreeSet<(String, String)> {
        let resources = [&self.configuration, &self.prior_state.values].map(|root| root.root_module.all_resources());
        resources.concat().into_iter().map(|resource| (resource.mode.clone(), resource.r#type.clone())).collect()
    }

    /// The types that this plan's providers store in a later version than those of `other` can read.
    pub fn newer_types_than(&self, other: &Self) -> BTreeSet<String> {
        let [ours, theirs] = [self, other].map(|plan| {
            let managed =
                plan.prior_state.values.root_module.all_resources().into_iter().filter(|it| it.mode == "managed");
            managed.map(|resource| (&resource.r#type, resource)).collect::<BTreeMap<_, _>>()
        });
        let is_newer = |ours: &&Resource| {
            theirs.get(&ours.r#type).is_some_and(|theirs| {
                ours.schema_version > theirs.schema_version
                    || ours.identity_schema_version > theirs.identity_schema_version
                    // Terraform cannot decode an identity, of any version, for a provider that has none.
                    || ours.identity.is_some() && theirs.identity.is_none()
            })
        };
        ours.into_values().filter(is_newer).map(|resource| resource.r#type.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_type_is_one_way_if_its_schema_or_its_identity_is_newer() {
        let plan = |schema: u64, identity: u64| {
            let resources = json!([
                {"mode": "managed", "type": "a", "schema_version": schema},
                {"mode": "managed", "type": "b", "identity_schema_version": identity},
                {"mode": "data", "type": "c", "schema_version": schema},
            ]);
            let state = json!({"values": {"root_module": {"child_modules": [{"resources": resources}]}}});
            Plan::parse(&json!({"prior_state": state}).to_string()).unwrap()
        };
        assert_eq!(plan(2, 1).newer_types_than(&plan(1, 0)), BTreeSet::from(["a".into(), "b".into()]));
        assert_eq!(plan(1, 0).newer_types_than(&plan(2, 0)), BTreeSet::new());
    }
}
