//! Whether two values of a field mean the same.

use crate::{
    Block, Type, Value,
    declare::{Nested, Shape, Spec},
};

/// A verdict that allows for unknowns. Of several, `max` is "all" and `min` is "any".
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    Same,
    Maybe,
    Differs,
}

use Likeness::{Differs, Maybe, Same};

/// What the first of two values is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    /// A configuration: what it leaves to the service matches anything, and unset matches a stored zero.
    Config,
    /// A plan or a state.
    State,
    /// Read from a reply: what the service never returns matches anything.
    Reply,
}

fn all(verdicts: impl Iterator<Item = Likeness>) -> Likeness {
    let mut worst = Same;
    for verdict in verdicts {
        worst = worst.max(verdict);
        if worst == Differs {
            break;
        }
    }
    worst
}

fn any(verdicts: impl Iterator<Item = Likeness>) -> Likeness {
    let mut best = Differs;
    for verdict in verdicts {
        best = best.min(verdict);
        if best == Same {
            break;
        }
    }
    best
}

fn verdict(same: bool) -> Likeness {
    if same { Same } else { Differs }
}

/// Every position below `count`, `first` first: collections seldom change their order.
pub(crate) fn positions_from(first: usize, count: usize) -> impl Iterator<Item = usize> {
    (first.min(count)..count).chain(0..first.min(count))
}

/// Whether each of `ours` has its like in `theirs`.
fn covered(ours: &[&Value], theirs: &[&Value], like: impl Fn(&Value, &Value) -> Likeness) -> Likeness {
    all(ours.iter().enumerate().map(|(index, own)| {
        any(positions_from(index, theirs.len())
            .filter_map(|position| theirs.get(position))
            .map(|other| like(own, other)))
    }))
}

fn collections(a: &[&Value], b: &[&Value], unordered: bool, like: impl Fn(&Value, &Value) -> Likeness) -> Likeness {
    match unordered {
        true => covered(a, b, &like).max(covered(b, a, |b, a| like(a, b))),
        false if a.len() != b.len() => Differs,
        false => all(a.iter().zip(b).map(|(a, b)| like(a, b))),
    }
}

/// Compares what two objects tell the service. Null is an object with nothing set.
pub(crate) fn blocks(block: &Block, a: &Value, b: &Value, side: Side) -> Likeness {
    let compared = block.fields.iter().filter(|field| field.reaches_service() && (field.read || side != Side::Reply));
    all(compared.map(|field| fields(field, a.get(field.name), b.get(field.name), side)))
}

/// Compares two values of one field.
pub(crate) fn fields(field: &Spec, a: &Value, b: &Value, side: Side) -> Likeness {
    match &field.shape {
        _ if side == Side::Config && field.is_computed() && field.is_unset(a) => Same,
        _ if a.is_unknown() || b.is_unknown() => Maybe,
        Shape::Leaf(ty) => leaves(field, ty, field.or_default(a), field.or_default(b), side),
        Shape::Nested(nested) => match field.compared_as.map(|normal| (normal(a), normal(b))) {
            Some((a, b)) if a.is_unknown() || b.is_unknown() => Maybe,
            Some((a, b)) => nested_values(field, nested, &a, &b, side),
            None => nested_values(field, nested, a, b, side),
        },
    }
}

/// Whether an object says no more than its absence would.
pub(crate) fn is_vacant(block: &Block, element: &Value) -> bool {
    blocks(block, &Value::Null, element, Side::State) == Same
}

/// Whether the service is never told of this element.
pub(crate) fn is_left_out(nested: &Nested, element: &Value) -> bool {
    element.is_null() || nested.left_out_if_empty && is_vacant(&nested.block, element)
}

fn nested_values(field: &Spec, nested: &Nested, a: &Value, b: &Value, side: Side) -> Likeness {
    let told =
        |value| nested.elements(value).iter().filter(|element| !is_left_out(nested, element)).collect::<Vec<_>>();
    let (ours, theirs) = (told(a), told(b));
    if nested.single && !field.zero_differs {
        let first = |elements: &[_]| elements.first().copied().unwrap_or(&Value::Null);
        // A block that is absent leaves nothing to the service, unlike an empty one.
        let side = if ours.is_empty() && side == Side::Config { Side::State } else { side };
        return blocks(&nested.block, first(&ours), first(&theirs), side);
    }
    match collections(&ours, &theirs, field.unordered, |a, b| blocks(&nested.block, a, b, side)) {
        Differs if nested.left_out_if_empty && (a.has_unknown() || b.has_unknown()) => Maybe,
        likeness => likeness,
    }
}

fn leaves(field: &Spec, ty: &Type, a: &Value, b: &Value, side: Side) -> Likeness {
    if matches!(ty, Type::Dynamic | Type::Object(_) | Type::Tuple(_)) {
        return if a.has_unknown() || b.has_unknown() { Maybe } else { verdict(a == b || a.is_null() && b.is_null()) };
    }
    if a.is_null() != b.is_null() && a.is_zero() && b.is_zero() {
        // Upstream stores a zero for what is unset.
        return verdict(!field.zero_differs || side == Side::Config && a.is_null());
    }
    let scalars = |a: &Value, b: &Value| match (a, b) {
        (Value::Unknown, _) | (_, Value::Unknown) => Maybe,
        (Value::String(a), Value::String(b)) => {
            verdict(a == b || field.format.is_some_and(|format| (format.same)(a, b)))
        }
        _ => verdict(a == b),
    };
    match ty {
        Type::Map(_) => all(a.entries().chain(b.entries()).map(|(key, _)| scalars(a.get(key), b.get(key)))),
        Type::List(_) | Type::Set(_) => {
            let known = |value| {
                Value::items(value).iter().filter(|item| !item.is_null() && !item.is_unknown()).collect::<Vec<_>>()
            };
            // An unknown element may turn out null, which is left out, so positions say nothing yet.
            match (a.has_unknown(), b.has_unknown()) {
                (false, false) => {
                    collections(&known(a), &known(b), field.unordered || matches!(ty, Type::Set(_)), scalars)
                }
                (true, false) => covered(&known(a), &known(b), scalars).max(Maybe),
                (_, true) => Maybe,
            }
        }
        _ => scalars(a, b),
    }
}

/// Whether two elements of a nested field are the same one, changed or not.
pub(crate) fn keys(nested: &Nested, a: &Value, b: &Value, side: Side) -> Likeness {
    match nested.key {
        _ if nested.single => Same,
        [] => blocks(&nested.block, a, b, side),
        key => all(key.iter().filter_map(|path| Some(fields(nested.block.field(path)?, a.at(path), b.at(path), side)))),
    }
}
