//! Opening what an earlier release, ours or upstream's, has stored.

use tfkeel_plugin::Stored;
use tfkeel_value::state;

use crate::{Block, Error, Identity, Json, Resource, Result, Type, Value, declare::Syntax, engine::configured};

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::new(
        "Cannot read the stored state",
        format!("{cause}. Restore the state from a backup, or remove the resource from it and import it."),
    )
}

impl<C: Send + Sync + 'static> Resource<C> {
    pub(super) fn value_type(&self) -> &Type {
        self.ty.get_or_init(|| self.block.value_type())
    }

    pub(super) fn open_state(&self, stored: Stored<'_>) -> Result<Value> {
        if stored.json.is_empty() {
            return Err(unreadable(
                "It is in the format of Terraform 0.11, which one apply with Terraform 0.12 and the old provider converts",
            ));
        }
        let upgrades =
            usize::try_from(stored.version).ok().and_then(|version| self.upgrades.get(version..)).ok_or_else(|| {
                let detail = format!(
                    "It has schema version {}, and this provider knows {}. Use a newer one.",
                    stored.version,
                    self.version()
                );
                Error::new("The state is from a newer provider", detail)
            })?;
        let mut value = if upgrades.is_empty() {
            state::decode(stored.json, self.value_type())
        } else {
            let mut json: Json = serde_json::from_slice(stored.json).map_err(|_| unreadable("It is not JSON"))?;
            upgrades.iter().for_each(|upgrade| upgrade(&mut json));
            state::decode(json.to_string().as_bytes(), self.value_type())
        }
        .map_err(unreadable)?;
        fill_blocks(&self.block, &mut value);
        configured::respell(&self.block, &mut value);
        Ok(value)
    }

    /// The identity of `state`; `held` if the state does not tell, or the type has none.
    pub(super) fn identity_of(&self, state: &Value, held: Value) -> Value {
        match &self.identity {
            _ if state.is_null() => Value::Null,
            // Terraform and upstream both refuse an identity that changes, so a stored one stays as it is spelt.
            Some(identity) if held.is_empty() => (identity.of_state)(state).unwrap_or(held),
            _ => held,
        }
    }
}

impl Identity {
    pub(super) fn open(&self, stored: Stored<'_>) -> Result<Value> {
        if stored.json.is_empty() {
            Ok(Value::Null)
        } else {
            state::decode(stored.json, &self.value_type()).map_err(unreadable)
        }
    }
}

/// Blocks that a state lacks are an empty list, never null.
fn fill_blocks(block: &Block, object: &mut Value) {
    let Value::Map(entries) = object else { return };
    for field in &block.fields {
        match (field.nested(), entries.get_mut(field.name)) {
            (Some(nested), Some(value @ Value::Null)) if nested.syntax == Syntax::Block => {
                *value = nested.holding(Vec::new())
            }
            (Some(nested), Some(Value::List(items))) => {
                // Upstream stores null for a block with nothing in it.
                for item in items {
                    if item.is_null() {
                        *item = nested.block.build(|_| Value::Null);
                    }
                    fill_blocks(&nested.block, item);
                }
            }
            (Some(nested), Some(single)) => fill_blocks(&nested.block, single),
            _ => {}
        }
    }
}
