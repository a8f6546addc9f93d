//! The `variables` of variable groups and build definitions, and their secrets.

use std::collections::HashSet;

use serde_json::Value;

use super::context::invalid;
use crate::json::Json;
use crate::reply::Refusal;

/// Checks the variables of a write. A secret sent without a value keeps the one it had.
pub(super) fn accept(body: &mut Value, earlier: &Value) -> Result<(), Refusal> {
    let mut names = HashSet::new();
    for (name, variable) in body.fields_mut("variables") {
        if name.trim().is_empty() || !names.insert(name.to_lowercase()) {
            return Err(invalid(format!("The variable name '{name}' is blank, or is used twice.")));
        }
        if !variable.is_object() {
            return Err(invalid(format!("The variable '{name}' must be an object.")));
        }
        let before = earlier.at("variables").and_then(|variables| variables.get(name));
        if let Some(before) = before.filter(|before| before.flag("isSecret") && variable.flag("isSecret")) {
            variable.inherit(before, &["value"]);
        }
        // The service leaves out flags that are false.
        for flag in ["isSecret", "isReadOnly", "allowOverride"] {
            if !variable.flag(flag) {
                variable.unset(flag);
            }
        }
    }
    Ok(())
}

pub(super) fn hide_secrets(body: &mut Value) {
    for (_, variable) in body.fields_mut("variables").filter(|(_, variable)| variable.flag("isSecret")) {
        variable.set("value", Value::Null);
    }
}
