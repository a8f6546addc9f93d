//! The state that a configuration asks for.
//!
//! Terraform plans twice, the second time with nothing unknown, and the two must agree. So each value is decided from
//! its own configuration and prior value alone, and one that could come out in more than one way is unknown.

use std::collections::BTreeSet;

use super::{
    compare::{self, Likeness, Side},
    configured::Trail,
    pair,
    validate::Scope,
};
use crate::{
    Block, Type, Value, contract,
    declare::{Nested, Nesting, Shape, Spec},
};

/// The plan for `config`, before [`loosen`]. `deliberate` is what the last apply noted of its configuration.
pub(crate) fn plan(block: &Block, config: &Value, prior: &Value, deliberate: &BTreeSet<String>) -> Value {
    Planner { deliberate }.block(block, config, Some(prior).filter(|prior| !prior.is_null()), Trail::Root)
}

struct Planner<'a> {
    deliberate: &'a BTreeSet<String>,
}

impl Planner<'_> {
    /// `prior` is `None` for an object that is new. `trail` leads to it in the prior state.
    fn block(&self, block: &Block, config: &Value, prior: Option<&Value>, trail: Trail<'_>) -> Value {
        block.build(|field| {
            self.field(
                field,
                config.get(field.name),
                prior.map(|prior| prior.get(field.name)),
                Trail::Field(&trail, field.name),
            )
        })
    }

    fn field(&self, field: &Spec, config: &Value, prior: Option<&Value>, trail: Trail<'_>) -> Value {
        let was_deliberate =
            || (field.zero_differs || field.cleared_when_removed) && self.deliberate.contains(&trail.spelt());
        match &field.shape {
            _ if field.write_only.is_some() => Value::Null,
            _ if config.is_unknown() => Value::Unknown,
            _ if field.is_computed() && field.is_unset(config) && field.default.is_none() => match prior {
                Some(prior) if !(field.cleared_when_removed && was_deliberate()) => prior.clone(),
                _ => Value::Unknown,
            },
            _ if config.is_null()
                && let Some(former) = field.formerly_default.as_ref().filter(|former| prior == Some(former))
                && !self.deliberate.contains(&trail.spelt()) =>
            {
                former.clone()
            }
            Shape::Leaf(ty) => leaf(field, ty, config, prior.filter(|_| !(config.is_null() && was_deliberate()))),
            Shape::Nested(nested) => self.nested(field, nested, config, prior, trail),
        }
    }

    fn nested(&self, field: &Spec, nested: &Nested, config: &Value, prior: Option<&Value>, trail: Trail<'_>) -> Value {
        let (wanted, held) = (nested.elements(config), prior.map_or(&[][..], |prior| nested.elements(prior)));
        if wanted.is_empty() {
            return match prior.filter(|prior| compare::fields(field, config, prior, Side::State) == Likeness::Same) {
                Some(prior) => prior.clone(),
                None if nested.syntax == crate::declare::Syntax::Block => nested.holding(Vec::new()),
                None => config.clone(),
            };
        }
        if wanted.iter().any(Value::is_unknown) {
            return Value::Unknown;
        }
        let planned = wanted.iter().enumerate().map(|(index, element)| {
            let outcomes = pair::candidates(nested, element, index, held, Side::Config).into_iter().map(|position| {
                let trail = trail.element(nested.nesting, position.unwrap_or(index));
                self.block(&nested.block, element, position.and_then(|position| held.get(position)), trail)
            });
            outcomes.reduce(|a, b| either(&nested.block, &a, &b)).unwrap_or_default()
        });
        let planned = nested.holding(planned.collect());
        match prior.filter(|_| field.compared_as.is_some()) {
            Some(prior) => unless_rearranged(field, config, planned, prior),
            None => planned,
        }
    }
}

