//! Which changes of a plan need a new object.

use super::{
    compare::{self, Likeness, Side},
    pair,
};
use crate::{
    Block, Path, Step, Value,
    declare::{Nested, Nesting, Replace, Spec},
};

/// `planned` is the plan before it is loosened, with its elements in the order of `config`.
pub(crate) fn required(block: &Block, config: &Value, planned: &Value, prior: &Value) -> Vec<Path> {
    Replacer { planned, prior }.block(block, Versions { config, planned, prior })
}

/// One value as configured, as planned and as it was.
#[derive(Clone, Copy)]
struct Versions<'a> {
    config: &'a Value,
    planned: &'a Value,
    prior: &'a Value,
}

struct Replacer<'a> {
    planned: &'a Value,
    prior: &'a Value,
}

fn within(step: &Step, paths: Vec<Path>) -> impl Iterator<Item = Path> {
    paths.into_iter().map(move |path| Path([step.clone()].into_iter().chain(path.0).collect()))
}

impl Replacer<'_> {
    fn block(&self, block: &Block, object: Versions<'_>) -> Vec<Path> {
        let mut paths = Vec::new();
        for field in block.fields.iter().filter(|field| field.reaches_service()) {
            let name = field.name;
            let value = Versions {
                config: object.config.get(name),
                planned: object.planned.get(name),
                prior: object.prior.get(name),
            };
            paths.extend(within(&Step::Attribute(name.into()), self.field(field, value)));
        }
        paths
    }

    fn field(&self, field: &Spec, value: Versions<'_>) -> Vec<Path> {
        // What the service is yet to choose for a new element is no change of ours.
        let is_left_open = field.is_computed()
            && field.is_unset(value.config)
            && (!field.cleared_when_removed || value.prior.is_zero());
        if is_left_open || !field.any(&|inner| !matches!(inner.replace, Replace::Never)) {
            return Vec::new();
        }
        if compare::fields(field, value.planned, value.prior, Side::State) == Likeness::Same {
            return Vec::new();
        }
        let replaces = match field.replace {
            Replace::Never => false,
            Replace::Always => true,
            Replace::If(test) => {
                let old = field.or_default(value.prior);
                value.config.has_unknown() && !old.is_zero() || test(old, field.or_default(value.planned))
            }
            Replace::When(test) => test(self.prior, self.planned),
        };
        match field.nested() {
            _ if replaces => vec![Path::root()],
            Some(nested) => self.nested(nested, value),
            None => Vec::new(),
        }
    }

    fn nested(&self, nested: &Nested, value: Versions<'_>) -> Vec<Path> {
        let replaces =
            |config, planned, prior| !self.block(&nested.block, Versions { config, planned, prior }).is_empty();
        let (configured, planned, held) =
            (nested.elements(value.config), nested.elements(value.planned), nested.elements(value.prior));
        let config_at = |index: usize| configured.get(index).unwrap_or(&Value::Null);
        let whole = |replaces: bool| if replaces { vec![Path::root()] } else { Vec::new() };

        if value.planned.is_unknown() {
            let each = if value.config.has_unknown() { &Value::Unknown } else { &Value::Null };
            return whole(held.iter().chain([&Value::Null]).any(|prior| replaces(each, each, prior)));
        }
        if nested.nesting == Nesting::Set && nested.key.is_empty() && !nested.single {
            // Nothing tells which element became which, so any that it could have come from will do.
            let fits = |index, element, prior| !replaces(config_at(index), element, prior);
            let added = planned
                .iter()
                .enumerate()
                .any(|(index, new)| !held.iter().chain([&Value::Null]).any(|old| fits(index, new, old)));
            let removed = held
                .iter()
                .any(|old| !planned.iter().chain([&Value::Null]).enumerate().any(|(index, new)| fits(index, new, old)));
            return whole(added || removed);
        }

        let mut paths = Vec::new();
        let mut paired = vec![false; held.len()];
        for (index, element) in planned.iter().enumerate() {
            let position = if nested.key.is_empty() {
                Some(index)
            } else {
                pair::position(nested, element, index, held, Side::State)
            };
            let prior = position.and_then(|position| held.get(position)).unwrap_or(&Value::Null);
            position.and_then(|position| paired.get_mut(position)).into_iter().for_each(|paired| *paired = true);
            let inner = self.block(&nested.block, Versions { config: config_at(index), planned: element, prior });
            // Terraform compares by position and cannot look into a set, so it can be shown only what stayed in place.
            match nested.nesting {
                Nesting::Single => paths.extend(inner),
                Nesting::List if position == Some(index) && !prior.is_null() => {
                    paths.extend(within(&Step::Index(index), inner))
                }
                _ if !inner.is_empty() => return whole(true),
                _ => {}
            }
        }
        let is_lost = |(old, paired): (&Value, bool)| {
            !paired
                && !self
                    .block(&nested.block, Versions { config: &Value::Null, planned: &Value::Null, prior: old })
                    .is_empty()
        };
        if held.iter().zip(paired).any(is_lost) { whole(true) } else { paths }
    }
}
