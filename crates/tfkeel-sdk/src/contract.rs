//! Terraform's rules for plans, which it only logs for a provider that sets the legacy flag, as a drop-in must.
//!
//! A debug build checks every plan against them and fails on any departure that is not a named [`Exception`].

use crate::{
    Block, Path, Step, Type, Value,
    declare::{Nesting, Spec, Syntax},
    engine::compare::{self, Likeness, Side},
};

/// The ways in which our plans depart from Terraform's rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Exception {
    /// An unset argument is planned as its present or former default, though the schema does not call it computed.
    Default,
    /// A block that is not configured holds what the service filled in, or is unknown until it does.
    ComputedBlock,
    /// A value that means the same as the configured one: a zero for unset, or another spelling.
    SameMeaning,
    /// A configured credential is unknown until the apply.
    Credential,
    /// A known value is planned as unknown, because what it becomes depends on an unknown beside it.
    Undecided,
}

/// A place where a plan is not what Terraform's rules ask for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Departure {
    /// Where.
    pub path: Path,
    /// Why it is allowed; `None` if it is not.
    pub exception: Option<Exception>,
}

/// Compares a plan with its configuration, in which variables and earlier names have been resolved.
///
/// The elements of a planned set must be in the configuration's order, as the engine leaves them.
pub fn departures(block: &Block, config: &Value, planned: &Value) -> Vec<Departure> {
    let mut found = Vec::new();
    object(block, config, planned, &Path::root(), config.has_unknown(), &mut found);
    found
}

fn object(block: &Block, config: &Value, planned: &Value, path: &Path, has_unknown: bool, found: &mut Vec<Departure>) {
    for field in &block.fields {
        let (config, planned) = (config.get(field.name), planned.get(field.name));
        let path = || path.join(Step::Attribute(field.name.into()));
        let is_block = field.nested().is_some_and(|nested| nested.syntax == Syntax::Block);
        match field.nested() {
            _ if field.write_only.is_some() => {
                found.extend((!planned.is_null()).then(|| Departure { path: path(), exception: None }))
            }
            _ if config == planned || field.is_computed() && config.is_null() && !is_block => {}
            _ if field.compared_as.is_some()
                && compare::fields(field, config, planned, Side::Config) == Likeness::Same =>
            {
                found.push(Departure { path: path(), exception: Some(Exception::SameMeaning) })
            }
            Some(nested)
                if !nested.elements(config).is_empty()
                    && nested.elements(config).len() == nested.elements(planned).len() =>
            {
                for (index, (config, planned)) in
                    nested.elements(config).iter().zip(nested.elements(planned)).enumerate()
                {
                    let path = if nested.nesting == Nesting::List { path().join(Step::Index(index)) } else { path() };
                    object(&nested.block, config, planned, &path, has_unknown, found);
                }
            }
            _ => found.push(Departure { path: path(), exception: exception(field, config, planned, has_unknown) }),
        }
    }
}

fn exception(field: &Spec, config: &Value, planned: &Value, has_unknown: bool) -> Option<Exception> {
    match () {
        () if config.is_null() && field.default.as_ref() == Some(planned) => Some(Exception::Default),
        () if config.is_null() && field.formerly_default.as_ref() == Some(planned) => Some(Exception::Default),
        () if field.is_computed() && field.is_unset(config) && field.nested().is_some() => {
            Some(Exception::ComputedBlock)
        }
        () if compare::fields(field, config, planned, Side::Config) == Likeness::Same => Some(Exception::SameMeaning),
        () if planned.is_unknown() && field.credential => Some(Exception::Credential),
        () if planned.is_unknown() && has_unknown => Some(Exception::Undecided),
        // Tidying changed the known elements of a collection that also has unknown ones.
        () if config.has_unknown() && planned.has_unknown() && field.format.is_some() => Some(Exception::SameMeaning),
        () => None,
    }
}

/// The first argument, of those that the service returns, whose meaning differs between a plan and a state.
pub fn readable_difference(block: &Block, planned: &Value, state: &Value) -> Option<Path> {
    block.fields.iter().filter(|field| field.reaches_service() && field.read).find_map(|field| {
        let (planned, state) = (planned.get(field.name), state.get(field.name));
        (compare::fields(field, planned, state, Side::Reply) == Likeness::Differs).then(|| {
            let inner = field.nested().and_then(|nested| {
                let mut pairs = nested.elements(planned).iter().zip(nested.elements(state));
                pairs.find_map(|(planned, state)| readable_difference(&nested.block, planned, state))
            });
            Path([Step::Attribute(field.name.into())].into_iter().chain(inner.unwrap_or_default().0).collect())
        })
    })
}

/// Where `later` breaks a promise of `earlier`, as a final plan may a first one, or a result its plan.
///
/// What is known must stay, and an unknown may become anything. A set may shrink, but not grow.
pub fn disagreement(ty: &Type, earlier: &Value, later: &Value) -> Option<Path> {
    let inner = |step: Step, ty, earlier, later| {
        disagreement(ty, earlier, later).map(|path| Path([step].into_iter().chain(path.0).collect()))
    };
    let here = |differs: bool| differs.then(Path::root);
    match (ty, earlier, later) {
        (_, earlier, _) if earlier.is_unknown() => None,
        (_, Value::Typed(typed), _) => disagreement(&typed.0, &typed.1, later.untyped()),
        (Type::Dynamic, Value::List(_) | Value::Map(_), _) => {
            disagreement(&Type::of(earlier), earlier, later.untyped())
        }
        (Type::Object(attributes), Value::Map(_), Value::Map(_)) => attributes
            .iter()
            .find_map(|(name, ty)| inner(Step::Attribute(name.clone()), ty, earlier.get(name), later.get(name))),
        (Type::Map(element), Value::Map(before), Value::Map(after)) => {
            here(!before.keys().eq(after.keys())).or_else(|| {
                earlier.entries().find_map(|(key, value)| inner(Step::Key(key.into()), element, value, later.get(key)))
            })
        }
        (Type::Set(element), Value::List(before), Value::List(after)) => {
            let agree = |earlier, later| disagreement(element, earlier, later).is_none();
            let is_lost = before.iter().any(|earlier| !after.iter().any(|later| agree(earlier, later)));
            let is_new = after.iter().any(|later| !before.iter().any(|earlier| agree(earlier, later)));
            here(is_lost || is_new || after.len() > before.len())
        }
        (Type::List(_) | Type::Tuple(_), Value::List(before), Value::List(after)) => here(before.len() != after.len())
            .or_else(|| {
                before.iter().zip(after).enumerate().find_map(|(index, (earlier, later))| {
                    let element = if let Type::Tuple(types) = ty { types.get(index) } else { ty.element() };
                    inner(Step::Index(index), element?, earlier, later)
                })
            }),
        _ => here(earlier != later.untyped()),
    }
}
