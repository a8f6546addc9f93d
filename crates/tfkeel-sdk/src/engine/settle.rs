//! The unknowns of a plan at apply: first those that the configuration fills, then those that the service does.

use super::{compare::Side, pair, validate::check_scalar};
use crate::{
    Block, Error, Path, Result, Step, Value,
    declare::{Nested, Nesting},
};

/// The element of `others` that goes with this planned one. A list that we planned has kept its order.
fn counterpart<'a>(nested: &Nested, element: &Value, index: usize, others: &'a [Value], side: Side) -> &'a Value {
    let by_key = match side {
        Side::Config if nested.nesting == Nesting::List => None,
        Side::Config => others
            .iter()
            .find(|other| super::compare::keys(nested, other, element, side) != super::compare::Likeness::Differs),
        _ => pair::partner(nested, element, index, others, side),
    };
    by_key.or(others.get(index)).unwrap_or(&Value::Null)
}

/// The plan with the values that it withheld: credentials, and write-only ones.
///
/// Nothing else is taken from the configuration, which at apply does not heed `ignore_changes`.
pub(crate) fn with_withheld(block: &Block, planned: &Value, config: &Value, path: &Path) -> Result<Value> {
    let mut entries = Vec::with_capacity(block.fields.len());
    for field in &block.fields {
        let (planned, config) = (planned.get(field.name), config.get(field.name));
        let path = || path.join(Step::Attribute(field.name.into()));
        let value = match field.nested() {
            _ if field.write_only.is_some() => config.clone(),
            _ if planned.is_unknown() && field.credential && config.is_empty() && field.is_required() => {
                let detail =
                    format!("{} is still empty now that everything it depends on exists. Give it a value.", path());
                return Err(Error::new("Empty credential", detail).at(path()));
            }
            _ if planned.is_unknown() && !(field.is_computed() && field.is_unset(config)) => {
                check_scalar(field, config).map_err(|expected| super::validate::invalid(&path(), None, &expected))?;
                field.or_default(config).clone()
            }
            Some(nested) if !nested.elements(planned).is_empty() => {
                let elements = nested.elements(planned).iter().enumerate().map(|(index, element)| {
                    let config = counterpart(nested, element, index, nested.elements(config), Side::Config);
                    let path = if nested.nesting == Nesting::List { path().join(Step::Index(index)) } else { path() };
                    with_withheld(&nested.block, element, config, &path)
                });
                nested.holding(elements.collect::<Result<_>>()?)
            }
            _ => planned.clone(),
        };
        entries.push((field.name, value));
    }
    Ok(Value::object(entries))
}

/// The plan, with each unknown taken from `observed`. Every known value stays.
pub(crate) fn fill(block: &Block, planned: &Value, observed: &Value) -> Value {
    block.build(|field| {
        let (planned, observed) = (planned.get(field.name), observed.get(field.name));
        match field.nested() {
            _ if !planned.has_unknown() => planned.clone(),
            Some(nested) if !planned.is_unknown() => {
                let filled = nested.elements(planned).iter().enumerate().map(|(index, element)| {
                    fill(
                        &nested.block,
                        element,
                        counterpart(nested, element, index, nested.elements(observed), Side::State),
                    )
                });
                nested.holding(filled.collect())
            }
            Some(nested) if observed.is_null() => nested.holding(Vec::new()),
            _ => observed.clone(),
        }
    })
}

/// `value` with nothing in place of each unknown or write-only value, for an object that was left half made.
pub(crate) fn known(block: &Block, value: &Value) -> Value {
    block.build(|field| {
        let value = value.get(field.name);
        match field.nested() {
            Some(nested) => {
                nested.holding(nested.elements(value).iter().map(|element| known(&nested.block, element)).collect())
            }
            None if value.has_unknown() || field.write_only.is_some() => Value::Null,
            None => value.clone(),
        }
    })
}
