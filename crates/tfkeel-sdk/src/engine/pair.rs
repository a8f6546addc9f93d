//! Which element of one list is which of another: by key, never by position alone.

use super::compare::{self, Likeness, Side, positions_from};
use crate::{Value, declare::Nested};

/// The positions in `others` that `element`, itself at `index`, may turn out to be. `None` is "a new element".
///
/// The answer depends on no other element of its own list, so that an unknown in one cannot change the plan of another.
pub(crate) fn candidates(
    nested: &Nested,
    element: &Value,
    index: usize,
    others: &[Value],
    side: Side,
) -> Vec<Option<usize>> {
    let mut found = Vec::new();
    for position in positions_from(index, others.len()) {
        match others.get(position).map(|other| compare::keys(nested, element, other, side)) {
            Some(Likeness::Same) => return found.into_iter().chain([Some(position)]).collect(),
            Some(Likeness::Maybe) => found.push(Some(position)),
            _ => {}
        }
    }
    found.into_iter().chain([None]).collect()
}

/// The likeliest of the [`candidates`].
pub(crate) fn position(nested: &Nested, element: &Value, index: usize, others: &[Value], side: Side) -> Option<usize> {
    candidates(nested, element, index, others, side).into_iter().flatten().next_back()
}

/// The element at [`position`].
pub(crate) fn partner<'a>(
    nested: &Nested,
    element: &Value,
    index: usize,
    others: &'a [Value],
    side: Side,
) -> Option<&'a Value> {
    others.get(position(nested, element, index, others, side)?)
}

/// For each element read from a reply, its position among the `held` ones, each of which is used once.
pub(crate) fn with_reply(nested: &Nested, replied: &[Value], held: &[Value]) -> Vec<Option<usize>> {
    let mut free: Vec<bool> = held.iter().map(|element| !compare::is_left_out(nested, element)).collect();
    let mut take = |element: &Value, index: usize, wanted: Likeness| {
        let position = positions_from(index, held.len()).find(|position| {
            free.get(*position) == Some(&true)
                && held.get(*position).is_some_and(|other| compare::keys(nested, element, other, Side::Reply) == wanted)
        })?;
        *free.get_mut(position)? = false;
        Some(position)
    };
    let mut pairs = vec![None; replied.len()];
    for wanted in [Likeness::Same, Likeness::Maybe] {
        for (index, (pair, element)) in pairs.iter_mut().zip(replied).enumerate() {
            *pair = pair.or_else(|| take(element, index, wanted));
        }
    }
    // What has no key, or lost it on the way, can only be told by its place among those that are left.
    let is_nameless =
        |element: &Value| nested.key.is_empty() || nested.key.iter().any(|path| element.at(path).is_empty());
    let left: Vec<_> =
        pairs.iter_mut().zip(replied).filter(|(pair, element)| pair.is_none() && is_nameless(element)).collect();
    let unclaimed: Vec<usize> =
        free.iter().enumerate().filter_map(|(position, free)| free.then_some(position)).collect();
    if left.len() == unclaimed.len() {
        left.into_iter().zip(unclaimed).for_each(|((pair, _), position)| *pair = Some(position));
    }
    pairs
}