/// `prior`, if `planned` only [arranges](crate::Field::compared_as) it in another way.
fn unless_rearranged(field: &Spec, config: &Value, planned: Value, prior: &Value) -> Value {
    match compare::fields(field, config, prior, Side::Config) {
        Likeness::Same => prior.clone(),
        Likeness::Maybe if contract::disagreement(&field.value_type(), &planned, prior).is_some() => Value::Unknown,
        _ => planned,
    }
}

fn leaf(field: &Spec, ty: &Type, config: &Value, prior: Option<&Value>) -> Value {
    let wanted = match field.format.filter(|format| format.tidy_plans).and_then(|format| format.tidy) {
        Some(tidy) => super::read::respelt(field.or_default(config).clone(), &|text| Some(tidy(text))),
        None => field.or_default(config).clone(),
    };
    let Some(prior) = prior else { return wanted };
    match compare::fields(field, &wanted, prior, Side::Config) {
        Likeness::Same => prior.clone(),
        // It may turn out to mean the same, and the prior spelling would then stay.
        Likeness::Maybe if ty.element().is_some() && contract::disagreement(ty, &wanted, prior).is_some() => {
            Value::Unknown
        }
        _ => wanted,
    }
}

/// An object that may yet become `a` or `b`.
fn either(block: &Block, a: &Value, b: &Value) -> Value {
    block.build(|field| {
        let (a, b) = (a.get(field.name), b.get(field.name));
        match field.nested().filter(|nested| nested.nesting != Nesting::Set) {
            _ if a == b => a.clone(),
            Some(nested) if !nested.elements(a).is_empty() && nested.elements(a).len() == nested.elements(b).len() => {
                nested.holding(
                    nested
                        .elements(a)
                        .iter()
                        .zip(nested.elements(b))
                        .map(|(a, b)| either(&nested.block, a, b))
                        .collect(),
                )
            }
            _ => Value::Unknown,
        }
    })
}

/// Makes unknown what a create or update may change beyond the configuration: credentials, and what follows a change.
pub(crate) fn loosen(block: &Block, config: &Value, planned: &mut Value, prior: &Value) {
    let settled = planned.clone();
    Loosener { planned: Scope(block, &settled), prior: Scope(block, prior) }.block(block, config, planned, prior);
}

struct Loosener<'a> {
    planned: Scope<'a>,
    prior: Scope<'a>,
}

impl Loosener<'_> {
    fn block(&self, block: &Block, config: &Value, planned: &mut Value, prior: &Value) {
        for field in block.fields.iter().filter(|field| field.credential && !config.get(field.name).is_null()) {
            planned.set(field.name, Value::Unknown);
        }
        for field in &block.fields {
            let config = config.get(field.name);
            let is_moved = || {
                field.changes_on_update || field.follows.iter().any(|path| self.changes(block, path, planned, prior))
            };
            if field.is_computed() && field.is_unset(config) && is_moved() {
                planned.set(field.name, Value::Unknown);
                continue;
            }
            let (Some(nested), Value::Map(entries)) = (field.nested(), &mut *planned) else { continue };
            let elements = match entries.get_mut(field.name) {
                Some(Value::List(items)) => items.as_mut_slice(),
                Some(single @ Value::Map(_)) => std::slice::from_mut(single),
                _ => continue,
            };
            // The plan has its elements in the order of the configuration.
            for (index, element) in elements.iter_mut().enumerate() {
                let partner =
                    pair::partner(nested, element, index, nested.elements(prior.get(field.name)), Side::State);
                let config = nested.elements(config).get(index).unwrap_or(&Value::Null);
                self.block(&nested.block, config, element, partner.unwrap_or(&Value::Null));
            }
        }
    }

    fn changes(&self, block: &Block, path: &str, planned: &Value, prior: &Value) -> bool {
        let found = Scope(block, planned).find(self.planned, path).zip(Scope(block, prior).find(self.prior, path));
        found.is_some_and(|((field, new), (_, old))| compare::fields(field, new, old, Side::State) != Likeness::Same)
    }
}
